//! The numbers in which a path is followed: rationals, or floats that guide.
//!
//! The sequence form is so degenerate that most steps hang on exact ties and zeros, which no tolerance
//! tells reliably. So each float has a shadow, the exact number modulo a large prime. The shadow says
//! whether two numbers are equal, and the float only which of two unequal ones is larger.

use std::cmp::Ordering;

use crate::math::{Integer, Rational};
use crate::solve::sequential::numbers::RATIONAL_STEPS;

pub trait Number: Clone + Default {
    const ONE: Self;

    fn of(number: &Rational) -> Self;
    fn is_zero(&self) -> bool;
    fn compare(&self, other: &Self) -> Ordering;
    fn times(&self, other: &Self) -> Self;
    fn reciprocal(&self) -> Self;
    fn subtract_product(&mut self, left: &Self, right: &Self);
    /// For choosing pivots that keep rounding small.
    fn magnitude(&self) -> f64;
    /// What arithmetic with it counts for in an `Allowance`.
    fn steps(&self) -> usize;
    /// What it keeps on the heap.
    fn heap_bytes(&self) -> usize;
}

impl Number for Rational {
    const ONE: Self = Self::ONE;

    fn of(number: &Rational) -> Self {
        number.clone()
    }

    fn is_zero(&self) -> bool {
        self.is_zero()
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn reciprocal(&self) -> Self {
        self.recip()
    }

    fn subtract_product(&mut self, left: &Self, right: &Self) {
        *self -= left * right;
    }

    fn magnitude(&self) -> f64 {
        1.0
    }

    fn steps(&self) -> usize {
        RATIONAL_STEPS + 2 * self.heap_bytes()
    }

    fn heap_bytes(&self) -> usize {
        if self.as_words().is_some() { 0 } else { 64 + self.bits() / 4 }
    }
}

const PRIME: u64 = (1 << 61) - 1;

#[derive(Clone, Copy, Default)]
pub struct Shadow {
    float: f64,
    residue: u64,
}

impl Number for Shadow {
    const ONE: Self = Self { float: 1.0, residue: 1 };

    fn of(number: &Rational) -> Self {
        let residue = |whole: Integer| (whole % PRIME as i64).rem_euclid(PRIME as i64) as u64;
        let (numerator, denominator) = (residue(number.numerator()), residue(number.denominator()));
        Self { float: number.to_f64(), residue: multiply(numerator, invert(denominator)) }
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.residue == 0
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        if self.residue == other.residue { Ordering::Equal } else { self.float.total_cmp(&other.float) }
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self { float: self.float * other.float, residue: multiply(self.residue, other.residue) }
    }

    fn reciprocal(&self) -> Self {
        Self { float: self.float.recip(), residue: invert(self.residue) }
    }

    #[inline]
    fn subtract_product(&mut self, left: &Self, right: &Self) {
        self.residue = reduce(self.residue + PRIME - multiply(left.residue, right.residue));
        self.float = if self.residue == 0 { 0.0 } else { self.float - left.float * right.float };
    }

    fn magnitude(&self) -> f64 {
        self.float.abs()
    }

    fn steps(&self) -> usize {
        1
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

/// For a number below twice the prime.
#[inline]
fn reduce(number: u64) -> u64 {
    number.min(number.wrapping_sub(PRIME))
}

#[inline]
fn multiply(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    reduce((product as u64 & PRIME) + (product >> 61) as u64)
}

/// By Fermat's little theorem.
fn invert(residue: u64) -> u64 {
    let (mut power, mut base, mut exponent) = (1, residue, PRIME - 2);
    while exponent > 0 && base != 1 {
        if exponent & 1 == 1 {
            power = multiply(power, base);
        }
        (base, exponent) = (multiply(base, base), exponent >> 1);
    }
    power
}
