//! Graphs whose vertices carry values, and how one is taken apart into blocks.
//!
//! By the colon principle, whatever hangs from a single vertex matters only through its value. So
//! it is replaced by that value, the vertex's *load*, in which either side may move until the
//! vertex falls.

use super::blocks::{Blocks, renumbered};
use crate::math::{Budget, Integer, Rational};
use crate::model::combinatorial::{Colour, Edge, Side};
use crate::solve::Solved;
use crate::solve::combinatorial::forms::{Form, Forms};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Graph {
    /// The edges are sorted.
    pub edges: Vec<Edge>,
    /// Each vertex has a load, and the ground's is 0.
    pub loads: Vec<Form>,
}

impl Graph {
    pub fn new(edges: &[Edge]) -> Self {
        let (edges, names) = renumbered(edges, 0);
        Self { edges, loads: vec![Form::zero(); names.len()] }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + size_of_val(&self.loads[..])
    }

    /// The value of a single block, where a rule gives it.
    pub fn value_by_rule(&self) -> Option<Form> {
        let colour = self.edges.first()?.colour;
        if self.edges.iter().any(|edge| edge.colour != colour) {
            return None;
        }
        match (colour, &self.edges[..]) {
            (Colour::Green, [bridge]) if bridge.to != 0 => {
                Some(Form::from_nimber(self.loads[1].as_nimber()? + 1))
            }
            (Colour::Green, edges) => {
                // The fusion principle draws every vertex into the ground, and each edge becomes a
                // loop.
                let loops = Integer::from(edges.len() % 2);
                self.loads
                    .iter()
                    .try_fold(loops, |sum, load| Some(sum ^ load.as_nimber()?))
                    .map(Form::from_nimber)
            }
            (_, [edge]) => self.loads[edge.to as usize].upon_unit(if colour == Colour::Blue {
                Side::Left
            } else {
                Side::Right
            }),
            (_, edges) => {
                // Where only one side can move, it takes the edges one by one from the top.
                let sign = Rational::whole(if colour == Colour::Blue { 1 } else { -1 });
                let spare_moves = |load: &Form| {
                    Some(load.as_number()? * &sign)
                        .filter(|moves| moves.is_integer() && !moves.is_negative())
                };
                let moves = self.loads.iter().map(spare_moves).sum::<Option<Rational>>()?;
                Form::from_number(&((moves + Rational::from(edges.len())) * &sign))
            }
        }
    }
}

/// A graph whose blocks are turned into loads one by one, from the top down to the ground.
pub struct Folding {
    blocks: Blocks,
    loads: Vec<Form>,
    taken: usize,
    /// The block that was taken last hangs from this vertex.
    root: usize,
}

impl Folding {
    pub fn new(graph: Graph) -> Self {
        Self {
            blocks: Blocks::new(&graph.edges, graph.loads.len()),
            loads: graph.loads,
            taken: 0,
            root: 0,
        }
    }

    /// The next block, as a graph that stands on the ground. The caller passes its value to `hang`.
    pub fn take_block(&mut self) -> Option<Graph> {
        let (root, edges) = self.blocks.get(self.taken)?;
        let (edges, names) = renumbered(edges, root);
        let mut loads = vec![Form::zero(); names.len()];
        for (load, &name) in loads.iter_mut().zip(&names).skip(1) {
            std::mem::swap(load, &mut self.loads[name as usize]);
        }
        (self.taken, self.root) = (self.taken + 1, root as usize);
        Some(Graph { edges, loads })
    }

    pub fn hang(&mut self, value: &Form, forms: &mut Forms, budget: &Budget) -> Solved<()> {
        self.loads[self.root] = forms.sum(&self.loads[self.root], value, budget)?;
        Ok(())
    }

    /// The graph's value, once no block is left.
    pub fn value(&self) -> Form {
        self.loads[0].clone()
    }
}
