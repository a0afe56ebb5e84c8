//! Compiles conditions into jumps.

use super::compiler::Jumps;
use super::{Branch, Compiler, Op, Operand, Register};
use crate::diagnostic::Span;
use crate::eval::code::{Node, NodeKind};
use crate::syntax::ast::{BinaryOp, Comparison, Logic, UnaryOp};

impl Compiler<'_> {
    /// Gives the jumps that are taken where the condition is `when`. Otherwise the code goes on.
    pub(super) fn jumps_if(&mut self, node: &Node, when: bool) -> Jumps {
        let free = self.free;
        let jumps = match &node.kind {
            NodeKind::Unary(UnaryOp::Not, operand) => self.jumps_if(operand, !when),
            NodeKind::Logic(op, sides) => {
                let decisive = *op == Logic::Or;
                let early = self.jumps_if(&sides[0], decisive);
                let late = self.jumps_if(&sides[1], when);
                self.either(early, late, when == decisive)
            }
            NodeKind::Compare(op, sides) => vec![self.comparison(*op, sides, when, node.span)],
            NodeKind::Chain(first, links) => self.chain(first, links, when),
            _ => {
                let truth = self.operand(node);
                let branch = Branch { when, target: 0 };
                vec![self.emit(Op::Test { truth, branch }, node.span, &[truth])]
            }
        };
        self.free = free;
        jumps
    }

    /// Jumps that settle a condition `early` either count among its own, or skip the rest of it.
    fn either(&mut self, mut early: Jumps, late: Jumps, early_counts: bool) -> Jumps {
        if early_counts {
            early.extend(late);
            early
        } else {
            self.land(early);
            late
        }
    }

    pub(super) fn truth(&mut self, node: &Node, to: Register) {
        let [yes, no] = [true, false].map(|truth| self.constant(truth.into()));
        let otherwise = self.jumps_if(node, false);
        self.emit(Op::Copy { to, from: yes }, node.span, &[]);
        let done = self.jump();
        self.land(otherwise);
        self.emit(Op::Copy { to, from: no }, node.span, &[]);
        self.land(done);
    }

    fn chain(&mut self, first: &Node, links: &[(Comparison, Node)], when: bool) -> Jumps {
        let mut left = (self.operand(first), first.span);
        let mut jumps = Vec::new();
        for (place, (op, node)) in links.iter().enumerate() {
            let right = self.operand(node);
            let when = when && place + 1 == links.len();
            jumps.push(self.compare(*op, [left.0, right], when, left.1.to(node.span)));
            left = (right, node.span);
        }
        let late = jumps.split_off(links.len() - 1);
        self.either(jumps, late, !when)
    }

    fn comparison(&mut self, op: Comparison, sides: &[Node; 2], when: bool, span: Span) -> usize {
        let is_membership = matches!(op, Comparison::In | Comparison::NotIn);
        let branch = Branch { when: when == (op == Comparison::In), target: 0 };
        match (&sides[0].kind, &sides[1].kind) {
            (_, NodeKind::Binary(BinaryOp::Range, ends)) if is_membership => {
                let item = self.operand(&sides[0]);
                let [first, last] = self.operands(ends);
                self.emit(Op::InRange { item, first, last, branch }, span, &[item, first, last])
            }
            (NodeKind::List(items), _) if is_membership && let Some(pair) = items.as_array() => {
                let [x, y] = self.operands(pair);
                let collection = self.operand(&sides[1]);
                self.emit(Op::ContainsPair { x, y, collection, branch }, span, &[x, y, collection])
            }
            (NodeKind::List(items), _)
                if matches!(op, Comparison::Equal | Comparison::NotEqual)
                    && let Some(pair) = items.as_array() =>
            {
                let [x, y] = self.operands(pair);
                let other = self.operand(&sides[1]);
                let branch = Branch { when: when == (op == Comparison::Equal), target: 0 };
                self.emit(Op::IsPair { x, y, other, branch }, span, &[x, y, other])
            }
            _ => {
                let sides = self.operands(sides);
                self.compare(op, sides, when, span)
            }
        }
    }

    fn compare(&mut self, op: Comparison, sides: [Operand; 2], when: bool, span: Span) -> usize {
        let [left, right] = sides;
        let Some(orders) = op.orders() else {
            let branch = Branch { when: when == (op == Comparison::In), target: 0 };
            let contains = Op::Contains { item: left, collection: right, branch };
            return self.emit(contains, span, &sides);
        };
        let branch = Branch { when, target: 0 };
        self.emit(Op::Compare { op, orders, left, right, branch }, span, &sides)
    }
}
