//! How any value is printed.

use crate::document::Document;
use crate::eval::Value;
use crate::eval::games::Game;
use crate::library::shared::answers;
use crate::library::{coalition, sequential, strategic};

/// The layout of a value, in which a game shows no best responses.
pub fn unmarked(value: &Value) -> Document {
    match value {
        Value::Game(game) if let Game::Strategic(game) = &**game => {
            strategic::layout::unmarked(game)
        }
        _ => layout(value),
    }
}

pub fn layout(value: &Value) -> Document {
    match value {
        Value::Game(game) => match &**game {
            Game::Strategic(game) => strategic::layout::game(game),
            Game::Lettered(game) => strategic::letters::layout::game(game),
            Game::Coalition(game) => coalition::layout::game(game),
            Game::Sequential(game) => {
                sequential::layout::game(game).unwrap_or_else(|| answers::layout(value))
            }
        },
        Value::Behaviour(behaviour) => {
            sequential::layout::behaviour(&behaviour.play, behaviour.player)
        }
        Value::Strategy(strategy) => answers::layout(&strategy.table),
        _ if let Some(cases) = value.attachment().and_then(|answer| answer.downcast_ref()) => {
            super::cases::layout(cases)
        }
        _ => answers::layout(value),
    }
}
