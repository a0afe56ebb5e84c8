//! The top of a game's tree, for drawing: as many whole levels as there is room for.

use std::ops::Range;

use itertools::Itertools;

use crate::math::Rational;
use crate::model::sequential::{END, Edge, SequentialGame};

pub const MOST_LEAVES: usize = 80;

pub struct Outline {
    /// The nodes are in order level by level, so the root is first.
    pub nodes: Vec<Node>,
    /// Each information set that has several of these nodes lists their places.
    pub shared_sets: Vec<Vec<usize>>,
}

pub struct Node {
    /// This edge leads to the node.
    pub edge: Edge,
    pub level: usize,
    /// There are no children at an ending, or where the tree is cut.
    pub children: Range<usize>,
    pub paid: Vec<Rational>,
    /// This is the nearest node, this one included, that starts a merged subgame. Each copy of
    /// such a subgame has information sets of its own.
    subgame: usize,
}

impl Outline {
    pub fn new(game: &SequentialGame, most_levels: usize) -> Self {
        let graph = &game.graph;
        let is_merged = graph.merged_nodes();
        let paid = game.paid_along(&[game.entry]);
        let mut nodes = vec![Node { edge: game.entry, level: 0, children: 0..0, paid, subgame: 0 }];
        let mut frontier = 0..1;
        let mut leaves = 1;
        for level in 1..=most_levels {
            let new_leaves = |node: &Node| graph.edges(node.edge.to).len().saturating_sub(1);
            leaves += nodes[frontier.clone()].iter().map(new_leaves).sum::<usize>();
            if leaves > MOST_LEAVES {
                break;
            }
            for parent in frontier.clone() {
                let first_child = nodes.len();
                for &edge in graph.edges(nodes[parent].edge.to) {
                    let paid = game.plus_payment(edge, nodes[parent].paid.clone());
                    let subgame = if is_merged[edge.to as usize] {
                        nodes.len()
                    } else {
                        nodes[parent].subgame
                    };
                    nodes.push(Node { edge, level, children: 0..0, paid, subgame });
                }
                nodes[parent].children = first_child..nodes.len();
            }
            frontier = frontier.end..nodes.len();
        }

        let choices = nodes.iter().enumerate().filter(|(_, node)| !node.children.is_empty());
        let sets = choices
            .filter_map(|(place, node)| Some(((graph.set_of(node.edge.to)?, node.subgame), place)))
            .into_group_map();
        let shared_sets = sets.into_values().filter(|places| places.len() > 1).sorted().collect();
        Self { nodes, shared_sets }
    }

    pub fn shared_set_of(&self, place: usize) -> Option<usize> {
        self.shared_sets.iter().position(|places| places.contains(&place))
    }
}

impl Node {
    pub fn is_cut(&self) -> bool {
        self.children.is_empty() && self.edge.to != END
    }
}
