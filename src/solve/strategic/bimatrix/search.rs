//! Every extreme equilibrium, by branching on which polytope carries each label.
//!
//! This follows the idea of Audet, Hansen, Jaumard and Savard (2001). A node is a face of each
//! polytope. It splits on an open label: either that move is a best response, or it is strictly
//! worse and unplayed, so no equilibrium is met twice. Before a split, a label that one face cannot
//! carry is forced on the other, which removes the moves that are dominated given the choices so
//! far. When no label is open, all pairs of vertices of the two faces are equilibria.
//!
//! Working on faces rather than bases makes ties cheap, and a face of few dimensions settles most
//! labels at once, so oblong games are cheap too. The worst case is exponential, as the answer is.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::super::equilibrium::{admit_equilibria, equilibria_sought};
use super::polytopes::{Pair, Polytopes, all_pairs, enough_corners};
use crate::math::parallel::prelude::*;
use crate::math::polytope::{BitSet, Face, vertices};
use crate::math::{Budget, Stop};
use crate::solve::Solved;

/// This many subtrees keep the threads busy, however unequal they are.
const SUBTREES: usize = 256;
/// The roots of those subtrees may take one part in this many of the memory.
const FRONTIER_PART: usize = 64;
const NODES_PER_REPORT: u64 = 64;

/// All the extreme equilibria, in no particular order.
pub fn all(polytopes: &Polytopes, budget: &Budget) -> Solved<Vec<Pair>> {
    let search = Search::new(polytopes, usize::MAX, budget);
    let root = Node::root(polytopes);
    let mut blocks = Vec::new();
    let subtrees = SUBTREES.min(budget.memory_allowance() / FRONTIER_PART / root.bytes());
    let mut frontier = VecDeque::from([root]);
    while frontier.len() < subtrees
        && let Some(node) = frontier.pop_front()
    {
        frontier.extend(search.expand(node, &mut blocks)?.into_iter().flatten());
    }
    let deeper = frontier.into_par_iter().with_max_len(1).map(|node| search.explore(node));
    blocks.extend(deeper.collect::<Solved<Vec<_>>>()?.into_iter().flatten());
    let blocks = blocks.par_iter().with_min_len(polytopes.least_share());
    let pairs = blocks.map(|block| block.pairs(polytopes, usize::MAX, budget));
    Ok(pairs.collect::<Solved<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The first `most` extreme equilibria that one thread comes to.
pub fn first(polytopes: &Polytopes, most: usize, budget: &Budget) -> Solved<Vec<Pair>> {
    let mut pairs = Vec::new();
    for block in Search::new(polytopes, most, budget).explore(Node::root(polytopes))? {
        pairs.extend(block.pairs(polytopes, most - pairs.len(), budget)?);
    }
    Ok(pairs)
}

/// Vertices of each polytope, any two of which make an equilibrium.
struct Block([Vec<BitSet>; 2]);

impl Block {
    fn size(&self) -> usize {
        self.0[0].len().saturating_mul(self.0[1].len())
    }

    fn pairs(&self, polytopes: &Polytopes, most: usize, budget: &Budget) -> Solved<Vec<Pair>> {
        let mixes = |player: usize| polytopes.mixes(player, &self.0[player], budget);
        all_pairs(&mixes(0)?, &mixes(1)?, most, budget)
    }
}

struct Search<'a> {
    polytopes: &'a Polytopes,
    most: usize,

    budget: &'a Budget,
    found: AtomicUsize,
    nodes: AtomicU64,
}

impl<'a> Search<'a> {
    fn new(polytopes: &'a Polytopes, most: usize, budget: &'a Budget) -> Self {
        Self { polytopes, most, budget, found: 0.into(), nodes: 0.into() }
    }

    fn explore(&self, start: Node) -> Solved<Vec<Block>> {
        let mut bytes = start.bytes();
        let mut blocks = Vec::new();
        let mut stack = vec![start];
        while let Some(node) = stack.pop() {
            let found = self.found.load(Relaxed);
            admit_equilibria(found.min(self.most), self.polytopes.labels(), self.budget)?;
            if found >= self.most {
                break;
            }
            bytes -= node.bytes();
            for child in self.expand(node, &mut blocks)?.into_iter().flatten() {
                bytes += child.bytes();
                stack.push(child);
            }
            self.budget.afford("the search for equilibria", bytes)?;
        }
        Ok(blocks)
    }

    /// Splits a node in two, the more promising case last, or adds its equilibria to `blocks`.
    fn expand(&self, mut node: Node, blocks: &mut Vec<Block>) -> Solved<Option<[Node; 2]>> {
        let done = self.nodes.fetch_add(1, Relaxed);
        if done.is_multiple_of(NODES_PER_REPORT) {
            self.budget.report("cases", done, None)?;
        }
        if !node.settle(self.budget)? {
            return Ok(None);
        }
        if let Some(label) = node.label_to_split() {
            return Ok(Some(node.split(label, self.polytopes.owner(label))));
        }
        let missing = equilibria_sought(
            self.most - self.found.load(Relaxed),
            self.polytopes.labels(),
            self.budget,
        );
        let block = node.block(self.polytopes, missing, self.budget)?;
        let found = self.found.fetch_add(block.size(), Relaxed) + block.size();
        admit_equilibria(found.min(self.most), self.polytopes.labels(), self.budget)?;
        if block.size() > 0 {
            blocks.push(block);
        }
        Ok(None)
    }
}

#[derive(Clone)]
struct Node {
    faces: [Face; 2],
    /// Points of each face that carry one of these labels belong to another node.
    avoided: [BitSet; 2],
    /// The labels that neither face is known to carry throughout.
    open: BitSet,
    /// Each face must yet be narrowed by these labels. A settled face has `None`.
    due: [Option<Vec<usize>>; 2],
}

impl Node {
    fn root(polytopes: &Polytopes) -> Self {
        let labels = polytopes.labels();
        Self {
            faces: [0, 1].map(|player| Face::new(polytopes.origin(player))),
            avoided: [BitSet::new(labels), BitSet::new(labels)],
            open: BitSet::of(labels, 0..labels),
            due: [Some(Vec::new()), Some(Vec::new())],
        }
    }

    fn bytes(&self) -> usize {
        self.faces.iter().map(Face::bytes).sum()
    }

    /// Narrows the faces until either could carry each open label. False if no equilibrium is left.
    fn settle(&mut self, budget: &Budget) -> Result<bool, Stop> {
        while let Some(player) = self.due.iter().position(Option::is_some) {
            let face = &mut self.faces[player];
            if !face.narrow(self.due[player].take().unwrap_or_default(), budget)?
                || face.tight().intersects(&self.avoided[player])
            {
                return Ok(false);
            }
            self.open.subtract(face.tight());
            for label in face.never_zero(&self.open, budget)? {
                self.open.remove(label);
                self.due[1 - player].get_or_insert_default().push(label);
            }
        }
        Ok(true)
    }

    /// The open label that the smallest share of known vertices carry, so that both cases are
    /// narrow.
    fn label_to_split(&self) -> Option<usize> {
        let [first, second] = self.faces.each_ref().map(Face::landmarks);
        let carrying =
            |known: &[BitSet], label| known.iter().filter(|vertex| vertex.contains(label)).count();
        let shares = |&label: &usize| {
            carrying(first, label) * (second.len() + 2)
                + carrying(second, label) * (first.len() + 2)
        };
        self.open.iter().min_by_key(shares)
    }

    /// The equilibria of a node without open labels. It stops once it has `most` or more.
    fn block(&self, polytopes: &Polytopes, most: usize, budget: &Budget) -> Solved<Block> {
        let corners = |player: usize, most| {
            let wanted = |vertex: &BitSet| {
                !vertex.intersects(&self.avoided[player]) && !polytopes.is_origin(player, vertex)
            };
            vertices(&self.faces[player], most, wanted, budget)
        };
        enough_corners(most, corners).map(Block)
    }

    fn split(mut self, label: usize, owner: usize) -> [Self; 2] {
        let mut unplayed = self.clone();
        unplayed.due[owner] = Some(vec![label]);
        unplayed.avoided[1 - owner].insert(label);
        self.due[1 - owner] = Some(vec![label]);
        [unplayed, self]
    }
}
