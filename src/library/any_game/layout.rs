//! How any value is printed.

use crate::diagnostic::wording::counted;
use crate::diagnostic::{Cause, Result};
use crate::document::Document;
use crate::eval::games::Game;
use crate::eval::{Cases, Machine, Value};
use crate::library::shared::answers;
use crate::library::{coalition, sequential, strategic};

pub fn cases_of(value: &Value) -> Option<&Cases> {
    value.attachment()?.downcast_ref()
}

/// Does the work that the layout of a game needs.
pub fn prepare_game(game: &Game, machine: &mut Machine) -> Result<()> {
    match game {
        Game::Sequential(game) => match game.overview(machine) {
            Err(error) if error.cause == Some(Cause::Letters) => {
                game.rules.replace(sequential::letters::tree::layout(game, machine)?);
            }
            overview => _ = overview?,
        },
        Game::Lettered(game) if game.table().is_none() => {
            game.rules.replace(strategic::letters::explain::payoffs(game, machine)?);
        }
        _ => {}
    }
    Ok(())
}

/// The layout of a value, in which a game shows no best responses.
pub fn unmarked(value: &Value) -> Document {
    match value {
        Value::Game(game) if let Game::Strategic(game) = &**game => {
            strategic::layout::unmarked(game)
        }
        _ if let Some(cases) = cases_of(value) => super::cases::layout(cases, unmarked),
        _ => layout(value),
    }
}

pub fn layout(value: &Value) -> Document {
    match value {
        Value::Game(game) => match &**game {
            Game::Strategic(game) => strategic::layout::game(game),
            Game::Lettered(game) => {
                strategic::letters::layout::game(game).then(game.rules.borrow().clone())
            }
            Game::Coalition(game) => coalition::layout::game(game),
            Game::Sequential(game) => sequential::layout::game(game).unwrap_or_else(|| {
                let players = counted(game.players.len(), "player");
                Document::default()
                    .heading(format!("{}: {players}", game.name))
                    .then(game.rules.borrow().clone())
            }),
        },
        Value::Behaviour(behaviour) => {
            sequential::layout::behaviour(&behaviour.play, behaviour.player)
        }
        Value::Strategy(strategy) => answers::layout(&strategy.table),
        _ if let Some(cases) = cases_of(value) => super::cases::layout(cases, layout),
        _ => answers::layout(value),
    }
}
