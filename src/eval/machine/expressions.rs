//! Evaluates expressions. Slots, constants and arithmetic on words stay on the short path.

use std::rc::Rc;

use super::{Frame, Machine, access, arithmetic};
use crate::diagnostic::{At, Diagnostic, Result, Span};
use crate::eval::code::{Access, Closure, Node, NodeKind};
use crate::eval::value::{Comparer, Value};
use crate::syntax::ast::{BinaryOp, Comparison, Logic, UnaryOp};

impl Machine {
    #[inline(always)]
    pub(in crate::eval) fn eval(&mut self, node: &Node, frame: &Frame) -> Result<Value> {
        if let Some(word) = self.word(node, frame.base) {
            return Ok(word.into());
        }
        match &node.kind {
            NodeKind::Local(slot) => Ok(self.stack[frame.base + slot].clone()),
            NodeKind::Constant(value) => Ok(value.clone()),
            NodeKind::Binary(op, operands) => self.binary(*op, operands, node, frame),
            _ => self.eval_compound(node, frame),
        }
    }

    /// The value of plain arithmetic on slots and constants, if it all stays within words. Such an
    /// attempt has no effects, and it works in registers where a `Value` goes through memory.
    #[inline(always)]
    pub(super) fn word(&self, node: &Node, base: usize) -> Option<i64> {
        match &node.kind {
            NodeKind::Local(slot) => self.stack[base + slot].as_i64(),
            NodeKind::Constant(value) => value.as_i64(),
            NodeKind::Binary(op, operands) => self.word_operation(*op, operands, base),
            _ => None,
        }
    }

    fn word_operation(&self, op: BinaryOp, [left, right]: &[Node; 2], base: usize) -> Option<i64> {
        arithmetic::on_words(op, self.word(left, base)?, self.word(right, base)?)
    }

    fn eval_compound(&mut self, mut node: &Node, frame: &Frame) -> Result<Value> {
        while let NodeKind::If(parts) = &node.kind {
            node = if self.condition(&parts[0], frame)? { &parts[1] } else { &parts[2] };
        }
        match &node.kind {
            NodeKind::Local(_) | NodeKind::Constant(_) | NodeKind::Binary(..) | NodeKind::If(_) => {
                self.eval(node, frame)
            }
            NodeKind::Call(site) => self.call_at(site, node.span, frame),
            NodeKind::Global(global) => self.global(*global, node.span),
            NodeKind::Compare(..) | NodeKind::Logic(..) | NodeKind::Unary(UnaryOp::Not, _) => {
                self.condition(node, frame).map(Value::Truth)
            }
            NodeKind::Unary(op, operand) => {
                arithmetic::sign(*op, &self.eval(operand, frame)?).at(node.span)
            }
            NodeKind::Reach(access) => match self.reach(*access, frame).at(node.span)? {
                Value::Unset => Err(self.too_early(node.span)),
                value => Ok(value),
            },
            _ => self.eval_rare(node, frame),
        }
    }

    /// These cases stand apart, so that their locals do not weigh on every frame of a recursion.
    #[inline(never)]
    fn eval_rare(&mut self, node: &Node, frame: &Frame) -> Result<Value> {
        match &node.kind {
            NodeKind::Index(parts) => {
                let (base, key) = (self.eval(&parts[0], frame)?, self.eval(&parts[1], frame)?);
                access::index(&base, &key).at(parts[1].span)
            }
            NodeKind::Slice(parts) => {
                let base = self.eval(&parts[0], frame)?;
                let from = self.eval(&parts[1], frame)?;
                let to = self.eval(&parts[2], frame)?;
                access::slice(&base, &from, &to)
                    .and_then(|part| self.built(part))
                    .at(parts[1].span.to(parts[2].span))
            }
            NodeKind::Chain(first, links) => Ok(self
                .broken_link(first, links.iter().map(|(op, node)| (*op, node)), frame)?
                .is_none()
                .into()),
            NodeKind::Block(block) => {
                self.run_block(&block.0, frame)?;
                self.eval(&block.1, frame)
            }
            NodeKind::Game(game) => game.build(self, frame),
            _ => self
                .collection(node, frame)
                .and_then(|value| self.built(value.within_limits()?))
                .at(node.span),
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        operands: &[Node; 2],
        node: &Node,
        frame: &Frame,
    ) -> Result<Value> {
        // Trying words again at each link of a long chain would take quadratic time.
        let left = match &operands[0].kind {
            NodeKind::Binary(inner, its_operands) => {
                self.binary(*inner, its_operands, &operands[0], frame)?
            }
            _ => self.eval(&operands[0], frame)?,
        };
        let right = self.eval(&operands[1], frame)?;
        if let Some(result) = left
            .as_i64()
            .zip(right.as_i64())
            .and_then(|(left, right)| arithmetic::on_words(op, left, right))
        {
            // Words own nothing, and this spares two calls of the destructor.
            std::mem::forget((left, right));
            return Ok(result.into());
        }
        self.budget.check().map_err(|stop| Diagnostic::from(stop).at(node.span))?;
        let result = arithmetic::binary(op, &left, &right).at(node.span)?;
        if let Value::Approximate(_) = result {
            self.warn(arithmetic::lost_bound(op, [&left, &right], &result), node.span);
        }
        self.built(result).at(node.span)
    }

    #[inline(always)]
    pub(in crate::eval) fn condition(&mut self, node: &Node, frame: &Frame) -> Result<bool> {
        if let NodeKind::Compare(op, operands) = &node.kind
            && let Some(left) = self.word(&operands[0], frame.base)
            && let Some(right) = self.word(&operands[1], frame.base)
            && let Some(truth) = access::compare_words(*op, left, right)
        {
            return Ok(truth);
        }
        self.general_condition(node, frame)
    }

    fn general_condition(&mut self, node: &Node, frame: &Frame) -> Result<bool> {
        match &node.kind {
            NodeKind::Compare(op, operands) => {
                let left = self.eval(&operands[0], frame)?;
                let right = self.right_side(*op, &operands[1], frame)?;
                match right {
                    RightSide::Value(right) => self.compare(*op, &left, &right, node.span),
                    RightSide::Range(ends) => {
                        let is_inside =
                            access::is_in_range(&left, &ends, &Comparer::new(&self.budget));
                        Ok(is_inside.at(node.span)? == (*op == Comparison::In))
                    }
                }
            }
            NodeKind::Logic(op, operands) => {
                let first = self.condition(&operands[0], frame)?;
                if first == (*op == Logic::Or) {
                    Ok(first)
                } else {
                    self.condition(&operands[1], frame)
                }
            }
            NodeKind::Unary(UnaryOp::Not, operand) => Ok(!self.condition(operand, frame)?),
            _ => self.eval(node, frame)?.truth("a condition").at(node.span),
        }
    }

    #[inline(always)]
    fn right_side(&mut self, op: Comparison, node: &Node, frame: &Frame) -> Result<RightSide> {
        match &node.kind {
            NodeKind::Binary(BinaryOp::Range, ends)
                if matches!(op, Comparison::In | Comparison::NotIn) =>
            {
                Ok(RightSide::Range(Box::new([
                    self.eval(&ends[0], frame)?,
                    self.eval(&ends[1], frame)?,
                ])))
            }
            _ => self.eval(node, frame).map(RightSide::Value),
        }
    }

    #[inline(never)]
    fn compare(&mut self, op: Comparison, left: &Value, right: &Value, span: Span) -> Result<bool> {
        let mut comparer = Comparer::new(&self.budget);
        let holds = access::compare(op, left, right, &mut comparer).at(span);
        self.warn(comparer.doubt, span);
        holds
    }

    /// The first comparison of a chain that is false, with its two sides.
    pub(super) fn broken_link<'n>(
        &mut self,
        first: &'n Node,
        links: impl Iterator<Item = (Comparison, &'n Node)>,
        frame: &Frame,
    ) -> Result<Option<BrokenLink<'n>>> {
        let mut left = (first, self.eval(first, frame)?);
        for (op, node) in links {
            let right = (node, self.eval(node, frame)?);
            if !self.compare(op, &left.1, &right.1, left.0.span.to(node.span))? {
                return Ok(Some(BrokenLink { op, sides: [left, right] }));
            }
            left = right;
        }
        Ok(None)
    }

    /// This may give `Unset`, which is an error only once it is used.
    pub(in crate::eval) fn reach(&self, access: Access, frame: &Frame) -> Result<Value> {
        match access {
            Access::Local(slot) => Ok(self.stack[frame.base + slot].clone()),
            Access::Captured(place) => Ok(frame.closure.captures[place].clone()),
            Access::Sibling(member) => {
                Ok(Value::Closure(Rc::new(Closure { member, ..frame.closure.clone() })))
            }
            Access::Close { group, member } => {
                let group = &frame.function.groups[group];
                let captures = group
                    .captures
                    .iter()
                    .map(|&capture| self.reach(capture, frame))
                    .collect::<Result<_>>()?;
                Value::Closure(Rc::new(Closure::new(group.clone(), member, captures)))
                    .within_limits()
            }
        }
    }
}

pub(super) struct BrokenLink<'n> {
    pub op: Comparison,
    pub sides: [(&'n Node, Value); 2],
}

/// `x in a..b` is answered without listing the range.
enum RightSide {
    Value(Value),
    Range(Box<[Value; 2]>),
}
