//! The `saddle` command.

mod arguments;
mod check;
mod console;
mod format;
mod help;
mod lsp;
mod memory;
mod play;
mod repl;
mod report;
mod run;
mod starters;
mod walk;
mod watch;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command, Options};
pub use memory::Allocator;
use watch::Watch;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Success = 0,
    /// An error in a file, a failed assert, or a limit reached.
    Failure = 1,
    WrongCall = 2,
}

/// Runs the command that the process was started with.
pub fn command_line() -> ExitCode {
    let Arguments { file, command, options } = Arguments::parse();
    if let Some(threads) = options.threads {
        crate::math::parallel::limit_threads(threads.into());
    }
    let command = match (command, file) {
        (Some(_), Some(file)) => {
            return ExitCode::from(
                console::wrong_call(&format!("unexpected argument `{}`", file.display())) as u8
            );
        }
        (Some(command), None) => command,
        (None, Some(file)) => Command::Run { file },
        (None, None) => Command::Repl { files: Vec::new() },
    };
    let timeout = options.timeout.or(matches!(command, Command::Lsp { .. }).then_some(lsp::TIME_LIMIT));
    let watch = Watch::new(timeout, options.max_memory);
    ExitCode::from(watch.supervise(|| dispatch(command, &options, &watch)) as u8)
}

fn dispatch(command: Command, options: &Options, watch: &Watch) -> Status {
    match command {
        Command::Run { file } => watch.timing(|| run::run(&file, options, watch)),
        Command::Eval { expression, files } => {
            watch.timing(|| run::eval(&expression, &files, options, watch))
        }
        Command::Check(check) => check::check(&check, options, watch),
        Command::Fmt(arguments) => watch.timing(|| format::format(&arguments, options)),
        Command::New { name, kind } => starters::new(&name, kind),
        Command::Lsp { .. } => watch.waiting(|| lsp::serve(watch)),
        Command::Completions { shell } => help::completions(shell),
        Command::Play(arguments) => play::play(&arguments, options, watch),
        Command::Report { file, output } => {
            watch.timing(|| report::report(&file, output.as_deref(), options, watch))
        }
        Command::Repl { files } => repl::repl(&files, options, watch),
        Command::Help { topic } => help::help(topic.as_deref(), options),
    }
}
