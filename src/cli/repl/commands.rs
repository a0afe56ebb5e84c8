//! The `:commands`, and how they are written.

use std::path::PathBuf;

use clap::Parser;

use crate::cli::arguments::Seat;
use crate::cli::help;
use crate::diagnostic::wording::did_you_mean;
use crate::document::{Cell, Document};

/// Each command's name, its argument and what it does.
pub const COMMANDS: [(&str, &str, &str); 7] = [
    (":load", "FILE", "runs a file, and keeps the definitions that work"),
    (":reload", "", "reads the loaded files again"),
    (":save", "FILE", "writes the session as a .game file"),
    (":save!", "FILE", "does the same, and replaces any existing file"),
    (":play", "EXPR", "plays against the computer; it takes --as, --seed and --misere"),
    (":help", "[NAME]", "explains a function, a keyword or an error code"),
    (":quit", "", "leaves, as Ctrl-D does"),
];

pub enum Command {
    Load(PathBuf),
    Reload,
    Save { path: PathBuf, replaces: Replaces },
    Play(String, Seat),
    Help(Option<String>),
    Quit,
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

pub fn is_spelt_out(line: &str) -> bool {
    COMMANDS.iter().any(|(name, ..)| *name == split(line).0)
}

/// Finds the command that `word` is, or is the start of.
pub fn named(word: &str) -> Option<&'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).find(|name| word.len() > 1 && name.starts_with(word))
}

/// Expands `~/` to the home folder, because no shell has seen the path.
pub fn expanded(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.into())
}

impl Command {
    pub fn parse(line: &str) -> Result<Self, String> {
        let (word, argument) = split(line.trim_end());
        let Some(name) = named(word) else {
            let hint = did_you_mean(word, COMMANDS.map(|(name, ..)| name));
            let hint = hint.unwrap_or_else(|| "`:help` lists them".into());
            return Err(format!("there is no command `{word}`; {hint}"));
        };
        let unquoted = |quote| argument.strip_prefix(quote)?.strip_suffix(quote);
        let path = || match unquoted('"').or_else(|| unquoted('\'')).unwrap_or(argument) {
            "" => Err(format!("`{name}` needs a file, as in `{name} duel.game`")),
            // Standard input is the REPL's own.
            "-" => Err(format!("`{name}` needs a file, not a standard stream")),
            path => Ok(expanded(path)),
        };
        match name {
            ":load" => path().map(Self::Load),
            ":save" => path().map(|path| Self::Save { path, replaces: Replaces::OwnFile }),
            ":save!" => path().map(|path| Self::Save { path, replaces: Replaces::AnyFile }),
            ":play" => play(argument),
            ":help" => Ok(Self::Help((!argument.is_empty()).then(|| argument.into()))),
            _ if !argument.is_empty() => Err(format!("`{name}` takes nothing after it")),
            ":reload" => Ok(Self::Reload),
            _ => Ok(Self::Quit),
        }
    }
}

fn play(argument: &str) -> Result<Command, String> {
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
    Ok(Command::Play(expression.into(), seat))
}

pub fn help(topic: Option<&str>) -> Result<Document, String> {
    let row = |(name, argument, about): &(&str, &str, &str)| {
        vec![Cell::text(format!("{name} {argument}")), Cell::text(*about)]
    };
    let commands =
        || Document::default().table(["command", "what it does"], COMMANDS.iter().map(row));
    match topic {
        Some(topic) if named(topic).is_some() => Ok(commands()),
        Some(topic) => help::explain(topic)
            .or_else(|| is_spelt_out(&format!(":{topic}")).then(commands))
            .map_or_else(|| help::look_up(topic), Ok),
        None => Ok(Document::default()
            .paragraph(
                "Type a definition or an expression. `_` is the last value printed. Tab \
                 completes, a blank line ends a table, and Ctrl-C drops an entry or stops a \
                 computation.",
            )
            .then(commands())
            .then(help::index())),
    }
}
