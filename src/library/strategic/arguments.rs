//! Reads games, players, mixes and profiles from arguments, and turns answers back into values.

use std::rc::Rc;

use super::approximate::made_exact;
use crate::diagnostic::wording::{counted, grouped};
use crate::diagnostic::{Result, error};
use crate::eval::games::{Game, GameKind, Grid, Strategic};
use crate::eval::limits::MAX_ITEMS;
use crate::eval::{Call, Role, Subject, Value};
use crate::library::shared::arguments::{
    any_game, distribution, not_applicable, per_player, takes_no_letters,
};
use crate::model::mix::Mix;

/// Reads the first argument.
pub fn game(call: &Call) -> Result<Rc<Strategic>> {
    if let table @ (Value::List(_) | Value::Map(_)) = call.value(Subject)
        && call.has_decimals
        && table.held_formulas().is_empty()
    {
        return call
            .get(Subject, |table, _| Ok(Grid::new(table)?.game()?.with_decimals(true).into()));
    }
    match &*call.get(Subject, any_game)? {
        Game::Strategic(game) => Ok(game.clone()),
        other => Err(not_applicable(call, other, GameKind::Strategic)),
    }
}

pub fn as_game(value: &Value) -> Option<&Strategic> {
    let Value::Game(game) = value else { return None };
    if let Game::Strategic(game) = &**game { Some(game) } else { None }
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
    Err(call.blame(Subject, error.help(format!("`{instead}` takes any number of players"))))
}

pub fn constant_sum_game(call: &Call) -> Result<Rc<Strategic>> {
    constant_sum(two_player_game(call, "pure_nash")?, call.name())
        .map_err(|error| call.blame(Subject, error))
}

/// Reads a value that the function `needer` needs to be a two-player game of constant sum.
pub fn as_constant_sum(value: &Value, role: &str, needer: &str) -> Result<Rc<Strategic>> {
    match &*any_game(value, role)? {
        Game::Strategic(game) if game.players.len() == 2 => constant_sum(game.clone(), needer),
        Game::Lettered(game) => Err(takes_no_letters(needer, game)),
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
        "`{needer}` needs a zero-sum game, but the payoffs of `{}` add up to {first} and to \
         {second}",
        game.name
    );
    Err(error
        .help("`nash` finds the equilibria of any game, and `maximin` what a player can guarantee"))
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
    let error = error!(
        NotApplicable,
        "`{}` needs a symmetric game, but in `{}`, {reason}",
        call.name(),
        game.name
    );
    let hint = match call.value(Subject) {
        Value::List(_) | Value::Map(_) if game.model.is_zero_sum() => {
            "a table of single numbers stands for a zero-sum game; declare `game g { symmetric \
             payoffs = … }`"
                .into()
        }
        _ => format!("`{instead}` needs no symmetry"),
    };
    Err(call.blame(Subject, error.help(hint)))
}

/// Reads a profile, in which the mix of `ignored` may be left out. Approximate mixes are read as
/// exact ones nearby, so an answer must allow for their `payoff_error`.
pub fn profile(
    call: &Call,
    parameter: &str,
    game: &Strategic,
    ignored: Option<usize>,
) -> Result<Vec<Mix>> {
    call.get(parameter, |value, role| mixes_of(value, role, game, ignored))
}

pub fn mixes_of(
    profile: &Value,
    role: Role,
    game: &Strategic,
    ignored: Option<usize>,
) -> Result<Vec<Mix>> {
    let mix = |(player, given): (usize, Option<&Value>)| {
        let name = game.players.name(player);
        match given {
            Some(given) => {
                let whose = format!("the mix of `{name}`");
                let find = |label: &Value| game.find_move(player, label);
                distribution(&made_exact(given, &whose)?, &game.moves[player], &whose, find)
            }
            None if ignored == Some(player) => Ok(Mix::pure(0, game.moves[player].len())),
            None => Err(error!(Missing, "this profile does not say what `{name}` plays")),
        }
    };
    per_player(profile, role, &game.players)?.into_iter().enumerate().map(mix).collect()
}

pub fn profile_value(game: &Strategic, mixes: &[Mix]) -> Value {
    game.players.paired(game.moves.iter().zip(mixes).map(|(moves, mix)| moves.paired(mix)))
}

pub fn pure_profile_value(game: &Strategic, profile: &[usize]) -> Value {
    game.players.paired(game.moves.iter().zip(profile).map(|(moves, &choice)| &moves[choice]))
}

/// Refuses a list of `count` results that would hold too many entries in all.
pub fn check_result_size(count: usize, entries_each: usize, what: &str) -> Result<()> {
    if count.saturating_mul(entries_each) <= MAX_ITEMS {
        return Ok(());
    }
    Err(error!(TooLarge, "there are {} {what}, too many to list", grouped(count)))
}
