//! A vector that is mostly zero, with a bit for each place that may not be.

use std::mem::take;

use super::{Entry, Lines, Scalar, Vector};

const WORD: usize = u64::BITS as usize;

pub struct Scatter<N> {
    numbers: Vec<N>,
    marks: Vec<u64>,
}

impl<N: Scalar> Scatter<N> {
    pub fn zeros(length: usize) -> Self {
        Self { numbers: vec![N::default(); length], marks: vec![0; length.div_ceil(WORD)] }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &N {
        &self.numbers[index]
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut N {
        self.marks[index / WORD] |= 1 << (index % WORD);
        &mut self.numbers[index]
    }

    pub fn load(&mut self, entries: &[Entry<N>]) {
        entries.iter().for_each(|(index, number)| *self.get_mut(*index as usize) = number.clone());
    }

    #[inline]
    pub fn subtract(&mut self, factor: &N, line: &[Entry<N>]) {
        for (index, number) in line {
            self.get_mut(*index as usize).subtract_product(factor, number);
        }
    }

    /// Hands over the entries that are not negligible, in order, and leaves zeros.
    #[inline]
    pub fn drain(&mut self, mut receive: impl FnMut(usize, N)) {
        for (word, marks) in self.marks.iter_mut().enumerate() {
            while *marks != 0 {
                let index = word * WORD + marks.trailing_zeros() as usize;
                *marks &= *marks - 1;
                let number = take(&mut self.numbers[index]);
                if !number.is_negligible() {
                    receive(index, number);
                }
            }
        }
    }

    pub fn take_entries(&mut self) -> Vector<N> {
        let mut entries = Vec::new();
        self.drain(|index, number| entries.push((index as u32, number)));
        entries
    }

    /// Solves with a lower triangle, given by its columns below a diagonal of ones. Then it
    /// multiplies the solution by `scales`.
    pub(super) fn sweep_forward<E>(
        &mut self,
        columns: &Lines<N>,
        scales: &[N],
        meter: &mut impl FnMut(&N, &[Entry<N>]) -> Result<(), E>,
    ) -> Result<(), E> {
        for word in 0..self.marks.len() {
            let mut ahead = u64::MAX;
            while self.marks[word] & ahead != 0 {
                let bit = (self.marks[word] & ahead).trailing_zeros();
                ahead = u64::MAX << bit << 1;
                let index = word * WORD + bit as usize;
                let number = take(&mut self.numbers[index]);
                if !number.is_negligible() {
                    meter(&number, columns.line(index))?;
                    self.subtract(&number, columns.line(index));
                }
                self.numbers[index] = number.times(&scales[index]);
            }
        }
        Ok(())
    }

    /// Solves with an upper triangle that has ones on its diagonal, and drains the solution.
    #[inline]
    pub(super) fn sweep_back<E>(
        &mut self,
        columns: &Lines<N>,
        meter: &mut impl FnMut(&N, &[Entry<N>]) -> Result<(), E>,
        mut receive: impl FnMut(usize, N),
    ) -> Result<(), E> {
        for word in (0..self.marks.len()).rev() {
            while let Some(bit) = self.marks[word].checked_ilog2() {
                self.marks[word] ^= 1 << bit;
                let index = word * WORD + bit as usize;
                let number = take(&mut self.numbers[index]);
                if !number.is_negligible() {
                    meter(&number, columns.line(index))?;
                    self.subtract(&number, columns.line(index));
                    receive(index, number);
                }
            }
        }
        Ok(())
    }
}
