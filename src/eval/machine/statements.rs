//! Runs the statements that stand outside functions: in a game, where the first error ends it, and
//! at the top of a file, where an error stops only what depends on it.

use std::rc::Rc;

use super::{Frame, Global, Machine, turns};
use crate::diagnostic::wording::{counted, grouped};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, error};
use crate::eval::code::{Block, Closure, Node, NodeKind, Pattern, Statement, Target};
use crate::eval::limits::MAX_FAILURES;
use crate::eval::value::Value;

/// The state of one statement at the top of a file.
#[derive(Default)]
struct TopStatement {
    /// The loops in progress, outermost first: each one's pattern and item.
    turns: Vec<(Span, Value)>,
    failures: usize,
    /// The places of the errors so far. Only a failed assert is reported again at a later turn.
    told: Vec<Option<Span>>,
    last_shown: Option<Value>,
}

pub(super) fn unpacked(value: &Value, count: usize) -> Result<&[Value]> {
    match value {
        Value::List(items) if items.len() == count => Ok(items),
        _ => Err(not_unpacked(value, count)),
    }
}

pub(super) fn not_unpacked(value: &Value, count: usize) -> Diagnostic {
    let hint = "going through a map gives its keys; for pairs, use `zip(keys(m), values(m))`";
    value
        .mismatch("what is unpacked here", &format!("a list of {}", counted(count, "item")))
        .maybe_help(matches!(value, Value::Text(_)).then(|| hint.into()))
}

impl Machine {
    #[inline(always)]
    pub(in crate::eval) fn bind(
        &mut self,
        pattern: &Pattern,
        value: Value,
        frame: &Frame,
    ) -> Result<()> {
        match &pattern.target {
            Target::Local(slot) => value.put_in(|| &mut self.stack[frame.base + slot]),
            Target::Global(global) => self.globals[*global] = Global::Ready(value),
            Target::Unpack(parts) => {
                self.bind_each(parts, unpacked(&value, parts.len()).at(pattern.span)?, frame)?
            }
        }
        Ok(())
    }

    fn bind_each(&mut self, parts: &[Pattern], items: &[Value], frame: &Frame) -> Result<()> {
        parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item.clone(), frame))
    }

    /// Binds `pattern` to each item in turn. An error says which item it met.
    pub(super) fn for_each(
        &mut self,
        pattern: &Pattern,
        collection: &Node,
        frame: &Frame,
        mut body: impl FnMut(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        let mut turns = self.turns(collection, frame)?;
        while let Some(item) = turns::advance(&mut turns) {
            self.budget.check().map_err(|stop| Diagnostic::from(stop).at(collection.span))?;
            self.bind(pattern, item.clone(), frame)?;
            body(self, &item).map_err(|error| self.in_turn(error, pattern.span, &item))?;
        }
        Ok(())
    }

    pub(in crate::eval) fn clear_stale(&mut self, block: &Block, frame: &Frame) {
        self.stack[frame.base..][block.stale.clone()].fill(Value::Unset);
    }

    pub(in crate::eval) fn run_block(&mut self, block: &Block, frame: &Frame) -> Result<()> {
        self.clear_stale(block, frame);
        block.statements.iter().try_for_each(|statement| self.run_statement(statement, frame))
    }

    pub(in crate::eval) fn run_statement(
        &mut self,
        statement: &Statement,
        frame: &Frame,
    ) -> Result<()> {
        match statement {
            Statement::Let(pattern, value) => {
                self.eval(value, frame).and_then(|value| self.bind(pattern, value, frame))
            }
            Statement::Assert(assertion) => self.assert(assertion, frame),
            Statement::For(pattern, collection, body) => {
                self.for_each(pattern, collection, frame, |machine, _| {
                    machine.run_block(body, frame)
                })
            }
            Statement::Expression(node) => self.eval(node, frame).map(drop),
        }
    }

    /// Runs the function that holds one statement of a file, and reports its errors. Gives the last
    /// value printed.
    pub(super) fn run_top(&mut self, unit: &Rc<Closure>) -> Option<Value> {
        let function = unit.function();
        let mut top = TopStatement::default();
        let frame = Frame { base: self.stack.len(), closure: unit, member: 0 };
        self.stack.resize(frame.base + function.slots, Value::Unset);
        if let NodeKind::Block(block) = &function.body.kind
            && let Err(error) = self.run_top_block(&block.0, &frame, &mut top)
        {
            self.report(&error.at(function.body.span));
        }
        self.stack.truncate(frame.base);
        self.budget.clear_progress();
        top.last_shown
    }

    /// Fails only where the whole statement must end.
    fn run_top_block(
        &mut self,
        block: &Block,
        frame: &Frame,
        top: &mut TopStatement,
    ) -> Result<()> {
        self.clear_stale(block, frame);
        for statement in &block.statements {
            let Err(error) = self.run_top_statement(statement, frame, top) else { continue };
            if error.code == Code::Stopped || top.failures > MAX_FAILURES {
                return Err(error);
            }
            if error.code == Code::AssertFailed || !top.told.contains(&error.span) {
                top.told.push(error.span);
                top.failures += 1;
                if top.failures > MAX_FAILURES {
                    return Err(error!(
                        TooLarge,
                        "this loop has failed more than {} times, so the rest of it is skipped",
                        grouped(MAX_FAILURES)
                    ));
                }
                let error = top
                    .turns
                    .iter()
                    .fold(error, |error, (pattern, item)| self.in_turn(error, *pattern, item));
                self.report(&error.at(frame.function().body.span));
            }
            if matches!(statement, Statement::Let(..)) {
                break;
            }
        }
        Ok(())
    }

    fn run_top_statement(
        &mut self,
        statement: &Statement,
        frame: &Frame,
        top: &mut TopStatement,
    ) -> Result<()> {
        match statement {
            Statement::For(pattern, collection, body) => {
                self.for_each(pattern, collection, frame, |machine, item| {
                    top.turns.push((pattern.span, item.clone()));
                    let result = machine.run_top_block(body, frame, top);
                    top.turns.pop();
                    result
                })
            }
            Statement::Expression(node) => {
                let effects = self.tally.effects;
                let value = self.eval(node, frame)?;
                // A call that has printed or saved has nothing more to show.
                if !matches!(value, Value::Nothing) || self.tally.effects == effects {
                    self.show(&value).map_err(|error: Diagnostic| error.at(node.span))?;
                    top.last_shown = Some(super::cases::simplified(&value, &self.letters));
                }
                Ok(())
            }
            _ => self.run_statement(statement, frame),
        }
    }
}
