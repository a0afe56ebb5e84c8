//! `tiers`, `viable` and `strengths`: how each move fares against best play, and against the field.

use super::layout as layouts;
use crate::diagnostic::Result;
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{non_negative, player};
use crate::library::shared::wording::best_first;
use crate::library::strategic::{Ranking, constant_sum_game, letters, symmetric_game};
use crate::math::Rational;
use crate::solve::balance::strengths;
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
            .with_letters(letters::viable)
            .about(
                "The moves whose tier is at most `within` below the value of the game. At 0 they \
                 are the moves that some optimal mix uses.",
            )
            .example("assert viable([[2, 0], [0, 2], [1, 0.9]], within: 0.1) == [1, 2, 3]"),
        Builtin::new("strengths(g)", strengths)
            .about(
                "`{strengths, cyclic}` for a symmetric zero-sum game: each pick's mean payoff over \
                 all picks, and the share of the payoffs' sum of squares that differences of \
                 strength leave unexplained. That is 0 for a ladder, and 1 for a pure cycle.",
            )
            .example("assert strengths([[0, 1, -1], [-1, 0, 1], [1, -1, 0]]).cyclic == 1"),
    ]
}

pub fn tiers_value(moves: &Labels, tiers: &Tiers) -> Value {
    Value::map(
        best_first(&tiers.by_move)
            .into_iter()
            .map(|choice| (&moves[choice], &tiers.by_move[choice])),
    )
}

fn tiers(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let player = player(call, "player", &game.players)?;
    let tiers = tiers::tiers(game.model.view(player), call.budget())?;
    let value = tiers_value(&game.moves[player], &tiers);
    let payoffs = tiers.by_move.clone();
    let layout =
        move |game: &Strategic, player, _: &[Rational]| layouts::tiers(game, player, &tiers);
    Ok(value.with_answer(Ranking {
        game,
        player,
        payoffs,
        opposition: "against best play",
        layout,
    }))
}

fn strengths(call: &mut Call) -> Result<Value> {
    constant_sum_game(call)?;
    let game = symmetric_game(call, "tiers")?;
    let found = strengths::strengths(game.model.view(0), call.budget())?;
    let by_move = game.moves[0].paired(&found.by_move);
    let value = Value::map([("strengths", by_move), ("cyclic", (&found.cyclic).into())]);
    let payoffs = found.by_move.clone();
    let layout = move |game: &Strategic, _, _: &[Rational]| layouts::strengths(game, &found);
    let opposition = "against all picks alike";
    Ok(value.with_answer(Ranking { game, player: 0, payoffs, opposition, layout }))
}

fn viable(call: &mut Call) -> Result<Value> {
    let game = constant_sum_game(call)?;
    let player = player(call, "player", &game.players)?;
    let within = non_negative(call, "within")?;
    Ok(game.moves[player]
        .picked(&tiers::tiers(game.model.view(player), call.budget())?.viable(&within)))
}
