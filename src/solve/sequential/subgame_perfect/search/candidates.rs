//! The moves that an equilibrium may still make at each choice, if its player's own moves lead
//! there.

use super::tree::{BlockTree, NodeKind, ROOT};

pub struct Candidates<'a> {
    tree: &'a BlockTree,
    allowed: Vec<bool>,
    /// Each choice has this many candidates, and never none.
    counts: Vec<usize>,
    removed: Vec<usize>,
}

impl<'a> Candidates<'a> {
    pub fn new(tree: &'a BlockTree) -> Self {
        let counts = tree.choices.iter().map(|choice| choice.moves.len()).collect();
        Self { tree, allowed: vec![true; tree.choice_of.len()], counts, removed: Vec::new() }
    }

    #[inline]
    pub fn allows(&self, candidate: usize) -> bool {
        self.allowed[candidate]
    }

    #[inline]
    pub fn count(&self, choice: usize) -> usize {
        self.counts[choice]
    }

    /// Lists the children of a node of `choice` that its candidates lead to.
    #[inline]
    pub fn children(&self, node: usize, choice: usize) -> impl Iterator<Item = usize> {
        let allowed = &self.allowed[self.tree.choices[choice].moves.clone()];
        self.tree.nodes[node]
            .children()
            .zip(allowed)
            .filter(|(_, allowed)| **allowed)
            .map(|(child, _)| child)
    }

    /// The mark grows with each move that is removed.
    pub fn mark(&self) -> usize {
        self.removed.len()
    }

    pub fn restore(&mut self, mark: usize) {
        for candidate in self.removed.drain(mark..) {
            self.allowed[candidate] = true;
            self.counts[self.tree.choice_of[candidate]] += 1;
        }
    }

    /// Removes the other moves of its choice.
    pub fn fix(&mut self, kept: usize) {
        for other in self.tree.choices[self.tree.choice_of[kept]]
            .moves
            .clone()
            .filter(|&other| other != kept)
        {
            self.forbid(other);
        }
    }

    /// A choice keeps its last candidate, and the move before it goes instead. The result is false
    /// if there is no such move.
    pub fn forbid(&mut self, mut candidate: usize) -> bool {
        while self.allowed[candidate] {
            let choice = self.tree.choice_of[candidate];
            if self.counts[choice] > 1 {
                self.allowed[candidate] = false;
                self.counts[choice] -= 1;
                self.removed.push(candidate);
            } else if let Some(parent) = self.tree.choices[choice].parent {
                candidate = parent;
            } else {
                return false;
            }
        }
        true
    }

    /// Gives the index of the first candidate at each choice.
    pub fn first_moves(&self) -> Vec<u32> {
        let unwanted =
            |moves: &[bool]| moves.iter().take_while(|&&allowed| !allowed).count() as u32;
        self.tree
            .choices
            .iter()
            .map(|choice| unwanted(&self.allowed[choice.moves.clone()]))
            .collect()
    }

    /// Follows play as far as it is settled, to the open choices and the exits that it reaches.
    pub fn follow_play(&self) -> (Vec<usize>, Vec<usize>) {
        let mut open = Vec::new();
        let mut exits = Vec::new();
        let mut waiting = vec![ROOT];
        while let Some(node) = waiting.pop() {
            match self.tree.nodes[node].kind {
                NodeKind::Exit(exit) => exits.push(exit as usize),
                NodeKind::Draw => waiting.extend(self.tree.nodes[node].children()),
                NodeKind::Choice(choice) if self.count(choice as usize) > 1 => {
                    open.push(choice as usize)
                }
                NodeKind::Choice(choice) => waiting.extend(self.children(node, choice as usize)),
            }
        }
        (open, exits)
    }
}
