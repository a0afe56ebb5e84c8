//! Backward induction, with what each option pays. It costs two passes over the graph for each player.
//!
//! A player who knows where they are takes their best option, and the equilibrium only breaks ties.
//! Where something is hidden, the equilibrium gives the mixes and, by Bayes' rule, the beliefs.

use std::cmp::Reverse;

use crate::math::{Budget, Rational};
use crate::model::sequential::{END, Edge, NodeId, Profile, SequentialGame};
use crate::solve::Solved;
use crate::solve::sequential::subgames::Blocks;

/// A number for each player.
type Payoffs = Vec<Rational>;

/// An information set, or a draw of chance that is a subgame's only node before the next subgames.
pub struct Decision {
    /// One of its nodes.
    pub node: NodeId,
    /// Whether it is solved on its own, with nothing hidden.
    pub is_alone: bool,
    pub shares: Vec<Rational>,
    /// The nodes that play can reach, each with its probability once the player is here.
    pub beliefs: Vec<(NodeId, Rational)>,
    /// What each option pays; `None` where play never gets here, so that there are no beliefs.
    pub options: Option<Vec<Payoffs>>,
}

pub struct RollBack {
    /// From the endings up.
    pub decisions: Vec<Decision>,
    pub payoffs: Payoffs,
    /// Whether several histories share a node. Options then leave out what was paid on the way there.
    pub is_merged: bool,
    /// For each node, one before it and the edge from there.
    arrivals: Vec<(NodeId, Edge)>,
}

impl RollBack {
    /// From the entry.
    pub fn path_to(&self, node: NodeId) -> Vec<Edge> {
        let nodes = std::iter::successors(Some(node), |&node| Some(self.arrivals[node as usize].0));
        let mut path =
            Vec::from_iter(nodes.take_while(|&node| node != END).map(|node| self.arrivals[node as usize].1));
        path.reverse();
        path
    }
}

fn with_payment(game: &SequentialGame, edge: Edge, payoffs: &[Rational]) -> Payoffs {
    let mut total = payoffs.to_vec();
    total.iter_mut().zip(&game.step(edge).payoffs).for_each(|(total, paid)| *total += paid);
    total
}

fn add_scaled(total: &mut [Rational], weight: &Rational, payoffs: &[Rational]) {
    total.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total += weight * payoff);
}

/// Unless the profile `is_perfect`, it is followed as it is, and only where play goes.
pub fn roll_back(
    game: &SequentialGame,
    profile: &Profile,
    is_perfect: bool,
    budget: &Budget,
) -> Solved<RollBack> {
    let (graph, blocks) = (&game.graph, Blocks::new(game, budget)?);
    let nothing = vec![Rational::ZERO; game.players];
    let is_alone = |node| blocks.rooted_at(node).is_some_and(|block| blocks.nodes(block).len() == 1);

    let (mut worths, mut shares) = (vec![nothing.clone()], vec![Vec::new()]);
    for node in graph.inner_nodes() {
        budget.check()?;
        let options = Vec::from_iter(
            graph.edges(node).iter().map(|&edge| with_payment(game, edge, &worths[edge.to as usize])),
        );
        let mut mix =
            Vec::from_iter((0..options.len()).map(|index| game.probability(profile, node, index).clone()));
        if let Some(set) = graph.set_of(node).filter(|_| is_perfect && is_alone(node)) {
            mix = best_mix(&options, graph.set(set).player as usize, &mix);
        }
        let mut worth = nothing.clone();
        mix.iter().zip(&options).for_each(|(share, option)| add_scaled(&mut worth, share, option));
        worths.push(worth);
        shares.push(mix);
    }

    let mut visits = vec![Visit::default(); graph.node_count()];
    let mut arrivals = vec![(END, game.entry); graph.node_count()];
    let mut is_merged = false;
    visits[game.entry.to as usize] =
        Visit { weight: Rational::ONE, paid: with_payment(game, game.entry, &nothing), depth: 1 };
    for node in graph.inner_nodes().rev() {
        budget.check()?;
        if blocks.rooted_at(node).is_some() && (is_perfect || visits[node as usize].weight.is_positive()) {
            visits[node as usize].weight = Rational::ONE;
        }
        let here = visits[node as usize].clone();
        for (&edge, share) in
            graph.edges(node).iter().zip(&shares[node as usize]).filter(|(edge, _)| edge.to != END)
        {
            let (next, weight) = (&mut visits[edge.to as usize], &here.weight * share);
            is_merged |= next.depth > 0;
            let is_better = (weight.is_positive(), Reverse(here.depth + 1))
                > (next.weight.is_positive(), Reverse(next.depth));
            if next.depth == 0 || is_better {
                *next = Visit { weight, paid: with_payment(game, edge, &here.paid), depth: here.depth + 1 };
                arrivals[edge.to as usize] = (node, edge);
            }
        }
    }

    let mut decisions = Vec::new();
    for level in blocks.levels() {
        let mut nodes = Vec::from_iter(level.flat_map(|block| blocks.nodes(block)).copied());
        nodes.retain(|&node| graph.set_of(node).is_some() || is_alone(node));
        nodes.sort_by_key(|&node| (graph.set_of(node), node));
        let mut groups = Vec::from_iter(
            nodes.chunk_by(|&a, &b| graph.set_of(a).is_some() && graph.set_of(a) == graph.set_of(b)),
        );
        groups.sort_by_key(|group| Reverse(visits[group[0] as usize].depth));
        for group in groups {
            budget.check()?;
            let total: Rational = group.iter().map(|&node| &visits[node as usize].weight).sum();
            let weighted = group.iter().map(|&node| (node, &visits[node as usize].weight));
            let beliefs = Vec::from_iter(
                weighted
                    .filter(|(_, weight)| weight.is_positive())
                    .map(|(node, weight)| (node, weight / &total)),
            );
            let option = |index: usize| {
                let mut expected = nothing.clone();
                for &(node, ref belief) in &beliefs {
                    let (visit, edge) = (&visits[node as usize], graph.edges(node)[index]);
                    add_scaled(&mut expected, belief, &with_payment(game, edge, &worths[edge.to as usize]));
                    add_scaled(&mut expected, belief, if is_merged { &nothing } else { &visit.paid });
                }
                expected
            };
            let shares = std::mem::take(&mut shares[group[0] as usize]);
            let options = total.is_positive().then(|| (0..shares.len()).map(option).collect());
            decisions.push(Decision {
                node: group[0],
                is_alone: is_alone(group[0]),
                shares,
                beliefs,
                options,
            });
        }
    }
    let payoffs = with_payment(game, game.entry, &worths[game.entry.to as usize]);
    Ok(RollBack { decisions, payoffs, is_merged, arrivals })
}

/// How play gets to a node. Its depth is 0 until a way is known.
#[derive(Clone, Default)]
struct Visit {
    /// The probability, from the start of the node's subgame.
    weight: Rational,
    paid: Payoffs,
    depth: usize,
}

/// The `favoured` mix if it uses only the player's best options, and otherwise the first of those.
fn best_mix(options: &[Payoffs], player: usize, favoured: &[Rational]) -> Vec<Rational> {
    let best = options.iter().map(|option| &option[player]).max();
    let is_best = |index: usize| Some(&options[index][player]) == best;
    if (0..options.len()).all(|index| favoured[index].is_zero() || is_best(index)) {
        return favoured.into();
    }
    let first = (0..options.len()).find(|&index| is_best(index));
    (0..options.len()).map(|index| usize::from(Some(index) == first).into()).collect()
}
