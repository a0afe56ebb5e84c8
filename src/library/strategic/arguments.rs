//! Reads games, players, mixes and profiles from arguments, and turns answers back into values.

use std::fmt::Display;
use std::rc::Rc;

use super::approximate::made_exact;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::eval::games::{Game, Labels, Strategic};
use crate::eval::{Call, Value};
use crate::library::games::{any_game, not_applicable};
use crate::math::Rational;
use crate::model::strategic::Mix;
use crate::solve::strategic::expectation::Equilibrium;

/// The first argument.
pub fn game(call: &Call) -> Result<Rc<Strategic>> {
    match &*call.get(0, any_game)? {
        Game::Strategic(game) => Ok(game.clone()),
        other => Err(not_applicable(call, other, "a strategic game")),
    }
}

/// `instead` is a function that takes any number of players.
pub fn two_player_game(call: &Call, instead: &str) -> Result<Rc<Strategic>> {
    let game = game(call)?;
    if game.players.len() == 2 {
        return Ok(game);
    }
    let error = error!(
        NotApplicable,
        "`{}` is for two players, but `{}` has {}",
        call.name(),
        game.name,
        counted(game.players.len(), "player")
    );
    Err(call.blame(0, error.help(format!("`{instead}` takes any number of players"))))
}

pub fn constant_sum_game(call: &Call) -> Result<Rc<Strategic>> {
    constant_sum(two_player_game(call, "pure_nash")?, call.name()).map_err(|error| call.blame(0, error))
}

/// A value, in this `role`, that the function `needer` needs to be such a game.
pub fn as_constant_sum(value: &Value, role: &str, needer: &str) -> Result<Rc<Strategic>> {
    match &*any_game(value, role)? {
        Game::Strategic(game) if game.players.len() == 2 => constant_sum(game.clone(), needer),
        other => Err(error!(
            NotApplicable,
            "`{needer}` needs a strategic game of two players, but `{}` is not one",
            other.name()
        )),
    }
}

fn constant_sum(game: Rc<Strategic>, needer: &str) -> Result<Rc<Strategic>> {
    let Err(profiles) = game.model.constant_sum() else { return Ok(game) };
    let [first, second] = profiles.map(|profile| {
        format!(
            "{} at {}",
            Value::from(game.model.total_payoff(&profile)).brief(),
            game.profile_name(&profile)
        )
    });
    let error = error!(
        NotApplicable,
        "`{needer}` needs a zero-sum game, but the payoffs of `{}` add up to {first} and to {second}",
        game.name
    );
    Err(error.help("`nash` finds the equilibria of any game, and `maximin` what a player can guarantee"))
}

/// `instead` is a function that needs no symmetry.
pub fn symmetric_game(call: &Call, instead: &str) -> Result<Rc<Strategic>> {
    let game = game(call)?;
    let name = |player: usize| game.players.name(player);
    let cell = |(player, profile): (usize, Vec<usize>)| {
        let payoff = Value::from(game.model.payoff(player, &profile)).brief();
        format!("`{}` gets {payoff} at {}", name(player), game.profile_name(&profile))
    };
    let reason = match game.moves.iter().position(|moves| *moves != game.moves[0]) {
        Some(other) => format!("`{}` and `{}` have different lists of moves", name(0), name(other)),
        None => match game.model.asymmetry() {
            Some(cells) => cells.map(cell).join(" and "),
            None => return Ok(game),
        },
    };
    let error =
        error!(NotApplicable, "`{}` needs a symmetric game, but in `{}`, {reason}", call.name(), game.name);
    let hint = match call.value(0) {
        Value::List(_) | Value::Map(_) => {
            "a bare table stands for a zero-sum game; declare `game g { symmetric payoffs = … }`".into()
        }
        _ => format!("`{instead}` needs no symmetry"),
    };
    Err(call.blame(0, error.help(hint)))
}

/// The first player, where the argument is left out.
pub fn player(call: &Call, parameter: usize, players: &Labels) -> Result<usize> {
    let find = |name: &Value, _| {
        let is_margin = name.is_number() && name.as_i64().is_none();
        let hint = is_margin.then(|| format!("a margin is given by name; see `saddle help {}`", call.name()));
        players.find(name, "player").map_err(|error| error.maybe_help(hint))
    };
    Ok(call.optional(parameter, find)?.unwrap_or(0))
}

/// A map from label to probability, or a bare label. `find` gives a label's place.
pub fn distribution(
    value: &Value,
    labels: &Labels,
    whose: &str,
    find: impl Fn(&Value) -> Result<usize>,
) -> Result<Mix> {
    let mut mix = vec![Rational::ZERO; labels.len()];
    match value {
        Value::Map(shares) if !labels.contains(value) => {
            for (label, share) in shares.iter() {
                let share = share.exact(format_args!("the probability of `{}`", label.label()))?;
                if share.is_negative() {
                    return Err(error!(
                        BadMix,
                        "in {whose}, `{}` has the negative probability {}",
                        label.label(),
                        Value::from(share).brief()
                    ));
                }
                mix[find(label)?] = share.clone();
            }
        }
        Value::List(_) if !labels.contains(value) => {
            return find(value)
                .map(|_| mix)
                .map_err(|error| error.help(format!("a mix is a map: `{{{}: 1/2, …}}`", labels[0].brief())));
        }
        _ => mix[find(value)?] = Rational::ONE,
    }
    match mix.iter().sum::<Rational>() {
        total if total.is_one() => Ok(mix),
        total => Err(error!(
            BadMix,
            "the probabilities in {whose} add up to {}, not 1",
            Value::from(&total).brief()
        )
        .maybe_help(
            ((total - Rational::ONE).abs() <= Rational::new(1, 50))
                .then(|| "decimals are exact, so write a third as `1/3`".into()),
        )),
    }
}

/// What a map from player to something holds for each, in the game's order.
pub fn per_player<'a>(
    value: &'a Value,
    role: impl Display,
    players: &Labels,
) -> Result<Vec<Option<&'a Value>>> {
    let entries = value
        .entries(role)
        .map_err(|error| error.help(format!("give each player's part: `{{{}: …}}`", players[0].brief())))?;
    let hint = value.field("mix").map(|_| "to use an equilibrium, pass its `.mix`".into());
    entries
        .keys()
        .try_for_each(|name| players.find(name, "player").map(drop))
        .map_err(|error| error.maybe_help(hint))?;
    Ok(players.iter().map(|player| entries.get(player)).collect())
}

/// The mix of `ignored` may be left out. Approximate mixes are read as exact ones nearby, for which
/// the answer must allow through `Blur`.
pub fn profile(call: &Call, parameter: usize, game: &Strategic, ignored: Option<usize>) -> Result<Vec<Mix>> {
    call.get(parameter, |value, role| {
        let mix = |(player, given): (usize, Option<&Value>)| match given {
            Some(given) => {
                let whose = format!("the mix of `{}`", game.players.name(player));
                distribution(&made_exact(given, &whose)?, &game.moves[player], &whose, |label| {
                    game.find_move(player, label)
                })
            }
            None if ignored == Some(player) => {
                distribution(&game.moves[player][0], &game.moves[player], "", |_| Ok(0))
            }
            None => {
                Err(error!(Missing, "this profile does not say what `{}` plays", game.players.name(player)))
            }
        };
        per_player(value, role, &game.players)?.into_iter().enumerate().map(mix).collect()
    })
}

/// The parameter `limit:`, which is at least 1.
pub fn limit(call: &Call, parameter: usize) -> Result<Option<usize>> {
    call.optional(parameter, |value, role| match value.count(role)? {
        0 => Err(error!(BadValue, "{role} must be at least 1")),
        limit => Ok(limit),
    })
}

pub fn profile_value(game: &Strategic, mixes: &[Mix]) -> Value {
    game.players.paired(game.moves.iter().zip(mixes).map(|(moves, mix)| moves.paired(mix)))
}

pub fn pure_profile_value(game: &Strategic, profile: &[usize]) -> Value {
    game.players.paired(game.moves.iter().zip(profile).map(|(moves, &choice)| &moves[choice]))
}

pub fn equilibrium_value(game: &Strategic, equilibrium: &Equilibrium) -> Value {
    Value::map([
        ("mix", profile_value(game, &equilibrium.mixes)),
        ("payoffs", game.players.paired(&equilibrium.payoffs)),
    ])
}

/// Refuses a list of `count` results that would hold too many entries in all.
pub fn check_result_size(count: usize, entries_each: usize, what: &str) -> Result<()> {
    if count.saturating_mul(entries_each) <= crate::eval::limits::MAX_ITEMS {
        return Ok(());
    }
    Err(error!(TooLarge, "there are {} {what}, too many to list", crate::diagnostic::wording::grouped(count)))
}
