//! Keeps what a run prints and reports.

use std::cell::RefCell;

use super::limits;
use crate::assist::analysis::MOST_DIAGNOSTICS;
use crate::diagnostic::{Code, Diagnostic, Result, Sources, Span, error};
use crate::eval::{Listener, Value};
use crate::library;
use crate::math::{Budget, Stop};
use crate::render::diagnostics::plain;
use crate::render::html::page::{Shown, Statement};

/// Laying out many more would freeze the page.
const MOST_VALUES: usize = 1_000;

pub struct Recorder {
    pub budget: Budget,
    pub record: RefCell<Record>,
}

#[derive(Default)]
pub struct Record {
    pub statements: Vec<Statement>,
    /// What has been shown since the last statement ended.
    pub pending: Vec<Shown>,
    pub diagnostics: Vec<Diagnostic>,
    values: usize,
}

impl Listener for Recorder {
    fn show(&self, value: &Value) -> Result<()> {
        if self.record.borrow().values == MOST_VALUES {
            return Err(error!(TooLarge, "the playground shows at most 1,000 values from one run"));
        }
        let shown = Shown::Value(library::layout(value));
        let mut record = self.record.borrow_mut();
        record.values += 1;
        record.pending.push(shown);
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let mut diagnostic = diagnostic.clone();
        // The usual help names flags of the command.
        if diagnostic.code == Code::Stopped {
            diagnostic.help = Some(match self.budget.check() {
                Err(Stop::OutOfTime) => "press Run, which sets no time limit".into(),
                _ => "the playground has 1 GB; the `saddle` command can use more".into(),
            });
        }
        let (code, span) = (diagnostic.code, diagnostic.span);
        let mut record = self.record.borrow_mut();
        record.pending.push(Shown::Diagnostic { text: plain(&diagnostic, sources), code, span });
        if record.diagnostics.len() < MOST_DIAGNOSTICS {
            record.diagnostics.push(diagnostic);
        }
    }

    fn ran(&self, span: Span, asserts: usize) {
        let mut record = self.record.borrow_mut();
        let shown = std::mem::take(&mut record.pending);
        record.statements.push(Statement { span, asserts, shown });
    }

    fn allocated(&self) {
        if let Some(reason) = limits::exceeded() {
            self.budget.stop(reason);
        }
    }
}
