//! Reads the arguments that built-ins of several kinds take.

use std::fmt::Display;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::{Game, GameKind, Grid, Labels, Lettered};
use crate::eval::value::needs_numbers;
use crate::eval::{Call, Parameter, Subject, Value};
use crate::math::Rational;
use crate::model::mix::Mix;

/// The kind of game that the value is or stands for.
pub fn kind_of(value: &Value, role: impl Display) -> Result<GameKind> {
    match value {
        Value::Position(_) | Value::Form(_) => Ok(GameKind::Combinatorial),
        Value::List(_) | Value::Map(_) => Ok(GameKind::Strategic),
        _ => Ok(any_game(value, role)?.kind()),
    }
}

/// A game, or a table that stands for its game.
pub fn any_game(value: &Value, role: impl Display) -> Result<Rc<Game>> {
    match value {
        Value::Game(game) => Ok(game.clone()),
        Value::List(_) | Value::Map(_) if !value.held_formulas().is_empty() => Err(needs_numbers(
            format_args!("{role} needs plain numbers, but this table has letters"),
        )),
        Value::List(_) | Value::Map(_) => {
            Ok(Rc::new(Game::Strategic(Rc::new(Grid::new(value)?.game()?))))
        }
        Value::Text(_) => Err(value
            .mismatch(role, "a game")
            .help("a game's name takes no quotes; a file is read with `load`")),
        Value::Position(_) => Err(error!(NotApplicable, "{role} cannot be {}", value.described())
            .help("`winner`, `winning_moves`, `grundy`, `value` and `solve` apply to a position")),
        _ => Err(value.mismatch(role, "a game")),
    }
}

/// The error for a first argument that is a game of another kind than `needed`.
pub fn not_applicable(call: &Call, game: &Game, needed: GameKind) -> Diagnostic {
    let hint = match game {
        Game::Lettered(game) if needed == GameKind::Strategic => {
            return call.blame(Subject, takes_no_letters(call.name(), game));
        }
        Game::Strategic(_) if needed == GameKind::Coalition => {
            "`coalitional(g)` makes a coalition game of it; `nash` and `solve` apply to it as it is"
        }
        Game::Sequential(_) if call.name() == "best_responses" => {
            "`best_response` gives a best behaviour in a sequential game"
        }
        Game::Sequential(_) if needed == GameKind::Strategic => {
            "`strategic(g)` gives its strategic form; `nash`, `subgame_perfect` and `solve` apply \
             to it as it is"
        }
        _ => what_applies(game),
    };
    let error = error!(
        NotApplicable,
        "`{}` needs a {needed} game, but `{}` is a {} game",
        call.name(),
        game.name(),
        game.kind()
    );
    call.blame(Subject, error.help(hint))
}

pub fn takes_no_letters(function: &str, game: &Lettered) -> Diagnostic {
    match game.table() {
        Some(_) => needs_numbers(format_args!("`{function}` needs numbers, but `{}` has letters", game.name)),
        None => needs_numbers(format_args!("`{function}` needs listed moves, but `{}` has an interval", game.name))
            .help("`pure_nash`, `best_responses`, `payoffs`, `regret` and `solve` apply to it; `range(from, to, step)` lists a grid"),
    }
}

pub fn what_applies(game: &Game) -> &'static str {
    match game {
        Game::Strategic(_) => "`nash`, `optimal` and `solve` apply to it",
        Game::Lettered(_) => "`pure_nash`, `nash` and `solve` apply to it",
        Game::Coalition(_) => "`worth`, `shapley`, `nucleolus`, `core` and `solve` apply to it",
        Game::Sequential(_) => "`subgame_perfect`, `nash`, `optimal` and `solve` apply to it",
    }
}

/// An argument that may be approximate, as the rational number that stands for it.
pub fn number(call: &Call, parameter: impl Parameter) -> Result<Rational> {
    call.get(parameter, |value, role| {
        value.as_rational().ok_or_else(|| value.mismatch(role, "a number"))
    })
}

pub fn positive(value: &Value, role: impl Display) -> Result<Rational> {
    match value.exact(&role)? {
        number if number.is_positive() => Ok(number.clone()),
        _ => Err(error!(BadValue, "{role} must be above 0, but it is {}", value.brief())),
    }
}

pub fn non_negative(call: &Call, parameter: impl Parameter) -> Result<Rational> {
    call.get(parameter, |value, role| match value.exact(role)? {
        number if number.is_negative() => {
            Err(error!(BadValue, "{role} cannot be negative, but it is {}", value.brief()))
        }
        number => Ok(number.clone()),
    })
}

/// Reads `within:`. Leaving it out asks for the exact answer, as 0 does.
pub fn within(call: &Call) -> Result<Option<f64>> {
    let within = call.optional("within", |value, role| match value.as_f64() {
        Some(within) if within >= 0.0 => Ok(within.min(f64::MAX).next_down().max(0.0)),
        Some(_) => Err(error!(BadValue, "{role} cannot be negative, but it is {}", value.brief())),
        None => Err(value.mismatch(role, "a number")),
    });
    Ok(within?.filter(|within| *within > 0.0))
}

/// The parameter `limit:`, which is at least 1.
pub fn limit(call: &Call) -> Result<Option<usize>> {
    positive_count(call, "limit")
}

pub fn positive_count(call: &Call, parameter: impl Parameter) -> Result<Option<usize>> {
    call.optional(parameter, |value, role| match value.count(role)? {
        0 => Err(error!(BadValue, "{role} must be at least 1")),
        limit => Ok(limit),
    })
}

/// Reads a player, who is the first if the argument is left out.
pub fn player(call: &Call, parameter: impl Parameter, players: &Labels) -> Result<usize> {
    let find = |name: &Value, _| {
        let is_margin = name.is_number() && name.as_i64().is_none();
        let hint = is_margin
            .then(|| format!("a margin is given by name; see `saddle help {}`", call.name()));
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
    let mut mix = Mix::zeros(labels.len());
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
            return find(value).map(|_| mix).map_err(|error| {
                error.help(format!("a mix is a map: `{{{}: 1/2, …}}`", labels[0].brief()))
            });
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
    let entries = value.entries(role).map_err(|error| {
        error.help(format!("give each player's part: `{{{}: …}}`", players[0].brief()))
    })?;
    let hint = value.field("mix").map(|_| "to use an equilibrium, pass its `.mix`".into());
    entries
        .keys()
        .try_for_each(|name| players.find(name, "player").map(drop))
        .map_err(|error| error.maybe_help(hint))?;
    Ok(players.iter().map(|player| entries.get(player)).collect())
}
