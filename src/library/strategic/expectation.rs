//! What a profile pays, and what could be gained by leaving it.

use std::rc::Rc;

use super::approximate::Blur;
use super::arguments::{game, profile};
use super::layout as layouts;
use crate::diagnostic::{Result, error};
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::player;
use crate::math::Rational;
use crate::solve::strategic::expectation;
use crate::solve::strategic::pure::Best;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("moves(g, player?)", moves)
            .about("The list of a player's moves.")
            .example("assert moves([[4, 1, 0], [1, 2, 3]], \"column\") == [1, 2, 3]"),
        Builtin::new("responses(g, player?, profile?)", payoff_of_each_move)
            .about("`{move: expected payoff}` for one player against the others' mixes.")
            .example("assert responses([[4, 1], [1, 2]], \"row\", {column: 2}) == {1: 1, 2: 2}"),
        Builtin::new("best_responses(g, player?, profile?)", best_responses)
            .about("The moves that earn one player the most against the others' mixes.")
            .example("assert best_responses([[4, 1], [1, 2]], \"row\", {column: 1}) == [1]"),
    ]
}

fn moves(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    Ok(Value::list(game.moves[player(call, 1, &game.players)?].iter()))
}

pub fn payoffs(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let payoffs = expectation::payoffs(&game.model, &profile(call, 1, &game, None)?, call.budget())?;
    Ok(game.players.paired(Blur::of(call.value(1), &game, None).values(&payoffs)?))
}

fn responses(call: &Call) -> Result<(Rc<Strategic>, usize, Vec<Rational>, Blur)> {
    let game = game(call)?;
    let (player, given) = match (call.value(1), call.is_absent(2)) {
        (_, false) => (player(call, 1, &game.players)?, 2),
        (Value::Map(_), true) => (0, 1),
        _ => {
            return Err(error!(Arguments, "this call of `{}` lacks the argument `profile`", call.name())
                .help("say what the others play: `{player: mix}`"));
        }
    };
    let payoffs = expectation::responses(
        &game.model,
        player,
        &profile(call, given, &game, Some(player))?,
        call.budget(),
    )?;
    let blur = Blur::of(call.value(given), &game, Some(player));
    Ok((game, player, payoffs, blur))
}

fn payoff_of_each_move(call: &mut Call) -> Result<Value> {
    let (game, player, payoffs, blur) = responses(call)?;
    if !matches!(blur, Blur::Exact) {
        return Ok(game.moves[player].paired(blur.values(&payoffs)?));
    }
    Ok(game.moves[player]
        .paired(&payoffs)
        .shown_as(move |_| layouts::responses(&game.players.name(player), &game.moves[player], &payoffs)))
}

fn best_responses(call: &mut Call) -> Result<Value> {
    let (game, player, payoffs, blur) = responses(call)?;
    blur.check_best_is_clear(&game, player, &payoffs)?;
    Ok(game.moves[player].picked(&Best::of(payoffs.into_iter()).moves))
}

pub fn regret(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let regret = expectation::regret(&game.model, &profile(call, 1, &game, None)?, call.budget())?;
    Blur::of(call.value(1), &game, None).doubled().value(&regret)
}
