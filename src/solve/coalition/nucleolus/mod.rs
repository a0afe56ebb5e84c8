//! The nucleolus: the allocation whose largest excess is least, then its second largest, and so on.
//!
//! A bankruptcy and a vote with a veto have closed forms. Any other game is listed, and takes fewer
//! linear programs than it has players.

mod check;
mod talmud;
#[cfg(test)]
mod tests;

use check::OnlyImputation;

use super::core::veto_players;
pub use super::excess::{Among, Stage};
use super::excess::{Scanner, Stages};
use super::{CoalitionResult, table_of};
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, CoalitionGame, WorthTable};
use crate::solve::{Checked, Solved};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nucleolus {
    pub allocation: Allocation,
    /// A prenucleolus gives the epsilon of the least core: its largest excess, among the
    /// coalitions of some players but not all.
    pub epsilon: Rational,
    /// These prove the answer, unless it has a closed form.
    pub stages: Vec<Stage>,
}

/// There is no nucleolus where the game has no imputation.
pub fn nucleolus(
    game: &CoalitionGame,
    budget: &Budget,
) -> CoalitionResult<Option<Checked<Nucleolus>>> {
    if let Some(answer) = closed_form(game) {
        return Ok(Some(Checked::new(answer, game, budget)?));
    }
    let allocation = game.singleton_worths();
    Ok(match (game.total_worth() - allocation.iter().sum::<Rational>()).signum() {
        -1 => None,
        0 => Some(Checked::new(
            Nucleolus { allocation, ..Nucleolus::default() },
            &OnlyImputation(game),
            budget,
        )?),
        _ => Some(by_stages(&*table_of(game, budget)?, Among::Imputations, budget)?),
    })
}

pub fn prenucleolus(game: &CoalitionGame, budget: &Budget) -> CoalitionResult<Checked<Nucleolus>> {
    Ok(match closed_form(game) {
        Some(answer) => Checked::new(answer, game, budget)?,
        None => by_stages(&*table_of(game, budget)?, Among::Preimputations, budget)?,
    })
}

/// The games that have a closed form also have a core, so their nucleolus is their prenucleolus.
fn closed_form(game: &CoalitionGame) -> Option<Nucleolus> {
    let (allocation, epsilon) = match game {
        _ if game.players() == 1 => (vec![game.total_worth()], Rational::ZERO),
        CoalitionGame::Table(_) => return None,
        CoalitionGame::Bankruptcy(bankruptcy) => talmud::awards_and_epsilon(bankruptcy),
        CoalitionGame::Voting(voting) => {
            let vetoes = Some(veto_players(voting)).filter(|vetoes| !vetoes.is_empty())?;
            let share = Rational::from(vetoes.len()).recip();
            let mut allocation = vec![Rational::ZERO; game.players()];
            vetoes.iter().for_each(|&player| allocation[player] = share.clone());
            (allocation, if vetoes.len() == game.players() { -share } else { Rational::ZERO })
        }
    };
    Some(Nucleolus { allocation, epsilon, stages: Vec::new() })
}

/// There must be an allocation to choose `among`.
pub fn by_stages(table: &WorthTable, among: Among, budget: &Budget) -> Solved<Checked<Nucleolus>> {
    let scanner = Scanner::new(table, budget)?;
    let mut search = Stages::new(&scanner, among);
    let mut stages = Vec::new();
    while let Some(stage) = search.solve(budget)? {
        search.settle(&stage);
        stages.push(stage);
    }
    let epsilon = stages.first().map(|stage| stage.level.clone()).unwrap_or_default();
    Checked::new(
        Nucleolus { allocation: search.allocation, epsilon, stages },
        &(table, among),
        budget,
    )
}
