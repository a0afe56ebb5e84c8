//! Approximate play, found in floats, with true bounds on what it gives away.
//!
//! Each block is solved nearly, and its mixes are rounded to decimals. Its `Worth` is then that of the
//! rounded mixes, so the root's holds both best responses in the whole game. A block's regret is at most
//! its own plus the most of any block below, so each level that mixes gets an equal part of the allowance.
//!
//! A worth is made of averages, maxima and minima of the worths below, none of which magnifies an error.
//! The rounding errors of the levels therefore just add up. Where they come to more than their reserve,
//! the game is solved exactly.

mod decimals;
mod hidden;
mod learning;
mod simplex;
mod together;
mod worth;

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::exact::{Optimum, solve};
use super::levels::{Pass, Shares};
use super::shape::Shape;
use crate::math::{Budget, Failure, Rational, Stop};
use crate::model::sequential::{Edge, NodeId, Profile, SequentialGame};
use crate::solve::Solved;
use crate::solve::sequential::sequence_form::SequenceForm;
use crate::solve::sequential::subgames::Blocks;
use worth::Worth;

/// No sum of payoffs up to this size overflows.
const LARGEST_PAYOFF: f64 = 1e150;
/// The part of `within` that is kept for the rounding errors of floats.
const RESERVE: f64 = 1.0 / 16.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// What the first player gets. It is finite.
    pub value: f64,
    /// The true value is within this of `value`. It exceeds `within` only where no float is that close.
    pub value_bound: f64,
    /// No player can gain more than this by leaving `profile`.
    pub regret_bound: f64,
    /// Short decimals, unless the game had to be solved exactly.
    pub profile: Profile,
}

enum FloatFailure {
    /// Floats cannot vouch for an answer as close as was asked for.
    Imprecise,
    Failed(Failure),
}

impl From<Failure> for FloatFailure {
    fn from(error: Failure) -> Self {
        Self::Failed(error)
    }
}

impl From<Stop> for FloatFailure {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop.into())
    }
}

/// Play with a `regret_bound` of at most `within`.
pub fn estimate(game: &SequentialGame, within: f64, budget: &Budget) -> Solved<Estimate> {
    match in_floats(game, within, budget) {
        Ok(found) => Ok(found),
        Err(FloatFailure::Failed(error)) => Err(error),
        Err(FloatFailure::Imprecise) => {
            let Optimum { value: exact, profile } = solve(game, budget)?;
            let value = exact.to_f64().clamp(f64::MIN, f64::MAX);
            let miss = (Rational::from_float(value).unwrap_or_default() - exact).abs();
            let value_bound = if miss.is_zero() { 0.0 } else { miss.to_f64() * 1.001 + f64::MIN_POSITIVE };
            Ok(Estimate { value, value_bound, regret_bound: 0.0, profile })
        }
    }
}

fn in_floats(game: &SequentialGame, within: f64, budget: &Budget) -> Result<Estimate, FloatFailure> {
    let paid = |payoffs: &[Rational]| payoffs.first().map_or(0.0, Rational::to_f64);
    let steps: Vec<FloatStep> = (game.steps.iter())
        .map(|step| FloatStep { probability: step.probability.to_f64(), paid: paid(&step.payoffs) })
        .collect();
    if within.is_nan() || within <= 0.0 || steps.iter().any(|step| step.paid.abs() > LARGEST_PAYOFF) {
        return Err(FloatFailure::Imprecise);
    }
    let within = within.min(f64::MAX);
    let blocks = &Blocks::new(game, budget)?;
    let mixes = |level: &Range<usize>| level.clone().any(|block| blocks.nodes(block).len() > 1);
    let part = within * (1.0 - RESERVE) / blocks.levels().filter(mixes).count().max(1) as f64;
    // A regret is a difference, in which the error counts twice. As much again is left for the last sums.
    let errors = &mut Errors { below: 0.0, in_level: AtomicU64::new(0), most: within * RESERVE / 4.0 };

    let (mut pass, mut allowed) = (Pass::new(game, blocks, budget), 0.0);
    for mut rest in blocks.levels() {
        allowed += if mixes(&rest) { part } else { 0.0 };
        while !rest.is_empty() {
            pass.advance(&mut rest, |block, worths, buffers, shares| {
                let solver = Solver { game, blocks, steps: &steps, worths, errors, part, allowed, budget };
                solver.solve(block, buffers, shares)
            })?;
        }
        errors.close_level();
    }

    let solver = Solver { game, blocks, steps: &steps, worths: &pass.values, errors, part, allowed, budget };
    let mut scale = 0.0;
    let worth = solver.worth(game.entry, &mut scale);
    errors.allow_for(1, scale)?;
    errors.close_level();
    let regret_bound = (worth.regret() + 2.0 * errors.below) * (1.0 + 4.0 * f64::EPSILON);
    let value_bound =
        ((worth.upper - worth.lower).max(0.0) / 2.0 + errors.below) * (1.0 + 4.0 * f64::EPSILON);
    if regret_bound > within {
        return Err(FloatFailure::Imprecise);
    }
    Ok(Estimate {
        value: worth.lower.midpoint(worth.upper),
        value_bound,
        regret_bound,
        profile: pass.profile,
    })
}

struct FloatStep {
    probability: f64,
    /// To the first player.
    paid: f64,
}

/// Bounds on how far any number of a `Worth` is from what exact arithmetic would give.
struct Errors {
    /// For the levels that are done.
    below: f64,
    /// The bits of the most that a block of this level adds. They are ordered as the floats are.
    in_level: AtomicU64,
    most: f64,
}

impl Errors {
    /// For averages of numbers up to `scale`, in which a term goes through at most `operations` roundings.
    /// The constant covers the conversion of exact numbers, and the last term covers underflow.
    #[inline]
    fn allow_for(&self, operations: usize, scale: f64) -> Result<(), FloatFailure> {
        let error = (operations + 16) as f64 * (f64::EPSILON * scale + f64::MIN_POSITIVE);
        if error.to_bits() > self.in_level.load(Relaxed) {
            self.in_level.fetch_max(error.to_bits(), Relaxed);
        }
        if self.below + error <= self.most { Ok(()) } else { Err(FloatFailure::Imprecise) }
    }

    fn close_level(&mut self) {
        self.below += f64::from_bits(std::mem::take(self.in_level.get_mut()));
    }
}

#[derive(Default)]
struct Buffers {
    form: SequenceForm,
    matrix: together::MatrixGame,
}

struct Solver<'a> {
    game: &'a SequentialGame,
    blocks: &'a Blocks,
    steps: &'a [FloatStep],
    worths: &'a [Worth],
    errors: &'a Errors,
    /// The regret that one level may add.
    part: f64,
    /// The regret that a block of this level may have, with all below it.
    allowed: f64,
    budget: &'a Budget,
}

impl Solver<'_> {
    /// 0 where no subgame starts.
    #[inline]
    fn worth_at(&self, node: NodeId) -> Worth {
        self.blocks.rooted_at(node).map_or_else(Worth::default, |block| self.worths[block])
    }

    /// Raises `scale` to the size of the numbers that were added.
    #[inline]
    fn worth(&self, edge: Edge, scale: &mut f64) -> Worth {
        self.worth_at(edge.to).after_paying(self.steps[edge.step as usize].paid, scale)
    }

    fn solve(&self, block: usize, buffers: &mut Buffers, shares: &mut Shares) -> Result<Worth, FloatFailure> {
        let mut scale = 0.0;
        match Shape::of(&self.game.graph, self.blocks, block) {
            Shape::Draw(edges) => {
                let mut mean = Worth::default();
                for &edge in edges {
                    mean.add(self.steps[edge.step as usize].probability, self.worth(edge, &mut scale));
                }
                self.errors.allow_for(edges.len(), scale)?;
                return Ok(mean);
            }
            Shape::Choice(set, edges) => {
                let worths = edges.iter().map(|&edge| self.worth(edge, &mut scale));
                let (index, worth) = Worth::of_choice(set.player as usize, worths);
                self.errors.allow_for(1, scale)?;
                shares.push((set.moves().start + index, Rational::ONE));
                return Ok(worth);
            }
            Shape::Together(together) => {
                if let Some(worth) = buffers.matrix.solve(self, &together, shares)? {
                    return Ok(worth);
                }
            }
            Shape::Hidden => {}
        }
        buffers.form.read(self.game, self.blocks, block, self.budget)?;
        hidden::solve(self, &buffers.form, shares)
    }
}
