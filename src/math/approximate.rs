//! A real number that is known only approximately, with a bound that arithmetic carries along.
//!
//! This is ball arithmetic: each operation adds its own rounding to the errors of its operands.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Rational;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approximate {
    pub value: f64,
    /// The true number is no farther than this from `value`. It is infinite where nothing is proved,
    /// as for the mean of a sample.
    pub bound: f64,
}

impl Approximate {
    pub fn within(value: f64, bound: f64) -> Self {
        Self { value, bound: if bound.is_nan() { f64::INFINITY } else { bound } }
    }

    pub fn unbounded(value: f64) -> Self {
        Self::within(value, f64::INFINITY)
    }

    pub fn known_bound(self) -> Option<f64> {
        self.bound.is_finite().then_some(self.bound)
    }

    /// The result of an operation that rounded to `value`, from operands that may be off by `error`.
    fn rounded(value: f64, error: f64) -> Self {
        // The factor covers the few roundings in computing `error` itself.
        let error = error * (1.0 + 8.0 * f64::EPSILON);
        Self::within(value, (error + f64::EPSILON * value.abs()).next_up())
    }
}

impl From<&Rational> for Approximate {
    fn from(number: &Rational) -> Self {
        let value = number.to_f64();
        let is_exact = Rational::from_float(value).as_ref() == Some(number);
        if is_exact {
            Self::within(value, 0.0)
        } else {
            Self::rounded(value, 2.0 * f64::EPSILON * value.abs())
        }
    }
}

impl Neg for Approximate {
    type Output = Self;
    fn neg(self) -> Self {
        Self { value: -self.value, ..self }
    }
}

impl Add for Approximate {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::rounded(self.value + other.value, self.bound + other.bound)
    }
}

impl Sub for Approximate {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Approximate {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let error = self.value.abs() * other.bound + (other.value.abs() + other.bound) * self.bound;
        Self::rounded(self.value * other.value, error)
    }
}

impl Div for Approximate {
    type Output = Self;
    fn div(self, divisor: Self) -> Self {
        let quotient = self.value / divisor.value;
        let least_divisor = (divisor.value.abs() - divisor.bound).max(0.0);
        Self::rounded(quotient, (self.bound + quotient.abs() * divisor.bound) / least_divisor)
    }
}
