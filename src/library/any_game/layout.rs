//! How any value is printed.

use crate::diagnostic::wording::counted;
use crate::diagnostic::{Cause, Result};
use crate::document::{Block, Document};
use crate::eval::games::Game;
use crate::eval::{Cases, Machine, Value};
use crate::library::shared::answers;
use crate::library::shared::lines::nothing_to_say;
use crate::library::shared::steps::MOST_LINES;
use crate::library::{coalition, sequential, strategic};

pub fn cases_of(value: &Value) -> Option<&Cases> {
    value.attachment()?.downcast_ref()
}

/// Does the work that the layout of a game needs.
pub fn prepare_game(game: &Game, machine: &mut Machine) -> Result<()> {
    match game {
        Game::Sequential(game) => match game.overview(machine) {
            Err(error) if error.cause == Some(Cause::Letters) => {
                game.rules
                    .replace(if_easy(machine, |own| sequential::letters::tree::layout(game, own))?);
            }
            overview => _ = overview?,
        },
        Game::Lettered(game) if game.table().is_none() => {
            game.rules
                .replace(if_easy(machine, |own| strategic::letters::layout::rules(game, own))?);
        }
        _ => {}
    }
    Ok(())
}

/// A game is printed without its rules where they are long, or hard to write out.
fn if_easy(
    machine: &mut Machine,
    rules: impl FnOnce(&mut Machine) -> Result<Document>,
) -> Result<Document> {
    let letters = machine.letters.clone();
    let attempt = || {
        let found = rules(machine);
        // Lines leave out what could not be decided, so they count only if steps are left.
        letters.spend(1, "the rules").map(|()| Some(found))
    };
    let found = letters.if_easy(attempt, None)?.transpose().or_else(nothing_to_say)?;
    let is_long =
        |block: &Block| matches!(block, Block::Bullets(lines) if lines.len() > MOST_LINES);
    Ok(found.filter(|rules| !rules.blocks.iter().any(is_long)).unwrap_or_default())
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
