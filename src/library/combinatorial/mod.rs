//! The built-ins for combinatorial games.

mod constructors;
pub mod explain;
mod figures;
mod judge;
mod layout;
mod looks;
mod order;
mod period;
pub mod play;
mod questions;
mod report;
mod strategy;
mod values;

use std::fmt::Display;

pub use figures::draw;
pub use looks::sides;
pub use order::{extreme_game_value, has_game_value, sorted_by_game_value};
pub use questions::{grundy, value};
pub use report::{facts, report};
pub use values::mean;

use super::shared::arguments::what_applies;
use crate::diagnostic::{Result, error};
use crate::eval::value::Position;
use crate::eval::{Builtin, Value};

pub fn builtins() -> Vec<Builtin> {
    [constructors::builtins(), questions::builtins(), values::builtins(), period::builtins()]
        .into_iter()
        .flatten()
        .collect()
}

pub fn position(value: &Value, role: impl Display) -> Result<Position> {
    match value {
        Value::Position(_) | Value::Form(_) => value.as_position(),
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

/// Whether it is a position or a value. A number is one only where a value is asked for.
pub fn is_position_or_value(value: &Value) -> bool {
    matches!(value, Value::Position(_) | Value::Form(_) | Value::Number(_))
}

pub fn position_or_number(value: &Value, role: impl Display) -> Result<Position> {
    if is_position_or_value(value) { value.as_position() } else { position(value, role) }
}
