//! `saddle play`, and the sitting behind the REPL's `:play`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::time::{SystemTime, UNIX_EPOCH};

use rustyline::DefaultEditor;

use super::Status;
use super::arguments::{Options, PlayArguments, Seat};
use super::console::{emit, style};
use super::run::{session_with, status};
use super::watch::Watch;
use crate::diagnostic::{Result, Span};
use crate::document::Document;
use crate::eval::{Machine, Session};
use crate::library::play::{Settings, Sitting};
use crate::render::terminal::Style;

pub const PROMPT: &str = "move> ";
const LONGEST_LINE: u64 = 1 << 20;

/// A sitting that prints what it says, and reports its errors through the session.
pub struct Seated {
    sitting: Sitting,
    /// Of the expression that gave the game.
    span: Span,
    style: Style,
    watch: Watch,
}

impl Seated {
    /// `Err` where the game cannot be played, which has then been reported.
    pub(super) fn start(
        expression: &str,
        seat: &Seat,
        session: &mut Session,
        options: &Options,
        watch: &Watch,
    ) -> std::result::Result<Self, Status> {
        let outcome = watch.timing_entry(|| session.evaluate(expression));
        let (Status::Success, Some((span, game))) = (status(&outcome), outcome.last) else {
            return Err(Status::Failure);
        };
        let clock =
            || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64);
        let settings =
            Settings { side: seat.side.clone(), seed: seat.seed.unwrap_or_else(clock), misere: seat.misere };
        let (sitting, opening) =
            attempt(session, span, watch, |machine| Sitting::start(&game, &settings, machine))?;
        let seated = Self { sitting, span, style: style(options, &io::stdout()), watch: watch.clone() };
        seated.say(&opening);
        Ok(seated)
    }

    fn say(&self, document: &Document) {
        emit(&self.style.set(document), Status::Success);
    }

    pub fn is_over(&self) -> bool {
        self.sitting.is_over()
    }

    /// After an `Err` the sitting cannot go on.
    pub(super) fn answer(&mut self, line: &str, session: &mut Session) -> std::result::Result<(), Status> {
        let reply = attempt(session, self.span, &self.watch, |machine| self.sitting.answer(line, machine))?;
        self.say(&reply);
        Ok(())
    }
}

fn attempt<T>(
    session: &mut Session,
    span: Span,
    watch: &Watch,
    work: impl FnOnce(&mut Machine) -> Result<T>,
) -> std::result::Result<T, Status> {
    watch.timing_entry(|| session.with_machine(span, work)).ok_or(Status::Failure)
}

pub(super) fn play(arguments: &PlayArguments, options: &Options, watch: &Watch) -> Status {
    let sit = || {
        let session = watch.timing(|| session_with(&arguments.files, options, watch))?;
        let mut seated = Seated::start(&arguments.expression, &arguments.seat, session, options, watch)?;
        let mut editor = io::stdin().is_terminal().then(DefaultEditor::new).and_then(|editor| editor.ok());
        while !seated.is_over() {
            let line = match &mut editor {
                Some(editor) => editor.readline(PROMPT).ok(),
                None => watch.waiting(piped_line),
            };
            let Some(line) = line else { break };
            seated.answer(&line, session)?;
        }
        Ok(Status::Success)
    };
    sit().unwrap_or_else(|status| status)
}

fn piped_line() -> Option<String> {
    let mut bytes = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').into())
}
