//! Builds a game from closures that say what happens. It recurses, so it suits only shallow games.

use std::mem::take;

use rustc_hash::FxHashMap;

use crate::math::Rational;
use crate::model::sequential::{END, Edge, Graph, NodeId, SequentialGame, SetId, Step, StepId};

/// Where play goes on, and what is paid on the way there: an amount for each player, or none.
#[derive(Clone)]
pub struct Branch {
    to: NodeId,
    payoffs: Vec<i64>,
}

impl Branch {
    pub const END: Self = Self { to: END, payoffs: Vec::new() };

    pub fn paying(mut self, payoffs: &[i64]) -> Self {
        self.payoffs.resize(self.payoffs.len().max(payoffs.len()), 0);
        self.payoffs.iter_mut().zip(payoffs).for_each(|(total, payoff)| *total += payoff);
        self
    }
}

#[derive(Default)]
pub struct Builder {
    graph: Graph,
    steps: Vec<Step>,
    /// The key holds the index too, so that the edges of a node all have different steps.
    step_ids: FxHashMap<(usize, Rational, Vec<i64>), StepId>,
    /// The sets of the current stage, by their player, their number of moves and what was seen.
    sets: FxHashMap<(usize, usize, Vec<usize>), SetId>,
    stages: FxHashMap<Vec<i64>, Branch>,
}

impl Builder {
    pub fn build(players: usize, play: impl FnOnce(&mut Self) -> Branch) -> SequentialGame {
        let mut builder = Self::default();
        let root = play(&mut builder);
        let entry = builder.edge(0, Rational::ONE, root);
        SequentialGame { players, graph: builder.graph, entry, steps: builder.steps.into() }
    }

    /// `seen` is what the player has seen since the stage began.
    pub fn choose(
        &mut self,
        player: usize,
        seen: &[usize],
        moves: usize,
        next: impl FnMut(&mut Self, usize) -> Branch,
    ) -> Branch {
        let known = self.sets.entry((player, moves, seen.to_vec()));
        let set = *known.or_insert_with(|| self.graph.add_set(player, moves, None));
        self.node(Some(set), vec![Rational::ONE; moves], next)
    }

    pub fn draw(
        &mut self,
        weights: &[i64],
        next: impl FnMut(&mut Self, usize) -> Branch,
    ) -> Branch {
        let total = weights.iter().sum();
        self.node(None, weights.iter().map(|&weight| Rational::new(weight, total)).collect(), next)
    }

    /// A subgame that is built once for each `state`.
    pub fn stage(&mut self, state: &[i64], play: impl FnOnce(&mut Self) -> Branch) -> Branch {
        if let Some(built) = self.stages.get(state) {
            return built.clone();
        }
        let outer_sets = take(&mut self.sets);
        let built = play(self);
        self.sets = outer_sets;
        self.stages.insert(state.to_vec(), built.clone());
        built
    }

    fn node(
        &mut self,
        set: Option<SetId>,
        probabilities: Vec<Rational>,
        mut next: impl FnMut(&mut Self, usize) -> Branch,
    ) -> Branch {
        let mut edges = Vec::new();
        for (index, probability) in probabilities.into_iter().enumerate() {
            let branch = next(self, index);
            edges.push(self.edge(index, probability, branch));
        }
        Branch { to: self.graph.add_node(set, &edges), payoffs: Vec::new() }
    }

    fn edge(
        &mut self,
        index: usize,
        probability: Rational,
        Branch { to, payoffs }: Branch,
    ) -> Edge {
        let known = self.step_ids.entry((index, probability, payoffs));
        let step = *known.or_insert_with_key(|(_, probability, payoffs)| {
            let payoffs = payoffs.iter().map(|&payoff| Rational::whole(payoff)).collect();
            self.steps.push(Step { probability: probability.clone(), payoffs });
            self.steps.len() as StepId - 1
        });
        Edge { to, step }
    }
}
