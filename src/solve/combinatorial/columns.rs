//! Heaps written in binary, one above the other, as Bouton and Moore solve Nim. One pass over the
//! digits.

use dashu_base::BitTest;

use crate::math::{Integer, bit_length};

pub struct Columns {
    /// Counts the heaps that have a 1 in each column, the units first. There is at least one
    /// column.
    pub ones: Vec<usize>,
    /// This is one more than the number of heaps that a move may take from.
    pub modulus: usize,
}

impl Columns {
    pub fn new(heaps: &[Integer], most_heaps: usize) -> Self {
        let mut ones = vec![0; heaps.iter().map(bit_length).max().unwrap_or(0).max(1)];
        for heap in heaps {
            (0..bit_length(heap))
                .filter(|&place| heap.bit(place))
                .for_each(|place| ones[place] += 1);
        }
        Self { ones, modulus: most_heaps.saturating_add(1) }
    }

    /// The columns whose count is no multiple of the modulus, the highest first.
    pub fn unbalanced(&self) -> impl Iterator<Item = usize> {
        (0..self.ones.len()).rev().filter(|&place| !self.ones[place].is_multiple_of(self.modulus))
    }

    pub fn nim_sum(&self) -> Integer {
        self.unbalanced().map(|place| Integer::ONE << place).sum()
    }

    pub fn has_only_ones(&self) -> bool {
        self.ones.len() == 1
    }

    pub fn mover_wins(&self, misere: bool) -> bool {
        if misere && self.has_only_ones() {
            self.ones[0] % self.modulus != 1
        } else {
            self.unbalanced().next().is_some()
        }
    }
}

/// The least whole number that is missing from `values`, which rise strictly from 0 or above.
pub fn least_missing(values: &[Integer]) -> usize {
    values.iter().enumerate().take_while(|(place, value)| **value == Integer::from(*place)).count()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::solve::combinatorial::nim;

    #[test]
    fn the_columns_name_the_winner() {
        let mut random = Rng::with_seed(10);
        for round in 0..500 {
            let heaps = Vec::from_iter(
                (0..round % 6).map(|_| Integer::from(random.u8(..[2, 4, 20][round % 5 % 3]))),
            );
            let misere = random.bool();
            assert_eq!(Columns::new(&heaps, 1).mover_wins(misere), nim::mover_wins(&heaps, misere));
            assert_eq!(
                Columns::new(&heaps, 1).nim_sum(),
                heaps.iter().fold(Integer::ZERO, |total, heap| total ^ heap)
            );
        }
    }
}
