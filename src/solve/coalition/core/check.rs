//! Proves that a core is empty, or that each point of a list is a vertex of it.
//!
//! A vertex of a table's core costs one exact pass over the coalitions, and any other vertex one
//! over the players. Only a second search could show that no vertex is missing, so that is checked
//! just for an empty list and for a voting game.

use super::{BalancedCollection, Vertices};
use crate::math::parallel::prelude::*;
use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::{Allocation, CoalitionGame, WorthTable};
use crate::solve::checked::require;
use crate::solve::coalition::check::{Transfers, excesses_from};
use crate::solve::{Claim, Solved};

/// The core is empty, by the theorem of Bondareva and Shapley.
impl Claim<CoalitionGame> for BalancedCollection {
    fn check(&self, game: &CoalitionGame, budget: &Budget) -> Solved<()> {
        let mut cover = vec![Rational::ZERO; game.players()];
        let mut demand = Rational::ZERO;
        for (coalition, weight) in self {
            budget.check()?;
            coalition.iter().for_each(|&player| cover[player] += weight);
            demand += weight * game.worth(coalition);
        }
        let is_balanced = self.iter().all(|(_, weight)| weight.is_positive())
            && cover.iter().all(Rational::is_one);
        require(is_balanced && demand > game.total_worth(), "the coalitions that empty the core")
    }
}

impl Claim<CoalitionGame> for Vertices {
    fn check(&self, game: &CoalitionGame, budget: &Budget) -> Solved<()> {
        const WHAT: &str = "the vertices of the core";
        require(self.list.is_sorted_by(|earlier, later| earlier > later), WHAT)?;
        let total = game.total_worth();
        let mut vetoes = Vec::new();
        if let CoalitionGame::Voting(voting) = game {
            let spare = voting.spare_weight();
            vetoes.extend((0..game.players()).filter(|&player| voting.weights[player] > spare));
            require(self.is_complete == (self.list.len() == vetoes.len()), WHAT)?;
        } else if self.is_complete && self.list.is_empty() {
            self.obstacle.check(game, budget)?;
        }
        let check_point = |point: &Allocation| {
            budget.check()?;
            require(
                point.len() == game.players() && point.iter().sum::<Rational>() == total,
                WHAT,
            )?;
            let is_vertex = match game {
                CoalitionGame::Table(table) => is_vertex(table, point, budget)?,
                CoalitionGame::Voting(_) => {
                    point.iter().filter(|share| !share.is_zero()).count() == 1
                        && vetoes.iter().any(|&player| point[player].is_one())
                }
                CoalitionGame::Bankruptcy(bankruptcy) => {
                    let awards = point.iter().zip(&bankruptcy.claims);
                    let mut in_part =
                        awards.filter(|(award, claim)| !award.is_zero() && award != claim);
                    in_part.next().is_none_or(|(award, claim)| award.is_positive() && award < claim)
                        && in_part.next().is_none()
                }
            };
            require(is_vertex, WHAT)
        };
        self.list.par_iter().try_for_each(check_point)
    }
}

/// No coalition gets less than its worth, and those that get exactly their worth fix the point.
fn is_vertex(table: &WorthTable, point: &[Rational], budget: &Budget) -> Result<bool, Stop> {
    let mut free = Transfers::new(table);
    let mut is_blocked = false;
    excesses_from(&Rational::ZERO, table, point, budget, |mask, excess| {
        is_blocked |= excess.is_positive();
        free.fix(mask);
    })?;
    Ok(!is_blocked && free.basis.is_empty())
}
