//! Checks the answers about a tree of formulas at the witness of their case, where it is a game with
//! plain numbers. A case whose witness is irrational goes unchecked.

use std::sync::Arc;

use super::finite::{Equilibrium, GameValue, Tree};
use crate::math::algebra::{Formula, Letters, Point};
use crate::math::{Budget, Rational};
use crate::model::sequential::{END, Edge, Graph, SequentialGame, Step};
use crate::solve::checked::require;
use crate::solve::sequential::equilibrium::{self, Concept};
use crate::solve::sequential::zero_sum;
use crate::solve::{Claim, Solved};

fn numbers<T: FromIterator<Rational>>(formulas: &[Formula], point: &Point) -> Option<T> {
    formulas.iter().map(|formula| point.value(formula)).collect()
}

fn game_at(tree: &Tree, point: &Point) -> Option<SequentialGame> {
    let mut graph = Graph::default();
    for ((player, _), set) in &tree.sets {
        graph.add_set(*player, set.moves, None);
    }
    // Each node has the step that leads to it.
    let mut steps = Vec::new();
    for node in &tree.nodes {
        let paid = if node.children.is_empty() { &node.paid[..] } else { &[] };
        steps.push(Step { probability: Rational::ONE, payoffs: numbers(paid, point)? });
    }
    let mut ways_in = Vec::from_iter((0..steps.len() as u32).map(|step| Edge { to: END, step }));
    for (place, node) in tree.nodes.iter().enumerate().rev() {
        let mut edges = Vec::new();
        for (child, chance) in &node.children {
            steps[*child].probability = point.value(chance)?;
            edges.push(ways_in[*child]);
        }
        if !edges.is_empty() {
            ways_in[place].to = graph.add_node(node.set.map(|set| set as u32), &edges);
        }
    }
    let players = tree.nodes[0].paid.len();
    Some(SequentialGame { players, graph, entry: ways_in[0], steps: steps.into() })
}

impl Claim<(&Tree, &Letters)> for Equilibrium {
    fn check(&self, (tree, letters): &(&Tree, &Letters), budget: &Budget) -> Solved<()> {
        let point = letters.witness();
        let Some((game, payoffs)) = game_at(tree, &point).zip(numbers(&self.payoffs, &point))
        else {
            return Ok(());
        };
        let mut profile = vec![Rational::ZERO; game.graph.move_count()];
        for &(set, made) in &self.moves {
            profile[game.graph.place(set as u32, made)] = Rational::ONE;
        }
        let found = equilibrium::Equilibrium { game: Arc::new(game), profile, payoffs };
        found.check(&Concept::SubgamePerfect, budget)
    }
}

impl Claim<(&Tree, &Letters)> for GameValue {
    fn check(&self, (tree, letters): &(&Tree, &Letters), budget: &Budget) -> Solved<()> {
        let point = letters.witness();
        let Some((game, value)) = game_at(tree, &point).zip(point.value(&self.0)) else {
            return Ok(());
        };
        require(zero_sum::solve(&game, budget)?.value == value, "a value with letters")
    }
}
