//! What each player stands to lose by leaving pure play in one block. It costs one pass over the
//! exits.
//!
//! The path to an exit shows who has deviated. If just one player has, the exit bears on nobody
//! else's incentives, so it can lead to that player's worst continuation. Play is then an
//! equilibrium just when no *departure*, a first move off one's own plan, earns more than the plan
//! does from that set on.

use super::stage::{StageGame, weighted};
use crate::math::{Budget, Rational};
use crate::solve::Solved;
use crate::solve::sequential::numbers::add_to;
use crate::solve::sequential::sequence_form::{Decision, EMPTY, Exit, Sequence};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deviators {
    Nobody,
    Only(usize),
    Several,
}

/// Each player has a prospect for each of their sequences.
pub struct Incentives(Vec<Vec<Prospect>>);

#[derive(Clone, Default)]
struct Prospect {
    /// This is the departure among the sequence's moves, or `EMPTY`.
    departure: Sequence,
    /// The earnings are weighted by chance, and so is `loss`.
    earnings: Rational,
    /// Play takes the sequence with this probability, or for a departure, reaches its set.
    reach: Rational,
    /// A departure earns this much less than the plan.
    loss: Rational,
}

impl Incentives {
    /// Without `picks`, each player expects their worst continuation on the path too.
    pub fn new(
        stage: &StageGame,
        moves: &[u32],
        picks: Option<&[u32]>,
        budget: &Budget,
    ) -> Solved<Self> {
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
                own[sequence].departure = if earlier == EMPTY && index != chosen {
                    sequence as Sequence
                } else {
                    earlier
                };
            }
        }
        incentives.credit_exits(stage, picks, budget)?;
        for &(player, decision, chosen) in plans.iter().rev() {
            budget.check()?;
            hand_up(&mut incentives.0[player], decision, chosen);
        }
        Ok(incentives)
    }

    pub fn deviators(&self, exit: &Exit) -> Deviators {
        let has_deviated =
            |&player: &usize| self.0[player][exit.sequences[player] as usize].departure != EMPTY;
        let mut deviators = (0..self.0.len()).filter(has_deviated);
        match (deviators.next(), deviators.next()) {
            (None, _) => Deviators::Nobody,
            (Some(player), None) => Deviators::Only(player),
            _ => Deviators::Several,
        }
    }

    /// Finds what the player must be promised below the decision to keep to the plan there, if
    /// anything.
    pub fn shortfall(&self, player: usize, decision: &Decision) -> Option<Rational> {
        let losses = self.0[player][decision.sequences()].iter().map(|prospect| &prospect.loss);
        losses.min().filter(|loss| loss.is_negative()).map(|loss| -loss)
    }

    /// Finds how far above their worst the continuation may be, at an exit where only `player` has
    /// deviated. All the exits after one departure can use their leeway at once.
    pub fn leeway(&self, player: usize, exit: &Exit) -> Rational {
        let own = &self.0[player];
        let departure = &own[own[exit.sequences[player] as usize].departure as usize];
        &departure.loss / &departure.reach
    }

    fn credit_exits(
        &mut self,
        stage: &StageGame,
        picks: Option<&[u32]>,
        budget: &Budget,
    ) -> Solved<()> {
        let mut picks = picks.into_iter().flatten();
        for (exit, after) in stage.exits() {
            budget.check()?;
            match self.deviators(&exit) {
                Deviators::Nobody => {
                    let pick = picks.next();
                    for (player, own) in
                        self.0.iter_mut().enumerate().filter(|(_, own)| own.len() > 1)
                    {
                        let point = pick.map_or(after.worst_point(player), |&pick| pick as usize);
                        let prospect = &mut own[exit.sequences[player] as usize];
                        add_to(
                            &mut prospect.earnings,
                            &weighted(&exit, player, &after.payoffs(point)[player]),
                        );
                        add_to(&mut prospect.reach, exit.probability);
                    }
                }
                Deviators::Only(player) => {
                    let prospect = &mut self.0[player][exit.sequences[player] as usize];
                    add_to(&mut prospect.earnings, &weighted(&exit, player, after.worst(player)));
                }
                Deviators::Several => {}
            }
        }
        Ok(())
    }
}

/// Credits the sequence before the decision with the plan's move, or after a departure with the
/// best.
fn hand_up(own: &mut [Prospect], decision: &Decision, chosen: usize) {
    let parent = decision.parent as usize;
    let sequences = decision.sequences();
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
