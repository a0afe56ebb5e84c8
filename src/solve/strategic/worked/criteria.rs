//! Each row's score by each rule for deciding against nature, in a few passes over the table.

use crate::math::{Matrix, Rational};
use crate::solve::strategic::pure::column_maxima;

/// A number for each row, except in `hindsight`.
pub struct Scores {
    pub worst: Vec<Rational>,
    pub best: Vec<Rational>,
    pub blend: Vec<Rational>,
    pub mean: Vec<Rational>,
    pub expected: Option<Vec<Rational>>,
    /// The best of each column.
    pub hindsight: Vec<Rational>,
    pub worst_regret: Vec<Rational>,
}

pub fn scores(table: &Matrix, optimism: &Rational, prior: Option<&[Rational]>) -> Scores {
    let each = |score: &dyn Fn(&[Rational]) -> Rational| {
        Vec::from_iter((0..table.rows()).map(|row| score(table.row(row))))
    };
    let worst = each(&|row| row.iter().min().cloned().unwrap_or_default());
    let best = each(&|row| row.iter().max().cloned().unwrap_or_default());
    let hindsight = column_maxima(table);
    Scores {
        blend: worst.iter().zip(&best).map(|(worst, best)| worst + optimism * (best - worst)).collect(),
        mean: each(&|row| row.iter().sum::<Rational>() / Rational::from(row.len())),
        expected: prior
            .map(|prior| each(&|row| row.iter().zip(prior).map(|(payoff, chance)| payoff * chance).sum())),
        worst_regret: each(&|row| {
            hindsight.iter().zip(row).map(|(best, payoff)| best - payoff).max().unwrap_or_default()
        }),
        worst,
        best,
        hindsight,
    }
}
