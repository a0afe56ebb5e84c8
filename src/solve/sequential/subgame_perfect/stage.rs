//! One block as a game of its own, in which each exit offers the payoffs of the subgame after it.

use super::payoff_set::{PAYOFF_SETS, PayoffCollector, PayoffSet};
use super::{continuations, search, table};
use crate::math::{Budget, Rational};
use crate::model::sequential::SequentialGame;
use crate::solve::Solved;
use crate::solve::sequential::numbers::product;
use crate::solve::sequential::sequence_form::{Decision, Exit, SequenceForm};
use crate::solve::sequential::subgames::Blocks;

pub struct StageGame<'a> {
    pub game: &'a SequentialGame,
    pub blocks: &'a Blocks,
    pub block: usize,
    pub form: &'a SequenceForm,
    /// There is one set for each exit.
    pub after: Vec<&'a PayoffSet>,
}

impl<'a> StageGame<'a> {
    /// Finds the payoffs of its pure equilibria. It may leave some out once it has `width` of them.
    pub fn solve(&self, width: usize, budget: &Budget) -> Solved<PayoffSet> {
        let mut found = PayoffCollector::new(width, budget);
        if self.after.iter().all(|set| !set.points.is_empty()) {
            if table::is_table(self.form, self.game.players) {
                table::gather(self, &mut found, budget)?;
            } else if self.decisions().next().is_none() {
                continuations::gather(self, &[], &mut found, &mut budget.allowance(PAYOFF_SETS))?;
            } else {
                search::gather(self, &mut found, &mut budget.allowance(PAYOFF_SETS))?;
            }
        }
        let (points, is_complete) = found.finish();
        Ok(PayoffSet::new(points, is_complete && self.after.iter().all(|set| set.is_complete)))
    }

    pub fn exits(&self) -> impl Iterator<Item = (Exit<'a>, &'a PayoffSet)> + Clone {
        self.form.exits().zip(self.after.iter().copied())
    }

    /// Each decision comes with its player, in the order of `PurePlay::moves`.
    pub fn decisions(&self) -> impl Iterator<Item = (usize, &'a Decision)> {
        let form = self.form;
        (0..self.game.players)
            .flat_map(move |player| form.decisions(player).iter().map(move |own| (player, own)))
    }
}

/// What the path through `exit` and then `afterwards` pay the player, weighted by chance.
#[inline]
pub fn weighted(exit: &Exit, player: usize, afterwards: &Rational) -> Rational {
    product(exit.probability, &(&exit.payoffs[player] + afterwards))
}
