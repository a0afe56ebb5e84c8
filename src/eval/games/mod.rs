//! Games as values, and the lowering of each kind from its clauses to a model.

mod coalition;
mod labels;
mod payoff_rules;
mod payoff_tables;
mod strategic;

use std::rc::Rc;

pub use coalition::{CoalitionCode, Coalitional};
pub use labels::{Labels, Placed};
pub use payoff_tables::Grid;
pub use strategic::{Beat, PayoffCode, Strategic, StrategicCode, check_size};

use super::code::{Block, Node};
use super::machine::{Frame, Machine};
use super::value::{Summary, Value};
use crate::diagnostic::{At, Result};
use crate::syntax::ast::Name;

#[derive(PartialEq)]
pub enum Game {
    Strategic(Rc<Strategic>),
    Coalition(Rc<Coalitional>),
}

impl Game {
    pub fn name(&self) -> &str {
        match self {
            Self::Strategic(game) => &game.name,
            Self::Coalition(game) => &game.name,
        }
    }

    pub fn players(&self) -> &Labels {
        match self {
            Self::Strategic(game) => &game.players,
            Self::Coalition(game) => &game.players,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Strategic(_) => "strategic",
            Self::Coalition(_) => "coalition",
        }
    }

    pub(super) fn summary(&self) -> Summary {
        match self {
            Self::Strategic(_) => Summary::opaque([].iter()),
            Self::Coalition(game) => game.summary(),
        }
    }
}

/// A game's body. Values never change, so its definitions run first and its clauses after them.
pub struct GameCode {
    pub name: Name,
    pub block: Block,
    pub players: Option<Node>,
    pub rules: Rules,
}

pub enum Rules {
    Strategic(StrategicCode),
    Coalition(CoalitionCode),
}

/// What each kind of game is lowered from.
struct Lowering<'a> {
    machine: &'a mut Machine,
    frame: &'a Frame<'a>,
    code: &'a GameCode,
    players: Labels,
}

impl GameCode {
    pub(super) fn build(&self, machine: &mut Machine, frame: &Frame) -> Result<Value> {
        machine.run_block(&self.block, frame)?;
        let mut lowering = Lowering { machine, frame, code: self, players: Labels::unnamed_players() };
        if let Some(players) = &self.players {
            lowering.players = lowering.labels(players, "player")?;
        }
        match &self.rules {
            Rules::Strategic(code) => lowering.strategic(code).map(Value::from),
            Rules::Coalition(code) => {
                lowering.coalitional(code).map(Value::from).and_then(Value::within_limits)
            }
        }
        .at(self.name.span)
    }
}

impl Lowering<'_> {
    fn eval(&mut self, node: &Node) -> Result<Value> {
        self.machine.eval(node, self.frame)
    }

    fn labels(&mut self, node: &Node, noun: &str) -> Result<Labels> {
        Labels::of(&self.eval(node)?, noun).at(node.span)
    }
}
