//! Exact rational numbers that live in machine words until they outgrow them.
//!
//! Every value has one representation (the smallest that holds it, in lowest terms), so equality
//! and hashing are structural. Large values are `num-rational` ratios over `dashu` integers, whose
//! gcd is several times faster than `num-bigint`'s.

mod arithmetic;
mod convert;

use std::borrow::Cow;
use std::sync::Arc;

use dashu_base::{BitTest, Gcd, UnsignedAbs};

use num_rational::Ratio;
use num_traits::Pow;

/// An integer of any size. Up to 128 bits it needs no allocation.
pub type Integer = dashu_int::IBig;

#[derive(Clone, PartialEq, Eq)]
pub struct Rational(Repr);

#[derive(Clone, Eq)]
enum Repr {
    Whole(i64),
    /// The denominator is at least 2. Its 32 bits keep this type, and a value with it, at 16 bytes.
    Small(i64, u32),
    Big(Arc<Ratio<Integer>>),
}

/// Lowest terms are unique. `Ratio` would expand both continued fractions, by recursion.
impl PartialEq for Repr {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Whole(a), Self::Whole(c)) => a == c,
            _ => self.is_same_fraction(other),
        }
    }
}

impl Repr {
    fn is_same_fraction(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Small(a, b), Self::Small(c, d)) => (a, b) == (c, d),
            (Self::Big(x), Self::Big(y)) => (x.numer(), x.denom()) == (y.numer(), y.denom()),
            _ => false,
        }
    }
}

impl Rational {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);

    #[inline]
    pub const fn whole(value: i64) -> Self {
        Self(Repr::Whole(value))
    }

    /// Panics if `denominator` is zero.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self::from_wide(numerator.into(), denominator.into())
    }

    /// Panics if `denominator` is zero.
    pub fn from_wide(numerator: i128, denominator: i128) -> Self {
        assert!(denominator != 0, "a denominator of zero");
        let (top, bottom) = (numerator.unsigned_abs(), denominator.unsigned_abs());
        // Dividing 128-bit numbers is much slower, and seldom needed.
        let (top, bottom) = match (u64::try_from(top), u64::try_from(bottom)) {
            (Ok(top), Ok(bottom)) => {
                let common = Gcd::gcd(top, bottom);
                ((top / common).into(), (bottom / common).into())
            }
            _ => {
                let common = Gcd::gcd(top, bottom);
                (top / common, bottom / common)
            }
        };
        let negative = (numerator < 0) != (denominator < 0);
        match (i64::try_from(top), u32::try_from(bottom)) {
            (Ok(top), Ok(bottom)) => Self::from_small(if negative { -top } else { top }, bottom),
            _ => {
                let top = Integer::from(top);
                Self::from_reduced(if negative { -top } else { top }, bottom.into())
            }
        }
    }

    /// Panics if `denominator` is zero.
    pub fn from_integers(numerator: Integer, denominator: Integer) -> Self {
        Self::from_ratio(Ratio::new(numerator, denominator))
    }

    pub fn power_of_two(exponent: i64) -> Self {
        let power = Self::from(Integer::ONE << exponent.unsigned_abs() as usize);
        if exponent < 0 { power.recip() } else { power }
    }

    /// Returns the exact value of a finite float.
    pub fn from_float(value: f64) -> Option<Self> {
        if !value.is_finite() {
            return None;
        }
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(value);
        let mantissa = Integer::from(mantissa) * Integer::from(sign);
        let shift = usize::from(exponent.unsigned_abs());
        Some(if exponent >= 0 {
            Self::from(mantissa << shift)
        } else {
            Self::from_integers(mantissa, Integer::ONE << shift)
        })
    }

    fn from_small(numerator: i64, denominator: u32) -> Self {
        Self(if denominator == 1 {
            Repr::Whole(numerator)
        } else {
            Repr::Small(numerator, denominator)
        })
    }

    fn from_reduced(numerator: Integer, denominator: Integer) -> Self {
        Self::from_ratio(Ratio::new_raw(numerator, denominator))
    }

    fn from_ratio(ratio: Ratio<Integer>) -> Self {
        match (i64::try_from(ratio.numer()), u32::try_from(ratio.denom())) {
            (Ok(top), Ok(bottom)) => Self::from_small(top, bottom),
            _ => Self(Repr::Big(Arc::new(ratio))),
        }
    }

    fn ratio(&self) -> Cow<'_, Ratio<Integer>> {
        match &self.0 {
            Repr::Big(ratio) => Cow::Borrowed(ratio),
            _ => Cow::Owned(Ratio::new_raw(self.numerator(), self.denominator())),
        }
    }

    /// Returns the numerator and the denominator, if both fit machine words.
    #[inline]
    pub fn as_words(&self) -> Option<(i64, u32)> {
        match self.0 {
            Repr::Whole(value) => Some((value, 1)),
            Repr::Small(top, bottom) => Some((top, bottom)),
            Repr::Big(_) => None,
        }
    }

    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Whole(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn as_i64_mut(&mut self) -> Option<&mut i64> {
        match &mut self.0 {
            Repr::Whole(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_usize(&self) -> Option<usize> {
        usize::try_from(self.as_i64()?).ok()
    }

    pub fn as_integer(&self) -> Option<Integer> {
        self.is_integer().then(|| self.numerator())
    }

    pub fn numerator(&self) -> Integer {
        match &self.0 {
            Repr::Whole(top) | Repr::Small(top, _) => (*top).into(),
            Repr::Big(ratio) => ratio.numer().clone(),
        }
    }

    pub fn denominator(&self) -> Integer {
        match &self.0 {
            Repr::Whole(_) => Integer::ONE,
            Repr::Small(_, bottom) => (*bottom).into(),
            Repr::Big(ratio) => ratio.denom().clone(),
        }
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Whole(_) => true,
            Repr::Small(..) => false,
            Repr::Big(ratio) => ratio.is_integer(),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Whole(0))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Repr::Whole(1))
    }

    /// Returns -1, 0 or 1.
    #[inline]
    pub fn signum(&self) -> i64 {
        match &self.0 {
            Repr::Whole(top) | Repr::Small(top, _) => top.signum(),
            Repr::Big(ratio) => ratio.numer().cmp(&Integer::ZERO) as i64,
        }
    }

    pub fn is_positive(&self) -> bool {
        self.signum() > 0
    }

    pub fn is_negative(&self) -> bool {
        self.signum() < 0
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Panics on zero.
    pub fn recip(&self) -> Self {
        Self::from_ratio(self.ratio().recip())
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Repr::Whole(_) => self.clone(),
            Repr::Small(top, bottom) => Self::whole(top.div_euclid((*bottom).into())),
            Repr::Big(ratio) => Self::from_ratio(ratio.floor()),
        }
    }

    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    /// Rounds to the nearest integer, with halves away from zero.
    pub fn round(&self) -> Self {
        match self.as_words().map(|(top, bottom)| (i128::from(top), i128::from(bottom))) {
            Some((top, bottom)) => {
                Self::whole(((2 * top + top.signum() * bottom) / (2 * bottom)) as i64)
            }
            None => Self::from_ratio(self.ratio().round()),
        }
    }

    pub fn pow(&self, exponent: usize) -> Self {
        Self::from_ratio(Pow::pow(&*self.ratio(), exponent))
    }

    /// Returns the length in bits of the longer of the numerator and the denominator.
    pub fn bits(&self) -> usize {
        match &self.0 {
            Repr::Whole(top) => top.unsigned_abs().bit_len(),
            Repr::Small(top, bottom) => top.unsigned_abs().max((*bottom).into()).bit_len(),
            Repr::Big(ratio) => ratio.numer().bit_len().max(ratio.denom().bit_len()),
        }
    }

    /// The result is right to a few units in the last place, unless it overflows or underflows.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Whole(value) => *value as f64,
            Repr::Small(top, bottom) => *top as f64 / f64::from(*bottom),
            Repr::Big(_) => {
                let (mantissa, exponent) = self.to_scaled_f64();
                // This takes two steps, since the whole power can overflow where the product does
                // not.
                let exponent = exponent.clamp(-2000, 2000) as i32;
                mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
            }
        }
    }

    /// Returns `(m, e)` with the value close to `m * 2^e`, for numbers of any size.
    pub fn to_scaled_f64(&self) -> (f64, i64) {
        let leading = |n: Integer| {
            let size = n.unsigned_abs();
            let shift = size.bit_len().saturating_sub(64);
            ((size >> shift).to_f64().value(), shift as i64)
        };
        let ((top, up), (bottom, down)) = (leading(self.numerator()), leading(self.denominator()));
        (self.signum() as f64 * top / bottom, up - down)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_rational::BigRational;

    fn reference(number: &Rational) -> BigRational {
        let parsed = number.to_string().parse().unwrap();
        assert_eq!(BigRational::from(number), parsed);
        assert_eq!(&Rational::from(&parsed), number);
        parsed
    }

    #[test]
    fn arithmetic_agrees_with_big_rationals_around_every_word_boundary() {
        let edges: Vec<Integer> = [0u32, 1, 7, 8, 31, 32, 63, 64, 128, 130, 191, 192]
            .into_iter()
            .flat_map(|bits| [-1, 0, 1].map(|step| (Integer::ONE << bits as usize) + step))
            .flat_map(|n: Integer| [-n.clone(), n])
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut pick = || loop {
            let [top, bottom] = [(); 2].map(|()| random.choice(&edges).unwrap().clone());
            if !bottom.is_zero() {
                return Rational::from_integers(top, bottom);
            }
        };
        for _ in 0..5000 {
            let (a, b) = (pick(), pick());
            let (x, y) = (reference(&a), reference(&b));
            let mut results =
                vec![(&a + &b, &x + &y), (&a - &b, &x - &y), (&a * &b, &x * &y), (-&a, -&x)];
            results.extend([(a.floor(), x.floor()), (a.ceil(), x.ceil()), (a.round(), x.round())]);
            if !b.is_zero() {
                results.push((&a / &b, &x / &y));
            }
            for (ours, theirs) in results {
                assert_eq!(ours.to_string(), theirs.to_string(), "{a} and {b}");
                assert_eq!(ours, Rational::from_integers(ours.numerator(), ours.denominator()));
            }
            assert_eq!(a.cmp(&b), x.cmp(&y));
        }
    }
}
