//! A tableau of integers with the fraction-free pivot of Edmonds (1967) and Bareiss (1968).
//!
//! Every entry is a minor of the original matrix, so the division in a pivot is exact. While the
//! results provably fit 128 bits, that division is a multiplication by an inverse modulo 2^128 and
//! the products may wrap. Otherwise the entries widen, and they narrow again when they can.

use std::cmp::Ordering;

use dashu_base::{Abs, BitTest};

use crate::math::{Budget, Fractions, Integer, Matrix, Stop, sign_of};

const WORD_BITS: usize = 126;
/// This is low enough that the next pivot is unlikely to widen again.
const NARROWING_BITS: usize = 100;

#[derive(Clone)]
pub struct IntegerTableau {
    columns: usize,
    /// Removing a column leaves a gap at the end of each row.
    stride: usize,
    numbers: Numbers,
}

/// The determinant of the basis is positive, and is the denominator of every cell.
#[derive(Clone)]
enum Numbers {
    /// No cell is larger than `2^bits` in size.
    Words {
        cells: Vec<i128>,
        determinant: i128,
        bits: usize,
    },
    Long {
        cells: Vec<Integer>,
        determinant: Integer,
    },
}

impl IntegerTableau {
    pub fn new(matrix: &Matrix<Integer>) -> Self {
        let numbers = narrowed(matrix.cells(), &Integer::ONE).unwrap_or_else(|| Numbers::Long {
            cells: matrix.cells().to_vec(),
            determinant: Integer::ONE,
        });
        Self { columns: matrix.columns(), stride: matrix.columns(), numbers }
    }

    /// Every cell stands for itself over this positive number.
    pub fn determinant(&self) -> Integer {
        match &self.numbers {
            Numbers::Words { determinant, .. } => (*determinant).into(),
            Numbers::Long { determinant, .. } => determinant.clone(),
        }
    }

    pub fn get(&self, row: usize, column: usize) -> Integer {
        match &self.numbers {
            Numbers::Words { cells, .. } => cells[row * self.stride + column].into(),
            Numbers::Long { cells, .. } => cells[row * self.stride + column].clone(),
        }
    }

    #[inline]
    pub fn sign(&self, row: usize, column: usize) -> Ordering {
        match &self.numbers {
            Numbers::Words { cells, .. } => cells[row * self.stride + column].cmp(&0),
            Numbers::Long { cells, .. } => cells[row * self.stride + column].cmp(&Integer::ZERO),
        }
    }

    /// Compares two cells of one row.
    #[inline]
    pub fn compare_in_row(&self, row: usize, first: usize, second: usize) -> Ordering {
        let (first, second) = (row * self.stride + first, row * self.stride + second);
        match &self.numbers {
            Numbers::Words { cells, .. } => cells[first].cmp(&cells[second]),
            Numbers::Long { cells, .. } => cells[first].cmp(&cells[second]),
        }
    }

    /// Compares two rows by their cell in column `top` over their positive cell in column `bottom`.
    #[inline]
    pub fn compare_ratios(
        &self,
        first: usize,
        second: usize,
        top: usize,
        bottom: usize,
    ) -> Ordering {
        let (first, second) = (first * self.stride, second * self.stride);
        let a = first + top;
        let b = second + bottom;
        let c = second + top;
        let d = first + bottom;
        match &self.numbers {
            Numbers::Words { cells, bits, .. } if *bits < 63 => {
                let short = |place: usize| i128::from(cells[place] as i64);
                (short(a) * short(b)).cmp(&(short(c) * short(d)))
            }
            Numbers::Words { cells, .. } => {
                full_product(cells[a], cells[b]).cmp(&full_product(cells[c], cells[d]))
            }
            Numbers::Long { cells, .. } => (&cells[a] * &cells[b]).cmp(&(&cells[c] * &cells[d])),
        }
    }

    /// Estimates the memory in use.
    pub fn bytes(&self) -> usize {
        match &self.numbers {
            Numbers::Words { cells, .. } => size_of_val(&cells[..]),
            Numbers::Long { cells, determinant } => {
                let longest =
                    cells.iter().step_by(self.stride).map(BitTest::bit_len).max().unwrap_or(0);
                cells.len() * (size_of::<Integer>() + longest.max(determinant.bit_len()) / 8)
            }
        }
    }

    /// The last row takes the removed one's place.
    pub fn remove_row(&mut self, row: usize) {
        fn remove<T>(cells: &mut Vec<T>, row: usize, stride: usize) {
            (row * stride..(row + 1) * stride)
                .rev()
                .for_each(|place| drop(cells.swap_remove(place)));
        }

        match &mut self.numbers {
            Numbers::Words { cells, .. } => remove(cells, row, self.stride),
            Numbers::Long { cells, .. } => remove(cells, row, self.stride),
        }
    }

    /// The last column takes the removed one's place.
    pub fn remove_column(&mut self, column: usize) {
        fn remove<T: Default>(cells: &mut [T], column: usize, last: usize, stride: usize) {
            for row in cells.chunks_exact_mut(stride) {
                row.swap(column, last);
                row[last] = T::default();
            }
        }
        self.columns -= 1;
        match &mut self.numbers {
            Numbers::Words { cells, .. } => remove(cells, column, self.columns, self.stride),
            Numbers::Long { cells, .. } => remove(cells, column, self.columns, self.stride),
        }
    }

    /// Pivots on a cell that is not zero. After a stop the entries mean nothing.
    pub fn pivot(&mut self, row: usize, column: usize, budget: &Budget) -> Result<(), Stop> {
        let at = Pivot { row, column, columns: self.columns, stride: self.stride };
        if let Numbers::Words { cells, determinant, bits } = &mut self.numbers {
            if at.fits_words(cells, *determinant, *bits) {
                budget.charge(cells.len() / 2)?;
                *bits = at.in_words(cells, determinant);
                return Ok(());
            }
            let cells = cells.iter().map(|&cell| cell.into()).collect();
            self.numbers = Numbers::Long { cells, determinant: (*determinant).into() };
        }
        if let Numbers::Long { cells, determinant } = &mut self.numbers {
            at.in_long_integers(cells, determinant, budget)?;
            if let Some(words) = narrowed(cells, determinant) {
                self.numbers = words;
            }
        }
        Ok(())
    }
}

/// Solves `A x = b` from the rows `[b, A]`, where A is invertible, in n^3 / 3 steps.
pub fn solve(augmented: &Matrix<Integer>, budget: &Budget) -> Result<Fractions, Stop> {
    let mut tableau = IntegerTableau::new(augmented);
    let mut triangle = Vec::with_capacity(augmented.rows());
    for column in (1..=augmented.rows()).rev() {
        let row =
            (0..column).find(|&row| tableau.sign(row, column).is_ne()).expect("A is invertible");
        tableau.pivot(row, column, budget)?;
        let cells: Vec<Integer> = (0..column).map(|at| tableau.get(row, at)).collect();
        triangle.push((cells, tableau.determinant()));
        tableau.remove_row(row);
        tableau.remove_column(column);
    }
    let denominator = tableau.determinant();
    let mut numerators = Vec::with_capacity(triangle.len());
    for (cells, pivot) in triangle.into_iter().rev() {
        let known: Integer = cells[1..].iter().zip(&numerators).map(|(a, x)| a * x).sum();
        numerators.push((&cells[0] * &denominator - known) / pivot);
    }
    Ok(Fractions { numerators, denominator })
}

fn narrowed(cells: &[Integer], determinant: &Integer) -> Option<Numbers> {
    let narrow = |number: &Integer| {
        i128::try_from(number).ok().filter(|_| number.bit_len() <= NARROWING_BITS)
    };
    let determinant = narrow(determinant)?;
    let cells: Vec<i128> = cells.iter().map(narrow).collect::<Option<_>>()?;
    Some(Numbers::Words { bits: bits_of(cells.iter()), cells, determinant })
}

struct Pivot {
    row: usize,
    column: usize,
    columns: usize,
    stride: usize,
}

impl Pivot {
    /// Returns the pivot row, and the others.
    fn split<'a, T>(&self, cells: &'a mut [T]) -> (&'a mut [T], impl Iterator<Item = &'a mut [T]>) {
        let (above, rest) = cells.split_at_mut(self.row * self.stride);
        let (own, below) = rest.split_at_mut(self.stride);
        let others = above.chunks_exact_mut(self.stride).chain(below.chunks_exact_mut(self.stride));
        (&mut own[..self.columns], others)
    }

    /// Every result must fit a word before the determinant's powers of two are shifted out.
    fn fits_words(&self, cells: &[i128], determinant: i128, bits: usize) -> bool {
        let divisor_bits = (determinant >> determinant.trailing_zeros()).ilog2() as usize;
        let fits = |product_bits: usize| product_bits < WORD_BITS + divisor_bits;
        fits(2 * bits) || {
            let own = &cells[self.row * self.stride..][..self.columns];
            let column = cells.iter().skip(self.column).step_by(self.stride);
            fits(bits + bits_of(own[self.column..].iter().take(1)))
                && fits(bits_of(own.iter()) + bits_of(column))
        }
    }

    /// Returns the new bound on the cells' bits.
    fn in_words(&self, cells: &mut [i128], determinant: &mut i128) -> usize {
        let (own, others) = self.split(cells);
        let pivot = own[self.column];
        let shift = determinant.trailing_zeros();
        let inverse = inverse_of_odd(*determinant >> shift);
        own[self.column] = *determinant;
        if pivot < 0 {
            own.iter_mut().for_each(|cell| *cell = -*cell);
        }
        let scale = pivot.abs().wrapping_mul(inverse);
        let mut sizes = own.iter().fold(0, |sizes, &cell| sizes | size(cell));
        for row in others {
            let factor = std::mem::take(&mut row[self.column]).wrapping_mul(inverse);
            for (cell, above) in row.iter_mut().zip(&*own) {
                *cell = cell.wrapping_mul(scale).wrapping_sub(above.wrapping_mul(factor)) >> shift;
                sizes |= size(*cell);
            }
        }
        *determinant = pivot.abs();
        sizes.bit_len()
    }

    fn in_long_integers(
        &self,
        cells: &mut [Integer],
        determinant: &mut Integer,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (own, others) = self.split(cells);
        let pivot = std::mem::replace(&mut own[self.column], determinant.clone());
        if pivot < Integer::ZERO {
            own.iter_mut().for_each(|cell| *cell = -std::mem::take(cell));
        }
        let pivot = pivot.abs();
        let words = pivot.bit_len() / 64;
        for row in others {
            let factor = std::mem::take(&mut row[self.column]);
            for (column, (cell, above)) in row.iter_mut().zip(&*own).enumerate() {
                budget.charge(24 + words * words / 2)?;
                *cell = if column != self.column {
                    (&*cell * &pivot - above * &factor) / &*determinant
                } else {
                    &factor * -sign_of(above)
                };
            }
        }
        *determinant = pivot;
        Ok(())
    }
}

/// Returns the absolute value, less one for a negative number.
#[inline]
fn size(word: i128) -> u128 {
    (word ^ (word >> 127)) as u128
}

fn bits_of<'a>(words: impl Iterator<Item = &'a i128>) -> usize {
    words.fold(0, |sizes, &word| sizes | size(word)).bit_len()
}

/// Inverts modulo 2^128 without a division, since every pivot does it. The start is right to
/// 5 bits, and each step of Newton's iteration doubles that.
fn inverse_of_odd(odd: i128) -> i128 {
    let low = odd as u64;
    let step = |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(inverse)));
    let half = i128::from((0..4).fold(low.wrapping_mul(3) ^ 2, step));
    half.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(half)))
}

/// Returns the 256-bit product as its high and low halves, which compare as the product does.
#[inline]
fn full_product(a: i128, b: i128) -> (i128, u128) {
    let halves = |word: i128| (word >> 64, i128::from(word as u64));
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    // Neither factor exceeds 2^126 in size, so the middle terms cannot overflow.
    let middle = a_high * b_low + a_low * b_high;
    let (low, carry) = (a_low as u128 * b_low as u128).overflowing_add((middle as u128) << 64);
    (a_high * b_high + (middle >> 64) + i128::from(carry), low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_pivot_and_compare_like_long_integers_at_every_size() {
        let mut random = fastrand::Rng::with_seed(1);
        let budget = Budget::default();
        for round in 0..1000 {
            let matrix = Matrix::from_fn(4, 4, |_, _| {
                Integer::from(random.i128(..) >> (127 - round % 100)) << random.usize(..=round % 7)
            });
            let mut entries = IntegerTableau::new(&matrix);
            let mut cells = matrix.cells().to_vec();
            let mut determinant = Integer::ONE;
            for _ in 0..8 {
                let at = Pivot {
                    row: random.usize(..4),
                    column: random.usize(..4),
                    columns: 4,
                    stride: 4,
                };
                if entries.sign(at.row, at.column).is_eq() {
                    continue;
                }
                entries.pivot(at.row, at.column, &budget).unwrap();
                at.in_long_integers(&mut cells, &mut determinant, &budget).unwrap();
                assert_eq!(
                    Matrix::from_fn(4, 4, |row, column| entries.get(row, column)).cells(),
                    cells
                );
                let expected = (&cells[0] * &cells[5]).cmp(&(&cells[4] * &cells[1]));
                assert_eq!(entries.compare_ratios(0, 1, 0, 1), expected);
            }
        }
    }
}
