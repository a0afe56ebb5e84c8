//! Foresees that a convex game's core has too many vertices to list, in n^2 2^n steps at most.
//!
//! Its vertices are the marginal contributions in each order of arrival (Shapley, 1971). Where two
//! members of a coalition add more together than apart, no vertex of its core has both arrive last.
//! So among members of whom that holds for every pair, the counts without each one add up.

use crate::math::{Budget, Stop};
use crate::model::coalition::{WorthTable, members};
use crate::solve::coalition::properties::falling_returns;
use crate::solve::coalition::splits::{Scaled, Worth};

/// An answer of false proves nothing: the count is a lower bound, and is made only for convex
/// games.
pub fn surely_exceeds(table: &WorthTable, vertices: usize, budget: &Budget) -> Result<bool, Stop> {
    match Scaled::new(table, budget)? {
        Scaled::Narrow(worths) => exceeds(&worths, vertices, budget),
        Scaled::Wide(worths) => exceeds(&worths, vertices, budget),
        Scaled::Exact(worths) => exceeds(worths, vertices, budget),
    }
}

fn exceeds<T: Worth>(worths: &[T], vertices: usize, budget: &Budget) -> Result<bool, Stop> {
    if falling_returns(worths, budget)?.is_some() {
        return Ok(false);
    }
    // A count never falls as its coalition grows, so the first that is too large settles it.
    let mut counts = vec![1usize];
    for mask in 1..worths.len() {
        budget.check()?;
        let without = |player: usize| mask ^ 1 << player;
        let are_complements = |first: usize, second: usize| {
            worths[mask].plus(&worths[without(first) & without(second)])
                > worths[without(first)].plus(&worths[without(second)])
        };
        let has_complement = |&player: &usize| {
            members(without(player) >> player << player).any(|later| are_complements(player, later))
        };
        let mut last = members(mask).find(has_complement).map_or(0, |player| 1 << player);
        for player in members(mask ^ last) {
            if members(last).all(|other| are_complements(player, other)) {
                last |= 1 << player;
            }
        }
        let count_without = |player: usize| counts[without(player)];
        let count = members(mask)
            .map(count_without)
            .fold(members(last).map(count_without).sum(), usize::max);
        if count > vertices {
            return Ok(true);
        }
        counts.push(count);
    }
    Ok(false)
}
