//! Runs single expressions of a frame: the clauses of a game, the parts of an assert, and the
//! statements at the top of a file.

use std::rc::Rc;

use super::frames::Activation;
use super::{Frame, Machine};
use crate::diagnostic::{At, Result};
use crate::eval::bytecode::Compiler;
use crate::eval::code::{Access, Closure, Node, NodeKind};
use crate::eval::value::Value;

impl Machine {
    #[inline]
    pub(in crate::eval) fn eval(&mut self, node: &Node, frame: &Frame) -> Result<Value> {
        match &node.kind {
            NodeKind::Local(slot) => Ok(self.stack[frame.base + slot].copied()),
            NodeKind::Constant(value) => Ok(value.copied()),
            _ => self.run_fragment(node, frame),
        }
    }

    fn run_fragment(&mut self, node: &Node, frame: &Frame) -> Result<Value> {
        let chunk = node.fragment.get_or_init(|| self.compiler(frame).fragment(node));
        let top = self.stack.len();
        let slots = frame.base..frame.base + chunk.first_temporary as usize;
        // Temporaries lie right above the slots, so a frame that is not on top is copied there.
        let mut frame = *frame;
        if slots.end != top {
            self.stack.extend_from_within(slots);
            frame.base = top;
        }
        let result = self.run_to_end(Activation::new(chunk.clone(), &frame, None));
        self.shrink_stack(top);
        result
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

    pub(in crate::eval) fn condition(&mut self, node: &Node, frame: &Frame) -> Result<bool> {
        self.eval(node, frame)?.truth("a condition").at(node.span)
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
