//! Runs statements: inside a function, where the first error ends the call, and at the top of a
//! file, where an error stops only what depends on it.

use super::{Frame, Global, Machine};
use crate::diagnostic::wording::{counted, grouped};
use crate::diagnostic::{Code, Diagnostic, Result, Span, error};
use crate::eval::code::{Block, Closure, NodeKind, Pattern, Statement, Target};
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

impl Machine {
    #[inline]
    pub(in crate::eval) fn bind(
        &mut self,
        pattern: &Pattern,
        value: Value,
        frame: &Frame,
    ) -> Result<()> {
        match &pattern.target {
            Target::Local(slot) => self.stack[frame.base + slot] = value,
            Target::Global(global) => self.globals[*global] = Global::Ready(value),
            Target::Unpack(parts) => self.unpack(parts, &value, pattern.span, frame)?,
        }
        Ok(())
    }

    fn unpack(
        &mut self,
        parts: &[Pattern],
        value: &Value,
        span: Span,
        frame: &Frame,
    ) -> Result<()> {
        match value {
            Value::List(items) if items.len() == parts.len() => parts
                .iter()
                .zip(items.iter())
                .try_for_each(|(part, item)| self.bind(part, item.clone(), frame)),
            _ => {
                let hint = matches!(value, Value::Text(_)).then(|| {
                    "going through a map gives its keys; for pairs, use `zip(keys(m), values(m))`"
                        .into()
                });
                Err(value
                    .mismatch(
                        "what is unpacked here",
                        &format!("a list of {}", counted(parts.len(), "item")),
                    )
                    .at(span)
                    .maybe_help(hint))
            }
        }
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
            Statement::Assert(condition, message) => {
                self.assert(condition, message.as_ref(), frame)
            }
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
    pub(in crate::eval) fn run_top(&mut self, unit: &Closure) -> Option<Value> {
        let function = unit.function();
        let mut top = TopStatement::default();
        let frame = Frame { base: self.stack.len(), function, closure: unit };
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
                self.report(&error.at(frame.function.body.span));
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
                self.for_each(pattern, collection, frame, |machine, (turns, turn)| {
                    top.turns.push((pattern.span, turns.get(turn)));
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
                    top.last_shown = Some(value);
                }
                Ok(())
            }
            _ => self.run_statement(statement, frame),
        }
    }
}
