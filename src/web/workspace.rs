//! The session of one program, in which later questions are asked.

use std::path::Path;
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::files::Files;
use super::limits;
use super::offsets::units_in;
use super::playing::playable;
use super::recorder::{Record, Recorder};
use crate::assist::analysis::{Analysis, Finding};
use crate::assist::{loader, reference};
use crate::diagnostic::Diagnostic;
use crate::document::Document;
use crate::eval::{Interpreter, Mode};
use crate::facade::Session;
use crate::render::html::page::Page;
use crate::render::html::section;

pub struct Workspace {
    pub source: String,
    pub analysis: Analysis,
    session: Session,
    recorder: Rc<Recorder>,
}

impl Default for Workspace {
    fn default() -> Self {
        let budget = limits::budget();
        let recorder = Rc::new(Recorder { budget: budget.clone(), record: Default::default() });
        let session = Session::supervised(Rc::new(Files::default()), recorder.clone(), budget);
        Self { source: String::new(), analysis: Analysis::default(), session, recorder }
    }
}

impl Workspace {
    /// Any error in the definitions is shown with the next answer.
    pub fn with_definitions(name: &str, source: &str) -> Self {
        let mut workspace = Self { source: source.into(), ..Self::default() };
        workspace.analysis = workspace.interpret(|interpreter| {
            let outcome =
                interpreter.run_text(Path::new(name), source.as_bytes(), Mode::Definitions);
            Analysis::new(outcome.trace.as_ref(), interpreter)
        });
        workspace
    }

    /// Gives the program that solves a data file.
    pub fn loader(name: &str) -> String {
        Self::default()
            .interpret(|interpreter| loader::loader(Path::new(name), Mode::Run, interpreter))
    }

    pub fn interpret<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> T) -> T {
        self.recorder.budget.resume();
        self.session.interpret(work)
    }

    pub fn run(&mut self, name: &str, source: &str) -> Json {
        self.source = source.into();
        let Self { session, analysis, recorder, .. } = self;
        session.interpret(|interpreter| {
            let outcome = interpreter.run_text(Path::new(name), source.as_bytes(), Mode::Run);
            let trace = outcome.trace.as_ref();
            *analysis = Analysis::new(trace, interpreter);
            let Record { statements, pending, diagnostics, .. } = recorder.record.take();
            let mark = |diagnostic: &Diagnostic| {
                let Finding { place, message, .. } =
                    Finding::new(diagnostic, trace, interpreter.sources());
                let [from, to] = place.map_or([0, 0], |place| {
                    [place.range.start, place.range.end].map(units_in(&place.source.text))
                });
                let severity = if diagnostic.is_error() { "error" } else { "warning" };
                let code = diagnostic.code.id();
                json!({"from": from, "to": to, "severity": severity, "message": message, "source": code})
            };
            let source = trace.map(|trace| trace.source.clone());
            let page = Page { title: name.into(), source, settings: &[], statements, last: pending };
            json!({
                "html": page.clone().results(),
                "report": page.write(),
                "marks": Vec::from_iter(diagnostics.iter().map(mark)),
                "errors": outcome.errors,
                "asserts": outcome.asserts,
                "games": playable(interpreter),
            })
        })
    }

    /// Runs an entry as the REPL does, or explains the word after `:help`.
    pub fn ask(&mut self, entry: &str) -> Json {
        if entry.starts_with(':') {
            let usage = "The only command here is `:help`, with the name of a function, a keyword \
                         or a diagnostic: `:help nash`.";
            let found = entry.strip_prefix(":help").and_then(reference::explain);
            return json!(section(&found.unwrap_or_else(|| Document::default().paragraph(usage))));
        }
        self.interpret(|interpreter| interpreter.enter("<question>", 0, entry));
        json!(self.take_shown())
    }

    /// Gives all that has been printed or reported since the last answer, as HTML.
    pub fn take_shown(&self) -> String {
        let Record { statements, pending: last, .. } = self.recorder.record.take();
        Page { title: String::new(), source: None, settings: &[], statements, last }.results()
    }
}
