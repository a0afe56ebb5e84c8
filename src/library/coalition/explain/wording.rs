//! What the explanations of coalition games share. Numbers are the model's until they are `told`.

use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document, Tone};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Value};
use crate::library::coalition::layout::amount;
use crate::library::shared::arguments::per_player;
use crate::library::shared::steps::{MOST_LINES, omitting, who};
use crate::math::Rational;
use crate::model::coalition::{Allocation, WorthTable};
use crate::solve::coalition::worked::complaints::Complaint;

/// Up to this many players, every coalition's complaint is worked out.
pub const MOST_COMPLAINING: usize = 12;

/// The model's number, in the user's terms.
pub fn told(game: &Coalitional, number: &Rational) -> String {
    amount(game, &game.signed(number))
}

pub fn told_cell(game: &Coalitional, number: &Rational) -> Cell {
    Cell::number(told(game, number))
}

pub fn measure(game: &Coalitional) -> &'static str {
    if game.is_cost { "cost" } else { "worth" }
}

/// "So a gets 2 and b gets 1. Together that is 3, the worth of all the players."
pub fn split_text(game: &Coalitional, shares: &[Rational]) -> String {
    let verb = share_title(game);
    let parts = shares
        .iter()
        .enumerate()
        .map(|(player, share)| format!("{} {verb} {}", who(&game.players, player), told(game, share)));
    format!(
        "So {}. Together that is {}, the {} of all the players.",
        listed(parts, "and"),
        told(game, &shares.iter().sum()),
        measure(game)
    )
}

/// Every coalition's worth, unless there are more than `most` players.
pub fn small_table(call: &mut Call, game: &Coalitional, most: usize) -> Result<Option<WorthTable>> {
    if game.players.len() > most {
        return Ok(None);
    }
    Ok(game.model(call.machine)?.table(call.budget())?.map(std::borrow::Cow::into_owned))
}

/// The model's numbers, from a map that the function has accepted or given.
pub fn shares_of(game: &Coalitional, allocation: &Value) -> Result<Allocation> {
    let given = per_player(allocation, "an allocation", &game.players)?;
    Ok(given
        .into_iter()
        .map(|share| game.signed(&share.and_then(Value::as_rational).unwrap_or_default()))
        .collect())
}

pub fn complaint_text(game: &Coalitional) -> &'static str {
    match game.is_cost {
        true => {
            "A coalition's complaint is what its members pay, less its cost on its own: what it would save by leaving."
        }
        false => {
            "A coalition's complaint is its worth, less what its members get: what it would gain by leaving."
        }
    }
}

pub fn share_title(game: &Coalitional) -> &'static str {
    if game.is_cost { "pays" } else { "gets" }
}

/// A complaint has the same sign in a game of costs.
pub fn complaint_amount(game: &Coalitional, excess: &Rational) -> String {
    told(game, &game.signed(excess))
}

pub fn complaints_table(game: &Coalitional, complaints: &[Complaint]) -> Document {
    let line = |found: &Complaint| {
        let excess = Cell::number(complaint_amount(game, &found.excess))
            .toned(Tone::Strong, found.excess.is_positive());
        vec![
            Cell::text(game.coalition_name(&found.coalition)),
            told_cell(game, &found.worth),
            told_cell(game, &found.share),
            excess,
        ]
    };
    let table = Document::default().table(
        ["coalition", measure(game), share_title(game), "complaint"],
        complaints.iter().take(MOST_LINES).map(line),
    );
    omitting(table, complaints.len(), MOST_LINES, "coalition")
}
