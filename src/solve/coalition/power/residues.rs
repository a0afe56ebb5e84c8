//! Holds long counts as residues modulo primes below 2^31, which vector instructions add eight at
//! a time. Division uses Montgomery's reduction.

use crate::math::{Budget, Integer, ProductSum, Stop, modular};

#[derive(Clone, Copy)]
pub struct Prime {
    pub value: u32,
    /// This is the x with `value * x = -1` modulo 2^32.
    negated_inverse: u32,
}

impl Prime {
    /// Counts the primes that it takes to tell apart all numbers of `bits` bits.
    pub fn needed(bits: usize) -> usize {
        bits / 30 + 1
    }

    pub fn largest_first() -> impl Iterator<Item = Self> {
        modular::primes_below(1 << 31).map(|value| {
            let inverse = modular::inverse(value.into(), 1 << 32) as u32;
            Self { value, negated_inverse: inverse.wrapping_neg() }
        })
    }

    #[inline(always)]
    pub fn add(self, first: u32, second: u32) -> u32 {
        let sum = first.wrapping_add(second);
        sum.min(sum.wrapping_sub(self.value))
    }

    #[inline(always)]
    pub fn subtract(self, first: u32, second: u32) -> u32 {
        let difference = first.wrapping_sub(second);
        difference.min(difference.wrapping_add(self.value))
    }

    pub fn reduce(self, number: u64) -> u32 {
        (number % u64::from(self.value)) as u32
    }

    pub fn multiply(self, first: u32, second: u32) -> u32 {
        self.reduce(u64::from(first) * u64::from(second))
    }

    fn invert(self, number: u32) -> u32 {
        modular::inverse(number.into(), self.value.into()) as u32
    }

    /// Montgomery's reduction divides a number below 2^62 by 2^32, modulo the prime.
    #[inline(always)]
    fn shift_down(self, number: u64) -> u32 {
        let multiple =
            u64::from((number as u32).wrapping_mul(self.negated_inverse)) * u64::from(self.value);
        self.add((number.wrapping_add(multiple) >> 32) as u32, 0)
    }

    /// Prepares a divisor for `divide`.
    pub fn reciprocal(self, divisor: u32) -> u32 {
        let shift = self.reduce(1 << 32);
        self.multiply(self.invert(divisor), self.multiply(shift, shift))
    }

    /// The number must be below 2^62.
    #[inline(always)]
    pub fn divide(self, number: u64, reciprocal: u32) -> u32 {
        self.shift_down(u64::from(self.shift_down(number)) * u64::from(reciprocal))
    }
}

/// Rebuilds numbers by the Chinese remainder theorem.
pub struct Remainders {
    product: Integer,
    /// Each of these is 1 modulo its own prime and 0 modulo the others.
    basis: Vec<Integer>,
}

impl Remainders {
    pub fn new(primes: &[Prime], budget: &Budget) -> Result<Self, Stop> {
        let product: Integer = primes.iter().map(|prime| Integer::from(prime.value)).product();
        let unit = |prime: &Prime| {
            let others = &product / prime.value;
            budget.check().map(|()| prime.invert(&others % prime.value) * others)
        };
        Ok(Self { basis: primes.iter().map(unit).collect::<Result<_, _>>()?, product })
    }

    pub fn rebuild(&self, residues: impl Iterator<Item = u32>) -> Integer {
        let mut sum = ProductSum::default();
        self.basis.iter().zip(residues).for_each(|(unit, residue)| sum.add(unit, &residue.into()));
        sum.total() % &self.product
    }
}
