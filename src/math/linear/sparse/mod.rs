//! Sparse matrices and their LU factors, in floats, in rationals or modulo a prime.

mod elimination;
mod factors;
mod inverse;
mod nucleus;
mod scalar;
mod scatter;

use std::convert::Infallible;

pub use elimination::Limits;
pub use factors::SparseFactors;
pub use inverse::Inverse;
pub use scalar::{NEGLIGIBLE, Scalar};
pub use scatter::Scatter;

/// An entry is an index, and the number there.
pub type Entry<Number> = (u32, Number);

/// A sparse vector lists its entries by rising index.
pub type Vector<Number> = Vec<Entry<Number>>;

pub fn entry_at<N: Scalar>(vector: &[Entry<N>], index: usize) -> N {
    let found = vector.binary_search_by_key(&index, |entry| entry.0 as usize);
    found.map_or_else(|_| N::default(), |found| vector[found].1.clone())
}

pub fn to_dense<N: Scalar>(vector: Vector<N>, length: usize) -> Vec<N> {
    let mut numbers = vec![N::default(); length];
    vector.into_iter().for_each(|(index, number)| numbers[index as usize] = number);
    numbers
}

/// A solve calls its meter before it subtracts a multiple of a line, and ends if that fails. Long
/// numbers need one to count their work and to stop in time. Short ones use this.
#[inline]
pub fn unmetered<N>(_: &N, _: &[Entry<N>]) -> Result<(), Infallible> {
    Ok(())
}

/// The rows of a matrix, or its columns, without their zeros.
pub struct Lines<Number> {
    /// Line `i` is `entries[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    entries: Vec<Entry<Number>>,
}

impl<Number> Default for Lines<Number> {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl<Number, Line: IntoIterator<Item = Entry<Number>>> FromIterator<Line> for Lines<Number> {
    fn from_iter<All: IntoIterator<Item = Line>>(all: All) -> Self {
        let mut lines = Self::default();
        all.into_iter().for_each(|line| lines.push(line));
        lines
    }
}

impl<Number> Lines<Number> {
    #[inline]
    pub fn push(&mut self, line: impl IntoIterator<Item = Entry<Number>>) {
        self.entries.extend(line);
        self.starts.push(self.entries.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn line(&self, index: usize) -> &[Entry<Number>] {
        &self.entries[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Entry<Number>]> {
        (0..self.count()).map(|index| self.line(index))
    }

    /// Returns the `count` lines that cross these.
    pub fn transposed(&self, count: usize) -> Self
    where
        Number: Clone + Default,
    {
        let mut starts = vec![0; count + 1];
        self.entries.iter().for_each(|&(index, _)| starts[index as usize] += 1);
        (0..count).for_each(|index| starts[index + 1] += starts[index]);
        let mut entries = vec![(0, Number::default()); self.entries.len()];
        for line in (0..self.count()).rev() {
            for (index, number) in self.line(line) {
                let start = &mut starts[*index as usize];
                *start -= 1;
                entries[*start as usize] = (line as u32, number.clone());
            }
        }
        Self { starts, entries }
    }
}
