//! How a game with letters or intervals is printed.

use itertools::Itertools;

use super::equilibria::certain;
use super::replies::sought_moves;
use crate::diagnostic::Result;
use crate::diagnostic::wording::counted;
use crate::document::{Cell, Document};
use crate::eval::games::{Lettered, Moves};
use crate::eval::{Machine, Value};
use crate::library::shared::letters::{Teller, printed};
use crate::library::shared::lines::{self, AnyMoves};
use crate::math::algebra::Formula;
use crate::model::formulas::Move;
use crate::render::{MOST_ROWS, left_out};

pub fn game(game: &Lettered) -> Document {
    let (players, letters) = (&game.players, &game.letters);
    let title =
        Document::default().heading(format!("{}: {}", game.name, counted(players.len(), "player")));
    let teller = Teller::new(letters.clone(), &game.players);
    let Some(table) = game.table() else {
        let row = |(name, (moves, choice)): (String, (&Moves, String))| {
            [name, choice, teller.range_words(moves)].map(Cell::text).to_vec()
        };
        let names = game.choices().into_iter().map(|choice| choice.name);
        return title.table(
            ["player", "chooses", "in"],
            players.names().zip(game.moves.iter().zip(names)).map(row),
        );
    };
    let name =
        |player: usize, place: usize| teller.move_words(&game.moves[player], &Move::Listed(place));
    let key = format!("Payoffs to {}.", players.names().join(", then "));
    let cell = |profile: &[usize]| {
        Cell::text(table.cell(profile).iter().map(|payoff| teller.words(payoff)).join(", "))
    };
    if let [rows, columns] = table.shape[..] {
        let header = [players.names().join(" \\ ")]
            .into_iter()
            .chain((0..columns).map(|column| name(1, column)));
        let line = |row| {
            [Cell::text(name(0, row))]
                .into_iter()
                .chain((0..columns).map(|column| cell(&[row, column])))
                .collect()
        };
        return left_out(
            title.table(header, (0..rows.min(MOST_ROWS)).map(line)),
            rows,
            MOST_ROWS,
            "rows",
        )
        .caption(key);
    }
    let line = |profile: Vec<usize>| {
        profile
            .iter()
            .enumerate()
            .map(|(player, &place)| Cell::text(name(player, place)))
            .chain([cell(&profile)])
            .collect()
    };
    let cells = title.table(
        players.names().chain(["payoffs".into()]),
        table.profiles().take(MOST_ROWS).map(line),
    );
    left_out(cells, table.cells.len(), MOST_ROWS, "cells").caption(key)
}

/// The equations of a case leave it as it was written, so that a report shows it once.
pub fn game_throughout(lettered: &Lettered) -> Document {
    lettered.letters.under_givens(|| game(lettered))
}

/// `{player: move}`
pub fn profile(game: &Lettered, profile: &[Move]) -> Result<Value> {
    let teller = Teller::new(game.letters.clone(), &game.players);
    let moves = game.moves.iter().zip(profile).map(|(moves, own)| teller.move_value(moves, own));
    Ok(game.players.paired(moves.collect::<Result<Vec<_>>>()?))
}

pub fn profile_header(game: &Lettered) -> impl Iterator<Item = String> {
    game.players.names().chain(["payoffs".into()])
}

pub fn profile_row(game: &Lettered, profile: &[Move], payoffs: &[Formula]) -> Vec<Cell> {
    let teller = Teller::new(game.letters.clone(), &game.players);
    let moves = game.moves.iter().zip(profile).map(|(moves, own)| teller.move_words(moves, own));
    let payoffs = payoffs.iter().map(|payoff| teller.words(payoff)).join(", ");
    moves.chain([payoffs]).map(Cell::text).collect()
}

/// The list of `{player: move}`, laid out as a table with the payoffs, which `closing` ends.
pub fn profiles(
    game: &Lettered,
    profiles: &[Vec<Move>],
    machine: &mut Machine,
    closing: impl FnOnce(Document, &Value) -> Document,
) -> Result<Value> {
    let (mut values, mut facts, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for moves in profiles {
        values.push(profile(game, moves)?);
        let payoffs = game.payoffs(moves, machine)?;
        let paid = payoffs.iter().map(|payoff| Value::of_formula(payoff.clone(), &game.letters));
        facts.push(Value::list(values.last().cloned().into_iter().chain(paid)));
        rows.push(profile_row(game, moves, &payoffs));
    }
    let value = Value::list(values);
    let document = closing(Document::default().table(profile_header(game), rows), &value);
    Ok(printed(value, document).showing(Value::list(facts)))
}

/// Each player's best responses as a function of the others' moves, as far as they are formulas.
pub fn reaction_functions(game: &Lettered, machine: &mut Machine) -> Result<Document> {
    let (mut document, choices) = (Document::default(), game.choices());
    for (player, choice) in choices.iter().enumerate().take(game.sides()) {
        let best = |moves: &[Move], machine: &mut Machine| {
            let found = sought_moves(game, &certain(moves), player, machine)?;
            lines::replies(found, choice, &game.letters).map(Some)
        };
        let any = AnyMoves { choices: &choices, ignored: Some(player), bounds: &[] };
        let lines = any.lines((game.clone(), player), machine, best, |own| {
            lines::replies_words(own, &choice.name)
        })?;
        if !lines.is_empty() {
            document = document
                .paragraph(format!("The best response of {}:", game.players.name(player)))
                .bullets(lines);
        }
    }
    Ok(for_each_side(document, game))
}

/// The payoffs of a game without a table.
pub fn rules(game: &Lettered, machine: &mut Machine) -> Result<Document> {
    let payoffs = super::explain::payoffs(game, machine)?;
    Ok(if payoffs.blocks.is_empty() { payoffs } else { for_each_side(payoffs, game) })
}

fn for_each_side(document: Document, game: &Lettered) -> Document {
    if game.sides() < game.players.len() {
        document.caption("The game is symmetric, so the same holds for each player.")
    } else {
        document
    }
}
