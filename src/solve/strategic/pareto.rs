//! The pure profiles that no pure profile improves for someone without harming another.
//!
//! The front is kept up to date over one pass, and its profiles are collected in another. With two
//! players it is a staircase in a search tree. With more, each outcome is compared with the front.

use super::pure::{PureProfiles, admit_profiles, profiles_by_counts};
use super::tally::Tally;
use crate::math::{Budget, Rational};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};

const WHAT: &str = "Pareto-optimal profiles";
const PROFILES_PER_REPORT: u64 = 64;

/// The profiles come in the game's order.
pub fn pareto(game: &StrategicGame, budget: &Budget) -> Solved<PureProfiles> {
    if game.players() == 2 {
        return pareto_of_two(game, budget);
    }
    let outcome_at = |profile: &[usize]| {
        if game.is_crowd() {
            return sorted_outcome(game, &Tally::of_sorted(profile));
        }
        (0..game.players()).map(|player| (game.payoff(player, profile).clone(), 1)).collect()
    };
    let mut front = Front::default();
    for (profile, done) in game.distinct_profiles().zip(0..) {
        if done % PROFILES_PER_REPORT == 0 {
            budget.report("profiles", done, None)?;
        }
        front.offer(outcome_at(&profile));
        admit_profiles(game, WHAT, front.size, budget)?;
    }
    let front: FxHashSet<Outcome> = front.by_total.into_values().flatten().collect();
    if game.is_crowd() {
        let is_optimal = |tally: &Tally| front.contains(&sorted_outcome(game, tally));
        return profiles_by_counts(game, WHAT, usize::MAX, budget, is_optimal);
    }
    let mut found = Vec::new();
    for profile in game.distinct_profiles() {
        budget.check()?;
        if front.contains(&outcome_at(&profile)) {
            found.push(profile);
            admit_profiles(game, WHAT, found.len(), budget)?;
        }
    }
    Ok(found)
}

fn pareto_of_two(game: &StrategicGame, budget: &Budget) -> Solved<PureProfiles> {
    let (rows, columns) = (game.view(0), game.view(1));
    let cells = || (0..rows.rows()).cartesian_product(0..rows.columns());
    // As the first player's payoff rises, the second's falls.
    let mut stairs: BTreeMap<&Rational, &Rational> = BTreeMap::new();
    for (row, column) in cells() {
        budget.check()?;
        let (first, second) = (&rows[(row, column)], &columns[(column, row)]);
        if stairs.range::<&Rational, _>(first..).next().is_some_and(|(_, &other)| other >= second) {
            continue;
        }
        while let Some((&step, _)) =
            stairs.range::<&Rational, _>(..first).next_back().filter(|(_, other)| **other <= second)
        {
            stairs.remove(step);
        }
        stairs.insert(first, second);
    }
    let mut found = Vec::new();
    for (row, column) in cells() {
        budget.check()?;
        if stairs.get(&rows[(row, column)]) == Some(&&columns[(column, row)]) {
            admit_profiles(game, WHAT, found.len() + 1, budget)?;
            found.push(vec![row, column]);
        }
    }
    Ok(found)
}

/// The players' payoffs in a row, as runs: `(payoff, how many players in turn get it)`.
type Outcome = Vec<(Rational, usize)>;

/// Players can swap places, so one multiset beats another just when it does with both sorted.
fn sorted_outcome(game: &StrategicGame, tally: &Tally) -> Outcome {
    let run = |&(own, count): &(usize, usize)| {
        (game.view(0)[(own, tally.column_facing(own))].clone(), count)
    };
    let mut outcome: Outcome = tally.runs().iter().map(run).collect();
    outcome.sort_unstable();
    outcome
}

fn is_as_good_for_all(better: &Outcome, worse: &Outcome) -> bool {
    // `worse[place]` is the run that holds the player `start`, after `passed` players in others.
    let mut place = 0;
    let mut passed = 0;
    let mut start = 0;
    better.iter().all(|(payoff, count)| {
        let end = start + count;
        while start < end {
            let (other, length) = &worse[place];
            if payoff < other {
                return false;
            }
            start = end.min(passed + length);
            if start == passed + length {
                (place, passed) = (place + 1, start);
            }
        }
        true
    })
}

/// The undominated outcomes so far. Only a higher total can dominate, which spares a constant-sum
/// game every comparison.
#[derive(Default)]
struct Front {
    by_total: BTreeMap<Rational, FxHashSet<Outcome>>,
    size: usize,
}

impl Front {
    fn offer(&mut self, outcome: Outcome) {
        let total: Rational =
            outcome.iter().map(|(payoff, count)| payoff * Rational::from(*count)).sum();
        let mut richer =
            self.by_total.range((Excluded(&total), Unbounded)).rev().flat_map(|(_, level)| level);
        if self.by_total.get(&total).is_some_and(|level| level.contains(&outcome))
            || richer.any(|other| is_as_good_for_all(other, &outcome))
        {
            return;
        }
        self.by_total.retain(|other_total, level| {
            if *other_total < total {
                self.size -= level.extract_if(|other| is_as_good_for_all(&outcome, other)).count();
            }
            !level.is_empty()
        });
        self.by_total.entry(total).or_default().insert(outcome);
        self.size += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::small_games;
    use super::*;
    use crate::model::profiles::all_profiles;

    #[test]
    fn the_pareto_front_is_what_nothing_dominates() {
        for game in small_games() {
            let profiles = Vec::from_iter(all_profiles(game.shape()));
            let dominates = |better: &[usize], worse: &[usize]| {
                let mut gains =
                    (0..game.players()).map(|p| game.payoff(p, better).cmp(game.payoff(p, worse)));
                gains.clone().all(|gain| gain.is_ge()) && gains.any(|gain| gain.is_gt())
            };
            let mut expected = profiles.clone();
            expected.retain(|profile| !profiles.iter().any(|other| dominates(other, profile)));
            assert_eq!(pareto(&game, &Budget::default()).unwrap(), expected);
        }
    }
}
