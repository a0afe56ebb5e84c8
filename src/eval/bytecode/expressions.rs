//! Compiles expressions into registers.

use super::{Compiler, Op, Operand, Purpose, Register};
use crate::diagnostic::Span;
use crate::eval::code::{Access, Node, NodeKind, TableCode};
use crate::eval::value::Value;
use crate::syntax::ast::{BinaryOp, UnaryOp};

impl Compiler<'_> {
    /// Gives a variable or a constant as it is, and computes anything else into a temporary.
    pub(super) fn operand(&mut self, node: &Node) -> Operand {
        match &node.kind {
            NodeKind::Local(slot) => Operand(*slot as Register),
            NodeKind::Constant(value) => self.constant(value.clone()),
            _ => {
                let to = self.temporary();
                self.value(node, to);
                Operand(to)
            }
        }
    }

    pub(super) fn operands<const N: usize>(&mut self, nodes: &[Node; N]) -> [Operand; N] {
        nodes.each_ref().map(|node| self.operand(node))
    }

    fn placed<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<(Operand, Span)> {
        nodes.into_iter().map(|node| (self.operand(node), node.span)).collect()
    }

    pub(super) fn value(&mut self, node: &Node, to: Register) {
        let free = self.free;
        match &node.kind {
            NodeKind::Binary(op, operands) => self.binary(*op, operands, to, node.span),
            NodeKind::Call(site) => self.call(site, to, Purpose::Value, node.span),
            NodeKind::If(parts) => {
                let otherwise = self.jumps_if(&parts[0], false);
                self.value(&parts[1], to);
                let done = self.jump();
                self.land(otherwise);
                self.value(&parts[2], to);
                self.land(done);
            }
            _ => self.other_value(node, to),
        }
        self.free = free;
    }

    /// These cases stand apart, so that their locals do not weigh on every level of a long chain.
    #[inline(never)]
    fn other_value(&mut self, node: &Node, to: Register) {
        let span = node.span;
        match &node.kind {
            NodeKind::Constant(_) | NodeKind::Local(_) => {
                let from = self.operand(node);
                self.emit(Op::Copy { to, from }, span, &[from]);
            }
            NodeKind::Reach(Access::Captured(place)) => {
                self.emit(Op::Captured { to, place: *place as u32 }, span, &[]);
            }
            NodeKind::Reach(access) => {
                self.emit(Op::Close { to, access: self.chunk.accesses.len() as u32 }, span, &[]);
                self.chunk.accesses.push(*access);
                self.read_through(*access);
            }
            NodeKind::Global(global) => {
                self.emit(Op::Global { to, global: *global as u32 }, span, &[]);
            }
            NodeKind::Unary(UnaryOp::Not, _)
            | NodeKind::Logic(..)
            | NodeKind::Compare(..)
            | NodeKind::Chain(..) => self.truth(node, to),
            NodeKind::Unary(op, operand) => {
                let from = self.operand(operand);
                self.emit(Op::Sign { op: *op, to, from }, span, &[from]);
            }
            NodeKind::Index(parts) => {
                let [base, key] = self.operands(parts);
                self.emit(Op::Index { to, base, key }, parts[1].span, &[base, key]);
            }
            NodeKind::Slice(parts) => {
                let [base, first, last] = self.operands(parts);
                let ends = parts[1].span.to(parts[2].span);
                self.emit(Op::Slice { to, base, first, last }, ends, &[base, first, last]);
            }
            NodeKind::List(items) if let Some(pair) = items.as_array() => {
                let [first, second] = self.operands(pair);
                self.emit(Op::Pair { to, first, second }, span, &[first, second]);
            }
            NodeKind::List(items) => {
                let items = self.placed(items);
                self.emit_with(|items| Op::List { to, items }, span, items);
            }
            NodeKind::Set(members) => {
                let members = self.placed(members);
                self.emit_with(|members| Op::Set { to, members }, span, members);
            }
            NodeKind::Map(entries) => {
                let entries = self.placed(entries.iter().flat_map(|(key, value)| [key, value]));
                self.emit_with(|entries| Op::Map { to, entries }, span, entries);
            }
            NodeKind::Template(pieces) => {
                let pieces = self.placed(pieces.iter().filter(|piece| !is_empty_text(piece)));
                self.emit_with(|pieces| Op::Template { to, pieces }, span, pieces);
            }
            NodeKind::Table(table) => self.table(table, to, span),
            NodeKind::Comprehension(comprehension) => self.comprehension(comprehension, to, span),
            NodeKind::Block(block) => {
                self.block(&block.0);
                self.value(&block.1, to);
            }
            NodeKind::Game(_) => unreachable!("a game is the whole body of its function"),
            NodeKind::Binary(..) | NodeKind::Call(_) | NodeKind::If(_) => self.value(node, to),
        }
    }

    fn binary(&mut self, op: BinaryOp, [left, right]: &[Node; 2], to: Register, span: Span) {
        // A long chain needs one temporary, and not one for each link.
        let left = match left.kind {
            NodeKind::Binary(..) if to >= self.chunk.first_temporary => {
                self.value(left, to);
                Operand(to)
            }
            _ => self.operand(left),
        };
        let right = self.operand(right);
        let instruction = match op {
            BinaryOp::Add => Op::Add { to, left, right },
            BinaryOp::Subtract => Op::Subtract { to, left, right },
            BinaryOp::Multiply => Op::Multiply { to, left, right },
            _ => Op::Binary { op, to, left, right },
        };
        self.emit(instruction, span, &[left, right]);
    }

    fn table(&mut self, table: &TableCode, to: Register, span: Span) {
        let columns = Vec::from_iter(table.columns.iter().map(|name| self.constant(name.clone())));
        let mut rows = Vec::new();
        for (header, cells) in &table.rows {
            let row = self.temporary();
            let cells = columns.iter().zip(self.placed(cells));
            let entries = cells.flat_map(|(&column, cell)| [(column, span), cell]).collect();
            self.emit_with(|entries| Op::Map { to: row, entries }, span, entries);
            self.free = row + 1;
            rows.extend([(self.constant(header.clone()), span), (Operand(row), span)]);
        }
        self.emit_with(|entries| Op::Map { to, entries }, span, rows);
    }

    /// Notes that the latest instruction reads the slots that a closure captures.
    pub(super) fn read_through(&mut self, access: Access) {
        match access {
            Access::Local(slot) => self.reads.add(slot),
            Access::Close { group, .. } => {
                let captures = &self.function.groups[group].captures;
                captures.iter().for_each(|&capture| self.read_through(capture));
            }
            Access::Captured(_) | Access::Sibling(_) | Access::Memo => {}
        }
    }
}

fn is_empty_text(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Constant(Value::Text(text)) if text.is_empty())
}
