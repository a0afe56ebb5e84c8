//! Hackenbush on any graph, with loops and parallel edges.
//!
//! A graph is folded up block by block. Rules give the blocks of all-green graphs and of blue-red
//! trees, with one step of arithmetic for each edge. Any other block is searched, each of its
//! options being folded in turn, which takes time exponential in the size of the block.

mod blocks;
mod graph;
mod search;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use crate::math::Budget;
use crate::model::combinatorial::{Edge, Side};
use crate::solve::Solved;
use crate::solve::combinatorial::forms::{Form, Forms};
use blocks::{Blocks, renumbered};
use graph::{Folding, Graph};
use search::Search;

/// What the allocator and the table add to a remembered block.
const BYTES_PER_ENTRY: usize = 160;

/// The edges that are connected to the ground, sorted.
pub fn grounded(edges: &[Edge]) -> Vec<Edge> {
    let (edges, names) = renumbered(edges, 0);
    let mut standing = Blocks::new(&edges, names.len()).into_edges();
    for edge in &mut standing {
        (edge.from, edge.to) = (names[edge.from as usize], names[edge.to as usize]);
    }
    standing.sort_unstable();
    standing
}

/// Each distinct edge that `side` may cut, with the edges that then still stand.
pub fn options(edges: &[Edge], side: Side) -> Vec<(Edge, Vec<Edge>)> {
    let edges = grounded(edges);
    let is_first_copy = |place: usize| place == 0 || edges[place - 1] != edges[place];
    (0..edges.len())
        .filter(|&place| is_first_copy(place) && edges[place].colour.is_cut_by(side))
        .map(|place| (edges[place], grounded(&[&edges[..place], &edges[place + 1..]].concat())))
        .collect()
}

/// The values of the blocks that were searched. When they outgrow the allowance, the call fails
/// and they are forgotten.
#[derive(Default)]
pub struct Hackenbush {
    values: FxHashMap<Graph, Form>,
    bytes: usize,
}

impl Hackenbush {
    pub fn value(&mut self, edges: &[Edge], forms: &mut Forms, budget: &Budget) -> Solved<Form> {
        let mut folding = Folding::new(Graph::new(edges));
        // Each open search goes with the folding that waits for its block.
        let mut open: Vec<(Search, Folding)> = Vec::new();
        let mut open_bytes = 0;
        loop {
            budget.check()?;
            let (mut search, mut waiting) = if let Some(block) = folding.take_block() {
                if let Some(value) =
                    block.value_by_rule().or_else(|| self.values.get(&block).cloned())
                {
                    folding.hang(&value, forms, budget)?;
                    continue;
                }
                let search = Search::new(block)?;
                open_bytes += search.bytes;
                budget
                    .afford("the search of this drawing", self.bytes + open_bytes)
                    .inspect_err(|_| *self = Self::default())?;
                budget.report("positions", self.values.len() as u64, None)?;
                (search, folding)
            } else {
                let Some((mut search, waiting)) = open.pop() else { return Ok(folding.value()) };
                search.record(&folding.value());
                (search, waiting)
            };
            folding = if let Some(option) = self.next_unknown_option(&mut search, budget)? {
                open.push((search, waiting));
                Folding::new(option)
            } else {
                open_bytes -= search.bytes;
                let (block, value) = search.finish(forms, budget)?;
                waiting.hang(&value, forms, budget)?;
                self.bytes += block.bytes() + value.own_bytes() + BYTES_PER_ENTRY;
                self.values.insert(block, value);
                waiting
            };
        }
    }

    /// Most options of a dense block are blocks too, and are found without being taken apart.
    fn next_unknown_option(&self, search: &mut Search, budget: &Budget) -> Solved<Option<Graph>> {
        while let Some(option) = search.next_option() {
            budget.check()?;
            match self.values.get(&option) {
                Some(value) => search.record(value),
                None => return Ok(Some(option)),
            }
        }
        Ok(None)
    }
}
