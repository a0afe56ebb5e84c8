//! Layouts for coalition games and their answers.

use super::numbers::{cell, compact, decimal, exact, percentage};
use super::{MOST_ROWS, left_out};
use crate::diagnostic::wording::counted;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::math::Rational;
use crate::model::coalition::{Allocation, CoalitionGame, members};

/// Up to this many players, a game prints with every coalition.
const MOST_LISTED_PLAYERS: usize = 5;

pub fn heading(game: &Coalitional) -> Document {
    let kind = match game.known_model() {
        Some(CoalitionGame::Voting(voting)) => format!(
            "voting with a quota of {} out of {}",
            compact(&voting.quota),
            compact(&voting.weights.iter().sum())
        ),
        Some(CoalitionGame::Bankruptcy(bankruptcy)) => format!(
            "claiming {} from an estate of {}",
            compact(&bankruptcy.claims.iter().sum()),
            compact(&bankruptcy.estate)
        ),
        _ if game.is_cost => "sharing a cost".into(),
        _ => "sharing what coalitions earn".into(),
    };
    Document::default().heading(format!("{}: {} {kind}", game.name, counted(game.players.len(), "player")))
}

pub fn game(game: &Coalitional) -> Document {
    heading(game).then(match game.known_model() {
        Some(CoalitionGame::Voting(voting)) => columns(game, vec![Column::new("weight", &voting.weights)]),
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
            let rows = coalitions
                .iter()
                .map(|coalition| vec![Cell::text(game.coalition_name(coalition)), cell(&worth(coalition))]);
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
}

impl Column {
    pub fn new(title: &'static str, numbers: &[Rational]) -> Self {
        Self { title, numbers: numbers.into(), whole: None }
    }

    /// With percentages, where they make sense.
    pub fn shares(title: &'static str, numbers: &[Rational]) -> Self {
        let whole: Rational = numbers.iter().sum();
        Self {
            whole: (whole.is_positive() && !numbers.iter().any(Rational::is_negative)).then_some(whole),
            ..Self::new(title, numbers)
        }
    }

    /// Decimals go beside fractions that have no percentages to show their size.
    fn aside(&self, player: usize) -> Option<Cell> {
        let number = &self.numbers[player];
        match &self.whole {
            Some(whole) => Some(Cell::number(percentage(&(number / whole)))),
            None if self
                .numbers
                .iter()
                .all(|number| number.is_integer() || compact(number) == decimal(number)) =>
            {
                None
            }
            None => Some(Cell::number(if number.is_integer() { String::new() } else { decimal(number) })),
        }
    }
}

pub fn columns(game: &Coalitional, columns: Vec<Column>) -> Document {
    let titles =
        columns.iter().flat_map(|column| [Some(column.title), column.aside(0).map(|_| "")]).flatten();
    let line = |player: usize| {
        let cells = columns
            .iter()
            .flat_map(|column| [Some(cell(&column.numbers[player])), column.aside(player)])
            .flatten();
        [Cell::text(game.players.name(player))].into_iter().chain(cells).collect()
    };
    let table = Document::default()
        .table(["player"].into_iter().chain(titles), (0..game.players.len().min(MOST_ROWS)).map(line));
    left_out(table, game.players.len(), MOST_ROWS, "players")
}

pub fn allocation(game: &Coalitional, column: Column, claim: &str) -> Document {
    let numbers = column.numbers.clone();
    exact(columns(game, vec![column]), claim, numbers.iter())
}

pub fn vertices(game: &Coalitional, vertices: &[Allocation], claim: &str) -> Document {
    let line = |(place, vertex): (usize, &Allocation)| {
        [Cell::number((place + 1).to_string())]
            .into_iter()
            .chain(vertex.iter().take(MOST_ROWS).map(cell))
            .collect()
    };
    let table = Document::default().table(
        [String::new()]
            .into_iter()
            .chain(game.players.iter().take(MOST_ROWS).map(super::strategic::player_title)),
        vertices.iter().take(MOST_ROWS).enumerate().map(line),
    );
    exact(
        left_out(table, vertices.len(), MOST_ROWS, "vertices"),
        claim,
        vertices.iter().take(MOST_ROWS).flatten(),
    )
}
