//! Compiles loops and comprehensions. A loop asks for its next item at the bottom, so that a turn
//! takes one jump.

use super::compiler::{Jumps, adjacent_slots};
use super::{Address, Compiler, LoopPlan, Op, Operand, Register};
use crate::diagnostic::Span;
use crate::eval::code::{Comprehension, Loop, Node, NodeKind, Pattern, Target};
use crate::eval::value::{Entries, Value};
use crate::syntax::ast::{BinaryOp, Yield};

pub(super) struct OpenLoop {
    /// The instruction that takes the next item, and the place of its errors.
    next: (Op, Span),
    /// The jumps that lead to that instruction.
    skips: Jumps,
    plan: Option<LoopPlan>,
    outer_start: Option<usize>,
}

impl Compiler<'_> {
    pub(super) fn comprehension(&mut self, code: &Comprehension, to: Register, span: Span) {
        let whole = self.temporary();
        let start = match code.yields {
            Yield::List(_) => Op::StartList { mark: whole },
            Yield::Set(_) => Op::Copy { to: whole, from: self.constant(Value::EMPTY_SET) },
            Yield::Map(..) => {
                Op::Copy { to: whole, from: self.constant(Value::from_entries(Entries::default())) }
            }
        };
        self.emit(start, span, &[]);
        self.each_turn(&code.loops, &mut |compiler| compiler.gather(&code.yields, whole, span));
        let end = match code.yields {
            Yield::List(_) => Op::EndList { to, mark: whole },
            _ => Op::EndCollection { to, from: whole },
        };
        self.emit(end, span, &[]);
    }

    fn gather(&mut self, yields: &Yield<Node>, whole: Register, span: Span) {
        match yields {
            Yield::List(item) => {
                let pushes = self.push(item, whole, span);
                self.land(pushes);
            }
            Yield::Set(node) => {
                let member = self.operand(node);
                self.emit(Op::Insert { set: whole, member }, node.span, &[member]);
            }
            Yield::Map(node, value) => {
                let key = self.operand(node);
                let value = self.operand(value);
                self.emit(Op::Put { map: whole, key, value }, node.span, &[key, value]);
            }
        }
    }

    fn push(&mut self, node: &Node, mark: Register, span: Span) -> Jumps {
        if let NodeKind::If(parts) = &node.kind {
            let otherwise = self.jumps_if(&parts[0], false);
            let mut pushes = self.push(&parts[1], mark, span);
            self.land(otherwise);
            pushes.extend(self.push(&parts[2], mark, span));
            return pushes;
        }
        let free = self.free;
        let item = self.operand(node);
        self.free = free;
        vec![self.emit(Op::Push { mark, item, next: 0 }, span, &[item])]
    }

    /// Compiles the clauses of a comprehension around what `turn` compiles.
    pub(super) fn each_turn(&mut self, clauses: &[Loop], turn: &mut dyn FnMut(&mut Self)) {
        let mut open = Vec::<OpenLoop>::new();
        for clause in clauses {
            match clause {
                Loop::For(pattern, collection) => open.push(self.open_loop(pattern, collection)),
                Loop::Let(pattern, value) => self.define(pattern, value),
                Loop::If(filter) => {
                    let innermost = open.last_mut().expect("a comprehension starts with `for`");
                    innermost.skips.extend(self.jumps_if(filter, false));
                }
            }
        }
        turn(self);
        open.into_iter().rev().for_each(|open| self.close_loop(open));
    }

    pub(super) fn open_loop(&mut self, pattern: &Pattern, collection: &Node) -> OpenLoop {
        let turns = self.temporaries(2);
        if let NodeKind::Binary(BinaryOp::Range, ends) = &collection.kind {
            let [first, last] = self.operands(ends);
            self.emit(Op::StartRange { turns, first, last }, collection.span, &[first, last]);
        } else {
            let items = self.operand(collection);
            self.emit(Op::StartLoop { turns, collection: items }, collection.span, &[items]);
        }
        self.free = turns + 2;
        let mut open = match &pattern.target {
            Target::Local(slot) => self.enter_loop(turns, *slot as Register, collection.span),
            Target::Unpack(parts)
                if let (2, Some(first)) = (parts.len(), adjacent_slots(parts)) =>
            {
                let open = self.enter_loop(turns, first, collection.span);
                let body = self.chunk.ops.len() as Address;
                OpenLoop { next: (Op::NextPair { turns, first, body }, pattern.span), ..open }
            }
            _ => {
                let item = self.temporary();
                let open = self.enter_loop(turns, item, collection.span);
                self.bind(pattern, Operand(item));
                open
            }
        };
        let start = self.chunk.ops.len();
        open.plan = Some(LoopPlan { body: start..start, turns, pattern: pattern.span });
        open
    }

    /// The latest instruction must have started the loop's `turns`.
    pub(super) fn enter_loop(&mut self, turns: Register, item: Register, span: Span) -> OpenLoop {
        let outer_start = self.reads.loop_start;
        self.reads.loop_start = outer_start.or(Some(self.chunk.ops.len() - 1));
        let skips = self.jump();
        let body = self.chunk.ops.len() as Address;
        OpenLoop { next: (Op::Next { turns, item, body }, span), skips, plan: None, outer_start }
    }

    pub(super) fn close_loop(&mut self, open: OpenLoop) {
        self.land(open.skips);
        let end = self.emit(open.next.0, open.next.1, &[]);
        self.chunk
            .loops
            .extend(open.plan.map(|plan| LoopPlan { body: plan.body.start..end, ..plan }));
        self.reads.loop_start = open.outer_start;
    }
}
