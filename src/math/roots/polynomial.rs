//! Polynomials in one variable with whole coefficients.

use dashu_base::{DivRem, Gcd};

use crate::math::{
    Budget, Integer, Rational, Stop, bit_length, over_common_denominator, sign_of,
    without_common_factor,
};

/// No common divisor is taken of longer numbers, since that cannot be interrupted.
const MOST_GCD_BITS: usize = 1_500_000;

/// The constant comes first, and the last coefficient is not zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(Vec<Integer>);

impl Polynomial {
    /// Divides the coefficients by their common factor.
    pub fn new(mut coefficients: Vec<Integer>) -> Self {
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self(without_common_factor(coefficients))
    }

    pub fn from_bernstein(coefficients: &[Integer], budget: &Budget) -> Result<Self, Stop> {
        let mut differences = coefficients.to_vec();
        let mut powers = Vec::new();
        let mut binomial = Integer::ONE;
        while let Some(first) = differences.first() {
            budget.check()?;
            powers.push(first * &binomial);
            binomial = binomial * (differences.len() - 1) / powers.len();
            differences = differences.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        }
        Ok(Self::new(powers))
    }

    pub fn coefficients(&self) -> &[Integer] {
        &self.0
    }

    /// Substitutes `x + 1` for x.
    pub fn shifted(mut self, budget: &Budget) -> Result<Self, Stop> {
        for start in 1..self.0.len() {
            budget.check()?;
            for place in (start..self.0.len()).rev() {
                let (lower, upper) = self.0.split_at_mut(place);
                lower[place - 1] += &upper[0];
            }
        }
        Ok(self)
    }

    /// Substitutes `x / 2` for x, and clears the denominators.
    pub fn stretched(&self) -> Self {
        Self(
            self.0
                .iter()
                .zip((0..self.0.len()).rev())
                .map(|(entry, shift)| entry << shift)
                .collect(),
        )
    }

    /// By Descartes's rule, the roots strictly between 0 and 1 number this, less an even count.
    pub fn sign_changes(&self, budget: &Budget) -> Result<usize, Stop> {
        let mapped = Self(self.0.iter().rev().cloned().collect()).shifted(budget)?;
        let mut signs: Vec<i8> = mapped.0.iter().map(sign_of).filter(|&sign| sign != 0).collect();
        signs.dedup();
        Ok(signs.len().saturating_sub(1))
    }

    /// Returns the sign at `top / 2^places`.
    pub fn sign_at(&self, top: &Integer, places: usize, budget: &Budget) -> Result<i8, Stop> {
        let mut value = Integer::ZERO;
        for (done, entry) in self.0.iter().rev().enumerate() {
            budget.check()?;
            value = value * top + (entry << (done * places));
        }
        Ok(sign_of(&value))
    }

    /// Returns the quotient, if nothing remains. The divisor is not zero.
    pub fn divided_by(&self, divisor: &Self, budget: &Budget) -> Result<Option<Self>, Stop> {
        let mut rest = self.0.clone();
        let mut quotient = Vec::new();
        let (leading, lower) = divisor.0.split_last().expect("the divisor is not zero");
        while rest.len() > lower.len()
            && let Some(top) = rest.pop()
        {
            budget.check()?;
            let (multiple, remainder) = top.div_rem(leading);
            if !remainder.is_zero() {
                return Ok(None);
            }
            rest.iter_mut()
                .rev()
                .zip(lower.iter().rev())
                .for_each(|(entry, by)| *entry -= &multiple * by);
            quotient.push(multiple);
        }
        quotient.reverse();
        Ok(rest.iter().all(Integer::is_zero).then_some(Self(quotient)))
    }

    /// Tells whether the polynomial with these rational coefficients divides it.
    pub fn has_factor(&self, factor: &[Rational], budget: &Budget) -> Result<bool, Stop> {
        let factor = Self::new(over_common_denominator(factor).0);
        Ok(self.divided_by(&factor, budget)?.is_some())
    }

    /// Returns a polynomial with the same roots, each once, unless the numbers get too long. The
    /// degree is at least 1.
    ///
    /// Its common divisor with its derivative is read off the digits of that of their values at a
    /// large power of 2, and is right if it divides both (Char, Geddes and Gonnet, 1989).
    pub fn square_free(&self, budget: &Budget) -> Result<Option<Self>, Stop> {
        let derivative = Self::new(
            self.0.iter().enumerate().skip(1).map(|(power, entry)| entry * power).collect(),
        );
        let mut places = self.0.iter().map(bit_length).max().unwrap_or(0) + 16;
        while places * self.0.len() <= MOST_GCD_BITS {
            let value = |of: &Self| {
                of.0.iter().rev().fold(Integer::ZERO, |value, entry| (value << places) + entry)
            };
            let mut common = Integer::from(Gcd::gcd(&value(self), &value(&derivative)));
            let half = Integer::ONE << (places - 1);
            let mut digits = Vec::new();
            while !common.is_zero() {
                let carried = (&common + &half) >> places;
                digits.push(common - (&carried << places));
                common = carried;
            }
            let divisor = Self::new(digits);
            if derivative.divided_by(&divisor, budget)?.is_some()
                && let Some(quotient) = self.divided_by(&divisor, budget)?
            {
                return Ok(Some(quotient));
            }
            places *= 2;
        }
        Ok(None)
    }
}
