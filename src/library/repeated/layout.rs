//! How matches and tournaments are printed.

use std::cmp::Reverse;

use itertools::{Itertools, chain};

use crate::diagnostic::wording::{counted, grouped};
use crate::document::{Cell, Document, Tone};
use crate::eval::Value;
use crate::eval::games::{Labels, Strategic};
use crate::math::decimal::{fixed, significant};
use crate::math::{Approximate, Rational};
use crate::render::numbers::{amount_cell, compact, decimal, value_cell};
use crate::render::{MOST_ROWS, left_out};

const MOST_STRETCHES: usize = 20;
pub const MOST_COLUMNS: usize = 16;
/// A score above this is printed with an exponent.
const LARGEST_FIXED: i64 = 1_000_000_000;

pub struct Conditions {
    /// Without a number of rounds, play goes on for ever.
    pub rounds: Option<usize>,
    pub discount: Rational,
    pub noise: Rational,
    pub samples: Option<usize>,
    pub seed: usize,
}

pub struct Outcome {
    pub scores: [Value; 2],
    pub standard_errors: [Option<Approximate>; 2],
    /// There is no list of moves where play is random or endless.
    pub moves: Option<Vec<[usize; 2]>>,
}

impl Conditions {
    fn caption(&self, is_rounded: bool) -> String {
        let mut terms =
            self.rounds.map_or("endless play".into(), |rounds| counted(rounds, "round"));
        if !self.discount.is_one() {
            terms += &format!(", discount {}", compact(&self.discount));
        }
        if !self.noise.is_zero() {
            terms += &format!(", noise {}%", decimal(&(&self.noise * Rational::whole(100))));
        }
        if let Some(samples) = self.samples {
            let samples = counted(samples, "sample");
            return format!(
                "Approximate: the mean of {samples} with seed {}, over {terms}.",
                self.seed
            );
        }
        let cut =
            if is_rounded { " They are rounded here; --json prints them in full." } else { "" };
        format!("Exact expected totals over {terms}.{cut}")
    }
}

/// Whether two decimal places hold all of an exact score.
fn is_short(score: &Value) -> bool {
    !matches!(score, Value::Number(exact) if !(exact * Rational::whole(100)).is_integer())
}

pub fn one_match(
    game: &Strategic,
    names: &[String; 2],
    Outcome { scores, standard_errors, moves }: &Outcome,
    conditions: &Conditions,
) -> Document {
    let mut document = Document::default();
    if let Some(moves @ [_, ..]) = moves.as_deref() {
        let mut played = 0;
        let line = |stretch: &[[usize; 2]]| {
            let first = played + 1;
            let last = played + stretch.len();
            played = last;
            let rounds = [first, last].into_iter().dedup().map(grouped).join("–");
            let moves =
                [0, 1].map(|player| Cell::text(game.moves[player].name(stretch[0][player])));
            chain([Cell::number(rounds)], moves).collect()
        };
        document = document.table(
            ["round", &names[0], &names[1]],
            moves.chunk_by(|a, b| a == b).take(MOST_STRETCHES).map(line),
        );
        document = left_out(document, moves.len(), played, "rounds");
    }
    let line = |player: usize| {
        let error = standard_errors[player].and_then(|error| Rational::from_float(error.value));
        let cell = amount_cell(&game.players, &scores[player]);
        let beside = match (&scores[player], error) {
            (_, Some(error)) => format!("± {}", significant(&error, 2)),
            (Value::Number(score), _) if cell.text != decimal(score) => decimal(score),
            _ => String::new(),
        };
        vec![Cell::text(&names[player]), cell, Cell::number(beside)]
    };
    let last = if standard_errors[0].is_some() { "standard error" } else { "" };
    let is_cut = scores.iter().any(|score| value_cell(score).text.contains('…'));
    document.table(["", "score", last], [0, 1].map(line)).caption(conditions.caption(is_cut))
}

/// `table` has both scores for each row's strategy against each column's.
pub fn tournament(
    names: &Labels,
    totals: &[Value],
    table: &[Vec<[Value; 2]>],
    conditions: &Conditions,
) -> Document {
    let order =
        (0..names.len()).sorted_by_key(|&strategy| Reverse(&totals[strategy])).collect_vec();
    let scores = || table.iter().flatten().map(|[own, _]| own);
    let is_rounded = !scores().all(is_short);
    let are_whole =
        scores().all(|score| score.as_rational().is_none_or(|score| score.is_integer()));
    let score = |score: &Value| match score.as_rational() {
        Some(score) if score.abs() > Rational::whole(LARGEST_FIXED) => {
            Cell::number(decimal(&score))
        }
        Some(score) => Cell::number(fixed(&score, if are_whole { 0 } else { 2 })),
        None => Cell::number("·"),
    };
    let line = |(place, &strategy): (usize, &usize)| {
        let lead = [
            Cell::number((place + 1).to_string()),
            Cell::text(names.name(strategy)),
            score(&totals[strategy]).toned(Tone::Strong, true),
        ];
        chain(lead, order.iter().take(MOST_COLUMNS).map(|&other| score(&table[strategy][other][0])))
            .collect()
    };
    let opponents = (1..=names.len().min(MOST_COLUMNS)).map(|place| format!("vs {place}"));
    let header = chain(["", "strategy", "total"].map(String::from), opponents);
    let ranking =
        Document::default().table(header, order.iter().enumerate().take(MOST_ROWS).map(line));
    left_out(
        left_out(ranking, names.len(), MOST_ROWS, "strategies"),
        names.len(),
        MOST_COLUMNS,
        "columns",
    )
    .caption(conditions.caption(is_rounded))
}
