//! Games as values, and the lowering of each kind from its clauses to a model.

mod coalition;
mod combinatorial;
mod data;
mod labels;
mod lettered;
mod payoff_rules;
mod payoff_tables;
mod picture;
pub mod sequential;
mod strategic;

use std::fmt;
use std::rc::Rc;

pub use coalition::{CoalitionCode, Coalitional};
pub use combinatorial::{Clauses, OptionsCode, may_draw, two_sides};
pub use labels::{Labels, Placed};
pub use lettered::{Lettered, Moves, tabulate};
pub use payoff_rules::just_two_moves;
pub use payoff_tables::Grid;
pub use picture::Picture;
pub use strategic::{Beat, PayoffCode, Provenance, Strategic, StrategicCode, check_size};

use sequential::script::SequentialCode;
use sequential::{Replay, Sequential};

use super::code::{Block, Node};
use super::machine::{Frame, Machine};
use super::value::{Summary, Value};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{At, Diagnostic, Result};
use crate::model::combinatorial::Side;
use crate::syntax::ast::Name;

#[derive(PartialEq)]
pub enum Game {
    Strategic(Rc<Strategic>),
    /// A strategic game with letters, or with moves on intervals.
    Lettered(Rc<Lettered>),
    Coalition(Rc<Coalitional>),
    Sequential(Rc<Sequential>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    Strategic,
    Coalition,
    Sequential,
    /// Its games are positions, which are values of their own since they add and compare.
    Combinatorial,
}

impl fmt::Display for GameKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Strategic => "strategic",
            Self::Coalition => "coalition",
            Self::Sequential => "sequential",
            Self::Combinatorial => "combinatorial",
        })
    }
}

impl Game {
    pub fn name(&self) -> &str {
        match self {
            Self::Strategic(game) => &game.name,
            Self::Lettered(game) => &game.name,
            Self::Coalition(game) => &game.name,
            Self::Sequential(game) => &game.name,
        }
    }

    pub fn players(&self) -> &Labels {
        match self {
            Self::Strategic(game) => &game.players,
            Self::Lettered(game) => &game.players,
            Self::Coalition(game) => &game.players,
            Self::Sequential(game) => &game.players,
        }
    }

    pub fn kind(&self) -> GameKind {
        match self {
            Self::Strategic(_) | Self::Lettered(_) => GameKind::Strategic,
            Self::Coalition(_) => GameKind::Coalition,
            Self::Sequential(_) => GameKind::Sequential,
        }
    }

    pub(super) fn summary(&self) -> Summary {
        match self {
            Self::Strategic(_) => Summary::opaque([].iter()),
            Self::Lettered(game) => game.summary(),
            Self::Coalition(game) => game.summary(),
            Self::Sequential(game) => game.summary(),
        }
    }
}

/// A game's body. Values never change, so its definitions run first and its clauses after them.
pub struct GameCode {
    pub name: Name,
    pub block: Block,
    pub players: Option<Node>,
    pub rules: Rules,
    /// The body, or a definition that it uses, has a number written as a decimal.
    pub has_decimals: bool,
}

pub enum Rules {
    Strategic(StrategicCode),
    Coalition(CoalitionCode),
    Sequential(SequentialCode),
    Combinatorial(OptionsCode),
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
        let mut build = || match &self.rules {
            Rules::Strategic(code) => {
                let mut lowering = self.lowering(machine, frame)?;
                match lowering.strategic(code) {
                    Err(error) if error.is_for_letters() => {
                        lowering.lettered(code).map(Value::from).map_err(Diagnostic::finally)
                    }
                    game => game.map(Value::from),
                }
            }
            Rules::Coalition(code) => Ok(self.lowering(machine, frame)?.coalitional(code)?.into()),
            Rules::Sequential(code) => Ok(self.lowering(machine, frame)?.sequential(code)?.into()),
            Rules::Combinatorial(_) => combinatorial::position(machine, frame),
        };
        build().and_then(Value::within_limits).at(self.name.span)
    }

    fn lowering<'a>(&'a self, machine: &'a mut Machine, frame: &'a Frame) -> Result<Lowering<'a>> {
        machine.run_block(&self.block, frame)?;
        let mut lowering =
            Lowering { machine, frame, code: self, players: Labels::unnamed_players() };
        if let Some(players) = &self.players {
            lowering.players = lowering.labels(players, "player")?;
        }
        lowering.players = lowering.players.with_decimals(self.has_decimals);
        Ok(lowering)
    }
}

/// Runs what a game puts off until it is needed, so that its errors show.
pub(super) fn build_fully(game: &Value, machine: &mut Machine) -> Result<()> {
    match game {
        Value::Position(sum) => {
            machine.search(|search| search.moves(&sum.position, Side::Left)).map(drop)
        }
        Value::Game(game) if let Game::Sequential(game) = &**game => match game.stages(machine) {
            Err(error) if error.is_for_letters() => Replay::new(game, machine).try_everything(),
            built => built.map(drop),
        },
        _ => Ok(()),
    }
}

/// "a → b → a", with the middle of a long loop left out.
fn loop_text(names: impl Iterator<Item = String>) -> String {
    const AT_EACH_END: usize = 4;
    let mut names = Vec::from_iter(names);
    if let Some(hidden @ 2..) = names.len().checked_sub(2 * AT_EACH_END) {
        names.splice(AT_EACH_END..AT_EACH_END + hidden, [format!("({} more)", grouped(hidden))]);
    }
    names.join(" → ")
}

impl Lowering<'_> {
    fn eval(&mut self, node: &Node) -> Result<Value> {
        self.machine.eval(node, self.frame)
    }

    fn labels(&mut self, node: &Node, noun: &str) -> Result<Labels> {
        Labels::of(&self.eval(node)?, noun).at(node.span)
    }
}
