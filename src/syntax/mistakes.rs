//! Words a syntax error from what the grammar expected and the tokens around the place.

use std::ops::Range;

use super::keywords::{CLAUSE_WORDS, GIVEN, RESERVED, STATEMENT_WORDS, STEP_WORDS};
use super::reader::Rule;
use super::tokens::{TokenKind, tokens_from};
use crate::diagnostic::wording::{clipped, did_you_mean, nearest};
use crate::diagnostic::{Diagnostic, Span, error};

/// Operators of other languages: what was written, what it should be, and an example.
const FOREIGN: [(&str, &str, &str); 19] = [
    ("&&", "and", "a > 0 and b > 0"),
    ("||", "or", "a > 0 or b > 0"),
    ("!", "not", "not (a > 0)"),
    ("%", "mod", "7 mod 2"),
    ("**", "^", "2^10"),
    ("===", "==", "a == b"),
    ("!==", "!=", "a != b"),
    ("<>", "!=", "a != b"),
    ("=<", "<=", "a <= b"),
    ("->", "=>", "x => x + 1"),
    (":=", "=", "let a = 1"),
    ("..=", "..", "1..5"),
    ("//", "#", "# a comment; for whole division, floor(a / b)"),
    ("/*", "#", "# a comment"),
    ("–", "-", "a - b"),
    ("—", "-", "a - b"),
    ("÷", "/", "a / b"),
    ("·", "*", "a * b"),
    ("?", "if", "if a > 0 then b else c"),
];

const FOREIGN_WORDS: [(&str, &str); 10] = [
    ("def", "a function starts with `fn`: `fn double(x) = 2 * x`"),
    ("function", "a function starts with `fn`: `fn double(x) = 2 * x`"),
    ("func", "a function starts with `fn`: `fn double(x) = 2 * x`"),
    ("var", "a name is defined with `let`: `let cost = 50`"),
    ("const", "a name is defined with `let`: `let cost = 50`"),
    ("return", "there is no `return`: a function's last expression is its result"),
    ("while", "there is no `while`: use `for`, or a function that calls itself"),
    ("lambda", "a function without a name is written `x => x + 1`"),
    ("print", "put the value on a line of its own, or write `print(…)`"),
    ("elif", "write `else if`"),
];

/// The place of a mistake, with its neighbours.
struct Place<'a> {
    marker: Rule,
    within: Rule,
    /// The first word of the construct that holds the place.
    first: &'a str,
    /// The line's text before the place.
    before: &'a str,
    /// The token at the place, which is empty and has no kind at the end of a line.
    found: &'a str,
    kind: Option<TokenKind>,
    /// The token after the one found.
    after: &'a str,
}

/// `read` runs from the start of the construct `within` to the place of `marker`.
pub(super) fn explain(
    marker: Rule,
    within: Rule,
    text: &str,
    read: Range<usize>,
    base: u32,
) -> Diagnostic {
    let [start, end] = [read.start, read.end].map(|place| text.floor_char_boundary(place));
    let mut ahead = tokens_from(text, end);
    let found = ahead
        .next()
        .filter(|token| !matches!(token.kind, TokenKind::LineBreak | TokenKind::Comment));
    let line_end = text[..end].trim_end().len();
    let range = found.as_ref().map_or(line_end..line_end, |token| token.range.clone());
    let place = Place {
        marker,
        within,
        first: tokens_from(text, start).next().map_or("", |token| token.text),
        before: text[..end].rsplit('\n').next().unwrap_or(""),
        found: &text[range.clone()],
        kind: found.map(|token| token.kind),
        after: ahead.next().map_or("", |token| token.text),
    };
    place
        .known_mistake()
        .unwrap_or_else(|| place.expectation().maybe_help(place.hint()))
        .at(Span::new(base, range))
}

impl Place<'_> {
    fn is_in_statement(&self) -> bool {
        matches!(self.within, Rule::statement | Rule::member | Rule::step)
    }

    fn follows_digit(&self) -> bool {
        self.before.ends_with(|last: char| last.is_ascii_digit())
    }

    fn precedes_digit(&self) -> bool {
        self.after.starts_with(|first: char| first.is_ascii_digit())
    }

    /// The step that holds the place, as far as it is on this line.
    fn step_so_far(&self) -> &str {
        self.before.rsplit([';', '{']).next().unwrap_or("")
    }

    fn follows_move(&self) -> bool {
        self.step_so_far().split_once(" chooses ").is_some_and(|(_, offer)| offer.contains(':'))
    }

    fn known_mistake(&self) -> Option<Diagnostic> {
        let found = self.found;
        let is_stray = self.marker == Rule::stray;
        let is_lone_name = self.before.trim() == self.first && !RESERVED.contains(&self.first);
        let expects_label = self.marker == Rule::no_label
            || self.marker == Rule::no_clause && self.after == "beats";
        let mistake = match found {
            _ if expects_label && RESERVED.contains(&found) => {
                error!(Syntax, "`{found}` is a reserved word, so it cannot be a bare label")
                    .help(format!("write it in quotes: \"{found}\""))
            }
            _ if self.marker == Rule::no_name && RESERVED.contains(&found) => {
                error!(Syntax, "`{found}` is a reserved word, so it cannot be a name")
                    .help("choose another name")
            }
            "=" if is_stray && self.within == Rule::arguments => {
                error!(Syntax, "a named argument takes `:`, not `=`")
                    .help("write `f(name: value)`, or `==` to compare")
            }
            "=" if is_stray && self.within == Rule::braces => {
                error!(Syntax, "a key takes `:`, not `=`")
                    .help("write `{key: value}`, or `==` to compare")
            }
            "=" | "+=" | "-=" if is_stray && self.is_in_statement() && is_lone_name => {
                error!(Syntax, "values never change, so `{found}` cannot assign")
                    .help(format!("define a new name: `let {} = …`", self.first))
            }
            "=" if is_stray && self.within == Rule::step && self.follows_move() => {
                error!(Syntax, "a player's moves have no weights").help(
                    "the analyses find how often each is played; for a weighted draw, write \
                     `chance`",
                )
            }
            "=" if matches!(
                self.marker,
                Rule::stray | Rule::no_then | Rule::no_else | Rule::no_block
            ) && self.within != Rule::game =>
            {
                error!(Syntax, "a single `=` defines; it does not compare")
                    .remark("did you mean `==`?")
                    .help("write `==` to compare two values")
            }
            "," if is_stray
                && self.within != Rule::index
                && self.follows_digit()
                && self.precedes_digit() =>
            {
                error!(Syntax, "a number cannot hold a comma").help(
                    "write `1.5` for a decimal, `1_000` for a thousand, or `[1, 5]` for a list",
                )
            }
            _ if self.marker == Rule::no_field && self.follows_digit_and_point()
                || found == "." && self.precedes_digit() =>
            {
                error!(Syntax, "a decimal point needs digits on both sides")
                    .help("write `0.5` or `5.0`")
            }
            "'" | "“" | "”" | "‘" | "’" | "«" | "„" | "`" => {
                error!(Syntax, "a text is written in straight double quotes")
                    .help("write \"like this\"")
            }
            "|" if self.within == Rule::braces => {
                error!(Syntax, "`|` has no meaning inside braces").help(
                    "a value such as {2 | -1} comes from `value` of a game with `options left` and \
                     `options right`; a set is built as `{x for x in xs if …}`",
                )
            }
            "|" => error!(Syntax, "`|` can only start a line of a table").help(
                "put each row on a line of its own; `or` joins conditions, and `+` joins sets",
            ),
            _ if self.before.ends_with('%')
                && (self.kind == Some(TokenKind::Number)
                    || self.kind == Some(TokenKind::Word) && is_stray) =>
            {
                error!(Syntax, "`%` after a number means per cent")
                    .help("write `7 mod 2` for a remainder, or `20% * cost` for a share")
            }
            _ => {
                let (_, ours, example) = FOREIGN.iter().find(|(theirs, ..)| *theirs == found)?;
                error!(Syntax, "`{found}` is not part of the language; use `{ours}`")
                    .help(format!("for example: {example}"))
            }
        };
        Some(mistake)
    }

    fn follows_digit_and_point(&self) -> bool {
        let stem = self.before.strip_suffix('.').unwrap_or("");
        stem.rsplit(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    }

    fn expectation(&self) -> Diagnostic {
        let expected = match (self.marker, self.within) {
            (Rule::no_value, _) => "a value",
            (Rule::no_name, _) => "a name",
            (Rule::no_field, _) => "a name after `.`",
            (Rule::no_label, _) => "a name, a text or a number",
            (Rule::no_path, _) => "a file's path in quotes",
            (Rule::no_parameters, _) => "the parameters in `( )`",
            (Rule::no_block, _) => "`{`",
            (Rule::no_equals, _) => "`=`",
            (Rule::no_colon, _) => "`:` and what is told",
            (Rule::no_in, _) => "`in`",
            (Rule::no_then, _) => "`then`",
            (Rule::no_else, _) => "`else`",
            (Rule::no_offer, _) => "`:` or `in`",
            (Rule::no_table, _) => "a table or `=`",
            (Rule::no_payoffs, _) => "`payoffs` or `costs`",
            (Rule::no_coalition, _) => "a set of players or `(s)`",
            (Rule::no_clause, _) => "a clause of the game",
            (Rule::no_step, _) => "a step of play",
            (_, Rule::statement | Rule::given | Rule::member | Rule::step) => {
                "the end of the statement"
            }
            (_, Rule::cell) => "the end of the cell",
            (_, Rule::index) => "`]`",
            (_, Rule::insert) => "`}`",
            (_, Rule::brackets) => "`,` or `]`",
            (_, Rule::braces) => "`,` or `}`",
            _ => "`,` or `)`",
        };
        let found = match self.found.chars().next() {
            None => "the end of the line".into(),
            Some(first) if first.is_control() => format!("the character U+{:04X}", first as u32),
            Some(_) => format!("`{}`", clipped(self.found, 30)),
        };
        error!(Syntax, "expected {expected}, but found {found}")
    }

    fn hint(&self) -> Option<String> {
        let hint = match (self.marker, self.found) {
            (_, "elif" | "elsif" | "elseif") => "write `else if`",
            (Rule::stray, _) => return self.stray_hint(),
            (Rule::no_clause | Rule::no_step, _) => return Some(self.keyword_hint()),
            (Rule::no_then, "{") => "outside `play`, a condition is written `if a then b else c`",
            (Rule::no_else, _) => "an `if` has a value either way: `if a then b else c`",
            (Rule::no_block, "then") => {
                "in `play`, the steps of an `if` go in braces: `if a { … }`"
            }
            (Rule::no_in | Rule::no_equals, ",") => {
                "to unpack a list, put the names in brackets: `(a, b)`"
            }
            (Rule::no_equals, "(") => "a function is defined with `fn`",
            (Rule::no_field, _) => "only a name follows `.`; use `[ ]` for any other key or index",
            (Rule::no_label, "[" | "{" | "(") => {
                "list the labels without brackets, or compute them after `=` (after `in` for a \
                 choice)"
            }
            (Rule::no_label, ":") => "leave out the `:`, which only follows a player's name",
            (Rule::no_table, "{") if self.before.trim_end().ends_with("costs") => {
                "the bill of a coalition is written `cost {a, b} = 10`"
            }
            (Rule::no_name, "{")
                if ["coalition(", "cost("]
                    .iter()
                    .any(|word| self.before.trim_end().ends_with(word)) =>
            {
                "leave out the `( )` around the set"
            }
            (Rule::no_table, _) => {
                "a table starts on the next line, and each of its lines starts with `|`"
            }
            (Rule::no_offer, _) => {
                "list the alternatives, `x: left, right`, or compute them, `x in 1..3`"
            }
            (Rule::no_coalition, _) => {
                "write `coalition {a, b} = 10`, or a rule `coalition(s) = …`"
            }
            (Rule::no_payoffs, word) => return did_you_mean(word, ["payoffs", "costs"]),
            (Rule::no_value, "let") => {
                "`let` is a statement; a function with statements is written `fn f(x) { … }`, \
                 without `=`"
            }
            (Rule::no_value, "..." | "…") => "`...` spreads only in a call; join lists with `+`",
            (Rule::no_value, "*" | "/" | "and" | "or" | "==" | ".")
                if self.before.trim().is_empty() =>
            {
                "to continue a statement, end the line above with the operator"
            }
            _ => return None,
        };
        Some(hint.into())
    }

    fn keyword_hint(&self) -> String {
        let is_step = self.marker == Rule::no_step;
        let (keywords, verb, otherwise): (&[&str], _, _) = if is_step {
            (
                &STEP_WORDS,
                "chooses",
                "play holds `chooses`, `chance`, `together`, `tell`, `pay`, `end`, `go`, `let`, \
                 `for` and `if`",
            )
        } else {
            (
                &CLAUSE_WORDS,
                "beats",
                "a game's body holds `let`, `fn` and clauses such as `players`, `moves`, \
                 `payoffs` and `a beats b`",
            )
        };
        match self.found {
            "-" | "+" | "−" | "*" | "/" => {
                "to continue a statement, end the line above with the operator".into()
            }
            "worth" | "value" | "v" if !is_step => {
                "a coalition's worth is written `coalition {a, b} = 10`".into()
            }
            "|" => "a table cannot hold a blank line, and follows `payoffs` or `=`".into(),
            word if !is_step && (STEP_WORDS.contains(&word) || self.after == "chooses") => {
                "this belongs inside `play { … }`".into()
            }
            "while" if is_step => {
                "a loop that carries state is a `stage` that goes to itself".into()
            }
            "return" | "stop" | "break" if is_step => "`end` stops play".into(),
            "payoff" | "payoffs" if is_step && self.after != "=" => {
                "within play, payoffs are written `pay 1, -1`".into()
            }
            _ if is_step && matches!(self.after, "=" | "+=" | "-=") => {
                "values never change: define a name with `let`, add to the payoffs with `pay`, or \
                 carry a running total in an argument of a `stage`"
                    .into()
            }
            word => did_you_mean(self.after, [verb])
                .or_else(|| did_you_mean(word, keywords))
                .or_else(|| {
                    (is_step && self.after == "(" && word != "print")
                        .then(|| format!("to continue in a stage, write `go {word}(…)`"))
                })
                .unwrap_or_else(|| otherwise.into()),
        }
    }

    fn stray_hint(&self) -> Option<String> {
        let first = self.first;
        let found = self.found;
        let lists_labels = self.within == Rule::member && matches!(first, "players" | "moves");
        if first == GIVEN && self.within != Rule::given {
            return Some("`given` belongs at the top level of a file".into());
        }
        if self.within == Rule::statement {
            if found == "beats" || CLAUSE_WORDS.contains(&first) {
                return Some("this belongs inside `game name { … }`".into());
            }
            if let Some((_, hint)) = FOREIGN_WORDS.iter().find(|(word, _)| *word == first) {
                return Some((*hint).into());
            }
            if self.before.trim() == first
                && let Some(keyword) = nearest(first, STATEMENT_WORDS)
            {
                return Some(format!("did you mean `{keyword}`?"));
            }
        }
        let hint = match found {
            ".." if lists_labels => {
                return Some(format!("to compute the {first}, write `=`: `{first} = 1..5`"));
            }
            ".." if self.within == Rule::step => {
                "to compute the alternatives, write `in` in place of `:`"
            }
            ":" if self.within == Rule::step && first == "pay" => {
                "list the amounts in the order of `players`, `pay 1, 2`, or name them in braces, \
                 `pay {a: 1}`"
            }
            "seen" | "secretly" if self.within == Rule::step => {
                "a choice or a draw ends in either `secretly` or `seen by p, q`"
            }
            _ if lists_labels => {
                "separate labels with commas, and put quotes around one that is not a single word"
            }
            "for" => "a comprehension goes in square brackets: `[f(x) for x in xs]`",
            "if" => "a condition comes first: `if a then b else c`",
            "else" => "a filter has no `else`; put `if a then b else c` before the `for`",
            ":" if self.within == Rule::index => "a slice is written `xs[2..4]`",
            "," if self.within == Rule::index => {
                "index one step at a time, `table[1][2]`; a game's cell is `payoffs(g, {row: 1, column: 2})`"
            }
            "," => "a list goes in brackets: `(a, b)`",
            _ if self.follows_digit()
                && found
                    .strip_prefix('d')
                    .is_some_and(|sides| sides.starts_with(char::is_numeric)) =>
            {
                "dice go in a text: `dice(\"3d6\")`"
            }
            _ if self.follows_digit() && self.kind == Some(TokenKind::Word) => {
                "write `*` to multiply: `2 * x`"
            }
            _ if self.within == Rule::cell => {
                "a cell holds an expression: put text in quotes, and commas between several values"
            }
            _ if !matches!(
                self.kind,
                Some(TokenKind::Word | TokenKind::Number | TokenKind::Text)
            ) =>
            {
                return None;
            }
            _ if self.is_in_statement() => {
                "an operator may be missing, or a line break between two statements"
            }
            _ => "a comma may be missing",
        };
        Some(hint.into())
    }
}
