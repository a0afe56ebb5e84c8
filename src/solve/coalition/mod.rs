//! Solvers for coalition games. Each uses a game's structure where it has one, and otherwise its table.

pub mod core;
pub(super) mod excess;
pub mod from_strategic;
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

use super::Solved;
use crate::math::{Budget, Failure};
use crate::model::coalition::{CoalitionGame, MAX_LISTED_PLAYERS, WorthTable};

/// The `what` of the error for a game whose coalitions cannot be listed.
pub const TOO_MANY_COALITIONS: &str = "coalitions";

fn table_of<'a>(game: &'a CoalitionGame, budget: &Budget) -> Solved<Cow<'a, WorthTable>> {
    game.table(budget)?.ok_or(Failure::TooLarge { what: TOO_MANY_COALITIONS, limit: 1 << MAX_LISTED_PLAYERS })
}
