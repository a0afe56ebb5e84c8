//! Equilibria, exact or irrational, and what a search for them has found.

use super::expectation::{self, earnings, for_each_player};
use super::results;
use crate::math::roots::{ACCURATE_BITS, Accuracy};
use crate::math::{Approximate, Budget, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};
use itertools::Itertools;

/// A probability that is not exact is within this of the truth, even once it is rounded to a float.
pub const BOUND: f64 = 1e-12;
/// Approximate numbers are rounded to this many binary places where noise would show.
pub(super) const CLEAN_BITS: i64 = 64;

/// In an approximate equilibrium, the mixes and payoffs are fractions close to the true ones. Those
/// mixes add up to exactly 1, and have the true support.
#[derive(Clone, Debug, PartialEq)]
pub struct Equilibrium {
    pub mixes: Vec<Mix>,
    pub payoffs: Vec<Rational>,
    pub approximation: Option<Box<Approximation>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Approximation {
    /// Each share of each player has its own accuracy.
    pub accuracies: Vec<Vec<Accuracy>>,
    pub payoffs: Vec<Approximate>,
}

impl Equilibrium {
    /// Every move in a support earns the same, so each payoff is read from the first of them.
    pub fn exact(game: &StrategicGame, mixes: Vec<Mix>, budget: &Budget) -> Solved<Self> {
        let pure = pure_profile(&mixes);
        let payoffs = for_each_player(game, &mixes, |player| {
            if let Some(profile) = &pure {
                return Ok(game.payoff(player, profile).clone());
            }
            let used = mixes[player].support().next().unwrap_or(0);
            let (earned, denominator) = earnings(game, player, used..used + 1, &mixes, budget)?;
            Ok(&earned[0] / denominator)
        })?;
        Ok(Self { mixes, payoffs, approximation: None })
    }

    /// `drift` is the game's `payoff_drift`.
    pub(super) fn approximate(
        game: &StrategicGame,
        mixes: Vec<Mix>,
        accuracies: Vec<Vec<Accuracy>>,
        drift: &Rational,
        budget: &Budget,
    ) -> Solved<Self> {
        let payoffs = expectation::payoffs(game, &mixes, budget)?;
        let payoffs = payoffs
            .chunk_by(|a, b| a == b)
            .flat_map(|run| vec![cleaned(&run[0]); run.len()])
            .collect_vec();
        let error = (drift + Rational::power_of_two(-CLEAN_BITS)).to_f64();
        let bounded = payoffs.iter().map(|payoff| within(payoff, error)).collect();
        let approximation = Approximation { accuracies, payoffs: bounded };
        Ok(Self { mixes, payoffs, approximation: Some(approximation.into()) })
    }

    pub fn is_exact(&self) -> bool {
        self.approximation.is_none()
    }

    pub fn accuracy(&self, player: usize, choice: usize) -> &Accuracy {
        self.approximation
            .as_ref()
            .map_or(&Accuracy::Exact, |known| &known.accuracies[player][choice])
    }

    /// The share with its bound, unless it is exact.
    pub fn approximate_share(&self, player: usize, choice: usize) -> Option<Approximate> {
        (*self.accuracy(player, choice) != Accuracy::Exact)
            .then(|| within(&self.mixes[player][choice], 0.0))
    }

    /// The mixes without the noise in their last places, so that equal probabilities compare equal.
    pub fn key(&self) -> Vec<Mix> {
        let mut mixes = self.mixes.clone();
        for (player, mix) in mixes.iter_mut().enumerate() {
            for (choice, share) in mix.iter_mut().enumerate() {
                if *self.accuracy(player, choice) != Accuracy::Exact {
                    *share = cleaned(share);
                }
            }
        }
        mixes
    }

    pub fn numbers(&self) -> impl Iterator<Item = &Rational> {
        self.mixes.iter().flatten().chain(&self.payoffs)
    }
}

/// Each player's move, if nobody mixes.
pub fn pure_profile(mixes: &[Mix]) -> Option<Vec<usize>> {
    mixes.iter().map(Mix::as_pure).collect()
}

/// A number that is at most `error` from `value`. Its bound is never below `BOUND`.
pub fn within(value: &Rational, error: f64) -> Approximate {
    let float = value.to_f64();
    // A fifth more covers the rounding of the bound, here and in print.
    Approximate::within(float, (1.2 * (error + 8.0 * f64::EPSILON * float.abs())).max(BOUND))
}

/// How far the error in approximate shares can move a payoff.
pub(super) fn payoff_drift(game: &StrategicGame) -> Rational {
    let shares = Rational::from(game.shape().iter().sum::<usize>());
    game.payoff_range() * shares * Rational::power_of_two(-(ACCURATE_BITS as i64))
}

fn cleaned(number: &Rational) -> Rational {
    (number * Rational::power_of_two(CLEAN_BITS)).round() * Rational::power_of_two(-CLEAN_BITS)
}

/// The size of an exact equilibrium of a game with this many moves in all.
fn bytes(moves: usize) -> usize {
    3 * size_of::<Equilibrium>() + moves * size_of::<Rational>()
}

pub(super) fn admit_equilibria(count: usize, moves: usize, budget: &Budget) -> Solved<()> {
    results::admit("equilibria", count, bytes(moves), budget)
}

pub(super) fn equilibria_sought(wanted: usize, moves: usize, budget: &Budget) -> usize {
    results::sought(wanted, bytes(moves), budget)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Once a support is in doubt, the search goes on only as long as a survey would.
    All,
    UpTo(usize),
    /// A survey is a moment's work. It finds up to this many pure equilibria, and as many mixed.
    Survey(usize),
}

/// The moves that each player uses. In a search for symmetric equilibria, one list stands for all.
pub type Support = Vec<Vec<usize>>;

/// A support whose equilibria could not be listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub support: Support,
    /// The support is proved to hold infinitely many equilibria.
    pub is_continuum: bool,
}

#[derive(Clone, Debug)]
pub struct Findings {
    /// They come in falling lexicographic order.
    pub equilibria: Checked<Vec<Equilibrium>>,
    pub doubts: Vec<Doubt>,
    /// Every support was either decided or put in doubt.
    pub is_exhaustive: bool,
}

impl Findings {
    pub fn is_complete(&self) -> bool {
        self.is_exhaustive && self.doubts.is_empty()
    }
}
