//! `saddle report`: runs a file, and writes what it did as one page.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::rc::Rc;

use super::Status;
use super::arguments::Options;
use super::console::{Console, complain, emit, write_atomically, wrong_call};
use super::run::{read_inputs, status};
use super::watch::Watch;
use crate::diagnostic::{Diagnostic, Result, Sources, Span};
use crate::eval::{Host, Mode, Session, Value, file_error};
use crate::library;
use crate::render::diagnostics::human;
use crate::render::html::{Page, Shown, Statement};
use crate::render::one_line;
use crate::render::terminal::Style;

/// Keeps what is printed, by the statement that printed it. Diagnostics go to the terminal as well.
struct Scribe {
    console: Console,
    pending: RefCell<Vec<Shown>>,
    statements: RefCell<Vec<Statement>>,
}

impl Host for Scribe {
    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.console.write(path, contents)
    }

    fn show(&self, value: &Value) -> Result<()> {
        self.pending.borrow_mut().push(Shown::Value(library::layout(value)));
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        self.console.report(diagnostic, sources);
        let text = human(diagnostic, sources, Style { has_colour: false, width: 100 });
        self.pending.borrow_mut().push(Shown::Diagnostic {
            text,
            code: diagnostic.code,
            span: diagnostic.span,
        });
    }

    fn ran(&self, statement: Span, asserts: usize) {
        self.statements.borrow_mut().push(Statement { span: statement, asserts, shown: self.pending.take() });
    }
}

pub(super) fn report(file: &Path, output: Option<&Path>, options: &Options, watch: &Watch) -> Status {
    let input = match read_inputs(&[file.into()], options) {
        Ok(mut inputs) => inputs.remove(0),
        Err(status) => return status,
    };
    let is_piped = |path: &Path| path == Path::new("-");
    let output = output.map_or_else(
        || if is_piped(file) { file.into() } else { file.with_extension("html") },
        Path::to_owned,
    );
    if output.canonicalize().is_ok_and(|output| file.canonicalize().is_ok_and(|file| file == output)) {
        return wrong_call("the report would replace the file itself; name another with -o");
    }
    let scribe = Rc::new(Scribe {
        console: Console::new(options, watch),
        pending: RefCell::default(),
        statements: RefCell::default(),
    });
    let outcome = input.run(
        &mut Session::new(library::builtins(), scribe.clone(), watch.budget.clone()),
        Mode::Run,
        options,
    );
    let page = Page {
        title: input.path.file_name().unwrap_or_default().to_string_lossy().into(),
        source: outcome.trace.as_ref().filter(|_| input.source().is_some()).map(|trace| trace.source.clone()),
        settings: &options.settings,
        statements: scribe.statements.take(),
        last: scribe.pending.take(),
    }
    .write();
    if is_piped(&output) {
        emit(&page, status(&outcome));
    } else if let Err(failure) = write_atomically(&output, page.as_bytes()) {
        return wrong_call(&file_error("write", &output, &failure).message);
    } else {
        watch.printing(|| complain(&(one_line(&format!("Wrote {}.", output.display())) + "\n")));
    }
    status(&outcome)
}
