//! Signalling games: chance picks a type that only the sender sees, the sender picks a message, and
//! unless that ends play, the receiver sees it and replies.

mod check;
mod intuitive;
mod mixed;
#[cfg(test)]
mod tests;

pub use intuitive::{Objection, Verdict, verdicts};
pub use mixed::equilibria;

use std::ops::Range;

use super::beliefs::Histories;
use crate::math::{Budget, Rational};
use crate::model::sequential::{END, Edge, NodeId, Profile, SetId};
use crate::solve::Solved;
use crate::solve::strategic::programs::{mixes_earning, optimum_if_any};

pub struct Signalling {
    pub sender: usize,
    pub types: Vec<Type>,
    pub messages: Vec<Message>,
}

pub struct Type {
    pub set: SetId,
    pub prior: Rational,
    pub signals: Vec<Signal>,
}

/// A move of one type.
pub struct Signal {
    /// Its place in a profile.
    pub place: usize,
    /// A move that ends play is no message, and counts as having one reply.
    pub message: Option<usize>,
    /// This and `to_receiver` have the whole payoff for each reply.
    pub to_sender: Vec<Rational>,
    pub to_receiver: Vec<Rational>,
}

/// An information set of the receiver.
pub struct Message {
    pub set: SetId,
    /// The places of the replies in a profile.
    pub replies: Range<usize>,
    /// Each node of the set is a type and the index of its move.
    pub sources: Vec<(usize, usize)>,
}

impl Signalling {
    /// Gives `None` for any other game. The graph must be a tree. Chance may move again at the end.
    pub fn read(histories: &Histories, budget: &Budget) -> Solved<Option<Self>> {
        let (game, graph) = (&*histories.game, &histories.game.graph);
        let mut has_choice = vec![false];
        for node in graph.inner_nodes() {
            let is_ahead = graph.edges(node).iter().any(|edge| has_choice[edge.to as usize]);
            has_choice.push(is_ahead || graph.set_of(node).is_some());
        }
        if game.players != 2 || game.entry.to == END || graph.set_of(game.entry.to).is_some() {
            return Ok(None);
        }
        let values = histories.values(&vec![Rational::ZERO; graph.move_count()], budget)?;
        let mut found = Self { sender: 0, types: Vec::new(), messages: Vec::new() };
        let mut open = vec![(game.entry.to, Rational::ONE)];
        while let Some((node, prior)) = open.pop() {
            budget.check()?;
            let is_sound = match graph.set_of(node) {
                Some(_) => found.add_type(histories, node, prior, &has_choice, &values).is_some(),
                None => {
                    let draws = graph.edges(node).iter().rev();
                    open.extend(draws.map(|&by| (by.to, &prior * &game.step(by).probability)));
                    node != END
                }
            };
            if !is_sound {
                return Ok(None);
            }
        }
        Ok(Some(found).filter(|found| !found.messages.is_empty()))
    }

    fn add_type(
        &mut self,
        histories: &Histories,
        node: NodeId,
        prior: Rational,
        has_choice: &[bool],
        values: &[Vec<Rational>],
    ) -> Option<()> {
        let (game, graph) = (&*histories.game, &histories.game.graph);
        let (set, kind) = (graph.set_of(node)?, self.types.len());
        if kind == 0 {
            self.sender = graph.player(set);
        }
        let sender = self.sender;
        (graph.player(set) == sender && histories.nodes(set).len() == 1).then_some(())?;
        let before = game.paid_along(&histories.path(node));
        let mut signals = Vec::new();
        for (index, &edge) in graph.edges(node).iter().enumerate() {
            let mut paid = before.clone();
            let (mut message, mut endings) = (None, &[edge][..]);
            if let Some(heard) = graph.set_of(edge.to).filter(|&at| graph.player(at) != sender) {
                let known = self.messages.iter().position(|message| message.set == heard);
                let place = known.unwrap_or_else(|| {
                    let replies = graph.moves(heard);
                    self.messages.push(Message { set: heard, replies, sources: Vec::new() });
                    self.messages.len() - 1
                });
                let sources = &mut self.messages[place].sources;
                sources
                    .iter()
                    .all(|source| source.0 != kind)
                    .then(|| sources.push((kind, index)))?;
                (message, endings) = (Some(place), graph.edges(edge.to));
                paid = game.plus_payment(edge, paid);
            }
            endings.iter().all(|last| !has_choice[last.to as usize]).then_some(())?;
            let [to_sender, to_receiver] = [sender, 1 - sender].map(|player| {
                let total = |&last: &Edge| {
                    &game.plus_payment(last, paid.clone())[player]
                        + &values[last.to as usize][player]
                };
                endings.iter().map(total).collect()
            });
            signals.push(Signal {
                place: graph.place(set, index),
                message,
                to_sender,
                to_receiver,
            });
        }
        self.types.push(Type { set, prior, signals });
        Some(())
    }

    pub fn signal(&self, (kind, index): (usize, usize)) -> &Signal {
        &self.types[kind].signals[index]
    }

    /// What a move pays its type against the receiver's part of the profile.
    pub fn earned(&self, signal: &Signal, profile: &Profile) -> Rational {
        let Some(message) = signal.message else { return signal.to_sender[0].clone() };
        let replies = &profile[self.messages[message].replies.clone()];
        replies.iter().zip(&signal.to_sender).map(|(share, payoff)| share * payoff).sum()
    }

    pub fn payoff(&self, kind: usize, profile: &Profile) -> Rational {
        let signals = self.types[kind].signals.iter();
        signals.map(|signal| self.earned(signal, profile) * &profile[signal.place]).sum()
    }

    pub fn is_sent(&self, message: &Message, profile: &Profile) -> bool {
        message.sources.iter().any(|&source| !profile[self.signal(source).place].is_zero())
    }

    /// Completes a move for each type with the best replies that tempt the types least. A reply to
    /// an unsent message is best for some belief.
    pub fn answered(
        &self,
        histories: &Histories,
        choices: &[usize],
        budget: &Budget,
    ) -> Solved<Profile> {
        let mut profile = vec![Rational::ZERO; histories.game.graph.move_count()];
        for (kind, &index) in choices.iter().enumerate() {
            profile[self.signal((kind, index)).place] = Rational::ONE;
        }
        let (sent, unsent): (Vec<_>, Vec<_>) =
            self.messages.iter().partition(|message| self.is_sent(message, &profile));
        for message in sent {
            let senders = message.sources.iter().filter(|source| choices[source.0] == source.1);
            let earned = |reply: &usize| -> [Rational; 2] {
                let total = |payoffs: fn(&Signal) -> &[Rational]| {
                    let term = |&from: &(usize, usize)| {
                        &payoffs(self.signal(from))[*reply] * &self.types[from.0].prior
                    };
                    senders.clone().map(term).sum()
                };
                [total(|signal| &signal.to_receiver), total(|signal| &signal.to_sender)]
            };
            let best = (0..message.replies.len()).max_by_key(earned).unwrap_or(0);
            profile[message.replies.start + best] = Rational::ONE;
        }
        for message in unsent {
            let temptation = |&reply: &usize| {
                let gain = |&from: &(usize, usize)| {
                    &self.signal(from).to_sender[reply] - self.payoff(from.0, &profile)
                };
                message.sources.iter().map(gain).max()
            };
            let best =
                self.best_replies(&message.sources, budget)?.into_iter().min_by_key(temptation);
            profile[message.replies.start + best.unwrap_or(0)] = Rational::ONE;
        }
        Ok(profile)
    }

    /// Whether all these replies are best under one belief on these sources of a message.
    fn are_best(
        &self,
        sources: &[(usize, usize)],
        replies: &[usize],
        budget: &Budget,
    ) -> Solved<bool> {
        let payoffs = Vec::from_iter(sources.iter().map(|&from| &self.signal(from).to_receiver));
        let pairs = replies.iter().flat_map(|&own| (0..payoffs[0].len()).map(move |at| (own, at)));
        let leads =
            pairs.map(|(own, other)| payoffs.iter().map(move |row| &row[own] - &row[other]));
        let mut beliefs = mixes_earning(sources.len(), &Rational::ZERO, leads, budget)?;
        Ok(optimum_if_any(&mut beliefs, &vec![Rational::ZERO; sources.len()], budget)?.is_some())
    }

    /// The replies that are best for some belief on these sources of one message.
    fn best_replies(&self, sources: &[(usize, usize)], budget: &Budget) -> Solved<Vec<usize>> {
        let mut best = Vec::new();
        for reply in 0..self.signal(sources[0]).to_receiver.len() {
            best.extend(self.are_best(sources, &[reply], budget)?.then_some(reply));
        }
        Ok(best)
    }
}
