//! The classic rules for deciding against nature, each one pass over a table whose rows are moves
//! and whose columns are states. The table must not be empty, and a prior has one chance a column.

use super::pure::{Best, column_maxima, maximin};
use crate::math::{Matrix, Rational};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// The best worst case.
    pub wald: Best,
    /// The best best case.
    pub maximax: Best,
    /// The smallest worst regret; its value is that regret.
    pub savage: Best,
    /// The best blend of the best case, weighted by the optimism, and the worst.
    pub hurwicz: Best,
    /// The best mean.
    pub laplace: Best,
    /// The best expectation under the prior.
    pub bayes: Option<Best>,
}

pub fn decide(table: &Matrix, optimism: &Rational, prior: Option<&[Rational]>) -> Advice {
    let best_by = |score: &dyn Fn(&[Rational]) -> Rational| {
        Best::of((0..table.rows()).map(|own| score(table.row(own))))
    };
    let lowest = |row: &[Rational]| row.iter().min().cloned().unwrap_or_default();
    let highest = |row: &[Rational]| row.iter().max().cloned().unwrap_or_default();
    let hindsight = column_maxima(table);
    let shortfall = best_by(&|row| {
        row.iter().zip(&hindsight).map(|(payoff, best)| payoff - best).min().unwrap_or_default()
    });
    Advice {
        wald: maximin(table),
        maximax: best_by(&highest),
        savage: Best { value: -shortfall.value, moves: shortfall.moves },
        hurwicz: best_by(&|row| optimism * highest(row) + (Rational::ONE - optimism) * lowest(row)),
        laplace: best_by(&|row| row.iter().sum::<Rational>() / Rational::from(row.len())),
        bayes: prior
            .map(|prior| best_by(&|row| row.iter().zip(prior).map(|(payoff, chance)| payoff * chance).sum())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_has_its_own_favourite() {
        let table = Matrix::new(4, 3, [2, 2, 2, 0, 0, 9, 1, 6, 4, 8, 0, 1].map(Rational::whole).to_vec());
        let prior = [Rational::new(1, 2), Rational::new(1, 4), Rational::new(1, 4)];
        let best =
            |top, bottom, moves: &[usize]| Best { value: Rational::new(top, bottom), moves: moves.to_vec() };
        let expected = Advice {
            wald: best(2, 1, &[0]),
            maximax: best(9, 1, &[1]),
            savage: best(7, 1, &[0, 2]),
            hurwicz: best(9, 4, &[1, 2]),
            laplace: best(11, 3, &[2]),
            bayes: Some(best(17, 4, &[3])),
        };
        assert_eq!(decide(&table, &Rational::new(1, 4), Some(&prior)), expected);
    }
}
