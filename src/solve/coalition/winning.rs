//! Simple games, in which every coalition is worth 0 or 1, and their minimal winning coalitions.
//!
//! A voting game is searched heaviest player first, and only while the players still to come can
//! reach the quota. Every branch then ends in an answer, so the work is no more than the output.

use super::splits::find_smallest;
use super::weights::{WholeVoting, heaviest_first};
use super::{BYTES_PER_MEMBER, CoalitionResult, table_of};
use crate::math::parallel::prelude::*;
use crate::math::{Allowance, Budget, Failure, Integer, Rational};
use crate::model::coalition::{Coalition, CoalitionGame, WorthTable, members};
use crate::solve::{MAX_RESULTS, Solved};

/// Finds a coalition that is worth neither 0 nor 1.
pub fn not_simple(game: &CoalitionGame, budget: &Budget) -> Solved<Option<Coalition>> {
    let is_odd = |worth: &Rational| !worth.is_zero() && !worth.is_one();
    let everyone = 0..game.players();
    Ok(match game {
        CoalitionGame::Table(table) => {
            let find =
                |mask: usize| Ok(is_odd(&table.worths()[mask]).then(|| members(mask).collect()));
            find_smallest(table.players(), find, budget)?
        }
        CoalitionGame::Voting(_) => None,
        CoalitionGame::Bankruptcy(bankruptcy) if is_odd(&bankruptcy.estate) => {
            Some(everyone.collect())
        }
        CoalitionGame::Bankruptcy(bankruptcy) => {
            let small = bankruptcy
                .claims
                .iter()
                .position(|claim| claim.is_positive() && *claim < bankruptcy.estate);
            small.map(|left_out| everyone.filter(|&player| player != left_out).collect())
        }
    })
}

/// The coalitions worth 1 that have no proper subset worth 1: smallest first, then lexicographic.
pub fn minimal_winning(game: &CoalitionGame, budget: &Budget) -> CoalitionResult<Vec<Coalition>> {
    let mut found = Found {
        coalitions: Vec::new(),
        allowance: budget.allowance("the minimal winning coalitions"),
    };
    match game {
        CoalitionGame::Voting(voting) => {
            search(&WholeVoting::new(voting, budget)?, &mut found, budget)?
        }
        CoalitionGame::Bankruptcy(bankruptcy) if bankruptcy.estate < Rational::ONE => {}
        CoalitionGame::Bankruptcy(bankruptcy) if bankruptcy.estate.is_one() => {
            found.add(
                (0..game.players())
                    .filter(|&player| bankruptcy.claims[player].is_positive())
                    .collect(),
            )?;
        }
        _ => scan(&*table_of(game, budget)?, &mut found, budget)?,
    }
    let mut coalitions = found.coalitions;
    coalitions.par_iter_mut().for_each(|coalition| coalition.sort_unstable());
    budget.check()?;
    coalitions
        .par_sort_unstable_by(|first, second| (first.len(), first).cmp(&(second.len(), second)));
    Ok(coalitions)
}

struct Found {
    coalitions: Vec<Coalition>,
    allowance: Allowance,
}

impl Found {
    fn add(&mut self, coalition: Coalition) -> Solved<()> {
        self.allowance.hold(coalition.len() * BYTES_PER_MEMBER)?;
        if self.coalitions.len() == MAX_RESULTS {
            return Err(Failure::TooLarge {
                what: "minimal winning coalitions",
                limit: MAX_RESULTS,
            });
        }
        self.coalitions.push(coalition);
        Ok(())
    }
}

fn scan(table: &WorthTable, found: &mut Found, budget: &Budget) -> Solved<()> {
    let mut holds_winner = Vec::with_capacity(table.worths().len());
    for (mask, worth) in table.worths().iter().enumerate() {
        budget.check()?;
        let has_smaller = members(mask).any(|player| holds_winner[mask ^ 1 << player]);
        if worth.is_one() && !has_smaller {
            found.add(members(mask).collect())?;
        }
        holds_winner.push(has_smaller || worth.is_one());
    }
    Ok(())
}

fn search(voting: &WholeVoting, found: &mut Found, budget: &Budget) -> Solved<()> {
    let order = heaviest_first(&voting.weights, 0..voting.weights.len());
    let weight = |place: usize| &voting.weights[order[place]];
    let mut to_come = vec![Integer::ZERO; order.len() + 1];
    (0..order.len()).rev().for_each(|place| to_come[place] = &to_come[place + 1] + weight(place));

    let mut chosen = Vec::new();
    let mut next = 0;
    let mut missing = voting.quota.clone();
    loop {
        budget.check()?;
        if missing <= Integer::ZERO {
            found.add(chosen.iter().map(|&place| order[place]).collect())?;
        } else if to_come[next] >= missing {
            chosen.push(next);
            missing -= weight(next);
            next += 1;
            continue;
        }
        let Some(last) = chosen.pop() else { return Ok(()) };
        missing += weight(last);
        next = last + 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::coalition::CoalitionError;
    use crate::solve::coalition::varied_games::{varied_games, voting, worths_of};

    #[test]
    fn both_follow_their_definitions() {
        for game in varied_games(3, 1500, 7) {
            let v = worths_of(&game);
            let is_odd = |worth: &Rational| !worth.is_zero() && !worth.is_one();
            match not_simple(&game, &Budget::default()).unwrap() {
                Some(coalition) => assert!(is_odd(&game.worth(&coalition))),
                None => assert!(!v.iter().any(is_odd), "{game:?}"),
            }
            let is_minimal =
                |&s: &usize| v[s].is_one() && !(0..s).any(|t| s & t == t && v[t].is_one());
            let mut expected: Vec<Coalition> =
                (0..v.len()).filter(is_minimal).map(|s| members(s).collect()).collect();
            expected.sort_by_key(|coalition| (coalition.len(), coalition.clone()));
            assert_eq!(minimal_winning(&game, &Budget::default()), Ok(expected), "{game:?}");
        }
    }

    #[test]
    fn large_votes_are_listed_or_refused() {
        let budget = Budget::default();
        budget.limit_memory(10 << 20);
        let count =
            |quota| minimal_winning(&voting(&[1; 200], quota), &budget).map(|all| all.len());
        assert_eq!(count(199), Ok(200));
        assert!(matches!(count(101), Err(CoalitionError::Failed(Failure::NeedsMemory { .. }))));
    }
}
