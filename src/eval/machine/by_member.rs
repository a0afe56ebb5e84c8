//! Lets a list with too many cases print each of its members once, under a condition of its own.
//!
//! That is only a layout, so it is for a statement that is one call and whose value nobody reads. The
//! statement first runs as any other does. If its cases prove many or undecided, it starts again.

use std::rc::Rc;

use super::{Frame, Global, Machine};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::eval::builtin::{Builtin, Call};
use crate::eval::code::{Closure, Node, NodeKind, Statement};
use crate::eval::value::Value;
use crate::math::algebra::{Fault, Formula};
use crate::model::formulas::FormulaGame;

/// A list prints case by case up to this many, counted before those with one answer are joined.
const MOST_CASES: usize = 40;

/// A call whose value is only printed.
pub(in crate::eval) struct Printing {
    builtin: &'static Builtin,
    span: Span,
    /// The built-in last offered to list members for the table with this key.
    subject: Vec<Formula>,
    /// It has done that in this many cases running.
    offers: usize,
    is_by_member: bool,
    statement: Option<Rc<Closure>>,
}

/// The expression that is all of a statement.
fn expression(unit: &Closure) -> Option<&Node> {
    let NodeKind::Block(block) = &unit.function().body.kind else { return None };
    if let [Statement::Expression(node)] = &block.0.statements[..] { Some(node) } else { None }
}

impl Printing {
    pub fn new(builtin: &'static Builtin, span: Span) -> Self {
        Self { builtin, span, subject: Vec::new(), offers: 0, is_by_member: false, statement: None }
    }

    pub(super) fn of(unit: &Rc<Closure>) -> Option<Self> {
        let Node { kind: NodeKind::Call(site), span, .. } = expression(unit)? else { return None };
        let NodeKind::Constant(Value::Builtin(builtin)) = site.callee.kind else { return None };
        Some(Self { statement: Some(unit.clone()), ..Self::new(builtin, *span) })
    }

    /// What to keep as the last value, if only its members were printed.
    pub(super) fn deferred(self) -> Option<Global> {
        self.statement.filter(|_| self.is_by_member).map(Global::Deferred)
    }
}

impl Call<'_> {
    /// Offers a layout of the members in place of the list, and tells whether that is wanted. An offer
    /// too many for one table fails, which starts the statement again. A hurried offer for the whole
    /// statement also cuts the allowance, so that slow cases soon do the same.
    pub fn offer_members(&mut self, table: &FormulaGame, is_hurried: bool) -> Result<bool> {
        let is_own =
            |own: &&mut Printing| own.span == self.span && std::ptr::eq(own.builtin, self.builtin);
        let Some(printing) = self.machine.printing.as_mut().filter(is_own) else {
            return Ok(false);
        };
        if printing.is_by_member {
            return Ok(true);
        }
        let subject = table.key();
        printing.offers = if printing.subject == subject { printing.offers + 1 } else { 1 };
        printing.subject = subject;
        if printing.offers > MOST_CASES {
            return Err(Fault::Undecided("so many cases".into()).into());
        } else if is_hurried && !self.machine.letters.has_split() {
            self.machine.letters.hurry();
        }
        Ok(false)
    }
}

impl Machine {
    /// Whether the error calls for a new start, in which the members are listed.
    pub(super) fn turns_to_members_at(&self, error: &Diagnostic) -> bool {
        let is_trying = |own: &Printing| own.offers > 0 && !own.is_by_member;
        error.code == Code::Undecided && self.printing.as_ref().is_some_and(is_trying)
    }

    pub(super) fn turn_to_members(&mut self) {
        self.printing.iter_mut().for_each(|own| own.is_by_member = true);
    }

    /// The value, in the case that is running, of a statement that has printed only its members.
    pub(super) fn deferred(&mut self, unit: &Rc<Closure>) -> Result<Value> {
        let frame = Frame { base: self.stack.len(), closure: unit, member: 0 };
        self.stack.resize(frame.base + unit.function().slots, Value::Unset);
        // Whatever its arguments print or save, they have done once.
        let was_muted = std::mem::replace(&mut self.is_muted, true);
        let value = expression(unit).map_or(Ok(Value::Nothing), |node| self.eval(node, &frame));
        self.is_muted = was_muted;
        self.stack.truncate(frame.base);
        value
    }
}
