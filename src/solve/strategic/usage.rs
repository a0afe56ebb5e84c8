//! How little and how much each move can be played by a mix that is optimal, or nearly so.
//!
//! Up to two linear programs for each move, all over one region, so each starts where the last
//! ended. Without a tolerance the region is the `OptimalSet`, and a lone optimum needs none.

use super::optimal_set::OptimalSet;
use super::programs::{add_up_to_one, centred, only, optimum};
use super::zero_sum::{self, Optimum};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Matrix, Rational};
use crate::solve::Solved;

/// The least and the greatest share of a row.
pub type Range = (Rational, Rational);

/// Over the mixes that guarantee the value less `tolerance`, which must not be negative.
pub fn usage(view: &Matrix, tolerance: &Rational, budget: &Budget) -> Solved<Vec<Range>> {
    let view = &*centred(view).0;
    let known = zero_sum::solve(view, budget)?;
    if tolerance.is_zero() {
        optimal_ranges(view, &known, budget)
    } else {
        near_ranges(view, &known, tolerance, budget)
    }
}

pub fn optimal_ranges(view: &Matrix, known: &Optimum, budget: &Budget) -> Solved<Vec<Range>> {
    let mut set = OptimalSet::new(view, known, budget)?;
    let range = |row: usize| {
        budget.report("moves", row as u64, Some(view.rows() as u64))?;
        set.range(row)
    };
    (0..view.rows()).map(range).collect()
}

fn near_ranges(view: &Matrix, known: &Optimum, tolerance: &Rational, budget: &Budget) -> Solved<Vec<Range>> {
    let mut ranges: Vec<Range> = known.mixes[0].iter().map(|share| (share.clone(), share.clone())).collect();
    let (rows, guarantee) = (view.rows(), &known.value - tolerance);
    let mut region = Program::new((0..rows).map(|_| Domain::NonNegative));
    add_up_to_one(&mut region, rows);
    for column in 0..view.columns() {
        budget.check()?;
        region.constrain(view.column(column).cloned().enumerate(), Relation::AtLeast, guarantee.clone());
    }

    // The greatest shares come first, since raising one move shows many others at zero.
    for (pass, sign) in [Rational::ONE, -Rational::ONE].into_iter().enumerate() {
        for row in 0..rows {
            budget.report("shares", (pass * rows + row) as u64, Some(2 * rows as u64))?;
            if if sign.is_positive() { ranges[row].1.is_one() } else { ranges[row].0.is_zero() } {
                continue;
            }
            let extreme = optimum(&mut region, &only(row, sign.clone(), rows), budget)?;
            if sign.is_positive() {
                ranges[row].1 = extreme.value;
            } else {
                ranges[row].0 = -extreme.value;
            }
            for (range, _) in
                ranges.iter_mut().zip(&extreme.primal.numerators).filter(|(_, share)| share.is_zero())
            {
                range.0 = Rational::ZERO;
            }
        }
    }
    Ok(ranges)
}
