//! The operators and the order of rationals. Each tries whole words, then fractions of words.
//!
//! Large sums and products are reduced by gcds of their operands (Knuth, section 4.5.1), where
//! `Ratio` takes a gcd of the whole result. That made it 2 to 3 times as slow on random fractions
//! of 64 to 2,048 bits, and 24 times as slow on the sum of 1/n up to 6,000.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use num_integer::Integer as _;

use super::Rational;

impl Rational {
    /// Returns `[a, b, c, d]` for `a/b` and `c/d`, if all fit words. Their products then fit too.
    #[inline]
    fn words_with(&self, other: &Self) -> Option<[i128; 4]> {
        let ((a, b), (c, d)) = (self.as_words()?, other.as_words()?);
        Some([a.into(), b.into(), c.into(), d.into()])
    }

    fn add_fractions(&self, other: &Self) -> Self {
        if let Some([a, b, c, d]) = self.words_with(other) {
            return Self::from_wide(a * d + c * b, b * d);
        }
        let (left, right) = (self.ratio(), other.ratio());
        let [a, b, c, d] = [left.numer(), left.denom(), right.numer(), right.denom()];
        if b == d {
            return Self::from_ratio(&*left + &*right);
        }
        let common = b.gcd(d);
        if common.is_one() {
            return Self::from_reduced(a * d + c * b, b * d);
        }
        let rest = b / &common;
        let top = a * (d / &common) + c * &rest;
        let shared = top.gcd(&common);
        Self::from_reduced(top / &shared, rest * (d / shared))
    }

    fn subtract_fractions(&self, other: &Self) -> Self {
        self.add_fractions(&-other)
    }

    fn multiply_fractions(&self, other: &Self) -> Self {
        if let Some([a, b, c, d]) = self.words_with(other) {
            return Self::from_wide(a * c, b * d);
        }
        let (left, right) = (self.ratio(), other.ratio());
        let [a, b, c, d] = [left.numer(), left.denom(), right.numer(), right.denom()];
        let (first, second) = (a.gcd(d), c.gcd(b));
        Self::from_reduced((a / &first) * (c / &second), (b / second) * (d / first))
    }

    /// Panics if `other` is zero.
    fn divide_fractions(&self, other: &Self) -> Self {
        match self.words_with(other) {
            Some([a, b, c, d]) => Self::from_wide(a * d, b * c),
            None => self.multiply_fractions(&other.recip()),
        }
    }
}

/// Defines an operator for values and references, and its assigning form where one is named.
macro_rules! operator {
    ($trait:ident::$method:ident, $on_words:expr, $on_fractions:ident
        $(, $assign_trait:ident::$assign:ident)?) => {
        impl $trait<&Rational> for &Rational {
            type Output = Rational;
            #[inline]
            fn $method(self, other: &Rational) -> Rational {
                match self.as_i64().zip(other.as_i64()).and_then(|(a, b)| $on_words(a, b)) {
                    Some(whole) => Rational::whole(whole),
                    None => self.$on_fractions(other),
                }
            }
        }
        operator!($trait::$method for Rational, Rational);
        operator!($trait::$method for Rational, &Rational);
        operator!($trait::$method for &Rational, Rational);
        $(impl<T: Borrow<Rational>> $assign_trait<T> for Rational {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = (&*self).$method(other.borrow());
            }
        })?
    };
    ($trait:ident::$method:ident for $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Rational;
            #[inline]
            fn $method(self, other: $right) -> Rational {
                <&Rational as $trait<&Rational>>::$method(&self, &other)
            }
        }
    };
}
operator!(Add::add, i64::checked_add, add_fractions, AddAssign::add_assign);
operator!(Sub::sub, i64::checked_sub, subtract_fractions, SubAssign::sub_assign);
operator!(Mul::mul, i64::checked_mul, multiply_fractions, MulAssign::mul_assign);
operator!(Div::div, |_, _| None, divide_fractions);

impl Neg for &Rational {
    type Output = Rational;
    #[inline]
    fn neg(self) -> Rational {
        match self.as_words() {
            Some((top, bottom)) if top != i64::MIN => Rational::from_small(-top, bottom),
            _ => Rational::from_ratio(-&*self.ratio()),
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

impl<T: Borrow<Rational>> Sum<T> for Rational {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |total, term| total + term.borrow())
    }
}

impl Ord for Rational {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some((a, c)) = self.as_i64().zip(other.as_i64()) {
            return a.cmp(&c);
        }
        match (self.as_words(), other.as_words()) {
            (Some((a, b)), Some((c, d))) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            _ => compare_large(self, other),
        }
    }
}

/// `Ratio` compares by a recursion as deep as the shared continued fraction, which can overflow
/// the stack.
fn compare_large(left: &Rational, right: &Rational) -> Ordering {
    left.signum().cmp(&right.signum()).then_with(|| {
        let (left, right) = (left.ratio(), right.ratio());
        let [a, b, c, d] = [left.numer(), left.denom(), right.numer(), right.denom()];
        if b == d { a.cmp(c) } else { (a * d).cmp(&(c * b)) }
    })
}

impl PartialOrd for Rational {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
