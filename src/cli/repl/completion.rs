//! What Tab offers. It looks only at values that exist already, and never runs the user's code.

use itertools::Itertools;
use rustyline::completion::Pair;

use super::commands;
use crate::cli::help::{builtin, builtin_names};
use crate::eval::Value;
use crate::eval::games::sequential::Behaviour;
use crate::eval::value::quoted;
use crate::render::one_line;
use crate::syntax::is_name;
use crate::syntax::keywords::{CLAUSE_WORDS, JOINING_WORDS, RESERVED, STEP_WORDS};
use crate::syntax::tokens::{Token, TokenKind, is_word_character, tokens};

/// Each name in scope, with its value if that has been built.
pub type Definitions = Vec<(String, Option<Value>)>;

/// How many bytes before the cursor are replaced, and by what.
type Offer = (usize, Vec<Pair>);

/// `entry` and its last `line` both stop at the cursor.
pub fn complete(entry: &str, line: &str, definitions: &Definitions) -> Offer {
    if line.trim_start().starts_with(':') {
        return command(line.trim_start());
    }
    let word = &line[line.trim_end_matches(is_word_character).len()..];
    let before: Vec<Token> = tokens(&entry[..entry.len() - word.len()]).collect();
    let spaces = || (0, vec![Pair { display: String::new(), replacement: "  ".into() }]);
    match before.last() {
        // A pasted tab must stay white space.
        _ if line.trim().is_empty() => spaces(),
        Some(last) if matches!(last.kind, TokenKind::Row | TokenKind::Comment) => spaces(),
        Some(last) if last.kind == TokenKind::BrokenText => {
            let typed = &entry[last.range.start + 1..];
            match before.split_last_chunk().filter(|(_, [bracket, _])| bracket.text == "[") {
                Some((base, _)) => {
                    offer(typed, keys(value_at_end(base, definitions)).map(inside_quotes))
                }
                None => paths(typed),
            }
        }
        Some(last) if last.text == "." => {
            let base = &before[..before.len() - 1];
            let file = base.last().map_or(String::new(), |file| format!("{}.", file.text));
            let members = definitions
                .iter()
                .filter_map(|(name, _)| name.strip_prefix(&file).filter(|_| !file.is_empty()));
            let fields = keys(value_at_end(base, definitions))
                .filter(|key| key.starts_with(word) && is_field(key));
            offer(word, fields.chain(members))
        }
        _ if word.is_empty() => match offer(word, parameters(&before, definitions)) {
            (_, none) if none.is_empty() => spaces(),
            parameters => parameters,
        },
        _ => offer(
            word,
            names(&before, definitions).map(String::from).chain(parameters(&before, definitions)),
        ),
    }
}

fn offer<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Offer {
    // A control character would act on the terminal instead of showing.
    let fits = |text: &str| text.starts_with(typed) && !text.contains(char::is_control);
    let fitting = candidates.into_iter().filter(|candidate| fits(candidate.as_ref()));
    let sorted = fitting.map(|candidate| String::from(candidate.as_ref())).sorted().dedup();
    (
        typed.len(),
        sorted.map(|replacement| Pair { display: one_line(&replacement), replacement }).collect(),
    )
}

fn command(line: &str) -> Offer {
    let (word, argument) = commands::split(line);
    match commands::named(word) {
        _ if word == line => offer(word, commands::names().filter(|name| !name.ends_with('!'))),
        Some(":load" | ":save" | ":save!") => paths(argument.trim_start_matches(['"', '\''])),
        Some(":help") => offer(argument, builtin_names().chain(RESERVED).chain(CLAUSE_WORDS)),
        _ => (0, Vec::new()),
    }
}

fn paths(typed: &str) -> Offer {
    let (folder, start) =
        typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let listing =
        std::fs::read_dir(commands::expanded(if folder.is_empty() { "." } else { folder }));
    let names = listing.into_iter().flatten().flatten().filter_map(|file| {
        let name = file.file_name().into_string().ok()?;
        let is_shown =
            name.starts_with(start) && (start.starts_with('.') || !name.starts_with('.'));
        is_shown.then(|| if file.path().is_dir() { name + "/" } else { name })
    });
    offer(start, names)
}

/// Lists the session's names, the language's, and the entry's own words, which may be local names.
fn names<'a>(before: &'a [Token], definitions: &'a Definitions) -> impl Iterator<Item = &'a str> {
    let is_in_game = before.iter().any(|token| token.text == "game");
    let clauses =
        CLAUSE_WORDS.into_iter().chain(STEP_WORDS).chain(JOINING_WORDS).filter(move |_| is_in_game);
    let own = definitions.iter().filter_map(|(name, _)| name.split('.').next());
    let local = before.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text);
    own.chain(local).chain(builtin_names()).chain(RESERVED).chain(clauses)
}

/// Lists the optional parameters of the call whose next argument starts here.
fn parameters(before: &[Token], definitions: &Definitions) -> Vec<String> {
    let mut open = Vec::new();
    for (place, token) in before.iter().enumerate() {
        match token.kind {
            TokenKind::Open => open.push(place),
            TokenKind::Close => drop(open.pop()),
            _ => {}
        }
    }
    let starts_argument = before.last().is_some_and(|last| matches!(last.text, "(" | ","));
    let bracket = open.pop().filter(|&bracket| starts_argument && before[bracket].text == "(");
    let Some(callee) = bracket.map(|bracket| &before[..bracket]) else { return Vec::new() };
    let signature = match value_at_end(callee, definitions) {
        Some(Value::Closure(closure)) => &closure.function().signature,
        Some(Value::Behaviour(_)) => Behaviour::signature(),
        Some(Value::Builtin(builtin)) => builtin.signature(),
        _ => match callee.last().and_then(|name| builtin(name.text)) {
            Some(builtin) => builtin.signature(),
            None => return Vec::new(),
        },
    };
    // The required ones are usually given by position, and would crowd out the user's own names.
    signature.parameters[signature.least..].iter().map(|(name, _)| format!("{name}: ")).collect()
}

/// Looks up the chain that `tokens` end in: a name, then fields and literal indices.
fn value_at_end<'a>(tokens: &[Token], definitions: &'a Definitions) -> Option<&'a Value> {
    let defined = |name: &str| definitions.iter().find(|(defined, _)| defined == name)?.1.as_ref();
    let mut rest = tokens;
    let mut steps = Vec::new();
    let root = loop {
        if let [.., file, dot, name] = rest
            && let Some(member) =
                defined(&[file.text, dot.text, name.text].concat()).filter(|_| dot.text == ".")
        {
            break member;
        }
        match rest {
            [base @ .., dot, field] if dot.text == "." => {
                steps.push(Value::from(field.text));
                rest = base;
            }
            [base @ .., open, key, close] if (open.text, close.text) == ("[", "]") => {
                steps.push(match key.kind {
                    TokenKind::Text => key.text.trim_matches('"').into(),
                    _ => key.text.parse::<i64>().ok()?.into(),
                });
                rest = base;
            }
            _ => break defined(rest.last()?.text)?,
        }
    };
    steps.iter().rev().try_fold(root, |value, key| match value {
        Value::Map(map) => map.get(key),
        Value::List(items) => items.get(key.place_among(items.len()).ok()?),
        _ => None,
    })
}

fn keys(value: Option<&Value>) -> impl Iterator<Item = &str> {
    let map = if let Some(Value::Map(map)) = value { Some(map.keys()) } else { None };
    map.into_iter()
        .flatten()
        .filter_map(|key| if let Value::Text(text) = key { Some(text.as_str()) } else { None })
}

fn is_field(key: &str) -> bool {
    is_name(key) || RESERVED.contains(&key)
}

/// Writes a key as a literal, without the quote that has been typed.
fn inside_quotes(key: &str) -> String {
    quoted(key).split_off(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(entry: &str) -> Vec<String> {
        let stats =
            Value::map([("knight", Value::map([("hp", 1i64)])), ("war archer", Value::Nothing)]);
        let definitions = vec![
            ("stats".into(), Some(stats.clone())),
            ("камень".into(), Some(Value::list([stats.clone()]))),
            ("old.roster".into(), Some(stats)),
        ];
        let (replaced, pairs) = complete(entry, entry.rsplit('\n').next().unwrap(), &definitions);
        pairs
            .iter()
            .map(|pair| format!("{}{}", &entry[..entry.len() - replaced], pair.replacement))
            .collect()
    }

    #[test]
    fn each_place_has_its_own_candidates() {
        for (typed, completed) in [
            ("1 + кам", "1 + камень"),
            ("asse", "assert"),
            ("game g {\n  zero_", "game g {\n  zero_sum"),
            ("fn f(weight) = wei", "fn f(weight) = weight"),
            ("stats.", "stats.knight"),
            ("stats.knight.", "stats.knight.hp"),
            ("камень[1][\"knight\"].h", "камень[1][\"knight\"].hp"),
            ("stats[\"w", "stats[\"war archer\""),
            ("old.", "old.roster"),
            ("old.roster.k", "old.roster.knight"),
            ("round(f(1), dig", "round(f(1), digits: "),
            (":rel", ":reload"),
            (":load sr", ":load src/"),
            ("import \"src/li", "import \"src/lib.rs"),
            ("| sta", "| sta  "),
            ("", "  "),
        ] {
            assert!(offered(typed).contains(&completed.into()), "{typed}: {:?}", offered(typed));
        }
        for typed in [".", "].", "stats.none.", "stats[0].", "f().", "[\"", ":quit "] {
            assert_eq!(offered(typed), [""; 0], "{typed}");
        }
    }
}
