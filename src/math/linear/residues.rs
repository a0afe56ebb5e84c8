//! Sparse LU factors modulo a prime, for the matrices on which they beat dense ones.

use super::dense::FIRST_PRIME;
use super::sparse::{Limits, Lines, Scalar, SparseFactors};
use crate::math::{Budget, Integer, Stop, modular};

const PRIME: u64 = FIRST_PRIME as u64;
/// A sparse matrix has at least this many cells for each entry and each row.
const SPARSENESS: usize = 10;
/// A step of sparse elimination takes about as long as this many of dense.
const SLOWDOWN: usize = 10;
/// A matrix with more cells stays sparse however long that takes.
const MOST_DENSE_CELLS: usize = 10_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Residue(pub u32);

impl Scalar for Residue {
    #[inline]
    fn times(&self, other: &Self) -> Self {
        Self((u64::from(self.0) * u64::from(other.0) % PRIME) as u32)
    }

    #[inline]
    fn subtract_product(&mut self, left: &Self, right: &Self) {
        self.0 =
            ((u64::from(self.0) + (PRIME - u64::from(left.0)) * u64::from(right.0)) % PRIME) as u32;
    }

    fn reciprocal(&self) -> Self {
        Self(modular::inverse(self.0.into(), PRIME) as u32)
    }
}

/// Returns `None` where the matrix, or its factors, are better held dense.
pub fn factors(
    rows: &Lines<Integer>,
    width: usize,
    budget: &Budget,
) -> Result<Option<SparseFactors<Residue>>, Stop> {
    let cells = rows.count().saturating_mul(width);
    if (rows.entry_count() + rows.count()) * SPARSENESS >= cells {
        return Ok(None);
    }
    let reduce = |(column, entry): &(u32, Integer)| {
        (*column, Residue(modular::residue(entry, PRIME) as u32))
    };
    let reduced =
        rows.iter().map(|row| row.iter().map(reduce).filter(|&(_, entry)| entry.0 != 0)).collect();
    let work = if cells > MOST_DENSE_CELLS { usize::MAX } else { cells * width / 3 / SLOWDOWN };
    SparseFactors::new(&reduced, width, Limits { work, entries: usize::MAX }, budget)
}
