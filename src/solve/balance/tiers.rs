//! Each row's worst payoff against any optimal opposing mix.
//!
//! A row that an optimal mix uses earns the value against all of them. Each other row takes one
//! question to the opponent's `OptimalSet`, which needs no program where their optimum is unique.

use itertools::Itertools;

use crate::math::{Budget, Matrix, Rational};
use crate::solve::strategic::optimal_set::OptimalSet;
use crate::solve::strategic::zero_sum::{self, Optimum};
use crate::solve::{Checked, Solved};

pub struct Tiers {
    pub optimum: Checked<Optimum>,
    pub by_move: Vec<Rational>,
}

pub fn tiers(gains: &Matrix, budget: &Budget) -> Solved<Checked<Tiers>> {
    let optimum = zero_sum::solve(gains, budget)?;
    let [own, opposing] = &optimum.mixes;
    let mut by_move = vec![optimum.value.clone(); gains.rows()];
    if own.support().count() < gains.rows() {
        let losses =
            Matrix::from_fn(gains.columns(), gains.rows(), |column, row| -&gains[(row, column)]);
        let swapped = Optimum { value: -&optimum.value, mixes: [opposing.clone(), own.clone()] };
        let mut opposing = OptimalSet::new(&losses, &swapped, budget)?;
        for row in (0..gains.rows()).filter(|&row| !own.uses(row)) {
            budget.report("moves", row as u64, Some(gains.rows() as u64))?;
            by_move[row] = -opposing.greatest(|column| &losses[(column, row)])?;
        }
    }
    Checked::new(Tiers { optimum, by_move }, gains, budget)
}

impl Tiers {
    /// The moves whose tier is no more than `within` below the value.
    pub fn viable(&self, within: &Rational) -> Vec<usize> {
        let least = &self.optimum.value - within;
        self.by_move.iter().positions(|tier| *tier >= least).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::lp::{Domain, Program, Relation};
    use crate::solve::strategic::programs::{add_up_to_one, optimum};
    use crate::solve::strategic::usage;

    #[test]
    fn tiers_meet_their_definition_in_games_full_of_ties() {
        let mut random = fastrand::Rng::with_seed(6);
        let budget = Budget::default();
        for _ in 0..300 {
            let rows = random.usize(1..7);
            let columns = random.usize(1..7);
            let spread = random.i64(1..4);
            let view = Matrix::from_fn(rows, columns, |_, _| {
                Rational::new(random.i64(-spread..=spread), 2)
            });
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
                -optimum(
                    &mut opposing,
                    &Vec::from_iter(view.row(row).iter().map(|gain| -gain)),
                    &budget,
                )
                .unwrap()
                .value
            };
            let found = tiers(&view, &budget).unwrap();
            assert_eq!(found.by_move, Vec::from_iter((0..rows).map(&mut worst)));
            let ranges = usage::usage(&view, &Rational::ZERO, &budget).unwrap();
            assert_eq!(
                found.viable(&Rational::ZERO),
                Vec::from_iter((0..rows).filter(|&row| ranges[row].1.is_positive()))
            );
        }
    }
}
