//! Writes a game or a value as `.game` source that reads back as the same.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::{Coalitional, Game, Labels, Strategic};
use crate::eval::limits::{MAX_TEXT_BYTES, text_too_long};
use crate::eval::value::key_source;
use crate::math::Rational;
use crate::model::coalition::{CoalitionGame, members};
use crate::model::profiles::{next_multiset, next_profile};
use crate::syntax::is_name;

/// Defines `name`, which must be a valid one.
pub fn definition(name: &str, value: &Value) -> Result<String> {
    match value {
        Value::Game(game) => match &**game {
            Game::Strategic(game) => Ok(format!("game {name} {{\n{}}}\n", strategic(game)?)),
            Game::Coalition(game) => coalition(name, game),
            Game::Sequential(_) => Err(error!(NotApplicable, "a sequential game cannot be saved as source")
                .help("save it as `.efg`, which `load` reads back")),
        },
        _ if value.summary().has_opaque || value.summary().has_approximate => Err(error!(
            WrongType,
            "only a game or exact data can be saved as source, but this is {}",
            value.described()
        )),
        _ => Ok(format!("let {name} = {}\n", value.to_source()?)),
    }
}

fn literal(labels: &Labels) -> Result<String> {
    Value::list(labels.iter()).to_source()
}

/// What follows `players` or `moves`. Labels are listed where they can be, and computed otherwise.
fn roster(labels: &Labels, separator: &str) -> Result<String> {
    let listed = |label: &Value| match label {
        Value::Text(text) if text.as_str() != "beats" => Some(key_source(text)),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    Ok(match labels.iter().map(listed).collect::<Option<Vec<_>>>() {
        Some(listed) => format!("{separator} {}", listed.join(", ")),
        None => format!(" = {}", literal(labels)?),
    })
}

/// The label as a table's header, if it reads back as itself there.
fn header(label: &Value) -> Option<String> {
    let is_plain = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.trim() == text
            && text.chars().all(|c| c.is_alphanumeric() || " .-'_".contains(c))
    };
    match label {
        Value::Text(text) if is_name(text) || is_plain(text) => Some(text.to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn strategic(game: &Strategic) -> Result<String> {
    let mut body = format!("  players{}\n", roster(&game.players, "")?);
    let headers: Option<Vec<Vec<String>>> =
        game.moves.iter().map(|moves| moves.iter().map(header).collect()).collect();
    if let Some([rows, columns]) = headers.as_deref() {
        return Ok(body + &payoff_table(game, rows, columns));
    }
    if game.moves.iter().all(|moves| *moves == game.moves[0]) {
        body += &format!("  moves = {}\n", literal(&game.moves[0])?);
    } else {
        for (player, moves) in game.players.iter().zip(&game.moves) {
            if !matches!(player, Value::Text(_) | Value::Number(_)) {
                return Err(error!(
                    WrongType,
                    "the player {} cannot be named in a `moves` clause",
                    player.brief()
                ));
            }
            body += &format!("  moves {} = {}\n", player.to_source()?, literal(moves)?);
        }
    }
    Ok(body + &payoff_lookup(game)?)
}

fn payoff_table(game: &Strategic, rows: &[String], columns: &[String]) -> String {
    let is_zero_sum = game.model.constant_sum().is_ok_and(|total| total.is_zero());
    let form = if is_zero_sum {
        "zero_sum "
    } else if game.is_symmetric() {
        "symmetric "
    } else {
        ""
    };
    let cell = |profile: [usize; 2]| match form {
        "" => format!("{}, {}", game.model.payoff(0, &profile), game.model.payoff(1, &profile)),
        _ => game.model.payoff(0, &profile).to_string(),
    };
    let mut lines = vec![[String::new()].into_iter().chain(columns.iter().cloned()).collect::<Vec<_>>()];
    lines.extend(rows.iter().enumerate().map(|(row, name)| {
        [name.clone()].into_iter().chain((0..columns.len()).map(|column| cell([row, column]))).collect()
    }));
    let widths: Vec<usize> = (0..=columns.len())
        .map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0))
        .collect();
    let mut text = format!("  {form}payoffs\n");
    for line in lines {
        text += "    |";
        for (cell, width) in line.iter().zip(&widths) {
            write!(text, " {cell}{} |", " ".repeat(width - cell.width())).ok();
        }
        text.push('\n');
    }
    text
}

/// A map from profiles to payoffs, and a rule that looks them up.
fn payoff_lookup(game: &Strategic) -> Result<String> {
    let is_free = |name: &String| !game.players.contains(&Value::from(name.as_str()));
    let table = (0..)
        .map(|underscores| format!("outcomes{}", "_".repeat(underscores)))
        .find(is_free)
        .unwrap_or_default();
    let (model, mut text) = (&game.model, format!("  let {table} = {{\n"));
    let (by_counts, mut profile) = (model.is_stored_by_counts(), vec![0; model.players()]);
    loop {
        let moves = Value::list(game.moves.iter().zip(&profile).map(|(moves, &choice)| &moves[choice]));
        let payoffs = if by_counts {
            model.payoff(0, &profile).into()
        } else {
            Value::list((0..model.players()).map(|player| model.payoff(player, &profile)))
        };
        writeln!(text, "    {}: {},", moves.to_source()?, payoffs.to_source()?).ok();
        check_length(&text)?;
        let has_next = match by_counts {
            true if next_multiset(&mut profile[1..], model.shape()[0]) => true,
            true => {
                profile[1..].fill(0);
                next_profile(&mut profile[..1], &model.shape()[..1])
            }
            false => next_profile(&mut profile, model.shape()),
        };
        if !has_next {
            return Ok(text
                + &format!(
                    "  }}\n  {}payoffs(...chosen) = {table}[chosen]\n",
                    if by_counts { "symmetric " } else { "" }
                ));
        }
    }
}

fn check_length(text: &str) -> Result<()> {
    if text.len() > MAX_TEXT_BYTES { Err(text_too_long()) } else { Ok(()) }
}

/// A game with a rule must have had its model built.
fn coalition(name: &str, game: &Coalitional) -> Result<String> {
    let call = |function: &str, numbers: &[Rational], last: &Rational| {
        Ok(format!("let {name} = {function}({}, {last})\n", game.players.paired(numbers).to_source()?))
    };
    let table = match game.known_model().ok_or_else(|| game.too_many_players())? {
        CoalitionGame::Voting(voting) => return call("voting", &voting.weights, &voting.quota),
        CoalitionGame::Bankruptcy(bankruptcy) => {
            return call("bankruptcy", &bankruptcy.claims, &bankruptcy.estate);
        }
        CoalitionGame::Table(table) => table,
    };
    let mut text = format!("game {name} {{\n  players{}\n", roster(&game.players, "")?);
    let mut masks = Vec::from_iter(1..=table.everyone());
    masks.sort_by_key(|mask| mask.count_ones());
    for mask in masks {
        let set = game.coalition_value(&Vec::from_iter(members(mask))).to_source()?;
        writeln!(
            text,
            "  {} {set} = {}",
            if game.is_cost { "cost" } else { "coalition" },
            game.signed(&table.worths()[mask])
        )
        .ok();
        check_length(&text)?;
    }
    Ok(text + "}\n")
}
