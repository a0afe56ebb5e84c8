//! Writes a strategic game as `.game` source that reads back as the same.

use crate::model::profiles::{all_multisets, all_profiles};
use itertools::Itertools;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::games::Strategic;
use crate::library::shared::source::{check_length, literal, roster};
use crate::syntax::is_name;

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

pub fn source(name: &str, game: &Strategic) -> Result<String> {
    Ok(format!("game {name} {{\n{}}}\n", body(game)?))
}

fn body(game: &Strategic) -> Result<String> {
    let mut body = format!("  players{}\n", roster(&game.players, "")?);
    let headers: Option<Vec<Vec<String>>> =
        game.moves.iter().map(|moves| moves.iter().map(header).collect()).collect();
    if let Some([rows, columns]) = headers.as_deref() {
        return Ok(body + &payoff_table(game, rows, columns));
    }
    if game.moves.iter().all_equal() {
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
    let form = if game.model.is_zero_sum() {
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
    let mut lines =
        vec![[String::new()].into_iter().chain(columns.iter().cloned()).collect::<Vec<_>>()];
    lines.extend(rows.iter().enumerate().map(|(row, name)| {
        [name.clone()]
            .into_iter()
            .chain((0..columns.len()).map(|column| cell([row, column])))
            .collect()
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

/// Writes a map from profiles to payoffs, and a rule that looks them up.
fn payoff_lookup(game: &Strategic) -> Result<String> {
    let is_free = |name: &String| !game.players.contains(&Value::from(name.as_str()));
    let table = (0..)
        .map(|underscores| format!("outcomes{}", "_".repeat(underscores)))
        .find(is_free)
        .unwrap_or_default();
    let model = &game.model;
    let mut text = format!("  let {table} = {{\n");
    let mut entry = |profile: Vec<usize>| {
        let moves =
            Value::list(game.moves.iter().zip(&profile).map(|(moves, &choice)| &moves[choice]));
        let payoff = |player| model.payoff(player, &profile);
        let payoffs = if model.is_stored_by_counts() {
            payoff(0).into()
        } else {
            Value::list((0..profile.len()).map(payoff))
        };
        writeln!(text, "    {}: {},", moves.to_source()?, payoffs.to_source()?).ok();
        check_length(&text)
    };
    let form = if model.is_stored_by_counts() {
        let moves = model.shape()[0];
        for own in 0..moves {
            all_multisets(moves, model.players() - 1)
                .try_for_each(|others| entry([vec![own], others].concat()))?;
        }
        "symmetric "
    } else {
        all_profiles(model.shape()).try_for_each(entry)?;
        ""
    };
    Ok(text + &format!("  }}\n  {form}payoffs(...chosen) = {table}[chosen]\n"))
}
