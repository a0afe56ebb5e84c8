//! The tree after resolution: names have become slots, and each function knows what it captures.
//!
//! Values never change, so a closure copies what it captures. The functions of one block form a
//! *group* that shares its captures and reaches its members by index. That lets them call each
//! other in any order without a cycle of references.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use super::bytecode::{Chunk, OptionsChunk};
use super::games::{GameCode, OptionsCode, Rules};
use super::signature::Signature;
use super::value::{Summary, Value};
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, Comparison, Logic, Name, UnaryOp, Yield};

pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    /// A node that runs by itself, such as a clause of a game, keeps its instructions here.
    pub fragment: OnceCell<Rc<Chunk>>,
}

impl Node {
    pub fn new(kind: NodeKind, span: Span) -> Self {
        Self { kind, span, fragment: OnceCell::new() }
    }
}

pub enum NodeKind {
    Constant(Value),
    Local(usize),
    /// Anything else that a function reaches from its frame.
    Reach(Access),
    Global(usize),
    Template(Vec<Node>),
    List(Vec<Node>),
    Set(Vec<Node>),
    Map(Vec<(Node, Node)>),
    Comprehension(Box<Comprehension>),
    Table(Box<TableCode>),
    Unary(UnaryOp, Box<Node>),
    Binary(BinaryOp, Box<[Node; 2]>),
    Logic(Logic, Box<[Node; 2]>),
    Compare(Comparison, Box<[Node; 2]>),
    /// `a < b <= c`
    Chain(Box<Node>, Vec<(Comparison, Node)>),
    If(Box<[Node; 3]>),
    Call(Box<CallSite>),
    /// A field is an index whose key is a constant text.
    Index(Box<[Node; 2]>),
    Slice(Box<[Node; 3]>),
    Block(Box<(Block, Node)>),
    Game(Box<GameCode>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Local(usize),
    Captured(usize),
    /// A member of the running function's own group.
    Sibling(usize),
    /// A new closure, from a group that the running function defines.
    Close {
        group: usize,
        member: usize,
    },
    /// An empty table for the results of a `memo fn`.
    Memo,
}

pub struct Comprehension {
    pub yields: Yield<Node>,
    pub loops: Vec<Loop>,
}

pub enum Loop {
    For(Pattern, Node),
    Let(Pattern, Node),
    If(Node),
}

pub struct TableCode {
    pub columns: Vec<Value>,
    pub rows: Vec<(Value, Vec<Node>)>,
}

pub struct CallSite {
    pub callee: Node,
    pub arguments: Vec<Argument>,
    /// An argument, or a definition that it uses, has a number written as a decimal.
    pub has_decimals: bool,
}

impl CallSite {
    pub fn is_all_positional(&self) -> bool {
        self.arguments.iter().all(|argument| matches!(argument, Argument::Positional(_)))
    }
}

pub enum Argument<T = Node> {
    Positional(T),
    Spread(T),
    Named(Name, T),
}

impl<T> Argument<T> {
    pub fn value(&self) -> &T {
        let (Self::Positional(value) | Self::Spread(value) | Self::Named(_, value)) = self;
        value
    }
}

impl Argument {
    pub fn place(&self) -> Argument<Span> {
        match self {
            Self::Positional(node) => Argument::Positional(node.span),
            Self::Spread(node) => Argument::Spread(node.span),
            Self::Named(name, node) => Argument::Named(name.clone(), node.span),
        }
    }
}

pub struct Pattern {
    pub target: Target,
    pub span: Span,
}

pub enum Target {
    Local(usize),
    Global(usize),
    Unpack(Vec<Pattern>),
}

#[derive(Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// These slots are emptied on entry, so that a function used above a `let` cannot see its
    /// value from an earlier turn of a loop.
    pub stale: Range<usize>,
}

pub enum Statement {
    Let(Pattern, Node),
    Assert(Rc<Assertion>),
    For(Pattern, Node, Block),
    /// A bare expression: printed at the top of a file, and dropped in a function.
    Expression(Node),
}

pub struct Assertion {
    pub condition: Node,
    pub message: Option<Node>,
}

pub struct Function {
    pub signature: Rc<Signature>,
    /// Each parameter has an entry, except `...rest`.
    pub defaults: Vec<Option<Node>>,
    /// The size of a frame, whose first slots hold the parameters.
    pub slots: usize,
    pub groups: Vec<Rc<Group>>,
    pub body: Node,
    /// A `memo fn` keeps its results at this place among its captures.
    pub memo: Option<usize>,
    pub compiled: Compiled,
}

/// Each way of running a function is compiled when it is first needed.
#[derive(Default)]
pub struct Compiled {
    pub body: OnceCell<Rc<Chunk>>,
    /// This offers the items of the function's result as options.
    pub offering: OnceCell<Rc<Chunk>>,
    pub options: OnceCell<OptionsChunk>,
}

impl Function {
    pub fn is_game(&self) -> bool {
        matches!(self.body.kind, NodeKind::Game(_))
    }

    /// The body and the options of a game that has options.
    #[inline]
    pub fn options(&self) -> Option<(&GameCode, &OptionsCode)> {
        let NodeKind::Game(code) = &self.body.kind else { return None };
        if let Rules::Combinatorial(options) = &code.rules { Some((code, options)) } else { None }
    }
}

#[derive(Default)]
pub struct Group {
    pub members: Vec<Function>,
    /// How the frame that makes the closure reaches each captured value.
    pub captures: Vec<Access>,
    /// If a member is a `memo fn`, that frame keeps the closure in this slot between its uses.
    pub home: Option<usize>,
}

#[derive(Clone)]
pub struct Closure {
    pub group: Rc<Group>,
    pub member: usize,
    pub captures: Rc<[Value]>,
    pub summary: Summary,
}

impl Closure {
    pub fn new(group: Rc<Group>, member: usize, captures: Rc<[Value]>) -> Self {
        Self { summary: Summary::opaque(captures.iter()), group, member, captures }
    }

    /// The closure of a function at the top of a file, which captures no variable.
    pub fn alone(function: Function) -> Rc<Self> {
        let captures = function.memo.iter().map(|_| Value::Memo(Rc::default())).collect();
        Rc::new(Self::new(
            Rc::new(Group { members: vec![function], ..Group::default() }),
            0,
            captures,
        ))
    }

    /// The closure of any member of its group.
    pub fn sibling(self: &Rc<Self>, member: usize) -> Rc<Self> {
        if member == self.member {
            self.clone()
        } else {
            Rc::new(Self { member, ..(**self).clone() })
        }
    }

    #[inline]
    pub fn function(&self) -> &Function {
        &self.group.members[self.member]
    }
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.group, &other.group)
            && self.member == other.member
            && (Rc::ptr_eq(&self.captures, &other.captures) || self.captures == other.captures)
    }
}

impl Eq for Closure {}

/// Closures are ordered by where they are written, and then by what they capture.
impl Ord for Closure {
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |closure: &Self| closure.function().signature.span;
        let are_shared = Rc::ptr_eq(&self.captures, &other.captures);
        place(self).cmp(&place(other)).then_with(|| {
            if are_shared { Ordering::Equal } else { self.captures.cmp(&other.captures) }
        })
    }
}

impl PartialOrd for Closure {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
