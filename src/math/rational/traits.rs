//! The operators, order, conversions and printing of rationals.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use num_rational::BigRational;
use num_traits::FromBytes;

use super::{Integer, Rational, Repr};

macro_rules! operator {
    ($trait:ident, $method:ident, $body:ident) => {
        operator!($trait, $method, $body, Rational, Rational);
        operator!($trait, $method, $body, Rational, &Rational);
        operator!($trait, $method, $body, &Rational, Rational);
        operator!($trait, $method, $body, &Rational, &Rational);
    };
    ($trait:ident, $method:ident, $body:ident, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Rational;
            #[inline]
            fn $method(self, other: $right) -> Rational {
                self.$body(&other)
            }
        }
    };
}
operator!(Add, add, plus);
operator!(Sub, sub, minus);
operator!(Mul, mul, times);
operator!(Div, div, over);

macro_rules! assignment {
    ($trait:ident, $method:ident, $body:ident) => {
        impl<T: std::borrow::Borrow<Rational>> $trait<T> for Rational {
            #[inline]
            fn $method(&mut self, other: T) {
                *self = self.$body(other.borrow());
            }
        }
    };
}
assignment!(AddAssign, add_assign, plus);
assignment!(SubAssign, sub_assign, minus);
assignment!(MulAssign, mul_assign, times);

impl Neg for &Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        match self.as_words() {
            Some((top, bottom)) if top != i64::MIN => Rational::from_small(-top, bottom),
            _ => Rational::from_reduced(-self.numerator(), self.denominator()),
        }
    }
}

impl Neg for Rational {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        -&self
    }
}

impl<T: std::borrow::Borrow<Rational>> Sum<T> for Rational {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |total, term| total.plus(term.borrow()))
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.as_words(), other.as_words()) {
            (Some((a, 1)), Some((c, 1))) => a.cmp(&c),
            (Some((a, b)), Some((c, d))) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            _ => compare_large(self, other),
        }
    }
}

fn compare_large(left: &Rational, right: &Rational) -> Ordering {
    left.signum().cmp(&right.signum()).then_with(|| {
        let ((a, b), (c, d)) = (left.parts(), right.parts());
        if b == d { a.cmp(&c) } else { (a * d).cmp(&(c * b)) }
    })
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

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
            Repr::Big(ratio) if ratio.denom().is_one() => write!(out, "{}", ratio.numer()),
            Repr::Big(ratio) => write!(out, "{}/{}", ratio.numer(), ratio.denom()),
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
