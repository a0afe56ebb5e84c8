//! The sequence form of one block (Koller, Megiddo and von Stengel, 1996), for any number of
//! players.
//!
//! A sequence is a player's own moves since the block's root. Recall must be perfect, so that the
//! last of them names it. One depth-first walk reads a block, into buffers that serve for the next
//! block too.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbers::{normalised, pay, product, refund};
use super::subgames::Blocks;
use super::walk::{Visit, Walk};
use crate::math::lp::{Program, Relation};
use crate::math::{Budget, Rational};
use crate::model::sequential::{Edge, NodeId, Profile, SequentialGame, SetId};
use crate::solve::Solved;

/// Each player's sequences are numbered apart from the others'.
pub type Sequence = u32;

pub const EMPTY: Sequence = 0;

/// An information set, as its player's sequences see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub set: SetId,
    /// The sequence that leads to the set.
    pub parent: Sequence,
    first: Sequence,
    move_count: u32,
}

impl Decision {
    /// There is one sequence for each move, in order. They follow those of the player's previous
    /// decision.
    #[inline]
    pub fn sequences(&self) -> Range<usize> {
        self.first as usize..(self.first + self.move_count) as usize
    }
}

/// An edge that leaves the block, with the path from the block's root to its far end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit<'a> {
    /// It leads to `END` or to the root of an earlier block.
    pub edge: Edge,
    /// Chance's part in the probability of the path.
    pub probability: &'a Rational,
    /// What the path pays each player, not weighted.
    pub payoffs: &'a [Rational],
    /// Each player's sequence on the path.
    pub sequences: &'a [Sequence],
}

#[derive(Default)]
pub struct SequenceForm {
    decisions: Vec<Vec<Decision>>,
    exits: Vec<(Edge, Rational)>,
    /// This and `exit_sequences` have a row for each exit and a column for each player.
    exit_payoffs: Vec<Rational>,
    exit_sequences: Vec<Sequence>,
    first_sequences: FxHashMap<SetId, Sequence>,
    /// This and `latest` hold each player's payoff and sequence on the path that is being walked.
    paid: Vec<Rational>,
    latest: Vec<Sequence>,
    walk: Walk<Arrival>,
}

struct Arrival {
    /// No edge leads to the block's root.
    by: Option<Edge>,
    probability: Rational,
    /// The node's player, the sequence that leads to it, and that of its first move.
    choice: Option<(usize, Sequence, Sequence)>,
}

impl SequenceForm {
    /// Replaces the form with that of `block`. It allocates only to outgrow the blocks read before.
    pub fn read(
        &mut self,
        game: &SequentialGame,
        blocks: &Blocks,
        block: usize,
        budget: &Budget,
    ) -> Solved<()> {
        self.clear(game.players);
        let exit_bytes = size_of::<(Edge, Rational)>()
            + game.players * (size_of::<Rational>() + size_of::<Sequence>());
        let mut memory = budget.allowance("the sequence form");
        self.enter(game, blocks.root(block), None, Rational::ONE);
        while let Some(visit) = self.walk.advance(&game.graph) {
            budget.check()?;
            match visit {
                Visit::Edge { index, edge, state, .. } => {
                    let step = game.step(edge);
                    let probability = product(&state.probability, &step.probability);
                    memory.hold_digits(&probability)?;
                    if let Some((player, _, first)) = state.choice {
                        self.latest[player] = first + index as Sequence;
                    }
                    if blocks.is_exit(edge.to) {
                        memory.hold(exit_bytes)?;
                        self.exits.push((edge, probability));
                        self.exit_sequences.extend_from_slice(&self.latest);
                        let row = self.exit_payoffs.len();
                        self.exit_payoffs.extend_from_slice(&self.paid);
                        pay(&mut self.exit_payoffs[row..], &step.payoffs);
                    } else {
                        pay(&mut self.paid, &step.payoffs);
                        self.enter(game, edge.to, Some(edge), probability);
                    }
                }
                Visit::Done(Arrival { by, choice, .. }) => {
                    if let Some(edge) = by {
                        refund(&mut self.paid, &game.step(edge).payoffs);
                    }
                    if let Some((player, parent, _)) = choice {
                        self.latest[player] = parent;
                    }
                }
            }
        }
        Ok(())
    }

    /// Each decision comes after the one that its parent belongs to.
    pub fn decisions(&self, player: usize) -> &[Decision] {
        &self.decisions[player]
    }

    /// The count includes `EMPTY`.
    pub fn sequence_count(&self, player: usize) -> usize {
        self.decisions[player].last().map_or(1, |decision| decision.sequences().end)
    }

    /// The exits come in depth-first order.
    pub fn exits(&self) -> impl ExactSizeIterator<Item = Exit<'_>> + Clone {
        let players = self.decisions.len();
        self.exits.iter().enumerate().map(move |(row, (edge, probability))| Exit {
            edge: *edge,
            probability,
            payoffs: &self.exit_payoffs[row * players..][..players],
            sequences: &self.exit_sequences[row * players..][..players],
        })
    }

    /// The probability that the player's own mixes give each of their sequences.
    pub fn plan(&self, game: &SequentialGame, player: usize, profile: &Profile) -> Vec<Rational> {
        let mut plan = vec![Rational::ONE];
        for decision in self.decisions(player) {
            let reach = plan[decision.parent as usize].clone();
            let mix = &profile[game.graph.moves(decision.set)];
            plan.extend(mix.iter().map(|share| product(share, &reach)));
        }
        plan
    }

    /// A plan that takes every move, in proportion to what `draw` gives for each in turn.
    pub fn plan_by_odds(&self, player: usize, mut draw: impl FnMut() -> usize) -> Vec<Rational> {
        let mut plan = vec![Rational::ONE];
        for decision in self.decisions(player) {
            let odds: Vec<usize> = decision.sequences().map(|_| draw()).collect();
            let unit = &plan[decision.parent as usize] / Rational::from(odds.iter().sum::<usize>());
            plan.extend(odds.into_iter().map(|odds| &unit * Rational::from(odds)));
        }
        plan
    }

    /// Makes the first variables of `program` the weights of a plan of the player.
    pub fn constrain_to_plans(&self, player: usize, program: &mut Program) {
        program.constrain([(EMPTY as usize, Rational::ONE)], Relation::Equal, Rational::ONE);
        for decision in self.decisions(player) {
            let moves = decision.sequences().map(|sequence| (sequence, Rational::ONE));
            let parent = (decision.parent as usize, -Rational::ONE);
            program.constrain(moves.chain([parent]), Relation::Equal, Rational::ZERO);
        }
    }

    /// Turns a weight for each sequence into the player's places in a `Profile` and their
    /// probabilities. Only the ratios within a set count.
    pub fn behaviour(
        &self,
        game: &SequentialGame,
        player: usize,
        plan: &[Rational],
    ) -> impl Iterator<Item = (usize, Rational)> {
        self.decisions[player].iter().flat_map(move |decision| {
            game.graph.moves(decision.set).zip(normalised(&plan[decision.sequences()]))
        })
    }

    fn clear(&mut self, players: usize) {
        // Clearing the whole map would cost every small block as much as the largest before it.
        for decision in self.decisions.iter_mut().flat_map(|decisions| decisions.drain(..)) {
            self.first_sequences.remove(&decision.set);
        }
        self.decisions.resize_with(players, Vec::new);
        self.exits.clear();
        self.exit_payoffs.clear();
        self.exit_sequences.clear();
        self.paid.clear();
        self.paid.resize(players, Rational::ZERO);
        self.latest.clear();
        self.latest.resize(players, EMPTY);
        self.walk.clear();
    }

    fn enter(
        &mut self,
        game: &SequentialGame,
        node: NodeId,
        by: Option<Edge>,
        probability: Rational,
    ) {
        let choice = game.graph.set_of(node).map(|set| {
            let player = game.graph.player(set);
            let parent = self.latest[player];
            let unused = self.sequence_count(player) as Sequence;
            let first = *self.first_sequences.entry(set).or_insert_with(|| {
                let move_count = game.graph.moves(set).len() as u32;
                self.decisions[player].push(Decision { set, parent, first: unused, move_count });
                unused
            });
            (player, parent, first)
        });
        self.walk.enter(node, Arrival { by, probability, choice });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::sequential::Profile;
    use crate::solve::sequential::samples::{self, payoffs_by_paths, random_profile};

    fn plan_of(
        form: &SequenceForm,
        game: &SequentialGame,
        player: usize,
        profile: &Profile,
    ) -> Vec<Rational> {
        let mut plan = vec![Rational::ONE];
        for decision in form.decisions(player) {
            assert_eq!(decision.sequences().start, plan.len());
            let reach = plan[decision.parent as usize].clone();
            plan.extend(profile[game.graph.moves(decision.set)].iter().map(|share| share * &reach));
        }
        assert_eq!(plan.len(), form.sequence_count(player));
        plan
    }

    #[test]
    fn plans_pay_what_their_profile_pays_and_give_it_back() {
        let mut random = fastrand::Rng::with_seed(6);
        let budget = Budget::default();
        let mut form = SequenceForm::default();
        for game in samples::varied_games(6, 400) {
            let profile = random_profile(&mut random, &game);
            let blocks = Blocks::new(&game, &budget).unwrap();
            let mut values = vec![vec![Rational::ZERO; game.players]; game.graph.node_count()];
            let mut recovered = vec![None; profile.len()];
            for block in 0..blocks.count() {
                form.read(&game, &blocks, block, &budget).unwrap();
                let plans: Vec<_> = (0..game.players)
                    .map(|player| plan_of(&form, &game, player, &profile))
                    .collect();
                for exit in form.exits() {
                    let shares = plans
                        .iter()
                        .zip(exit.sequences)
                        .map(|(plan, &sequence)| &plan[sequence as usize]);
                    let reach = shares.fold(exit.probability.clone(), |reach, share| reach * share);
                    for (player, paid) in exit.payoffs.iter().enumerate() {
                        let worth = &reach * (paid + &values[exit.edge.to as usize][player]);
                        values[blocks.root(block) as usize][player] += worth;
                    }
                }
                for (player, plan) in plans.iter().enumerate() {
                    for (place, probability) in form.behaviour(&game, player, plan) {
                        assert_eq!(recovered[place].replace(probability), None);
                    }
                }
            }
            let expected = payoffs_by_paths(&game, &profile);
            let mut total = values.swap_remove(game.entry.to as usize);
            pay(&mut total, &game.step(game.entry).payoffs);
            assert_eq!(total, expected);
            let recovered: Profile = recovered.into_iter().map(Option::unwrap).collect();
            assert!(
                game.graph
                    .sets()
                    .iter()
                    .all(|set| recovered[set.moves()].iter().sum::<Rational>().is_one())
            );
            assert_eq!(payoffs_by_paths(&game, &recovered), expected);
        }
    }

    #[test]
    fn poker_has_its_known_numbers_of_sequences() {
        let (mut form, budget) = (SequenceForm::default(), Budget::default());
        for (game, expected) in
            [(samples::leduc(), [1093, 1093, 5520]), (samples::kuhn(), [13, 13, 30])]
        {
            form.read(&game, &Blocks::new(&game, &budget).unwrap(), 0, &budget).unwrap();
            assert_eq!(
                [form.sequence_count(0), form.sequence_count(1), form.exits().len()],
                expected
            );
        }
    }
}
