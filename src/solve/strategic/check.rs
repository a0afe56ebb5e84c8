//! Checks equilibria and optima against their definitions.

use super::expectation::{Equilibrium, is_equilibrium};
use super::zero_sum::{Optimum, gain};
use crate::math::{Budget, Failure, Fractions, Matrix};
use crate::model::strategic::StrategicGame;
use crate::solve::{Claim, Solved};
use rayon::prelude::*;

impl Claim<Matrix> for Optimum {
    fn check(&self, gains: &Matrix, budget: &Budget) -> Solved<()> {
        best_replies(gains, self, budget).map(drop)
    }
}

/// Each player's moves that earn exactly the value against the other's mix. It fails if any earns
/// more, so it also confirms the optimum.
pub(super) fn best_replies(gains: &Matrix, optimum: &Optimum, budget: &Budget) -> Solved<[Vec<usize>; 2]> {
    let wrong = Failure::Unverified("an optimal mix");
    let mut replies = [Vec::new(), Vec::new()];
    for (player, moves) in [gains.rows(), gains.columns()].into_iter().enumerate() {
        let opposing = Fractions::new(&optimum.mixes[1 - player]);
        if !opposing.is_distribution() {
            return Err(wrong);
        }
        let value = opposing.scale(&optimum.value);
        for own in 0..moves {
            budget.check()?;
            let earned = opposing.scaled_dot(|other| gain(gains, player, own, other));
            if earned == value {
                replies[player].push(own);
            } else if (earned > value) == (player == 0) {
                return Err(wrong);
            }
        }
    }
    Ok(replies)
}

impl Claim<StrategicGame> for Vec<Equilibrium> {
    fn check(&self, game: &StrategicGame, budget: &Budget) -> Solved<()> {
        self.par_iter().try_for_each(|equilibrium| is_equilibrium(game, equilibrium, budget))
    }
}
