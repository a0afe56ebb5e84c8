//! Puts the arguments of a call onto the stack, and then into their parameters' slots.

use std::rc::Rc;

use super::frames::Activation;
use super::{Frame, Machine};
use crate::diagnostic::{At, Result};
use crate::eval::builtin::Builtin;
use crate::eval::bytecode::CallPlan;
use crate::eval::code::{Argument, Closure};
use crate::eval::limits::{MAX_ITEMS, too_many_items};
use crate::eval::signature::Signature;
use crate::eval::value::Value;
use crate::syntax::ast::Name;

/// Arguments given by name. Those given by position are already on the stack, from `base` up.
pub(in crate::eval) type Named<'a> = Vec<(&'a Name, Value)>;

impl Machine {
    #[inline(always)]
    pub(super) fn push_planned<'a>(
        &mut self,
        running: &Activation,
        plan: &'a CallPlan,
    ) -> Result<Named<'a>> {
        let base = self.stack.len();
        let mut named = Vec::new();
        for (&operand, written) in plan.arguments.iter().zip(&plan.written) {
            let mut registers = self.registers(running);
            let value = if plan.hands_over {
                registers.take(operand, running.at)
            } else {
                registers.get(operand).copied()
            };
            match written {
                Argument::Positional(_) => value.push_onto(&mut self.stack),
                Argument::Named(name, _) => named.push((name, value)),
                Argument::Spread(span) => self.spread(&value, base).at(*span)?,
            }
        }
        Ok(named)
    }

    /// Evaluates the arguments of a `go`.
    #[inline]
    pub(in crate::eval) fn push_arguments<'a>(
        &mut self,
        arguments: &'a [Argument],
        frame: &Frame,
    ) -> Result<Named<'a>> {
        let base = self.stack.len();
        for argument in arguments {
            let Argument::Positional(node) = argument else { break };
            if let Some(word) = self.word_at_hand(node, frame) {
                Value::from(word).push_onto(&mut self.stack);
            } else if let Some(value) = self.at_hand(node, frame) {
                value.copied().push_onto(&mut self.stack);
            } else {
                break;
            }
        }
        if self.stack.len() == base + arguments.len() {
            return Ok(Vec::new());
        }
        self.shrink_stack(base);
        self.compute_arguments(arguments, frame)
    }

    fn compute_arguments<'a>(
        &mut self,
        arguments: &'a [Argument],
        frame: &Frame,
    ) -> Result<Named<'a>> {
        // They wait elsewhere, so that the frame stays on top while the later ones are computed.
        let start = self.pending.len();
        for argument in arguments {
            self.push_pending(argument.value(), frame)
                .inspect_err(|_| self.pending.truncate(start))?;
        }
        let base = self.stack.len();
        let mut named = Vec::new();
        if arguments.iter().all(|argument| matches!(argument, Argument::Positional(_))) {
            for value in &mut self.pending[start..] {
                value.moved().push_onto(&mut self.stack);
            }
            Value::truncate(&mut self.pending, start);
            return Ok(named);
        }
        for (argument, value) in arguments.iter().zip(self.pending.split_off(start)) {
            match argument {
                Argument::Positional(_) => self.stack.push(value),
                Argument::Named(name, _) => named.push((name, value)),
                Argument::Spread(node) => self.spread(&value, base).at(node.span)?,
            }
        }
        Ok(named)
    }

    fn spread(&mut self, items: &Value, base: usize) -> Result<()> {
        self.stack.extend_from_slice(&items.items("what `...` spreads")?);
        if self.stack.len() - base > 2 * MAX_ITEMS { Err(too_many_items()) } else { Ok(()) }
    }

    /// Arranges a built-in's arguments, and fills in its defaults.
    #[inline]
    pub(in crate::eval) fn place_arguments(
        &mut self,
        builtin: &Builtin,
        base: usize,
        named: Named,
    ) -> Result<()> {
        self.arrange(builtin.signature(), base, named)?;
        for parameter in builtin.signature().positions..builtin.signature().parameters.len() {
            if matches!(self.stack[base + parameter], Value::Unset) {
                self.stack[base + parameter] = builtin.default(parameter);
            }
        }
        Ok(())
    }

    /// Leaves a slot for each parameter, `Unset` where it was left out, and the surplus after them.
    #[inline]
    pub(super) fn arrange(
        &mut self,
        signature: &Signature,
        base: usize,
        named: Named,
    ) -> Result<()> {
        let given = self.stack.len() - base;
        if named.is_empty() && given == signature.parameters.len() && given == signature.positions {
            return Ok(());
        }
        self.rearrange(signature, base, named)
    }

    #[inline(never)]
    fn rearrange(&mut self, signature: &Signature, base: usize, named: Named) -> Result<()> {
        let given = self.stack.len() - base;
        let targets = if named.is_empty() && signature.accepts(given) {
            Vec::new()
        } else {
            signature.bind(Some(given), &named.iter().map(|(name, _)| *name).collect::<Vec<_>>())?
        };
        let placed = given.min(signature.positions);
        for _ in placed..signature.parameters.len() {
            self.stack.insert(base + placed, Value::Unset);
        }
        for (target, (_, value)) in targets.into_iter().zip(named) {
            self.stack[base + target] = value;
        }
        Ok(())
    }

    /// Turns the arguments on the stack into the first slots of `member` of the closure's group.
    #[inline(always)]
    pub(in crate::eval) fn open_frame<'a>(
        &mut self,
        closure: &'a Rc<Closure>,
        member: usize,
        base: usize,
        named: Named,
    ) -> Result<Frame<'a>> {
        let frame = Frame { base, closure, member };
        if !named.is_empty() || !frame.function().signature.is_filled_by(self.stack.len() - base) {
            self.complete_arguments(&frame, named)?;
        }
        Ok(frame)
    }

    #[inline(never)]
    fn complete_arguments(&mut self, frame: &Frame, named: Named) -> Result<()> {
        let function = frame.function();
        let base = frame.base;
        self.arrange(&function.signature, base, named)?;
        if function.signature.rest.is_some() {
            let rest = Value::from_items(self.stack.split_off(base + function.signature.positions));
            self.stack.push(rest.within_limits()?);
        }
        self.grow_stack(base + function.slots);
        for (slot, default) in function.defaults.iter().enumerate() {
            if let (Value::Unset, Some(default)) = (&self.stack[base + slot], default) {
                self.stack[base + slot] = self.eval(default, frame)?;
            }
        }
        Ok(())
    }
}
