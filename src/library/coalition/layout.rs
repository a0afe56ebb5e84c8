//! Layouts for coalition games and their answers.

use crate::diagnostic::wording::counted;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::library::shared::wording::player_title;
use crate::math::Rational;
use crate::model::coalition::{Allocation, CoalitionGame, Voting, members};
use crate::render::numbers::{compact, computed, decimal, percentage, writer_for};
use crate::render::{MOST_ROWS, left_out};

/// Up to this many players, a game prints with every coalition.
const MOST_LISTED_PLAYERS: usize = 5;

/// The worths of a table that are looked at to tell whether it was given in decimals.
const SAMPLED_WORTHS: usize = 256;

type Writer = fn(&Rational) -> String;

/// A game that is given in decimals, as money is, gets its answers in them where they are exact.
fn writer(game: &Coalitional) -> Writer {
    let given: Vec<&Rational> = match game.known_model() {
        Some(CoalitionGame::Table(table)) => {
            table.worths().iter().take(SAMPLED_WORTHS).chain(table.worths().last()).collect()
        }
        Some(CoalitionGame::Bankruptcy(bankruptcy)) => {
            bankruptcy.claims.iter().take(SAMPLED_WORTHS).chain([&bankruptcy.estate]).collect()
        }
        Some(CoalitionGame::Voting(_)) | None => Vec::new(),
    };
    if given.iter().all(|number| number.is_integer()) { compact } else { writer_for(given.into_iter()) }
}

/// A worth or a share, in the user's terms.
pub fn amount(game: &Coalitional, number: &Rational) -> String {
    writer(game)(number)
}

pub fn amount_cell(game: &Coalitional, number: &Rational) -> Cell {
    Cell::number(amount(game, number))
}

fn weight_writer(voting: &Voting) -> Writer {
    writer_for(voting.weights.iter().chain([&voting.quota]))
}

pub fn heading(game: &Coalitional) -> Document {
    let kind = match game.known_model() {
        Some(CoalitionGame::Voting(voting)) => format!(
            "voting with a quota of {} out of {}",
            weight_writer(voting)(&voting.quota),
            weight_writer(voting)(&voting.weights.iter().sum())
        ),
        Some(CoalitionGame::Bankruptcy(bankruptcy)) => format!(
            "claiming {} from an estate of {}",
            amount(game, &bankruptcy.claims.iter().sum()),
            amount(game, &bankruptcy.estate)
        ),
        _ if game.is_cost => "sharing a cost".into(),
        _ => "sharing what coalitions earn".into(),
    };
    Document::default().heading(format!("{}: {} {kind}", game.name, counted(game.players.len(), "player")))
}

pub fn game(game: &Coalitional) -> Document {
    heading(game).then(match game.known_model() {
        Some(CoalitionGame::Voting(voting)) => columns(game, vec![Column::weights(voting)]),
        Some(CoalitionGame::Bankruptcy(bankruptcy)) => {
            columns(game, vec![Column::new("claim", &bankruptcy.claims)])
        }
        Some(CoalitionGame::Table(table))
            if game.is_written_out() && table.players() <= MOST_LISTED_PLAYERS =>
        {
            let mut coalitions: Vec<Vec<usize>> =
                (1..=table.everyone()).map(|mask| members(mask).collect()).collect();
            coalitions.sort_by_key(|coalition| (coalition.len(), coalition.clone()));
            let worth = |coalition: &[usize]| {
                game.signed(&table.worths()[crate::model::coalition::mask_of(coalition)])
            };
            let rows = coalitions.iter().map(|coalition| {
                vec![Cell::text(game.coalition_name(coalition)), amount_cell(game, &worth(coalition))]
            });
            Document::default().table(["coalition", if game.is_cost { "cost" } else { "worth" }], rows)
        }
        _ => Document::default().caption("`worth(g, coalition)` gives each coalition's number."),
    })
}

/// A number for each player, in the user's terms.
pub struct Column {
    title: &'static str,
    numbers: Vec<Rational>,
    /// What the numbers are shares of, where percentages go beside them.
    whole: Option<Rational>,
    /// Where the numbers are not amounts of the game.
    writer: Option<Writer>,
}

impl Column {
    pub fn new(title: &'static str, numbers: &[Rational]) -> Self {
        Self { title, numbers: numbers.into(), whole: None, writer: None }
    }

    /// With percentages, where they make sense.
    pub fn shares(title: &'static str, numbers: &[Rational]) -> Self {
        let whole: Rational = numbers.iter().sum();
        Self {
            whole: (whole.is_positive() && !numbers.iter().any(Rational::is_negative)).then_some(whole),
            ..Self::new(title, numbers)
        }
    }

    pub fn weights(voting: &Voting) -> Self {
        Self { writer: Some(weight_writer(voting)), ..Self::shares("weight", &voting.weights) }
    }

    /// The numbers shown, and beside them percentages, or else decimals for any fractions.
    fn texts(&self, game: &Coalitional) -> Vec<(&'static str, Vec<String>)> {
        let shown = &self.numbers[..self.numbers.len().min(MOST_ROWS)];
        let texts = Vec::from_iter(shown.iter().map(self.writer.unwrap_or_else(|| writer(game))));
        let aside = |(number, text): (&Rational, &String)| match &self.whole {
            Some(whole) => percentage(&(number / whole)),
            None if text.contains('/') => decimal(number),
            None => String::new(),
        };
        let asides = Vec::from_iter(shown.iter().zip(&texts).map(aside));
        let is_blank = asides.iter().all(String::is_empty);
        [(self.title, texts)].into_iter().chain((!is_blank).then_some(("", asides))).collect()
    }
}

pub fn columns(game: &Coalitional, columns: Vec<Column>) -> Document {
    let columns = Vec::from_iter(columns.iter().flat_map(|column| column.texts(game)));
    let titles = columns.iter().map(|(title, _)| *title);
    let line = |player: usize| {
        let cells = columns.iter().map(|(_, texts)| Cell::number(texts[player].clone()));
        [Cell::text(game.players.name(player))].into_iter().chain(cells).collect()
    };
    let table = Document::default()
        .table(["player"].into_iter().chain(titles), (0..game.players.len().min(MOST_ROWS)).map(line));
    left_out(table, game.players.len(), MOST_ROWS, "players")
}

pub fn allocation(game: &Coalitional, column: Column, claim: &str) -> Document {
    let numbers = column.numbers.clone();
    computed(columns(game, vec![column]), claim, numbers.iter())
}

pub fn vertices(game: &Coalitional, vertices: &[Allocation], claim: &str) -> Document {
    let write = writer(game);
    let line = |(place, vertex): (usize, &Allocation)| {
        [Cell::number((place + 1).to_string())]
            .into_iter()
            .chain(vertex.iter().take(MOST_ROWS).map(|share| Cell::number(write(share))))
            .collect()
    };
    let table = Document::default().table(
        [String::new()].into_iter().chain(game.players.iter().take(MOST_ROWS).map(player_title)),
        vertices.iter().take(MOST_ROWS).enumerate().map(line),
    );
    computed(
        left_out(table, vertices.len(), MOST_ROWS, "vertices"),
        claim,
        vertices.iter().take(MOST_ROWS).flatten(),
    )
}
