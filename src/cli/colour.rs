//! Decides where colour is used.

use std::ffi::OsString;
use std::io::IsTerminal;

use clap::builder::StyledStr;
use clap::{ColorChoice, ValueEnum};

/// The flag decides first, then `NO_COLOR`, then `CLICOLOR_FORCE`, and last the stream.
pub fn has_colour(choice: ColorChoice, stream: &dyn IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is = |name, text: &str| variable(name).is_some_and(|value| value == text);
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto if variable("NO_COLOR").is_some() => false,
        ColorChoice::Auto if variable("CLICOLOR_FORCE").is_some_and(|value| value != "0") => true,
        ColorChoice::Auto => stream.is_terminal() && !is("TERM", "dumb") && !is("CLICOLOR", "0"),
    }
}

/// Finds `--color` among arguments that clap has given up on, as it does at `--help`.
pub fn choice_among(arguments: impl Iterator<Item = OsString>) -> ColorChoice {
    let words = Vec::from_iter(arguments.take_while(|word| word != "--"));
    let choice_at = |place: usize| {
        let value = match words[place].to_str()? {
            "--color" => words.get(place + 1)?.to_str()?,
            word => word.strip_prefix("--color=")?,
        };
        ColorChoice::from_str(value, false).ok()
    };
    (0..words.len()).rev().find_map(choice_at).unwrap_or_default()
}

/// Sets a text of clap's.
pub fn painted(text: &StyledStr, has_colour: bool) -> String {
    if has_colour { text.ansi().to_string() } else { text.to_string() }
}
