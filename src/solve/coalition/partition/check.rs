//! Checks a best partition.
//!
//! To prove that no partition is better takes about 3^n steps, as long as it takes to find one. So
//! only a small game gets that proof, and a larger one is checked against the obvious improvements.

use std::cmp::Reverse;
use std::iter::successors;

use itertools::Itertools;

use super::Partition;
use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::{CoalitionGame, mask_of};
use crate::solve::checked::require;
use crate::solve::{Claim, Solved};

/// The full proof takes 30,000 additions for this many players.
const MOST_PROVED_PLAYERS: usize = 10;

impl Claim<CoalitionGame> for Partition {
    fn check(&self, game: &CoalitionGame, budget: &Budget) -> Solved<()> {
        const WHAT: &str = "the best partition";
        let Self { coalitions, worth } = self;
        require(coalitions.iter().flatten().copied().sorted().eq(0..game.players()), WHAT)?;
        let worths = || coalitions.iter().map(|coalition| game.worth(coalition));
        let is_best = match game {
            // A bankruptcy is convex, so the grand coalition does best.
            CoalitionGame::Bankruptcy(_) => coalitions.len() == 1,
            _ if game.players() <= MOST_PROVED_PLAYERS => {
                let best = game.table(budget)?.map(|table| optimum(table.worths()));
                best == Some((worth.clone(), Reverse(coalitions.len())))
            }
            CoalitionGame::Table(table) => {
                let masks = coalitions.iter().map(|coalition| mask_of(coalition)).collect_vec();
                is_locally_best(table.worths(), &masks, budget)?
            }
            CoalitionGame::Voting(_) => worths().all(|worth| worth.is_one()),
        };
        require(is_best && worths().sum::<Rational>() == *worth, WHAT)
    }
}

/// The subsets of `mask` that hold its first member.
fn leading_parts(mask: usize) -> impl Iterator<Item = usize> {
    let others = mask & mask.wrapping_sub(1);
    successors(Some(others), move |part| Some(part.checked_sub(1)? & others))
        .map(move |part| mask ^ part)
}

/// The largest worth of a partition, and the fewest coalitions that reach it.
fn optimum(worths: &[Rational]) -> (Rational, Reverse<usize>) {
    let mut best = vec![(Rational::ZERO, Reverse(0))];
    for mask in 1..worths.len() {
        let score = |part: usize| {
            let (rest, Reverse(count)) = &best[mask ^ part];
            (rest + &worths[part], Reverse(count + 1))
        };
        best.push(leading_parts(mask).map(score).max().unwrap_or_default());
    }
    best.pop().unwrap_or_default()
}

/// No coalition gains by splitting in two, and every two lose by merging.
fn is_locally_best(worths: &[Rational], masks: &[usize], budget: &Budget) -> Result<bool, Stop> {
    for &mask in masks {
        for part in leading_parts(mask) {
            budget.check()?;
            if &worths[part] + &worths[mask ^ part] > worths[mask] {
                return Ok(false);
            }
        }
    }
    Ok(masks.iter().array_combinations().all(|[&a, &b]| worths[a | b] < &worths[a] + &worths[b]))
}
