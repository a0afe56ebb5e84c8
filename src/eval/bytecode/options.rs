//! Compiles a rule's `options` as a generator, which offers one position and is then suspended.
//!
//! A list that is written out or is a comprehension is never built. That holds through `if`, through
//! `+` of such lists, and through calls of functions that end in one. Anything else is computed
//! whole and then offered item by item, so the options and their order are always the list's. A map
//! of named moves is treated alike where no name can replace the option of an earlier one.

use std::rc::Rc;

use itertools::Itertools;

use super::calls::Member;
use super::{Chunk, Compiler, Op, Operand, Purpose};
use crate::eval::code::{Block, Comprehension, Loop, Node, NodeKind, Pattern, Target};
use crate::eval::value::Value;
use crate::syntax::ast::{BinaryOp, Yield};

/// A list is followed through this many calls, which also ends a recursion.
const MOST_CALLS: usize = 3;

/// The chunk runs the game's definitions and rests. Each clause has code that then starts there.
#[derive(Clone)]
pub struct OptionsChunk {
    pub chunk: Rc<Chunk>,
    /// These are the starts for Left and for Right, which are the same if they share a clause.
    pub starts: [usize; 2],
}

fn written(name: &Node) -> Option<&Value> {
    if let NodeKind::Constant(value) = &name.kind { Some(value) } else { None }
}

/// Whether the name holds every variable of the loops, so that equal names have equal options.
fn tells_turns_apart(name: &Node, loops: &[Loop]) -> bool {
    fn holds(name: &Node, slot: usize) -> bool {
        match &name.kind {
            NodeKind::Local(own) => *own == slot,
            NodeKind::List(parts) => parts.iter().any(|part| holds(part, slot)),
            _ => false,
        }
    }
    fn holds_all(name: &Node, pattern: &Pattern) -> bool {
        match &pattern.target {
            Target::Local(slot) => holds(name, *slot),
            Target::Unpack(parts) => parts.iter().all(|part| holds_all(name, part)),
            Target::Global(_) => false,
        }
    }
    loops.iter().all(|clause| {
        if let Loop::For(pattern, ..) = clause { holds_all(name, pattern) } else { true }
    })
}

impl<'a> Compiler<'a> {
    pub fn options(mut self, definitions: &Block, clauses: &[Node]) -> OptionsChunk {
        let span = self.function.body.span;
        self.block(definitions);
        self.emit(Op::Rest, span, &[]);
        let mut starts = Vec::new();
        for clause in clauses {
            starts.push(self.chunk.ops.len());
            self.offer_all(clause);
            self.emit(Op::Rest, span, &[]);
        }
        OptionsChunk { chunk: Rc::new(self.chunk), starts: [starts[0], starts[starts.len() - 1]] }
    }

    /// Compiles the body of a function that is called for `Purpose::Options`.
    pub fn offering_body(mut self) -> Rc<Chunk> {
        self.offer_all(&self.function.body);
        let from = self.constant(Value::Nothing);
        self.emit(Op::Return { from }, self.function.body.span, &[]);
        Rc::new(self.chunk)
    }

    fn offer_all(&mut self, node: &Node) {
        let free = self.free;
        let is_list = || self.is_list(node, (self.function, self.group), MOST_CALLS);
        match &node.kind {
            NodeKind::List(items) => items.iter().for_each(|item| self.offer(item)),
            NodeKind::Comprehension(code)
                if let Comprehension { yields: Yield::List(item), loops } = &**code =>
            {
                self.each_turn(loops, &mut |compiler| compiler.offer(item))
            }
            NodeKind::Comprehension(code)
                if let Comprehension { yields: Yield::Map(name, item), loops } = &**code
                    && tells_turns_apart(name, loops) =>
            {
                self.each_turn(loops, &mut |compiler| compiler.offer(item))
            }
            NodeKind::Map(entries)
                if entries.iter().map(|(name, _)| written(name)).all_unique()
                    && entries.iter().all(|(name, _)| written(name).is_some()) =>
            {
                entries.iter().for_each(|(_, item)| self.offer(item))
            }
            NodeKind::If(parts) => self.either_way(parts, Self::offer_all),
            NodeKind::Block(block) => {
                self.block(&block.0);
                self.offer_all(&block.1);
            }
            NodeKind::Binary(BinaryOp::Add, sides) if is_list() => {
                sides.iter().for_each(|side| self.offer_all(side))
            }
            NodeKind::Call(site) if is_list() => {
                let to = self.temporary();
                self.call(site, to, Purpose::Options, node.span);
            }
            _ => {
                let turns = self.temporaries(2);
                let item = self.temporary();
                let from = self.operand(node);
                self.emit(Op::ListOptions { to: item, from }, node.span, &[]);
                self.emit(Op::StartLoop { turns, collection: Operand(item) }, node.span, &[]);
                let open = self.enter_loop(turns, item, node.span);
                self.emit(Op::Offer { option: Operand(item) }, node.span, &[]);
                self.close_loop(open);
            }
        }
        self.free = free;
    }

    fn either_way(&mut self, [condition, yes, no]: &[Node; 3], compile: fn(&mut Self, &Node)) {
        let otherwise = self.jumps_if(condition, false);
        compile(self, yes);
        let done = self.jump();
        self.land(otherwise);
        compile(self, no);
        self.land(done);
    }

    fn offer(&mut self, node: &Node) {
        if let NodeKind::If(parts) = &node.kind {
            return self.either_way(parts, Self::offer);
        }
        let free = self.free;
        let option = if self.is_sum_of_calls(node) {
            self.summands(node);
            self.constant(Value::Unset)
        } else {
            self.operand(node)
        };
        self.emit(Op::Offer { option }, node.span, &[]);
        self.free = free;
    }

    fn summands(&mut self, node: &Node) {
        let free = self.free;
        match &node.kind {
            NodeKind::Binary(_, sides) => sides.iter().for_each(|side| self.summands(side)),
            NodeKind::Call(site) => {
                let call = self.plan(site, Purpose::Value);
                let to = self.temporary();
                self.emit(Op::CallSummand { call }, node.span, &[]);
                self.emit_call(to, call, node.span);
                self.emit(Op::Summand { from: Operand(to) }, node.span, &[]);
            }
            _ => unreachable!("it is a sum of calls"),
        }
        self.free = free;
    }

    fn is_sum_of_calls(&self, node: &Node) -> bool {
        match &node.kind {
            NodeKind::Binary(BinaryOp::Add, sides) => {
                sides.iter().all(|side| self.is_sum_of_calls(side))
            }
            NodeKind::Call(site) => self
                .callee(site, (self.function, self.group))
                .is_some_and(|(callee, _)| callee.options().is_some()),
            _ => false,
        }
    }

    /// Whether the expression, which stands in `home`, plainly gives a list.
    fn is_list(&self, node: &Node, home: Member<'a>, calls: usize) -> bool {
        match &node.kind {
            NodeKind::List(_) | NodeKind::Constant(Value::List(_)) => true,
            NodeKind::Comprehension(code) => matches!(code.yields, Yield::List(_)),
            NodeKind::If(parts) => parts[1..].iter().all(|part| self.is_list(part, home, calls)),
            NodeKind::Block(block) => self.is_list(&block.1, home, calls),
            NodeKind::Binary(BinaryOp::Add, sides) => {
                sides.iter().all(|side| self.is_list(side, home, calls))
            }
            NodeKind::Call(site) if calls > 0 => self.callee(site, home).is_some_and(|callee| {
                callee.0.memo.is_none() && self.is_list(&callee.0.body, callee, calls - 1)
            }),
            _ => false,
        }
    }
}
