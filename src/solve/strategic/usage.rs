//! How little and how much each move can be played by a mix that is optimal, or nearly so.
//!
//! Each move takes up to two linear programs. All are over one region, so each starts where the
//! last ended. Without a tolerance the region is the `OptimalSet`, and a lone optimum needs none.

use super::optimal_set::OptimalSet;
use super::programs::{centred, mixes_earning, only, optimum};
use super::zero_sum::{self, Optimum};
use crate::math::{Budget, Integer, Matrix, Rational};
use crate::solve::{Checked, Solved};
use itertools::Itertools;

/// The least and the greatest share of a row.
pub type Range = (Rational, Rational);

/// Each row's range over the mixes that guarantee the value less `tolerance` (at least 0).
pub fn usage(view: &Matrix, tolerance: &Rational, budget: &Budget) -> Solved<Checked<Vec<Range>>> {
    let view = &*centred(view).0;
    let known = zero_sum::solve(view, budget)?;
    if tolerance.is_zero() {
        optimal_ranges(view, &known, budget)
    } else {
        Checked::new(near_ranges(view, &known, tolerance, budget)?, &*known, budget)
    }
}

pub fn optimal_ranges(
    view: &Matrix,
    known: &Optimum,
    budget: &Budget,
) -> Solved<Checked<Vec<Range>>> {
    let mut set = OptimalSet::new(view, known, budget)?;
    let range = |row: usize| {
        budget.report("moves", row as u64, Some(view.rows() as u64))?;
        set.range(row)
    };
    Checked::new((0..view.rows()).map(range).collect::<Solved<Vec<_>>>()?, known, budget)
}

fn near_ranges(
    view: &Matrix,
    known: &Optimum,
    tolerance: &Rational,
    budget: &Budget,
) -> Solved<Vec<Range>> {
    let mut ranges: Vec<Range> =
        known.mixes[0].iter().map(|share| (share.clone(), share.clone())).collect();
    let rows = view.rows();
    let columns = (0..view.columns()).map(|column| view.column(column).cloned());
    let mut region = mixes_earning(rows, &(&known.value - tolerance), columns, budget)?;

    // The greatest shares come first, since raising one move shows many others at zero.
    for (pass, sign) in [Rational::ONE, -Rational::ONE].into_iter().enumerate() {
        for row in 0..rows {
            budget.report("shares", (pass * rows + row) as u64, Some(2 * rows as u64))?;
            let is_settled =
                if sign.is_positive() { ranges[row].1.is_one() } else { ranges[row].0.is_zero() };
            if is_settled {
                continue;
            }
            let extreme = optimum(&mut region, &only(row, sign.clone(), rows), budget)?;
            if sign.is_positive() {
                ranges[row].1 = extreme.value;
            } else {
                ranges[row].0 = -extreme.value;
            }
            for unused in extreme.primal.numerators.iter().positions(Integer::is_zero) {
                ranges[unused].0 = Rational::ZERO;
            }
        }
    }
    Ok(ranges)
}
