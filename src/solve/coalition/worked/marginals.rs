//! What players add on joining: in each of the n! orders, or on average at each place in n 2^n
//! steps.

use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::{Allocation, WorthTable};
use itertools::Itertools;

/// Every order of joining, with what each player adds in it.
pub fn by_order(table: &WorthTable) -> Vec<(Vec<usize>, Allocation)> {
    let contributions = |order: Vec<usize>| {
        let mut added = vec![Rational::ZERO; order.len()];
        for (place, &player) in order.iter().enumerate() {
            added[player] = table.worth(&order[..=place]) - table.worth(&order[..place]);
        }
        (order, added)
    };
    (0..table.players()).permutations(table.players()).map(contributions).collect()
}

/// Averages what each player adds as the first to join, the second, and so on.
pub fn by_place(table: &WorthTable, budget: &Budget) -> Result<Vec<Vec<Rational>>, Stop> {
    let players = table.players();
    let worths = table.worths();
    let means = |player: usize| {
        let mut totals = vec![(Rational::ZERO, 0_usize); players];
        for present in (0..table.everyone()).filter(|present| present >> player & 1 == 0) {
            budget.check()?;
            let (total, count) = &mut totals[present.count_ones() as usize];
            *total += &worths[present | 1 << player] - &worths[present];
            *count += 1;
        }
        Ok(totals.into_iter().map(|(total, count)| total / Rational::from(count)).collect())
    };
    (0..players).map(means).collect()
}

pub fn mean(numbers: &[Rational]) -> Rational {
    numbers.iter().sum::<Rational>() / Rational::from(numbers.len())
}
