//! Analyses in pure moves, for any number of players. Profiles come in the game's order.
//!
//! Equilibria take three passes over the payoffs: a cell is a best response when it equals the
//! maximum of its column. The Pareto front is kept up to date over one pass and its profiles are
//! collected in another; with two players it is a staircase in a search tree, and with more each
//! outcome is compared with the front. A game stored by counts is searched by multisets, and only
//! those that qualify are spelled out as profiles.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Bound::{Excluded, Unbounded};

use rustc_hash::FxHashSet;

use super::capacity::Capacity;
use super::tally::Tally;
use crate::math::{Budget, Matrix, Rational};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

/// The best score of any move, and all the moves that reach it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Best {
    pub value: Rational,
    pub moves: Vec<usize>,
}

impl Best {
    /// The highest of one score for each move.
    pub fn of(scores: impl Iterator<Item = Rational>) -> Self {
        let scores: Vec<Rational> = scores.collect();
        let value = scores.iter().max().cloned().unwrap_or_default();
        Self { moves: (0..scores.len()).filter(|&choice| scores[choice] == value).collect(), value }
    }
}

/// The moves whose worst payoff is highest.
pub fn maximin(view: &Matrix) -> Best {
    Best::of((0..view.rows()).map(|own| view.row(own).iter().min().cloned().unwrap_or_default()))
}

/// What a best response earns in each column of a view.
pub fn column_maxima(view: &Matrix) -> Vec<Rational> {
    let mut maxima = view.row(0).to_vec();
    for own in 1..view.rows() {
        for (maximum, payoff) in maxima.iter_mut().zip(view.row(own)) {
            if payoff > maximum {
                *maximum = payoff.clone();
            }
        }
    }
    maxima
}

/// The pure equilibria, or the first `limit` of them.
pub fn pure_nash(game: &StrategicGame, limit: Option<usize>, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let (capacity, limit) = (profile_capacity(game, "pure equilibria"), limit.unwrap_or(usize::MAX));
    let first_view = game.view(0);
    if has_tallies(game) {
        let maxima = column_maxima(first_view);
        return profiles_by_counts(game, limit, capacity, budget, |tally| {
            tally.runs().iter().all(|&(own, _)| {
                let column = tally.column_facing(own);
                first_view[(own, column)] == maxima[column]
            })
        });
    }
    let maxima = (0..game.players()).map(|player| budget.check().map(|()| column_maxima(game.view(player))));
    let maxima = maxima.collect::<Result<Vec<_>, _>>()?;
    let (mut found, mut profile) = (Vec::new(), vec![0; game.players()]);
    // The first player's view lists the profiles in the game's order.
    for own in 0..first_view.rows() {
        let cells = first_view.row(own).iter().zip(&maxima[0]).enumerate();
        for (column, _) in cells.filter(|(_, (payoff, maximum))| payoff == maximum) {
            budget.check()?;
            if found.len() == limit {
                return Ok(found);
            }
            let mut rest = own * first_view.columns() + column;
            for (choice, moves) in profile.iter_mut().zip(game.shape()).rev() {
                (*choice, rest) = (rest % moves, rest / moves);
            }
            let is_content =
                |player| *game.payoff(player, &profile) == maxima[player][game.column_of(player, &profile)];
            if (1..game.players()).all(is_content) {
                capacity.admit(found.len() + 1)?;
                found.push(profile.clone());
            }
        }
    }
    Ok(found)
}

/// The pure profiles that no pure profile improves for someone without harming another.
pub fn pareto(game: &StrategicGame, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let capacity = profile_capacity(game, "Pareto-optimal profiles");
    if game.players() == 2 {
        return pareto_of_two(game, capacity, budget);
    }
    let (mut front, mut profile) = (Front::default(), vec![0; game.players()]);
    let outcome_at = |profile: &[usize]| {
        if has_tallies(game) {
            return sorted_outcome(game, &Tally::of_sorted(profile));
        }
        (0..game.players()).map(|player| (game.payoff(player, profile).clone(), 1)).collect()
    };
    for done in 0.. {
        if done % 64 == 0 {
            budget.report("profiles", done, None)?;
        }
        front.offer(outcome_at(&profile));
        capacity.admit(front.size)?;
        if !game.next_distinct_profile(&mut profile) {
            break;
        }
    }
    let front: FxHashSet<Outcome> = front.by_total.into_values().flatten().collect();
    if has_tallies(game) {
        let is_optimal = |tally: &Tally| front.contains(&sorted_outcome(game, tally));
        return profiles_by_counts(game, usize::MAX, capacity, budget, is_optimal);
    }
    let mut found = Vec::new();
    profile.fill(0);
    loop {
        budget.check()?;
        if front.contains(&outcome_at(&profile)) {
            capacity.admit(found.len() + 1)?;
            found.push(profile.clone());
        }
        if !game.next_distinct_profile(&mut profile) {
            return Ok(found);
        }
    }
}

fn pareto_of_two(game: &StrategicGame, capacity: Capacity, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let (rows, columns) = (game.view(0), game.view(1));
    let cells = || (0..rows.rows()).flat_map(|row| (0..rows.columns()).map(move |column| (row, column)));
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
            capacity.admit(found.len() + 1)?;
            found.push(vec![row, column]);
        }
    }
    Ok(found)
}

/// The players' payoffs in a row, as runs: `(payoff, how many players in turn get it)`.
type Outcome = Vec<(Rational, usize)>;

/// Players can swap places, so one multiset beats another just when it does with both sorted.
fn sorted_outcome(game: &StrategicGame, tally: &Tally) -> Outcome {
    let run = |&(own, count): &(usize, usize)| (game.view(0)[(own, tally.column_facing(own))].clone(), count);
    let mut outcome: Outcome = tally.runs().iter().map(run).collect();
    outcome.sort_unstable();
    outcome
}

fn is_as_good_for_all(better: &Outcome, worse: &Outcome) -> bool {
    let (mut place, mut passed, mut start) = (0, 0, 0);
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
        let total: Rational = outcome.iter().map(|(payoff, count)| payoff * Rational::from(*count)).sum();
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

/// With two players, a view by counts is the ordinary table.
fn has_tallies(game: &StrategicGame) -> bool {
    game.is_stored_by_counts() && game.players() > 2
}

fn profile_capacity(game: &StrategicGame, what: &'static str) -> Capacity {
    Capacity::new(what, size_of::<Vec<usize>>() + size_of_val(game.shape()))
}

/// The first `limit` profiles whose counts qualify.
fn profiles_by_counts(
    game: &StrategicGame,
    limit: usize,
    capacity: Capacity,
    budget: &Budget,
    qualifies: impl Fn(&Tally) -> bool,
) -> Solved<Vec<Vec<usize>>> {
    let (mut earliest, mut total) = (BinaryHeap::new(), 0usize);
    let mut sorted = vec![0; game.players()];
    loop {
        budget.check()?;
        let tally = Tally::of_sorted(&sorted);
        if qualifies(&tally) {
            total = total.saturating_add(tally.arrangements().unwrap_or(usize::MAX)).min(limit);
            capacity.admit(total)?;
            earliest.push(sorted.clone());
            if earliest.len() > limit {
                earliest.pop();
            }
        }
        if !game.next_distinct_profile(&mut sorted) {
            break;
        }
    }
    let mut upcoming: BinaryHeap<_> = earliest.into_iter().map(Reverse).collect();
    let mut found = Vec::with_capacity(total);
    while found.len() < total
        && let Some(Reverse(mut profile)) = upcoming.pop()
    {
        budget.check()?;
        found.push(profile.clone());
        if next_arrangement(&mut profile) {
            upcoming.push(Reverse(profile));
        }
    }
    Ok(found)
}

/// Steps to the next permutation in lexicographic order. False after the last.
fn next_arrangement(profile: &mut [usize]) -> bool {
    let Some(rise) = profile.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    let successor = rise + profile[rise + 1..].partition_point(|&choice| choice > profile[rise]);
    profile.swap(rise, successor);
    profile[rise + 1..].reverse();
    true
}

#[cfg(test)]
mod tests {
    use super::super::samples::{all_profiles, by_counts, random_game};
    use super::*;
    use crate::math::Failure;

    fn small_games() -> impl Iterator<Item = StrategicGame> {
        let mut random = fastrand::Rng::with_seed(4);
        (0..400).map(move |round| {
            let (players, moves, levels) = (random.usize(1..5), random.usize(1..4), random.i64(1..7));
            let shape = (0..players).map(|_| random.usize(1..4)).collect();
            match round % 2 {
                0 => by_counts(&mut random, players, moves, levels),
                _ => random_game(&mut random, shape, levels),
            }
        })
    }

    #[test]
    fn equilibria_are_the_profiles_that_nobody_leaves() {
        let budget = Budget::default();
        for game in small_games() {
            let mut expected = all_profiles(&game);
            expected.retain(|profile| {
                (0..game.players()).all(|player| {
                    let mut options = game.view(player).column(game.column_of(player, profile));
                    options.all(|other| other <= game.payoff(player, profile))
                })
            });
            assert_eq!(pure_nash(&game, None, &budget).unwrap(), expected);
            for limit in [3, 1, 0] {
                expected.truncate(limit);
                assert_eq!(pure_nash(&game, Some(limit), &budget).unwrap(), expected);
            }
        }
    }

    #[test]
    fn the_pareto_front_is_what_nothing_dominates() {
        for game in small_games() {
            let profiles = all_profiles(&game);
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

    #[test]
    fn a_crowd_with_too_many_equilibria_needs_a_limit() {
        let (game, budget) = (by_counts(&mut fastrand::Rng::with_seed(5), 80, 2, 1), Budget::default());
        assert!(matches!(pure_nash(&game, None, &budget), Err(Failure::TooLarge { .. })));
        assert_eq!(pure_nash(&game, Some(3), &budget).unwrap()[2][77..], [0, 1, 0]);
    }

    #[test]
    fn maximin_keeps_ties() {
        let view = Matrix::new(3, 2, [1, 5, 0, 9, 2, 1].map(Rational::whole).to_vec());
        assert_eq!(maximin(&view), Best { value: Rational::ONE, moves: vec![0, 2] });
    }
}
