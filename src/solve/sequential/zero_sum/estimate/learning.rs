//! Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), over sequences.
//!
//! The players take turns to learn. A turn is one product with a sparse matrix, one pass up the
//! player's decisions and one pass down. Nothing relies on how close it gets. On poker and Liar's
//! dice, predictive CFR+ needs at least half as many iterations again.

use crate::solve::sequential::sequence_form::{Decision, EMPTY};

/// One player's state. Every vector outside the sparse matrix has a number for each sequence.
pub struct Learner<'a> {
    decisions: &'a [Decision],
    /// These bounds cut `others` and `payoffs` into a row for each sequence.
    starts: Vec<u32>,
    others: Vec<u32>,
    payoffs: Vec<f64>,
    gains: Vec<f64>,
    regrets: Vec<f64>,
    behaviour: Vec<f64>,
    plan: Vec<f64>,
    /// The average adds up the plans so far, with more weight on the later ones.
    pub average: Vec<f64>,
}

impl<'a> Learner<'a> {
    /// `entries` are the player's sequence, the other's, and what the player gains if both are
    /// played.
    pub fn new(
        decisions: &'a [Decision],
        sequences: usize,
        entries: impl Iterator<Item = (u32, u32, f64)> + Clone,
    ) -> Self {
        let mut starts = vec![0; sequences + 1];
        entries.clone().for_each(|(own, ..)| starts[own as usize] += 1);
        for sequence in 0..sequences {
            starts[sequence + 1] += starts[sequence];
        }
        let count = starts[sequences] as usize;
        let (mut others, mut payoffs) = (vec![0; count], vec![0.0; count]);
        for (own, other, payoff) in entries {
            starts[own as usize] -= 1;
            let place = starts[own as usize] as usize;
            (others[place], payoffs[place]) = (other, payoff);
        }
        let mut behaviour = vec![1.0; sequences];
        decisions
            .iter()
            .for_each(|at| behaviour[at.sequences()].fill(1.0 / at.sequences().len() as f64));
        let plan = plan_of(decisions, &behaviour);
        let zeros = vec![0.0; sequences];
        let gains = zeros.clone();
        let regrets = zeros.clone();
        Self { decisions, starts, others, payoffs, gains, regrets, behaviour, plan, average: zeros }
    }

    /// `iteration` counts from 1.
    pub fn learn(&mut self, opponent: &Self, iteration: usize) {
        for (gain, bounds) in self.gains.iter_mut().zip(self.starts.windows(2)) {
            let row = bounds[0] as usize..bounds[1] as usize;
            let terms = self.others[row.clone()].iter().zip(&self.payoffs[row]);
            *gain = terms.map(|(&other, payoff)| payoff * opponent.plan[other as usize]).sum();
        }
        let time = iteration as f64;
        let kept = time * time.sqrt() / (time * time.sqrt() + 1.0);
        for decision in self.decisions.iter().rev() {
            let moves = decision.sequences();
            let gains = &self.gains[moves.clone()];
            let mix = &mut self.behaviour[moves.clone()];
            let expected: f64 = gains.iter().zip(&*mix).map(|(gain, share)| gain * share).sum();
            let mut total = 0.0;
            for (regret, gain) in self.regrets[moves.clone()].iter_mut().zip(gains) {
                let sum = *regret + gain - expected;
                *regret = sum * if sum > 0.0 { kept } else { 0.5 };
                total += regret.max(0.0);
            }
            if total > f64::MIN_POSITIVE {
                let shrink = 1.0 / total;
                mix.iter_mut()
                    .zip(&self.regrets[moves])
                    .for_each(|(share, regret)| *share = regret.max(0.0) * shrink);
            }
            self.gains[decision.parent as usize] += expected;
        }
        write_plan(self.decisions, &self.behaviour, &mut self.plan);
        let weight = time * time;
        self.average.iter_mut().zip(&self.plan).for_each(|(sum, share)| *sum += weight * share);
    }
}

/// Turns the probability of each sequence's last move into the probability of all its moves.
pub fn plan_of(decisions: &[Decision], behaviour: &[f64]) -> Vec<f64> {
    let mut plan = vec![0.0; behaviour.len()];
    write_plan(decisions, behaviour, &mut plan);
    plan
}

fn write_plan(decisions: &[Decision], behaviour: &[f64], plan: &mut [f64]) {
    plan[EMPTY as usize] = 1.0;
    for decision in decisions {
        let reach = plan[decision.parent as usize];
        let moves = decision.sequences();
        plan[moves.clone()]
            .iter_mut()
            .zip(&behaviour[moves])
            .for_each(|(weight, share)| *weight = reach * share);
    }
}
