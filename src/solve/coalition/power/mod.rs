//! The Shapley and Banzhaf values: two ways to average a player's marginal contributions.
//!
//! A table takes two additions per coalition. Voting and bankruptcy games are counted instead, by
//! the totals that coalitions reach (`totals`) or by meeting in the middle (`halves`), whichever is
//! less work.

mod halves;
mod residues;
#[cfg(test)]
mod tests;
mod threshold;
mod totals;

use dashu_base::Gcd;
use itertools::Itertools;

use super::{CoalitionResult, table_of};
use crate::math::{Budget, Integer, Rational, Stop};
use crate::model::coalition::{Allocation, CoalitionGame, WorthTable, members};
use crate::solve::Solved;

pub fn shapley(game: &CoalitionGame, budget: &Budget) -> CoalitionResult<Allocation> {
    power(game, Index::Shapley, budget)
}

/// The mean marginal contribution over all coalitions of the others, not normalized.
pub fn banzhaf(game: &CoalitionGame, budget: &Budget) -> CoalitionResult<Allocation> {
    power(game, Index::Banzhaf, budget)
}

/// Scales `values` to add up to `total`, which is impossible where they add up to 0.
pub fn normalized(values: &[Rational], total: &Rational) -> Option<Allocation> {
    let sum: Rational = values.iter().sum();
    let scale = (!sum.is_zero()).then(|| total / sum)?;
    Some(values.iter().map(|value| value * &scale).collect())
}

/// The voters who are never decisive, read off either power index.
pub fn null_players(index: &[Rational]) -> Vec<usize> {
    index.iter().positions(Rational::is_zero).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Index {
    Shapley,
    Banzhaf,
}

impl Index {
    /// Coalitions of one rank are equally likely. Shapley ranks them by size; Banzhaf has one rank.
    fn rank(self, size: usize) -> usize {
        if self == Self::Shapley { size } else { 0 }
    }

    /// A common denominator of the chances.
    fn denominator(self, players: usize, budget: &Budget) -> Result<Integer, Stop> {
        if self == Self::Banzhaf {
            return Ok(Integer::ONE << (players - 1));
        }
        (1..=players).map(Integer::from).try_fold(Integer::ONE, |multiple, factor| {
            budget.check()?;
            let shared = Integer::from((&multiple).gcd(&factor));
            Ok(multiple * (factor / shared))
        })
    }

    /// Gives, by rank, the chance that a player joins a given coalition of it, times `denominator`.
    fn chances(
        self,
        players: usize,
        denominator: &Integer,
        budget: &Budget,
    ) -> Result<Vec<Integer>, Stop> {
        let mut chances =
            vec![if self == Self::Shapley { denominator / players } else { Integer::ONE }];
        for size in 1..=self.rank(players - 1) {
            budget.check()?;
            chances.push(&chances[size - 1] * size / (players - size));
        }
        Ok(chances)
    }
}

fn power(game: &CoalitionGame, index: Index, budget: &Budget) -> CoalitionResult<Allocation> {
    let counted = match game {
        CoalitionGame::Table(_) => None,
        CoalitionGame::Voting(voting) => threshold::of_voting(voting, index, budget)?,
        CoalitionGame::Bankruptcy(bankruptcy) => {
            threshold::of_bankruptcy(bankruptcy, index, budget)?
        }
    };
    match counted {
        Some(allocation) => Ok(allocation),
        None => Ok(of_table(&*table_of(game, budget)?, index, budget)?),
    }
}

fn of_table(table: &WorthTable, index: Index, budget: &Budget) -> Solved<Allocation> {
    let players = table.players();
    let denominator = index.denominator(players, budget)?;
    let chances = index.chances(players, &denominator, budget)?;
    let chance = |size: usize| Rational::from(chances[index.rank(size)].clone());

    let mut allocation = Vec::new();
    for group in [0..players / 2, players / 2..players] {
        // Worths are pooled by size and by who of the group is in, which leaves few to weigh.
        let patterns = 1 << group.len();
        let mut pools = vec![vec![Rational::ZERO; patterns]; players + 1];
        for (mask, worth) in table.worths().iter().enumerate() {
            budget.check()?;
            pools[mask.count_ones() as usize][(mask >> group.start) & (patterns - 1)] += worth;
        }
        let mut shares = vec![Rational::ZERO; group.len()];
        for (size, pools) in pools.iter().enumerate() {
            let mut all = Rational::ZERO;
            let mut with = vec![Rational::ZERO; group.len()];
            for (pattern, pool) in pools.iter().enumerate().filter(|(_, pool)| !pool.is_zero()) {
                budget.check()?;
                all += pool;
                members(pattern).for_each(|player| with[player] += pool);
            }
            for (share, with) in shares.iter_mut().zip(with) {
                budget.check()?;
                if size > 0 {
                    *share += &with * chance(size - 1);
                }
                if size < players {
                    *share -= (&all - with) * chance(size);
                }
            }
        }
        allocation.extend(shares.iter().map(|share| share / Rational::from(denominator.clone())));
    }
    Ok(allocation)
}
