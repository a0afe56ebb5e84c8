//! The `saddle` command.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "the command is the outside"
)]

mod arguments;
mod check;
mod colour;
mod console;
mod format;
mod help;
mod input;
mod interrupt;
mod lsp;
mod memory;
mod overlay;
mod play;
mod repl;
mod report;
mod run;
mod sheet;
mod starters;
mod supervisor;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::rc::Rc;

use clap::Parser;

use crate::eval::{Listener, Outcome};
use crate::facade::{Host, Session};
use crate::math::parallel;
use crate::render::terminal::Style;
use arguments::{Arguments, Command, Options};
use interrupt::Ends;
pub use memory::Allocator;
use supervisor::Supervisor;

/// Output that goes to a file or a pipe is set this wide.
const DEFAULT_WIDTH: usize = 120;
const NARROWEST_WIDTH: usize = 40;

/// The exit status of the process. The later of two is the worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// A file has an error, an assert failed, or a limit was reached.
    Failure = 1,
    WrongCall = 2,
}

impl Status {
    fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome { has_wrong_setting: true, .. } => Self::WrongCall,
            Outcome { errors: 0, .. } => Self::Success,
            _ => Self::Failure,
        }
    }

    fn exit(self) -> ! {
        if interrupt::must_end() {
            interrupt::end_process();
        }
        std::process::exit(self as i32)
    }
}

/// How a command ends. An `Err` says what was wrong with the call, and has not been printed yet.
type Exit = Result<Status, String>;

/// What every command works with. There is one, and it lives as long as the process.
struct Context {
    options: Options,
    supervisor: Supervisor,
}

impl Context {
    fn session(&self, host: Rc<dyn Host>, listener: Rc<dyn Listener>) -> Session {
        Session::supervised(host, listener, self.supervisor.budget.clone())
    }

    fn style(&self, stream: &dyn IsTerminal) -> Style {
        let has_colour = colour::has_colour(self.options.color, stream);
        let size = stream.is_terminal().then(terminal_size::terminal_size).flatten();
        let width = size.map_or(DEFAULT_WIDTH, |(width, _)| width.0.into());
        Style { has_colour, width: width.max(NARROWEST_WIDTH) }
    }
}

/// Runs the command that the process was started with.
pub fn command_line() -> ExitCode {
    ExitCode::from(command_line_of(std::env::args_os().collect()))
}

/// Runs the command with these words, its own name first, and gives its exit status.
pub fn command_line_of(words: Vec<OsString>) -> u8 {
    let status = match Arguments::try_parse_from(&words) {
        Ok(arguments) => start(arguments).unwrap_or_else(console::wrong_call),
        Err(reply) => print_usage(&reply, words),
    };
    if interrupt::must_end() {
        interrupt::end_process();
    }
    status as u8
}

/// Prints what clap says to a wrong call, to `--help` or to `--version`.
fn print_usage(reply: &clap::Error, words: Vec<OsString>) -> Status {
    let choice = colour::choice_among(words.into_iter());
    let text = |stream: &dyn IsTerminal| {
        colour::painted(&reply.render(), colour::has_colour(choice, stream))
    };
    if reply.use_stderr() {
        console::complain(&text(&io::stderr()));
        Status::WrongCall
    } else {
        console::emit(&text(&io::stdout()), Status::Success);
        Status::Success
    }
}

fn start(Arguments { file, command, options }: Arguments) -> Exit {
    if let Some(threads) = options.threads {
        parallel::limit_threads(threads.into());
    }
    let command = match (command, file) {
        (Some(_), Some(file)) => return Err(format!("unexpected argument `{}`", file.display())),
        (Some(command), None) => command,
        (None, Some(file)) => Command::Run { file },
        (None, None) => Command::Repl { files: Vec::new() },
    };
    let timeout =
        options.timeout.or(matches!(command, Command::Lsp { .. }).then_some(lsp::TIME_LIMIT));
    let supervisor = Supervisor::new(timeout, options.max_memory.0);
    let ends = if matches!(command, Command::Repl { .. }) { Ends::Entry } else { Ends::Process };
    interrupt::catch(ends, supervisor.budget.clone());
    let context: &Context = Box::leak(Box::new(Context { options, supervisor }));
    context.supervisor.supervise(|| dispatch(command, context))
}

fn dispatch(command: Command, context: &'static Context) -> Exit {
    let supervisor = &context.supervisor;
    match command {
        Command::Run { file } => supervisor.timing(|| run::run(&file, context)),
        Command::Eval { expression, files } => {
            supervisor.timing(|| run::eval(&expression, &files, context))
        }
        Command::Check(arguments) => check::check(&arguments, context),
        Command::Fmt(arguments) => supervisor.timing(|| format::format(&arguments, context)),
        Command::New { name, kind } => starters::new(&name, kind),
        Command::Lsp { .. } => Ok(supervisor.waiting(|| lsp::serve(context))),
        Command::Completions { shell } => Ok(help::completions(shell)),
        Command::Play(arguments) => play::play(&arguments, context),
        Command::Report { file, output, no_answers } => {
            supervisor.timing(|| report::report(&file, output, no_answers, context))
        }
        Command::Repl { files } => repl::repl(&files, context),
        Command::Help { topic } => help::help(&topic.join(" "), context),
    }
}
