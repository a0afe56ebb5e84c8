//! The standard streams, and the host that prints to them.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;

use super::Status;
use super::arguments::Options;
use super::watch::Watch;
use crate::diagnostic::{Diagnostic, Result, Sources};
use crate::eval::{Host, Value};
use crate::library;
use crate::render::diagnostics::human;
use crate::render::json::json;
use crate::render::one_line;
use crate::render::terminal::Style;

/// Where output goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 120;

pub fn style(options: &Options, stream: &impl IsTerminal) -> Style {
    let is_terminal = stream.is_terminal();
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    let has_colour = options.color == ColorChoice::Always
        || options.color == ColorChoice::Auto && is_terminal && is_wanted;
    let width = is_terminal
        .then(terminal_size::terminal_size)
        .flatten()
        .map_or(DEFAULT_WIDTH, |(width, _)| usize::from(width.0).max(40));
    Style { has_colour, width }
}

/// Writes to standard output. Where the reader has gone, the process ends quietly with `status`.
pub(super) fn emit(text: &str, status: Status) {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => {}
        Err(failure) if failure.kind() == io::ErrorKind::BrokenPipe => std::process::exit(status as i32),
        Err(failure) => {
            complain(&format!("error: cannot write the output: {failure}\n"));
            std::process::exit(Status::Failure as i32);
        }
    }
}

/// Writes to standard error. A failure there has nowhere to be told.
pub fn complain(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

pub(super) fn wrong_call(message: &str) -> Status {
    complain(&format!("error: {}\n", one_line(message)));
    Status::WrongCall
}

/// Replaces the file in one step, so that a failure leaves the old one whole.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let existing = std::fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = std::fs::File::create_new(&draft).and_then(|mut file| {
        let kept = existing.map_or(Ok(()), |metadata| file.set_permissions(metadata.permissions()));
        kept.and_then(|()| file.write_all(contents))
    });
    written.and_then(|()| std::fs::rename(&draft, &path)).inspect_err(|_| drop(std::fs::remove_file(&draft)))
}

/// Prints values to standard output and diagnostics to standard error.
pub struct Console {
    watch: Watch,
    as_json: bool,
    results: Style,
    diagnostics: Style,
    /// The lines of the last value printed, which decide whether a blank one follows.
    last_lines: Cell<usize>,
    status: Cell<Status>,
}

impl Console {
    pub fn new(options: &Options, watch: &Watch) -> Self {
        let (results, diagnostics) = (style(options, &io::stdout()), style(options, &io::stderr()));
        Self {
            watch: watch.clone(),
            as_json: options.json,
            results,
            diagnostics,
            last_lines: Cell::new(0),
            status: Cell::new(Status::Success),
        }
    }

    /// Has the next value print without a blank line before it.
    pub fn start_afresh(&self) {
        self.last_lines.set(0);
    }
}

impl Host for Console {
    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        write_atomically(path, contents)
    }

    fn show(&self, value: &Value) -> Result<()> {
        let mut text = if self.as_json {
            format!("{}\n", json(value)?)
        } else {
            self.results.set(&library::layout(value))
        };
        let (lines, before) = (text.lines().count(), self.last_lines.get());
        if before > 0 && before.max(lines) > 1 {
            text.insert(0, '\n');
        }
        self.last_lines.set(lines);
        self.watch.printing(|| emit(&text, self.status.get()));
        Ok(self.watch.budget.check()?)
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        if diagnostic.is_error() {
            self.status.set(Status::Failure);
        }
        self.watch.printing(|| complain(&(human(diagnostic, sources, self.diagnostics) + "\n")));
    }
}
