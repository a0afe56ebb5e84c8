//! `saddle help`, and the manual's reference pages, all made from the same records.

mod search;

use clap::CommandFactory;
use itertools::Itertools;

use super::arguments::Arguments;
use super::colour::painted;
use super::console::emit;
use super::{Context, Exit, Status};
use crate::assist::reference::{KEYWORDS, description};
pub use crate::assist::reference::{builtin, builtin_names, explain};
use crate::diagnostic::wording::did_you_mean;
use crate::document::Document;
use crate::eval::Builtin;
use crate::library;

/// Lists every function, by topic.
pub fn index() -> Document {
    let line = |(title, builtins): (&str, &[Builtin])| {
        format!("{title}: {}", builtins.iter().map(Builtin::name).join(", "))
    };
    Document::default().heading("Functions:").bullets(library::topics().map(line))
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
    use crate::diagnostic::Code;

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
