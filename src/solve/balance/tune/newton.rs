//! Newton's method for the parameters and mixes at which the supposed moves are the ones in use.
//!
//! Where payoffs are affine in the parameters one step can be exact. Otherwise the steps shrink
//! fast, and the simplest fractions near them reach a rational solution if there is one.

use super::step::{SHORT_BITS, Step};
use super::{Search, tenth};
use crate::math::simplest::{shortest_decimal, simplest_fraction};
use crate::math::{Failure, Rational};
use crate::model::mix::Mix;

const MOST_STEPS: usize = 30;

// Each of these is a number of decimal places in the size of a step.
/// Steps that would meet the goal are followed this far, to recognise a long fraction.
const EXACT_PLACES: usize = 42;
/// A decimal answer is known by now, so only a short fraction would improve on it.
const RETRY_PLACES: usize = 12;
/// Steps that would not meet the goal are given up here.
const STALLED_PLACES: usize = 4;
/// Beyond this the points are long, and so slow to judge.
const FINE_PLACES: usize = 8;
/// The unknowns are rounded this much finer than the error that a step leaves.
const GUARD_PLACES: usize = 3;
/// A point that is only being judged is never rounded finer than this.
const JUDGED_PLACES: usize = 20;

pub(super) struct Guess {
    /// These are the parameters, then the shares of the rows in use, then those of the columns.
    pub unknowns: Vec<Rational>,
    pub parameters: usize,
    pub used: [Vec<usize>; 2],
    /// Once the goal is in reach all unknowns are rounded, and this marks those that have moved
    /// since.
    pub moved: Option<Vec<bool>>,
}

impl Guess {
    pub fn new(mut unknowns: Vec<Rational>, mixes: [Mix; 2]) -> Self {
        let used = mixes.each_ref().map(|mix| mix.support().collect());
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

impl Step {
    /// Newton's method leaves an error of about the square of its step.
    fn precision(&self) -> Rational {
        self.size.pow(2) * tenth(GUARD_PLACES)
    }
}

impl<E: From<Failure>> Search<'_, E> {
    pub(super) fn follow(&mut self, mut guess: Guess) -> Result<(), E> {
        if self.is_symmetric {
            guess.unknowns.truncate(guess.parameters + guess.used[0].len());
            guess.used[1].clear();
        }
        let mut reach = Rational::ONE;
        let mut last_size = Rational::new(1, 8);
        let is_hurried = self.is_near() || self.goal.wants_all_viable();
        let depth = if is_hurried { RETRY_PLACES } else { EXACT_PLACES };
        for count in 0..MOST_STEPS {
            let Some(step) = self.step(&guess, &reach, &last_size)? else { break };
            for (unknown, change) in step.changes.iter().enumerate() {
                guess.unknowns[unknown] += change;
                if let Some(moved) = &mut guess.moved {
                    moved[unknown] |= !change.is_zero();
                }
            }
            self.judge_step(&guess, &step)?;
            if self.is_met()
                || step.size < tenth(if step.would_meet { depth } else { STALLED_PLACES })
            {
                break;
            }
            // Steps that fail to shrink overshoot, so the trust region narrows.
            if count > 0 && step.size > &last_size * Rational::new(3, 4) {
                let [third, half] = [3, 2].map(|parts| &step.size / Rational::whole(parts));
                reach = shortest_decimal(&third, &half, &step.size).min(reach);
            }
            if step.would_meet && guess.moved.is_none() && step.size < tenth(1) {
                self.round(&mut guess, &tenth(GUARD_PLACES));
                guess.moved = Some(vec![false; guess.unknowns.len()]);
                reach = Rational::ONE;
                last_size = tenth(1);
            } else {
                self.round(&mut guess, &step.precision());
                last_size = step.size;
            }
        }
        Ok(())
    }

    /// A game of long parameters is slow to solve, so those are judged only where they may be
    /// exact.
    fn judge_step(&mut self, guess: &Guess, step: &Step) -> Result<(), E> {
        let is_fine = step.size < tenth(FINE_PLACES);
        if self.is_affine || guess.point().iter().all(|value| value.bits() <= SHORT_BITS) {
            self.judge(guess.point())?;
        } else if !is_fine || !self.is_near() {
            let share = step.precision().max(tenth(JUDGED_PLACES));
            self.judge(&self.goal.rounded(guess.point(), &share))?;
        }
        if step.would_meet && guess.moved.is_some() && !self.is_met() {
            let snapped = self.snapped(guess, &step.size);
            // Any interval holds a fraction whose denominator is about the root of one over its
            // width.
            let is_simple = |(parameter, value): (usize, &Rational)| {
                Rational::from(value.denominator().pow(2)) * &step.size * self.goal.width(parameter)
                    < tenth(1)
            };
            if !is_fine || snapped.iter().enumerate().all(is_simple) {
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
            if self.goal.shares().get(row).and_then(Option::as_ref)
                == Some(&guess.unknowns[unknown])
            {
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
