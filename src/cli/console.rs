//! The standard streams, and the listener that prints to them.

use std::cell::Cell;
use std::io::{self, Write};

use super::{Context, Status};
use crate::diagnostic::{Diagnostic, Result, Sources};
use crate::eval::{Listener, Value};
use crate::library;
use crate::render::diagnostics::human;
use crate::render::json::json;
use crate::render::one_line;
use crate::render::terminal::Style;

/// Writes to standard output. Where the reader has gone, the process ends quietly with `status`.
pub(super) fn emit(text: &str, status: Status) {
    emit_bytes(text.as_bytes(), status);
}

pub(super) fn emit_bytes(bytes: &[u8], status: Status) {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Ok(()) => {}
        Err(failure) if failure.kind() == io::ErrorKind::BrokenPipe => status.exit(),
        Err(failure) => {
            tell_error(&format!("cannot write the output: {failure}"));
            Status::Failure.exit();
        }
    }
}

/// Writes to standard error. A failure there has nowhere to be told.
pub fn complain(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

/// Writes one line to standard error, with any control character in it made harmless.
pub fn tell(message: &str) {
    complain(&(one_line(message) + "\n"));
}

pub fn tell_error(message: &str) {
    tell(&format!("error: {message}"));
}

pub(super) fn wrong_call(message: String) -> Status {
    tell_error(&message);
    Status::WrongCall
}

/// Prints values to standard output and diagnostics to standard error.
pub struct Console {
    context: &'static Context,
    results: Style,
    diagnostics: Style,
    /// The lines of the last value printed, which decide whether a blank one follows.
    last_lines: Cell<usize>,
    status: Cell<Status>,
}

impl Console {
    pub(super) fn new(context: &'static Context) -> Self {
        Self {
            context,
            results: context.style(&io::stdout()),
            diagnostics: context.style(&io::stderr()),
            last_lines: Cell::new(0),
            status: Cell::new(Status::Success),
        }
    }

    /// Lets the next value print without a blank line before it.
    pub fn start_afresh(&self) {
        self.last_lines.set(0);
    }
}

impl Listener for Console {
    fn reads_values(&self) -> bool {
        self.context.options.json
    }

    fn show(&self, value: &Value) -> Result<()> {
        let mut text = if self.context.options.json {
            format!("{}\n", json(value)?)
        } else {
            self.results.set(&library::layout(value))
        };
        let lines = text.lines().count();
        let before = self.last_lines.replace(lines);
        if before > 0 && before.max(lines) > 1 {
            text.insert(0, '\n');
        }
        self.context.supervisor.printing(|| emit(&text, self.status.get()));
        Ok(self.context.supervisor.budget.check()?)
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        if diagnostic.is_error() {
            self.status.set(Status::Failure);
        }
        let text = human(diagnostic, sources, self.diagnostics) + "\n";
        self.context.supervisor.printing(|| complain(&text));
    }
}
