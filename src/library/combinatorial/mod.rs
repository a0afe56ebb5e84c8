//! The built-ins for combinatorial games.

mod constructors;
pub mod explain;
mod layout;
mod order;
mod period;
pub mod play;
mod questions;
mod report;

use std::fmt::Display;

pub use order::{extreme_game_value, has_game_value, sorted_by_game_value};
pub use questions::{grundy, value};
pub use report::{facts, report, sides};

use super::shared::arguments::what_applies;
use crate::diagnostic::{Result, error};
use crate::eval::value::Position;
use crate::eval::{Builtin, Value};

pub fn builtins() -> Vec<Builtin> {
    [constructors::builtins(), questions::builtins(), period::builtins()]
        .into_iter()
        .flatten()
        .collect()
}

pub fn position(value: &Value, role: impl Display) -> Result<Position> {
    match value {
        Value::Position(sum) => Ok(sum.position.clone()),
        Value::Game(game) => {
            let error = error!(
                NotApplicable,
                "{role} must be a position, but `{}` is a {} game",
                game.name(),
                game.kind()
            );
            Err(error.help(what_applies(game)))
        }
        Value::List(_) | Value::Number(_) => {
            Err(value.mismatch(role, "a position").help("for heaps of Nim, write `nim(2, 8, 13)`"))
        }
        _ => Err(value.mismatch(role, "a position")),
    }
}
