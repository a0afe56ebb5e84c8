//! Approximate play, found in floats, with true bounds on what it gives away.
//!
//! Each block is solved nearly, and its mixes are rounded to decimals. Its `Worth` is then that of
//! the rounded mixes, so the root's holds both best responses in the whole game. A block's regret
//! is at most its own plus the most of any block below, so each level that mixes gets an equal part
//! of the allowance.
//!
//! A worth is made of averages, maxima and minima of the worths below, none of which magnifies an
//! error. The rounding errors of the levels therefore just add up. Where they come to more than
//! their reserve, the game is solved exactly.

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
use crate::math::{Approximate, Budget, Failure, Rational, Stop};
use crate::model::sequential::{Edge, NodeId, Profile, SequentialGame};
use crate::solve::sequential::sequence_form::SequenceForm;
use crate::solve::sequential::subgames::Blocks;
use crate::solve::{Checked, Solved};
use worth::Worth;

/// No sum of payoffs up to this size overflows.
const LARGEST_PAYOFF: f64 = 1e150;
/// The part of `within` that is kept for the rounding errors of floats.
const RESERVE: f64 = 1.0 / 16.0;
/// This factor covers the few roundings in computing a bound itself.
const ROUNDED_UP: f64 = 1.0 + 4.0 * f64::EPSILON;

#[derive(Clone, Debug, PartialEq)]
pub struct EpsilonEquilibrium {
    /// The bound on the game's value exceeds `within` only where no float is that close.
    pub value: Approximate,
    /// No player can gain more than this by deviating from `profile`.
    pub regret_bound: f64,
    /// The probabilities are short decimals, unless the game had to be solved exactly.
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

/// Finds play with a `regret_bound` of at most `within`.
pub fn approximate(
    game: &SequentialGame,
    within: f64,
    budget: &Budget,
) -> Solved<Checked<EpsilonEquilibrium>> {
    let found = match in_floats(game, within, budget) {
        Ok(found) => found,
        Err(FloatFailure::Failed(error)) => return Err(error),
        Err(FloatFailure::Imprecise) => {
            let Optimum { value, profile } = solve(game, budget)?.into_inner();
            EpsilonEquilibrium { value: nearest_float(&value), regret_bound: 0.0, profile }
        }
    };
    Checked::new(found, &(game, within), budget)
}

/// The bound is the float's true distance, which is tighter than that of `Approximate::from`.
fn nearest_float(exact: &Rational) -> Approximate {
    let value = exact.to_f64();
    match Rational::from_float(value).map(|float| (float - exact).abs()) {
        Some(miss) if miss.is_zero() => Approximate::within(value, 0.0),
        Some(miss) => Approximate::within(value, miss.to_f64() * ROUNDED_UP + f64::MIN_POSITIVE),
        None => Approximate::unbounded(value),
    }
}

fn in_floats(
    game: &SequentialGame,
    within: f64,
    budget: &Budget,
) -> Result<EpsilonEquilibrium, FloatFailure> {
    let paid = |payoffs: &[Rational]| payoffs.first().map_or(0.0, Rational::to_f64);
    let steps: Vec<FloatStep> = (game.steps.iter())
        .map(|step| FloatStep { probability: step.probability.to_f64(), paid: paid(&step.payoffs) })
        .collect();
    if within.is_nan() || within <= 0.0 || steps.iter().any(|step| step.paid.abs() > LARGEST_PAYOFF)
    {
        return Err(FloatFailure::Imprecise);
    }
    let within = within.min(f64::MAX);
    let blocks = &Blocks::new(game, budget)?;
    let mixes = |level: &Range<usize>| level.clone().any(|block| blocks.nodes(block).len() > 1);
    let part = within * (1.0 - RESERVE) / blocks.levels().filter(mixes).count().max(1) as f64;
    // A regret is a difference, in which the error counts twice. As much again is left for the last
    // sums.
    let errors = &mut RoundingErrors {
        below: 0.0,
        in_level: AtomicU64::new(0),
        most: within * RESERVE / 4.0,
    };

    let mut pass = Pass::new(game, blocks, budget);
    let mut allowed = 0.0;
    for mut rest in blocks.levels() {
        allowed += if mixes(&rest) { part } else { 0.0 };
        while !rest.is_empty() {
            pass.advance(&mut rest, |block, worths, buffers, shares| {
                let solver =
                    Solver { game, blocks, steps: &steps, worths, errors, part, allowed, budget };
                solver.solve(block, buffers, shares)
            })?;
        }
        errors.close_level();
    }

    let solver =
        Solver { game, blocks, steps: &steps, worths: &pass.values, errors, part, allowed, budget };
    let mut scale = 0.0;
    let worth = solver.worth(game.entry, &mut scale);
    errors.allow_for(1, scale)?;
    errors.close_level();
    let regret_bound = (worth.regret() + 2.0 * errors.below) * ROUNDED_UP;
    let value_bound = ((worth.upper - worth.lower).max(0.0) / 2.0 + errors.below) * ROUNDED_UP;
    if regret_bound > within {
        return Err(FloatFailure::Imprecise);
    }
    let value = Approximate::within(worth.lower.midpoint(worth.upper), value_bound);
    Ok(EpsilonEquilibrium { value, regret_bound, profile: pass.profile })
}

struct FloatStep {
    probability: f64,
    /// This is what the first player is paid.
    paid: f64,
}

/// Bounds on how far any number of a `Worth` is from what exact arithmetic would give.
struct RoundingErrors {
    /// This bounds the error of the levels that are done.
    below: f64,
    /// These are the bits of the largest error that a block of this level adds. They are ordered
    /// as the floats are.
    in_level: AtomicU64,
    most: f64,
}

impl RoundingErrors {
    /// Allows for averages of numbers up to `scale`, in which a term goes through at most
    /// `operations` roundings. The constant covers the conversion of exact numbers, and the last
    /// term covers underflow.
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
    errors: &'a RoundingErrors,
    /// One level may add this much regret.
    part: f64,
    /// A block of this level may have this much regret, with all below it.
    allowed: f64,
    budget: &'a Budget,
}

impl Solver<'_> {
    /// The worth is 0 where no subgame starts.
    #[inline]
    fn worth_at(&self, node: NodeId) -> Worth {
        self.blocks.rooted_at(node).map_or_else(Worth::default, |block| self.worths[block])
    }

    /// Raises `scale` to the size of the numbers that were added.
    #[inline]
    fn worth(&self, edge: Edge, scale: &mut f64) -> Worth {
        self.worth_at(edge.to).after_paying(self.steps[edge.step as usize].paid, scale)
    }

    fn solve(
        &self,
        block: usize,
        buffers: &mut Buffers,
        shares: &mut Shares,
    ) -> Result<Worth, FloatFailure> {
        let mut scale = 0.0;
        match Shape::of(&self.game.graph, self.blocks, block) {
            Shape::Draw(edges) => {
                let mut mean = Worth::default();
                for &edge in edges {
                    mean.add(
                        self.steps[edge.step as usize].probability,
                        self.worth(edge, &mut scale),
                    );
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
