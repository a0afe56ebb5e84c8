//! Fractions over a power of two. Unlike a `Rational`, they are reduced by a shift and need no gcd.

use std::cmp::Ordering;
use std::ops::{Add, Neg};

use dashu_base::BitTest;

use crate::math::{Integer, Rational, bit_length};

/// The number `numerator / 2^exponent`, in lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    numerator: Integer,
    exponent: usize,
}

/// A number, or with a tilt of 1 or -1 the place just above or just below it.
pub type Bound<'a> = (&'a Dyadic, i8);

impl Dyadic {
    fn new(numerator: Integer, exponent: usize) -> Self {
        match numerator.trailing_zeros().map(|zeros| zeros.min(exponent)) {
            None => Self::default(),
            Some(0) => Self { numerator, exponent },
            Some(shift) => Self { numerator: numerator >> shift, exponent: exponent - shift },
        }
    }

    pub fn from_rational(number: &Rational) -> Option<Self> {
        let denominator = number.denominator();
        let exponent = denominator.trailing_zeros()?;
        (denominator.bit_len() == exponent + 1)
            .then(|| Self { numerator: number.numerator(), exponent })
    }

    pub fn to_rational(&self) -> Rational {
        Rational::from_integers(self.numerator.clone(), Integer::ONE << self.exponent)
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn bytes(&self) -> usize {
        bit_length(&self.numerator) / 8
    }

    fn sign(&self) -> Ordering {
        self.numerator.cmp(&Integer::ZERO)
    }

    /// The numerator over `2^exponent`, which is at least this number's denominator.
    fn scaled(&self, exponent: usize) -> Integer {
        &self.numerator << (exponent - self.exponent)
    }

    /// Left's and Right's option in the number's canonical form.
    pub fn options(&self) -> [Option<Self>; 2] {
        [(-1, Ordering::Greater), (1, Ordering::Less)].map(|(step, sign)| {
            (self.exponent > 0 || self.sign() == sign)
                .then(|| Self::new(&self.numerator + step, self.exponent))
        })
    }

    /// The ordinal sum `1 : self`, unless its denominator is beyond all memory.
    pub fn upon_one(&self) -> Option<Self> {
        let halvings = match self.sign() {
            Ordering::Less => usize::try_from((-&self.numerator >> self.exponent) + 1).ok()?,
            _ => 0,
        };
        let raised = ((Integer::from(halvings) + 1) << self.exponent) + &self.numerator;
        Some(Self::new(raised, self.exponent.checked_add(halvings)?))
    }

    /// The number born first among those from `low` to `high`. A missing bound is infinite.
    pub fn simplest(low: Option<Bound>, high: Option<Bound>) -> Option<Self> {
        let zero = Self::default();
        match (low, high) {
            (Some(low), Some(high)) if low > high => None,
            (Some(low), _) if low > (&zero, 0) => Self::simplest_positive(low, high),
            (_, Some((number, tilt))) if (number, tilt) < (&zero, 0) => {
                let mirrored = low.map(|(number, tilt)| (-number, -tilt));
                let mirrored = mirrored.as_ref().map(|(number, tilt)| (number, *tilt));
                Self::simplest_positive((&-number, -tilt), mirrored).map(|number| -&number)
            }
            _ => Some(zero),
        }
    }

    fn simplest_positive(low: Bound, high: Option<Bound>) -> Option<Self> {
        // On a grid twice as fine as either bound's, a tilt is one step.
        let exponent = low.0.exponent.max(high.map_or(0, |high| high.0.exponent)) + 1;
        let on_grid = |(number, tilt): Bound| number.scaled(exponent) + tilt;
        let below: Integer = on_grid(low) - 1;
        let whole = (&below >> exponent) + 1;
        match high.map(on_grid) {
            Some(last) if &last >> exponent < whole => {
                // The point with the most trailing zeros ends at the first bit in which the two
                // differ.
                let zeros = (&below ^ &last).bit_len().checked_sub(1)?;
                Some(Self::new(last >> zeros, exponent - zeros))
            }
            _ => Some(Self::new(whole, 0)),
        }
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;
    fn add(self, other: Self) -> Dyadic {
        let exponent = self.exponent.max(other.exponent);
        Dyadic::new(self.scaled(exponent) + other.scaled(exponent), exponent)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;
    fn neg(self) -> Dyadic {
        Dyadic { numerator: -&self.numerator, exponent: self.exponent }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.exponent.cmp(&other.exponent) {
            Ordering::Equal => self.numerator.cmp(&other.numerator),
            // The finer number is odd, so it lies strictly above its floor on the coarser grid.
            Ordering::Less => self
                .numerator
                .cmp(&(&other.numerator >> (other.exponent - self.exponent)))
                .then(Ordering::Less),
            Ordering::Greater => other.cmp(self).reverse(),
        }
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
