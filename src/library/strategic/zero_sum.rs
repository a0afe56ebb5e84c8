//! Values and optimal mixes of games in which one player's gain is the other's loss.

use std::rc::Rc;

use super::arguments::{constant_sum_game, game, profile_value};
use super::layout as layouts;
use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{non_negative, player};
use crate::math::{Budget, Rational};
use crate::render::numbers::{compact, computed};
use crate::solve::Checked;
use crate::solve::strategic::pure::{self, Best};
use crate::solve::strategic::usage;
use crate::solve::strategic::zero_sum::{self, Optimum};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("usage(g, player?, tolerance: 0)", usage)
            .about("`{move: {min, max}}`: each move's least and greatest share in any mix that guarantees the value less `tolerance`.")
            .example("assert usage([[1, 1], [1, 1]], \"row\")[1] == {min: 0, max: 1}"),
        Builtin::new("maximin(g, player?)", maximin)
            .about("`{value, moves}`: the most that a player can guarantee without mixing, and the moves that do.")
            .example("assert maximin([[4, 2], [1, 3]]) == {value: 2, moves: [1]}"),
    ]
}

pub fn optimum(game: &Strategic, budget: &Budget) -> Result<Checked<Optimum>> {
    Ok(zero_sum::solve(game.model.view(0), budget)?)
}

pub fn value(call: &mut Call) -> Result<Value> {
    Ok(zero_sum::solve(constant_sum_game(call)?.model.view(0), call.budget())?.into_inner().value.into())
}

pub fn optimal(call: &mut Call) -> Result<Value> {
    let (game, budget) = (constant_sum_game(call)?, call.budget().clone());
    let optimum = optimum(&game, &budget)?;
    // Whether it is the only one matters only in print, so that is when it is worked out.
    Ok(profile_value(&game, &optimum.mixes).shown_as(move |_| {
        optimum_layout(&game, &optimum, zero_sum::is_unique(game.model.view(0), &optimum, &budget).ok())
    }))
}

pub fn optimum_layout(game: &Strategic, optimum: &Optimum, is_unique: Option<[bool; 2]>) -> Document {
    let claim = match is_unique {
        Some([true, true]) => "no other mix is optimal".into(),
        Some([false, false]) => "one of many optimal mixes (see `usage`)".into(),
        Some([first, _]) => {
            format!("{} has other optimal mixes too (see `usage`)", game.players.name(usize::from(first)))
        }
        None => "other mixes may be optimal too".into(),
    };
    computed(layouts::profile(game, &optimum.mixes), &claim, optimum.mixes.iter().flatten())
}

fn usage(call: &mut Call) -> Result<Value> {
    let game: Rc<Strategic> = constant_sum_game(call)?;
    let (player, tolerance) = (player(call, 1, &game.players)?, non_negative(call, 2)?);
    let ranges = usage::usage(game.model.view(player), &tolerance, call.budget())?;
    let value = game.moves[player]
        .paired(ranges.iter().map(|(least, most)| Value::map([("min", least), ("max", most)])));
    Ok(value.shown_as(move |_| ranges_layout(&game, player, &ranges, &tolerance)))
}

pub fn ranges_layout(
    game: &Strategic,
    player: usize,
    ranges: &[(Rational, Rational)],
    tolerance: &Rational,
) -> Document {
    let claim = if tolerance.is_zero() {
        "over all optimal mixes".into()
    } else {
        format!("over all mixes within {} of the value", compact(tolerance))
    };
    computed(
        layouts::ranges(&game.players.name(player), &game.moves[player], ranges),
        &claim,
        ranges.iter().flat_map(|(least, most)| [least, most]),
    )
}

pub fn best_value(moves: &Labels, best: &Best) -> Value {
    Value::map([("value", (&best.value).into()), ("moves", moves.picked(&best.moves))])
}

fn maximin(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let player = player(call, 1, &game.players)?;
    Ok(best_value(&game.moves[player], &pure::maximin(game.model.view(player))))
}
