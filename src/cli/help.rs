//! `saddle help`, and the manual's reference pages, all made from the same records.

use clap::CommandFactory;

use super::Status;
use super::arguments::{Arguments, Options};
use super::console::{emit, style, wrong_call};
use crate::diagnostic::Code;
use crate::diagnostic::wording::did_you_mean;
use crate::document::Document;
use crate::library;

/// The words that start a statement or a clause: what each does, and how it is written.
const KEYWORDS: &[(&[&str], &str, &str)] = &[
    (
        &["let"],
        "Names a value. Values never change.",
        "let cost = {knight: 50, archer: 75}\nlet (low, high) = (1, 2)",
    ),
    (
        &["fn"],
        "Defines a function, which can be used above its line too.",
        "fn loss(price, share = 1) = share * price",
    ),
    (
        &["assert"],
        "Fails `saddle check` unless the condition is true.",
        "assert 1 + 1 == 2, \"an optional message\"",
    ),
    (
        &["for"],
        "Repeats statements, or in brackets builds a collection.",
        "for n in 1..3 { assert n in [k for k in 1..9 if k < 4] }",
    ),
    (&["if"], "Chooses between two values.", "let size = if 2 > 1 then \"large\" else \"small\""),
    (
        &["import"],
        "Brings in another file's definitions: `import \"roster.game\"`, or with `as old` under a name.",
        "",
    ),
    (
        &["game", "players", "moves", "beats"],
        "`game` declares a game, or with parameters a function that returns one. `players` and `moves` list labels, or compute them after `=`.",
        "game duel(bonus = 1) {\n  players alice, bob\n  moves rock, paper, scissors\n  rock beats scissors by bonus\n  paper beats rock\n  scissors beats paper\n}",
    ),
    (
        &["payoffs", "costs", "zero_sum", "symmetric"],
        "`payoffs` gives a strategic game's table or rule, and `costs` the same negated. After `zero_sum` or `symmetric`, each outcome takes one number.",
        "game dilemma {\n  symmetric costs\n    |         | silent | confess |\n    | silent  | 1      | 10      |\n    | confess | 0      | 8       |\n}\ngame prices {\n  moves = 1..5\n  payoffs(p, q) = (p * (6 - p + q), q * (6 - q + p))\n}",
    ),
    (
        &["coalition", "cost"],
        "`coalition` gives what a group of players can earn, and `cost` what it must pay. A rule stands for every group without a line of its own.",
        "game gloves {\n  players left, right, spare\n  coalition {left, spare} = 0\n  coalition(s) = if len(s) > 1 then 1 else 0\n}",
    ),
    (
        &["play", "chooses", "chance", "seen", "secretly", "together", "tell", "pay", "end"],
        "`play` says what happens in a sequential game. Everyone sees a choice or a draw unless `seen by`, `secretly` or `together` hides it, and `tell` shows a value. `pay` adds to the payoffs, and `end` stops play.",
        "game bluff {\n  players a, b\n  play {\n    chance card: high, low seen by a\n    a chooses opening: bet, fold\n    if opening == fold { pay -1; end }\n    b chooses reply: call, pass\n    pay if reply == pass then 1 else if card == high then 2 else -2\n  }\n}",
    ),
    (
        &["stage", "go"],
        "`go` continues play in a `stage`, and does not come back. While nothing is hidden, equal stages are built once.",
        "game race {\n  players a, b\n  play { go turn(a, b, 10) }\n  stage turn(mover, other, left) {\n    mover chooses take in 1..min(left, 3)\n    if take == left { pay {(mover): 1, (other): -1} } else { go turn(other, mover, left - take) }\n  }\n}",
    ),
    (
        &["options"],
        "`options` lists the positions that one move can reach; `options left` and `options right` give each side its own. Whoever cannot move loses.",
        "game pile(n) { options = [pile(n - take) for take in [1, 3, 4] if take <= n] }",
    ),
];

fn with_example(document: Document, example: &str) -> Document {
    if example.is_empty() { document } else { document.verbatim(textwrap::indent(example, "    ")) }
}

fn description(builtin: &crate::eval::Builtin) -> String {
    match builtin.explain {
        Some(_) => format!("{} `explain({}, …)` shows the steps.", builtin.about, builtin.name()),
        None => builtin.about.into(),
    }
}

/// Every function, by topic.
pub fn index() -> Document {
    let line = |(title, builtins): (&str, &[crate::eval::Builtin])| {
        format!("{title}: {}", builtins.iter().map(|builtin| builtin.name()).collect::<Vec<_>>().join(", "))
    };
    Document::default().heading("Functions:").bullets(library::topics().map(line))
}

/// All that `topic` names, or what to say where it names nothing.
pub fn explain(topic: &str) -> Result<Document, String> {
    let (topic, mut document) = (topic.trim().trim_end_matches("()"), Document::default());
    if let Some(builtin) = library::builtins().iter().find(|builtin| builtin.name() == topic) {
        document =
            with_example(document.heading(builtin.heading).paragraph(description(builtin)), builtin.example);
    }
    if let Some((_, about, example)) = KEYWORDS.iter().find(|(words, ..)| words.contains(&topic)) {
        document =
            with_example(document.heading(format!("The keyword `{topic}`")).paragraph(*about), example);
    }
    if let Some(code) = Code::ALL.iter().find(|code| code.id().eq_ignore_ascii_case(topic)) {
        document = with_example(
            document.heading(format!("{}: {}", code.id(), code.title())).paragraph(code.explanation()),
            code.example().unwrap_or(""),
        );
    }
    if !document.blocks.is_empty() {
        return Ok(document);
    }
    let known = library::builtins()
        .iter()
        .map(|builtin| builtin.name())
        .chain(KEYWORDS.iter().flat_map(|(words, ..)| words.iter().copied()));
    Err(format!(
        "there is no help on `{topic}`; {}",
        did_you_mean(topic, known).unwrap_or_else(|| "plain `help` lists the functions".into())
    ))
}

pub(super) fn completions(shell: clap_complete::Shell) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "saddle", &mut script);
    emit(&String::from_utf8_lossy(&script), Status::Success);
    Status::Success
}

pub(super) fn help(topic: Option<&str>, options: &Options) -> Status {
    let (style, mut command) = (style(options, &std::io::stdout()), Arguments::command());
    command.build();
    let text = match topic {
        None => format!("{}\n{}", command.render_help(), style.set(&index())),
        Some(topic) => match (
            command.find_subcommand_mut(topic).map(|command| command.render_long_help()),
            explain(topic),
        ) {
            (Some(usage), Ok(document)) => format!("{usage}\n{}", style.set(&document)),
            (Some(usage), Err(_)) => usage.to_string(),
            (None, Ok(document)) => style.set(&document),
            (None, Err(message)) => return wrong_call(&message),
        },
    };
    emit(&text, Status::Success);
    Status::Success
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    fn functions_page() -> String {
        let mut page = String::from(
            "# Functions\n\nA `?` marks an optional parameter; a `player` left out is the first. A parameter with a colon is optional and given by\n\
             name only. `saddle help NAME` prints the same entries.\n\n",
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
            "# Diagnostics\n\nCodes that start with E are errors, and with W warnings. A code keeps its meaning in every release.\n`saddle help CODE` prints the same entries.\n",
        );
        for code in Code::ALL {
            write!(page, "\n## {}: {}\n\n{}\n", code.id(), code.title(), code.explanation()).unwrap();
            if let Some(example) = code.example() {
                write!(page, "\n```game {}\n{example}\n```\n", code.id()).unwrap();
            }
        }
        page
    }

    /// `UPDATE_DOCS=1 cargo test` rewrites them.
    #[test]
    fn reference_pages_match_the_records() {
        for (name, page) in [("functions.md", functions_page()), ("diagnostics.md", diagnostics_page())] {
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
            let source = crate::diagnostic::Source {
                name: String::new(),
                folder: "".into(),
                text: (*example).into(),
                base: 0,
                lines_above: 0,
            };
            assert_eq!(crate::syntax::parse(&source).1, [], "{example}");
        }
    }
}
