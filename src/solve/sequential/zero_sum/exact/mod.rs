//! The exact value, and play that is optimal in every subgame.
//!
//! A lone choice takes its first best move, a choice made at once is a matrix game, and any other
//! block is a linear program over its sequence form.

mod matrix;
pub(super) mod program;

use std::ops::Range;

use super::levels::{Pass, Shares};
use super::shape::Shape;
use crate::math::{Budget, Matrix, Rational, require_at_most};
use crate::model::sequential::{Edge, NodeId, Profile, SequentialGame};
use crate::solve::{Checked, Solved};

use crate::solve::sequential::numbers::{add_to, product, worth};
use crate::solve::sequential::sequence_form::SequenceForm;
use crate::solve::sequential::subgames::Blocks;

/// This bounds the work on the matrix games of one level. Each counts as the square of the words in
/// its cells.
const MAX_LONG_WORK: usize = 250_000_000;
/// The cells of a larger matrix game mostly share their denominators, so that count would mislead.
const MOST_COUNTED_CELLS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// The value is what the first player gets.
    pub value: Rational,
    pub profile: Profile,
}

pub fn solve(game: &SequentialGame, budget: &Budget) -> Solved<Checked<Optimum>> {
    Checked::new(unchecked(game, budget)?, game, budget)
}

fn unchecked(game: &SequentialGame, budget: &Budget) -> Solved<Optimum> {
    let blocks = &Blocks::new(game, budget)?;
    let mut pass = Pass::new(game, blocks, budget);
    for mut rest in blocks.levels() {
        Solver { game, blocks, values: &pass.values, budget }.foresee(rest.clone())?;
        while !rest.is_empty() {
            let first = rest.start;
            pass.advance(&mut rest, |block, values, form, shares| {
                Solver { game, blocks, values, budget }.solve(block, form, shares)
            })?;
            pass.values[first..].iter().try_for_each(|value| pass.memory.hold_digits(value))?;
        }
    }
    let value = Solver { game, blocks, values: &pass.values, budget }.worth(game.entry);
    Ok(Optimum { value, profile: pass.profile })
}

struct Solver<'a> {
    game: &'a SequentialGame,
    blocks: &'a Blocks,
    values: &'a [Rational],
    budget: &'a Budget,
}

impl Solver<'_> {
    /// The value is 0 where no subgame starts.
    fn value_at(&self, node: NodeId) -> Rational {
        self.blocks.rooted_at(node).map_or(Rational::ZERO, |block| self.values[block].clone())
    }

    fn worth(&self, edge: Edge) -> Rational {
        worth(self.game, edge, 0, self.value_at(edge.to))
    }

    /// Values can grow many times longer with each stage of mixing. This refuses a level before it
    /// starts.
    fn foresee(&self, level: Range<usize>) -> Solved<()> {
        let mut work = 0usize;
        for block in level {
            self.budget.check()?;
            let Shape::Together(together) = Shape::of(&self.game.graph, self.blocks, block) else {
                continue;
            };
            let [rows, columns] = together.size();
            if rows.min(columns) > 1 && rows * columns <= MOST_COUNTED_CELLS {
                let targets = (0..rows * columns)
                    .map(|cell| together.path(cell / columns, cell % columns)[1].to);
                let words = targets.map(|node| self.value_at(node).bits()).sum::<usize>() / 64;
                work = work.saturating_add(words.saturating_mul(words));
            }
        }
        require_at_most(work, MAX_LONG_WORK, "operations on long fractions")
    }

    fn solve(
        &self,
        block: usize,
        form: &mut SequenceForm,
        shares: &mut Shares,
    ) -> Solved<Rational> {
        let &Self { game, blocks, budget, .. } = self;
        match Shape::of(&game.graph, blocks, block) {
            Shape::Draw(edges) => {
                let mut value = Rational::ZERO;
                for &edge in edges {
                    budget.check()?;
                    add_to(&mut value, &product(&game.step(edge).probability, &self.worth(edge)));
                }
                Ok(value)
            }
            Shape::Choice(set, edges) => {
                let mut best = 0;
                let mut value = self.worth(edges[0]);
                for (index, &edge) in edges.iter().enumerate().skip(1) {
                    budget.check()?;
                    let worth = self.worth(edge);
                    let is_better = if set.player == 0 { worth > value } else { worth < value };
                    if is_better {
                        (best, value) = (index, worth);
                    }
                }
                shares.push((set.moves().start + best, Rational::ONE));
                Ok(value)
            }
            Shape::Together(together) => {
                let [rows, columns] = together.size();
                budget.afford(
                    "the matrix game of a subgame",
                    rows * columns * size_of::<Rational>(),
                )?;
                let mut cells = Vec::with_capacity(rows * columns);
                for row in 0..rows {
                    budget.check()?;
                    let paths = (0..columns).map(|column| together.path(row, column));
                    cells.extend(
                        paths.map(|[first, second]| worth(game, first, 0, self.worth(second))),
                    );
                }
                let found = matrix::solve(&Matrix::new(rows, columns, cells), budget)?;
                for (set, mix) in together.sets.into_iter().zip(found.mixes) {
                    shares.extend(set.moves().zip(mix).filter(|(_, share)| !share.is_zero()));
                }
                Ok(found.value)
            }
            Shape::Hidden => {
                form.read(game, blocks, block, budget)?;
                let found = program::solve(form, |node| self.value_at(node), budget)?;
                for (player, weights) in found.weights.iter().enumerate() {
                    budget.check()?;
                    shares.extend(form.behaviour(game, player, weights));
                }
                Ok(found.value)
            }
        }
    }
}
