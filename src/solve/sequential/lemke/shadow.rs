//! The numbers in which a path is followed: rationals, or floats that guide.
//!
//! The sequence form is so degenerate that most steps hang on exact ties and zeros, which no
//! tolerance tells reliably. So each float has a shadow, the exact number modulo a large prime. The
//! shadow says whether two numbers are equal, and the float only which of two unequal ones is
//! larger.

use std::cmp::Ordering;

use crate::math::linear::sparse::Scalar;
use crate::math::{Rational, modular};
use crate::solve::sequential::numbers::RATIONAL_STEPS;

/// A Mersenne prime needs no division to reduce a product.
const PRIME: u64 = (1 << 61) - 1;

pub trait Number: Scalar {
    const ONE: Self;

    fn of(number: &Rational) -> Self;
    fn compare(&self, other: &Self) -> Ordering;
    /// Arithmetic with this number counts for so many steps of an `Allowance`.
    fn steps(&self) -> usize {
        1
    }
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Number for Rational {
    const ONE: Self = Self::ONE;

    fn of(number: &Rational) -> Self {
        number.clone()
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn steps(&self) -> usize {
        RATIONAL_STEPS + 2 * self.heap_bytes()
    }

    fn heap_bytes(&self) -> usize {
        if self.as_words().is_some() { 0 } else { 64 + self.bits() / 4 }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Shadow {
    float: f64,
    residue: u64,
}

impl Number for Shadow {
    const ONE: Self = Self { float: 1.0, residue: 1 };

    fn of(number: &Rational) -> Self {
        let top = modular::residue(&number.numerator(), PRIME);
        let bottom = modular::residue(&number.denominator(), PRIME);
        Self { float: number.to_f64(), residue: multiply(top, modular::inverse(bottom, PRIME)) }
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        if self.residue == other.residue {
            Ordering::Equal
        } else {
            self.float.total_cmp(&other.float)
        }
    }
}

impl Scalar for Shadow {
    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self { float: self.float * other.float, residue: multiply(self.residue, other.residue) }
    }

    #[inline]
    fn subtract_product(&mut self, left: &Self, right: &Self) {
        self.residue = reduce(self.residue + PRIME - multiply(left.residue, right.residue));
        self.float = if self.residue == 0 { 0.0 } else { self.float - left.float * right.float };
    }

    fn reciprocal(&self) -> Self {
        Self { float: self.float.recip(), residue: modular::inverse(self.residue, PRIME) }
    }

    #[inline]
    fn is_negligible(&self) -> bool {
        self.residue == 0
    }

    fn strength(&self) -> f64 {
        self.float.abs()
    }
}

/// The number must be below twice the prime.
#[inline]
fn reduce(number: u64) -> u64 {
    number.min(number.wrapping_sub(PRIME))
}

#[inline]
fn multiply(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    reduce((product as u64 & PRIME) + (product >> 61) as u64)
}
