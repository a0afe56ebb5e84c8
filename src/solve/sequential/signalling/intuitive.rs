//! The intuitive criterion (Cho and Kreps, 1987). It costs a linear program for each reply to each
//! unsent message and each group of types that is left.

use rustc_hash::FxHashMap;

use super::Signalling;
use crate::math::{Budget, Rational};
use crate::model::sequential::Profile;
use crate::solve::{Checked, Solved};

/// Why an equilibrium fails the criterion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    pub message: usize,
    /// Each of these types gets more in equilibrium than the most, given here, that a best reply to
    /// the message pays it.
    pub struck: Vec<(usize, Rational)>,
    /// The replies that are best for some belief on the other types.
    pub replies: Vec<usize>,
    /// This type gains by the message, since each of those replies pays it at least `least`.
    pub deviator: usize,
    pub least: Rational,
}

/// An equilibrium passes if there is no objection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict(pub Option<Objection>);

pub fn verdicts<'a>(
    game: &Signalling,
    profiles: impl Iterator<Item = &'a Profile>,
    budget: &Budget,
) -> Solved<Vec<Checked<Verdict>>> {
    let mut known: FxHashMap<Vec<(usize, usize)>, Vec<usize>> = FxHashMap::default();
    let mut best_replies = |sources: &[(usize, usize)]| -> Solved<Vec<usize>> {
        if !known.contains_key(sources) {
            known.insert(sources.into(), game.best_replies(sources, budget)?);
        }
        Ok(known[sources].clone())
    };
    let paid = |source, replies: &[usize]| {
        Vec::from_iter(replies.iter().map(|&reply| game.signal(source).to_sender[reply].clone()))
    };
    let mut objection = |profile: &Profile| -> Solved<Option<Objection>> {
        let messages = game.messages.iter().enumerate();
        for (message, unsent) in messages.filter(|(_, own)| !game.is_sent(own, profile)) {
            budget.check()?;
            let replies = best_replies(&unsent.sources)?;
            let (mut struck, mut left) = (Vec::new(), Vec::new());
            for &source in &unsent.sources {
                match paid(source, &replies).into_iter().max().unwrap_or_default() {
                    most if game.payoff(source.0, profile) > most => struck.push((source.0, most)),
                    _ => left.push(source),
                }
            }
            let replies = if left.is_empty() { Vec::new() } else { best_replies(&left)? };
            for (deviator, index) in left {
                let least = paid((deviator, index), &replies).into_iter().min().unwrap_or_default();
                if least > game.payoff(deviator, profile) {
                    return Ok(Some(Objection { message, struck, replies, deviator, least }));
                }
            }
        }
        Ok(None)
    };
    profiles.map(|own| Checked::new(Verdict(objection(own)?), &(game, own), budget)).collect()
}
