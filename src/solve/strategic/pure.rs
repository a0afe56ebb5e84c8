//! Analyses in pure moves, for any number of players. Profiles come in the game's order.
//!
//! Equilibria take three passes over the payoffs: a cell is a best response when it equals the
//! maximum of its column. A crowd is searched by multisets, and only those that qualify are spelled
//! out as profiles.

use super::tally::Tally;
use crate::math::{Budget, Matrix, Rational};
use crate::model::profiles::next_arrangement;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::results;

/// Each profile has a move for each player.
pub type PureProfiles = Vec<Vec<usize>>;

/// The best score of any move, and all the moves that reach it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Best {
    pub value: Rational,
    pub moves: Vec<usize>,
}

impl Best {
    /// The highest of one score for each move.
    pub fn of(scores: impl Iterator<Item = Rational>) -> Self {
        let scores = scores.collect_vec();
        Self::reaching(scores.iter().max(), &scores)
    }

    pub(super) fn reaching(value: Option<&Rational>, scores: &[Rational]) -> Self {
        let moves = scores.iter().positions(|score| Some(score) == value).collect();
        Self { value: value.cloned().unwrap_or_default(), moves }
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
pub fn pure_nash(
    game: &StrategicGame,
    limit: Option<usize>,
    budget: &Budget,
) -> Solved<Checked<PureProfiles>> {
    let limit = limit.unwrap_or(usize::MAX);
    let found = if game.is_crowd() {
        profiles_by_counts(game, "pure equilibria", limit, budget, equilibrium_test(game.view(0)))?
    } else {
        equilibria_in_table(game, limit, budget)?
    };
    Checked::new(found, game, budget)
}

/// A crowd's first `limit` pure equilibria, but for who plays what. Each profile is sorted.
pub fn splits(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<Checked<PureProfiles>> {
    let is_equilibrium = equilibrium_test(game.view(0));
    let profiles = game.distinct_profiles().take_while(|_| budget.check().is_ok());
    let found = profiles
        .filter(|sorted| is_equilibrium(&Tally::of_sorted(sorted)))
        .take(limit)
        .collect_vec();
    budget.check()?;
    Checked::new(found, game, budget)
}

/// Tests whether everyone in a crowd plays a best response.
fn equilibrium_test(view: &Matrix) -> impl Fn(&Tally) -> bool {
    let maxima = column_maxima(view);
    move |tally| {
        tally.runs().iter().all(|&(own, _)| {
            let column = tally.column_facing(own);
            view[(own, column)] == maxima[column]
        })
    }
}

fn equilibria_in_table(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<PureProfiles> {
    let mut maxima = vec![column_maxima(game.view(0))];
    for view in (1..game.players()).map(|player| game.view(player)) {
        budget.check()?;
        let is_shared = std::ptr::eq(view, game.view(0));
        maxima.push(if is_shared { maxima[0].clone() } else { column_maxima(view) });
    }
    let mut found = Vec::new();
    let mut profile = vec![0; game.players()];
    // The first player's view lists the profiles in the game's order.
    let cells = game.view(0).cells().iter().zip(maxima[0].iter().cycle());
    for mut place in cells.positions(|(payoff, maximum)| payoff == maximum) {
        budget.check()?;
        if found.len() == limit {
            break;
        }
        for (choice, moves) in profile.iter_mut().zip(game.shape()).rev() {
            (*choice, place) = (place % moves, place / moves);
        }
        let is_content = |player| {
            *game.payoff(player, &profile) == maxima[player][game.column_of(player, &profile)]
        };
        if (1..game.players()).all(is_content) {
            found.push(profile.clone());
            admit_profiles(game, "pure equilibria", found.len(), budget)?;
        }
    }
    Ok(found)
}

pub(super) fn admit_profiles(
    game: &StrategicGame,
    what: &'static str,
    count: usize,
    budget: &Budget,
) -> Solved<()> {
    results::admit(what, count, size_of::<Vec<usize>>() + size_of_val(game.shape()), budget)
}

/// The first `limit` profiles whose counts qualify. `what` names them if they are too many.
pub(super) fn profiles_by_counts(
    game: &StrategicGame,
    what: &'static str,
    limit: usize,
    budget: &Budget,
    qualifies: impl Fn(&Tally) -> bool,
) -> Solved<PureProfiles> {
    let mut earliest = BinaryHeap::new();
    let mut total = 0usize;
    for sorted in game.distinct_profiles() {
        budget.check()?;
        let tally = Tally::of_sorted(&sorted);
        if qualifies(&tally) {
            total = total.saturating_add(tally.arrangements().unwrap_or(usize::MAX)).min(limit);
            admit_profiles(game, what, total, budget)?;
            earliest.push(sorted);
            if earliest.len() > limit {
                earliest.pop();
            }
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

#[cfg(test)]
mod tests {
    use super::super::samples::{by_counts, small_games};
    use super::*;
    use crate::math::Failure;
    use crate::model::profiles::all_profiles;

    #[test]
    fn equilibria_are_the_profiles_that_nobody_leaves() {
        let budget = Budget::default();
        for game in small_games() {
            let mut expected = all_profiles(game.shape()).collect_vec();
            expected.retain(|profile| {
                (0..game.players()).all(|player| {
                    let mut options = game.view(player).column(game.column_of(player, profile));
                    options.all(|other| other <= game.payoff(player, profile))
                })
            });
            assert_eq!(*pure_nash(&game, None, &budget).unwrap(), expected);
            for limit in [3, 1, 0] {
                expected.truncate(limit);
                assert_eq!(*pure_nash(&game, Some(limit), &budget).unwrap(), expected);
            }
        }
    }

    #[test]
    fn a_crowd_with_too_many_equilibria_needs_a_limit() {
        let game = by_counts(&mut fastrand::Rng::with_seed(5), 80, 2, 1);
        let budget = Budget::default();
        assert!(matches!(pure_nash(&game, None, &budget), Err(Failure::TooLarge { .. })));
        assert_eq!(pure_nash(&game, Some(3), &budget).unwrap()[2][77..], [0, 1, 0]);
    }

    #[test]
    fn maximin_keeps_ties() {
        let view = Matrix::new(3, 2, [1, 5, 0, 9, 2, 1].map(Rational::whole).to_vec());
        assert_eq!(maximin(&view), Best { value: Rational::ONE, moves: vec![0, 2] });
    }
}
