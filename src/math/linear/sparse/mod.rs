//! Sparse matrices and their LU factors, in floats or modulo a prime.

mod elimination;
mod factors;
mod nucleus;
mod scatter;

pub use elimination::Limits;
pub use factors::SparseFactors;
pub use scatter::Scatter;

/// The arithmetic that a factorisation is done in.
pub trait Field: Copy {
    /// Its default is zero.
    type Number: Copy + Default;

    fn product(self, left: Self::Number, right: Self::Number) -> Self::Number;
    /// `start - left * right`.
    fn less_product(self, start: Self::Number, left: Self::Number, right: Self::Number) -> Self::Number;
    fn inverse(self, number: Self::Number) -> Self::Number;
    /// Whether an entry can be dropped.
    fn is_zero(self, number: Self::Number) -> bool;
    /// How good a pivot the number makes: 0 for none at all.
    fn strength(self, number: Self::Number) -> f64;
}

/// An index, and the number there.
pub type Entry<Number> = (u32, Number);

/// The rows of a matrix, or its columns, without their zeros.
pub struct Lines<Number> {
    /// Where each line starts in `entries`, and then where the last one ends.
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

    pub fn iter(&self) -> impl Iterator<Item = &[Entry<Number>]> {
        (0..self.count()).map(|index| self.line(index))
    }

    /// The `count` lines that cross these.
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
