//! Layouts for coalition games and their answers.

use super::signed;
use super::wording::Writer;
use crate::diagnostic::wording::counted;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::library::shared::claims::exact;
use crate::library::shared::wording::{all_of, player_title};
use crate::math::Rational;
use crate::model::coalition::{Allocation, CoalitionGame, Voting};
use crate::render::numbers::{decimal, percentage, writer_for};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::coalition::core::Vertices;
use itertools::{Itertools, chain};

/// Up to this many players, a game prints with every coalition.
const MOST_LISTED_PLAYERS: usize = 5;

fn weight_writer(voting: &Voting) -> Writer {
    writer_for(voting.weights.iter().chain([&voting.quota]))
}

pub fn heading(game: &Coalitional) -> Document {
    let kind = match game.known_model() {
        Some(CoalitionGame::Voting(voting)) => {
            let [quota, total] =
                [&voting.quota, &voting.weights.iter().sum()].map(weight_writer(voting));
            format!("voting with a quota of {quota} out of {total}")
        }
        Some(CoalitionGame::Bankruptcy(bankruptcy)) => format!(
            "claiming {} from an estate of {}",
            game.amount(&bankruptcy.claims.iter().sum()),
            game.amount(&bankruptcy.estate)
        ),
        _ if game.is_cost => "sharing a cost".into(),
        _ => "sharing what coalitions earn".into(),
    };
    Document::default().heading(format!(
        "{}: {} {kind}",
        game.name,
        counted(game.players.len(), "player")
    ))
}

pub fn game(game: &Coalitional) -> Document {
    heading(game).then(match game.known_model() {
        Some(CoalitionGame::Voting(voting)) => columns(game, &[Column::weights(voting)]),
        Some(CoalitionGame::Bankruptcy(bankruptcy)) => {
            columns(game, &[Column::new("claim", &bankruptcy.claims)])
        }
        _ if game.is_written_out() && game.players.len() <= MOST_LISTED_PLAYERS => {
            let line = |coalition: Vec<usize>| {
                let worth = game.written_worth(&coalition);
                let text = worth.as_exact().map_or_else(|| worth.label(), game.writer());
                vec![game.coalition_cell(&coalition), Cell::number(text)]
            };
            Document::default().table(
                ["coalition", game.terms().worth],
                (0..game.players.len()).powerset().skip(1).map(line),
            )
        }
        _ => Document::default().caption(format!(
            "`worth(g, coalition)` gives each coalition's {}.",
            game.terms().worth
        )),
    })
}

/// A number for each player, in the user's terms.
pub struct Column {
    title: &'static str,
    numbers: Vec<Rational>,
    /// Percentages of this go beside the numbers.
    whole: Option<Rational>,
    /// Numbers that are not amounts of the game have their own way of being written.
    writer: Option<Writer>,
}

impl Column {
    pub fn new(title: &'static str, numbers: &[Rational]) -> Self {
        Self { title, numbers: numbers.into(), whole: None, writer: None }
    }

    /// Adds percentages, where they make sense.
    pub fn shares(title: &'static str, numbers: &[Rational]) -> Self {
        let whole: Rational = numbers.iter().sum();
        Self {
            whole: (whole.is_positive() && !numbers.iter().any(Rational::is_negative))
                .then_some(whole),
            ..Self::new(title, numbers)
        }
    }

    pub fn weights(voting: &Voting) -> Self {
        Self { writer: Some(weight_writer(voting)), ..Self::shares("weight", &voting.weights) }
    }

    /// Writes the numbers, and beside them percentages, or else decimals for any fractions.
    fn texts(&self, game: &Coalitional) -> Vec<(&'static str, Vec<String>)> {
        let shown = &self.numbers[..self.numbers.len().min(MOST_ROWS)];
        let texts = Vec::from_iter(shown.iter().map(self.writer.unwrap_or_else(|| game.writer())));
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

pub fn columns(game: &Coalitional, columns: &[Column]) -> Document {
    let columns = Vec::from_iter(columns.iter().flat_map(|column| column.texts(game)));
    let titles = columns.iter().map(|(title, _)| *title);
    let line = |player: usize| {
        let cells = columns.iter().map(|(_, texts)| Cell::number(texts[player].clone()));
        chain([Cell::text(game.players.name(player))], cells).collect()
    };
    let table = Document::default()
        .table(chain(["player"], titles), (0..game.players.len().min(MOST_ROWS)).map(line));
    left_out(table, game.players.len(), MOST_ROWS, "players")
}

/// Lists the vertices in the user's terms, and in falling order of those.
pub fn signed_vertices<'a>(
    game: &'a Coalitional,
    vertices: &'a Vertices,
) -> impl Iterator<Item = Allocation> {
    let count = vertices.list.len();
    (0..count).map(move |place| {
        signed(game, &vertices.list[if game.is_cost { count - 1 - place } else { place }])
    })
}

pub fn vertices(game: &Coalitional, vertices: &Checked<Vertices>) -> Document {
    let count = vertices.list.len();
    let claim = match count {
        0 => {
            return Document::default().paragraph(
                "The core is empty; `solve` shows the coalitions whose demands cannot all be met.",
            );
        }
        _ if vertices.is_complete => {
            all_of(count, "allocation in the core", "vertices of the core")
        }
        _ => "the core has other vertices too".into(),
    };
    let shown = signed_vertices(game, vertices).take(MOST_ROWS).collect_vec();
    let write = game.writer();
    let line = |(number, vertex): (usize, &Allocation)| {
        chain([number.to_string()], vertex.iter().take(MOST_ROWS).map(write))
            .map(Cell::number)
            .collect()
    };
    let header = chain([String::new()], game.players.iter().take(MOST_ROWS).map(player_title));
    let table = Document::default().table(header, (1..).zip(&shown).map(line));
    exact(left_out(table, count, MOST_ROWS, "vertices"), vertices, &claim, shown.iter().flatten())
}
