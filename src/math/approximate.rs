//! A real number that is known only approximately, with a bound that arithmetic carries along.
//!
//! This is ball arithmetic: each operation adds its own rounding to the errors of its operands.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Rational;
use super::decimal::power_of_ten;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approximate {
    pub value: f64,
    /// The true number is no farther than this from `value`. It is infinite where nothing is
    /// proved, as for the mean of a sample.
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

    /// The least and the greatest that the true number can be.
    fn ends(self) -> [f64; 2] {
        if self.bound == 0.0 {
            return [self.value; 2];
        }
        [(self.value - self.bound).next_down(), (self.value + self.bound).next_up()]
    }

    /// Applies a function of the standard library that only rises or only falls, such as
    /// `f64::exp`.
    pub fn map_monotone(self, function: impl Fn(f64) -> f64) -> Self {
        Self::among(function(self.value), self.ends().map(&function))
    }

    pub fn powf(self, exponent: Self) -> Self {
        // A power is monotone in each argument on either side of a base of 0.
        let [low, high] = self.ends();
        let bases = [low, 0f64.max(low).min(high), high];
        let corners =
            bases.into_iter().flat_map(|base| exponent.ends().map(|times| base.powf(times)));
        Self::among(self.value.powf(exponent.value), corners)
    }

    /// The value without the digits that the bound leaves in doubt, but for the first of them.
    pub fn supported_digits(self) -> Rational {
        let value = Rational::from_float(self.value).unwrap_or_default();
        match self.known_bound() {
            Some(bound) if bound >= self.value.abs() => Rational::ZERO,
            Some(bound) if bound > 0.0 => {
                let unit = power_of_ten(bound.log10().floor() as i64);
                (value / &unit).round() * unit
            }
            _ => value,
        }
    }

    /// A function's `value`, where the true one lies between some two of its `extremes`.
    fn among(value: f64, extremes: impl IntoIterator<Item = f64>) -> Self {
        let gaps = extremes.into_iter().map(|extreme| (extreme - value).abs());
        let error = gaps.max_by(f64::total_cmp).unwrap_or(0.0);
        // The standard library's functions are off by less than two units in the last place.
        Self::rounded(value, error + 2.0 * f64::EPSILON * value.abs())
    }

    /// The result of an operation that rounded to `value`, from operands that may be off by
    /// `error`.
    fn rounded(value: f64, error: f64) -> Self {
        // The factor covers the few roundings in computing `error` itself.
        let error = error * (1.0 + 8.0 * f64::EPSILON);
        Self::within(value, (error + f64::EPSILON * value.abs()).next_up())
    }
}

impl From<&Rational> for Approximate {
    fn from(number: &Rational) -> Self {
        let value = number.to_f64();
        let is_exact = number.as_i64().is_some_and(|whole| i32::try_from(whole).is_ok())
            || Rational::from_float(value).as_ref() == Some(number);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_true_result_stays_within_the_bound() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = || {
            let exact = Rational::new(
                random.i64(1..1000) * [-1, 1][random.usize(..2)],
                random.i64(1..1000),
            );
            let error = Approximate::within(0.0, [0.0, 1e-9, 1e-4][random.usize(..3)]);
            let off = Approximate::within(error.bound * random.f64(), error.bound);
            (Approximate::from(&exact) + off, exact)
        };
        for _ in 0..2_000 {
            let ((left, exact_left), (right, exact_right)) = (draw(), draw());
            for (result, exact) in [
                (left + right, &exact_left + &exact_right),
                (left - right, &exact_left - &exact_right),
                (left * right, &exact_left * &exact_right),
                (left / right, &exact_left / &exact_right),
                (left.powf(Approximate::within(2.0, 0.0)), &exact_left * &exact_left),
                ((left * left).map_monotone(|square| square.max(0.0).sqrt()), exact_left.abs()),
            ] {
                let error = (Rational::from_float(result.value).unwrap() - exact).abs();
                assert!(Rational::from_float(result.bound).is_none_or(|bound| error <= bound));
            }
            assert!((left * right).bound < 1.0);
        }
    }
}
