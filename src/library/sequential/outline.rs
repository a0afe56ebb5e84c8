//! The top of a game's tree, for drawing: as many whole levels as there is room for.

use std::convert::Infallible;
use std::ops::Range;

use itertools::Itertools;

use crate::eval::games::Labels;
use crate::eval::games::sequential::Arena;
use crate::math::Rational;
use crate::model::sequential::{END, Edge, SequentialGame};
use crate::render::numbers::as_written;

pub const MOST_LEAVES: usize = 80;

pub struct Outline {
    /// The nodes are in order level by level, so the root is first.
    pub nodes: Vec<Node>,
    /// Each information set that has several of these nodes lists their places.
    pub shared_sets: Vec<Vec<usize>>,
}

#[derive(Default)]
pub struct Node {
    /// This move or outcome leads to the node.
    pub label: String,
    /// After a draw, the outcome has this probability.
    pub odds: Option<String>,
    /// This player chooses here, in this information set of this subgame.
    pub mover: Option<(usize, [usize; 2])>,
    /// The rules give this name to what is picked here.
    pub variable: Option<String>,
    /// An ending has no branches.
    pub branches: usize,
    /// Only an ending has payoffs.
    pub paid: Vec<String>,
    pub level: usize,
    /// There are no children at an ending, or where the tree is cut.
    pub children: Range<usize>,
}

/// Where a node of the outline lies in a game's graph.
pub struct Source {
    /// This edge leads to the node.
    pub edge: Edge,
    paid: Vec<Rational>,
    /// This is the nearest node, this one included, that starts a merged subgame. Each copy of
    /// such a subgame has information sets of its own.
    subgame: usize,
}

impl Outline {
    /// Each node comes with its source, from which `child` finds that on one branch. It is also told
    /// the child's place.
    pub fn grown<S, E>(
        root: (Node, S),
        most_levels: usize,
        mut child: impl FnMut(&S, usize, usize) -> Result<(Node, S), E>,
    ) -> Result<(Self, Vec<S>), E> {
        let (mut nodes, mut sources, mut frontier, mut leaves) =
            (vec![root.0], vec![root.1], 0..1, 1);
        for level in 1..=most_levels {
            let new_leaves = |node: &Node| node.branches.saturating_sub(1);
            leaves += nodes[frontier.clone()].iter().map(new_leaves).sum::<usize>();
            if leaves > MOST_LEAVES {
                break;
            }
            for parent in frontier.clone() {
                let first_child = nodes.len();
                for branch in 0..nodes[parent].branches {
                    let (node, source) = child(&sources[parent], branch, nodes.len())?;
                    nodes.push(Node { level, ..node });
                    sources.push(source);
                }
                nodes[parent].children = first_child..nodes.len();
            }
            frontier = frontier.end..nodes.len();
        }

        let choices = nodes.iter().enumerate().filter(|(_, node)| !node.children.is_empty());
        let sets = choices.filter_map(|(place, node)| Some((node.mover?, place))).into_group_map();
        let shared_sets = sets.into_values().filter(|places| places.len() > 1).sorted().collect();
        Ok((Self { nodes, shared_sets }, sources))
    }

    /// `game` has the graph of the arena.
    pub fn new(
        game: &SequentialGame,
        arena: &Arena,
        players: &Labels,
        most_levels: usize,
    ) -> (Self, Vec<Source>) {
        let (graph, write, is_merged) =
            (&game.graph, as_written(players), game.graph.merged_nodes());
        let node = |source: Source, is_drawn: bool| {
            let (Edge { to, step }, edges) = (source.edge, graph.edges(source.edge.to));
            let set = graph.set_of(to);
            let node = Node {
                label: arena.label_text(step),
                odds: is_drawn.then(|| write(&game.step(source.edge).probability)),
                mover: set.map(|set| (graph.player(set), [set as usize, source.subgame])),
                variable: edges.first().and_then(|edge| Some(arena.variable(edge.step)?.into())),
                branches: edges.len(),
                paid: source.paid.iter().filter(|_| to == END).map(write).collect(),
                ..Node::default()
            };
            (node, source)
        };
        let child = |parent: &Source, branch: usize, place: usize| {
            let edge = graph.edges(parent.edge.to)[branch];
            let subgame = if is_merged[edge.to as usize] { place } else { parent.subgame };
            let source =
                Source { edge, paid: game.plus_payment(edge, parent.paid.clone()), subgame };
            Ok::<_, Infallible>(node(source, graph.set_of(parent.edge.to).is_none()))
        };
        let root = Source { edge: game.entry, paid: game.paid_along(&[game.entry]), subgame: 0 };
        let Ok(outline) = Self::grown(node(root, false), most_levels, child);
        outline
    }

    pub fn shared_set_of(&self, place: usize) -> Option<usize> {
        self.shared_sets.iter().position(|places| places.contains(&place))
    }

    pub fn is_whole(&self) -> bool {
        !self.nodes.iter().any(Node::is_cut)
    }
}

impl Node {
    pub fn player(&self) -> Option<usize> {
        self.mover.map(|(player, _)| player)
    }

    pub fn is_ending(&self) -> bool {
        self.branches == 0
    }

    pub fn is_cut(&self) -> bool {
        self.children.is_empty() && !self.is_ending()
    }
}
