//! Newton's method for the parameters and mixes at which the supposed moves are the ones in use.
//!
//! Where payoffs are affine in the parameters one step can be exact. Otherwise the steps shrink fast, and
//! the simplest fractions near them reach a rational solution if there is one.

use super::Search;
use super::step::{SHORT_BITS, Step};
use crate::math::simplest::{shortest_decimal, simplest_fraction};
use crate::math::{Failure, Rational};
use crate::model::mix::Mix;

const MOST_STEPS: usize = 30;
/// The decimal places to which steps that would meet the goal are followed: at first, and once it is near.
const DEPTHS: [usize; 2] = [42, 12];

pub(super) struct Guess {
    /// The parameters, then the shares of the rows in use, then those of the columns.
    pub unknowns: Vec<Rational>,
    pub parameters: usize,
    pub used: [Vec<usize>; 2],
    /// Once the goal is in reach: which unknowns have moved since all were rounded.
    pub moved: Option<Vec<bool>>,
}

pub(super) fn tenth(power: usize) -> Rational {
    Rational::new(1, 10).pow(power)
}

impl Guess {
    pub fn new(mut unknowns: Vec<Rational>, mixes: [Mix; 2]) -> Self {
        let used = mixes
            .each_ref()
            .map(|mix| Vec::from_iter((0..mix.len()).filter(|&choice| !mix[choice].is_zero())));
        let parameters = unknowns.len();
        unknowns.extend(mixes.into_iter().flatten().filter(|share| !share.is_zero()));
        Self { unknowns, parameters, used, moved: None }
    }

    pub fn point(&self) -> &[Rational] {
        &self.unknowns[..self.parameters]
    }

    /// Each move that the player uses, and the unknown that is its share.
    pub fn shares(&self, player: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.used[player].iter().copied().zip(self.parameters + player * self.used[0].len()..)
    }
}

impl<E: From<Failure>> Search<'_, E> {
    pub(super) fn follow(&mut self, mut guess: Guess) -> Result<(), E> {
        if self.is_symmetric {
            guess.unknowns.truncate(guess.parameters + guess.used[0].len());
            guess.used[1].clear();
        }
        let (mut reach, mut last_size) = (Rational::ONE, Rational::new(1, 8));
        let depth = DEPTHS[usize::from(self.is_near())];
        for count in 0..MOST_STEPS {
            let Some(step) = self.step(&guess, &reach, &last_size)? else { break };
            guess.unknowns.iter_mut().zip(&step.changes).for_each(|(unknown, change)| *unknown += change);
            guess
                .moved
                .iter_mut()
                .flatten()
                .zip(&step.changes)
                .for_each(|(moved, change)| *moved |= !change.is_zero());
            self.judge_step(&guess, &step)?;
            if self.is_met() || step.size < tenth(if step.would_meet { depth } else { 4 }) {
                break;
            }
            if count > 0 && step.size > &last_size * Rational::new(3, 4) {
                reach = shortest_decimal(
                    &(&step.size / Rational::whole(3)),
                    &(&step.size / Rational::whole(2)),
                    &step.size,
                )
                .min(reach);
            }
            if step.would_meet && guess.moved.is_none() && step.size < tenth(1) {
                self.round(&mut guess, &tenth(3));
                (guess.moved, reach, last_size) =
                    (Some(vec![false; guess.unknowns.len()]), Rational::ONE, tenth(1));
            } else {
                self.round(&mut guess, &(&step.size * &step.size * tenth(3)));
                last_size = step.size;
            }
        }
        Ok(())
    }

    /// A game of long parameters is slow to solve, so those are judged only where they may be exact.
    fn judge_step(&mut self, guess: &Guess, step: &Step) -> Result<(), E> {
        let is_fine = step.size < tenth(8);
        if self.is_affine || guess.point().iter().all(|value| value.bits() <= SHORT_BITS) {
            self.judge(guess.point())?;
        } else if !is_fine || !self.is_near() {
            let share = (&step.size * &step.size * tenth(3)).max(tenth(20));
            self.judge(&self.goal.rounded(guess.point(), &share))?;
        }
        if step.would_meet && guess.moved.is_some() && !self.is_met() {
            let snapped = self.snapped(guess, &step.size);
            // Any interval holds a fraction whose denominator is about the root of one over its width.
            let is_striking = |(parameter, value): (usize, &Rational)| {
                Rational::from(value.denominator().pow(2)) * &step.size * self.goal.width(parameter)
                    < tenth(1)
            };
            if !is_fine || snapped.iter().enumerate().all(is_striking) {
                self.judge(&snapped)?;
            }
        }
        Ok(())
    }

    /// The simplest fractions that a step of this size leaves possible.
    fn snapped(&self, guess: &Guess, size: &Rational) -> Vec<Rational> {
        let snap = |(parameter, value): (usize, &Rational)| {
            let [low, high] = self.goal.around(parameter, value, size);
            if guess.moved.as_ref().is_some_and(|moved| moved[parameter]) {
                simplest_fraction(&low, &high)
            } else {
                value.clone()
            }
        };
        guess.point().iter().enumerate().map(snap).collect()
    }

    /// Keeps the numbers short. What has not moved, and a share that is on its target, stay.
    fn round(&self, guess: &mut Guess, share: &Rational) {
        let mut rounded = self.goal.rounded(guess.point(), share);
        rounded.extend(guess.unknowns[guess.parameters..].iter().map(|value| {
            let reach = value * share;
            shortest_decimal(&(value - &reach), &(value + &reach), value)
        }));
        for (row, unknown) in guess.shares(0) {
            if self.goal.shares[row].as_ref() == Some(&guess.unknowns[unknown]) {
                rounded[unknown] = guess.unknowns[unknown].clone();
            }
        }
        for (unknown, value) in rounded.into_iter().enumerate() {
            if guess.moved.as_ref().is_none_or(|moved| moved[unknown]) {
                guess.unknowns[unknown] = value;
            }
        }
    }
}
