//! Raises the least tier.
//!
//! The first guess is that every row is used. If the bounds forbid that, Newton's method finds the
//! best point at which the same moves are in use as now. There some move is about to come or go, so
//! the next guesses let such moves change sides, two at a time.

use itertools::Itertools;

use super::newton::Guess;
use super::{Search, Tuned};
use crate::math::{Failure, Matrix, Rational};
use crate::model::mix::Mix;

/// The search ends after this many guesses in a row have gained nothing.
const PATIENCE: usize = 6;
const MOST_GUESSES: usize = 24;
/// The moves that change sides are drawn from this many that are nearest to doing so.
const CANDIDATES: usize = 4;

impl<E: From<Failure>> Search<'_, E> {
    pub(super) fn seek_viability(&mut self, first: &Tuned) -> Result<(), E> {
        let mut failures = 0;
        for attempt in 0..MOST_GUESSES {
            if self.is_near() || failures == PATIENCE {
                break;
            }
            self.budget.report("attempts", attempt as u64, None).map_err(Failure::from)?;
            let best = self.best().clone();
            let guess = match attempt {
                0 => Guess::new(first.parameters.clone(), even_mixes(first)),
                1 => Guess::new(best.parameters.clone(), best.optimum.mixes.clone()),
                _ if failures == PATIENCE / 2 => Guess::new(self.random_point(), even_mixes(&best)),
                _ => self.neighbour(&best, failures)?,
            };
            self.follow(guess)?;
            let has_gained = self.best().distance < best.distance * Rational::new(999, 1000);
            failures = if has_gained { 0 } else { failures + 1 };
        }
        Ok(())
    }

    /// Changing two moves keeps a symmetric game's support odd, and another's two of one size.
    fn neighbour(&mut self, from: &Tuned, failures: usize) -> Result<Guess, E> {
        let gains = (self.family)(&from.parameters)?;
        let mut mixes = from.optimum.mixes.clone();
        let players = if self.is_symmetric { 1 } else { 2 };
        let mut moves = (0..players)
            .flat_map(|player| (0..mixes[player].len()).map(move |choice| (player, choice)))
            .sorted_by_cached_key(|&(player, choice)| slack(&gains, from, player, choice))
            .take(CANDIDATES)
            .collect_vec();
        if failures > 0 {
            self.random.shuffle(&mut moves);
        }
        for &(player, choice) in moves.iter().take(2) {
            let mix = &mut mixes[player];
            let leaves = mix.uses(choice) && mix.support().count() > 1;
            mix[choice] = if leaves { Rational::ZERO } else { &mix[choice] + super::negligible() };
        }
        Ok(Guess::new(from.parameters.clone(), mixes))
    }
}

/// Every row, against as many columns, of which those in use come first.
fn even_mixes(from: &Tuned) -> [Mix; 2] {
    let rows = from.optimum.mixes[0].len();
    from.optimum.mixes.each_ref().map(|mix| {
        let share = Rational::from(rows.min(mix.len())).recip();
        let moves = (0..mix.len()).sorted_by_key(|&choice| !mix.uses(choice)).take(rows);
        Mix::sparse(mix.len(), moves.map(|choice| (choice, share.clone())))
    })
}

/// How far a move is from changing sides: its share, or what it is behind by as a share of the
/// largest payoff.
fn slack(gains: &Matrix, from: &Tuned, player: usize, choice: usize) -> Rational {
    let mixes = &from.optimum.mixes;
    let gain = |other| &gains[if player == 0 { (choice, other) } else { (other, choice) }];
    let opposing = &mixes[1 - player];
    let earned: Rational = opposing.support().map(|other| gain(other) * &opposing[other]).sum();
    let largest = gains.cells().iter().map(Rational::abs).max().filter(Rational::is_positive);
    &mixes[player][choice] + (earned - &from.optimum.value).abs() / largest.unwrap_or(Rational::ONE)
}
