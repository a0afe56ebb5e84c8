//! A vector that is mostly zero, with a bit for each place that may not be.

use super::{Entry, Field, Lines};

const WORD: usize = u64::BITS as usize;

pub struct Scatter<F: Field> {
    field: F,
    numbers: Vec<F::Number>,
    marks: Vec<u64>,
}

impl<F: Field> Scatter<F> {
    pub fn zeros(field: F, length: usize) -> Self {
        Self { field, numbers: vec![F::Number::default(); length], marks: vec![0; length.div_ceil(WORD)] }
    }

    #[inline]
    pub fn get(&self, index: usize) -> F::Number {
        self.numbers[index]
    }

    #[inline]
    pub fn set(&mut self, index: usize, number: F::Number) {
        self.numbers[index] = number;
        self.marks[index / WORD] |= 1 << (index % WORD);
    }

    #[inline]
    pub fn subtract(&mut self, factor: F::Number, line: &[Entry<F::Number>]) {
        for &(index, number) in line {
            let index = index as usize;
            self.set(index, self.field.less_product(self.numbers[index], factor, number));
        }
    }

    /// Hands over the entries that are not zero, in order, and leaves zeros.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(usize, F::Number)) {
        for (word, marks) in self.marks.iter_mut().enumerate() {
            while *marks != 0 {
                let index = word * WORD + marks.trailing_zeros() as usize;
                *marks &= *marks - 1;
                let number = std::mem::take(&mut self.numbers[index]);
                if !self.field.is_zero(number) {
                    take(index, number);
                }
            }
        }
    }

    /// Solves with a lower triangle, given by its columns below a diagonal of ones.
    pub(super) fn sweep_forward(&mut self, columns: &Lines<F::Number>) {
        for word in 0..self.marks.len() {
            let mut ahead = u64::MAX;
            while self.marks[word] & ahead != 0 {
                let bit = (self.marks[word] & ahead).trailing_zeros();
                ahead = u64::MAX << bit << 1;
                let index = word * WORD + bit as usize;
                if !self.field.is_zero(self.numbers[index]) {
                    self.subtract(self.numbers[index], columns.line(index));
                }
            }
        }
    }

    /// The same for an upper triangle, after multiplying by `scales`. It drains the solution into `take`.
    #[inline]
    pub(super) fn sweep_back(
        &mut self,
        scales: &[F::Number],
        columns: &Lines<F::Number>,
        mut take: impl FnMut(usize, F::Number),
    ) {
        for (word, mut marks) in self.marks.iter().copied().enumerate() {
            while marks != 0 {
                let index = word * WORD + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                self.numbers[index] = self.field.product(self.numbers[index], scales[index]);
            }
        }
        for word in (0..self.marks.len()).rev() {
            while let Some(bit) = self.marks[word].checked_ilog2() {
                self.marks[word] ^= 1 << bit;
                let index = word * WORD + bit as usize;
                let number = std::mem::take(&mut self.numbers[index]);
                if !self.field.is_zero(number) {
                    self.subtract(number, columns.line(index));
                    take(index, number);
                }
            }
        }
    }
}
