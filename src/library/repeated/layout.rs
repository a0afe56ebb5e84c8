//! Matches, tournaments and the paths of populations.

use crate::diagnostic::wording::{counted, grouped};
use crate::document::{Cell, Document, Tone};
use crate::eval::Value;
use crate::eval::games::{Labels, Strategic};
use crate::math::Rational;
use crate::math::decimal::{fixed, significant};
use crate::render::numbers::{compact, decimal, percentage, value_cell};
use crate::render::{MOST_ROWS, left_out};

const MOST_STRETCHES: usize = 20;
const MOST_COLUMNS: usize = 16;

pub struct Conditions {
    /// `None` for ever.
    pub rounds: Option<usize>,
    pub discount: Rational,
    pub noise: Rational,
    pub samples: Option<usize>,
    pub seed: usize,
}

impl Conditions {
    fn caption(&self, is_rounded: bool) -> String {
        let mut terms = vec![self.rounds.map_or("endless play".into(), |rounds| counted(rounds, "round"))];
        terms.extend((!self.discount.is_one()).then(|| format!("discount {}", compact(&self.discount))));
        terms.extend(
            (!self.noise.is_zero())
                .then(|| format!("noise {}%", decimal(&(&self.noise * Rational::whole(100))))),
        );
        let cut = if is_rounded { " They are rounded here; --json prints them whole." } else { "" };
        match self.samples {
            Some(samples) => format!(
                "Approximate: the mean of {} with seed {}, over {}.",
                counted(samples, "sample"),
                self.seed,
                terms.join(", ")
            ),
            None => format!("Exact expected totals over {}.{cut}", terms.join(", ")),
        }
    }
}

fn is_short(score: &Value) -> bool {
    !matches!(score, Value::Number(exact) if !(exact * Rational::whole(100)).is_integer())
}

pub fn one_match(
    game: &Strategic,
    names: &[String; 2],
    (scores, errors): (&[Value; 2], [Option<f64>; 2]),
    moves: Option<&[[usize; 2]]>,
    conditions: &Conditions,
) -> Document {
    let mut document = Document::default();
    if let Some(moves @ [_, ..]) = moves {
        let mut played = 0;
        let line = |stretch: &[[usize; 2]]| {
            let (first, last) = (played + 1, played + stretch.len());
            played = last;
            let rounds = if first == last {
                grouped(first)
            } else {
                format!("{}–{}", grouped(first), grouped(last))
            };
            vec![
                Cell::number(rounds),
                Cell::text(game.moves[0].name(stretch[0][0])),
                Cell::text(game.moves[1].name(stretch[0][1])),
            ]
        };
        document = document.table(
            ["round", &names[0], &names[1]],
            moves.chunk_by(|a, b| a == b).take(MOST_STRETCHES).map(line),
        );
        document = left_out(document, moves.len(), played, "rounds");
    }
    let line = |player: usize| {
        let beside = match (&scores[player], errors[player].and_then(Rational::from_float)) {
            (_, Some(error)) => format!("± {}", significant(&error, 2)),
            (Value::Number(score), _) if compact(score) != decimal(score) => decimal(score),
            _ => String::new(),
        };
        vec![Cell::text(&names[player]), value_cell(&scores[player]), Cell::number(beside)]
    };
    let last = if errors[0].is_some() { "standard error" } else { "" };
    let is_cut = scores.iter().any(|score| value_cell(score).text.contains('…'));
    document.table(["", "score", last], [0, 1].map(line)).caption(conditions.caption(is_cut))
}

/// `table` has what each row's strategy scores against each column's.
pub fn tournament(
    names: &Labels,
    totals: &[Value],
    table: &[Vec<Value>],
    conditions: &Conditions,
) -> Document {
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&strategy| std::cmp::Reverse(&totals[strategy]));
    let is_rounded = !table.iter().flatten().all(is_short);
    let are_whole =
        table.iter().flatten().all(|score| score.as_rational().is_none_or(|score| score.is_integer()));
    let score = |score: &Value| match score.as_rational() {
        Some(score) if score.abs() > Rational::whole(1_000_000_000) => Cell::number(decimal(&score)),
        Some(score) => Cell::number(fixed(&score, if are_whole { 0 } else { 2 })),
        None => Cell::number("·"),
    };
    let line = |(place, &strategy): (usize, &usize)| {
        let lead = [
            Cell::number((place + 1).to_string()),
            Cell::text(names.name(strategy)),
            score(&totals[strategy]).toned(Tone::Strong, true),
        ];
        lead.into_iter()
            .chain(order.iter().take(MOST_COLUMNS).map(|&other| score(&table[strategy][other])))
            .collect()
    };
    let header = ["", "strategy", "total"]
        .map(String::from)
        .into_iter()
        .chain((1..=names.len().min(MOST_COLUMNS)).map(|place| format!("v {place}")));
    let ranking = Document::default().table(header, order.iter().enumerate().take(MOST_ROWS).map(line));
    left_out(left_out(ranking, names.len(), MOST_ROWS, "strategies"), names.len(), MOST_COLUMNS, "columns")
        .caption(conditions.caption(is_rounded))
}

/// Every tenth of the samples, after the start.
pub fn population(moves: &Labels, start: &[Rational], times: &[Rational], path: &[Vec<f64>]) -> Document {
    let line = |time: &Rational, shares: Vec<Rational>| {
        [Cell::number(decimal(time))]
            .into_iter()
            .chain(shares.iter().take(MOST_COLUMNS).map(|share| Cell::number(percentage(share))))
            .collect()
    };
    let sampled = times.iter().zip(path).skip(9).step_by(10).map(|(time, shares)| {
        line(time, shares.iter().map(|&share| Rational::from_float(share).unwrap_or_default()).collect())
    });
    let header = ["time".into()].into_iter().chain(moves.names().take(MOST_COLUMNS));
    let table =
        Document::default().table(header, [line(&Rational::ZERO, start.into())].into_iter().chain(sampled));
    left_out(table, moves.len(), MOST_COLUMNS, "moves")
        .caption(format!("Approximate; every tenth of the {} steps after the start.", times.len()))
}
