//! How little and how much each move can be played by a mix that is optimal, or nearly so.
//!
//! Up to two linear programs for each move, all over one region, so each starts where the last
//! ended. A share that has been seen at 0 or at 1 needs no program for that end.

use super::programs::{add_up_to_one, centred, only, optimum};
use super::zero_sum::{self, Face};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Matrix, Rational};
use crate::solve::Solved;

/// The least and the greatest share of each row, over the mixes that guarantee the value less
/// `tolerance`, which must not be negative.
pub fn usage(view: &Matrix, tolerance: &Rational, budget: &Budget) -> Solved<Vec<(Rational, Rational)>> {
    let view = &*centred(view).0;
    let known = zero_sum::solve(view, budget)?;
    let mut ranges: Vec<_> = known.mixes[0].iter().map(|share| (share.clone(), share.clone())).collect();
    let mut rows: Vec<usize> = (0..view.rows()).collect();
    if tolerance.is_zero() {
        let face = Face::new(view, &known, budget)?;
        if face.is_point(0)? {
            return Ok(ranges);
        }
        [rows, _] = face.replies;
    }

    let guarantee = &known.value - tolerance;
    let mut region = Program::new(rows.iter().map(|_| Domain::NonNegative));
    add_up_to_one(&mut region, rows.len());
    for (column, share) in known.mixes[1].iter().enumerate() {
        budget.check()?;
        let is_tight = tolerance.is_zero() && !share.is_zero();
        let payoffs = rows.iter().map(|&row| view[(row, column)].clone()).enumerate();
        region.constrain(
            payoffs,
            if is_tight { Relation::Equal } else { Relation::AtLeast },
            guarantee.clone(),
        );
    }

    // The greatest shares come first, since raising one move shows many others at zero.
    for (pass, sign) in [Rational::ONE, -Rational::ONE].into_iter().enumerate() {
        for (place, &row) in rows.iter().enumerate() {
            budget.report("shares", (pass * rows.len() + place) as u64, Some(2 * rows.len() as u64))?;
            if if sign.is_positive() { ranges[row].1.is_one() } else { ranges[row].0.is_zero() } {
                continue;
            }
            let extreme = optimum(&mut region, &only(place, sign.clone(), rows.len()), budget)?;
            if sign.is_positive() {
                ranges[row].1 = extreme.value;
            } else {
                ranges[row].0 = -extreme.value;
            }
            for (&other, _) in
                rows.iter().zip(&extreme.primal.numerators).filter(|(_, share)| share.is_zero())
            {
                ranges[other].0 = Rational::ZERO;
            }
        }
    }
    Ok(ranges)
}
