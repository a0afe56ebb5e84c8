//! An equilibrium of a sequential game in behaviour strategies.

use std::sync::Arc;

use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::{Checked, Solved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concept {
    Nash,
    SubgamePerfect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equilibrium {
    /// Where play depends on history, this is a copy of the game in which merged subgames are
    /// split again. A copy has the same steps, and each of its sets keeps its origin.
    pub game: Arc<SequentialGame>,
    pub profile: Profile,
    pub payoffs: Vec<Rational>,
}

/// A subgame-perfect equilibrium in which fractions stand in for irrational probabilities.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearEquilibrium(pub Equilibrium);

/// The most that a player may gain in an equilibrium with approximate probabilities.
pub fn tolerance() -> Rational {
    Rational::new(1, 1_000_000)
}

impl Equilibrium {
    /// `from_root` holds the payoffs without what the game's entry pays.
    pub(super) fn new(game: Arc<SequentialGame>, profile: Profile, from_root: &[Rational]) -> Self {
        Self { payoffs: game.plus_payment(game.entry, from_root.into()), game, profile }
    }

    pub(super) fn subgame_perfect(
        game: Arc<SequentialGame>,
        profile: Profile,
        from_root: &[Rational],
        budget: &Budget,
    ) -> Solved<Checked<Self>> {
        Checked::new(Self::new(game, profile, from_root), &Concept::SubgamePerfect, budget)
    }
}
