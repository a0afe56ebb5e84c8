//! Checks an assessment against the definition, by a best reply to each belief that it gives.
//!
//! The profile is first shown to be subgame-perfect, so a best reply need change nothing in a
//! smaller subgame. That no supporting belief lies outside a range rests on linear programs, each
//! of which `math::lp` proves by its dual.

use std::collections::BTreeMap;

use super::{Assessment, Histories};
use crate::math::{Budget, Fractions, Rational};
use crate::model::sequential::{NodeId, Profile, SequentialGame, SetId};
use crate::solve::checked::require;
use crate::solve::sequential::equilibrium::Concept;
use crate::solve::sequential::numbers::{product, worth};
use crate::solve::{Claim, Solved};

type Weighted = Vec<(NodeId, Rational)>;

impl Claim<Histories> for Assessment {
    fn check(&self, histories: &Histories, budget: &Budget) -> Solved<()> {
        let (game, profile) = (&*histories.game, &self.equilibrium.profile);
        self.equilibrium.check(&Concept::SubgamePerfect, budget)?;
        require(self.beliefs.len() == game.graph.sets().len(), "a belief at each set")?;
        let values = &histories.values(profile, budget)?;
        let reach = reach_in_blocks(histories, profile);
        for (set, belief) in histories.sets().zip(&self.beliefs) {
            let (nodes, player) = (histories.nodes(set), game.graph.player(set));
            let total: Rational = nodes.iter().map(|&node| &reach[node as usize]).sum();
            let reply = Reply { histories, game, profile, values, player, budget };
            require(!belief.extremes.is_empty(), "a belief at each set")?;
            for shares in &belief.extremes {
                let start: Weighted = nodes.iter().copied().zip(shares.iter().cloned()).collect();
                let is_bayesian = shares.len() == nodes.len()
                    && Fractions::new(shares).is_distribution()
                    && start.iter().all(|(node, share)| share * &total == reach[*node as usize]);
                require(is_bayesian, "Bayes' rule")?;
                let earned = start.iter().map(|(at, share)| share * &values[*at as usize][player]);
                require(reply.best(&start)? == earned.sum(), "a best reply to a belief")?;
            }
        }
        Ok(())
    }
}

/// The probability of each node from the root of its block.
fn reach_in_blocks(histories: &Histories, profile: &Profile) -> Vec<Rational> {
    let game = &histories.game;
    let mut reach = vec![Rational::ONE; game.graph.node_count()];
    for node in game.graph.inner_nodes().rev() {
        for (index, edge) in game.graph.edges(node).iter().enumerate() {
            if !histories.blocks.is_exit(edge.to) {
                let share = game.probability(profile, node, index);
                reach[edge.to as usize] = product(&reach[node as usize], share);
            }
        }
    }
    reach
}

struct Reply<'a> {
    histories: &'a Histories,
    game: &'a SequentialGame,
    profile: &'a Profile,
    values: &'a [Vec<Rational>],
    player: usize,
    budget: &'a Budget,
}

impl Reply<'_> {
    /// The most that the player can earn from these nodes, which lie in one set of theirs.
    fn best(&self, start: &Weighted) -> Solved<Rational> {
        let &Self { game, player, .. } = self;
        let mut best = None;
        for index in 0..game.graph.edges(start[0].0).len() {
            let first =
                |(node, weight): &(_, Rational)| (game.graph.edges(*node)[index], weight.clone());
            let mut open = Vec::from_iter(start.iter().map(first));
            let mut later: BTreeMap<SetId, Weighted> = BTreeMap::new();
            let mut total = Rational::ZERO;
            while let Some((edge, weight)) = open.pop() {
                self.budget.check()?;
                let own = game.graph.set_of(edge.to).filter(|&at| game.graph.player(at) == player);
                total += product(&weight, &worth(game, edge, player, Rational::ZERO));
                if weight.is_zero() || self.histories.blocks.is_exit(edge.to) {
                    total += product(&weight, &self.values[edge.to as usize][player]);
                } else if let Some(set) = own {
                    later.entry(set).or_default().push((edge.to, weight));
                } else {
                    let share = |index| game.probability(self.profile, edge.to, index);
                    let edges = game.graph.edges(edge.to).iter().enumerate();
                    open.extend(edges.map(|(index, &next)| (next, product(&weight, share(index)))));
                }
            }
            for nodes in later.values() {
                total += self.best(nodes)?;
            }
            best = best.max(Some(total));
        }
        Ok(best.unwrap_or_default())
    }
}
