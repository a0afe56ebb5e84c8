//! The `:commands`, and how they are written.

use std::path::PathBuf;

use clap::Parser;

use crate::cli::arguments::Seat;
use crate::cli::help;
use crate::diagnostic::wording::did_you_mean;
use crate::document::{Cell, Document};

/// Each command's name, its argument and what it does.
const COMMANDS: [(&str, &str, &str); 7] = [
    (":load", "FILE", "runs a file, and keeps the definitions that work"),
    (":reload", "", "reads the loaded files again"),
    (":save", "FILE", "writes the session as a .game file"),
    (":save!", "FILE", "does the same, and replaces any existing file"),
    (":play", "EXPR", "plays against the computer; it takes --as, --seed and --misere"),
    (":help", "[NAME]", "explains a function, a keyword or an error code"),
    (":quit", "", "leaves, as Ctrl-D does"),
];

/// A line that starts with the name of a command.
pub struct Command<'a> {
    /// This is one of `COMMANDS`, spelt out.
    pub name: &'static str,
    pub argument: &'a str,
}

/// Which existing file `:save` may write over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replaces {
    /// The file must hold just what this session last saved there.
    OwnFile,
    AnyFile,
}

/// Splits a line into its first word and the rest.
pub fn split(line: &str) -> (&str, &str) {
    let line = line.trim_start();
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    COMMANDS.into_iter().map(|(name, ..)| name)
}

pub fn is_spelt_out(line: &str) -> bool {
    names().any(|name| name == split(line).0)
}

/// Finds the command that `word` is, or is the start of.
pub fn named(word: &str) -> Option<&'static str> {
    names().find(|name| word.len() > 1 && name.starts_with(word))
}

/// Expands `~/` to the home folder, because no shell has seen the path.
pub fn expanded(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.into())
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let (word, argument) = split(line.trim_end());
        let Some(name) = named(word) else {
            let hint = did_you_mean(word, names());
            let hint = hint.unwrap_or_else(|| "`:help` lists them".into());
            return Err(format!("there is no command `{word}`; {hint}"));
        };
        Ok(Self { name, argument })
    }

    pub fn path(&self) -> Result<PathBuf, String> {
        let Self { name, argument } = *self;
        let unquoted = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
        match unquoted('"').or_else(|| unquoted('\'')).unwrap_or(argument) {
            "" => Err(format!("`{name}` needs a file, as in `{name} duel.game`")),
            // Standard input is the REPL's own.
            "-" => Err(format!("`{name}` needs a file, not a standard stream")),
            path => Ok(expanded(path)),
        }
    }
}

/// Splits the argument of `:play` into its expression and its flags.
pub fn game_and_seat(argument: &str) -> Result<(&str, Seat), String> {
    let mut dashes = argument.match_indices(" --");
    let flag = dashes
        .find(|(place, dashes)| argument[place + dashes.len()..].starts_with(char::is_alphabetic));
    let (expression, flags) = argument.split_at(flag.map_or(argument.len(), |(place, _)| place));
    if expression.is_empty() {
        return Err("`:play` needs a game, as in `:play nim(3, 4, 5)`".into());
    }
    // A player's name may hold spaces.
    let words = flags.split(" --").skip(1).map(|flag| match split(flag.trim_end()) {
        (name, "") => format!("--{name}"),
        (name, value) => format!("--{name}={}", value.trim_matches('"')),
    });
    let seat = Seat::try_parse_from(words)
        .map_err(|_| "`:play` takes only `--as PLAYER`, `--seed N` and `--misere`")?;
    Ok((expression, seat))
}

pub fn help(topic: &str) -> Result<Document, String> {
    let row = |(name, argument, about): &(&str, &str, &str)| {
        vec![Cell::text(format!("{name} {argument}")), Cell::text(*about)]
    };
    let commands =
        || Document::default().table(["command", "what it does"], COMMANDS.iter().map(row));
    match topic {
        "" => Ok(Document::default()
            .paragraph(
                "Type a definition or an expression. `_` is the last value printed. Tab \
                 completes, a blank line ends a table, and Ctrl-C drops an entry or stops a \
                 computation.",
            )
            .then(commands())
            .then(help::index())),
        _ if named(topic).is_some() => Ok(commands()),
        _ => help::explain(topic)
            .or_else(|| is_spelt_out(&format!(":{topic}")).then(commands))
            .map_or_else(|| help::look_up(topic), Ok),
    }
}
