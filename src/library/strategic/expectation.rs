//! What a profile pays, and what could be gained by leaving it.

use itertools::Itertools;

use super::approximate::{check_best_is_clear, payoff_error, with_error};
use super::arguments::{game, mixes_of, profile};
use super::letters;
use super::{Ranking, layout};
use crate::diagnostic::{Result, error};
use crate::eval::games::{Labels, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::player;
use crate::library::shared::series::rows;
use crate::math::{Approximate, Rational};
use crate::solve::strategic::expectation;
use crate::solve::strategic::pure::Best;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("moves(g, player?)", moves).with_letters(letters::moves)
            .about("The list of a player's moves.")
            .example("assert moves([[4, 1, 0], [1, 2, 3]], \"column\") == [1, 2, 3]"),
        Builtin::new("responses(g, player?, profile?, normalize: false)", responses).with_letters(letters::responses)
            .about("`{move: expected payoff}` for one player against the others' mixes. With \
            `normalize: true` a mix may be any weights, such as how many people play each move.")
            .example("assert responses([[4, 1], [1, 2]], \"row\", {column: 2}) == {1: 1, 2: 2}"),
        Builtin::new("best_responses(g, player?, profile?, normalize: false)", best_responses).with_letters(letters::best_responses)
            .about("The moves that earn one player the most against the others' mixes. `normalize` is as \
            for `responses`.")
            .example("assert best_responses([[4, 1], [1, 2]], \"row\", {column: 1}) == [1]"),
    ]
}

fn moves(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    Ok(game.moves[player(call, "player", &game.players)?].listed())
}

fn labelled(labels: &Labels, payoffs: &[Rational], error: Option<Approximate>) -> Result<Value> {
    let values = payoffs.iter().map(|payoff| with_error(payoff, error));
    Ok(labels.paired(values.collect::<Result<Vec<_>>>()?))
}

pub fn payoffs(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let payoffs =
        expectation::payoffs(&game.model, &profile(call, "profile", &game, None)?, call.budget())?;
    labelled(&game.players, &payoffs, payoff_error(call.value("profile"), &game, None))
}

pub fn regret(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let regret =
        expectation::regret(&game.model, &profile(call, "profile", &game, None)?, call.budget())?;
    // A regret is the difference of two payoffs.
    with_error(&regret, payoff_error(call.value("profile"), &game, None).map(|error| error + error))
}

/// The player who is asked about, what each of their moves earns, and the error in that.
fn earnings(call: &Call, game: &Strategic) -> Result<(usize, Vec<Rational>, Option<Approximate>)> {
    let (player, given) = if !call.is_absent("profile") {
        (player(call, "player", &game.players)?, "profile")
    } else if let Value::Map(_) = call.value("player") {
        (0, "player")
    } else {
        let error =
            error!(Arguments, "this call of `{}` lacks the argument `profile`", call.name());
        return Err(error.help("say what the others play: `{player: mix}`"));
    };
    let normalizes = call.get("normalize", Value::truth)?;
    let field =
        call.get(given, |field, _| if normalizes { normalized(field) } else { Ok(field.clone()) })?;
    let mixes = call.get(given, |_, role| mixes_of(&field, role, game, Some(player)))?;
    let payoffs = expectation::responses(&game.model, player, &mixes, call.budget())?;
    Ok((player, payoffs, payoff_error(&field, game, Some(player))))
}

/// Scales each player's weights to add up to 1. Anything else is left for the reader of profiles.
fn normalized(profile: &Value) -> Result<Value> {
    let Value::Map(parts) = profile else { return Ok(profile.clone()) };
    let scaled = |(player, part): (&Value, &Value)| {
        let Value::Map(weights) = part else { return Ok((player.clone(), part.clone())) };
        let weights: Vec<&Rational> =
            weights.values().map(|weight| weight.exact("a weight")).try_collect()?;
        let total: Rational = weights.iter().copied().sum();
        if !total.is_positive() || weights.iter().any(|weight| weight.is_negative()) {
            let name = player.label();
            return Err(error!(
                BadMix,
                "the weights of `{name}` must be at least 0, and not all 0"
            ));
        }
        let shares = weights.into_iter().map(|weight| weight / &total);
        Ok((player.clone(), Value::map(rows(part).map(|(choice, _)| choice).zip(shares))))
    };
    Ok(Value::map(parts.iter().map(scaled).collect::<Result<Vec<_>>>()?))
}

fn responses(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let (player, payoffs, error) = earnings(call, &game)?;
    let value = labelled(&game.moves[player], &payoffs, error)?;
    Ok(if error.is_some() {
        value
    } else {
        let opposition = "against the field";
        value.with_answer(Ranking { game, player, payoffs, opposition, layout: layout::responses })
    })
}

fn best_responses(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let (player, payoffs, error) = earnings(call, &game)?;
    if let Some(error) = error {
        check_best_is_clear(&game, player, &payoffs, error)?;
    }
    Ok(game.moves[player].picked(&Best::of(payoffs.into_iter()).moves))
}
