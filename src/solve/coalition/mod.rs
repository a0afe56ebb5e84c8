//! Solvers for coalition games. Each uses a game's structure where it has one, and otherwise its
//! table.

mod check;
pub mod core;
pub(super) mod excess;
pub mod from_strategic;
pub mod letters;
pub mod nucleolus;
pub mod partition;
pub mod power;
pub mod properties;
mod rivals;
pub mod sampling;
mod splits;
#[cfg(test)]
pub(super) mod varied_games;
mod weights;
pub mod winning;
pub mod worked;

use std::borrow::Cow;

use crate::math::{Budget, Failure, Stop};
use crate::model::coalition::{CoalitionGame, WorthTable};

/// A member of a listed coalition takes about this much, here and as an item of a set.
const BYTES_PER_MEMBER: usize = 64;

/// The error of a solver that falls back on the table where a game's structure does not help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoalitionError {
    /// The answer needs every coalition, and they are too many to list.
    TooManyPlayers,
    Failed(Failure),
}

pub type CoalitionResult<T> = Result<T, CoalitionError>;

impl From<Failure> for CoalitionError {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Stop> for CoalitionError {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop.into())
    }
}

fn table_of<'a>(game: &'a CoalitionGame, budget: &Budget) -> CoalitionResult<Cow<'a, WorthTable>> {
    game.table(budget)?.ok_or(CoalitionError::TooManyPlayers)
}
