//! A game with the nodes of each information set, and the way back from each node.

use std::sync::Arc;

use crate::math::{Budget, Failure, Rational};
use crate::model::sequential::{END, Edge, NodeId, Profile, SequentialGame, SetId};
use crate::solve::Solved;
use crate::solve::sequential::numbers::{add_to, product, worth};
use crate::solve::sequential::subgames::Blocks;
use crate::solve::sequential::{size, unfold};

const MAX_HISTORIES: usize = 2_000_000;

pub struct Histories {
    pub game: Arc<SequentialGame>,
    pub blocks: Blocks,
    /// Each node has the node before it and the index of the edge. A merged node keeps any one.
    parents: Vec<(NodeId, u32)>,
    members: Vec<Vec<NodeId>>,
}

impl Histories {
    pub fn new(game: Arc<SequentialGame>, budget: &Budget) -> Solved<Self> {
        let graph = &game.graph;
        let mut parents = vec![(END, 0); graph.node_count()];
        let mut members = vec![Vec::new(); graph.sets().len()];
        for node in graph.inner_nodes().rev() {
            for (edge, index) in graph.edges(node).iter().zip(0..) {
                parents[edge.to as usize] = (node, index);
            }
        }
        for node in graph.inner_nodes() {
            graph.set_of(node).into_iter().for_each(|set| members[set as usize].push(node));
        }
        Ok(Self { blocks: Blocks::new(&game, budget)?, game, parents, members })
    }

    /// Gives each history a node of its own.
    pub fn unmerged(game: &Arc<SequentialGame>, budget: &Budget) -> Solved<Self> {
        if size::size(game, budget)?.histories > MAX_HISTORIES.into() {
            return Err(Failure::TooLarge { what: "histories", limit: MAX_HISTORIES });
        }
        let tree = unfold::tree(game, budget)?;
        Self::new(if tree == **game { game.clone() } else { Arc::new(tree) }, budget)
    }

    pub fn sets(&self) -> std::ops::Range<SetId> {
        0..self.members.len() as SetId
    }

    pub fn nodes(&self, set: SetId) -> &[NodeId] {
        &self.members[set as usize]
    }

    /// Steps back from a node to the root of its block, by each node and the index of its edge.
    pub(super) fn way_back(&self, mut node: NodeId) -> impl Iterator<Item = (NodeId, usize)> {
        std::iter::from_fn(move || {
            let (parent, index) = self.parents[node as usize];
            let is_inside = !self.blocks.is_exit(std::mem::replace(&mut node, parent));
            is_inside.then_some((parent, index as usize))
        })
    }

    /// The path to a node, with the entry first.
    pub fn path(&self, mut node: NodeId) -> Vec<Edge> {
        let mut path = Vec::new();
        while node != self.game.entry.to {
            let (parent, index) = self.parents[node as usize];
            path.push(self.game.graph.edges(parent)[index as usize]);
            node = parent;
        }
        path.push(self.game.entry);
        path.reverse();
        path
    }

    /// Whether play from the start gets to the set. The graph must be a tree.
    pub fn is_reached(&self, profile: &Profile, set: SetId) -> bool {
        self.nodes(set).iter().copied().any(|mut node| {
            while node != self.game.entry.to {
                let (parent, index) = self.parents[node as usize];
                if self.game.probability(profile, parent, index as usize).is_zero() {
                    return false;
                }
                node = parent;
            }
            true
        })
    }

    /// The belief by Bayes' rule, if the profile reaches the set from the root of its block.
    pub fn bayes(&self, profile: &Profile, set: SetId) -> Option<Vec<Rational>> {
        let reach = |&node: &NodeId| {
            let shares = self.way_back(node).map(|(at, by)| self.game.probability(profile, at, by));
            shares.fold(Rational::ONE, |reach, share| product(&reach, share))
        };
        let weights = Vec::from_iter(self.nodes(set).iter().map(reach));
        let total: Rational = weights.iter().sum();
        total.is_positive().then(|| weights.iter().map(|weight| weight / &total).collect())
    }

    /// The belief where there is no choice of one: by Bayes' rule, or at a set of one node.
    pub fn forced_belief(&self, profile: &Profile, set: SetId) -> Option<Vec<Rational>> {
        if self.nodes(set).len() == 1 {
            Some(vec![Rational::ONE])
        } else {
            self.bayes(profile, set)
        }
    }

    /// What each player expects from each node on.
    pub fn values(&self, profile: &Profile, budget: &Budget) -> Solved<Vec<Vec<Rational>>> {
        let game = &*self.game;
        let row = size_of::<Vec<Rational>>() + game.players * size_of::<Rational>();
        budget.afford("the payoffs of the histories", game.graph.node_count() * row)?;
        let mut values = vec![vec![Rational::ZERO; game.players]];
        for node in game.graph.inner_nodes() {
            budget.check()?;
            let mut value = values[END as usize].clone();
            for (index, &edge) in game.graph.edges(node).iter().enumerate() {
                let share = game.probability(profile, node, index);
                for (player, total) in value.iter_mut().enumerate().filter(|_| !share.is_zero()) {
                    let later = values[edge.to as usize][player].clone();
                    add_to(total, &product(share, &worth(game, edge, player, later)));
                }
            }
            values.push(value);
        }
        Ok(values)
    }

    /// What the set's player believes that they have been paid so far.
    pub(super) fn paid_before(&self, set: SetId, belief: &[Rational]) -> Rational {
        let player = self.game.graph.player(set);
        let paid = |(&node, share)| &self.game.paid_along(&self.path(node))[player] * share;
        self.nodes(set).iter().zip(belief).map(paid).sum()
    }
}
