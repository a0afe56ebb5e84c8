//! A block laid out for many quick passes. Its exits are leaves, and all players' moves share one
//! numbering.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::math::Budget;
use crate::solve::Solved;
use crate::solve::sequential::sequence_form::EMPTY;
use crate::solve::sequential::subgame_perfect::stage::StageGame;
use crate::solve::sequential::walk::{Visit, Walk};

pub const ROOT: usize = 0;

pub struct BlockTree {
    pub nodes: Vec<Node>,
    /// The choices are in the order of `StageGame::decisions`.
    pub choices: Vec<Choice>,
    /// This maps each move to its choice.
    pub choice_of: Vec<usize>,
    /// This maps each exit to its node.
    pub leaves: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum NodeKind {
    Exit(u32),
    Draw,
    Choice(u32),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: NodeKind,
    first_child: u32,
    child_count: u32,
}

/// An information set.
pub struct Choice {
    pub player: usize,
    pub moves: Range<usize>,
    /// This is the player's last move before the choice.
    pub parent: Option<usize>,
}

impl Node {
    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.child_count) as usize
    }
}

impl BlockTree {
    pub fn new(stage: &StageGame, budget: &Budget) -> Solved<Self> {
        let leaf = |exit: usize| Node {
            kind: NodeKind::Exit(exit as u32),
            first_child: 0,
            child_count: 0,
        };
        let mut tree = Self {
            nodes: vec![leaf(0)],
            choices: Vec::new(),
            choice_of: Vec::new(),
            leaves: Vec::new(),
        };
        let mut choice_at = FxHashMap::default();
        for (player, decision) in stage.decisions() {
            let first = tree.choice_of.len();
            let sequences = decision.sequences();
            let parent = (decision.parent != EMPTY)
                .then(|| first + decision.parent as usize - sequences.start);
            choice_at.insert(decision.set, tree.choices.len() as u32);
            tree.choice_of.resize(first + sequences.len(), tree.choices.len());
            tree.choices.push(Choice { player, moves: first..first + sequences.len(), parent });
        }

        let graph = &stage.game.graph;
        // An open node's state is the place of its first child.
        let mut walk: Walk<usize> = Walk::default();
        let enter = |nodes: &mut Vec<Node>, walk: &mut Walk<usize>, place: usize, node| {
            let kind =
                graph.set_of(node).map_or(NodeKind::Draw, |set| NodeKind::Choice(choice_at[&set]));
            let first = nodes.len();
            let count = graph.edges(node).len();
            nodes[place] = Node { kind, first_child: first as u32, child_count: count as u32 };
            nodes.resize(first + count, leaf(0));
            walk.enter(node, first);
        };
        enter(&mut tree.nodes, &mut walk, ROOT, stage.blocks.root(stage.block));
        while let Some(visit) = walk.advance(graph) {
            budget.check()?;
            let Visit::Edge { index, edge, state: &first, .. } = visit else { continue };
            if stage.blocks.is_exit(edge.to) {
                tree.nodes[first + index] = leaf(tree.leaves.len());
                tree.leaves.push(first + index);
            } else {
                enter(&mut tree.nodes, &mut walk, first + index, edge.to);
            }
        }
        Ok(tree)
    }
}
