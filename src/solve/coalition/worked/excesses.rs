//! What each coalition would gain by leaving.

use itertools::Itertools;

use crate::math::Rational;
use crate::model::coalition::{Coalition, WorthTable, total_of};

pub struct Excess {
    pub coalition: Coalition,
    pub worth: Rational,
    pub share: Rational,
    /// This is the worth less the share.
    pub amount: Rational,
}

impl Excess {
    pub fn new(coalition: Coalition, worth: Rational, allocation: &[Rational]) -> Self {
        let share = total_of(allocation, &coalition);
        Self { coalition, amount: &worth - &share, worth, share }
    }
}

/// Lists the coalitions of some players but not all, by size and then lexicographically.
pub fn proper_coalitions(players: usize) -> impl Iterator<Item = Coalition> {
    (1..players).flat_map(move |size| (0..players).combinations(size))
}

/// The largest excess comes first.
pub fn excesses(table: &WorthTable, allocation: &[Rational]) -> Vec<Excess> {
    let excess = |coalition: Coalition| {
        Excess::new(coalition.clone(), table.worth(&coalition).clone(), allocation)
    };
    proper_coalitions(table.players())
        .map(excess)
        .sorted_by(|a, b| b.amount.cmp(&a.amount))
        .collect()
}
