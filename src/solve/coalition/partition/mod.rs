//! The partition of the players into coalitions with the largest total worth.
//!
//! The best partition of a set is the set itself or the best partitions of two parts of it. Only
//! the sets without the last player need solving, in 3^(n-1) / 2 steps. In a superadditive game
//! everyone stays together, and a voting game needs no table where a bound on its winners is easily
//! met.

mod check;

use std::ops::Add;

use super::properties::falling_returns;
use super::rivals::disjoint_winners;
use super::splits::{Scaled, Worth, best_split, masks_of_size, split_worth};
use super::weights::{WholeVoting, heaviest_first};
use super::{CoalitionResult, table_of};
use crate::math::parallel::prelude::*;
use crate::math::{Budget, Integer, Rational, Stop};
use crate::model::coalition::{Coalition, CoalitionGame, WorthTable, members};
use crate::solve::{Checked, Solved};

/// A unit of scaled worth outweighs any number of coalitions.
const UNIT: i8 = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    /// They are in order of first member.
    pub coalitions: Vec<Coalition>,
    pub worth: Rational,
}

/// Ties go to the partition with the fewest coalitions.
pub fn best_partition(
    game: &CoalitionGame,
    budget: &Budget,
) -> CoalitionResult<Checked<Partition>> {
    let by_structure = match game {
        CoalitionGame::Table(_) => None,
        CoalitionGame::Voting(voting) => most_winners(&WholeVoting::new(voting, budget)?, budget)?,
        CoalitionGame::Bankruptcy(_) => Some(vec![Vec::from_iter(0..game.players())]),
    };
    let mut coalitions = match by_structure {
        Some(coalitions) => coalitions,
        None => of_table(&*table_of(game, budget)?, budget)?,
    };
    coalitions.sort_unstable();
    let worth = coalitions.iter().map(|coalition| game.worth(coalition)).sum();
    Ok(Checked::new(Partition { coalitions, worth }, game, budget)?)
}

/// A partition into as many winning coalitions as there can be, where that is easy to prove.
fn most_winners(voting: &WholeVoting, budget: &Budget) -> Solved<Option<Vec<Coalition>>> {
    let players = voting.weights.len();
    let bound = voting.total() / &voting.quota;
    let mut winners = greedy_winners(voting);
    if Integer::from(winners.len()) < bound {
        match disjoint_winners(voting, budget)? {
            Some(pair) if bound == Integer::from(2) => winners = pair.into(),
            Some(_) => return Ok(None),
            None => {}
        }
    }
    let mut is_spare = vec![true; players];
    winners.iter().flatten().for_each(|&player| is_spare[player] = false);
    winners[0].extend((0..players).filter(|&player| is_spare[player]));
    winners.iter_mut().for_each(|coalition| coalition.sort_unstable());
    Ok(Some(winners))
}

/// Each coalition takes the heaviest players while they fit the quota, and then the lightest.
fn greedy_winners(voting: &WholeVoting) -> Vec<Coalition> {
    let mut waiting =
        std::collections::VecDeque::from(heaviest_first(&voting.weights, 0..voting.weights.len()));
    let (mut winners, mut coalition) = (Vec::new(), Vec::new());
    let mut missing = voting.quota.clone();
    loop {
        let fits = waiting.front().is_some_and(|&heaviest| voting.weights[heaviest] <= missing);
        let Some(player) = (if fits { waiting.pop_front() } else { waiting.pop_back() }) else {
            return winners;
        };
        coalition.push(player);
        missing -= &voting.weights[player];
        if missing <= Integer::ZERO {
            winners.push(std::mem::take(&mut coalition));
            missing.clone_from(&voting.quota);
        }
    }
}

/// A total worth, and then the negated number of coalitions.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Score(Rational, i8);

impl Add for Score {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

fn of_table(table: &WorthTable, budget: &Budget) -> Result<Vec<Coalition>, Stop> {
    let masks = match Scaled::new(table, budget)? {
        Scaled::Narrow(worths) => {
            best_masks(worths, |worth, count| worth * i64::from(UNIT) - i64::from(count), budget)
        }
        Scaled::Wide(worths) => {
            best_masks(worths, |worth, count| worth * i128::from(UNIT) - i128::from(count), budget)
        }
        Scaled::Exact(worths) => {
            let worths = worths.iter().map(|worth| Score(worth.clone(), 0)).collect();
            best_masks(worths, |worth, count| Score(worth.0.clone(), -count), budget)
        }
    };
    Ok(masks?.into_iter().map(|mask| members(mask).collect()).collect())
}

/// `score(worth, coalitions)` adds up and orders partitions by worth, and then by fewest
/// coalitions.
fn best_masks<T: Worth>(
    mut best: Vec<T>,
    score: impl Fn(&T, i8) -> T,
    budget: &Budget,
) -> Result<Vec<usize>, Stop> {
    let everyone = best.len() - 1;
    let others = best.len().ilog2() as usize - 1;
    if falling_returns(&best, budget)?.is_none() {
        return Ok(vec![everyone]);
    }
    best[1..].iter_mut().for_each(|worth| *worth = score(worth, 1));
    let layers = (2..=others).map(|size| masks_of_size(others, size)).chain([vec![everyone]]);
    let mut done = 0;
    for masks in layers {
        budget.report("coalitions", done, Some(1 << others))?;
        let split = |&mask: &usize| budget.check().and_then(|()| best_split(&best, mask, budget));
        let scores: Vec<T> = masks.par_iter().map(split).collect::<Result<_, _>>()?;
        done += masks.len() as u64;
        masks.into_iter().zip(scores).for_each(|(mask, score)| best[mask] = score);
    }
    let mut whole = Vec::new();
    let mut pending = vec![everyone];
    while let Some(mask) = pending.pop() {
        // The last player's coalition was scored whole, and no split of it can do as well.
        match split_worth(&best, mask, &best[mask], budget)? {
            Some(part) => pending.extend([part, mask ^ part]),
            None => whole.push(mask),
        }
    }
    Ok(whole)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::solve::coalition::excess::samples::game_of;
    use crate::solve::coalition::varied_games::{varied_games, voting, worths_of};

    fn by_trying_all(worths: &[Rational], mask: usize) -> (Rational, Reverse<usize>) {
        let with_first = (1..=mask)
            .filter(|part| part & mask == *part && part.trailing_zeros() == mask.trailing_zeros());
        let score = |part: usize| {
            let (worth, Reverse(count)) = by_trying_all(worths, mask ^ part);
            (worth + &worths[part], Reverse(count + 1))
        };
        with_first.map(score).max().unwrap_or_default()
    }

    #[test]
    fn no_partition_is_better_or_as_good_with_fewer() {
        for game in varied_games(4, 1500, 7) {
            let Partition { coalitions, worth } =
                best_partition(&game, &Budget::default()).unwrap().into_inner();
            assert!(
                coalitions.is_sorted() && coalitions.iter().all(|coalition| coalition.is_sorted())
            );
            let mut placed = coalitions.concat();
            placed.sort_unstable();
            assert_eq!(placed, Vec::from_iter(0..game.players()));
            let worths = worths_of(&game);
            assert_eq!(
                (worth, Reverse(coalitions.len())),
                by_trying_all(&worths, worths.len() - 1),
                "{game:?}"
            );
        }
    }

    #[test]
    fn the_check_rejects_worse_partitions() {
        let pairs = |players| game_of(players, |mask| usize::from(mask.count_ones() == 2).into());
        for game in [pairs(4), pairs(12), voting(&[1; 8], 2)] {
            let players = Vec::from_iter(0..game.players());
            let is_accepted = |players: &[usize], size| {
                let coalitions = Vec::from_iter(players.chunks(size).map(Vec::from));
                let worth = coalitions.iter().map(|coalition| game.worth(coalition)).sum();
                Checked::new(Partition { coalitions, worth }, &game, &Budget::default()).is_ok()
            };
            assert!(is_accepted(&players, 2) && !is_accepted(&players[2..], 2));
            assert!(!is_accepted(&players, 1) && !is_accepted(&players, 4));
        }
    }

    #[test]
    fn large_votes_need_no_table() {
        for (quota, winners) in [(501, 1), (500, 2), (7, 142)] {
            let Partition { coalitions, worth } =
                best_partition(&voting(&[1; 1000], quota), &Budget::default())
                    .unwrap()
                    .into_inner();
            assert_eq!((coalitions.len(), worth), (winners, winners.into()));
        }
    }
}
