//! Backward induction as a teacher would do it on the board, with what each option pays.
//!
//! A player who knows where they are takes their best option, and the equilibrium only breaks ties.
//! Where something is hidden, the equilibrium gives the mixes and, by Bayes' rule, the beliefs. It
//! costs two passes over the graph and keeps a payoff for each player at each node, so it suits
//! small games.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use itertools::Itertools;

use super::equilibrium::Concept;
use super::subgames::Blocks;
use crate::math::{Budget, Rational};
use crate::model::mix::Mix;
use crate::model::sequential::{END, Edge, NodeId, Profile, SequentialGame};
use crate::solve::Solved;

type Payoffs = Vec<Rational>;

/// An information set, or a draw of chance that is a subgame's only node before the next subgames.
pub struct Decision {
    /// Any one of its nodes stands for an information set.
    pub node: NodeId,
    /// It is true if nothing is hidden here, so that the decision is solved on its own.
    pub is_alone: bool,
    pub shares: Mix,
    /// Each node that play can reach has its probability once the player is at the set.
    pub beliefs: Vec<(NodeId, Rational)>,
    /// The options have no payoffs where play never gets here, since there are no beliefs then.
    pub options: Option<Vec<Payoffs>>,
}

pub struct Induction {
    /// The decisions are in order from the endings up.
    pub decisions: Vec<Decision>,
    pub payoffs: Payoffs,
    /// If several histories share a node, options leave out what was paid on the way there.
    pub is_merged: bool,
    arrivals: Vec<Option<Arrival>>,
}

/// The shortest way to a node, among the ways that play takes if there are any.
#[derive(Clone)]
struct Arrival {
    from: NodeId,
    edge: Edge,
    /// The probability counts from the start of the node's subgame.
    probability: Rational,
    paid: Payoffs,
    depth: usize,
}

impl Induction {
    /// A profile that is only a Nash equilibrium is followed as it is, and only where play goes.
    pub fn new(
        game: &SequentialGame,
        profile: &Profile,
        concept: Concept,
        budget: &Budget,
    ) -> Solved<Self> {
        let graph = &game.graph;
        let blocks = Blocks::new(game, budget)?;
        let nothing = vec![Rational::ZERO; game.players];
        let is_alone =
            |node| blocks.rooted_at(node).is_some_and(|block| blocks.nodes(block).len() == 1);
        let worth = |edge: Edge, values: &[Payoffs]| {
            game.plus_payment(edge, values[edge.to as usize].clone())
        };

        let mut values = vec![nothing.clone()];
        let mut mixes = vec![Mix::default()];
        for node in graph.inner_nodes() {
            budget.check()?;
            let options = graph.edges(node).iter().map(|&edge| worth(edge, &values)).collect_vec();
            let mut mix = (0..options.len())
                .map(|index| game.probability(profile, node, index).clone())
                .collect();
            if let Some(player) = graph.player_at(node)
                && concept == Concept::SubgamePerfect
                && is_alone(node)
            {
                mix = best_mix(&options, player, mix);
            }
            let mut value = nothing.clone();
            mix.iter()
                .zip(&options)
                .for_each(|(share, option)| add_scaled(&mut value, share, option));
            values.push(value);
            mixes.push(mix);
        }

        let arrivals = arrivals(game, &blocks, &mixes, concept, budget)?;
        let arrival = |node: NodeId| {
            arrivals[node as usize].as_ref().expect("every node lies below the root")
        };
        let is_merged = graph.merged_nodes()[1..].contains(&true);
        let decision = |nodes: &[NodeId]| {
            budget.check()?;
            let total: Rational = nodes.iter().map(|&node| &arrival(node).probability).sum();
            let reached = nodes.iter().filter(|&&node| arrival(node).probability.is_positive());
            let beliefs =
                reached.map(|&node| (node, &arrival(node).probability / &total)).collect_vec();
            let option = |index: usize| {
                let mut expected = nothing.clone();
                for &(node, ref belief) in &beliefs {
                    add_scaled(&mut expected, belief, &worth(graph.edges(node)[index], &values));
                    add_scaled(
                        &mut expected,
                        belief,
                        if is_merged { &nothing } else { &arrival(node).paid },
                    );
                }
                expected
            };
            let node = nodes[0];
            let shares = mixes[node as usize].clone();
            let options = total.is_positive().then(|| (0..shares.len()).map(option).collect());
            Solved::Ok(Decision { node, is_alone: is_alone(node), shares, beliefs, options })
        };

        let mut decisions = Vec::new();
        for level in blocks.levels() {
            let mut nodes = level.flat_map(|block| blocks.nodes(block)).copied().collect_vec();
            nodes.retain(|&node| graph.set_of(node).is_some() || is_alone(node));
            nodes.sort_by_key(|&node| (graph.set_of(node), node));
            let sets = nodes
                .chunk_by(|&a, &b| graph.set_of(a).is_some() && graph.set_of(a) == graph.set_of(b));
            for nodes in sets.sorted_by_key(|nodes| Reverse(arrival(nodes[0]).depth)) {
                decisions.push(decision(nodes)?);
            }
        }
        Ok(Self { decisions, payoffs: worth(game.entry, &values), is_merged, arrivals })
    }

    /// The path starts with the entry.
    pub fn path_to(&self, node: NodeId) -> Vec<Edge> {
        let arrival = |node: NodeId| self.arrivals[node as usize].as_ref();
        let steps_back = std::iter::successors(arrival(node), |last| arrival(last.from));
        let mut path = steps_back.map(|arrival| arrival.edge).collect_vec();
        path.reverse();
        path
    }
}

/// Every node but `END` gets an arrival.
fn arrivals(
    game: &SequentialGame,
    blocks: &Blocks,
    mixes: &[Mix],
    concept: Concept,
    budget: &Budget,
) -> Solved<Vec<Option<Arrival>>> {
    let mut arrivals = vec![None; game.graph.node_count()];
    let paid = game.paid_along(&[game.entry]);
    arrivals[game.entry.to as usize] =
        Some(Arrival { from: END, edge: game.entry, probability: Rational::ONE, paid, depth: 0 });
    for from in game.graph.inner_nodes().rev() {
        budget.check()?;
        let (later, here) = arrivals.split_at_mut(from as usize);
        let Some(here) = &mut here[0] else { continue };
        if blocks.rooted_at(from).is_some()
            && (concept == Concept::SubgamePerfect || here.probability.is_positive())
        {
            here.probability = Rational::ONE;
        }
        for (&edge, share) in game.graph.edges(from).iter().zip(&mixes[from as usize]) {
            let paid = game.plus_payment(edge, here.paid.clone());
            let new = Arrival {
                from,
                edge,
                probability: &here.probability * share,
                paid,
                depth: here.depth + 1,
            };
            let rank = |way: &Arrival| (way.probability.is_positive(), Reverse(way.depth));
            let known = &mut later[edge.to as usize];
            if edge.to != END && Some(rank(&new)) > known.as_ref().map(rank) {
                *known = Some(new);
            }
        }
    }
    Ok(arrivals)
}

fn add_scaled(total: &mut [Rational], weight: &Rational, payoffs: &[Rational]) {
    total.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total += weight * payoff);
}

/// Keeps the `favoured` mix if it uses only the player's best options, or takes the first of those.
fn best_mix(options: &[Payoffs], player: usize, favoured: Mix) -> Mix {
    let best = (0..options.len()).max_set_by_key(|&index| &options[index][player]);
    if favoured.support().all(|index| best.binary_search(&index).is_ok()) {
        favoured
    } else {
        Mix::pure(best[0], options.len())
    }
}
