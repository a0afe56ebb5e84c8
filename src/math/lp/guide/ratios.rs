//! Picks the pivot within a row or a column: at the start, and by the ratio test.

use super::LEAST_PIVOT;
use crate::math::floats::highest;
use crate::math::lp::Task;
use crate::math::lp::constraints::Range;
use crate::math::lp::scaling::jitter;

/// The ratio test may give up this share of the perturbation for a larger pivot.
const LEEWAY: f64 = 0.05;
/// At the start, a pivot may be this much smaller than the largest on offer.
const STABLE_SHARE: f64 = 0.05;

/// An entry of the row or the column, and the variable that it would exchange.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub index: usize,
    pub range: Range,
    pub entry: f64,
    /// This is the gain of a nonbasic variable, or the value of a basic one.
    pub amount: f64,
}

/// Picks the column for an equation's row: a free one, or the one that leaves the least to gain.
pub fn replacement_for_equation(row: impl Iterator<Item = Candidate> + Clone) -> Option<usize> {
    let stable = stable(row.filter(|candidate| candidate.range != Range::Zero));
    let free = stable.clone().filter(|candidate| candidate.range == Range::Free);
    highest(free.map(|candidate| (candidate.index, candidate.entry.abs())), 0.0).or_else(|| {
        highest(
            stable.map(|candidate| (candidate.index, candidate.amount / candidate.entry.abs())),
            f64::NEG_INFINITY,
        )
    })
}

/// Picks the row for a free variable: the first to bind as it moves in the direction that gains.
pub fn place_for_free(column: impl Iterator<Item = Candidate> + Clone, gain: f64) -> Option<usize> {
    let stable = stable(column.filter(|candidate| candidate.range != Range::Free));
    let binding = stable.clone().filter(|candidate| candidate.entry * gain > 0.0);
    highest(
        binding.map(|candidate| (candidate.index, -candidate.amount / candidate.entry.abs())),
        f64::NEG_INFINITY,
    )
    .or_else(|| highest(stable.map(|candidate| (candidate.index, candidate.entry.abs())), 0.0))
}

fn stable(
    candidates: impl Iterator<Item = Candidate> + Clone,
) -> impl Iterator<Item = Candidate> + Clone {
    let largest = candidates.clone().map(|candidate| candidate.entry.abs()).fold(0.0, f64::max);
    candidates
        .filter(move |candidate| candidate.entry.abs() > LEAST_PIVOT.max(STABLE_SHARE * largest))
}

/// The perturbed numbers that a ratio test keeps from falling below zero: the values in the primal
/// simplex, and the losses in the dual. They are listed by variable, so they outlive a rebuild.
pub struct Margins<'a> {
    ranges: &'a [Range],
    margins: Vec<f64>,
    leeway: f64,
}

/// A rate is a variable, and how fast its margin falls.
type Rate = (usize, f64);

impl<'a> Margins<'a> {
    pub(super) fn new(
        task: Task<'a>,
        perturbation: f64,
        actual: impl Iterator<Item = (usize, f64)>,
    ) -> Self {
        let ranges = &task.constraints.ranges;
        let mut margins = vec![perturbation; ranges.len()];
        for (variable, actual) in actual {
            margins[variable] = actual.max(0.0) + perturbation * jitter(variable);
        }
        Self { ranges, margins, leeway: perturbation * LEEWAY }
    }

    /// Returns the position among `rates` of the margin that runs out first, by Harris's test.
    #[inline]
    pub fn first_to_run_out(&self, rates: &[Rate]) -> Option<usize> {
        let falling = (rates.iter().copied().enumerate())
            .filter(|&(_, (variable, rate))| {
                rate > LEAST_PIVOT && self.ranges[variable] == Range::NonNegative
            })
            .map(|(at, (variable, rate))| (at, self.margins[variable], rate));
        let longest = falling
            .clone()
            .map(|(_, margin, rate)| (margin + self.leeway) / rate)
            .fold(f64::INFINITY, f64::min);
        highest(
            falling
                .filter(|(_, margin, rate)| margin / rate <= longest)
                .map(|(at, _, rate)| (at, rate)),
            0.0,
        )
    }

    /// Lowers the margins until the one at `chosen` runs out. The step becomes the margin of
    /// `newcomer`.
    #[inline]
    pub fn exhaust(&mut self, rates: &[Rate], chosen: usize, newcomer: usize) {
        let step = self.margins[rates[chosen].0] / rates[chosen].1;
        for &(variable, rate) in rates {
            let left = self.margins[variable] - step * rate;
            self.margins[variable] = if left > 0.0 { left } else { self.leeway * jitter(variable) };
        }
        self.margins[newcomer] = step;
    }
}
