//! Brings integers of any length into the range of floats, by a power of two for each row and column.
//!
//! The largest entry of each ends up near 1. Free variables have no say in the first pass over the
//! rows: they usually stand for a value, whose unit is whatever the rest of the row is measured in.

use dashu_int::Word;

use super::constraints::{Constraints, Range};
use crate::math::{Integer, bit_length, sign_of};

pub struct Scaling {
    /// A variable or a slack is its float times two to this power.
    units: Vec<i64>,
    variables: usize,
}

impl Scaling {
    pub fn new(constraints: &Constraints) -> Self {
        let lengths = |row| constraints.row(row).map(|(column, entry)| (column, bit_length(entry) as i64));
        let mut largest = vec![None; constraints.variables()];
        for row in 0..constraints.rows() {
            let bounded = lengths(row).filter(|&(column, _)| constraints.ranges()[column] != Range::Free);
            if let Some(longest) = bounded.map(|(_, length)| length).max() {
                lengths(row).for_each(|(column, length)| {
                    largest[column] = largest[column].max(Some(length - longest))
                });
            }
        }
        let mut units: Vec<i64> = largest.into_iter().map(|length| -length.unwrap_or(0)).collect();
        for row in 0..constraints.rows() {
            units.push(lengths(row).map(|(column, length)| length + units[column]).max().unwrap_or(0));
        }
        Self { units, variables: constraints.variables() }
    }

    pub fn unit(&self, variable: usize) -> i64 {
        self.units[variable]
    }

    #[inline]
    pub fn coefficient(&self, row: usize, column: usize, entry: &Integer) -> f64 {
        to_float(entry, self.units[column] - self.units[self.variables + row])
    }

    pub fn bounds(&self, bounds: &[Integer]) -> Vec<f64> {
        normalised(bounds, |row| -self.units[self.variables + row])
    }

    pub fn costs(&self, costs: &[Integer]) -> Vec<f64> {
        normalised(costs, |column| self.units[column])
    }

    /// A key that orders reduced costs by their scaled size.
    pub fn gain_rank(&self, variable: usize, gain: &Integer) -> (i64, u64) {
        let length = bit_length(gain) as i64;
        (length + self.units[variable], to_float(gain, -length).abs().to_bits())
    }
}

/// Each number times two to its `exponent`, and all by one more factor that brings the largest near 1.
fn normalised(numbers: &[Integer], exponent: impl Fn(usize) -> i64) -> Vec<f64> {
    let present = numbers.iter().enumerate().filter(|(_, number)| !number.is_zero());
    let longest =
        present.map(|(index, number)| bit_length(number) as i64 + exponent(index)).max().unwrap_or(0);
    numbers.iter().enumerate().map(|(index, number)| to_float(number, exponent(index) - longest)).collect()
}

/// `number * 2^exponent`, which must not be large. What is too small to matter becomes zero.
#[inline]
fn to_float(number: &Integer, exponent: i64) -> f64 {
    let power_of_two = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    let words = number.as_sign_words().1;
    let dropped = words.len().saturating_sub(3);
    let exponent = exponent + dropped as i64 * i64::from(Word::BITS);
    if words.is_empty() || exponent < -400 {
        return 0.0;
    }
    let append = |high: f64, &word: &Word| high * power_of_two(Word::BITS.into()) + word as f64;
    f64::from(sign_of(number)) * words[dropped..].iter().rev().fold(0.0, append) * power_of_two(exponent)
}

/// A number in `1..2` that looks random and depends only on `seed`.
pub fn scatter(seed: usize) -> f64 {
    let stir = |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    1.0 + (stir(stir(stir(seed as u64 + 1))) >> 11) as f64 / (1u64 << 53) as f64
}
