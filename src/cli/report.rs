//! `saddle report`: runs a file, and writes what it did as one page.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::console::{Console, emit, tell};
use super::input::{Input, is_game_file, write_file};
use super::sheet::{self, Printed};
use super::{Context, Exit, Status};
use crate::diagnostic::{Diagnostic, Result, Sources, Span};
use crate::eval::{Listener, Mode, Value};
use crate::facade::{Disk, Host, Session};
use crate::formats::is_data_file;
use crate::library;
use crate::render::diagnostics::plain;
use crate::render::html;
use crate::render::html::page::{Page, Shown, Statement};

/// Keeps what each statement prints. Diagnostics go to the terminal as well.
struct Recorder {
    console: Console,
    pending: RefCell<Vec<Shown>>,
    statements: RefCell<Vec<Statement>>,
}

impl Listener for Recorder {
    fn show(&self, value: &Value) -> Result<()> {
        self.pending.borrow_mut().push(Shown::Value(library::layout(value)));
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        self.console.report(diagnostic, sources);
        let text = plain(diagnostic, sources);
        let shown = Shown::Diagnostic { text, code: diagnostic.code, span: diagnostic.span };
        self.pending.borrow_mut().push(shown);
    }

    fn ran(&self, span: Span, asserts: usize) {
        self.statements.borrow_mut().push(Statement { span, asserts, shown: self.pending.take() });
    }
}

/// Keeps what each statement prints that could stand in a question. Diagnostics may quote an
/// answer, so they go only to the terminal.
struct Questions {
    console: Console,
    pending: RefCell<Vec<Printed>>,
    printed: RefCell<Vec<(Span, Printed)>>,
    /// After the run, what cannot be shown on the sheet is left out in silence.
    is_over: Cell<bool>,
}

impl Listener for Questions {
    fn show(&self, value: &Value) -> Result<()> {
        self.pending.borrow_mut().extend(Printed::of(value));
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        if !self.is_over.get() {
            self.console.report(diagnostic, sources);
        }
    }

    fn ran(&self, span: Span, _: usize) {
        self.printed.borrow_mut().extend(self.pending.take().into_iter().map(|own| (span, own)));
    }
}

/// The page of a run, how the run ended, and the session that it ran on.
type Written = (String, Status, Session);

fn with_answers(input: &Input, title: String, context: &'static Context) -> Written {
    let recorder = Rc::new(Recorder {
        console: Console::new(context),
        pending: RefCell::default(),
        statements: RefCell::default(),
    });
    let mut session = context.session(Rc::new(Disk), recorder.clone());
    let outcome = input.run(&mut session, Mode::Run, &context.options);
    let status = Status::of(&outcome);
    let page = Page {
        title,
        source: input.source.as_ref().and(outcome.trace).map(|trace| trace.source),
        settings: &context.options.settings,
        statements: recorder.statements.take(),
        last: recorder.pending.take(),
    };
    (page.write(), status, session)
}

fn without_answers(input: &Input, title: String, context: &'static Context) -> Written {
    let questions = Rc::new(Questions {
        console: Console::new(context),
        pending: RefCell::default(),
        printed: RefCell::default(),
        is_over: Cell::new(false),
    });
    let mut session = context.session(Rc::new(Disk), questions.clone());
    let outcome = input.run(&mut session, Mode::Plain, &context.options);
    questions.is_over.set(true);
    let (printed, settings) = (questions.printed.take(), &context.options.settings);
    let parts = outcome.trace.as_ref().map_or_else(Vec::new, |trace| {
        session.interpret(|own| sheet::parts(trace, &printed, settings, own))
    });
    (html::sheet::write(&title, settings, &parts), Status::of(&outcome), session)
}

pub(super) fn report(
    file: &Path,
    output: Option<PathBuf>,
    no_answers: bool,
    context: &'static Context,
) -> Exit {
    let input = Input::read_all(&[file.into()], &context.options)?.remove(0);
    // The page goes to standard output where this is `None`.
    let output = output
        .or_else(|| (!input.is_piped()).then(|| file.with_extension("html")))
        .filter(|output| output != "-");
    if let Some(output) = &output {
        refuse_source_or_data(output, &input)?;
    }
    if no_answers && input.source.is_none() {
        return Err("--no-answers needs a .game file, which can `load` this one".into());
    }
    let title = input.path.file_name().unwrap_or_default().to_string_lossy().into();
    let write = if no_answers { without_answers } else { with_answers };
    let (page, status, mut session) = write(&input, title, context);
    if context.supervisor.is_interrupted() {
        return Ok(Status::Failure);
    }
    let Some(output) = output else {
        emit(&page, status);
        return Ok(status);
    };
    if session.interpret(|interpreter| interpreter.has_read(&output)) {
        return Err(refusal(&format!("{}, which the run read", output.display())));
    }
    write_file(&output, page.as_bytes())?;
    context.supervisor.printing(|| tell(&format!("Wrote {}.", output.display())));
    Ok(status)
}

/// A run that fails early never reads its data, so data files are known by their names too.
fn refuse_source_or_data(output: &Path, input: &Input) -> std::result::Result<(), String> {
    let name = output.display();
    let target = Disk.identity(output);
    if Disk.is_same_file(output, &input.path) {
        Err(refusal("the file itself"))
    } else if is_game_file(output) || is_game_file(&target) {
        Err(format!("{name} is a .game file, and a report is a page; name another with -o"))
    } else if target.exists() && (is_data_file(output) || is_data_file(&target)) {
        Err(refusal(&format!("the data file {name}")))
    } else {
        Ok(())
    }
}

fn refusal(what: &str) -> String {
    format!("the report would replace {what}; name another with -o")
}
