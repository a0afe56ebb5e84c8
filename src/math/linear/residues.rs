//! Sparse LU factors modulo a prime, for the matrices on which they beat dense ones.

use super::modular::{FIRST_PRIME, inverse, residue};
use super::sparse::{Field, Limits, Lines, SparseFactors};
use crate::math::{Budget, Integer, Stop};

const PRIME: u64 = FIRST_PRIME as u64;
/// A sparse matrix has at least this many cells for each entry and each row.
const SPARSENESS: usize = 10;
/// A step of sparse elimination takes about as long as this many of dense.
const SLOWDOWN: usize = 10;
/// A matrix with more cells stays sparse however long that takes.
const MOST_DENSE_CELLS: usize = 10_000_000;

#[derive(Clone, Copy)]
pub struct Residues;

impl Field for Residues {
    type Number = u32;

    #[inline]
    fn product(self, left: u32, right: u32) -> u32 {
        (u64::from(left) * u64::from(right) % PRIME) as u32
    }

    #[inline]
    fn less_product(self, start: u32, left: u32, right: u32) -> u32 {
        ((u64::from(start) + (PRIME - u64::from(left)) * u64::from(right)) % PRIME) as u32
    }

    fn inverse(self, number: u32) -> u32 {
        inverse(number.into(), FIRST_PRIME)
    }

    #[inline]
    fn is_zero(self, number: u32) -> bool {
        number == 0
    }

    #[inline]
    fn strength(self, number: u32) -> f64 {
        f64::from(number.min(1))
    }
}

/// `None` where the matrix, or its factors, are better held dense.
pub fn factors(
    rows: &Lines<Integer>,
    width: usize,
    budget: &Budget,
) -> Result<Option<SparseFactors<Residues>>, Stop> {
    let cells = rows.count().saturating_mul(width);
    if (rows.entry_count() + rows.count()) * SPARSENESS >= cells {
        return Ok(None);
    }
    let reduce = |(column, entry): &(u32, Integer)| (*column, residue(entry, FIRST_PRIME) as u32);
    let reduced = rows.iter().map(|row| row.iter().map(reduce).filter(|&(_, entry)| entry != 0)).collect();
    let work = if cells > MOST_DENSE_CELLS { usize::MAX } else { cells * width / 3 / SLOWDOWN };
    SparseFactors::new(Residues, &reduced, width, Limits { work, entries: usize::MAX }, budget)
}
