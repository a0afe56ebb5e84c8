//! Cuts a game into blocks: a subgame's root and the nodes below it, down to the next roots or
//! `END`.
//!
//! A node starts a subgame unless the edge into it lies on the way between two nodes of one
//! information set. Those ways never pass through a merged node, so they run in a tree, and
//! union-find contracts each edge on them once. The groups that are left are the blocks. The time
//! is all but linear in the graph.

use std::mem::replace;
use std::ops::Range;

use crate::math::Budget;
use crate::model::sequential::{END, NodeId, SequentialGame};
use crate::solve::Solved;

const NO_BLOCK: u32 = u32::MAX;
const BLOCKS_PER_REPORT: usize = 1024;

/// Blocks are numbered from the endings up, level by level, so the root's block is the last. A game
/// without choices or draws has none.
pub struct Blocks {
    /// This maps each root to its block, and every other node to `NO_BLOCK`.
    rooted: Vec<u32>,
    /// The nodes are stored block after block, and `block_bounds` cuts them into blocks.
    nodes: Vec<NodeId>,
    block_bounds: Vec<u32>,
    /// These bounds cut the blocks into levels.
    level_bounds: Vec<u32>,
}

impl Blocks {
    pub fn new(game: &SequentialGame, budget: &Budget) -> Solved<Self> {
        let graph = &game.graph;
        let roots = block_roots(game, budget)?;
        let is_root = |node: NodeId| roots[node as usize] == node;

        // A node's height is the most blocks on a path from it, less one.
        let mut heights = vec![0u32; graph.node_count()];
        for node in graph.inner_nodes() {
            budget.check()?;
            let below = graph.edges(node).iter().filter(|edge| edge.to != END);
            let height =
                below.map(|edge| heights[edge.to as usize] + u32::from(is_root(edge.to))).max();
            heights[node as usize] = height.unwrap_or(0);
        }
        let by_height = graph.inner_nodes().filter(|&node| is_root(node));
        let (ordered_roots, level_bounds) =
            grouped(by_height, |root| heights[root as usize], budget)?;

        let mut rooted = heights;
        rooted.fill(NO_BLOCK);
        for (block, root) in ordered_roots.into_iter().enumerate() {
            rooted[root as usize] = block as u32;
        }
        let block_of = |node: NodeId| rooted[roots[node as usize] as usize];
        let (nodes, block_bounds) = grouped(graph.inner_nodes().rev(), block_of, budget)?;
        Ok(Self { rooted, nodes, block_bounds, level_bounds })
    }

    pub fn count(&self) -> usize {
        self.block_bounds.len() - 1
    }

    /// Reports progress now and then, for a loop that has come to `block`.
    #[inline]
    pub fn report(&self, block: usize, budget: &Budget) -> Solved<()> {
        if block.is_multiple_of(BLOCKS_PER_REPORT) {
            budget.report("subgames", block as u64, Some(self.count() as u64))?;
        }
        Ok(())
    }

    /// The blocks of one level lead only to those of earlier levels, so they can be solved in
    /// parallel.
    pub fn levels(&self) -> impl Iterator<Item = Range<usize>> {
        self.level_bounds.windows(2).map(|bounds| bounds[0] as usize..bounds[1] as usize)
    }

    /// A block's nodes form a tree. Each comes before those that it leads to, so the root is first.
    #[inline]
    pub fn nodes(&self, block: usize) -> &[NodeId] {
        &self.nodes[self.block_bounds[block] as usize..self.block_bounds[block + 1] as usize]
    }

    #[inline]
    pub fn root(&self, block: usize) -> NodeId {
        self.nodes(block)[0]
    }

    /// A node that starts no subgame is the root of no block, and nor is `END`.
    #[inline]
    pub fn rooted_at(&self, node: NodeId) -> Option<usize> {
        let block = self.rooted[node as usize];
        (block != NO_BLOCK).then_some(block as usize)
    }

    /// Says whether an edge that leads to `node` leaves its block.
    #[inline]
    pub fn is_exit(&self, node: NodeId) -> bool {
        node == END || self.rooted_at(node).is_some()
    }
}

/// Finds the root of each node's block.
fn block_roots(game: &SequentialGame, budget: &Budget) -> Solved<Vec<NodeId>> {
    let graph = &game.graph;
    // A merged node keeps any one of its parents, and the root is its own.
    let mut parents = vec![game.entry.to; graph.node_count()];
    for node in graph.inner_nodes() {
        budget.check()?;
        graph.edges(node).iter().for_each(|edge| parents[edge.to as usize] = node);
    }
    let mut links: Vec<NodeId> = (0..graph.node_count() as NodeId).collect();
    let mut latest = vec![END; graph.sets().len()];
    for node in graph.inner_nodes() {
        budget.check()?;
        let Some(set) = graph.set_of(node) else { continue };
        let mate = replace(&mut latest[set as usize], node);
        if mate == END {
            continue;
        }
        let mut tops = [node, mate].map(|start| top_of(&mut links, start));
        while tops[0] != tops[1] {
            // The earlier node cannot be above the later one, so the way between them leads up from
            // it.
            let (lower, upper) = (tops[0].min(tops[1]), tops[0].max(tops[1]));
            links[lower as usize] = parents[lower as usize];
            tops = [top_of(&mut links, lower), upper];
        }
    }
    for node in graph.inner_nodes().rev() {
        links[node as usize] = links[links[node as usize] as usize];
    }
    Ok(links)
}

/// Follows the links to their end, and halves the way for the next search.
fn top_of(links: &mut [NodeId], mut node: NodeId) -> NodeId {
    while links[node as usize] != node {
        links[node as usize] = links[links[node as usize] as usize];
        node = links[node as usize];
    }
    node
}

/// Sorts the nodes by group with a stable counting sort, and also gives the bounds of the groups.
fn grouped(
    nodes: impl Iterator<Item = NodeId> + Clone,
    group_of: impl Fn(NodeId) -> u32,
    budget: &Budget,
) -> Solved<(Vec<NodeId>, Vec<u32>)> {
    // The entry after a group's own holds first its size, then its next free place, and so at last
    // its end.
    let mut bounds = vec![0u32];
    for node in nodes.clone() {
        budget.check()?;
        let after = group_of(node) as usize + 1;
        bounds.resize(bounds.len().max(after + 1), 0);
        bounds[after] += 1;
    }
    let total = bounds.iter_mut().fold(0, |start, size| start + replace(size, start));
    let mut sorted = vec![END; total as usize];
    for node in nodes {
        budget.check()?;
        let free = &mut bounds[group_of(node) as usize + 1];
        sorted[*free as usize] = node;
        *free += 1;
    }
    Ok((sorted, bounds))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::sequential::samples::{self, starts_subgame};

    fn blocks_of(game: &SequentialGame) -> Blocks {
        Blocks::new(game, &Budget::default()).unwrap()
    }

    #[test]
    fn the_roots_are_the_nodes_that_start_subgames() {
        for game in samples::varied_games(4, 400).chain(samples::forgetful_games(4, 200)) {
            let blocks = blocks_of(&game);
            for node in game.graph.inner_nodes() {
                let root = blocks.rooted_at(node).map(|block| blocks.root(block));
                assert_eq!(root, starts_subgame(&game, node).then_some(node));
            }
        }
    }

    #[test]
    fn blocks_share_out_the_nodes_and_lead_to_earlier_levels() {
        for game in samples::varied_games(5, 400) {
            let blocks = blocks_of(&game);
            assert!(blocks.levels().flatten().eq(0..blocks.count()));
            assert_eq!(blocks.rooted_at(game.entry.to), blocks.count().checked_sub(1));
            let mut all_nodes = Vec::new();
            for (first, block) in
                blocks.levels().flat_map(|level| level.clone().map(move |at| (level.start, at)))
            {
                let mut expected = vec![blocks.root(block)];
                for &node in blocks.nodes(block) {
                    assert!(expected.contains(&node));
                    let targets = game.graph.edges(node).iter().map(|edge| edge.to);
                    assert!(
                        targets
                            .clone()
                            .filter_map(|to| blocks.rooted_at(to))
                            .all(|next| next < first)
                    );
                    expected.extend(targets.filter(|&to| !blocks.is_exit(to)));
                }
                assert_eq!(expected.len(), blocks.nodes(block).len());
                all_nodes.extend(expected);
            }
            all_nodes.sort_unstable();
            assert!(all_nodes.into_iter().eq(game.graph.inner_nodes()));
        }
    }

    #[test]
    fn poker_is_one_block_and_goofspiel_is_many() {
        assert_eq!(blocks_of(&samples::leduc()).count(), 1);
        // In the last round nothing is hidden, so the draw and both bids each start a subgame.
        let widths: Vec<usize> =
            blocks_of(&samples::goofspiel(3, true)).levels().map(|level| level.len()).collect();
        assert_eq!(widths, [27, 27, 27, 54, 27, 3, 1]);
    }
}
