//! Arithmetic along paths, where most terms are 0, most factors are 1, and the rest can grow very long.

use crate::math::{Failure, Rational};
use crate::solve::Solved;

pub const MAX_BYTES: usize = 500_000_000;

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

/// The bytes that a pass holds, where they cannot be foreseen.
#[derive(Default)]
pub struct Memory(usize);

impl Memory {
    pub fn hold(&mut self, bytes: usize) -> Solved<()> {
        self.0 += bytes;
        if self.0 > MAX_BYTES {
            return Err(Failure::TooLarge { what: "megabytes of memory", limit: MAX_BYTES / 1_000_000 });
        }
        Ok(())
    }

    /// Counts only what a long number keeps on the heap.
    #[inline]
    pub fn hold_digits(&mut self, number: &Rational) -> Solved<()> {
        if number.as_words().is_some() { Ok(()) } else { self.hold(64 + number.bits() / 4) }
    }

    pub fn release(&mut self, bytes: usize) {
        self.0 -= bytes;
    }
}
