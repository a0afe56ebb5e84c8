//! A condition says which signs a polynomial may have.

use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};

use itertools::iproduct;

use super::Formula;
use super::polynomial::{Letter, Polynomial};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const AT_MOST_ZERO: Self = Self(3);
    pub const POSITIVE: Self = Self(4);
    pub const NOT_ZERO: Self = Self(5);
    pub const AT_LEAST_ZERO: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub(super) const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub fn only(sign: i8) -> Self {
        Self(1 << (sign + 1))
    }

    /// The signs that pass the test.
    pub(super) fn such_that(test: impl Fn(i8) -> bool) -> Self {
        (-1..=1).filter(|&sign| test(sign)).fold(Self::NONE, |signs, sign| signs | Self::only(sign))
    }

    pub(super) fn bits(self) -> u8 {
        self.0
    }

    pub fn has(self, sign: i8) -> bool {
        Self::only(sign).is_within(self)
    }

    pub fn is_within(self, other: Self) -> bool {
        self & other == self
    }

    /// The signs of the negative.
    pub fn flipped(self) -> Self {
        Self::such_that(|sign| self.has(-sign))
    }

    /// The signs of a product.
    pub(super) fn times(self, other: Self) -> Self {
        let has_pair = |one, another| self.has(one) && other.has(another);
        Self::such_that(|sign| {
            iproduct!(-1..=1, -1..=1)
                .any(|(one, another)| one * another == sign && has_pair(one, another))
        })
    }

    /// The signs of a sum.
    pub(super) fn plus(self, other: Self) -> Self {
        let pairs =
            iproduct!(-1..=1, -1..=1).filter(|&(one, another)| self.has(one) && other.has(another));
        let sum = |(one, another): (i8, i8)| {
            if one * another < 0 { Self::ANY } else { Self::only((one + another).signum()) }
        };
        pairs.map(sum).fold(Self::NONE, BitOr::bitor)
    }

    pub(super) fn as_one(self) -> Option<i8> {
        (-1..=1).find(|&sign| self == Self::only(sign))
    }
}

impl BitAnd for Signs {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Signs {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Signs {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0 ^ Self::ANY.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition {
    pub(super) polynomial: Polynomial,
    pub signs: Signs,
}

impl Condition {
    /// It says nothing useful where the formula's denominator is zero.
    pub fn new(formula: &Formula, signs: Signs) -> Self {
        let Formula { top, bottom } = formula;
        let is_plain = bottom.is_constant() || signs == signs.flipped();
        Self::on(if is_plain { top.clone() } else { top * bottom }, signs)
    }

    pub(super) fn on(polynomial: Polynomial, signs: Signs) -> Self {
        Self { polynomial, signs }
    }

    pub fn at_least(larger: &Formula, smaller: &Formula) -> Self {
        Self::new(&(larger - smaller), Signs::AT_LEAST_ZERO)
    }

    pub fn above(larger: &Formula, smaller: &Formula) -> Self {
        Self::new(&(larger - smaller), Signs::POSITIVE)
    }

    pub fn equal(one: &Formula, another: &Formula) -> Self {
        Self::new(&(one - another), Signs::ZERO)
    }

    /// The formula's denominator is not zero.
    pub fn defined(formula: &Formula) -> Self {
        Self::on(formula.bottom.clone(), Signs::NOT_ZERO)
    }

    pub fn with_signs(&self, signs: Signs) -> Self {
        Self::on(self.polynomial.clone(), signs)
    }

    /// The same condition, on the form of its polynomial that a factor has.
    pub(super) fn upright(self) -> Self {
        let signs =
            if self.polynomial.leading_sign() < 0 { self.signs.flipped() } else { self.signs };
        Self::on(self.polynomial.primitive().upright(), signs)
    }

    pub fn negated(&self) -> Self {
        self.with_signs(!self.signs)
    }

    pub fn has(&self, letter: Letter) -> bool {
        self.polynomial.has(letter)
    }

    pub fn letters(&self) -> BTreeSet<Letter> {
        self.polynomial.letters()
    }

    /// Whether it is `≥` or `≤`.
    pub fn is_weak(&self) -> bool {
        matches!(self.signs, Signs::AT_LEAST_ZERO | Signs::AT_MOST_ZERO)
    }

    /// The slope and the root of its polynomial, if that is linear in the letter.
    pub fn root_in(&self, letter: Letter) -> Option<(Formula, Formula)> {
        let [rest, slope] = &self.polynomial.coefficients(letter)[..] else { return None };
        Some((slope.clone().into(), Formula::new(&-rest, slope)))
    }

    /// The values must be defined wherever the condition is used.
    pub fn substituted(&self, values: &[(Letter, Formula)]) -> Self {
        Self::new(&Formula::value_of(&self.polynomial, values), self.signs)
    }

    /// Replaces one letter after another, so a value may hold the letters that follow it.
    pub(super) fn without(self, eliminations: &[(Letter, Formula)]) -> Self {
        eliminations.chunks(1).fold(self, |rest, one| rest.substituted(one))
    }
}

/// Joins the conditions on one polynomial, and keeps their order.
pub(super) fn merged(conditions: impl IntoIterator<Item = Condition>) -> Vec<Condition> {
    let mut merged = Vec::<Condition>::new();
    for condition in conditions {
        match merged.iter_mut().find(|other| other.polynomial == condition.polynomial) {
            Some(other) => other.signs = other.signs & condition.signs,
            None => merged.push(condition),
        }
    }
    merged
}

/// Parts what meets the conditions but not the whole clause, by the first of the clause that it fails.
pub(super) fn outside(conditions: &[Condition], clause: &[Condition]) -> Vec<Vec<Condition>> {
    let part = |(place, failed): (usize, &Condition)| {
        merged(conditions.iter().chain(&clause[..place]).cloned().chain([failed.negated()]))
    };
    let parts = clause.iter().enumerate().map(part);
    parts.filter(|part| part.iter().all(|one| one.signs != Signs::NONE)).collect()
}
