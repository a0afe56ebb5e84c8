//! A strategic game's title and its table of payoffs.

use super::{MARK_KEY, MOST_MOVES, MOST_PLAYERS, marked, row, split_in_words};
use crate::diagnostic::wording::{counted, grouped};
use crate::document::{Cell, Document, Tone};
use crate::eval::games::{Provenance, Strategic};
use crate::math::Rational;
use crate::math::decimal::look_decimal;
use crate::model::profiles::all_multisets;
use crate::render::numbers::{as_written, compact, writer_for};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::strategic::pure::column_maxima;
use itertools::Itertools;

/// The title reads "duel: 2 players, 3 × 3 moves, zero-sum, symmetric".
pub fn title(game: &Strategic) -> Document {
    let shape = game.model.shape();
    let size = match shape {
        [only] => counted(*only, "move"),
        [first, _, _, ..] if shape.iter().all_equal() => {
            format!("{} each", counted(*first, "move"))
        }
        _ => format!("{} moves", shape.iter().map(grouped).join(" × ")),
    };
    let sum = match game.model.constant_sum() {
        Ok(total) if total.is_zero() => ", zero-sum",
        Ok(_) => ", constant-sum",
        Err(_) => "",
    };
    let symmetry = if shape.len() > 1 && game.is_symmetric() { ", symmetric" } else { "" };
    let players = counted(shape.len(), "player");
    Document::default().heading(format!("{}: {players}, {size}{sum}{symmetry}", game.name))
}

pub fn game(game: &Strategic) -> Document {
    title(game).then(payoff_table(game))
}

pub fn unmarked(game: &Strategic) -> Document {
    title(game).then(table(game, Marks::Hidden))
}

pub fn payoff_table(game: &Strategic) -> Document {
    table(game, Marks::Shown)
}

#[derive(Clone, Copy, PartialEq)]
enum Marks {
    Shown,
    Hidden,
}

fn table(game: &Strategic, marks: Marks) -> Document {
    let table = match game.players.len() {
        2 => matrix(game, marks),
        _ if game.model.is_stored_by_counts() => by_counts(game, marks),
        _ => list_of_cells(game, marks),
    };
    with_key_to_plans(table, game)
}

/// In the strategic form of a tree, it says which situation each part of a plan answers.
pub(super) fn with_key_to_plans(table: Document, game: &Strategic) -> Document {
    match &game.provenance {
        Provenance::Plans(key) => key.iter().fold(table, Document::caption),
        _ => table,
    }
}

fn matrix(game: &Strategic, marks: Marks) -> Document {
    let model = &game.model;
    let [rows, columns] = [0, 1].map(|player| model.shape()[player].min(MOST_MOVES));
    let shown = || (0..rows).cartesian_product(0..columns).map(<[usize; 2]>::from);
    let best = [0, 1].map(|player| column_maxima(model.view(player)));
    let payoffs = shown().flat_map(|own| [0, 1].map(|player| model.payoff(player, &own)));
    let has_decimals = game.players.has_decimals() || look_decimal(payoffs.clone());
    let write = if has_decimals { writer_for(payoffs) } else { compact };
    let is_best = |player: usize, profile: [usize; 2]| {
        marks == Marks::Shown
            && *model.payoff(player, &profile) == best[player][profile[1 - player]]
    };
    let text = |player, profile: [usize; 2]| {
        marked(write(model.payoff(player, &profile)), is_best(player, profile))
    };
    let is_zero_sum = model.is_zero_sum();
    let cell = |profile: [usize; 2]| {
        let both = if is_zero_sum {
            text(0, profile) + if is_best(1, profile) { "'" } else { " " }
        } else {
            let width =
                (0..rows).map(|row| text(1, [row, profile[1]]).chars().count()).max().unwrap_or(0);
            format!("{}, {:>width$}", text(0, profile), text(1, profile))
        };
        Cell::number(both).toned(Tone::Strong, is_best(0, profile) && is_best(1, profile))
    };
    let line =
        |own: usize| row(game.moves[0].name(own), (0..columns).map(|column| cell([own, column])));
    let [first, second] = [0, 1].map(|player| game.players.name(player));
    let header =
        [format!("{first} \\ {second}")].into_iter().chain(game.moves[1].names().take(columns));
    let marks = match [0, 1].map(|player| shown().any(|profile| is_best(player, profile))) {
        [false, false] => String::new(),
        _ if !is_zero_sum => format!("; {MARK_KEY}"),
        [true, true] => format!("; {MARK_KEY} of {first}, and ' of {second}"),
        [true, false] => format!("; {MARK_KEY} of {first}"),
        [false, true] => format!("; ' marks a best response of {second}"),
    };
    let mut key = if is_zero_sum {
        format!("What {first} wins from {second}{marks}.")
    } else {
        format!("Payoffs to {first}, then {second}{marks}.")
    };
    if [rows, columns] != model.shape() {
        key += &format!(" Only the first {rows} × {columns} moves are shown.");
    }
    Document::default().table(header, (0..rows).map(line)).caption(key)
}

/// Each profile gets a line.
fn list_of_cells(game: &Strategic, marks: Marks) -> Document {
    let model = &game.model;
    let players = model.players().min(MOST_PLAYERS);
    let best = (0..players).map(|player| column_maxima(model.view(player))).collect_vec();
    let mut has_mark = false;
    let line = |profile: Vec<usize>| {
        let payoff = |player: usize| {
            let payoff = model.payoff(player, &profile);
            let is_best =
                marks == Marks::Shown && *payoff == best[player][model.column_of(player, &profile)];
            has_mark |= is_best;
            Cell::number(marked(as_written(&game.players)(payoff), is_best))
        };
        row(game.profile_name(&profile), (0..players).map(payoff))
    };
    let header = ["moves".into()].into_iter().chain(game.players.names().take(players));
    let table =
        Document::default().table(header, model.distinct_profiles().take(MOST_ROWS).map(line));
    let table = if has_mark { table.caption(format!("{MARK_KEY}.")) } else { table };
    left_out(table, model.profile_count().unwrap_or(usize::MAX), MOST_ROWS, "profiles")
}

/// Each way that the others can split among the moves gets a line.
fn by_counts(game: &Strategic, marks: Marks) -> Document {
    let view = game.model.view(0);
    let best = column_maxima(view);
    let shown = view.rows().min(MOST_MOVES);
    let mut has_mark = false;
    let line = |(column, others): (usize, Vec<usize>)| {
        let payoff = |payoff: &Rational| {
            let is_best = marks == Marks::Shown && *payoff == best[column];
            has_mark |= is_best;
            Cell::number(marked(as_written(&game.players)(payoff), is_best))
        };
        row(split_in_words(game, &others), view.column(column).take(shown).map(payoff))
    };
    let header = ["the others play".into()].into_iter().chain(game.moves[0].names().take(shown));
    let splits = all_multisets(view.rows(), game.players.len() - 1).take(MOST_ROWS);
    let table = Document::default().table(header, splits.enumerate().map(line));
    let key = if has_mark { format!("; {MARK_KEY}") } else { String::new() };
    left_out(
        table.caption(format!("What each move earns{key}.")),
        view.columns(),
        MOST_ROWS,
        "rows",
    )
}
