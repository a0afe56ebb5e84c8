//! Games that loop, of one player, or of two with a constant sum.
//!
//! The graph is split into strongly connected parts, which are solved from the last to the first.
//! Only the first player's payoffs count.

pub mod chain;
mod check;
pub mod ends;
mod estimate;
mod exact;
mod parts;
mod plans;
pub mod reply;
mod sweeps;
#[cfg(test)]
mod tests;
mod together;
pub mod totals;
mod turns;

pub use exact::Solution;
pub use parts::{Hidden, block_value};

use crate::math::{Allowance, Approximate, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{Edge, NodeId, Profile};
use crate::solve::{Checked, Solved};

/// A number, and how far the true one may be from it. An exact one has no bound.
#[derive(Clone, Debug, Default)]
pub struct Amount {
    pub number: Rational,
    pub bound: Option<f64>,
}

pub enum Optimal {
    Exact(Checked<Solution>),
    /// From each node, each player's behaviour guarantees the value to within its bound.
    Approximate(Vec<Approximate>, Profile),
}

/// The bound on an approximate answer is half of `within`, unless floats cannot prove that. There
/// is no answer if players move together on a loop, and the iteration there does not settle.
pub fn solve(
    game: &LoopingGame,
    within: Option<f64>,
    work: &mut Allowance,
) -> Solved<Option<Optimal>> {
    match within {
        None => Ok(exact::solve(game, work)?.map(Optimal::Exact)),
        Some(within) => estimate::solve(game, within, work),
    }
}

impl Optimal {
    /// A node inside a subgame with hidden moves has no value of its own.
    pub fn at(&self, node: NodeId) -> Amount {
        match self {
            Self::Exact(found) => {
                Amount { number: found.values[node as usize].clone(), bound: None }
            }
            Self::Approximate(values, _) => {
                let Approximate { value, bound } = values[node as usize];
                Amount {
                    number: Rational::from_float(value).unwrap_or_default(),
                    bound: Some(bound),
                }
            }
        }
    }

    /// The value of a path, and of best play after it.
    pub fn after(&self, game: &LoopingGame, path: &[Edge]) -> Amount {
        let Amount { number, bound } = self.at(path[path.len() - 1].to);
        let number = path.iter().rfold(number, |later, &edge| game.worth(edge, &later));
        Amount { number, bound }
    }

    pub fn profile(&self) -> &Profile {
        match self {
            Self::Exact(found) => &found.profile,
            Self::Approximate(_, profile) => profile,
        }
    }
}

/// Counts the work on a number that is kept, which grows with the square of its length.
fn pay_for(number: &Rational, operations: usize, work: &mut Allowance) -> Solved<()> {
    let words = number.bits() / 64;
    work.spend(operations.saturating_mul(16 + words * (60 + words / 2)))?;
    work.hold_digits(number)
}
