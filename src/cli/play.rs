//! `saddle play`, and the game behind the REPL's `:play`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::time::UNIX_EPOCH;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::arguments::{PlayArguments, Seat};
use super::console::emit;
use super::run::run_files;
use super::{Context, Exit, Status, interrupt};
use crate::diagnostic::{self, Span};
use crate::document::Document;
use crate::eval::{Machine, Mode, Outcome};
use crate::facade::Session;
use crate::library::play::{Playthrough, Settings};

pub const PROMPT: &str = "move> ";
const LONGEST_LINE: u64 = 1 << 20;

/// A game against the user that is not over yet.
pub struct OpenGame {
    playthrough: Playthrough,
    /// The place of the expression that gave the game, where errors are reported.
    span: Span,
}

/// The game after a turn, unless it is over. An `Err` has been reported, and ends the game too.
pub(super) type Turn = Result<Option<OpenGame>, Status>;

impl OpenGame {
    pub(super) fn start(
        expression: &str,
        seat: &Seat,
        session: &mut Session,
        context: &Context,
    ) -> Turn {
        let evaluate = || session.interpret(|interpreter| interpreter.evaluate(expression));
        let Outcome { errors: 0, last: Some((span, game)), .. } =
            context.supervisor.timing_entry(evaluate)
        else {
            return Err(Status::Failure);
        };
        let clock = || UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as u64);
        let settings = Settings {
            side: seat.side.clone(),
            seed: seat.seed.unwrap_or_else(clock),
            misere: seat.misere,
            has_buttons: false,
        };
        Self::take_turn(span, session, context, |machine| {
            Playthrough::start(&game, &settings, machine)
        })
    }

    pub(super) fn answer(mut self, line: &str, session: &mut Session, context: &Context) -> Turn {
        Self::take_turn(self.span, session, context, |machine| {
            let reply = self.playthrough.answer(line, machine)?;
            Ok((self.playthrough, reply))
        })
    }

    fn take_turn(
        span: Span,
        session: &mut Session,
        context: &Context,
        work: impl FnOnce(&mut Machine) -> diagnostic::Result<(Playthrough, Document)>,
    ) -> Turn {
        let turn = || session.interpret(|interpreter| interpreter.with_machine(span, work));
        let (playthrough, reply) = context.supervisor.timing_entry(turn).ok_or(Status::Failure)?;
        emit(&context.style(&io::stdout()).set(&reply), Status::Success);
        Ok((!playthrough.is_over()).then_some(Self { playthrough, span }))
    }
}

pub(super) fn play(arguments: &PlayArguments, context: &'static Context) -> Exit {
    let supervisor = &context.supervisor;
    let (session, status) =
        supervisor.timing(|| run_files(&arguments.files, Mode::Definitions, context))?;
    if status != Status::Success {
        return Ok(status);
    }
    let mut turn = OpenGame::start(&arguments.expression, &arguments.seat, session, context);
    let mut editor = io::stdin().is_terminal().then(DefaultEditor::new).and_then(Result::ok);
    while let Ok(Some(game)) = turn {
        let line = match &mut editor {
            Some(editor) => match editor.readline(PROMPT) {
                // The line editor reads Ctrl-C as a key.
                Err(ReadlineError::Interrupted) => interrupt::end_process(),
                line => line.ok(),
            },
            None => supervisor.waiting(piped_line),
        };
        turn = line.map_or(Ok(None), |line| game.answer(&line, session, context));
    }
    Ok(turn.err().unwrap_or(Status::Success))
}

fn piped_line() -> Option<String> {
    let mut bytes = Vec::new();
    let length = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
    (length > 0).then(|| String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').into())
}
