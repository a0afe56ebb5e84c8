//! One block as a game of its own, in which each smaller subgame is replaced by its payoffs.
//! Making it takes one pass over the block.

use std::sync::Arc;

use super::subgames::Blocks;
use crate::math::Rational;
use crate::model::sequential::{END, Edge, Graph, NodeId, Profile, SequentialGame, SetId, Step};

pub struct Excerpt {
    pub game: Arc<SequentialGame>,
    /// Each set of the excerpt stands for this set of the whole game. They rise.
    pub sets: Vec<SetId>,
}

/// Lists the edges from a block into smaller subgames, each as a node and an index. They rise.
pub fn exits(game: &SequentialGame, blocks: &Blocks, block: usize) -> Vec<(NodeId, usize)> {
    let leaving = |&node: &NodeId| {
        let edges = game.graph.edges(node).iter().enumerate();
        edges.filter(|(_, edge)| blocks.rooted_at(edge.to).is_some()).map(move |(at, _)| (node, at))
    };
    blocks.nodes(block).iter().rev().flat_map(leaving).collect()
}

impl Excerpt {
    /// `after` gets the place of an edge among the `exits` and its end, and gives the payoffs from
    /// there on.
    pub fn new<'a>(
        whole: &SequentialGame,
        blocks: &Blocks,
        block: usize,
        after: impl Fn(usize, NodeId) -> &'a [Rational],
    ) -> Self {
        let nodes = Vec::from_iter(blocks.nodes(block).iter().rev().copied());
        let mut sets = Vec::from_iter(nodes.iter().filter_map(|&node| whole.graph.set_of(node)));
        sets.sort_unstable();
        sets.dedup();
        let mut graph = Graph::default();
        for &set in &sets {
            graph.add_set(whole.graph.player(set), whole.graph.moves(set).len(), None);
        }
        let mut steps = vec![Step { probability: Rational::ONE, payoffs: Box::default() }];
        let mut exits = 0;
        for &node in &nodes {
            let mut edges = Vec::new();
            for &edge in whole.graph.edges(node) {
                let mut step = whole.step(edge).clone();
                if blocks.rooted_at(edge.to).is_some() {
                    step.payoffs = whole.plus_payment(edge, after(exits, edge.to).into()).into();
                    exits += 1;
                }
                let to = nodes.binary_search(&edge.to).map_or(END, |place| place as NodeId + 1);
                edges.push(Edge { to, step: steps.len() as u32 });
                steps.push(step);
            }
            let set = whole.graph.set_of(node).and_then(|set| sets.binary_search(&set).ok());
            graph.add_node(set.map(|set| set as SetId), &edges);
        }
        let entry = Edge { to: nodes.len() as NodeId, step: 0 };
        let game = SequentialGame { players: whole.players, graph, entry, steps: steps.into() };
        Self { game: Arc::new(game), sets }
    }

    /// Lists the place in a profile of the whole game of each of the excerpt's moves.
    pub fn places(&self, whole: &SequentialGame) -> Vec<usize> {
        self.sets.iter().flat_map(|&set| whole.graph.moves(set)).collect()
    }

    pub fn part_of(&self, whole: &SequentialGame, profile: &Profile) -> Profile {
        self.places(whole).into_iter().map(|place| profile[place].clone()).collect()
    }
}
