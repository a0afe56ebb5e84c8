//! The sequence form as a linear complementarity problem, with no equations and no free variables.
//!
//! Each sequence has a weight and a regret, both at least 0 and one of them 0. At each set, the
//! best reply to the prior is the *default* move. The unknowns are the weights of the other moves
//! and the regrets of the defaults; their partners, the *slacks*, are affine in them. A plan's
//! weights start from `progress` in place of 1, and the opponent meets that plan plus `1 -
//! progress` times the prior.

use std::mem::take;

use crate::math::random::Random;
use crate::math::{Allowance, Budget, Rational};
use crate::solve::Solved;
use crate::solve::sequential::best_reply::best_sequences;
use crate::solve::sequential::numbers::{add_to, product};
use crate::solve::sequential::sequence_form::{Decision, EMPTY, Exit, SequenceForm};

/// A perturbation is drawn from this up to twice this.
const SCATTER: usize = 1 << 16;
/// This leaves room for the copies that the path keeps.
const TERM_BYTES: usize = 4 * size_of::<(usize, Rational)>();

/// A slack equals `constant + progress * drift + terms`.
#[derive(Clone, Default)]
pub struct Slack {
    pub constant: Rational,
    pub drift: Rational,
    /// Each term is an unknown and its coefficient.
    pub terms: Vec<(usize, Rational)>,
}

impl Slack {
    /// Evaluates the slack at the end of the path.
    pub fn value(&self, unknowns: &[Rational]) -> Rational {
        let terms = self
            .terms
            .iter()
            .map(|(unknown, coefficient)| product(coefficient, &unknowns[*unknown]));
        terms.filter(|term| !term.is_zero()).sum::<Rational>() + &self.constant + &self.drift
    }
}

pub struct Problem<'a> {
    /// Each unknown is paired with the slack of the same number.
    pub slacks: Vec<Slack>,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    player: usize,
    decisions: &'a [Decision],
    prior: Vec<Rational>,
    /// Each decision has one default sequence.
    defaults: Vec<usize>,
    first_pair: usize,
}

impl<'a> Problem<'a> {
    /// Each `attempt` has its own prior: the first takes every move evenly, and the others with
    /// random odds.
    pub fn new(
        form: &'a SequenceForm,
        movers: [usize; 2],
        payoff: impl Fn(&Exit, usize) -> Rational,
        attempt: u64,
        budget: &Budget,
    ) -> Solved<Self> {
        let mut random = Random::new(attempt);
        let mut odds = || if attempt == 0 { 1 } else { 4 + random.below(8) };
        let mut sides = movers.map(|player| {
            let first_pair =
                if player == movers[0] { 0 } else { form.sequence_count(movers[0]) - 1 };
            Side {
                player,
                decisions: form.decisions(player),
                prior: form.plan_by_odds(player, &mut odds),
                defaults: Vec::new(),
                first_pair,
            }
        });
        let mut against_prior = sides.each_ref().map(|side| vec![Rational::ZERO; side.prior.len()]);
        for exit in form.exits() {
            budget.check()?;
            for (own, credits) in against_prior.iter_mut().enumerate() {
                let share = &sides[1 - own].prior[exit.sequences[movers[1 - own]] as usize];
                add_to(
                    &mut credits[exit.sequences[movers[own]] as usize],
                    &product(share, &payoff(&exit, movers[own])),
                );
            }
        }
        for (side, credits) in sides.iter_mut().zip(&against_prior) {
            side.defaults = best_sequences(side.decisions, credits.clone());
        }

        let (mut slacks, mut memory) = (
            vec![Slack::default(); sides[0].prior.len() + sides[1].prior.len() - 2],
            budget.allowance(super::TABLEAU),
        );
        for (own, against_prior) in against_prior.into_iter().enumerate() {
            let side = &sides[own];
            let other = &sides[1 - own];
            let mut earnings = vec![vec![Rational::ZERO; other.prior.len()]; side.prior.len()];
            for exit in form.exits() {
                budget.check()?;
                let [row, column] = [side, other].map(|side| exit.sequences[side.player] as usize);
                add_to(&mut earnings[row][column], &payoff(&exit, side.player));
            }
            side.write_regrets(other, earnings, against_prior, &mut slacks, &mut memory)?;
            side.write_weights(&mut slacks, &mut memory)?;
        }
        Ok(Self { slacks, sides })
    }

    /// Ties are broken as if the slacks were raised by a tiny multiple of the first, and a far
    /// tinier one of the second. The first raises the regrets, so that the start is the only
    /// solution with no progress. The second raises each default's weight by more than its
    /// parent's, which leaves every set some weight and so rules out a ray. Their sizes are
    /// scattered, so that few ties survive them.
    pub fn perturbations(&self) -> [Vec<Rational>; 2] {
        let mut random = Random::new(0);
        let mut scattered = || Rational::from(SCATTER + random.below(SCATTER));
        let mut regrets = vec![Rational::ZERO; self.slacks.len()];
        let mut weights = regrets.clone();
        for side in &self.sides {
            side.alternatives().for_each(|sequence| regrets[side.pair(sequence)] = scattered());
            for (decision, &default) in side.decisions.iter().zip(&side.defaults) {
                let inherited = (decision.parent != EMPTY)
                    .then(|| &weights[side.pair(decision.parent as usize)]);
                weights[side.pair(default)] = scattered() + inherited.unwrap_or(&Rational::ZERO);
            }
        }
        [regrets, weights]
    }

    /// Returns the weights of each mover's sequences, from the unknowns at the end of the path.
    pub fn plans(&self, unknowns: &[Rational]) -> [Vec<Rational>; 2] {
        self.sides.each_ref().map(|side| {
            let mut plan =
                [&[Rational::ONE], &unknowns[side.first_pair..][..side.prior.len() - 1]].concat();
            side.defaults.iter().for_each(|&default| {
                plan[default] = self.slacks[side.pair(default)].value(unknowns)
            });
            plan
        })
    }
}

impl Side<'_> {
    /// Returns the number of the unknown and the slack of a sequence other than `EMPTY`.
    fn pair(&self, sequence: usize) -> usize {
        self.first_pair + sequence - 1
    }

    /// Yields the sequences whose last move is no default.
    fn alternatives(&self) -> impl Iterator<Item = usize> {
        let decisions = self.decisions.iter().zip(&self.defaults);
        decisions.flat_map(|(decision, default)| {
            decision.sequences().filter(move |other| other != default)
        })
    }

    /// Turns what each sequence earns at once into what it earns beyond its default, with defaults
    /// after both. `EMPTY` gets what the defaults earn.
    fn measure_from_defaults(&self, earnings: &mut [Rational]) {
        for (decision, &default) in self.decisions.iter().zip(&self.defaults).rev() {
            let usual = earnings[default].clone();
            if !usual.is_zero() {
                earnings[decision.sequences()].iter_mut().for_each(|earned| *earned -= &usual);
                add_to(&mut earnings[decision.parent as usize], &usual);
            }
        }
    }

    /// `earnings` has a row for each own sequence and a column for each of the other's.
    fn write_regrets(
        &self,
        other: &Side,
        mut earnings: Vec<Vec<Rational>>,
        mut against_prior: Vec<Rational>,
        slacks: &mut [Slack],
        memory: &mut Allowance,
    ) -> Solved<()> {
        for row in &mut earnings {
            memory.budget().check()?;
            other.measure_from_defaults(row);
        }
        let mut column_of = |sequence: usize| {
            let mut column: Vec<Rational> =
                earnings.iter_mut().map(|row| take(&mut row[sequence])).collect();
            self.measure_from_defaults(&mut column);
            column
        };
        self.measure_from_defaults(&mut against_prior);
        let against_defaults = column_of(EMPTY as usize);
        for sequence in self.alternatives() {
            let slack = &mut slacks[self.pair(sequence)];
            slack.constant = -&against_prior[sequence];
            slack.drift = &against_prior[sequence] - &against_defaults[sequence];
        }
        for theirs in other.alternatives() {
            memory.budget().check()?;
            let gains = column_of(theirs);
            for sequence in self.alternatives().filter(|&sequence| !gains[sequence].is_zero()) {
                memory.hold(TERM_BYTES)?;
                memory.hold_digits(&gains[sequence])?;
                slacks[self.pair(sequence)].terms.push((other.pair(theirs), -&gains[sequence]));
            }
        }
        Ok(())
    }

    /// A default has the weight that the other moves of its set leave. By duality, its regret
    /// enters the regrets of the moves on which that weight depends, with the opposite sign.
    fn write_weights(&self, slacks: &mut [Slack], memory: &mut Allowance) -> Solved<()> {
        let mut is_default = vec![false; self.prior.len()];
        for (decision, &default) in self.decisions.iter().zip(&self.defaults) {
            memory.budget().check()?;
            is_default[default] = true;
            let parent = decision.parent as usize;
            let mut weight = match decision.parent {
                EMPTY => Slack { drift: Rational::ONE, ..Slack::default() },
                _ if is_default[parent] => slacks[self.pair(parent)].clone(),
                _ => Slack { terms: vec![(self.pair(parent), Rational::ONE)], ..Slack::default() },
            };
            let others = decision.sequences().filter(|&other| other != default);
            weight.terms.extend(others.map(|other| (self.pair(other), -Rational::ONE)));
            memory.hold(2 * weight.terms.len() * TERM_BYTES)?;
            for (pair, coefficient) in &weight.terms {
                slacks[*pair].terms.push((self.pair(default), -coefficient));
            }
            slacks[self.pair(default)] = weight;
        }
        Ok(())
    }
}
