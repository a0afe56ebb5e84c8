//! Polynomials in several letters, with whole coefficients.
//!
//! One is a list of coefficients in its highest letter, each a polynomial in the lower ones. There is
//! one such form, so equality and hashing are structural.

use std::collections::BTreeSet;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_base::{DivRem, Gcd};
use itertools::{Itertools, chain};

use super::parts::Parts;
use crate::math::{Integer, bit_length, sign_of};

pub type Letter = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Polynomial {
    Constant(Integer),
    /// There are at least two coefficients. The constant one is first, and the last is not zero.
    In(Letter, Parts),
}

/// A coefficient, and the power of each letter that occurs, from the lowest letter up.
pub type Term = (Integer, Vec<(Letter, usize)>);

impl Polynomial {
    pub const ZERO: Self = Self::Constant(Integer::ZERO);
    pub const ONE: Self = Self::Constant(Integer::ONE);

    pub fn letter(letter: Letter) -> Self {
        Self::In(letter, Parts::from_iter([Self::ZERO, Self::ONE]))
    }

    /// The coefficients may hold any letters.
    pub fn from_coefficients(letter: Letter, mut coefficients: Vec<Self>) -> Self {
        if coefficients.iter().any(|coefficient| coefficient.highest() >= Some(letter)) {
            let letter = Self::letter(letter);
            return coefficients
                .iter()
                .rev()
                .fold(Self::ZERO, |sum, next| &(&sum * &letter) + next);
        }
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        match coefficients.len() {
            0 | 1 => coefficients.pop().unwrap_or(Self::ZERO),
            _ => Self::In(letter, Parts::from_iter(coefficients)),
        }
    }

    pub fn as_constant(&self) -> Option<&Integer> {
        if let Self::Constant(number) = self { Some(number) } else { None }
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(Integer::is_zero)
    }

    pub fn is_constant(&self) -> bool {
        self.as_constant().is_some()
    }

    pub fn highest(&self) -> Option<Letter> {
        if let Self::In(letter, _) = self { Some(*letter) } else { None }
    }

    pub fn letters(&self) -> BTreeSet<Letter> {
        let mut letters = BTreeSet::new();
        self.visit(&mut |part| letters.extend(part.highest()));
        letters
    }

    pub fn has(&self, letter: Letter) -> bool {
        matches!(self, Self::In(own, parts)
            if *own == letter || *own > letter && parts.iter().any(|part| part.has(letter)))
    }

    fn visit(&self, meet: &mut impl FnMut(&Self)) {
        meet(self);
        if let Self::In(_, parts) = self {
            parts.iter().for_each(|part| part.visit(meet));
        }
    }

    /// Measures the work that one pass over it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::Constant(number) => 1 + bit_length(number) / 256,
            Self::In(_, parts) => parts.size().saturating_add(1),
        }
    }

    /// The bits of the longest coefficient.
    pub fn bits(&self) -> usize {
        let mut bits = 0;
        self.visit(&mut |part| bits = bits.max(part.as_constant().map_or(0, bit_length)));
        bits
    }

    pub fn degree(&self, letter: Letter) -> usize {
        match self {
            Self::In(own, parts) if *own == letter => parts.len() - 1,
            Self::In(own, parts) if *own > letter => {
                parts.iter().map(|part| part.degree(letter)).max().unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// There is at least one, and the constant one is first.
    pub fn coefficients(&self, letter: Letter) -> Vec<Self> {
        match self {
            Self::In(own, parts) if *own == letter => parts.to_vec(),
            Self::In(own, parts) if *own > letter => {
                let rows = parts.iter().map(|part| part.coefficients(letter)).collect_vec();
                let column = |power: usize| {
                    let cells =
                        rows.iter().map(|row| row.get(power).unwrap_or(&Self::ZERO).clone());
                    Self::from_coefficients(*own, cells.collect())
                };
                (0..rows.iter().map(Vec::len).max().unwrap_or(1)).map(column).collect()
            }
            _ => vec![self.clone()],
        }
    }

    pub fn leading(&self, letter: Letter) -> Self {
        self.coefficients(letter).pop().unwrap_or(Self::ZERO)
    }

    /// Drops the highest power of the letter.
    pub fn without_leading(&self, letter: Letter) -> Self {
        let mut coefficients = self.coefficients(letter);
        coefficients.pop();
        Self::from_coefficients(letter, coefficients)
    }

    /// The sign of the coefficient of its highest term.
    pub fn leading_sign(&self) -> i8 {
        match self {
            Self::Constant(number) => sign_of(number),
            Self::In(_, parts) => parts[parts.len() - 1].leading_sign(),
        }
    }

    pub fn terms(&self) -> Vec<Term> {
        let Self::In(letter, parts) = self else {
            let constant = self.as_constant().filter(|number| !number.is_zero());
            return Vec::from_iter(constant.map(|number| (number.clone(), Vec::new())));
        };
        let with_power = |(power, part): (usize, &Self)| {
            let mut terms = part.terms();
            terms
                .iter_mut()
                .for_each(|term| term.1.extend((power > 0).then_some((*letter, power))));
            terms
        };
        parts.iter().enumerate().flat_map(with_power).collect()
    }

    pub fn term_count(&self) -> usize {
        let mut count = 0;
        self.visit(&mut |part| count += usize::from(part.is_constant() && !part.is_zero()));
        count
    }

    /// Replaces each whole coefficient.
    pub fn map(&self, change: &impl Fn(&Integer) -> Self) -> Self {
        match self {
            Self::Constant(number) => change(number),
            Self::In(letter, parts) => Self::from_coefficients(
                *letter,
                parts.iter().map(|part| part.map(change)).collect(),
            ),
        }
    }

    pub fn derivative(&self, letter: Letter) -> Self {
        let coefficients = self.coefficients(letter).into_iter().enumerate().skip(1);
        let scaled = coefficients.map(|(power, part)| &part * &Self::Constant(power.into()));
        Self::from_coefficients(letter, scaled.collect())
    }

    /// Puts `top / bottom` for the letter, and multiplies by `bottom` to the power of the degree.
    pub fn substituted(&self, letter: Letter, top: &Self, bottom: &Self) -> Self {
        let mut scale = Self::ONE;
        let sum = self.coefficients(letter).into_iter().rev().reduce(|sum, next| {
            scale = &scale * bottom;
            &(&sum * top) + &(&next * &scale)
        });
        sum.unwrap_or(Self::ZERO)
    }

    pub fn pow(&self, exponent: usize) -> Self {
        (0..exponent).fold(Self::ONE, |power, _| &power * self)
    }

    /// The greatest common divisor of the whole coefficients.
    pub fn content(&self) -> Integer {
        let mut common = Integer::ZERO;
        self.visit(&mut |part| {
            if let Some(number) = part.as_constant().filter(|number| !number.is_zero())
                && !common.is_one()
            {
                common = Gcd::gcd(&common, number).into();
            }
        });
        common
    }

    /// Divides by the content, which keeps every sign.
    pub fn primitive(&self) -> Self {
        match self.content() {
            common if common <= Integer::ONE => self.clone(),
            common => self.map(&|number| Self::Constant(number / &common)),
        }
    }

    /// It or its negative, whichever has a positive highest term.
    pub fn upright(&self) -> Self {
        if self.leading_sign() < 0 { -self } else { self.clone() }
    }

    /// Gives the quotient, if nothing remains. The divisor is not zero.
    pub fn divided_by(&self, divisor: &Self) -> Option<Self> {
        match (self, divisor) {
            _ if self.is_zero() || *divisor == Self::ONE => Some(self.clone()),
            (Self::Constant(number), Self::Constant(by)) => {
                let (quotient, remainder) = number.div_rem(by);
                remainder.is_zero().then_some(Self::Constant(quotient))
            }
            (Self::In(letter, parts), _) if divisor.highest() < Some(*letter) => {
                let parts = parts.iter().map(|part| part.divided_by(divisor));
                Some(Self::In(*letter, parts.collect::<Option<_>>()?))
            }
            (Self::In(letter, parts), Self::In(other, by)) if letter == other => {
                let (leading, lower) = by.split_last()?;
                let (mut rest, mut quotient) = (parts.to_vec(), Vec::new());
                while rest.len() > lower.len() {
                    let multiple = rest.pop()?.divided_by(leading)?;
                    for (part, by) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                        *part = &*part - &(&multiple * by);
                    }
                    quotient.push(multiple);
                }
                quotient.reverse();
                rest.iter().all(Self::is_zero).then(|| Self::from_coefficients(*letter, quotient))
            }
            _ => None,
        }
    }

    /// The divisor must divide it.
    pub fn over(&self, divisor: &Self) -> Self {
        self.divided_by(divisor).expect("the divisor is a factor")
    }

    /// Gives the quotient and the remainder in `letter`, after multiplying by the divisor's leading
    /// coefficient once more than the degrees differ.
    pub fn pseudo_division(&self, divisor: &Self, letter: Letter) -> [Self; 2] {
        let (mut rest, mut lower) = (self.coefficients(letter), divisor.coefficients(letter));
        let leading = lower.pop().unwrap_or(Self::ONE);
        let mut quotient = Vec::<Self>::new();
        while rest.len() > lower.len()
            && let Some(top) = rest.pop()
        {
            rest.iter_mut().chain(&mut quotient).for_each(|part| *part = &*part * &leading);
            for (part, by) in rest.iter_mut().rev().zip(lower.iter().rev()) {
                *part = &*part - &(&top * by);
            }
            quotient.insert(0, top);
        }
        [quotient, rest].map(|coefficients| Self::from_coefficients(letter, coefficients))
    }
}

impl Polynomial {
    /// The sum, or else the difference.
    fn joined<const IS_MINUS: bool>(&self, other: &Self) -> Self {
        use Polynomial::{Constant, In};
        let signed = |part: &Self| if IS_MINUS { -part } else { part.clone() };
        match (self, other) {
            _ if other.is_zero() => self.clone(),
            _ if self.is_zero() => signed(other),
            (Constant(own), Constant(others)) => {
                Constant(if IS_MINUS { own - others } else { own + others })
            }
            (In(letter, own), In(same, others)) if letter == same => {
                let part = |place: usize| {
                    let [own, others] =
                        [own, others].map(|all| all.get(place).unwrap_or(const { &Self::ZERO }));
                    own.joined::<IS_MINUS>(others)
                };
                let parts = (0..own.len().max(others.len())).map(part);
                match own.len() == others.len() {
                    true => Self::from_coefficients(*letter, parts.collect()),
                    false => In(*letter, parts.collect()),
                }
            }
            (In(letter, own), _) if self.highest() > other.highest() => In(
                *letter,
                chain([own[0].joined::<IS_MINUS>(other)], own[1..].iter().cloned()).collect(),
            ),
            (_, In(letter, others)) => In(
                *letter,
                chain([self.joined::<IS_MINUS>(&others[0])], others[1..].iter().map(signed))
                    .collect(),
            ),
            (In(..), Constant(_)) => unreachable!("a letter is higher than none"),
        }
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        self.joined::<false>(other)
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        use Polynomial::{Constant, In};
        match (self, other) {
            (Constant(own), Constant(others)) => Constant(own * others),
            _ if self.highest() < other.highest() => other * self,
            _ if other.is_zero() => Polynomial::ZERO,
            _ if *other == Polynomial::ONE => self.clone(),
            (In(letter, own), In(same, others)) if letter == same => {
                let mut parts = vec![Polynomial::ZERO; own.len() + others.len() - 1];
                for (shift, own) in own.iter().enumerate().filter(|(_, own)| !own.is_zero()) {
                    for (part, others) in parts[shift..].iter_mut().zip(others.iter()) {
                        *part = &*part + &(own * others);
                    }
                }
                In(*letter, Parts::from_iter(parts))
            }
            (In(letter, own), _) => In(*letter, own.iter().map(|part| part * other).collect()),
            (Constant(_), In(..)) => unreachable!("the higher letter has been put first"),
        }
    }
}

impl Neg for &Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        self * &Polynomial::Constant(Integer::NEG_ONE)
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self.joined::<true>(other)
    }
}
