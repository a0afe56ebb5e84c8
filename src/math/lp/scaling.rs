//! Brings integers of any length into the range of floats, by a power of two for each row and
//! column.
//!
//! Free variables have no say in the first pass over the rows: they usually stand for a value,
//! whose unit is whatever the rest of the row is measured in.

use std::collections::BTreeSet;

use dashu_int::Word;

use super::constraints::{Constraints, Range};
use crate::math::floats::power_of_two;
use crate::math::{Integer, bit_length, sign_of};

/// An outlier is shrunk to at most this many bits above the next largest entries.
const WIDEST_GAP: i64 = 14;
/// An outlier is shrunk to at most this many bits above the typical entries.
const HIGHEST_OUTLIER: i64 = 26;

/// The focus is the entry of each row and column that is brought near 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Largest,
    /// A few entries, such as a prohibitive penalty, may be so large that floats see nothing else.
    /// This shrinks them until they are merely dominant, which seldom changes the basis much.
    Typical,
}

impl Focus {
    fn pick(self, lengths: impl Iterator<Item = i64>) -> Option<i64> {
        if self == Self::Largest {
            return lengths.max();
        }
        let mut lengths: Vec<i64> = lengths.collect();
        let upper_quartile = lengths.len().checked_sub(1)? * 3 / 4;
        Some(*lengths.select_nth_unstable(upper_quartile).1)
    }
}

pub struct Scaling {
    focus: Focus,
    /// A variable or a slack is its float times two to this power.
    units: Vec<i64>,
    variables: usize,
    outliers: Outliers,
}

impl Scaling {
    pub fn new(constraints: &Constraints, focus: Focus) -> Self {
        let rows = constraints.rows();
        let variables = constraints.variables();
        let lengths = |row| constraints.row(row).map(|(column, entry)| (column, length(entry)));
        let mut by_column = vec![Vec::new(); variables];
        for row in 0..rows {
            let bounded =
                lengths(row).filter(|&(column, _)| constraints.ranges[column] != Range::Free);
            if let Some(unit) = focus.pick(bounded.map(|(_, length)| length)) {
                lengths(row).for_each(|(column, length)| by_column[column].push(length - unit));
            }
        }
        let mut units: Vec<i64> = by_column
            .into_iter()
            .map(|lengths| -focus.pick(lengths.into_iter()).unwrap_or(0))
            .collect();
        let mut heights = BTreeSet::new();
        for row in 0..rows {
            let scaled = || lengths(row).map(|(column, length)| length + units[column]);
            let unit = focus.pick(scaled()).unwrap_or(0);
            if focus == Focus::Typical {
                heights.extend(scaled().map(|length| length - unit));
            }
            units.push(unit);
        }
        Self { focus, units, variables, outliers: Outliers::new(&heights) }
    }

    pub fn unit(&self, variable: usize) -> i64 {
        self.units[variable]
    }

    #[inline]
    pub fn coefficient(&self, row: usize, column: usize, entry: &Integer) -> f64 {
        self.outliers.float(entry, self.units[column] - self.units[self.variables + row])
    }

    pub fn bounds(&self, bounds: &[Integer]) -> Vec<f64> {
        self.normalised(bounds, |row| -self.units[self.variables + row])
    }

    pub fn costs(&self, costs: &[Integer]) -> Vec<f64> {
        self.normalised(costs, |column| self.units[column])
    }

    /// Multiplies each number by two to its `exponent`, and all by a factor that brings them near
    /// 1.
    fn normalised(&self, numbers: &[Integer], exponent: impl Fn(usize) -> i64) -> Vec<f64> {
        let present = numbers.iter().enumerate().filter(|(_, number)| !number.is_zero());
        let lengths = present.map(|(index, number)| length(number) + exponent(index));
        let unit = self.focus.pick(lengths.clone()).unwrap_or(0);
        let outliers = Outliers::new(
            &lengths.map(|length| length - unit).filter(|&height| height > 0).collect(),
        );
        numbers
            .iter()
            .enumerate()
            .map(|(index, number)| outliers.float(number, exponent(index) - unit))
            .collect()
    }

    /// Returns a key that orders reduced costs by their scaled size.
    pub fn gain_rank(&self, variable: usize, gain: &Integer) -> (i64, u64) {
        (length(gain) + self.units[variable], to_float(gain, -length(gain)).abs().to_bits())
    }
}

/// Each pair is a height in bits above 1, in rising order, and the height to which it is shrunk.
struct Outliers(Vec<(i64, i64)>);

impl Outliers {
    /// Narrows the gaps between the heights that occur, so numbers of like size keep their ratios.
    fn new(heights: &BTreeSet<i64>) -> Self {
        let shrink = |(below, shrunk): &mut (i64, i64), &height: &i64| {
            *shrunk = HIGHEST_OUTLIER.min(*shrunk + WIDEST_GAP.min(height - *below));
            *below = height;
            Some((height, *shrunk))
        };
        Self(heights.range(1..).scan((0, 0), shrink).collect())
    }

    #[inline]
    fn float(&self, number: &Integer, exponent: i64) -> f64 {
        let height = length(number) + exponent;
        let found = self.0.binary_search_by_key(&height, |&(height, _)| height);
        to_float(number, exponent - found.map_or(0, |place| height - self.0[place].1))
    }
}

#[inline]
fn length(number: &Integer) -> i64 {
    bit_length(number) as i64
}

/// Returns `number * 2^exponent`, which must not be large. What is too small to matter becomes
/// zero.
#[inline]
fn to_float(number: &Integer, exponent: i64) -> f64 {
    let words = number.as_sign_words().1;
    let dropped = words.len().saturating_sub(3);
    let exponent = exponent + dropped as i64 * i64::from(Word::BITS);
    if words.is_empty() || exponent < -400 {
        return 0.0;
    }
    let append = |high: f64, &word: &Word| high * power_of_two(Word::BITS.into()) + word as f64;
    f64::from(sign_of(number))
        * words[dropped..].iter().rev().fold(0.0, append)
        * power_of_two(exponent)
}

/// Returns a number in `1..2` that looks random and depends only on `seed`.
pub fn jitter(seed: usize) -> f64 {
    let stir = |bits: u64| (bits ^ (bits >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    1.0 + (stir(stir(stir(seed as u64 + 1))) >> 11) as f64 / (1u64 << 53) as f64
}
