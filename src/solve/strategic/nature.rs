//! The classic criteria for deciding against nature, each one pass over the table.

use super::pure::{Best, column_maxima};
use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::solve::{Checked, Solved};
use itertools::Itertools;

/// The table's rows are moves and its columns are states. It must not be empty.
pub struct Decision<'a> {
    pub table: &'a Matrix,
    pub optimism: &'a Rational,
    pub prior: Option<&'a [Rational]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Scores a move by its worst case.
    Wald,
    /// Scores a move by its best case.
    Maximax,
    /// Scores a move by its worst regret. Here alone, the lowest score wins.
    Savage,
    /// Blends the best case, weighted by the optimism, with the worst.
    Hurwicz,
    /// Scores a move by its mean.
    Laplace,
    /// Scores a move by its expectation under the prior.
    Bayes,
}

#[derive(Clone, Debug)]
pub struct Advice {
    pub criterion: Criterion,
    pub scores: Vec<Rational>,
    pub best: Best,
}

/// The advice comes in the order of `Criterion`. Bayes has none without a prior.
pub fn decide(decision: &Decision, budget: &Budget) -> Solved<Checked<Vec<Advice>>> {
    let &Decision { table, optimism, prior } = decision;
    let advice = |criterion, score: &dyn Fn(&[Rational]) -> Rational| {
        let scores = (0..table.rows()).map(|own| score(table.row(own))).collect_vec();
        let value =
            if criterion == Criterion::Savage { scores.iter().min() } else { scores.iter().max() };
        Advice { criterion, best: Best::reaching(value, &scores), scores }
    };
    let worst = |row: &[Rational]| row.iter().min().cloned().unwrap_or_default();
    let best = |row: &[Rational]| row.iter().max().cloned().unwrap_or_default();
    let hindsight = column_maxima(table);
    let regret = |row: &[Rational]| {
        hindsight.iter().zip(row).map(|(best, payoff)| best - payoff).max().unwrap_or_default()
    };
    let mut all = vec![
        advice(Criterion::Wald, &worst),
        advice(Criterion::Maximax, &best),
        advice(Criterion::Savage, &regret),
        advice(Criterion::Hurwicz, &|row| worst(row) + optimism * (best(row) - worst(row))),
        advice(Criterion::Laplace, &|row| row.iter().sum::<Rational>() / Rational::from(row.len())),
    ];
    all.extend(
        prior
            .map(Fractions::new)
            .map(|prior| advice(Criterion::Bayes, &|row| prior.dot(|state| &row[state]))),
    );
    Checked::new(all, decision, budget)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_has_its_own_favourite() {
        let table =
            &Matrix::new(4, 3, [2, 2, 2, 0, 0, 9, 1, 6, 4, 8, 0, 1].map(Rational::whole).to_vec());
        let prior = [Rational::new(1, 2), Rational::new(1, 4), Rational::new(1, 4)];
        let best = |top, bottom, moves: &[usize]| Best {
            value: Rational::new(top, bottom),
            moves: moves.to_vec(),
        };
        let expected = [
            best(2, 1, &[0]),
            best(9, 1, &[1]),
            best(7, 1, &[0, 2]),
            best(9, 4, &[1, 2]),
            best(11, 3, &[2]),
            best(17, 4, &[3]),
        ];
        let decision = Decision { table, optimism: &Rational::new(1, 4), prior: Some(&prior) };
        let advice = decide(&decision, &Budget::default()).unwrap();
        assert!(advice.iter().map(|advice| &advice.best).eq(&expected));
    }
}
