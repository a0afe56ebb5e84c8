//! The supports in which someone mixes and no move is dominated, given what the others play.
//!
//! The idea is that of Porter, Nudelman and Shoham (2008). A node requires some moves and allows
//! some more, and splits on whether one of those is used. A move goes when another earns at least
//! as much against everything allowed, and more against something that is sure to come up. Nor can
//! two moves be used together if a third always beats their mean, which keeps supports small where
//! payoffs are concave. The tree is walked once for each band of sizes, so that small supports come
//! first and little memory is needed.

use crate::solve::strategic::equilibrium::Support;
use std::ops::RangeInclusive;

use super::arena::Arena;
use crate::math::{Budget, Matrix, Rational, require_at_most};
use crate::solve::Solved;

/// How many moves a support has beyond one for each side.
const BANDS: [RangeInclusive<usize>; 4] = [1..=1, 2..=2, 3..=4, 5..=usize::MAX];
const MOST_MOVES: usize = 2_000;
/// Looking at one side of a node costs this much work, besides its comparisons.
const NODE_WORK: usize = 20;
/// Clashes cost the cube of a side's moves to find.
const MOST_CLASHING_MOVES: usize = 100;

pub struct Supports<'a> {
    arena: &'a Arena,
    /// These are the views, with the payoffs replaced by their ranks.
    ranks: Vec<Matrix<usize>>,
    /// Each move of each side cannot be mixed with the moves listed for it.
    clashes: Vec<Vec<Vec<usize>>>,
    band: usize,
    pending: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    required: Support,
    /// These are in rising order, and include the required ones.
    allowed: Support,
}

impl<'a> Supports<'a> {
    pub fn new(arena: &'a Arena, budget: &Budget) -> Solved<Self> {
        require_at_most(
            arena.shape().iter().sum::<usize>(),
            MOST_MOVES,
            "moves in a search for mixed equilibria",
        )?;
        let mut ranks = Vec::new();
        let mut clashes = Vec::new();
        for view in (0..arena.shape().len()).map(|side| arena.view(side)) {
            budget.check()?;
            let mut sorted: Vec<&Rational> = view.cells().iter().collect();
            sorted.sort_unstable();
            ranks.push(view.map(|payoff| sorted.partition_point(|&other| other < payoff)));
            clashes.push(clashes_in(view, budget)?);
        }
        Ok(Self { arena, ranks, clashes, band: 0, pending: vec![Node::root(arena)] })
    }

    pub fn is_finished(&self) -> bool {
        self.band == BANDS.len()
    }

    /// Up to `count` more supports of one band. It adds to `work`, and stops when that passes
    /// `allowance`.
    pub fn batch(
        &mut self,
        count: usize,
        work: &mut u64,
        allowance: u64,
        budget: &Budget,
    ) -> Solved<Vec<Support>> {
        let mut batch = Vec::new();
        let band = &BANDS[self.band];
        while batch.len() < count && *work <= allowance {
            let Some(mut node) = self.pending.pop() else {
                self.band += 1;
                self.pending.push(Node::root(self.arena));
                break;
            };
            if !self.settle(&mut node, band, work, budget)? {
                continue;
            }
            let open = |side: usize| node.allowed[side].len() - node.required[side].len();
            let Some(side) = (0..node.allowed.len())
                .filter(|&side| open(side) > 0)
                .max_by_key(|&side| open(side))
            else {
                batch.push(node.allowed);
                continue;
            };
            // Where moves are amounts, the least and the greatest decide most of what is dominated.
            let mut choices =
                node.allowed[side].iter().filter(|choice| !node.required[side].contains(choice));
            let choice =
                if open(side).is_multiple_of(2) { choices.next() } else { choices.next_back() };
            let choice = *choice.expect("the side has an open move");
            let mut without = node.clone();
            without.allowed[side].retain(|&other| other != choice);
            node.required[side].push(choice);
            node.allowed[side].retain(|other| !self.clashes[side][choice].contains(other));
            self.pending.extend([node, without]);
        }
        Ok(batch)
    }

    /// Removes dominated moves until none is left. Returns false if the node holds no support of
    /// this band.
    fn settle(
        &self,
        node: &mut Node,
        band: &RangeInclusive<usize>,
        work: &mut u64,
        budget: &Budget,
    ) -> Solved<bool> {
        let extra = |moves: &Support| {
            moves.iter().map(|moves| moves.len().saturating_sub(1)).sum::<usize>()
        };
        if extra(&node.required) == *band.end() {
            for (allowed, required) in node.allowed.iter_mut().zip(&node.required) {
                allowed.retain(|choice| required.is_empty() || required.contains(choice));
            }
        }
        let sides = node.allowed.len();
        let mut unchanged = 0;
        for side in (0..sides).cycle() {
            if extra(&node.allowed) < *band.start() {
                return Ok(false);
            }
            if unchanged == sides {
                break;
            }
            let before = (node.allowed[side].len(), node.required[side].len());
            let kept = self.undominated(node, side, work, budget)?;
            if kept.is_empty() || !node.required[side].iter().all(|choice| kept.contains(choice)) {
                return Ok(false);
            }
            if kept.len() == 1 {
                node.required[side].clone_from(&kept);
            }
            unchanged =
                if before == (kept.len(), node.required[side].len()) { unchanged + 1 } else { 0 };
            node.allowed[side] = kept;
        }
        Ok(true)
    }

    fn undominated(
        &self,
        node: &Node,
        side: usize,
        work: &mut u64,
        budget: &Budget,
    ) -> Solved<Vec<usize>> {
        let ranks = &self.ranks[side];
        let [possible, certain] =
            [&node.allowed, &node.required].map(|moves| self.arena.columns(side, moves));
        *work += (NODE_WORK
            + possible.len() * self.arena.degree() / 4
            + node.allowed[side].len() * ranks.rows()) as u64;
        let mut kept = Vec::with_capacity(node.allowed[side].len());
        for &choice in &node.allowed[side] {
            budget.check()?;
            let own = ranks.row(choice);
            let dominates = |other: &[usize]| {
                let is_better = |&column: &usize| other[column] > own[column];
                possible.iter().all(|&column| other[column] >= own[column])
                    && (certain.iter().any(is_better) || possible.iter().all(is_better))
            };
            if !(0..ranks.rows()).any(|other| other != choice && dominates(ranks.row(other))) {
                kept.push(choice);
            }
        }
        Ok(kept)
    }
}

fn clashes_in(view: &Matrix, budget: &Budget) -> Solved<Vec<Vec<usize>>> {
    let mut clashes = vec![Vec::new(); view.rows()];
    for first in (0..view.rows()).filter(|_| view.rows() <= MOST_CLASHING_MOVES) {
        for second in 0..first {
            budget.check()?;
            let beats_mean = |third: usize| {
                let mut cells = view.row(first).iter().zip(view.row(second)).zip(view.row(third));
                cells.all(|((first, second), third)| third + third > first + second)
            };
            // Where moves are amounts, the one halfway is the likeliest.
            let halfway = first.midpoint(second);
            if (halfway..view.rows()).chain(0..halfway).any(beats_mean) {
                clashes[first].push(second);
                clashes[second].push(first);
            }
        }
    }
    Ok(clashes)
}

impl Node {
    fn root(arena: &Arena) -> Self {
        let allowed = arena.shape().iter().map(|&moves| (0..moves).collect()).collect();
        Self { required: vec![Vec::new(); arena.shape().len()], allowed }
    }
}
