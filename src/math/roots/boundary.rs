//! Proves exactly that a cell's solutions all have some variable at zero.
//!
//! Ties leave solutions on the boundary, which no interval can separate from the inside. But
//! inside, every term of the whole simplices is positive. Each is a sum of some of the cell's
//! terms, so one of those has weight. A linear program tells whether any such weights satisfy the
//! system.

use super::System;
use crate::math::lp::{Domain, Outcome, Program, Relation};
use crate::math::{Allowance, Failure, Rational, sign_of};

/// Beyond this many terms, only single rows over the whole simplices are tried.
const MOST_TERMS: usize = 256;

/// The cell is what the `halvings` leave, in turn.
pub fn holds_all_solutions(
    system: &System,
    halvings: &[[usize; 2]],
    allowance: &mut Allowance,
) -> Result<bool, Failure> {
    let basis = &system.basis;
    let terms = system.basis.terms.len();
    let lacks_sign =
        |row: usize, sign: i8| system.exact.row(row).iter().all(|entry| sign_of(entry) != sign);
    if (0..system.exact.rows()).any(|row| lacks_sign(row, 1))
        || system.equations().any(|row| lacks_sign(row, -1))
    {
        return Ok(true);
    }
    if terms > MOST_TERMS {
        return Ok(false);
    }
    allowance.spend(5_000 + system.size() * (100 + 2 * halvings.len()))?;
    let mut rows: Vec<Rational> =
        system.exact.cells().iter().cloned().map(Rational::from).collect();
    let mut parts: Vec<bool> =
        (0..terms * terms).map(|place| place / terms == place % terms).collect();
    let half = Rational::new(1, 2);
    for &halving in halvings {
        allowance.budget().check()?;
        basis.halve(&mut rows, halving, |left, right| (left + right) * &half);
        basis.halve(&mut parts, halving, |left, right| left | right);
    }
    let mut program = Program::new((0..terms).map(|_| Domain::NonNegative));
    for (place, row) in rows.chunks(terms).enumerate() {
        let relation =
            if system.equations().contains(&place) { Relation::Equal } else { Relation::AtLeast };
        program.constrain(row.iter().cloned().enumerate(), relation, Rational::ZERO);
    }
    let mut sums: Vec<Vec<usize>> =
        parts.chunks(terms).map(|row| (0..terms).filter(|&term| row[term]).collect()).collect();
    sums.sort_by_key(Vec::len);
    let mut needed: Vec<Vec<usize>> = Vec::new();
    for sum in sums {
        if !needed.iter().any(|smaller| smaller.iter().all(|term| sum.binary_search(term).is_ok()))
        {
            program.constrain(
                sum.iter().map(|&term| (term, Rational::ONE)),
                Relation::AtLeast,
                Rational::ONE,
            );
            needed.push(sum);
        }
    }
    Ok(matches!(
        program.maximise(&vec![-Rational::ONE; terms], allowance.budget())?,
        Outcome::Infeasible
    ))
}
