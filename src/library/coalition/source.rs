//! Writes a coalition game as `.game` source that reads back as the same.

use crate::diagnostic::Result;
use crate::eval::games::Coalitional;
use crate::library::shared::source::{check_length, roster};
use crate::math::Rational;
use crate::model::coalition::{CoalitionGame, members};

/// A game with a rule must have had its worths listed.
pub fn source(name: &str, game: &Coalitional) -> Result<String> {
    let call = |function: &str, numbers: &[Rational], last: &Rational| {
        Ok(format!(
            "let {name} = {function}({}, {last})\n",
            game.players.paired(numbers).to_source()?
        ))
    };
    let table = match game.known_model().ok_or_else(|| game.too_many_players())? {
        CoalitionGame::Voting(voting) => return call("voting", &voting.weights, &voting.quota),
        CoalitionGame::Bankruptcy(bankruptcy) => {
            return call("bankruptcy", &bankruptcy.claims, &bankruptcy.estate);
        }
        CoalitionGame::Table(table) => table,
    };
    let mut text = format!("game {name} {{\n  players{}\n", roster(&game.players, "")?);
    let mut masks = Vec::from_iter(1..=table.everyone());
    masks.sort_by_key(|mask| mask.count_ones());
    let word = if game.is_cost { "cost" } else { "coalition" };
    for mask in masks {
        let set = game.coalition_value(&Vec::from_iter(members(mask))).to_source()?;
        text += &format!("  {word} {set} = {}\n", game.signed(&table.worths()[mask]));
        check_length(&text)?;
    }
    Ok(text + "}\n")
}
