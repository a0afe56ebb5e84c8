//! Confirms a nucleolus by the criterion of Kohlberg (1971), with no floats and no linear programs.
//!
//! The criterion asks that the coalitions at or above each excess be balanced: that no transfer help
//! some of them and harm none. It is enough to show this for a few coalitions at each level, up to the
//! span of those before, provided that every coalition above the level lies in that span and that the
//! span ends up whole. The weights are given, so the cost is one exact pass however many coalitions tie.

use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::WorthTable;
use crate::solve::coalition::excess::{Direction, Excesses, Span, Stage, rate};

/// Whether `stages` prove `allocation` to be the nucleolus, or without floors the prenucleolus.
pub fn holds(
    table: &WorthTable,
    allocation: &[Rational],
    has_floors: bool,
    stages: &[Stage],
    budget: &Budget,
) -> Result<bool, Stop> {
    let excesses = Excesses::new(table, allocation);
    let is_short = |player: usize| excesses.scaled(1 << player).is_positive();
    if !excesses.scaled(table.everyone()).is_zero() || has_floors && (0..table.players()).any(is_short) {
        return Ok(false);
    }
    let mut span = Span::new(table.players());
    let mut ceilings = Vec::new();
    for stage in stages {
        let level = &stage.level * &excesses.scale;
        let weighted = || stage.weights.iter().chain(&stage.floors);
        let is_neutral = |direction: &Direction| {
            let gains = weighted().map(|(mask, weight)| weight * Rational::whole(rate(direction, *mask)));
            gains.sum::<Rational>().is_zero()
        };
        let is_balanced = stage.weights.iter().all(|&(mask, _)| excesses.scaled(mask) == level)
            && stage
                .floors
                .iter()
                .all(|&(mask, _)| has_floors && mask.is_power_of_two() && excesses.scaled(mask).is_zero())
            && weighted().all(|(_, weight)| weight.is_positive())
            && span.free().iter().all(is_neutral);
        if !is_balanced {
            return Ok(false);
        }
        ceilings.push((level, span.membership()));
        for &(mask, _) in weighted() {
            span.add(mask);
        }
    }
    if !span.free().is_empty() || !ceilings.is_sorted_by(|earlier, later| earlier.0 >= later.0) {
        return Ok(false);
    }
    for mask in 1..table.everyone() {
        budget.check()?;
        let excess = excesses.scaled(mask);
        // Spans only grow, so the first level below the excess is the one to ask.
        let first_below = ceilings.iter().rev().take_while(|(level, _)| *level < excess).last();
        if first_below.is_some_and(|(_, settled)| !settled.contains(mask)) {
            return Ok(false);
        }
    }
    Ok(true)
}
