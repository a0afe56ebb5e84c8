//! The worked steps behind the answers for coalition games.

mod core;
pub mod letters;
mod nucleolus;
mod properties;
mod shapley;

use std::borrow::Cow;

pub use self::core::{core, in_core};
pub use self::nucleolus::{nucleolus, prenucleolus};
pub use self::properties::property;
pub use self::shapley::shapley;
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document, Tone};
use crate::eval::Call;
use crate::eval::games::Coalitional;
use crate::library::shared::steps::{MOST_LINES, omitting, who};
use crate::math::Rational;
use crate::model::coalition::WorthTable;
use crate::solve::coalition::worked::excesses::Excess;

/// Up to this many players, every coalition's excess is worked out.
const MOST_WORKED_PLAYERS: usize = 12;

/// Lists every coalition's worth, unless there are more than `most` players.
fn small_table<'a>(
    call: &mut Call,
    game: &'a Coalitional,
    most: usize,
) -> Result<Option<Cow<'a, WorthTable>>> {
    Ok(if game.players.len() > most {
        None
    } else {
        game.model(call.machine)?.table(call.budget())?
    })
}

/// Writes "So a gets 2 and b gets 1. Together that is 3, the worth of the grand coalition."
fn conclusion(game: &Coalitional, shares: &[Rational]) -> String {
    let part = |(player, share)| {
        format!("{} {} {}", who(&game.players, player), game.terms().gets, game.worth_text(share))
    };
    format!(
        "So {}. Together that is {}, the {} of the grand coalition.",
        listed(shares.iter().enumerate().map(part), "and"),
        game.worth_text(&shares.iter().sum()),
        game.terms().worth
    )
}

fn excess_definition(game: &Coalitional) -> &'static str {
    if game.is_cost {
        "A coalition's excess is what its members pay, less its cost on its own: what it would \
         save by leaving."
    } else {
        "A coalition's excess is its worth, less what its members get: what it would gain by \
         leaving."
    }
}

fn excess_table(game: &Coalitional, excesses: &[Excess]) -> Document {
    let line = |Excess { coalition, worth, share, amount }: &Excess| {
        let excess = Cell::number(game.amount(amount)).toned(Tone::Strong, amount.is_positive());
        vec![game.coalition_cell(coalition), game.worth_cell(worth), game.worth_cell(share), excess]
    };
    let header = ["coalition", game.terms().worth, game.terms().gets, "excess"];
    let table = Document::default().table(header, excesses.iter().take(MOST_LINES).map(line));
    omitting(table, excesses.len(), MOST_LINES, "coalition")
}
