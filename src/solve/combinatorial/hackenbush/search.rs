//! The options of a block that no rule covers, tried one at a time.

use super::graph::Graph;
use crate::math::Budget;
use crate::model::combinatorial::Side;
use crate::solve::Solved;
use crate::solve::combinatorial::forms::{Form, Forms};

enum Move {
    /// Cuts the edge at this place. A green one is an option of both sides.
    Cut(usize),
    /// A side turns this vertex's load into one of its options.
    InLoad(Side, usize, Form),
}

/// The option in hand and its folding take some times the size of the block.
const COPIES_OF_BLOCK: usize = 5;

pub struct Search {
    block: Graph,
    untried: Vec<Move>,
    /// The values of Left's and Right's options so far.
    options: [Vec<Form>; 2],
    /// The memory that it needs while it is open.
    pub bytes: usize,
}

impl Search {
    pub fn new(block: Graph) -> Solved<Self> {
        let is_first_copy =
            |&place: &usize| place == 0 || block.edges[place - 1] != block.edges[place];
        let mut untried: Vec<Move> =
            (0..block.edges.len()).filter(is_first_copy).map(Move::Cut).collect();
        let mut bytes = COPIES_OF_BLOCK * block.bytes();
        for (vertex, load) in block.loads.iter().enumerate() {
            for (side, options) in Side::BOTH.into_iter().zip(load.options()?) {
                bytes += options.iter().map(Form::own_bytes).sum::<usize>();
                untried.extend(
                    options.into_iter().rev().map(|option| Move::InLoad(side, vertex, option)),
                );
            }
        }
        Ok(Self { block, untried, options: Default::default(), bytes })
    }

    /// The graph after the next move. The caller passes its value to `record`.
    pub fn next_option(&self) -> Option<Graph> {
        let next = self.untried.last()?;
        let mut graph = self.block.clone();
        match next {
            Move::Cut(place) => _ = graph.edges.remove(*place),
            Move::InLoad(_, vertex, option) => graph.loads[*vertex] = option.clone(),
        }
        Some(graph)
    }

    pub fn record(&mut self, value: &Form) {
        let Some(tried) = self.untried.pop() else { return };
        for side in Side::BOTH {
            let is_allowed = match tried {
                Move::Cut(place) => self.block.edges[place].colour.is_cut_by(side),
                Move::InLoad(mover, ..) => mover == side,
            };
            if is_allowed {
                self.options[side].push(value.clone());
            }
        }
    }

    /// The block and its value, once no move is left.
    pub fn finish(self, forms: &mut Forms, budget: &Budget) -> Solved<(Graph, Form)> {
        Ok((self.block, forms.canonical(self.options, budget)?))
    }
}
