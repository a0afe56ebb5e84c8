//! A real number as a float with a bound, and also as an exact expression if roots and arithmetic
//! made it. The float answers most questions at once, and the expression settles the close ones.

use std::cmp::Ordering;
use std::ops::{Add, Deref, Div, Mul, Neg, Sub};

use super::radical::{Operation, Radical};
use super::{Approximate, Rational};

/// A float is taken afresh from its expression once fewer than twelve of its digits hold.
const MAX_RELATIVE_ERROR: f64 = 4e-13;

#[derive(Clone, Debug)]
pub struct RealNumber {
    float: Approximate,
    exact: Option<Radical>,
}

/// An answer, and whether the numbers were known well enough to be sure of it.
pub struct Verdict<T> {
    pub answer: T,
    pub is_certain: bool,
}

impl RealNumber {
    fn new(float: Approximate, operation: Option<Operation>) -> Self {
        let exact = operation.and_then(Radical::new);
        let is_precise = float.bound <= MAX_RELATIVE_ERROR * float.value.abs();
        match exact.as_ref().filter(|_| !is_precise).map(Radical::close_fraction) {
            None => Self { float, exact },
            Some(Some(close)) => {
                let error = if close.is_zero() { 0.0 } else { f64::EPSILON * close.to_f64().abs() };
                let float = Approximate::from(&close);
                Self { float: Approximate::within(float.value, float.bound + error), exact }
            }
            // An expression whose sign is unknown must not become a divisor or a radicand.
            Some(None) => float.into(),
        }
    }

    fn combine(
        &self,
        other: &Self,
        float: Approximate,
        operation: fn(Radical, Radical) -> Operation,
    ) -> Self {
        let operands = self.exact.clone().zip(other.exact.clone());
        Self::new(float, operands.map(|(left, right)| operation(left, right)))
    }

    /// The power of a number that is not negative, unless the exponent is whole. `float` is its
    /// value.
    pub fn power(&self, exponent: &Rational, float: Approximate) -> Self {
        let exact = || {
            let root = match usize::try_from(exponent.denominator()).ok()? {
                1 => self.exact.clone()?,
                index => Radical::new(Operation::Root(self.exact.clone()?, index))?,
            };
            let power = Operation::Power(root, exponent.abs().numerator().try_into().ok()?);
            if !exponent.is_negative() {
                return Some(power);
            }
            Some(Operation::Quotient(
                Radical::new(Operation::Number(Rational::ONE))?,
                Radical::new(power)?,
            ))
        };
        Self::new(float, exact())
    }

    pub fn abs(&self) -> Self {
        if self.sign().answer.is_lt() { -self } else { self.clone() }
    }

    /// A number without a bound is an estimate, and is taken at its word.
    pub fn sign(&self) -> Verdict<Ordering> {
        let is_clear =
            self.bound < self.value.abs() || self.bound == 0.0 || self.bound.is_infinite();
        match self.exact.as_ref().filter(|_| !is_clear).and_then(Radical::close_fraction) {
            Some(close) => Verdict { answer: close.signum().cmp(&0), is_certain: true },
            None => Verdict { answer: (self.value + 0.0).total_cmp(&0.0), is_certain: is_clear },
        }
    }

    /// The answers form a total order, in which a number without an expression stands at its float.
    pub fn compare(&self, other: &Self) -> Verdict<Ordering> {
        let gap = self.float - other.float;
        if gap.bound < gap.value.abs() {
            return Verdict { answer: gap.value.total_cmp(&0.0), is_certain: true };
        }
        let point = |number: &Self| match (&number.exact, Rational::from_float(number.value)) {
            (None, Some(float)) => Self::from(&float),
            _ => number.clone(),
        };
        let verdict = (&point(self) - &point(other)).sign();
        let is_estimate = |number: &Self| number.exact.is_none() && number.bound.is_infinite();
        let are_exact = self.exact.is_some() && other.exact.is_some();
        let is_certain = verdict.is_certain && are_exact || is_estimate(self) || is_estimate(other);
        Verdict { is_certain, ..verdict }
    }

    /// The largest whole number that is not above `self * scale + shift`, for a positive scale.
    pub fn floor_of(&self, scale: &Rational, shift: &Rational) -> Verdict<Rational> {
        let exactly = |float: f64| Rational::from_float(float).unwrap_or_default();
        let centre = exactly(self.value) * scale + shift;
        let error = exactly(self.bound) * scale;
        if self.bound.is_finite() && (&centre - &error).floor() == (&centre + &error).floor() {
            return Verdict { answer: centre.floor(), is_certain: true };
        }
        let decided = || {
            let number = |number: &Rational| Radical::new(Operation::Number(number.clone()));
            let scaled = Radical::new(Operation::Product(self.exact.clone()?, number(scale)?))?;
            let above = |level: &Rational| {
                Radical::new(Operation::Difference(scaled.clone(), number(&(level - shift))?))?
                    .close_fraction()
            };
            let nearest = above(&Rational::ZERO)?.round();
            Some(if above(&nearest)?.is_negative() { nearest - Rational::ONE } else { nearest })
        };
        match decided() {
            Some(answer) => Verdict { answer, is_certain: true },
            None => Verdict { answer: centre.floor(), is_certain: self.bound.is_infinite() },
        }
    }
}

impl Deref for RealNumber {
    type Target = Approximate;
    fn deref(&self) -> &Approximate {
        &self.float
    }
}

impl From<Approximate> for RealNumber {
    fn from(float: Approximate) -> Self {
        Self { float, exact: None }
    }
}

impl From<&Rational> for RealNumber {
    fn from(number: &Rational) -> Self {
        Self { float: number.into(), exact: Radical::new(Operation::Number(number.clone())) }
    }
}

impl Neg for &RealNumber {
    type Output = RealNumber;
    fn neg(self) -> RealNumber {
        self.combine(&(&-Rational::ONE).into(), -self.float, Operation::Product)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident),+) => {$(
        impl $operator for &RealNumber {
            type Output = RealNumber;
            fn $method(self, other: Self) -> RealNumber {
                self.combine(other, self.float.$method(other.float), Operation::$operation)
            }
        }
    )+};
}
// A divisor must not be zero.
operators!(Add add Sum, Sub sub Difference, Mul mul Product, Div div Quotient);

#[cfg(test)]
mod tests {
    use dashu_base::{SquareRoot, UnsignedAbs};

    use super::*;
    use crate::math::Integer;

    fn whole(number: i64) -> RealNumber {
        (&Rational::whole(number)).into()
    }

    fn root(square: &RealNumber) -> RealNumber {
        square.power(&Rational::new(1, 2), square.map_monotone(f64::sqrt))
    }

    fn order(left: &RealNumber, right: &RealNumber) -> Option<Ordering> {
        let verdict = left.compare(right);
        verdict.is_certain.then_some(verdict.answer)
    }

    #[test]
    fn identities_hold_exactly_and_near_misses_do_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let tiny = RealNumber::from(&Rational::new(1, 10).pow(60));
        for _ in 0..100 {
            let [a, b] = [(); 2].map(|()| whole(random.i64(1..1000)));
            let sum = &root(&a) + &root(&b);
            let nested = root(&(&(&a + &b) + &(&whole(2) * &root(&(&a * &b)))));
            assert_eq!(order(&sum, &nested), Some(Ordering::Equal));
            assert_eq!(order(&(&sum / &nested), &whole(1)), Some(Ordering::Equal));
            assert_eq!(order(&(&sum + &tiny), &nested), Some(Ordering::Greater));
            assert_eq!(order(&(&sum - &tiny), &nested), Some(Ordering::Less));
        }
    }

    #[test]
    fn floors_agree_with_whole_square_roots() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let square = Integer::from(2 + (random.u128(..) >> random.u32(1..100))).pow(2)
                + Integer::from(random.i8(-1..=1));
            let verdict = root(&(&Rational::from(square.clone())).into())
                .floor_of(&Rational::ONE, &Rational::ZERO);
            assert!(verdict.is_certain);
            assert_eq!(verdict.answer, Integer::from(square.unsigned_abs().sqrt()).into());
        }
    }

    #[test]
    fn other_numbers_are_in_doubt_within_their_bounds() {
        let about_five = RealNumber::from(Approximate::within(4.999_999, 1e-3));
        assert_eq!(order(&about_five, &whole(5)), None);
        assert_eq!(order(&about_five, &whole(6)), Some(Ordering::Less));
        assert!(!about_five.floor_of(&Rational::ONE, &Rational::ZERO).is_certain);
        assert!(about_five.floor_of(&Rational::ONE, &Rational::new(1, 2)).is_certain);
    }
}
