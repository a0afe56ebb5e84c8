//! Arithmetic along paths, where most terms are 0, most factors are 1, and the rest can grow very long.

use crate::math::Rational;

/// One operation on short rationals counts for this many steps of an `Allowance`.
pub const RATIONAL_STEPS: usize = 8;

#[inline]
pub fn product(left: &Rational, right: &Rational) -> Rational {
    if left.is_one() || right.is_zero() {
        right.clone()
    } else if right.is_one() || left.is_zero() {
        left.clone()
    } else {
        left * right
    }
}

#[inline]
pub fn add_to(total: &mut Rational, term: &Rational) {
    if total.is_zero() {
        total.clone_from(term);
    } else if !term.is_zero() {
        *total += term;
    }
}

/// `payoffs` may be empty, as a step's are where it pays nothing.
pub fn pay(totals: &mut [Rational], payoffs: &[Rational]) {
    totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| add_to(total, payoff));
}

/// Undoes `pay`.
pub fn refund(totals: &mut [Rational], payoffs: &[Rational]) {
    totals.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total -= payoff);
}
