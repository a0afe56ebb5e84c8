//! Checks the answers about a tree of formulas at the witness of their case, where it is a game with
//! plain numbers. A case whose witness is irrational goes unchecked.

use std::sync::Arc;

use super::finite::{Equilibrium, GameValue, Tree};
use crate::math::algebra::{Formula, Letters, Point};
use crate::math::{Budget, Rational};
use crate::model::sequential::SequentialGame;
use crate::solve::checked::require;
use crate::solve::sequential::equilibrium::{self, Concept};
use crate::solve::sequential::zero_sum;
use crate::solve::{Claim, Solved};

fn numbers<T: FromIterator<Rational>>(formulas: &[Formula], point: &Point) -> Option<T> {
    formulas.iter().map(|formula| point.value(formula)).collect()
}

fn game_at(tree: &Tree, point: &Point) -> Option<SequentialGame> {
    tree.with_numbers(&|formula| point.value(formula))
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
