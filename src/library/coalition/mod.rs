//! The built-ins for coalition games.

mod constructors;
mod explain;
pub mod figures;
pub mod layout;
mod properties;
mod report;
mod source;
mod splits;
mod stability;
mod witnesses;

use std::rc::Rc;

pub use report::{facts, report};
pub use source::source;

use super::shared::arguments::{any_game, not_applicable};
use crate::diagnostic::Result;
use crate::eval::games::{Coalitional, Game, GameKind};
use crate::eval::{Builtin, Call, Value};
use crate::math::{Budget, Failure, Rational};
use crate::model::coalition::{Allocation, CoalitionGame, MAX_LISTED_PLAYERS};
use crate::solve::Solved;
use crate::solve::coalition::TOO_MANY_COALITIONS;

pub fn builtins() -> Vec<Builtin> {
    [constructors::builtins, splits::builtins, stability::builtins, properties::builtins]
        .into_iter()
        .flat_map(|declare| declare())
        .collect()
}

/// The first argument.
pub fn game(call: &Call) -> Result<Rc<Coalitional>> {
    match &*call.get(0, any_game)? {
        Game::Coalition(game) => Ok(game.clone()),
        other => Err(not_applicable(call, other, GameKind::Coalition)),
    }
}

/// Runs a solver on the game's model.
fn solved<T>(
    call: &mut Call,
    game: &Coalitional,
    solver: impl FnOnce(&CoalitionGame, &Budget) -> Solved<T>,
) -> Result<T> {
    solver(game.model(call.machine)?, call.budget()).map_err(|failure| match failure {
        Failure::TooLarge { what: TOO_MANY_COALITIONS, .. } if game.players.len() > MAX_LISTED_PLAYERS => {
            game.too_many_players().help("`solve` gives what the game's structure tells without them")
        }
        failure => failure.into(),
    })
}

/// The model's allocation in the user's terms, or back.
fn signed(game: &Coalitional, allocation: &[Rational]) -> Allocation {
    allocation.iter().map(|share| game.signed(share)).collect()
}

fn coalitions_value(game: &Coalitional, coalitions: &[Vec<usize>]) -> Value {
    Value::list(coalitions.iter().map(|coalition| game.coalition_value(coalition)))
}
