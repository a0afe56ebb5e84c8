//! The nucleolus: the allocation whose largest excess is least, then its second largest, and so on.

mod kohlberg;
mod talmud;
#[cfg(test)]
mod tests;

use super::core::veto_players;
use super::excess::{Scanner, Stages};
use super::table_of;
use crate::math::{Budget, Failure, Rational};
use crate::model::coalition::{Allocation, CoalitionGame};
use crate::solve::Solved;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeastCore {
    /// The least that the largest excess can be, among coalitions of some players but not all.
    pub epsilon: Rational,
    /// The prenucleolus.
    pub allocation: Allocation,
}

/// Among the allocations that give all at least their own worth; `None` where there are none.
pub fn nucleolus(game: &CoalitionGame, budget: &Budget) -> Solved<Option<Allocation>> {
    // These games have a core, and then the nucleolus is the prenucleolus.
    if let Some(least) = by_structure(game) {
        return Ok(Some(least.allocation));
    }
    let alone = Vec::from_iter((0..game.players()).map(|player| game.worth(&[player])));
    Ok(match (game.total_worth() - alone.iter().sum::<Rational>()).signum() {
        -1 => None,
        0 => Some(alone),
        _ => Some(by_stages(game, true, budget)?.allocation),
    })
}

/// Among all the allocations of the total.
pub fn prenucleolus(game: &CoalitionGame, budget: &Budget) -> Solved<Allocation> {
    Ok(least_core(game, budget)?.allocation)
}

pub fn least_core(game: &CoalitionGame, budget: &Budget) -> Solved<LeastCore> {
    by_structure(game).map_or_else(|| by_stages(game, false, budget), Ok)
}

fn by_structure(game: &CoalitionGame) -> Option<LeastCore> {
    match game {
        _ if game.players() == 1 => {
            Some(LeastCore { epsilon: Rational::ZERO, allocation: vec![game.total_worth()] })
        }
        CoalitionGame::Table(_) => None,
        CoalitionGame::Bankruptcy(bankruptcy) => Some(talmud::least_core(bankruptcy)),
        CoalitionGame::Voting(voting) => {
            // The core gives everything to those with a veto, and they are interchangeable.
            let vetoes = Some(veto_players(voting)).filter(|vetoes| !vetoes.is_empty())?;
            let share = Rational::from(vetoes.len()).recip();
            let mut allocation = vec![Rational::ZERO; game.players()];
            vetoes.iter().for_each(|&player| allocation[player] = share.clone());
            let epsilon = if vetoes.len() == game.players() { -share } else { Rational::ZERO };
            Some(LeastCore { epsilon, allocation })
        }
    }
}

fn by_stages(game: &CoalitionGame, has_floors: bool, budget: &Budget) -> Solved<LeastCore> {
    let table = table_of(game, budget)?;
    let scanner = Scanner::new(&table, budget)?;
    let (mut stages, mut proof) = (Stages::new(&scanner, has_floors), Vec::new());
    while let Some(stage) = stages.solve(budget)? {
        stages.settle(&stage);
        proof.push(stage);
    }
    if !kohlberg::holds(&table, &stages.allocation, has_floors, &proof, budget)? {
        return Err(Failure::Unverified("the nucleolus"));
    }
    let epsilon = proof.first().map(|stage| stage.level.clone()).unwrap_or_default();
    Ok(LeastCore { epsilon, allocation: stages.allocation })
}
