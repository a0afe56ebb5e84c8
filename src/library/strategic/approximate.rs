//! Reads approximate probabilities from arguments, and bounds the answers that rest on them.

use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::math::decimal::{power_of_ten, significant};
use crate::math::{Approximate, Rational};
use crate::solve::strategic::equilibrium::within;
use itertools::Itertools;
use std::ops::Add;

/// The power of ten by which approximate probabilities may miss adding up to 1.
const SLACK: i64 = -9;

/// Makes approximate probabilities exact, and scales them to add up to 1. Any other value is kept.
pub fn made_exact(mix: &Value, whose: &str) -> Result<Value> {
    let shares = match mix {
        Value::Map(shares)
            if mix.summary().has_approximate
                && shares.values().all(|share| share.as_f64().is_some()) =>
        {
            shares
        }
        _ => return Ok(mix.clone()),
    };
    let exact = |share: &Value| match (share.as_rational().unwrap_or_default(), share) {
        (noise, Value::Approximate(_)) if noise.is_negative() && noise > -power_of_ten(SLACK) => {
            Rational::ZERO
        }
        (share, _) => share,
    };
    let total: Rational = shares.values().map(exact).sum();
    if (&total - Rational::ONE).abs() > power_of_ten(SLACK) {
        return Err(error!(
            BadMix,
            "the probabilities in {whose} add up to ≈{}, not 1",
            significant(&total, 12)
        ));
    }
    Ok(Value::map(shares.iter().map(|(choice, share)| (choice, exact(share) / &total))))
}

/// What must be added to a payoff of the exact profile that stands in for this one: zero, with a
/// bound. An exact profile has no error, and the mix of `ignored` does not count.
pub fn payoff_error(
    profile: &Value,
    game: &Strategic,
    ignored: Option<usize>,
) -> Option<Approximate> {
    let mixes = profile.entries("a profile").ok()?.iter();
    let counted =
        mixes.filter(|(player, _)| ignored.is_none_or(|own| game.players[own] != **player));
    let shares =
        counted.filter_map(|(_, mix)| mix.entries("a mix").ok()).flat_map(|mix| mix.values());
    let errors = shares.filter_map(|share| match share {
        Value::Approximate(share) => Some(Approximate::within(0.0, share.bound)),
        _ => None,
    });
    // Scaling at most doubles a mix's error, and moving a probability of d changes it by 2d.
    Some(errors.reduce(Add::add)? * Approximate::from(&game.model.payoff_range()))
}

pub fn with_error(number: &Rational, error: Option<Approximate>) -> Result<Value> {
    error.map_or_else(|| Ok(number.into()), |error| within(number, error.bound).try_into())
}

/// Refuses to name the best of a player's moves unless it leads by more than the error.
pub fn check_best_is_clear(
    game: &Strategic,
    player: usize,
    payoffs: &[Rational],
    error: Approximate,
) -> Result<()> {
    let margin = (error + error).known_bound().and_then(Rational::from_float);
    let margin = margin.unwrap_or_else(|| game.model.payoff_range() * power_of_ten(SLACK));
    let threshold = payoffs.iter().max().cloned().unwrap_or_default() - margin;
    let contenders = payoffs.iter().positions(|payoff| *payoff >= threshold);
    let Some((first, second)) =
        contenders.map(|choice| game.moves[player].name(choice)).next_tuple()
    else {
        return Ok(());
    };
    let error = error!(
        Approximate,
        "approximate probabilities cannot tell whether `{first}` and `{second}` tie as best \
         responses"
    );
    Err(error.help("`responses` gives what each move earns, to compare with `near`"))
}
