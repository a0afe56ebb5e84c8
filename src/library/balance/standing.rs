//! `tiers` and `viable`: how each move fares against best play.

use super::layout as layouts;
use crate::diagnostic::Result;
use crate::eval::games::Labels;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{non_negative, player};
use crate::library::strategic::constant_sum_game;
use crate::solve::balance::tiers::{self, Tiers};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("tiers(g, player?)", tiers)
            .about(
                "Gives each move's tier, best first: its worst payoff against any optimal mix of \
                 the opponent. Adding a copy of a move changes no tier.",
            )
            .example("assert tiers([[2, 0], [0, 2], [1, 0]]) == {1: 1, 2: 1, 3: 1/2}"),
        Builtin::new("viable(g, player?, within: 0)", viable)
            .about(
                "The moves whose tier is at most `within` below the value of the game. At 0 they \
                 are the moves that some optimal mix uses.",
            )
            .example("assert viable([[2, 0], [0, 2], [1, 0.9]], within: 0.1) == [1, 2, 3]"),
    ]
}

pub fn tiers_value(moves: &Labels, tiers: &Tiers) -> Value {
    Value::map(
        layouts::best_first(tiers)
            .into_iter()
            .map(|choice| (&moves[choice], &tiers.by_move[choice])),
    )
}

fn tiers(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let player = player(call, "player", &game.players)?;
    let tiers = tiers::tiers(game.model.view(player), call.budget())?;
    Ok(tiers_value(&game.moves[player], &tiers)
        .shown_as(move |_| layouts::tiers(&game, player, &tiers)))
}

fn viable(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let player = player(call, "player", &game.players)?;
    let within = non_negative(call, "within")?;
    Ok(game.moves[player]
        .picked(&tiers::tiers(game.model.view(player), call.budget())?.viable(&within)))
}
