//! One equation in one unknown, decided exactly, multiple roots included.
//!
//! Halving under Descartes's rule of signs separates the roots (Collins and Akritas, 1976), at a
//! cost of the degree squared in additions for each step. Repeated factors are removed only if that
//! goes deep. Bisection then narrows each root, and a fraction or a surd that its bits suggest is
//! tested by division.

use super::polynomial::Polynomial;
use super::{ACCURATE_BITS, Accuracy, Coordinate, Root, Solutions, Status, System, root_at};
use crate::math::continued_fraction::nearby_fraction;
use crate::math::{Allowance, Budget, Failure, Integer, Rational, Stop, Surd, bit_length, sign_of};

/// Roots that this many halvings do not separate may be one repeated root.
const SUSPICIOUS_DEPTH: usize = 10;
/// Halving stops at this depth where repeated factors could not be removed.
const LAST_DEPTH: usize = 24;
/// A value of the polynomial has at most this many binary places, unless accuracy needs more.
const MOST_VALUE_PLACES: usize = 40_000;

enum Location {
    At(Rational),
    /// One simple root lies strictly between `start / 2^depth` and the next such fraction.
    After {
        start: Integer,
        depth: usize,
        sign_before: i8,
    },
}

pub fn solve(system: &System, allowance: &mut Allowance) -> Result<Solutions, Failure> {
    if system.equations().is_empty() {
        let middle = exactly(Surd::rational(Rational::new(1, 2)));
        return Ok(Solutions::new(vec![middle], Status::Continuum));
    }
    allowance.spend(10 * system.size().pow(2))?;
    let budget = allowance.budget();
    let mut polynomial = Polynomial::from_bernstein(system.exact.row(0), budget)?;
    let (mut places, mut are_all) = isolate(&polynomial, SUSPICIOUS_DEPTH, budget)?;
    if !are_all {
        let simple = polynomial.square_free(budget)?;
        let depth = if simple.is_some() { usize::MAX } else { LAST_DEPTH };
        polynomial = simple.unwrap_or(polynomial);
        (places, are_all) = isolate(&polynomial, depth, budget)?;
    }
    let roots = places
        .into_iter()
        .map(|place| narrow(&polynomial, place, budget))
        .collect::<Result<_, _>>()?;
    Ok(Solutions::new(roots, if are_all { Status::Complete } else { Status::Undecided }))
}

/// Returns the roots in (0, 1) that `deepest` halvings separate, and whether that is all of them.
fn isolate(
    polynomial: &Polynomial,
    deepest: usize,
    budget: &Budget,
) -> Result<(Vec<Location>, bool), Stop> {
    let mut places = Vec::new();
    let mut are_all = true;
    let mut pending = vec![(polynomial.clone(), Integer::ZERO, 0)];
    while let Some((local, start, depth)) = pending.pop() {
        match local.sign_changes(budget)? {
            0 => {}
            1 => {
                let sign_before =
                    local.coefficients().iter().map(sign_of).find(|&sign| sign != 0).unwrap_or(0);
                places.push(Location::After { start, depth, sign_before });
            }
            _ if depth == deepest => are_all = false,
            _ => {
                let left = local.stretched();
                let middle = &start * 2u8 + 1u8;
                let right = left.clone().shifted(budget)?;
                if right.coefficients()[0].is_zero() {
                    places.push(Location::At(dyadic(&middle, depth + 1)));
                }
                pending.extend([(right, middle, depth + 1), (left, start * 2u8, depth + 1)]);
            }
        }
    }
    Ok((places, are_all))
}

fn narrow(polynomial: &Polynomial, place: Location, budget: &Budget) -> Result<Root, Stop> {
    let (mut start, mut depth, sign_before) = match place {
        Location::At(root) => return Ok(exactly(Surd::rational(root))),
        Location::After { start, depth, sign_before } => (start, depth, sign_before),
    };
    // The denominator of a rational root divides the leading coefficient.
    let coefficients = polynomial.coefficients();
    let enough = 4 * coefficients.iter().map(bit_length).max().unwrap_or(0) + 8;
    let wanted = enough.min(MOST_VALUE_PLACES / coefficients.len()).max(ACCURATE_BITS);
    while depth < wanted {
        (start, depth) = (start * 2u8 + 1u8, depth + 1);
        match polynomial.sign_at(&start, depth, budget)? {
            0 => return Ok(exactly(Surd::rational(dyadic(&start, depth)))),
            sign if sign == sign_before => {}
            _ => start -= 1u8,
        }
    }
    let low = dyadic(&start, depth);
    let middle = dyadic(&(start * 2u8 + 1u8), depth + 1);
    let high = &low + Rational::power_of_two(-(depth as i64));
    let fraction = nearby_fraction(&middle, depth + 1);
    if low < fraction
        && fraction < high
        && polynomial.has_factor(&[-&fraction, Rational::ONE], budget)?
    {
        return Ok(exactly(Surd::rational(fraction)));
    }
    if let Some(surd) = Surd::guess(&middle, depth)
        && surd.sign_beside(&low) > 0
        && surd.sign_beside(&high) < 0
    {
        let norm = surd.plain.pow(2) - surd.factor.pow(2) * Rational::from(surd.radicand.clone());
        if polynomial
            .has_factor(&[norm, &surd.plain * Rational::whole(-2), Rational::ONE], budget)?
        {
            return Ok(exactly(surd));
        }
    }
    Ok([Rational::ONE - &middle, middle]
        .map(|value| Coordinate { value, accuracy: Accuracy::Enclosed })
        .into())
}

fn dyadic(top: &Integer, places: usize) -> Rational {
    Rational::from_integers(top.clone(), Integer::ONE << places)
}

/// Builds the root at which the second variable is `second`.
fn exactly(second: Surd) -> Root {
    let first = Surd {
        plain: Rational::ONE - &second.plain,
        factor: -&second.factor,
        radicand: second.radicand.clone(),
    };
    root_at(&[first, second])
}
