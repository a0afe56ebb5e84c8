//! The coalitions whose totals follow from those of some others: a linear span of sets.
//!
//! It is kept as a basis of the directions that change none of those totals. In lowest terms their
//! entries are minors of a matrix of zeros and ones, which Hadamard's bound keeps below 2^35.

use num_integer::Integer as _;

use super::SubsetSums;
use crate::model::coalition::{MAX_LISTED_PLAYERS, members};

/// A direction says how fast each player's share changes.
pub type Direction = [i64; MAX_LISTED_PLAYERS];

/// Returns how fast a coalition's total changes.
pub fn rate(direction: &Direction, mask: usize) -> i64 {
    members(mask).map(|player| direction[player]).sum()
}

/// Adds to `direction` the multiple of `rising` that leaves the total of `mask` alone. The result
/// is in lowest terms.
pub fn cancel(direction: &Direction, rising: &Direction, mask: usize) -> Direction {
    let (own, other) = (i128::from(rate(direction, mask)), i128::from(rate(rising, mask)));
    if own == 0 {
        return *direction;
    }
    let wide: [i128; MAX_LISTED_PLAYERS] =
        std::array::from_fn(|at| i128::from(direction[at]) * other - i128::from(rising[at]) * own);
    let common =
        wide.iter().fold(0, |common, entry| if common == 1 { 1 } else { entry.gcd(&common) });
    wide.map(|entry| if common > 1 { entry / common } else { entry } as i64)
}

#[derive(Clone)]
pub struct Span {
    players: usize,
    free: Vec<Direction>,
}

impl Span {
    /// Starts as the span of the grand coalition.
    pub fn new(players: usize) -> Self {
        let transfer = |to: usize| {
            std::array::from_fn(|at| i64::from(at == to) - i64::from(at == players - 1))
        };
        Self { players, free: (0..players - 1).map(transfer).collect() }
    }

    /// Returns a basis of the directions that change no spanned total.
    pub fn free(&self) -> &[Direction] {
        &self.free
    }

    /// If the coalition is new to the span, gives a direction that was free and raises its total.
    pub fn add(&mut self, mask: usize) -> Option<Direction> {
        let lost =
            self.free.remove(self.free.iter().position(|direction| rate(direction, mask) != 0)?);
        let sign = rate(&lost, mask).signum();
        let rising = lost.map(|entry| entry * sign);
        self.free.iter_mut().for_each(|direction| *direction = cancel(direction, &rising, mask));
        Some(rising)
    }

    pub fn membership(&self) -> Membership {
        Membership(
            self.free.iter().map(|direction| SubsetSums::new(&direction[..self.players])).collect(),
        )
    }
}

/// A span prepared for many questions.
pub struct Membership(Vec<SubsetSums<i64>>);

impl Membership {
    #[inline]
    pub fn contains(&self, mask: usize) -> bool {
        self.0.iter().all(|rates| rates.of(mask) == 0)
    }
}
