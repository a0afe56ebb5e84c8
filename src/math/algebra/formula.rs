//! Quotients of polynomials, in lowest terms.

use std::collections::BTreeSet;
use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::polynomial::{Letter, Polynomial};
use crate::math::Rational;

/// The denominator is upright, so equal quotients are equal in form.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Formula {
    pub(super) top: Polynomial,
    pub(super) bottom: Polynomial,
}

impl Formula {
    pub const ZERO: Self = Self { top: Polynomial::ZERO, bottom: Polynomial::ONE };
    pub const ONE: Self = Self { top: Polynomial::ONE, bottom: Polynomial::ONE };

    /// The denominator must not be the zero polynomial.
    pub(super) fn new(top: &Polynomial, bottom: &Polynomial) -> Self {
        if *bottom == Polynomial::ONE {
            return top.clone().into();
        }
        assert!(!bottom.is_zero(), "a denominator of zero");
        let common = top.gcd(bottom);
        let common = if bottom.leading_sign() < 0 { -&common } else { common };
        Self { top: top.over(&common), bottom: bottom.over(&common) }
    }

    pub fn letter(letter: Letter) -> Self {
        Polynomial::letter(letter).into()
    }

    pub fn as_number(&self) -> Option<Rational> {
        Some(Rational::from_integers(
            self.top.as_constant()?.clone(),
            self.bottom.as_constant()?.clone(),
        ))
    }

    /// Whether it is zero whatever the letters are.
    pub fn is_zero(&self) -> bool {
        self.top.is_zero()
    }

    pub fn letters(&self) -> BTreeSet<Letter> {
        &self.top.letters() | &self.bottom.letters()
    }

    pub fn has(&self, letter: Letter) -> bool {
        self.top.has(letter) || self.bottom.has(letter)
    }

    pub fn denominator(&self) -> Self {
        self.bottom.clone().into()
    }

    /// The least one that serves them all.
    pub fn common_denominator<'a>(formulas: impl IntoIterator<Item = &'a Self>) -> Self {
        let join = |all: Polynomial, one: &Self| &all * &one.bottom.over(&one.bottom.gcd(&all));
        formulas.into_iter().fold(Polynomial::ONE, join).into()
    }

    /// Measures the work that one pass over it takes.
    pub fn size(&self) -> usize {
        self.top.size() + self.bottom.size()
    }

    /// Whether more arithmetic on it could take too long.
    pub fn is_unwieldy(&self) -> bool {
        const MOST_PARTS: usize = 2_000;
        self.size() > MOST_PARTS || self.top.is_unwieldy() || self.bottom.is_unwieldy()
    }

    pub fn derivative(&self, letter: Letter) -> Self {
        let Self { top, bottom } = self;
        if !bottom.has(letter) {
            return Self::new(&top.derivative(letter), bottom);
        }
        let top = &(&top.derivative(letter) * bottom) - &(top * &bottom.derivative(letter));
        Self::new(&top, &(bottom * bottom))
    }

    /// Replaces letters all at once. It gives `None` if the denominator becomes the zero polynomial.
    pub fn substituted(&self, values: &[(Letter, Self)]) -> Option<Self> {
        if !values.iter().any(|(letter, _)| self.has(*letter)) {
            return Some(self.clone());
        }
        let [top, bottom] = [&self.top, &self.bottom].map(|part| Self::value_of(part, values));
        (!bottom.is_zero()).then(|| top / bottom)
    }

    pub(super) fn value_of(polynomial: &Polynomial, values: &[(Letter, Self)]) -> Self {
        match polynomial {
            Polynomial::In(own, parts) if values.iter().any(|(letter, _)| letter <= own) => {
                let value = values.iter().find(|(letter, _)| letter == own);
                let value = value.map_or_else(|| Self::letter(*own), |(_, value)| value.clone());
                let parts = parts.iter().rev().map(|part| Self::value_of(part, values));
                parts.fold(Self::ZERO, |sum, next| sum * &value + next)
            }
            _ => polynomial.clone().into(),
        }
    }

    fn plus(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other.clone() } else { self.clone() };
        }
        if self.bottom == other.bottom {
            return Self::new(&(&self.top + &other.top), &self.bottom);
        }
        let common = self.bottom.gcd(&other.bottom);
        let [own, others] = [self, other].map(|part| part.bottom.over(&common));
        let Self { top, bottom } =
            Self::new(&(&(&self.top * &others) + &(&other.top * &own)), &common);
        Self { top, bottom: &bottom * &(&own * &others) }
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&-other)
    }

    fn times(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        let (one, another) =
            (Self::new(&self.top, &other.bottom), Self::new(&other.top, &self.bottom));
        Self { top: &one.top * &another.top, bottom: &one.bottom * &another.bottom }
    }

    fn over(&self, other: &Self) -> Self {
        assert!(!other.is_zero(), "a divisor of zero");
        let top = if other.top.leading_sign() < 0 { -&other.bottom } else { other.bottom.clone() };
        self.times(&Self { top, bottom: other.top.upright() })
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $own:ident),+) => {$(
        impl<T: std::borrow::Borrow<Formula>> $operator<T> for &Formula {
            type Output = Formula;
            fn $method(self, other: T) -> Formula {
                self.$own(other.borrow())
            }
        }

        impl<T: std::borrow::Borrow<Formula>> $operator<T> for Formula {
            type Output = Formula;
            fn $method(self, other: T) -> Formula {
                self.$own(other.borrow())
            }
        }
    )+};
}
operators!(Add add plus, Sub sub minus, Mul mul times, Div div over);

impl Neg for &Formula {
    type Output = Formula;
    fn neg(self) -> Formula {
        Formula { top: -&self.top, bottom: self.bottom.clone() }
    }
}

impl<T: std::borrow::Borrow<Formula>> Sum<T> for Formula {
    fn sum<I: Iterator<Item = T>>(parts: I) -> Self {
        parts.fold(Self::ZERO, |sum, part| sum + part)
    }
}

impl From<Polynomial> for Formula {
    fn from(top: Polynomial) -> Self {
        Self { top, bottom: Polynomial::ONE }
    }
}

impl From<&Rational> for Formula {
    fn from(number: &Rational) -> Self {
        let [top, bottom] = [number.numerator(), number.denominator()].map(Polynomial::Constant);
        Self { top, bottom }
    }
}

impl From<usize> for Formula {
    fn from(number: usize) -> Self {
        Polynomial::Constant(number.into()).into()
    }
}
