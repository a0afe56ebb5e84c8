//! Runs single expressions of a frame: the clauses of a game, the parts of an assert, and the
//! statements at the top of a file.

use std::rc::Rc;

use super::arithmetic::{are_in_order, on_words};
use super::frames::Activation;
use super::quick::{self, Surroundings};
use super::registers::Registers;
use super::{Frame, Machine};
use crate::diagnostic::{At, Result};
use crate::eval::bytecode::{Compiler, Op};
use crate::eval::code::{Access, Closure, Node, NodeKind};
use crate::eval::value::Value;

impl Machine {
    #[inline]
    pub(in crate::eval) fn eval(&mut self, node: &Node, frame: &Frame) -> Result<Value> {
        match self.at_hand(node, frame) {
            Some(value) => Ok(value.copied()),
            None => self.run_fragment(node, frame).map(|()| self.pop_pending()),
        }
    }

    /// A variable or a constant needs no code.
    #[inline(always)]
    pub(super) fn at_hand<'a>(&'a self, node: &'a Node, frame: &Frame) -> Option<&'a Value> {
        match &node.kind {
            NodeKind::Local(slot) => Some(&self.stack[frame.base + slot]),
            NodeKind::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Nor does one operation on two words that are at hand, such as `pot + face`.
    #[inline(always)]
    pub(super) fn word_at_hand(&self, node: &Node, frame: &Frame) -> Option<i64> {
        let NodeKind::Binary(op, sides) = &node.kind else {
            return self.at_hand(node, frame)?.as_i64();
        };
        let left = self.at_hand(&sides[0], frame)?.as_i64()?;
        on_words(*op, left, self.at_hand(&sides[1], frame)?.as_i64()?)
    }

    /// Puts the expression's value on top of `pending`.
    #[inline(always)]
    pub(super) fn push_pending(&mut self, node: &Node, frame: &Frame) -> Result<()> {
        let Some(value) = self.at_hand(node, frame) else { return self.run_fragment(node, frame) };
        value.copied().push_onto(&mut self.pending);
        Ok(())
    }

    /// It copies field by field, as `value::slots` does.
    #[inline(always)]
    fn pop_pending(&mut self) -> Value {
        let last = self.pending.len() - 1;
        let value = self.pending[last].copied();
        Value::truncate(&mut self.pending, last);
        value
    }

    /// Leaves the value on top of `pending`.
    fn run_fragment(&mut self, node: &Node, frame: &Frame) -> Result<()> {
        let chunk = node.fragment.get_or_init(|| self.compiler(frame).fragment(node));
        let top = self.stack.len();
        let slots = frame.base..frame.base + chunk.first_temporary as usize;
        // Temporaries lie right above the slots, so a frame that is not on top is copied there.
        let mut base = frame.base;
        if slots.end != top {
            self.stack.extend_from_within(slots);
            base = top;
        }
        self.grow_stack(base + chunk.registers);
        // Most conditions and arguments in a game's rules need only the inner loop.
        let around =
            &mut Surroundings::new(frame.closure, &self.globals, &mut self.pending, &self.budget);
        let values = &mut self.stack[base..];
        let at = quick::run(chunk, values, 0, around);
        let outcome = if let Op::Return { from } = chunk.ops[at] {
            Registers { values, chunk }.take(from, at).push_onto(&mut self.pending);
            Ok(())
        } else {
            let started = Activation::new(chunk.clone(), &Frame { base, ..*frame }, None);
            self.run_to_end(Activation { at, ..started }).map(|value| self.pending.push(value))
        };
        self.shrink_stack(top);
        outcome
    }

    pub(super) fn compiler<'a>(&'a self, frame: &Frame<'a>) -> Compiler<'a> {
        Compiler::new(frame.function(), &frame.closure.group, &self.globals)
    }

    pub(in crate::eval) fn eval_all(
        &mut self,
        nodes: &[Node],
        frame: &Frame,
    ) -> Result<Vec<Value>> {
        nodes.iter().map(|node| self.eval(node, frame)).collect()
    }

    #[inline]
    pub(in crate::eval) fn condition(&mut self, node: &Node, frame: &Frame) -> Result<bool> {
        if let NodeKind::Compare(op, sides) = &node.kind
            && let Some(left) = self.word_at_hand(&sides[0], frame)
            && let Some(right) = self.word_at_hand(&sides[1], frame)
            && let Some(orders) = op.orders()
        {
            return Ok(are_in_order(orders, left, right));
        }
        self.push_pending(node, frame)?;
        if let Some(&Value::Truth(truth)) = self.pending.last() {
            std::mem::forget(self.pending.pop());
            return Ok(truth);
        }
        self.pop_pending().truth("a condition").at(node.span)
    }

    /// This may give `Unset`, which is an error only once it is used.
    #[inline]
    pub(super) fn reach(&mut self, access: Access, frame: &Frame) -> Result<Value> {
        Ok(match access {
            Access::Local(slot) => self.stack[frame.base + slot].copied(),
            Access::Captured(place) => frame.closure.captures[place].copied(),
            Access::Sibling(member) => Value::Closure(frame.closure.sibling(member)),
            Access::Close { group, member } => Value::Closure(self.close(group, member, frame)?),
            Access::Memo => Value::Memo(Rc::default()),
        })
    }

    pub(super) fn close(
        &mut self,
        group: usize,
        member: usize,
        frame: &Frame,
    ) -> Result<Rc<Closure>> {
        let group = &frame.function().groups[group];
        let start = self.pending.len();
        for &access in &group.captures {
            self.reach(access, frame)?.push_onto(&mut self.pending);
        }
        let home = group.home.map(|slot| &mut self.stack[frame.base + slot]);
        if let Some(Value::Closure(kept)) = &home
            && *kept.captures == self.pending[start..]
        {
            Value::truncate(&mut self.pending, start);
            return Ok(kept.sibling(member));
        }
        let captures = self.pending.drain(start..).collect();
        let closure = Rc::new(Closure::new(group.clone(), member, captures));
        closure.summary.check_limits()?;
        home.into_iter().for_each(|home| *home = Value::Closure(closure.clone()));
        Ok(closure)
    }
}
