//! Checks a verdict of the intuitive criterion by dominance, where the solver looks for beliefs. A
//! reply is best for some belief just when no mix of replies beats it against every type.

use super::{Signalling, Verdict};
use crate::math::{Budget, Matrix};
use crate::model::sequential::Profile;
use crate::solve::checked::require;
use crate::solve::strategic::dominance::{Dominance, undominated};
use crate::solve::{Claim, Solved};

impl Claim<(&Signalling, &Profile)> for Verdict {
    fn check(&self, &(game, profile): &(&Signalling, &Profile), budget: &Budget) -> Solved<()> {
        let mut breaches = Vec::new();
        let messages = game.messages.iter().enumerate();
        for (place, message) in messages.filter(|(_, own)| !game.is_sent(own, profile)) {
            let sensible = |sources: &[(usize, usize)]| {
                let view = Matrix::from_fn(message.replies.len(), sources.len(), |reply, at| {
                    game.signal(sources[at]).to_receiver[reply].clone()
                });
                undominated(&view, Dominance::Strict, budget)
            };
            let gain = |source: (usize, usize), reply: usize| {
                &game.signal(source).to_sender[reply] - game.payoff(source.0, profile)
            };
            let replies = sensible(&message.sources)?;
            let mut left = message.sources.clone();
            left.retain(|&source| replies.iter().any(|&reply| !gain(source, reply).is_negative()));
            let replies = if left.is_empty() { Vec::new() } else { sensible(&left)? };
            left.retain(|&source| replies.iter().all(|&reply| gain(source, reply).is_positive()));
            breaches.extend(left.into_iter().map(|(kind, _)| (place, kind)));
        }
        let holds = match &self.0 {
            Some(objection) => breaches.contains(&(objection.message, objection.deviator)),
            None => breaches.is_empty(),
        };
        require(holds, "the intuitive criterion")
    }
}
