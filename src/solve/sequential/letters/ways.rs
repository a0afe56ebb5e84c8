//! The ways in which a subgame can be played in equilibrium, and the continua of them.

use itertools::Itertools;

use super::induction::Obstacle;
use crate::math::algebra::{Fault, Formula, Letters};
use crate::model::formulas::Move;
use crate::solve::strategic::letters::pure::least;

/// One way in which a subgame can be played.
#[derive(Clone)]
pub struct Way {
    pub payoffs: Vec<Formula>,
    /// Each agent of the first stage has a move.
    pub moves: Vec<Move>,
    /// After a public draw, each branch has its payoffs.
    pub(super) branches: Vec<Vec<Formula>>,
    /// With this it stands for a continuum of ways, and its payoffs are their lower bounds.
    pub(super) spread: Option<Spread>,
}

/// The ways of a continuum that reach one of its bounds are also listed apart.
#[derive(Clone)]
pub(super) struct Spread {
    /// The upper bound of each player's payoff.
    pub highs: Vec<Formula>,
    pub words: String,
    /// Some listed way pays each player no more than their lower bound. Otherwise nothing is known
    /// of the worst ways, and only a player who would never come here can be solved for.
    pub has_floor: bool,
}

impl Way {
    pub(super) fn new(payoffs: Vec<Formula>, moves: Vec<Move>) -> Self {
        Self { payoffs, moves, branches: Vec::new(), spread: None }
    }

    pub(super) fn has_floor(&self) -> bool {
        self.spread.as_ref().is_none_or(|spread| spread.has_floor)
    }

    /// It stands for some part of this continuum, of which only the upper bounds are still known.
    pub(super) fn cut(&self) -> Self {
        let spread = self.spread.clone().map(|spread| Spread { has_floor: false, ..spread });
        Self { spread, ..self.clone() }
    }

    /// Fails if it stands for a continuum.
    pub(super) fn refusal<E>(&self) -> Result<(), Obstacle<E>> {
        self.spread.as_ref().map_or(Ok(()), |own| Err(Obstacle::Continuum(own.words.clone())))
    }

    pub(super) fn highs(&self) -> &[Formula] {
        self.spread.as_ref().map_or(&self.payoffs, |spread| &spread.highs)
    }

    /// Changes each payoff and bound, unless that fails. It leaves out the moves and the branches.
    pub(super) fn mapped(&self, change: impl Fn(&Formula) -> Option<Formula>) -> Option<Self> {
        let all = |payoffs: &[Formula]| payoffs.iter().map(&change).collect::<Option<_>>();
        let spread = match &self.spread {
            Some(spread) => Some(Spread { highs: all(&spread.highs)?, ..spread.clone() }),
            None => None,
        };
        Some(Self { spread, ..Self::new(all(&self.payoffs)?, Vec::new()) })
    }

    pub(super) fn plus(&self, paid: &[Formula]) -> Self {
        let mut way = self.clone();
        let highs = way.spread.iter_mut().map(|spread| &mut spread.highs);
        for payoffs in highs.chain(&mut way.branches).chain([&mut way.payoffs]) {
            payoffs.iter_mut().zip(paid).for_each(|(own, paid)| *own = &*own + paid);
        }
        way
    }
}

pub(super) fn worst(ways: &[Way], player: usize, letters: &Letters) -> Result<Formula, Fault> {
    least(&ways.iter().map(|way| way.payoffs[player].clone()).collect_vec(), letters)
}
