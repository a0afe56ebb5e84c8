//! Lets a list with too many cases print each of its members once, under a condition of its own.
//!
//! That is only a layout, so it is for a statement that is one call and whose value nobody reads. The
//! statement first runs as any other does. If its cases prove many or slow, it starts again.

use std::rc::Rc;

use super::{Frame, Global, Machine};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::eval::builtin::{Builtin, Call};
use crate::eval::code::{Closure, Node, NodeKind, Statement};
use crate::eval::value::Value;
use crate::math::algebra::Fault;

/// They are counted before those with one answer are joined.
const MOST_CASES: usize = 40;

/// A call whose value is only printed.
pub(in crate::eval) struct Printing {
    builtin: &'static Builtin,
    span: Span,
    /// It has asked `lists_members` in this many cases.
    cases: usize,
    is_crowded: bool,
    statement: Option<Rc<Closure>>,
}

/// The expression that is all of a statement.
fn expression(unit: &Closure) -> Option<&Node> {
    let NodeKind::Block(block) = &unit.function().body.kind else { return None };
    if let [Statement::Expression(node)] = &block.0.statements[..] { Some(node) } else { None }
}

impl Printing {
    pub fn new(builtin: &'static Builtin, span: Span) -> Self {
        Self { builtin, span, cases: 0, is_crowded: false, statement: None }
    }

    pub(super) fn of(unit: &Rc<Closure>) -> Option<Self> {
        let Node { kind: NodeKind::Call(site), span, .. } = expression(unit)? else { return None };
        let NodeKind::Constant(Value::Builtin(builtin)) = site.callee.kind else { return None };
        Some(Self { statement: Some(unit.clone()), ..Self::new(builtin, *span) })
    }

    /// What to keep as the last value, if only its members were printed.
    pub(super) fn unlisted(self) -> Option<Global> {
        self.statement.filter(|_| self.is_crowded).map(Global::Unlisted)
    }
}

impl Call<'_> {
    /// Whether to give a layout of the members in place of the list. A built-in that can do so asks
    /// before it looks for the list.
    pub fn lists_members(&mut self) -> Result<bool> {
        let is_own =
            |own: &&mut Printing| own.span == self.span && std::ptr::eq(own.builtin, self.builtin);
        let Some(printing) = self.machine.printing.as_mut().filter(is_own) else {
            return Ok(false);
        };
        if !printing.is_crowded {
            printing.cases += 1;
            self.machine.letters.hurry();
            if printing.cases > MOST_CASES {
                return Err(Fault::Undecided("so many cases".into()).into());
            }
        }
        Ok(printing.is_crowded)
    }
}

impl Machine {
    /// Whether the error calls for a new start, in which the members are listed.
    pub(super) fn gives_up_at(&self, error: &Diagnostic) -> bool {
        let is_trying = |own: &Printing| own.cases > 0 && !own.is_crowded;
        error.code == Code::Undecided && self.printing.as_ref().is_some_and(is_trying)
    }

    pub(super) fn start_crowded(&mut self) {
        self.printing.iter_mut().for_each(|own| own.is_crowded = true);
    }

    /// The value, in the case that is running, of a statement that has printed only its members.
    pub(super) fn unlisted(&mut self, unit: &Rc<Closure>) -> Result<Value> {
        let frame = Frame { base: self.stack.len(), closure: unit, member: 0 };
        self.stack.resize(frame.base + unit.function().slots, Value::Unset);
        let value = expression(unit).map_or(Ok(Value::Nothing), |node| self.eval(node, &frame));
        self.stack.truncate(frame.base);
        value
    }
}
