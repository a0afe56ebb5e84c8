//! `saddle help`, and the manual's reference pages, all made from the same records.

mod search;

use clap::CommandFactory;
use itertools::Itertools;

use super::arguments::Arguments;
use super::colour::painted;
use super::console::emit;
use super::{Context, Exit, Status};
use crate::diagnostic::Code;
use crate::diagnostic::wording::did_you_mean;
use crate::document::Document;
use crate::eval::Builtin;
use crate::library;

/// The words that start a statement or a clause: what each does, and how it is written.
const KEYWORDS: &[(&[&str], &str, &str)] = &[
    (
        &["let"],
        "Names a value. Values never change.",
        "let cost = {knight: 50, archer: 75}\nlet (low, high) = (1, 2)",
    ),
    (
        &["fn", "memo"],
        "`fn` defines a function, which can be used above its definition too. `memo fn` defines \
         one that computes each result only once.",
        "fn loss(price, share = 1) = share * price\nmemo fn ways(n) = if n < 2 then 1 else ways(n \
         - 1) + ways(n - 2)",
    ),
    (
        &["given"],
        "Makes its unknown names letters: real numbers of which only these conditions are known. \
         Answers are then formulas, with cases, and an `assert` is a proof.",
        "given a > c > 0\nassert (a - c) / 3 < (a - c) / 2",
    ),
    (
        &["assert"],
        "Reports an error, and fails `saddle check`, unless the condition is true.",
        "assert 1 + 1 == 2, \"an optional message\"",
    ),
    (
        &["for"],
        "Repeats statements. In brackets, it builds a list, a set or a map.",
        "for n in 1..3 { assert n in [k for k in 1..9 if k < 4] }",
    ),
    (&["if"], "Chooses between two values.", "let size = if 2 > 1 then \"large\" else \"small\""),
    (
        &["import"],
        "Brings in the definitions of another file: `import \"roster.game\"`. With `as old` after \
         it, they are called `old.NAME`.",
        "",
    ),
    (
        &["game", "players", "moves", "beats"],
        "`game` declares a game. With parameters, it declares a function that returns one. \
         `players` and `moves` list names, or compute them after `=`. `a beats b` makes `a` win 1 \
         from `b`, or the amount after `by`.",
        r"game duel(bonus = 1) {
  players alice, bob
  moves rock, paper, scissors
  rock beats scissors by bonus
  paper beats rock
  scissors beats paper
}",
    ),
    (
        &["payoffs", "costs", "zero_sum", "symmetric"],
        "`payoffs` gives the payoffs of a strategic game, as a table or a rule. `costs` does the \
         same with numbers that the players want to be low. After `zero_sum` or `symmetric`, each \
         outcome takes one number, the first player's.",
        r"game dilemma {
  symmetric costs
    |         | silent | confess |
    | silent  | 1      | 10      |
    | confess | 0      | 8       |
}
game prices {
  moves = 1..5
  payoffs(p, q) = (p * (6 - p + q), q * (6 - q + p))
}",
    ),
    (
        &["coalition", "cost"],
        "`coalition` gives what a coalition of players can earn, and `cost` what it must pay. A \
         rule covers every coalition without a line of its own.",
        r"game gloves {
  players left, right, spare
  coalition {left, spare} = 0
  coalition(s) = if len(s) > 1 then 1 else 0
}",
    ),
    (
        &["play", "chooses", "chance", "seen", "secretly", "together", "tell", "pay", "end"],
        "`play` says what happens in a sequential game. Everyone sees each choice and chance \
         move, unless `seen by`, `secretly` or `together` hides it. `tell` shows a value to \
         players, `pay` adds to the payoffs, and `end` ends the game. A Bayesian or \
         signalling game starts with a chance move that only some players see.",
        r"game bluff {
  players a, b
  play {
    chance card: high, low seen by a
    a chooses opening: bet, fold
    if opening == fold { pay -1; end }
    b chooses reply: call, pass
    pay if reply == pass then 1 else if card == high then 2 else -2
  }
}",
    ),
    (
        &["stage", "go"],
        "`go` continues the game in a `stage`, and does not come back. As long as nothing is \
         hidden, a stage that is reached again with the same arguments is built only once.",
        r"game race {
  players a, b
  play { go turn(a, b, 10) }
  stage turn(mover, other, left) {
    mover chooses take in 1..min(left, 3)
    if take == left { pay {(mover): 1, (other): -1} } else { go turn(other, mover, left - take) }
  }
}",
    ),
    (
        &["options"],
        "`options` lists the positions that one move can reach. In a partisan game, `options \
         left` and `options right` list them for each player. Whoever cannot move loses.",
        "game pile(n) { options = [pile(n - take) for take in [1, 3, 4] if take <= n] }",
    ),
];

pub fn builtin(name: &str) -> Option<&'static Builtin> {
    library::builtins().iter().find(|builtin| builtin.name() == name)
}

pub fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
    library::builtins().iter().map(|builtin| builtin.name())
}

fn entry(heading: &str, about: &str, example: &str) -> Document {
    let document = Document::default().heading(heading).paragraph(about);
    if example.is_empty() { document } else { document.verbatim(textwrap::indent(example, "    ")) }
}

fn description(builtin: &Builtin) -> String {
    match builtin.explain {
        Some(_) => format!("{} `explain({}, …)` shows the steps.", builtin.about, builtin.name()),
        None => builtin.about.into(),
    }
}

/// Lists every function, by topic.
pub fn index() -> Document {
    let line = |(title, builtins): (&str, &[Builtin])| {
        format!("{title}: {}", builtins.iter().map(Builtin::name).join(", "))
    };
    Document::default().heading("Functions:").bullets(library::topics().map(line))
}

/// Explains everything that `topic` names.
pub fn explain(topic: &str) -> Option<Document> {
    let topic = topic.trim().trim_end_matches("()");
    let keyword = KEYWORDS.iter().find(|(words, ..)| words.contains(&topic));
    let code = Code::ALL.iter().find(|code| code.id().eq_ignore_ascii_case(topic));
    let entries = [
        builtin(topic)
            .map(|builtin| entry(builtin.heading, &description(builtin), builtin.example)),
        keyword.map(|(_, about, example)| entry(&format!("The keyword `{topic}`"), about, example)),
        code.map(|code| {
            let heading = format!("{}: {}", code.id(), code.title());
            entry(&heading, code.explanation(), code.example().unwrap_or(""))
        }),
    ];
    entries.into_iter().flatten().reduce(Document::then)
}

/// Explains a topic, or else lists those that mention it. The error says that none does.
pub fn look_up(topic: &str) -> Result<Document, String> {
    let known =
        builtin_names().chain(KEYWORDS.iter().flat_map(|(words, ..)| words.iter().copied()));
    let known = known.collect_vec();
    let is_misspelt = known.iter().any(|name| strsim::osa_distance(name, topic) == 1);
    explain(topic).or_else(|| search::search(topic).filter(|_| !is_misspelt)).ok_or_else(|| {
        let hint = did_you_mean(topic, known).unwrap_or("plain `help` lists the functions".into());
        format!("there is no help on `{topic}`; {hint}")
    })
}

pub(super) fn completions(shell: clap_complete::Shell) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "saddle", &mut script);
    emit(&String::from_utf8_lossy(&script), Status::Success);
    Status::Success
}

pub(super) fn help(topic: &str, context: &Context) -> Exit {
    let style = context.style(&std::io::stdout());
    let mut command = Arguments::command();
    command.build();
    let with_usage = |usage, document: Option<Document>| {
        let document = document.map(|document| format!("\n{}", style.set(&document)));
        painted(&usage, style.has_colour) + &document.unwrap_or_default()
    };
    let text = if topic.is_empty() {
        with_usage(command.render_help(), Some(index()))
    } else if let Some(named) = command.find_subcommand_mut(topic) {
        with_usage(named.render_long_help(), explain(topic))
    } else {
        style.set(&look_up(topic)?)
    };
    emit(&text, Status::Success);
    Ok(Status::Success)
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    fn functions_page() -> String {
        let mut page = String::from(
            "# Functions\n\nA `?` marks an optional parameter; a `player` left out is the first. \
             A parameter with a colon is optional and given by\nname only. `saddle help NAME` \
             prints the same entries.\n\n",
        );
        for (title, builtins) in library::topics() {
            let names: Vec<_> =
                builtins.iter().map(|builtin| format!("[{0}](#{0})", builtin.name())).collect();
            writeln!(page, "- **{title}:** {}", names.join(", ")).unwrap();
        }
        for (title, builtins) in library::topics() {
            write!(page, "\n## {title}\n").unwrap();
            for builtin in builtins {
                assert!(
                    !builtin.about.is_empty() && builtin.example.contains(builtin.name()),
                    "{}",
                    builtin.name()
                );
                write!(
                    page,
                    "\n### {}\n\n`{}`\n\n{}\n\n```game\n{}\n```\n",
                    builtin.name(),
                    builtin.heading,
                    description(builtin),
                    builtin.example
                )
                .unwrap();
            }
        }
        page
    }

    fn diagnostics_page() -> String {
        let mut page = String::from(
            "# Diagnostics\n\nCodes that start with E are errors, and with W warnings. A code \
             keeps its meaning in every release.\n`saddle help CODE` prints the same entries.\n",
        );
        for code in Code::ALL {
            write!(page, "\n## {}: {}\n\n{}\n", code.id(), code.title(), code.explanation())
                .unwrap();
            if let Some(example) = code.example() {
                write!(page, "\n```game {}\n{example}\n```\n", code.id()).unwrap();
            }
        }
        page
    }

    /// `UPDATE_DOCS=1 cargo test` rewrites them.
    #[test]
    fn reference_pages_match_the_records() {
        for (name, page) in
            [("functions.md", functions_page()), ("diagnostics.md", diagnostics_page())]
        {
            let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
            if std::env::var_os("UPDATE_DOCS").is_some() {
                std::fs::write(&path, &page).unwrap();
            }
            assert!(
                std::fs::read_to_string(&path).unwrap() == page,
                "docs/{name} is stale: run UPDATE_DOCS=1 cargo test"
            );
        }
    }

    #[test]
    fn keyword_examples_parse() {
        for (_, _, example) in KEYWORDS {
            let mut sources = crate::diagnostic::Sources::default();
            let source = sources.add(String::new(), "".into(), (*example).into(), 0).unwrap();
            assert_eq!(crate::syntax::parse(&source).1, [], "{example}");
        }
    }
}
