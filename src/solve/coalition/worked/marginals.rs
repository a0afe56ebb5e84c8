//! What players add on joining: in each of the n! orders, or on average at each place in n 2^n steps.

use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::{Allocation, WorthTable, members};

/// Every order of joining, with what each player adds in it.
pub fn by_order(table: &WorthTable) -> Vec<(Vec<usize>, Allocation)> {
    let mut orders = vec![(Vec::new(), vec![Rational::ZERO; table.players()], 0)];
    for _ in 0..table.players() {
        let mut longer = Vec::new();
        for (order, added, present) in orders {
            for player in members(table.everyone() ^ present) {
                let (mut added, joined) = (added.clone(), present | 1 << player);
                added[player] = &table.worths()[joined] - &table.worths()[present];
                longer.push(([&order[..], &[player]].concat(), added, joined));
            }
        }
        orders = longer;
    }
    orders.into_iter().map(|(order, added, _)| (order, added)).collect()
}

/// For each player, the mean of what they add as the first to join, the second, and so on.
pub fn by_place(table: &WorthTable, budget: &Budget) -> Result<Vec<Vec<Rational>>, Stop> {
    let (players, worths) = (table.players(), table.worths());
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
