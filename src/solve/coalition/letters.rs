//! Coalition games whose worths are formulas. Each worth is listed at the mask of its coalition.
//!
//! A vertex of the core makes as many constraints tight as there are players, so every such set of
//! coalitions is tried. That suits up to five players.

use itertools::Itertools;

use super::properties::Property;
use super::worked::comparisons::Comparison;
use crate::math::algebra::linear::Row;
use crate::math::algebra::{Condition, Decided, Formula, Letters};
use crate::model::coalition::{mask_of, members};

fn players(worths: &[Formula]) -> usize {
    worths.len().ilog2() as usize
}

/// What the player adds to the coalitions of each size, on average.
pub fn contributions(worths: &[Formula], player: usize) -> Vec<Formula> {
    let average = |size: usize| {
        let others = (0..worths.len())
            .filter(|mask| mask >> player & 1 == 0 && mask.count_ones() as usize == size);
        let added = others.map(|mask| &worths[mask | 1 << player] - &worths[mask]).collect_vec();
        added.iter().sum::<Formula>() / Formula::from(added.len())
    };
    (0..players(worths)).map(average).collect()
}

pub fn shapley(worths: &[Formula]) -> Vec<Formula> {
    let count = players(worths);
    (0..count)
        .map(|player| contributions(worths, player).iter().sum::<Formula>() / Formula::from(count))
        .collect()
}

/// The conditions for an allocation to be in the core: one for each coalition, by its mask.
pub fn in_core(worths: &[Formula], shares: &[Formula]) -> Vec<Condition> {
    let condition = |(mask, worth): (usize, &Formula)| {
        let compare = if mask + 1 == worths.len() { Condition::equal } else { Condition::at_least };
        compare(&members(mask).map(|player| &shares[player]).sum(), worth)
    };
    worths.iter().enumerate().map(condition).collect()
}

pub fn totals(worths: &[Formula], comparison: &Comparison) -> [Formula; 2] {
    comparison.each_ref().map(|side| side.iter().map(|own| &worths[mask_of(own)]).sum())
}

/// The conditions for being superadditive, or convex.
pub fn having(worths: &[Formula], property: Property) -> Vec<Condition> {
    let grows = |comparison: &Comparison| {
        let [before, after] = totals(worths, comparison);
        Condition::at_least(&after, &before)
    };
    property.comparisons(players(worths)).iter().map(grows).unique().collect()
}

pub fn core(
    worths: &[Formula],
    limit: Option<usize>,
    letters: &Letters,
) -> Decided<Vec<Vec<Formula>>> {
    let (count, everyone) = (players(worths), worths.len() - 1);
    let corners = letters.once(("core", worths.into()), || {
        let mut corners = Vec::new();
        for tight in (1..everyone).combinations(count - 1) {
            letters.spend(20_000, "all the vertices of the core")?;
            let row = |&mask: &usize| {
                Row::new((0..count).map(|player| (mask >> player & 1).into()), worths[mask].clone())
            };
            corners.extend(
                letters
                    .solve_square(&tight.iter().chain([&everyone]).map(row).collect_vec())?
                    .map(|found| found.1),
            );
        }
        let corners = corners.into_iter().unique().map(|shares| (in_core(worths, &shares), shares));
        crate::solve::strategic::letters::pure::those(corners, |(conditions, _)| {
            letters.can_hold(conditions)
        })
    })?;
    let mut vertices = Vec::new();
    for (conditions, shares) in corners.iter() {
        if Some(vertices.len()) != limit
            && letters.all_hold(conditions)?
            && !letters.is_among(shares, &vertices)?
        {
            vertices.push(shares.clone());
        }
    }
    Ok(vertices)
}
