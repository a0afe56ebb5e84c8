//! `play` and its stages after resolution: flat lists of instructions, so that play can be taken up
//! again from any of them.

use std::ops::Range;
use std::rc::Rc;

use crate::diagnostic::Span;
use crate::eval::code::{Argument, Node, Pattern, Statement};

/// A name's place in `Script::names`.
pub type NameId = u32;

pub struct SequentialCode {
    /// Makes the closure of `play`. Its group has a member for each stage, which gives the stage
    /// its frame.
    pub play: Node,
    pub script: Rc<Script>,
    pub horizon: Horizon<Node>,
}

/// What a game says of endless play.
#[derive(Clone, PartialEq)]
pub enum Horizon<Rate> {
    /// It says nothing, so play must end whatever the players do.
    Ends,
    Draws,
    Discount(Rate),
}

#[derive(Default)]
pub struct Script {
    /// There is one list of instructions for each member of the group.
    pub stages: Vec<Vec<Instruction>>,
    /// Each stage says whether it may write a slot twice, as a loop does.
    pub rewrites_slots: Vec<bool>,
    /// These are the names of the values that players see.
    pub names: Vec<String>,
    /// This member of the group is `play`.
    pub play: usize,
}

pub enum Instruction {
    Run(Statement),
    /// Empties slots, as `Block::stale` does.
    Clear(Range<usize>),
    Jump(usize),
    JumpUnless(Node, usize),
    /// Keeps the loop's `Turns` in this slot and the next.
    StartLoop(Node, usize),
    /// Binds the next item of the loop in that slot, or jumps where there is none.
    NextTurn {
        slot: usize,
        pattern: Pattern,
        exit: usize,
    },
    Pick(Box<Pick>),
    /// Starts a `together`, and notes in this slot how long the path is.
    Mark(usize),
    /// Ends a `together`: the choices since the mark in this slot come to light.
    Reveal(usize),
    /// Gives each of these slots an empty list, for the choices of a `for` in a `together`.
    StartLists(Vec<usize>),
    Gather {
        list: usize,
        chosen: usize,
    },
    Tell {
        audience: Vec<Node>,
        value: Node,
        name: NameId,
    },
    Pay(Vec<Node>, Span),
    Show(Node),
    Go {
        stage: usize,
        arguments: Vec<Argument>,
        span: Span,
    },
    End,
}

/// A choice, or without a player a draw of chance.
pub struct Pick {
    pub player: Option<Node>,
    pub variable: Pattern,
    pub name: NameId,
    pub offer: Node,
    /// Without an audience, everyone sees the pick.
    pub audience: Option<Vec<Node>>,
    pub is_together: bool,
    pub span: Span,
}
