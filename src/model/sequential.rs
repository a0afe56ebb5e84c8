//! A sequential game as an arena graph: its tree, with equal subgames stored once.
//!
//! Payoffs lie on the edges and add up along a path, so every path ends at the one node `END`. A
//! node comes after all that it leads to, which makes a backward pass a plain loop. A node other
//! than `END` that several edges reach starts a subgame: no information set has nodes both inside
//! and outside it.

use std::ops::Range;
use std::sync::Arc;

use crate::math::Rational;

pub type NodeId = u32;
pub type SetId = u32;
pub type StepId = u32;

pub const END: NodeId = 0;

/// The most edges that a graph may store.
pub const MAX_EDGES: usize = 80_000_000;

const CHANCE: SetId = SetId::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub to: NodeId,
    pub step: StepId,
}

/// What happens along an edge. Many edges share one, and the caller keeps its label under the same
/// id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The probability is above 0, and is 1 unless chance takes the step.
    pub probability: Rational,
    /// There is one payoff for each player, or none at all where nothing is paid.
    pub payoffs: Box<[Rational]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InformationSet {
    pub player: u32,
    /// In a copy of a graph, this is the set of the original. In the original, it is the set's own
    /// id.
    pub origin: SetId,
    first_move: u32,
    move_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    set: SetId,
    /// Its edges start where those of the node before it end.
    edges_end: u32,
}

/// The graph, without what its steps mean. It is built from the endings up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The sets are in the order in which a depth-first walk meets them. Each has at least one
    /// node.
    sets: Vec<InformationSet>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SequentialGame {
    pub players: usize,
    pub graph: Graph,
    /// The entry leads to the root, which is the last node. It pays what is paid before the first
    /// move.
    pub entry: Edge,
    /// A copy of the graph keeps the same steps.
    pub steps: Arc<[Step]>,
}

/// A behaviour strategy for every player: one probability for each move of each information set.
pub type Profile = Vec<Rational>;

impl InformationSet {
    /// The places of its moves in a `Profile`. Each of its nodes has an edge for each, in the same
    /// order.
    pub fn moves(&self) -> Range<usize> {
        self.first_move as usize..(self.first_move + self.move_count) as usize
    }
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: vec![Node { set: CHANCE, edges_end: 0 }],
            edges: Vec::new(),
            sets: Vec::new(),
        }
    }
}

impl Graph {
    /// The caller keeps the graph within `MAX_EDGES`.
    pub fn add_set(&mut self, player: usize, moves: usize, origin: Option<SetId>) -> SetId {
        let id = self.sets.len() as SetId;
        self.sets.push(InformationSet {
            player: player as u32,
            origin: origin.unwrap_or(id),
            first_move: self.move_count() as u32,
            move_count: moves as u32,
        });
        id
    }

    /// Adds a choice at `set`, or else a draw of chance. The edges must lead to existing nodes.
    pub fn add_node<'a>(
        &mut self,
        set: Option<SetId>,
        edges: impl IntoIterator<Item = &'a Edge>,
    ) -> NodeId {
        self.edges.extend(edges);
        self.nodes.push(Node { set: set.unwrap_or(CHANCE), edges_end: self.edges.len() as u32 });
        self.nodes.len() as NodeId - 1
    }

    /// Gives each edge another end. `change` gets the node that it leaves, and its present end.
    pub fn redirect(&mut self, change: impl Fn(NodeId, NodeId) -> NodeId) {
        for (before, pair) in (0..).zip(self.nodes.windows(2)) {
            for edge in &mut self.edges[pair[0].edges_end as usize..pair[1].edges_end as usize] {
                edge.to = change(before + 1, edge.to);
            }
        }
    }

    /// Lists all nodes but `END`, each after those that it leads to.
    pub fn inner_nodes(&self) -> Range<NodeId> {
        1..self.nodes.len() as NodeId
    }

    /// The count includes `END`.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The length of a `Profile`.
    pub fn move_count(&self) -> usize {
        self.sets.last().map_or(0, |set| set.moves().end)
    }

    pub fn sets(&self) -> &[InformationSet] {
        &self.sets
    }

    #[inline]
    pub fn set(&self, set: SetId) -> &InformationSet {
        &self.sets[set as usize]
    }

    #[inline]
    pub fn player(&self, set: SetId) -> usize {
        self.set(set).player as usize
    }

    /// The places of the set's moves in a `Profile`.
    #[inline]
    pub fn moves(&self, set: SetId) -> Range<usize> {
        self.set(set).moves()
    }

    #[inline]
    pub fn place(&self, set: SetId, index: usize) -> usize {
        self.set(set).first_move as usize + index
    }

    #[inline]
    pub fn set_at(&self, node: NodeId) -> Option<&InformationSet> {
        self.set_of(node).map(|set| self.set(set))
    }

    #[inline]
    pub fn player_at(&self, node: NodeId) -> Option<usize> {
        self.set_of(node).map(|set| self.player(set))
    }

    /// Says of each node whether several edges lead to it.
    pub fn merged_nodes(&self) -> Vec<bool> {
        let mut is_entered = vec![false; self.node_count()];
        let mut is_merged = is_entered.clone();
        for edge in &self.edges {
            is_merged[edge.to as usize] =
                std::mem::replace(&mut is_entered[edge.to as usize], true);
        }
        is_merged
    }

    /// A draw of chance has no set, and nor has `END`.
    #[inline]
    pub fn set_of(&self, node: NodeId) -> Option<SetId> {
        Some(self.nodes[node as usize].set).filter(|&set| set != CHANCE)
    }

    #[inline]
    pub fn edges(&self, node: NodeId) -> &[Edge] {
        let start = node.checked_sub(1).map_or(0, |before| self.nodes[before as usize].edges_end);
        &self.edges[start as usize..self.nodes[node as usize].edges_end as usize]
    }
}

impl SequentialGame {
    #[inline]
    pub fn step(&self, edge: Edge) -> &Step {
        &self.steps[edge.step as usize]
    }

    /// Adds what `edge` pays each player to `payoffs`.
    pub fn plus_payment(&self, edge: Edge, mut payoffs: Vec<Rational>) -> Vec<Rational> {
        payoffs.iter_mut().zip(&self.step(edge).payoffs).for_each(|(total, paid)| *total += paid);
        payoffs
    }

    pub fn paid_along(&self, path: &[Edge]) -> Vec<Rational> {
        path.iter()
            .fold(vec![Rational::ZERO; self.players], |paid, &edge| self.plus_payment(edge, paid))
    }

    /// The probability that play takes the edge at `index` of `node`, once it is there.
    #[inline]
    pub fn probability<'a>(
        &'a self,
        profile: &'a Profile,
        node: NodeId,
        index: usize,
    ) -> &'a Rational {
        match self.graph.set_of(node) {
            Some(set) => &profile[self.graph.place(set, index)],
            None => &self.step(self.graph.edges(node)[index]).probability,
        }
    }
}
