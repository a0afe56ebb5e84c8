//! What a profile pays, and each player's best replies to it.

use itertools::Itertools;

use super::arguments::game;
use crate::diagnostic::{Code, Result, error};
use crate::eval::games::{Lettered, Moves};
use crate::eval::value::needs_numbers;
use crate::eval::{Call, Machine, Subject, Value};
use crate::library::shared::arguments::{per_player, player, takes_no_letters};
use crate::library::shared::letters::{Teller, continuum, unbounded};
use crate::math::algebra::{Decided, Formula, Signs};
use crate::model::formulas::{Lottery, Move};
use crate::solve::strategic::letters::found::Found;
use crate::solve::strategic::letters::intervals::{Pieces, most, with_pieces};
use crate::solve::strategic::letters::pure;

/// Reads a profile, in which the part of `ignored` may be left out.
pub fn profile(
    call: &Call,
    parameter: &str,
    game: &Lettered,
    ignored: Option<usize>,
) -> Result<Vec<Lottery>> {
    let teller = Teller::new(call.letters(), &game.players);
    let scales = ignored.is_some() && call.get("normalize", Value::truth)?;
    let part = |(player, given): (usize, Option<&Value>)| {
        let (name, moves) = (game.players.name(player), &game.moves[player]);
        let whose =
            format!("the {} of `{name}`", if moves.labels().is_some() { "mix" } else { "move" });
        match given {
            _ if ignored == Some(player) => Ok(Lottery::new()),
            Some(Value::Map(weights)) if scales => {
                let total: Formula =
                    weights.values().map(|weight| weight.formula("a weight")).sum::<Result<_>>()?;
                if !teller.letters.is(&total, Signs::POSITIVE)? {
                    return Err(error!(
                        BadMix,
                        "the weights of `{name}` must be at least 0, and not all 0"
                    ));
                }
                let share = |weight: &Value| {
                    Value::of_formula(
                        weight.as_formula().unwrap_or(Formula::ZERO) / &total,
                        &teller.letters,
                    )
                };
                teller.lottery(
                    &Value::map(weights.iter().map(|(label, weight)| (label, share(weight)))),
                    moves,
                    &whose,
                )
            }
            Some(given @ Value::Approximate(_)) if let Some(near) = given.as_rational() => {
                teller.lottery(&near.into(), moves, &whose)
            }
            Some(given) => teller.lottery(given, moves, &whose),
            None => Err(error!(Missing, "this profile does not say what `{name}` plays")),
        }
    };
    call.get(parameter, |value, role| {
        per_player(value, role, &game.players)?.into_iter().enumerate().map(part).collect()
    })
}

/// An irrational equilibrium gives such moves.
fn has_approximate_move(call: &Call) -> bool {
    let profiles = ["profile", "player"].into_iter().filter(|&parameter| call.takes(parameter));
    let is_approximate = |own: &Value| matches!(own, Value::Approximate(_));
    profiles.map(|parameter| call.value(parameter)).any(|profile| match profile {
        Value::Map(moves) => moves.values().any(is_approximate),
        Value::List(moves) => moves.iter().any(is_approximate),
        _ => false,
    })
}

fn as_precise_as_profile(call: &Call, answer: Value) -> Result<Value> {
    if has_approximate_move(call) { approximate(&answer) } else { Ok(answer) }
}

fn approximate(answer: &Value) -> Result<Value> {
    match answer {
        Value::Number(number) => Value::approximate(number.to_f64()),
        Value::Formula(_) => Err(needs_numbers("an approximate move cannot be used with letters")),
        Value::List(items) => items.iter().map(approximate).try_collect().map(Value::from_items),
        Value::Map(map) => {
            let values: Vec<Value> = map.values().map(approximate).try_collect()?;
            Ok(Value::map(map.keys().zip(values)))
        }
        _ => Ok(answer.clone()),
    }
}

pub fn expected(
    game: &Lettered,
    profile: &[Lottery],
    machine: &mut Machine,
) -> Result<Vec<Formula>> {
    let mut totals = vec![Formula::ZERO; profile.len()];
    for outcome in profile.iter().map(|lottery| lottery.iter()).multi_cartesian_product() {
        machine.budget.check()?;
        let chance = outcome.iter().fold(Formula::ONE, |chance, (_, share)| chance * share);
        let payoffs =
            game.payoffs(&outcome.iter().map(|(own, _)| own.clone()).collect_vec(), machine)?;
        totals
            .iter_mut()
            .zip(payoffs)
            .for_each(|(total, payoff)| *total = &*total + payoff * &chance);
    }
    Ok(totals)
}

/// What the player expects from one move, against the others' parts of the profile.
pub fn earning(
    game: &Lettered,
    profile: &[Lottery],
    player: usize,
    own: &Move,
    machine: &mut Machine,
) -> Result<Formula> {
    let mut profile = profile.to_vec();
    profile[player] = vec![(own.clone(), Formula::ONE)];
    Ok(expected(game, &profile, machine)?.swap_remove(player))
}

pub fn earnings(
    game: &Lettered,
    profile: &[Lottery],
    player: usize,
    machine: &mut Machine,
) -> Result<Vec<Formula>> {
    let count = game.moves[player].labels().map_or(0, |labels| labels.len());
    (0..count).map(|place| earning(game, profile, player, &Move::Listed(place), machine)).collect()
}

pub fn payoffs(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let profile = profile(call, "profile", &game, None)?;
    let earned = expected(&game, &profile, call.machine)?;
    as_precise_as_profile(
        call,
        Teller::new(call.letters(), &game.players).values(&game.players, &earned)?,
    )
}

/// What each player gets, and the least upper bound of what they could.
pub fn prospects(
    game: &Lettered,
    profile: &[Lottery],
    machine: &mut Machine,
) -> Result<Vec<[Formula; 2]>> {
    let earned = expected(game, profile, machine)?;
    let prospect = |(player, (earned, choice)): (usize, (Formula, _))| {
        let mut earning = |own: &Move| earning(game, profile, player, own, machine);
        let best = most(&game.letters, &choice, &mut earning).or_else(|error| {
            // The best move is no formula, but the profile's own may be that move.
            let gains = |cut: Pieces<Formula>| Ok(cut.exceed(&earned)?);
            let is_best = error.code == Code::Irrational
                && !with_pieces(&game.letters, &[choice], |own| earning(&own[0]), gains)?;
            if is_best { Ok(Some(earned.clone())) } else { Err(error) }
        })?;
        Ok([earned, best.ok_or_else(|| unbounded(&game.players.name(player)))?])
    };
    earned.into_iter().zip(game.choices()).enumerate().map(prospect).collect()
}

pub fn regret(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let profile = profile(call, "profile", &game, None)?;
    let gains = prospects(&game, &profile, call.machine)?
        .into_iter()
        .map(|[earned, best]| best - earned)
        .collect_vec();
    let most = &gains[game.letters.greatest(&gains)?];
    as_precise_as_profile(call, Teller::new(call.letters(), &game.players).value(most)?)
}

/// The player who is asked about, and what the others play.
fn field(call: &Call, game: &Lettered) -> Result<(usize, Vec<Lottery>)> {
    let (player, parameter) = match (call.is_absent("profile"), call.value("player")) {
        (false, _) => (player(call, "player", &game.players)?, "profile"),
        (true, Value::Map(_)) => (0, "player"),
        _ => {
            let error =
                error!(Arguments, "this call of `{}` lacks the argument `profile`", call.name());
            return Err(error.help("say what the others play: `{player: mix}`"));
        }
    };
    Ok((player, profile(call, parameter, game, Some(player))?))
}

pub fn responses(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let (player, profile) = field(call, &game)?;
    let labels = game.moves[player]
        .labels()
        .ok_or_else(|| call.blame(Subject, takes_no_letters(call.name(), &game)))?;
    let earned = earnings(&game, &profile, player, call.machine)?;
    as_precise_as_profile(call, Teller::new(call.letters(), &game.players).values(labels, &earned)?)
}

pub fn best_moves(
    game: &Lettered,
    profile: &[Lottery],
    player: usize,
    machine: &mut Machine,
) -> Result<Found> {
    Ok(sought_moves(game, profile, player, machine)??)
}

/// The best moves, where the outer error is a fault of the rule.
pub fn sought_moves(
    game: &Lettered,
    profile: &[Lottery],
    player: usize,
    machine: &mut Machine,
) -> Result<Decided<Found>> {
    if let Moves::Listed(_) = game.moves[player] {
        let (_, best) = pure::best(&earnings(game, profile, player, machine)?, &game.letters)?;
        let points = best.into_iter().map(|place| vec![Move::Listed(place)]).collect();
        return Ok(Ok(Found { points, continua: Vec::new() }));
    }
    let payoff = |own: &[Move]| earning(game, profile, player, &own[0], machine);
    with_pieces(&game.letters, &game.choices()[player..=player], payoff, |cut| {
        Ok(cut.best_replies())
    })
}

pub fn best_responses(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let (player, profile) = field(call, &game)?;
    let found = best_moves(&game, &profile, player, call.machine)?;
    if !found.continua.is_empty() {
        return Err(continuum("best responses", &found.descriptions()));
    }
    let teller = Teller::new(call.letters(), &game.players);
    let moves: Vec<Value> = found
        .points
        .iter()
        .map(|own| teller.move_value(&game.moves[player], &own[0]))
        .try_collect()?;
    match game.moves[player] {
        Moves::Real(_) => as_precise_as_profile(call, Value::list(moves)),
        // A tie between listed moves cannot be told from a near miss.
        Moves::Listed(_) if has_approximate_move(call) => {
            Err(error!(Approximate, "an approximate move cannot tell which listed moves are best")
                .help("`responses` gives what each of them earns"))
        }
        Moves::Listed(_) => Ok(Value::list(moves)),
    }
}
