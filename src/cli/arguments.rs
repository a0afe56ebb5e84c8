//! The command line's grammar.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;

use crate::math::DEFAULT_MEMORY;

/// Write a game in a .game file, and get its exact solution.
#[derive(Parser)]
#[command(
    name = "saddle",
    version,
    disable_help_subcommand = true,
    override_usage = "saddle [OPTIONS] [FILE]\n       saddle [OPTIONS] <COMMAND>"
)]
pub struct Arguments {
    /// The file to run, or - for standard input. Without one, the REPL starts
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Run a file. If it prints and asserts nothing, solve its games
    Run {
        /// A .game file, a game in another format, or - for standard input
        file: PathBuf,
    },
    /// Print the value of one expression
    Eval {
        /// An expression, such as "value([[4, 1], [1, 2]])"
        #[arg(allow_hyphen_values = true)]
        expression: String,
        /// Files whose definitions it may use
        files: Vec<PathBuf>,
    },
    /// Build every game and run every assert, printing no values and writing no files
    Check(Check),
    /// Format .game files in the standard style
    Fmt(FormatArguments),
    /// Play a game against the computer
    Play(PlayArguments),
    /// Write a file's comments, source, results and figures as one HTML page
    Report {
        /// The file to run, or - for standard input
        file: PathBuf,
        /// The page to write, or - for standard output [default: the file's name with .html]
        #[arg(short, long, value_name = "PAGE")]
        output: Option<PathBuf>,
        /// Write a problem sheet: the story and the games, without results
        #[arg(long)]
        no_answers: bool,
    },
    /// Type games and questions, and see each answer at once
    Repl {
        /// Files to load first
        files: Vec<PathBuf>,
    },
    /// Write a commented file to start from
    New {
        /// The name of the file; .game is added if it is missing
        name: PathBuf,
        /// The kind of game
        #[arg(short, long, value_enum, default_value = "strategic")]
        kind: GameKind,
    },
    /// Start the language server, for an editor
    Lsp {
        /// Accepted for the editors that pass it
        #[arg(long, hide = true)]
        stdio: bool,
        /// Accepted for the editors that pass it; the server ends when its input does
        #[arg(long = "clientProcessId", hide = true, value_name = "PID")]
        client_process_id: Option<u32>,
    },
    /// Print the completions for a shell
    Completions { shell: Shell },
    /// Explain a function, a keyword, a command or an error code, or search their descriptions
    Help { topic: Vec<String> },
}

#[derive(Args)]
// `Seat` turns the flag off, for the REPL.
#[command(disable_help_flag = false)]
pub struct PlayArguments {
    /// A position, a sequential game or a strategic game, such as "nim(3, 4, 5)"
    #[arg(allow_hyphen_values = true)]
    pub expression: String,
    /// Files whose definitions it may use
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub seat: Seat,
}

#[derive(Parser)]
#[command(name = ":play", no_binary_name = true, disable_help_flag = true)]
pub struct Seat {
    /// Your player; in a combinatorial game, first, second, left or right
    #[arg(long = "as", value_name = "PLAYER")]
    pub side: Option<String>,
    /// Make chance moves and the computer's random choices repeatable
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// In a combinatorial game, let the player who cannot move win
    #[arg(long)]
    pub misere: bool,
}

#[derive(Args)]
pub struct Check {
    /// Files, and folders to search for .game files
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// How to print errors and warnings
    #[arg(long, value_enum, default_value = "human")]
    pub format: Format,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Check again whenever a file, an import or a loaded sheet changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct FormatArguments {
    /// Files, folders to search for .game files, or - for standard input
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Change nothing, but show the difference and fail if there is one
    #[arg(long)]
    pub check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GameKind {
    Strategic,
    Balance,
    Sequential,
    Coalition,
    Combinatorial,
    Repeated,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Each with its lines of source, on standard error
    Human,
    /// One line each, on standard output
    Short,
    /// One JSON array, on standard output
    Json,
    /// Annotations for GitHub Actions, on standard output
    Github,
    /// JUnit XML with a case for each assert, on standard output
    Junit,
}

#[derive(Args)]
pub struct Options {
    /// Replace a top-level `let` of the file, or give a letter a number
    #[arg(long = "set", global = true, value_name = "NAME=EXPR", value_parser = setting)]
    pub settings: Vec<(String, String)>,
    /// Print each value as one line of JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Stop after this long; in the REPL, the limit is for each entry
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Stop once this much memory is in use: megabytes, or with a unit, as in 500M or 2G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    #[arg(default_value_t = Size(DEFAULT_MEMORY))]
    pub max_memory: Size,
    /// How many threads solvers may use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// When to use colour; `auto` respects NO_COLOR and CLICOLOR_FORCE
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, expression) = text.split_once('=').ok_or("write NAME=EXPR, such as cost=60")?;
    Ok((name.trim().into(), expression.into()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds above 0")
}

/// An amount of memory in bytes.
#[derive(Clone, Copy)]
pub struct Size(pub usize);

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}G", self.0 as f64 / f64::from(1 << 30))
    }
}

fn size(text: &str) -> Result<Size, &'static str> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[digits.len()..].to_lowercase().as_str() {
        "" | "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let amount = digits.trim().parse::<f64>().ok().filter(|amount| *amount > 0.0);
    let bytes = amount.zip(unit).map(|(amount, unit)| (amount * f64::from(unit)) as usize);
    bytes.map(Size).ok_or("write a size above 0, such as 500M or 2G")
}
