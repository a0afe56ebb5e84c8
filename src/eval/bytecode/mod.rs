//! The instructions of the machine, and the compiler that makes them from resolved code.
//!
//! Instructions name the registers of a frame: first the slots of its function's variables, then
//! temporaries. Code is compiled when it first runs.

mod calls;
mod compiler;
mod conditions;
mod expressions;
mod last_reads;
mod loops;
mod options;

use std::ops::Range;
use std::rc::Rc;

pub use compiler::Compiler;
pub use options::OptionsChunk;

use super::code::{Access, Argument, Assertion};
use super::value::Value;
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, Comparison, UnaryOp};

pub type Register = u32;
/// The place of an instruction in its chunk.
pub type Address = u32;

/// A register, or a constant of the chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Operand(pub u32);

impl Operand {
    /// Constants are numbered from here, so one test of bounds tells them from registers.
    pub const FIRST_CONSTANT: u32 = 1 << 31;
}

/// A run of `Chunk::operands`.
#[derive(Clone, Copy)]
pub struct Operands {
    start: u32,
    end: u32,
}

impl Operands {
    #[inline]
    pub fn places(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A jump that is taken if a test comes out as `when`.
#[derive(Clone, Copy)]
pub struct Branch {
    pub when: bool,
    pub target: Address,
}

#[derive(Clone, Copy)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Op {
    Copy { to: Register, from: Operand },
    Captured { to: Register, place: u32 },
    Global { to: Register, global: u32 },
    /// Makes a closure by `Chunk::accesses[access]`.
    Close { to: Register, access: u32 },
    /// Empties registers, as `Block::stale` asks.
    Clear { first: Register, count: u32 },
    Unpack { first: Register, count: u32, from: Operand },

    Sign { op: UnaryOp, to: Register, from: Operand },
    Add { to: Register, left: Operand, right: Operand },
    Subtract { to: Register, left: Operand, right: Operand },
    Multiply { to: Register, left: Operand, right: Operand },
    Binary { op: BinaryOp, to: Register, left: Operand, right: Operand },
    Index { to: Register, base: Operand, key: Operand },
    Slice { to: Register, base: Operand, first: Operand, last: Operand },

    Pair { to: Register, first: Operand, second: Operand },
    List { to: Register, items: Operands },
    Set { to: Register, members: Operands },
    /// Keys and values alternate.
    Map { to: Register, entries: Operands },
    Template { to: Register, pieces: Operands },

    /// Notes in `mark` where the items of a list comprehension start among those pending.
    StartList { mark: Register },
    /// Goes on at `next`, which saves a jump after a branch of an `if`.
    Push { mark: Register, item: Operand, next: Address },
    EndList { to: Register, mark: Register },
    Insert { set: Register, member: Operand },
    Put { map: Register, key: Operand, value: Operand },
    /// Ends a set or map comprehension.
    EndCollection { to: Register, from: Register },

    Jump { target: Address },
    Test { truth: Operand, branch: Branch },
    /// `orders` is that of `op`.
    Compare { op: Comparison, orders: u8, left: Operand, right: Operand, branch: Branch },
    Contains { item: Operand, collection: Operand, branch: Branch },
    /// Asks `(x, y) in collection` without building the pair.
    ContainsPair { x: Operand, y: Operand, collection: Operand, branch: Branch },
    /// Asks `(x, y) == other` without building the pair.
    IsPair { x: Operand, y: Operand, other: Operand, branch: Branch },
    /// Asks `item in first..last` without listing the range.
    InRange { item: Operand, first: Operand, last: Operand, branch: Branch },

    /// A loop keeps its `Turns` in the register `turns` and the one after it.
    StartLoop { turns: Register, collection: Operand },
    StartRange { turns: Register, first: Operand, last: Operand },
    /// Jumps to `body` with the next item, if there is one.
    Next { turns: Register, item: Register, body: Address },
    /// Does the same with the item unpacked into `first` and the register after it.
    NextPair { turns: Register, first: Register, body: Address },

    /// Each of these tries a built-in's shortcut, and skips the call that follows if it applies.
    Shortcut { run: fn(&Value) -> Option<Value>, to: Register, from: Operand },
    PairShortcut { to: Register, left: Operand, right: Operand, on_words: fn(i64, i64) -> i64, run: fn(&Value, &Value) -> Option<Value> },
    Call { to: Register, call: u32 },
    Return { from: Operand },
    /// Keeps a `memo fn`'s arguments in `key`, and jumps to `unknown` or else gives `to` its result.
    Recall { to: Register, key: Register, unknown: Address },
    Remember { key: Register, from: Register },
    Assert { assertion: u32 },
    /// Returns the game that the running function's body declares.
    BuildGame,

    /// Adds a call of a game with `options` to the option in hand, without making it a value. If it
    /// can, it skips the two instructions that do so the long way.
    CallSummand { call: u32 },
    Summand { from: Operand },
    /// Takes a list or a set of options as it is, and the values of a map. It refuses anything else.
    ListOptions { to: Register, from: Operand },
    /// Suspends the rule with an option. `Unset` stands for the sum of the summands.
    Offer { option: Operand },
    /// Suspends the rule, which has nothing more to offer.
    Rest,
}

#[derive(Default)]
pub struct Chunk {
    pub ops: Vec<Op>,
    /// Each instruction has a place for its errors.
    pub spans: Vec<Span>,
    pub constants: Vec<Value>,
    pub operands: Vec<Operand>,
    pub operand_spans: Vec<Span>,
    pub accesses: Vec<Access>,
    pub calls: Vec<CallPlan>,
    pub assertions: Vec<Rc<Assertion>>,
    /// Inner loops come before those around them.
    pub loops: Vec<LoopPlan>,
    /// Each instruction has a bit for each of the first 128 slots that it is the last to read.
    pub last_reads: Vec<u128>,
    /// The registers from this one on are temporaries, which only one instruction uses up.
    pub first_temporary: Register,
    pub registers: usize,
}

impl Chunk {
    /// Whether nothing reads the slot after the instruction `at`.
    #[inline]
    pub fn is_last_read(&self, slot: u32, at: usize) -> bool {
        self.last_reads
            .get(at)
            .and_then(|slots| slots.checked_shr(slot))
            .is_some_and(|rest| rest & 1 == 1)
    }
}

pub struct CallPlan {
    pub callee: Callee,
    pub callee_span: Span,
    pub arguments: Box<[Operand]>,
    /// How and where each argument is written.
    pub written: Box<[Argument<Span>]>,
    /// The callee is a known function, and each argument has its slot by position.
    pub is_plain: bool,
    /// Whether the callee may change an argument in place, and so should be handed it.
    pub hands_over: bool,
    pub has_decimals: bool,
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Operand(Operand),
    Global(usize),
    /// A local function, whose closure is never made a value.
    Local(Access),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Value,
    /// The result is that of the caller too.
    Tail,
    /// The callee offers the items of its result as options, one at a time.
    Options,
}

/// What an error needs in order to say which item a loop had reached.
pub struct LoopPlan {
    pub body: Range<usize>,
    pub turns: Register,
    pub pattern: Span,
}
