//! Equilibria that may be irrational, and their check against the definition.

use std::cmp::Reverse;

use super::super::expectation::{Equilibrium, payoffs, regret, verified};
use crate::math::parallel::prelude::*;
use crate::math::roots::{ACCURATE_BITS, Accuracy, Coordinate, power_of_two};
use crate::math::{Budget, Failure, Fractions, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

/// What is promised of a probability that is not exact, even after it is rounded to a float.
pub const BOUND: f64 = 1e-12;
/// Approximate numbers are rounded to this many binary places where noise would show.
const CLEAN_BITS: i64 = 64;

/// A mix for each player, or one for all.
pub(super) type Profile = Vec<Vec<Coordinate>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved {
    /// Where it is approximate: mixes that add up to exactly 1 and use just the equilibrium's moves.
    pub equilibrium: Equilibrium,
    pub approximation: Option<Approximation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approximation {
    /// For each player and move.
    pub accuracies: Vec<Vec<Accuracy>>,
    /// How far the true payoffs can be from those given.
    pub payoff_error: Rational,
}

impl Proved {
    pub fn accuracy(&self, player: usize, choice: usize) -> &Accuracy {
        self.approximation.as_ref().map_or(&Accuracy::Exact, |known| &known.accuracies[player][choice])
    }

    pub fn is_pure(&self) -> bool {
        self.equilibrium.mixes.iter().all(|mix| mix.iter().any(Rational::is_one))
    }

    /// The mixes without the noise in their last places, so that equal probabilities compare equal.
    pub fn key(&self) -> Vec<Mix> {
        let mut mixes = self.equilibrium.mixes.clone();
        for (player, mix) in mixes.iter_mut().enumerate() {
            for (choice, share) in mix.iter_mut().enumerate() {
                if *self.accuracy(player, choice) != Accuracy::Exact {
                    *share = cleaned(share);
                }
            }
        }
        mixes
    }
}

impl From<Equilibrium> for Proved {
    fn from(equilibrium: Equilibrium) -> Self {
        Self { equilibrium, approximation: None }
    }
}

pub(super) fn always(choice: usize, moves: usize) -> Vec<Coordinate> {
    (0..moves).map(|other| Coordinate::exact(usize::from(other == choice).into())).collect()
}

/// The widest gap between two payoffs of one player.
pub fn payoff_range(game: &StrategicGame) -> Rational {
    let range = |player: usize| {
        let cells = game.view(player).cells();
        Some(cells.iter().max()? - cells.iter().min()?)
    };
    let distinct = if game.is_stored_by_counts() { 1 } else { game.players() };
    (0..distinct).filter_map(range).max().unwrap_or_default()
}

/// In falling lexicographic order. An exact one has no regret, and any other no more than its accuracy explains.
pub(super) fn checked(game: &StrategicGame, profiles: Vec<Profile>, budget: &Budget) -> Solved<Vec<Proved>> {
    let shares = Rational::from(game.shape().iter().sum::<usize>());
    let drift = payoff_range(game) * shares * power_of_two(-(ACCURATE_BITS as i64));
    let check = |profile: Profile| {
        let split = |mix: &Vec<Coordinate>| {
            (
                mix.iter().map(|share| share.value.clone()).collect::<Mix>(),
                mix.iter().map(|share| share.accuracy.clone()).collect::<Vec<_>>(),
            )
        };
        let (mixes, accuracies): (Vec<Mix>, Vec<Vec<Accuracy>>) =
            profile.iter().cycle().take(game.players()).map(split).unzip();
        if accuracies.iter().flatten().all(|accuracy| *accuracy == Accuracy::Exact) {
            return Ok(verified(game, mixes, budget)?.into());
        }
        if !mixes.iter().all(|mix| Fractions::new(mix).is_distribution())
            || regret(game, &mixes, budget)? > &drift + &drift
        {
            return Err(Failure::Unverified("a player gains by leaving an enclosed equilibrium"));
        }
        let payoffs = payoffs(game, &mixes, budget)?;
        let payoffs =
            payoffs.chunk_by(|a, b| a == b).flat_map(|run| vec![cleaned(&run[0]); run.len()]).collect();
        let approximation = Approximation { accuracies, payoff_error: &drift + power_of_two(-CLEAN_BITS) };
        Ok(Proved { equilibrium: Equilibrium { mixes, payoffs }, approximation: Some(approximation) })
    };
    let mut equilibria = profiles.into_par_iter().map(check).collect::<Solved<Vec<Proved>>>()?;
    equilibria.sort_by_cached_key(|proved| Reverse(proved.key()));
    Ok(equilibria)
}

fn cleaned(number: &Rational) -> Rational {
    (number * power_of_two(CLEAN_BITS)).round() * power_of_two(-CLEAN_BITS)
}
