//! `tiers` and `viable`: how each move fares against best play.

use super::layout as layouts;
use crate::diagnostic::Result;
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{non_negative, player};
use crate::library::strategic::{constant_sum_game, standing};
use crate::math::{Budget, Rational};
use crate::solve::balance::tiers;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("tiers(g, player?)", tiers)
            .about("`{move: its worst payoff against any optimal opposing mix}`, best first. Cloning a move changes nothing.")
            .example("assert tiers([[2, 0], [0, 2], [1, 0]]) == {1: 1, 2: 1, 3: 1/2}"),
        Builtin::new("viable(g, player?, within: 0)", viable)
            .about("The moves whose tier is within that much of the value. At 0 they are those that some optimal mix uses.")
            .example("assert viable([[2, 0], [0, 2], [1, 0.9]], within: 0.1) == [1, 2, 3]"),
    ]
}

pub fn viable_moves(game: &Strategic, player: usize, within: &Rational, budget: &Budget) -> Result<Value> {
    let (value, tiers) = standing(game, player, budget)?;
    Ok(game.moves[player].picked(&tiers::viable(&tiers, &value, within)))
}

pub fn tiers_value(game: &Strategic, player: usize, tiers: &[Rational]) -> Value {
    Value::map(
        layouts::best_first(tiers).into_iter().map(|choice| (&game.moves[player][choice], &tiers[choice])),
    )
}

fn tiers(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let player = player(call, 1, &game.players)?;
    let (value, tiers) = standing(&game, player, call.budget())?;
    Ok(tiers_value(&game, player, &tiers).shown_as(move |_| layouts::tiers(&game, player, &value, &tiers)))
}

fn viable(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    viable_moves(&game, player(call, 1, &game.players)?, &non_negative(call, 2)?, call.budget())
}
