//! An equilibrium of a sequential game, and the independent checks that the solvers put it through.

use std::sync::Arc;

use super::expectation::{best_deviation, is_subgame_perfect, payoffs};
use crate::math::{Budget, Failure, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::Solved;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equilibrium {
    /// The game that was solved, or, where play depends on history, a copy in which merged subgames are
    /// split again. A copy has the same steps, and each of its sets keeps its origin.
    pub game: Arc<SequentialGame>,
    pub profile: Profile,
    pub payoffs: Vec<Rational>,
}

impl Equilibrium {
    pub(super) fn subgame_perfect(
        game: Arc<SequentialGame>,
        profile: Profile,
        budget: &Budget,
    ) -> Solved<Self> {
        if !is_subgame_perfect(&game, &profile, budget)? {
            return Err(Failure::Unverified("a player gains by deviating in a subgame"));
        }
        Ok(Self { payoffs: payoffs(&game, &profile, budget)?, game, profile })
    }

    pub(super) fn nash(game: Arc<SequentialGame>, profile: Profile, budget: &Budget) -> Solved<Self> {
        if profile.iter().any(Rational::is_negative)
            || !best_deviation(&game, &profile, budget)?.gain.is_zero()
        {
            return Err(Failure::Unverified("a player gains by deviating"));
        }
        Ok(Self { payoffs: payoffs(&game, &profile, budget)?, game, profile })
    }
}
