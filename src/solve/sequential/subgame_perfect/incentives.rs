//! What each player stands to lose by leaving pure play in one block. It costs one pass over the exits.
//!
//! The path to an exit shows who has strayed. If just one player has, the exit bears on nobody else's
//! incentives, so it can lead to that player's worst continuation. Play is then an equilibrium just when
//! no *departure*, a first move off one's own plan, earns more than the plan does from that set on.

use super::stage::{StageGame, weighted};
use crate::math::{Budget, Rational};
use crate::solve::Solved;
use crate::solve::sequential::numbers::add_to;
use crate::solve::sequential::sequence_form::{Decision, EMPTY, Exit, Sequence};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strays {
    Nobody,
    Only(usize),
    Several,
}

/// For each player, an entry for each sequence.
pub struct Incentives(Vec<Vec<Prospect>>);

#[derive(Clone, Default)]
struct Prospect {
    /// The departure among its moves, or `EMPTY`.
    departure: Sequence,
    /// Weighted by chance, like `loss`.
    earnings: Rational,
    /// The probability that play takes it, or for a departure, reaches its set.
    reach: Rational,
    /// For a departure, how much less it earns than the plan.
    loss: Rational,
}

impl Incentives {
    /// Without `picks`, each player expects their worst continuation on the path too.
    pub fn new(stage: &StageGame, moves: &[u32], picks: Option<&[u32]>, budget: &Budget) -> Solved<Self> {
        let blank = |player| vec![Prospect::default(); stage.form.sequence_count(player)];
        let mut incentives = Self((0..stage.game.players).map(blank).collect());
        let plans: Vec<(usize, &Decision, usize)> = stage
            .decisions()
            .zip(moves)
            .map(|((player, decision), &index)| (player, decision, index as usize))
            .collect();
        for &(player, decision, chosen) in &plans {
            let own = &mut incentives.0[player];
            let earlier = own[decision.parent as usize].departure;
            for (index, sequence) in decision.sequences().enumerate() {
                own[sequence].departure =
                    if earlier == EMPTY && index != chosen { sequence as Sequence } else { earlier };
            }
        }
        incentives.credit_exits(stage, picks, budget)?;
        for &(player, decision, chosen) in plans.iter().rev() {
            budget.check()?;
            hand_up(&mut incentives.0[player], decision, chosen);
        }
        Ok(incentives)
    }

    pub fn strays(&self, exit: &Exit) -> Strays {
        let has_strayed =
            |&player: &usize| self.0[player][exit.sequences[player] as usize].departure != EMPTY;
        let mut strays = (0..self.0.len()).filter(has_strayed);
        match (strays.next(), strays.next()) {
            (None, _) => Strays::Nobody,
            (Some(player), None) => Strays::Only(player),
            _ => Strays::Several,
        }
    }

    /// What the player must be promised below the decision to keep to the plan there, if anything.
    pub fn shortfall(&self, player: usize, decision: &Decision) -> Option<Rational> {
        let losses = self.0[player][decision.sequences()].iter().map(|prospect| &prospect.loss);
        losses.min().filter(|loss| loss.is_negative()).map(|loss| -loss)
    }

    /// How far above their worst the continuation may be, at an exit where only `player` has strayed.
    /// All the exits after one departure can use their leeway at once.
    pub fn leeway(&self, player: usize, exit: &Exit) -> Rational {
        let own = &self.0[player];
        let departure = &own[own[exit.sequences[player] as usize].departure as usize];
        &departure.loss / &departure.reach
    }

    fn credit_exits(&mut self, stage: &StageGame, picks: Option<&[u32]>, budget: &Budget) -> Solved<()> {
        let mut picks = picks.into_iter().flatten();
        for (exit, after) in stage.exits() {
            budget.check()?;
            match self.strays(&exit) {
                Strays::Nobody => {
                    let pick = picks.next();
                    for (player, own) in self.0.iter_mut().enumerate().filter(|(_, own)| own.len() > 1) {
                        let point = pick.map_or(after.worst_point(player), |&pick| pick as usize);
                        let prospect = &mut own[exit.sequences[player] as usize];
                        add_to(
                            &mut prospect.earnings,
                            &weighted(&exit, player, &after.payoffs(point)[player]),
                        );
                        add_to(&mut prospect.reach, exit.probability);
                    }
                }
                Strays::Only(player) => {
                    let prospect = &mut self.0[player][exit.sequences[player] as usize];
                    add_to(&mut prospect.earnings, &weighted(&exit, player, after.worst(player)));
                }
                Strays::Several => {}
            }
        }
        Ok(())
    }
}

/// Credits the sequence before the decision with the plan's move, or after a departure with the best.
fn hand_up(own: &mut [Prospect], decision: &Decision, chosen: usize) {
    let (parent, sequences) = (decision.parent as usize, decision.sequences());
    if own[parent].departure != EMPTY {
        let best = own[sequences].iter().map(|prospect| &prospect.earnings).max().cloned();
        return add_to(&mut own[parent].earnings, &best.unwrap_or_default());
    }
    let Prospect { earnings, reach, .. } = own[sequences.start + chosen].clone();
    for prospect in &mut own[sequences] {
        prospect.loss = &earnings - &prospect.earnings;
        prospect.reach.clone_from(&reach);
    }
    add_to(&mut own[parent].earnings, &earnings);
    add_to(&mut own[parent].reach, &reach);
}
