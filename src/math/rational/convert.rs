//! Hashing, conversions and printing of rationals.

use std::fmt;

use num_rational::BigRational;
use num_traits::FromBytes;

use super::{Integer, Rational, Repr};

impl std::hash::Hash for Rational {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Whole(value) => value.hash(state),
            Repr::Small(top, bottom) => (top, bottom).hash(state),
            // `Ratio`'s own hash expands a continued fraction, recursively.
            Repr::Big(ratio) => (ratio.numer(), ratio.denom()).hash(state),
        }
    }
}

impl Default for Rational {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<i64> for Rational {
    fn from(value: i64) -> Self {
        Self::whole(value)
    }
}

impl From<usize> for Rational {
    fn from(value: usize) -> Self {
        i64::try_from(value).map_or_else(|_| Integer::from(value).into(), Self::whole)
    }
}

impl From<Integer> for Rational {
    fn from(value: Integer) -> Self {
        Self::from_reduced(value, Integer::ONE)
    }
}

impl From<&Rational> for BigRational {
    fn from(number: &Rational) -> Self {
        let convert = |integer: Integer| FromBytes::from_le_bytes(&*integer.to_le_bytes());
        Self::new_raw(convert(number.numerator()), convert(number.denominator()))
    }
}

impl From<&BigRational> for Rational {
    fn from(number: &BigRational) -> Self {
        let parts = [number.numer(), number.denom()];
        let [top, bottom] = parts.map(|part| Integer::from_le_bytes(&part.to_signed_bytes_le()));
        Self::from_integers(top, bottom)
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Whole(value) => write!(out, "{value}"),
            Repr::Small(top, bottom) => write!(out, "{top}/{bottom}"),
            Repr::Big(ratio) => write!(out, "{ratio}"),
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
