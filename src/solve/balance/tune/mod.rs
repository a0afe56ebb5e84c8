//! Looks for parameters at which a zero-sum game's optimal mixes match a target, or all its rows
//! are viable.
//!
//! The optimal mix is flat in a parameter while a move is unused, and jumps when the moves in use
//! change, so the search does not follow it. It supposes which moves are used and solves for the
//! parameters that make that an equilibrium (`newton`), for several such guesses and starts. A
//! pattern search then covers rules that are not smooth. Every point is judged by its exact
//! distance, so 0 is a proof; any other distance is only the best found. The work is a fixed number
//! of attempts, and the same on each run.

mod guess;
mod newton;
mod step;
#[cfg(test)]
mod tests;
mod viability;

use itertools::iproduct;

use super::tiers::{Tiers, tiers};
use crate::math::random::Random;
use crate::math::simplest::shortest_decimal;
use crate::math::{Budget, Failure, Matrix, Rational};
use crate::solve::Checked;
use crate::solve::strategic::optimal_set::OptimalSet;
use crate::solve::strategic::zero_sum::{self, Optimum};
use guess::Attempt;

const ATTEMPTS: usize = 30;
/// The random search and the pattern search may each solve this many games.
const PROBES: usize = 400;
/// Once the goal is all but met, this many attempts may still look for a rational answer.
const LAST_ATTEMPTS: usize = 2;
/// Random points lie on a grid with this many steps across each parameter's range.
const GRID_STEPS: i64 = 1000;
/// The random search near the best point takes turns among this many radii, each half the last.
const RADII: usize = 6;
/// The pattern search ends once its step has been halved to one part in this many.
const FINEST_STEP: i64 = 1 << 24;
const MOST_DIGITS: usize = 12;

fn tenth(power: usize) -> Rational {
    Rational::new(1, 10).pow(power)
}

/// A distance this small only tells an irrational answer from its decimals.
pub fn negligible() -> Rational {
    Rational::new(1, 1_000_000_000)
}

pub enum Target {
    /// Each row may have a target share. The targets add up to at most 1.
    Shares(Vec<Option<Rational>>),
    /// The least tier is as high as it can be.
    Viable,
}

pub struct Goal {
    pub target: Target,
    /// The least and the greatest value of each parameter.
    pub bounds: Vec<[Rational; 2]>,
    /// The start lies within the bounds. An answer near it is preferred.
    pub start: Vec<Rational>,
}

#[derive(Clone)]
pub struct Tuned {
    pub parameters: Vec<Rational>,
    pub optimum: Optimum,
    /// The largest gap from a target share over all optimal mixes, or from the value to a tier.
    pub distance: Rational,
}

/// Gives the first player's gains, in one shape for all parameters.
pub type Family<'a, E> = &'a mut dyn FnMut(&[Rational]) -> Result<Matrix, E>;

struct Search<'a, E> {
    goal: &'a Goal,
    family: Family<'a, E>,
    budget: &'a Budget,
    random: Random,
    best: Option<Tuned>,
    is_symmetric: bool,
    is_affine: bool,
}

pub fn tune<'a, E: From<Failure>>(
    goal: &'a Goal,
    family: Family<'a, E>,
    budget: &'a Budget,
) -> Result<Checked<Tuned>, E> {
    let mut search = Search {
        goal,
        family,
        budget,
        random: Random::new(1),
        best: None,
        is_symmetric: false,
        is_affine: false,
    };
    let first = search.judge(&goal.start)?;
    search.survey()?;
    match &goal.target {
        Target::Shares(shares) => search.seek_shares(shares, &first)?,
        Target::Viable => search.seek_viability(&first)?,
    }
    search.random_search()?;
    search.pattern_search()?;
    let tuned = search.roundest()?;
    let gains = (search.family)(&tuned.parameters)?;
    Ok(Checked::new(tuned, &(goal, gains), budget)?)
}

impl Goal {
    /// It is empty if the target is not about shares.
    pub fn shares(&self) -> &[Option<Rational>] {
        if let Target::Shares(shares) = &self.target { shares } else { &[] }
    }

    pub fn wants_all_viable(&self) -> bool {
        matches!(self.target, Target::Viable)
    }

    fn width(&self, parameter: usize) -> Rational {
        &self.bounds[parameter][1] - &self.bounds[parameter][0]
    }

    /// The part of a parameter's range that is within `share` of its width from `value`.
    fn around(&self, parameter: usize, value: &Rational, share: &Rational) -> [Rational; 2] {
        let [low, high] = &self.bounds[parameter];
        let reach = self.width(parameter) * share;
        [value - &reach, value + &reach].map(|end| end.clamp(low.clone(), high.clone()))
    }

    /// Rounds each parameter to a short decimal, moving it by at most `share` of its width.
    fn rounded(&self, point: &[Rational], share: &Rational) -> Vec<Rational> {
        let round = |(parameter, value)| {
            let [low, high] = self.around(parameter, value, share);
            if *value == self.start[parameter] {
                value.clone()
            } else {
                shortest_decimal(&low, &high, value)
            }
        };
        point.iter().enumerate().map(round).collect()
    }
}

impl<E: From<Failure>> Search<'_, E> {
    fn best(&self) -> &Tuned {
        self.best.as_ref().expect("the start is judged first")
    }

    fn is_met(&self) -> bool {
        self.best().distance.is_zero()
    }

    fn is_near(&self) -> bool {
        self.best().distance <= negligible()
    }

    fn seek_shares(&mut self, shares: &[Option<Rational>], first: &Tuned) -> Result<(), E> {
        let mut last_attempts = 0;
        for attempt in 0..ATTEMPTS {
            last_attempts += usize::from(self.is_near());
            if self.is_met() || last_attempts > LAST_ATTEMPTS {
                break;
            }
            self.budget
                .report("attempts", attempt as u64, Some(ATTEMPTS as u64))
                .map_err(Failure::from)?;
            let attempt = Attempt(attempt);
            let from = if attempt.is_plain() {
                first.clone()
            } else if attempt.starts_from_best() {
                self.best().clone()
            } else {
                let point = self.random_point();
                self.judge(&point)?
            };
            let guess = self.guess(shares, &from, attempt)?;
            self.follow(guess)?;
        }
        Ok(())
    }

    /// Tells from three points on a line whether the games seem symmetric, and their payoffs
    /// affine.
    fn survey(&mut self) -> Result<(), E> {
        let start = &self.goal.start;
        let elsewhere = self.random_point();
        let between = |(from, to): (&Rational, &Rational)| from + (to - from) * Rational::new(1, 5);
        let point = Vec::from_iter(start.iter().zip(&elsewhere).map(between));
        let first = (self.family)(start)?;
        let last = (self.family)(&elsewhere)?;
        let inner = (self.family)(&point)?;
        self.is_symmetric = zero_sum::is_symmetric(&first) && zero_sum::is_symmetric(&last);
        self.is_affine =
            first.cells().iter().zip(last.cells()).map(between).eq(inner.cells().iter().cloned());
        Ok(())
    }

    /// Solves the game at a point, and keeps the point if it is the best so far.
    fn judge(&mut self, parameters: &[Rational]) -> Result<Tuned, E> {
        let gains = (self.family)(parameters)?;
        let (optimum, distance) = match &self.goal.target {
            Target::Shares(shares) => {
                let optimum = zero_sum::solve(&gains, self.budget)?;
                let mut set = OptimalSet::new(&gains, &optimum, self.budget)?;
                let mut distance = Rational::ZERO;
                for (row, share) in shares.iter().enumerate() {
                    if let Some(share) = share {
                        let (least, most) = set.range(row)?;
                        distance = distance.max(share - least).max(most - share);
                    }
                }
                (optimum, distance)
            }
            Target::Viable => {
                let Tiers { optimum, by_move } = tiers(&gains, self.budget)?.into_inner();
                let distance = &optimum.value - by_move.into_iter().min().unwrap_or_default();
                (optimum, distance)
            }
        };
        let judged =
            Tuned { parameters: parameters.into(), optimum: optimum.into_inner(), distance };
        if self.best.as_ref().is_none_or(|best| judged.distance < best.distance) {
            self.best = Some(judged.clone());
        }
        Ok(judged)
    }

    fn random_point(&mut self) -> Vec<Rational> {
        let draw = |parameter: usize| {
            let step = 1 + self.random.below(GRID_STEPS as usize - 1) as i64;
            &self.goal.bounds[parameter][0]
                + self.goal.width(parameter) * Rational::new(step, GRID_STEPS)
        };
        let point = Vec::from_iter((0..self.goal.bounds.len()).map(draw));
        self.goal.rounded(&point, &Rational::new(1, 2 * GRID_STEPS))
    }

    /// Blind probes seldom raise the least of many tiers, so that goal gets fewer.
    fn probes(&self) -> usize {
        if self.goal.wants_all_viable() {
            PROBES / self.goal.bounds.len().clamp(1, 8)
        } else {
            PROBES
        }
    }

    /// Tries random points, first anywhere and then near the best.
    fn random_search(&mut self) -> Result<(), E> {
        let probes = self.probes();
        for probe in 0..probes {
            if self.is_near() {
                break;
            }
            let mut point = self.random_point();
            if let Some(late) = probe.checked_sub(probes / 2) {
                let radius = Rational::new(1, 4 << (late % RADII));
                for (far, best) in point.iter_mut().zip(&self.best().parameters) {
                    *far = best + (&*far - best) * &radius;
                }
                point = self.goal.rounded(&point, &(radius / Rational::whole(100)));
            }
            self.judge(&point)?;
        }
        Ok(())
    }

    /// Steps both ways along each axis from the best point, and halves the step when none helps.
    fn pattern_search(&mut self) -> Result<(), E> {
        let mut step = Rational::new(1, 4);
        let mut probes = 0;
        while !self.is_near() && probes < self.probes() && step > Rational::new(1, FINEST_STEP) {
            let before = self.best().distance.clone();
            for (parameter, side) in iproduct!(0..self.goal.bounds.len(), 0..2) {
                let mut point = self.best().parameters.clone();
                point[parameter] =
                    self.goal.around(parameter, &point[parameter], &step)[side].clone();
                self.judge(&point)?;
                probes += 1;
            }
            if self.best().distance == before {
                step = step / Rational::whole(2);
            }
        }
        Ok(())
    }

    /// The roundest point near the best whose distance is negligible, or within a ten-thousandth
    /// of the best's. A goal that is met exactly stays so.
    fn roundest(&mut self) -> Result<Tuned, E> {
        let best = self.best().clone();
        let enough = if self.is_met() {
            Rational::ZERO
        } else {
            (&best.distance * Rational::new(10_001, 10_000)).max(negligible())
        };
        for digits in 1..=MOST_DIGITS {
            let judged = self.judge(&self.goal.rounded(&best.parameters, &tenth(digits)))?;
            if judged.distance <= enough {
                return Ok(judged);
            }
        }
        Ok(self.best().clone())
    }
}
