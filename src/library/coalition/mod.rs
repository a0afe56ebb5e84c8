//! The built-ins for coalition games.

mod allocations;
mod constructors;
mod explain;
pub mod figures;
pub mod layout;
pub mod letters;
mod properties;
mod report;
mod source;

mod stability;
mod witnesses;
mod wording;

use std::fmt::Display;
use std::rc::Rc;

pub use report::{facts, report};
pub use source::source;

use super::shared::arguments::{any_game, not_applicable, per_player};
use crate::diagnostic::{Result, error};
use crate::eval::games::{Coalitional, Game, GameKind};
use crate::eval::{Builtin, Call, Subject, Value};
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, CoalitionGame};
use crate::solve::coalition::CoalitionError;

pub fn builtins() -> Vec<Builtin> {
    [
        constructors::builtins(),
        allocations::builtins(),
        stability::builtins(),
        properties::builtins(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Reads the first argument, which must be a coalition game.
pub fn game(call: &Call) -> Result<Rc<Coalitional>> {
    match &*call.get(Subject, any_game)? {
        Game::Coalition(game) => Ok(game.clone()),
        other => Err(not_applicable(call, other, GameKind::Coalition)),
    }
}

/// Runs a solver on the game's model.
fn solved<T, E: Into<CoalitionError>>(
    call: &mut Call,
    game: &Coalitional,
    solver: impl FnOnce(&CoalitionGame, &Budget) -> std::result::Result<T, E>,
) -> Result<T> {
    solver(game.model(call.machine)?, call.budget()).map_err(|failure| match failure.into() {
        CoalitionError::TooManyPlayers => game
            .too_many_players()
            .help("`solve` gives the answers that need no list of the coalitions"),
        CoalitionError::Failed(failure) => failure.into(),
    })
}

/// Reads a map from each player to a share as an allocation of the model.
fn allocation(game: &Coalitional, value: &Value, role: impl Display) -> Result<Allocation> {
    let share = |(name, given): (String, Option<&Value>)| {
        let given =
            given.ok_or_else(|| error!(Missing, "this allocation has no share for `{name}`"))?;
        Ok(game.signed(given.exact(format_args!("the share of `{name}`"))?))
    };
    game.players.names().zip(per_player(value, role, &game.players)?).map(share).collect()
}

/// Turns the model's allocation into the user's, or back.
fn signed(game: &Coalitional, allocation: &[Rational]) -> Allocation {
    allocation.iter().map(|share| game.signed(share)).collect()
}

fn coalitions_value(game: &Coalitional, coalitions: &[Vec<usize>]) -> Value {
    Value::list(coalitions.iter().map(|coalition| game.coalition_value(coalition)))
}
