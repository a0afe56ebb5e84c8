//! A block with hidden information, in floats.
//!
//! The players learn until best responses show that their average play, rounded, is good enough.
//! Learning slows down as it closes in, so a block that it has not settled in good time goes to the
//! linear program.

use super::decimals::Decimals;
use super::learning::{Learner, plan_of};
use super::worth::Worth;
use super::{FloatFailure, Solver};
use crate::math::{Failure, Rational};
use crate::solve::sequential::sequence_form::{EMPTY, SequenceForm};
use crate::solve::sequential::zero_sum::exact::program;
use crate::solve::sequential::zero_sum::levels::Shares;

const MAX_ITERATIONS: usize = 1_000_000;
/// Learning gets this many iterations, and one for each sequence, before the linear program is
/// tried.
const PATIENCE: usize = 100;
/// The share of a level's part of the regret that is left for the rounding to decimals.
const FOR_ROUNDING: f64 = 0.05;
/// The regret is first measured after this many iterations, and then at growing intervals.
const FIRST_LOOK: usize = 4;
const BYTES_PER_EXIT: usize = 80;
const BYTES_PER_SEQUENCE: usize = 100;

/// Each player has the probability of the last move of each of their sequences.
type Behaviours = [Vec<f64>; 2];

pub(super) fn solve(
    solver: &Solver,
    form: &SequenceForm,
    shares: &mut Shares,
) -> Result<Worth, FloatFailure> {
    let block = Block::new(solver, form)?;
    let mut learners = [0, 1].map(|player| {
        let sign = if player == 0 { 1.0 } else { -1.0 };
        let gains = (block.exits.iter()).map(move |(sequences, worth)| {
            (sequences[player], sequences[1 - player], sign * worth.played)
        });
        Learner::new(form.decisions(player), form.sequence_count(player), gains)
    });
    let patience = PATIENCE + form.sequence_count(0) + form.sequence_count(1);
    let mut next_look = FIRST_LOOK;
    for iteration in 1..=MAX_ITERATIONS {
        solver.budget.check()?;
        let [first, second] = &mut learners;
        first.learn(second, iteration);
        second.learn(first, iteration);
        if iteration == next_look {
            next_look += 8 + iteration / 32;
            if solver.blocks.count() == 1 || iteration > PATIENCE {
                solver.budget.report("iterations", iteration as u64, None)?;
            }
            let behaviours =
                [0, 1].map(|player| block.behaviour(player, &learners[player].average));
            if block.worth(&behaviours).regret() <= solver.allowed - FOR_ROUNDING * solver.part {
                return block.settle(&behaviours, shares);
            }
        }
        if iteration == patience {
            match block.by_program() {
                Ok(behaviours) => return block.settle(&behaviours, shares),
                Err(failure) if failure.is_too_large() => {}
                Err(error) => return Err(error.into()),
            }
        }
    }
    Err(Failure::TooLarge { what: "iterations", limit: MAX_ITERATIONS }.into())
}

struct Block<'a> {
    solver: &'a Solver<'a>,
    form: &'a SequenceForm,
    /// Each exit has the players' sequences, and its worth times chance's probability. Those worth
    /// nothing are left out.
    exits: Vec<([u32; 2], Worth)>,
}

impl<'a> Block<'a> {
    fn new(solver: &'a Solver, form: &'a SequenceForm) -> Result<Self, FloatFailure> {
        let sequences = form.sequence_count(0) + form.sequence_count(1);
        solver.budget.afford(
            "the sequence form",
            form.exits().len() * BYTES_PER_EXIT + sequences * BYTES_PER_SEQUENCE,
        )?;
        let mut exits = Vec::with_capacity(form.exits().len());
        let mut scale = 0.0;
        for exit in form.exits() {
            solver.budget.check()?;
            let worth =
                solver.worth_at(exit.edge.to).after_paying(exit.payoffs[0].to_f64(), &mut scale);
            if [worth.lower, worth.played, worth.upper] != [0.0; 3] {
                let mut weighted = Worth::default();
                weighted.add(exit.probability.to_f64(), worth);
                exits.push(([exit.sequences[0], exit.sequences[1]], weighted));
            }
        }
        solver.errors.allow_for(longest_sum(form), scale)?;
        Ok(Self { solver, form, exits })
    }

    /// Only the ratios of the weights within a decision count.
    fn behaviour(&self, player: usize, weights: &[f64]) -> Vec<f64> {
        let mut behaviour = weights.to_vec();
        for decision in self.form.decisions(player) {
            let mix = &mut behaviour[decision.sequences()];
            let total = mix.iter().sum::<f64>();
            let even = 1.0 / mix.len() as f64;
            mix.iter_mut()
                .for_each(|share| *share = if total > 0.0 { *share / total } else { even });
        }
        behaviour
    }

    fn worth(&self, behaviours: &Behaviours) -> Worth {
        let plans = [0, 1].map(|player| plan_of(self.form.decisions(player), &behaviours[player]));
        let [mut uppers, mut lowers] = [0, 1].map(|player| vec![0.0; plans[player].len()]);
        let mut played = uppers.clone();
        for &(sequences, worth) in &self.exits {
            let [first, second] = sequences.map(|sequence| sequence as usize);
            uppers[first] += plans[1][second] * worth.upper;
            played[first] += plans[1][second] * worth.played;
            lowers[second] += plans[0][first] * worth.lower;
        }
        for decision in self.form.decisions(0).iter().rev() {
            let parent = decision.parent as usize;
            let moves = decision.sequences();
            uppers[parent] +=
                uppers[moves.clone()].iter().copied().fold(f64::NEG_INFINITY, f64::max);
            played[parent] +=
                moves.map(|sequence| behaviours[0][sequence] * played[sequence]).sum::<f64>();
        }
        for decision in self.form.decisions(1).iter().rev() {
            let least = lowers[decision.sequences()].iter().copied().fold(f64::INFINITY, f64::min);
            lowers[decision.parent as usize] += least;
        }
        let root = EMPTY as usize;
        Worth { lower: lowers[root], played: played[root], upper: uppers[root] }
    }

    /// Files the shortest decimals that are good enough.
    fn settle(&self, behaviours: &Behaviours, shares: &mut Shares) -> Result<Worth, FloatFailure> {
        let decisions = || {
            (0..2).flat_map(|player| self.form.decisions(player).iter().map(move |at| (player, at)))
        };
        let mut rounded = behaviours.clone();
        for decimals in Decimals::from_the_shortest() {
            self.solver.budget.check()?;
            for (player, decision) in decisions() {
                let moves = decision.sequences();
                decimals.round(&behaviours[player][moves.clone()], &mut rounded[player][moves]);
            }
            let worth = self.worth(&rounded);
            if worth.regret() <= self.solver.allowed {
                for (player, decision) in decisions() {
                    let places = self.solver.game.graph.moves(decision.set);
                    decimals.write(places, &rounded[player][decision.sequences()], shares);
                }
                return Ok(worth);
            }
        }
        Err(FloatFailure::Imprecise)
    }

    fn by_program(&self) -> Result<Behaviours, Failure> {
        // The worths below are cut to the bits that matter, which keeps the program's numbers
        // short.
        let exact = |number: f64| Rational::from_float(number).unwrap_or_default();
        // Clearing the 52 bits of its mantissa rounds a float down to a power of 2.
        let grain = exact(
            f64::from_bits((self.solver.part / 8.0).to_bits() >> 52 << 52).max(f64::MIN_POSITIVE),
        );
        let value_at = |node| (exact(self.solver.worth_at(node).played) / &grain).round() * &grain;
        let plans = program::solve(self.form, value_at, self.solver.budget)?;
        Ok([0, 1].map(|player| {
            let shares = self.form.behaviour(self.solver.game, player, &plans.weights[player]);
            std::iter::once(1.0).chain(shares.map(|(_, share)| share.to_f64())).collect()
        }))
    }
}

/// Counts the most roundings that one term goes through in `Block::worth`.
fn longest_sum(form: &SequenceForm) -> usize {
    let along_own_moves = |player: usize| {
        let mut counts = vec![0; form.sequence_count(player)];
        form.exits().for_each(|exit| counts[exit.sequences[player] as usize] += 1);
        form.decisions(player).iter().for_each(|decision| counts[decision.parent as usize] += 1);
        for decision in form.decisions(player) {
            // A share is rounded once itself, once as a factor, and then in the sum over its mix.
            let above = counts[decision.parent as usize] + 2 + decision.sequences().len();
            counts[decision.sequences()].iter_mut().for_each(|count| *count += above);
        }
        counts.into_iter().max().unwrap_or(0)
    };
    along_own_moves(0) + along_own_moves(1)
}
