//! The core: the allocations of the grand coalition's worth that no coalition can improve upon.

mod bankruptcy;
mod census;
mod check;
mod edges;
mod outline;
#[cfg(test)]
mod tests;
mod voting;
mod walk;

pub use voting::veto_players;

use super::excess::Scanner;
use crate::math::{Budget, Failure, Rational};
use crate::model::coalition::{Allocation, Coalition, CoalitionGame, members};
use crate::solve::{Checked, MAX_RESULTS, Solved};
use outline::Outline;

/// A share of a vertex is held by the search, by the list and by a map, each with room to grow.
const BYTES_PER_SHARE: usize = 200;

/// Beyond this many voters, any coalition that blocks is good enough.
const MAX_SCANNED_VOTERS: usize = 20;

/// Coalitions with weights that add up to 1 for each player.
pub type BalancedCollection = Vec<(Coalition, Rational)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stability {
    /// Each player's least and greatest share in the core.
    Stable(Vec<(Rational, Rational)>),
    /// The weighted worth of these coalitions exceeds the grand coalition's.
    Empty(Checked<BalancedCollection>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vertices {
    /// They are in falling lexicographic order.
    pub list: Vec<Allocation>,
    pub is_complete: bool,
    /// This proves that a table's list is rightly empty.
    obstacle: BalancedCollection,
}

/// Tells a search whether so many vertices are enough, and fails if they are too many to hold.
type IsEnough<'a> = &'a dyn Fn(usize) -> Solved<bool>;

/// The coalition that gains most by leaving, and the smallest of several; in a large voting game,
/// just one that gains. The allocation must be efficient.
pub fn blocking(
    game: &CoalitionGame,
    allocation: &[Rational],
    budget: &Budget,
) -> Solved<Option<Coalition>> {
    match game {
        CoalitionGame::Bankruptcy(bankruptcy) => Ok(bankruptcy::blocking(bankruptcy, allocation)),
        CoalitionGame::Voting(voting) if game.players() > MAX_SCANNED_VOTERS => {
            Ok(voting::blocking(voting, allocation))
        }
        _ => {
            let table = game.table(budget)?.expect("the other games are small enough to list");
            let mask = Scanner::new(&table, budget)?.at(allocation).most_aggrieved(budget)?;
            Ok(mask.map(|mask| members(mask).collect()))
        }
    }
}

pub fn stability(game: &CoalitionGame, budget: &Budget) -> Solved<Stability> {
    let empty = |obstacle| Checked::new(obstacle, game, budget).map(Stability::Empty);
    Ok(Stability::Stable(match game {
        CoalitionGame::Bankruptcy(bankruptcy) => bankruptcy::ranges(bankruptcy),
        CoalitionGame::Voting(voting) => match voting::ranges(voting) {
            Some(ranges) => ranges,
            None => return empty(voting::rival_majorities(voting, budget)?),
        },
        CoalitionGame::Table(table) => {
            let scanner = Scanner::new(table, budget)?;
            match outline::of(&scanner, budget)? {
                Outline::Hull(hull) => outline::ranges(&scanner, &hull, budget)?,
                Outline::Empty(obstacle) => return empty(obstacle),
            }
        }
    }))
}

/// The vertices within a `limit` are the first to be found, which need not be the first in order.
pub fn vertices(
    game: &CoalitionGame,
    limit: Option<usize>,
    budget: &Budget,
) -> Solved<Checked<Vertices>> {
    let limit = limit.unwrap_or(usize::MAX);
    let vertex_bytes = |typical: &[Rational]| {
        // The copies of a long share take about a byte for each bit beyond a machine word's.
        let bits = typical.iter().map(Rational::bits).max().unwrap_or(0);
        game.players() * (BYTES_PER_SHARE + bits.saturating_sub(u64::BITS as usize))
    };
    let is_enough = |found: usize, vertex_bytes: usize| {
        if found.min(limit) > MAX_RESULTS {
            return Err(Failure::TooLarge { what: "vertices of the core", limit: MAX_RESULTS });
        }
        budget.afford("the vertices of the core", found.min(limit).saturating_mul(vertex_bytes))?;
        // It takes one beyond the limit to show that the list is incomplete.
        Ok(found > limit)
    };
    let mut obstacle = Vec::new();
    let mut list = match game {
        CoalitionGame::Bankruptcy(bankruptcy) => {
            let bytes = vertex_bytes(&bankruptcy.claims);
            bankruptcy::vertices(bankruptcy, &|found| is_enough(found, bytes), budget)?
        }
        CoalitionGame::Voting(voting) => {
            let vertices = voting::vertices(voting);
            is_enough(vertices.len(), vertex_bytes(&[]))?;
            vertices.take(limit.saturating_add(1)).collect()
        }
        CoalitionGame::Table(table) => {
            let scanner = Scanner::new(table, budget)?;
            match outline::of(&scanner, budget)? {
                Outline::Empty(collection) => {
                    obstacle = collection;
                    Vec::new()
                }
                Outline::Hull(hull) => {
                    let bytes = vertex_bytes(&hull.allocation);
                    let room = MAX_RESULTS.min(budget.memory_allowance() / bytes);
                    if limit > room
                        && !hull.span.free().is_empty()
                        && census::surely_exceeds(table, room, budget)?
                    {
                        is_enough(room + 1, bytes)?;
                    }
                    walk::vertices(&scanner, &hull, &|found| is_enough(found, bytes), budget)?
                }
            }
        }
    };
    let is_complete = list.len() <= limit;
    list.truncate(limit);
    list.sort_unstable_by(|a, b| b.cmp(a));
    Checked::new(Vertices { list, is_complete, obstacle }, game, budget)
}
