//! Dense LU factorisation modulo a prime below 2^28, of a matrix of any shape and rank.
//!
//! Products of residues have 56 bits, so 255 of them add up in a word before one reduction is due.
//! Factoring takes n^3 / 3 word operations, fewer on a sparse matrix, and each solve n^2.

use crate::math::modular::{inverse, primes_below, residue};
use crate::math::simd::vectorised;
use crate::math::{Budget, Integer, Matrix, Stop};

pub const FIRST_PRIME: u32 = (1 << 28) - 57;
const TERMS_PER_REDUCTION: usize = 255;

pub struct Factors {
    pub prime: u32,
    /// These rows are independent.
    rows: Vec<usize>,
    /// The columns that hold a pivot come first.
    columns: Vec<usize>,
    /// L is below the diagonal, with its own ones implied, and U is from the diagonal on.
    cells: Vec<u32>,
    inverse_pivots: Vec<u32>,
    is_transposed: bool,
}

impl Factors {
    pub fn new(matrix: &Matrix<Integer>, prime: u32, budget: &Budget) -> Result<Self, Stop> {
        let width = matrix.columns();
        let mut factors = Self {
            prime,
            rows: Vec::new(),
            columns: (0..width).collect(),
            cells: Vec::new(),
            inverse_pivots: Vec::new(),
            is_transposed: false,
        };
        let mut work = vec![0; width];
        for row in 0..matrix.rows() {
            budget.charge(factors.rows.len() * width / 8)?;
            for (place, &column) in work.iter_mut().zip(&factors.columns) {
                *place = residue(&matrix[(row, column)], prime.into());
            }
            vectorised(
                #[inline(always)]
                || factors.eliminate(&mut work),
            );
            let rank = factors.rows.len();
            if let Some(found) = (rank..width).find(|&column| work[column] != 0) {
                factors.rows.push(row);
                factors.inverse_pivots.push(inverse(work[found], prime.into()) as u32);
                factors.cells.extend(work.iter().map(|&cell| cell as u32));
                factors.columns.swap(rank, found);
                factors.cells.chunks_exact_mut(width).for_each(|cells| cells.swap(rank, found));
            }
        }
        Ok(factors)
    }

    /// Tries primes until one does not divide the determinant, which must not be zero.
    pub fn of_invertible(matrix: &Matrix<Integer>, budget: &Budget) -> Result<Self, Stop> {
        let mut prime = FIRST_PRIME;
        loop {
            let factors = Self::new(matrix, prime, budget)?;
            if factors.rows.len() == matrix.rows() {
                return Ok(factors);
            }
            prime = primes_below(prime).next().expect("a determinant has few prime factors");
        }
    }

    /// Turns a row of the matrix into its row of L and U.
    #[inline(always)]
    fn eliminate(&self, work: &mut [u64]) {
        let prime = u64::from(self.prime);
        let width = work.len();
        let mut pending = 0;
        for (step, &inverse_pivot) in self.inverse_pivots.iter().enumerate() {
            let factor = work[step] % prime * u64::from(inverse_pivot) % prime;
            work[step] = factor;
            if factor == 0 {
                continue;
            }
            let opposite = u64::from((prime - factor) as u32);
            let upper = &self.cells[step * width..][step + 1..width];
            for (cell, &above) in work[step + 1..].iter_mut().zip(upper) {
                *cell += opposite * u64::from(above);
            }
            pending += 1;
            if pending % TERMS_PER_REDUCTION == 0 {
                work[step + 1..].iter_mut().for_each(|cell| *cell %= prime);
            }
        }
        work[self.rows.len()..].iter_mut().for_each(|cell| *cell %= prime);
    }

    /// Returns the rows and the columns that hold the pivots.
    pub fn into_pivots(mut self) -> [Vec<usize>; 2] {
        self.columns.truncate(self.rows.len());
        [self.rows, self.columns]
    }

    /// Returns the factors of the transpose of an invertible matrix.
    pub fn transposed(&self) -> Self {
        let size = self.rows.len();
        Self {
            prime: self.prime,
            rows: self.columns.clone(),
            columns: self.rows.clone(),
            cells: (0..size)
                .flat_map(|column| self.cells[column..].iter().step_by(size).copied())
                .collect(),
            inverse_pivots: self.inverse_pivots.clone(),
            is_transposed: !self.is_transposed,
        }
    }

    /// Returns the x with `A x = target` modulo the prime, for an invertible A.
    #[inline(always)]
    pub fn solve(&self, target: &[u32]) -> Vec<u32> {
        let prime = u64::from(self.prime);
        let size = self.rows.len();
        let mut work: Vec<u32> = self.rows.iter().map(|&row| target[row]).collect();
        let divided =
            |value: u64, step: usize| value * u64::from(self.inverse_pivots[step]) % prime;
        for step in 0..size {
            let rest =
                less_dot(work[step], &self.cells[step * size..][..step], &work[..step], prime);
            work[step] = if self.is_transposed { divided(rest, step) } else { rest } as u32;
        }
        for step in (0..size).rev() {
            let rest = less_dot(
                work[step],
                &self.cells[step * size..][step + 1..size],
                &work[step + 1..],
                prime,
            );
            work[step] = if self.is_transposed { rest } else { divided(rest, step) } as u32;
        }
        let mut solution = vec![0; size];
        self.columns.iter().zip(work).for_each(|(&column, value)| solution[column] = value);
        solution
    }
}

/// Returns `start - left · right` modulo the prime.
#[inline(always)]
fn less_dot(start: u32, left: &[u32], right: &[u32], prime: u64) -> u64 {
    let mut total = prime - u64::from(start);
    for (left, right) in left.chunks(TERMS_PER_REDUCTION).zip(right.chunks(TERMS_PER_REDUCTION)) {
        for (&a, &b) in left.iter().zip(right) {
            total += u64::from(a) * u64::from(b);
        }
        total %= prime;
    }
    if total == 0 { 0 } else { prime - total }
}
