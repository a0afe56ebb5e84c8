//! Tells apart the blocks that need no sequence form.

use crate::model::sequential::{Edge, Graph, InformationSet, NodeId};
use crate::solve::sequential::subgames::Blocks;

pub enum Shape<'a> {
    Draw(&'a [Edge]),
    Choice(&'a InformationSet, &'a [Edge]),
    Together(Together<'a>),
    Hidden,
}

/// Both players choose at once: a matrix game with a row for each move of the first player.
pub struct Together<'a> {
    graph: &'a Graph,
    root: NodeId,
    rows_are_at_root: bool,
    /// There is one set for each player.
    pub sets: [&'a InformationSet; 2],
}

impl<'a> Shape<'a> {
    #[inline]
    pub fn of(graph: &'a Graph, blocks: &Blocks, block: usize) -> Self {
        let root = blocks.root(block);
        let others = &blocks.nodes(block)[1..];
        let edges = graph.edges(root);
        let Some(set) = graph.set_at(root) else {
            return if others.is_empty() { Self::Draw(edges) } else { Self::Hidden };
        };
        if others.is_empty() {
            return Self::Choice(set, edges);
        }
        let Some(reply) = graph.set_of(others[0]) else { return Self::Hidden };
        let is_matrix = others.len() == edges.len()
            && graph.set(reply).player != set.player
            && edges.iter().all(|edge| graph.set_of(edge.to) == Some(reply));
        if !is_matrix {
            return Self::Hidden;
        }
        let rows_are_at_root = set.player == 0;
        let sets = if rows_are_at_root { [set, graph.set(reply)] } else { [graph.set(reply), set] };
        Self::Together(Together { graph, root, rows_are_at_root, sets })
    }
}

impl Together<'_> {
    /// Gives the numbers of rows and of columns.
    #[inline]
    pub fn size(&self) -> [usize; 2] {
        self.sets.map(|set| set.moves().len())
    }

    /// Gives the two edges that a cell stands for. The second leaves the block.
    #[inline]
    pub fn path(&self, row: usize, column: usize) -> [Edge; 2] {
        let (earlier, later) = if self.rows_are_at_root { (row, column) } else { (column, row) };
        let first = self.graph.edges(self.root)[earlier];
        [first, self.graph.edges(first.to)[later]]
    }
}
