//! Each row's worst payoff against any optimal opposing mix.
//!
//! A row that an optimal mix uses earns the value against all of them. Each other row takes one
//! question to the opponent's `OptimalSet`, which needs no program where their optimum is unique.

use crate::math::{Budget, Matrix, Rational};
use crate::solve::Solved;
use crate::solve::strategic::optimal_set::OptimalSet;
use crate::solve::strategic::zero_sum::Optimum;

pub fn tiers(view: &Matrix, known: &Optimum, budget: &Budget) -> Solved<Vec<Rational>> {
    let losses = Matrix::from_fn(view.columns(), view.rows(), |column, row| -&view[(row, column)]);
    let swapped = Optimum { value: -&known.value, mixes: [known.mixes[1].clone(), known.mixes[0].clone()] };
    let mut opposing = OptimalSet::new(&losses, &swapped, budget)?;
    let tier = |(row, share): (usize, &Rational)| {
        budget.report("moves", row as u64, Some(view.rows() as u64))?;
        if share.is_zero() {
            Ok(-opposing.greatest(|column| &losses[(column, row)])?)
        } else {
            Ok(known.value.clone())
        }
    };
    known.mixes[0].iter().enumerate().map(tier).collect()
}

/// The rows whose tier is no more than `within` below the value.
pub fn viable(tiers: &[Rational], value: &Rational, within: &Rational) -> Vec<usize> {
    let least = value - within;
    (0..tiers.len()).filter(|&row| tiers[row] >= least).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::lp::{Domain, Program, Relation};
    use crate::solve::strategic::programs::{add_up_to_one, optimum};
    use crate::solve::strategic::{usage, zero_sum};

    #[test]
    fn tiers_meet_their_definition_in_games_full_of_ties() {
        let (mut random, budget) = (fastrand::Rng::with_seed(6), Budget::default());
        for _ in 0..300 {
            let (rows, columns, spread) = (random.usize(1..7), random.usize(1..7), random.i64(1..4));
            let view = Matrix::from_fn(rows, columns, |_, _| Rational::new(random.i64(-spread..=spread), 2));
            let known = zero_sum::solve(&view, &budget).unwrap();
            let mut opposing = Program::new((0..columns).map(|_| Domain::NonNegative));
            add_up_to_one(&mut opposing, columns);
            for row in 0..rows {
                opposing.constrain(
                    view.row(row).iter().cloned().enumerate(),
                    Relation::AtMost,
                    known.value.clone(),
                );
            }
            let mut worst = |row| {
                -optimum(&mut opposing, &Vec::from_iter(view.row(row).iter().map(|gain| -gain)), &budget)
                    .unwrap()
                    .value
            };
            let found = tiers(&view, &known, &budget).unwrap();
            assert_eq!(found, Vec::from_iter((0..rows).map(&mut worst)));
            let ranges = usage::usage(&view, &Rational::ZERO, &budget).unwrap();
            assert_eq!(
                viable(&found, &known.value, &Rational::ZERO),
                Vec::from_iter((0..rows).filter(|&row| ranges[row].1.is_positive()))
            );
        }
    }
}
