//! Any coalition's total in one addition, from a table for each half of the players.

use std::ops::Add;

use crate::math::{Fractions, Rational};
use crate::model::coalition::WorthTable;

pub struct SubsetSums<T> {
    /// The totals of the coalitions within the first half of the players.
    pub low: Vec<T>,
    /// The totals within the second half. Each starts a *block* of masks as long as `low`.
    pub high: Vec<T>,
}

impl<T: Clone + Default + for<'a> Add<&'a T, Output = T>> SubsetSums<T> {
    pub fn new(numbers: &[T]) -> Self {
        let sums = |numbers: &[T]| {
            let mut sums = vec![T::default(); 1 << numbers.len()];
            for mask in 1..sums.len() {
                sums[mask] =
                    sums[mask & (mask - 1)].clone() + &numbers[mask.trailing_zeros() as usize];
            }
            sums
        };
        let (low, high) = numbers.split_at(numbers.len().div_ceil(2));
        Self { low: sums(low), high: sums(high) }
    }

    #[inline]
    pub fn of(&self, mask: usize) -> T {
        let block = self.low.len();
        self.low[mask & (block - 1)].clone() + &self.high[mask >> block.trailing_zeros()]
    }
}

/// Exact excesses, times the common denominator of the shares so that whole worths need no gcd.
pub struct Excesses<'a> {
    worths: &'a [Rational],
    shares: SubsetSums<Rational>,
    pub scale: Rational,
}

impl<'a> Excesses<'a> {
    pub fn new(table: &'a WorthTable, allocation: &[Rational]) -> Self {
        let Fractions { numerators, denominator } = Fractions::new(allocation);
        let shares = Vec::from_iter(numerators.into_iter().map(Rational::from));
        Self { worths: table.worths(), shares: SubsetSums::new(&shares), scale: denominator.into() }
    }

    #[inline]
    pub fn scaled(&self, mask: usize) -> Rational {
        &self.worths[mask] * &self.scale - self.shares.of(mask)
    }
}
