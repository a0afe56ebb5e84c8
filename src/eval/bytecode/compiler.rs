//! The state of the compiler, its entry points, and statements.

use std::rc::Rc;

use super::last_reads::Reads;
use super::{Address, Branch, Chunk, Op, Operand, Operands, Purpose, Register};
use crate::diagnostic::Span;
use crate::eval::code::{Block, Function, Group, Node, NodeKind, Pattern, Statement, Target};
use crate::eval::machine::Global;
use crate::eval::value::Value;

pub struct Compiler<'a> {
    pub(super) function: &'a Function,
    pub(super) group: &'a Group,
    pub(super) globals: &'a [Global],
    pub(super) chunk: Chunk,
    pub(super) reads: Reads,
    /// The lowest register that is free. Temporaries are freed by restoring this.
    pub(super) free: Register,
}

/// The instructions whose target is not yet known.
pub(super) type Jumps = Vec<usize>;

impl<'a> Compiler<'a> {
    pub fn new(function: &'a Function, group: &'a Group, globals: &'a [Global]) -> Self {
        let free = function.slots as Register;
        let chunk = Chunk { first_temporary: free, registers: function.slots, ..Chunk::default() };
        Self { function, group, globals, chunk, reads: Reads::default(), free }
    }

    /// Compiles the body of the function.
    pub fn body(mut self) -> Rc<Chunk> {
        let body = &self.function.body;
        if self.function.memo.is_some() {
            self.remembered(body);
        } else {
            self.result(body, Purpose::Tail);
        }
        self.chunk.last_reads = self.reads.last(&self.chunk.ops);
        Rc::new(self.chunk)
    }

    /// Compiles one expression of a frame that goes on afterwards, so its variables stay whole.
    pub fn fragment(mut self, node: &Node) -> Rc<Chunk> {
        self.result(node, Purpose::Value);
        Rc::new(self.chunk)
    }

    fn result(&mut self, node: &Node, purpose: Purpose) {
        let free = self.free;
        match &node.kind {
            NodeKind::If(parts) => {
                let otherwise = self.jumps_if(&parts[0], false);
                self.result(&parts[1], purpose);
                self.land(otherwise);
                self.result(&parts[2], purpose);
            }
            NodeKind::Block(block) => {
                self.block(&block.0);
                self.result(&block.1, purpose);
            }
            NodeKind::Game(_) => drop(self.emit(Op::BuildGame, node.span, &[])),
            NodeKind::Call(site) => {
                let to = self.temporary();
                self.call(site, to, purpose, node.span);
                self.emit(Op::Return { from: Operand(to) }, node.span, &[]);
            }
            _ => {
                let from = self.operand(node);
                self.emit(Op::Return { from }, node.span, &[from]);
            }
        }
        self.free = free;
    }

    fn remembered(&mut self, body: &Node) {
        let span = self.function.signature.span.unwrap_or(body.span);
        let key = self.temporary();
        let to = self.temporary();
        let recall = self.emit(Op::Recall { to, key, unknown: 0 }, span, &[]);
        self.emit(Op::Return { from: Operand(to) }, span, &[]);
        self.land(vec![recall]);
        self.value(body, to);
        self.emit(Op::Remember { key, from: to }, span, &[]);
        self.emit(Op::Return { from: Operand(to) }, span, &[]);
    }

    pub(super) fn block(&mut self, block: &Block) {
        if !block.stale.is_empty() {
            let clear =
                Op::Clear { first: block.stale.start as Register, count: block.stale.len() as u32 };
            self.emit(clear, Span::default(), &[]);
        }
        for statement in &block.statements {
            let free = self.free;
            match statement {
                Statement::Let(pattern, value) => self.define(pattern, value),
                Statement::Assert(assertion) => {
                    let op = Op::Assert { assertion: self.chunk.assertions.len() as u32 };
                    self.chunk.assertions.push(assertion.clone());
                    self.emit(op, assertion.condition.span, &[]);
                    self.reads.add_all();
                }
                Statement::For(pattern, collection, body) => {
                    let open = self.open_loop(pattern, collection);
                    self.block(body);
                    self.close_loop(open);
                }
                Statement::Expression(node) => drop(self.operand(node)),
            }
            self.free = free;
        }
    }

    pub(super) fn define(&mut self, pattern: &Pattern, value: &Node) {
        if let Target::Local(slot) = pattern.target {
            return self.value(value, slot as Register);
        }
        let from = self.operand(value);
        self.bind(pattern, from);
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, from: Operand) {
        let parts = match &pattern.target {
            Target::Local(slot) => {
                self.emit(Op::Copy { to: *slot as Register, from }, pattern.span, &[from]);
                return;
            }
            Target::Global(_) => unreachable!("the top level binds its own names"),
            Target::Unpack(parts) => parts,
        };
        let count = parts.len() as u32;
        let slots = adjacent_slots(parts);
        let first = slots.unwrap_or_else(|| self.temporaries(count));
        self.emit(Op::Unpack { first, count, from }, pattern.span, &[from]);
        if slots.is_none() {
            parts.iter().zip(first..).for_each(|(part, item)| self.bind(part, Operand(item)));
        }
    }

    pub(super) fn temporary(&mut self) -> Register {
        self.temporaries(1)
    }

    pub(super) fn temporaries(&mut self, count: u32) -> Register {
        self.free += count;
        self.chunk.registers = self.chunk.registers.max(self.free as usize);
        self.free - count
    }

    pub(super) fn constant(&mut self, value: Value) -> Operand {
        self.chunk.constants.push(value);
        Operand(Operand::FIRST_CONSTANT + self.chunk.constants.len() as u32 - 1)
    }

    /// Adds an instruction that uses `operands`, and gives its place.
    pub(super) fn emit(&mut self, op: Op, span: Span, operands: &[Operand]) -> usize {
        self.chunk.ops.push(op);
        self.chunk.spans.push(span);
        self.reads.next_instruction();
        operands.iter().for_each(|operand| self.reads.add(operand.0 as usize));
        self.chunk.ops.len() - 1
    }

    /// Adds an instruction that takes any number of operands.
    pub(super) fn emit_with(
        &mut self,
        op: impl FnOnce(Operands) -> Op,
        span: Span,
        operands: Vec<(Operand, Span)>,
    ) {
        let (operands, spans): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        let start = self.chunk.operands.len() as u32;
        self.emit(op(Operands { start, end: start + operands.len() as u32 }), span, &operands);
        self.chunk.operands.extend(operands);
        self.chunk.operand_spans.extend(spans);
    }

    pub(super) fn jump(&mut self) -> Jumps {
        vec![self.emit(Op::Jump { target: 0 }, Span::default(), &[])]
    }

    /// Makes the jumps lead to the next instruction.
    pub(super) fn land(&mut self, jumps: Jumps) {
        let here = self.chunk.ops.len() as Address;
        for jump in jumps {
            *self.chunk.ops[jump].forward_target().expect("only jumps are landed") = here;
        }
    }
}

impl Op {
    pub(super) fn forward_target(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump { target }
            | Self::Push { next: target, .. }
            | Self::Recall { unknown: target, .. }
            | Self::Test { branch: Branch { target, .. }, .. }
            | Self::Compare { branch: Branch { target, .. }, .. }
            | Self::Contains { branch: Branch { target, .. }, .. }
            | Self::ContainsPair { branch: Branch { target, .. }, .. }
            | Self::IsPair { branch: Branch { target, .. }, .. }
            | Self::InRange { branch: Branch { target, .. }, .. } => Some(target),
            _ => None,
        }
    }
}

/// The first slot of patterns that are all names, in slots next to each other.
pub(super) fn adjacent_slots(parts: &[Pattern]) -> Option<Register> {
    let Target::Local(first) = parts.first()?.target else { return None };
    let is_in = |(part, wanted): (&Pattern, usize)| matches!(part.target, Target::Local(slot) if slot == wanted);
    parts.iter().zip(first..).all(is_in).then_some(first as Register)
}
