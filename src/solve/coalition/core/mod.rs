//! The core: the allocations of the total that give every coalition at least its worth.

mod bankruptcy;
mod census;
mod edges;
mod outline;
#[cfg(test)]
mod tests;
mod voting;
mod walk;

pub(super) use voting::veto_players;

use super::excess::Scanner;
use super::table_of;
use crate::math::{Budget, Failure, Rational};
use crate::model::coalition::{Allocation, Coalition, CoalitionGame, members};
use crate::solve::{MAX_RESULTS, Solved};
use outline::Outline;

/// The most numbers that a list of vertices may hold, if each fits a machine word.
const MAX_NUMBERS: usize = 10_000_000;

/// Beyond this many voters, any coalition that blocks is good enough.
const MAX_SCANNED_VOTERS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stability {
    /// Each player's least and greatest share in the core.
    Stable(Vec<(Rational, Rational)>),
    /// Coalitions with weights that add up to 1 for each player, whose weighted worth exceeds the total.
    Empty(Vec<(Coalition, Rational)>),
}

/// The coalition that gains most by leaving, and the smallest of several; in a large voting game,
/// just one that gains. The shares must add up to the total.
pub fn blocking(game: &CoalitionGame, allocation: &[Rational], budget: &Budget) -> Solved<Option<Coalition>> {
    match game {
        CoalitionGame::Bankruptcy(bankruptcy) => Ok(bankruptcy::blocking(bankruptcy, allocation)),
        CoalitionGame::Voting(voting) if game.players() > MAX_SCANNED_VOTERS => {
            Ok(voting::blocking(voting, allocation))
        }
        _ => {
            let table = table_of(game, budget)?;
            let mask = Scanner::new(&table, budget)?.at(allocation).most_aggrieved(budget)?;
            Ok(mask.map(|mask| members(mask).collect()))
        }
    }
}

pub fn stability(game: &CoalitionGame, budget: &Budget) -> Solved<Stability> {
    let stability = match game {
        CoalitionGame::Bankruptcy(bankruptcy) => Stability::Stable(bankruptcy::ranges(bankruptcy)),
        CoalitionGame::Voting(voting) => voting::stability(voting)?,
        CoalitionGame::Table(table) => {
            let scanner = Scanner::new(table, budget)?;
            match outline::of(&scanner, budget)? {
                Outline::Empty(family) => Stability::Empty(family),
                Outline::Hull(hull) => Stability::Stable(outline::ranges(&scanner, &hull, budget)?),
            }
        }
    };
    match &stability {
        Stability::Empty(family) if !empties_the_core(game, family, budget)? => {
            Err(Failure::Unverified("the coalitions that empty the core"))
        }
        _ => Ok(stability),
    }
}

/// The Bondareva-Shapley condition.
fn empties_the_core(game: &CoalitionGame, family: &[(Coalition, Rational)], budget: &Budget) -> Solved<bool> {
    let (mut cover, mut demand) = (vec![Rational::ZERO; game.players()], Rational::ZERO);
    for (coalition, weight) in family {
        budget.check()?;
        coalition.iter().for_each(|&player| cover[player] += weight);
        demand += weight * game.worth(coalition);
    }
    let is_balanced =
        family.iter().all(|(_, weight)| weight.is_positive()) && cover.iter().all(Rational::is_one);
    Ok(is_balanced && demand > game.total_worth())
}

/// The vertices in falling lexicographic order, and whether that is all of them. Those within a
/// `limit` are the first to be found, which need not be the first of the whole list.
pub fn vertices(
    game: &CoalitionGame,
    limit: Option<usize>,
    budget: &Budget,
) -> Solved<(Vec<Allocation>, bool)> {
    let quota = |numbers: &[Rational]| Quota::new(limit, game.players(), numbers);
    let mut found = match game {
        CoalitionGame::Bankruptcy(bankruptcy) => {
            bankruptcy::vertices(bankruptcy, quota(&bankruptcy.claims), budget)?
        }
        CoalitionGame::Voting(voting) => voting::vertices(voting, quota(&[]))?,
        CoalitionGame::Table(table) => {
            let scanner = Scanner::new(table, budget)?;
            match outline::of(&scanner, budget)? {
                Outline::Empty(_) => Vec::new(),
                Outline::Hull(hull) => {
                    let quota = quota(&hull.allocation);
                    let may_overflow = quota.limit > quota.capacity && !hull.span.free().is_empty();
                    if may_overflow && census::surely_exceeds(table, quota.capacity, budget)? {
                        return Err(quota.overflow());
                    }
                    walk::vertices(&scanner, &hull, quota, budget)?
                }
            }
        }
    };
    let is_complete = limit.is_none_or(|limit| found.len() <= limit);
    found.truncate(limit.unwrap_or(usize::MAX));
    found.sort_unstable_by(|a, b| b.cmp(a));
    Ok((found, is_complete))
}

/// When a search for vertices has found enough.
#[derive(Clone, Copy)]
struct Quota {
    limit: usize,
    capacity: usize,
}

impl Quota {
    /// `typical` numbers show how much room a share takes.
    fn new(limit: Option<usize>, players: usize, typical: &[Rational]) -> Self {
        let room = |number: &Rational| if number.as_words().is_some() { 1 } else { 4 + number.bits() / 128 };
        let capacity = MAX_NUMBERS / players / typical.iter().map(room).max().unwrap_or(1);
        Self { limit: limit.unwrap_or(usize::MAX), capacity: capacity.min(MAX_RESULTS) }
    }

    /// It takes one beyond the limit to show that the list is incomplete.
    fn is_met(self, found: usize) -> Solved<bool> {
        if found.min(self.limit) > self.capacity {
            return Err(self.overflow());
        }
        Ok(found > self.limit)
    }

    fn overflow(self) -> Failure {
        Failure::TooLarge { what: "vertices of the core", limit: self.capacity }
    }
}
