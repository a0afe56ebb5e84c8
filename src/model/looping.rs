//! A sequential game whose edges may lead back, and may discount what comes after them.
//!
//! It is kept apart from `SequentialGame`, so that no solver for those ever meets a loop. An edge
//! that leads back starts a subgame. Without a discount, play that never ends pays nothing more, and
//! no behaviours can keep play on a loop that pays.

use std::sync::Arc;

use super::sequential::{Edge, Graph, NodeId, Profile, SequentialGame};
use crate::math::Rational;

static ZERO: Rational = Rational::ZERO;
static ONE: Rational = Rational::ONE;

#[derive(Clone, Debug)]
pub struct LoopingGame {
    pub rules: Arc<SequentialGame>,
    /// Each step has its discount. The list is empty in a game that has none.
    pub discounts: Arc<[Rational]>,
}

impl From<Arc<SequentialGame>> for LoopingGame {
    fn from(rules: Arc<SequentialGame>) -> Self {
        Self { rules, discounts: Arc::default() }
    }
}

impl LoopingGame {
    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.rules.graph
    }

    pub fn is_discounted(&self) -> bool {
        !self.discounts.is_empty()
    }

    #[inline]
    pub fn discount(&self, edge: Edge) -> &Rational {
        self.discounts.get(edge.step as usize).unwrap_or(&ONE)
    }

    #[inline]
    pub fn paid(&self, edge: Edge, player: usize) -> &Rational {
        self.rules.step(edge).payoffs.get(player).unwrap_or(&ZERO)
    }

    /// What the first player gets from an edge on, if its end is worth `afterwards`.
    #[inline]
    pub fn worth(&self, edge: Edge, afterwards: &Rational) -> Rational {
        match (self.paid(edge, 0), self.discount(edge)) {
            (paid, discount) if paid.is_zero() && discount.is_one() => afterwards.clone(),
            (paid, discount) => paid + discount * afterwards,
        }
    }

    /// The edges that play may take from a node, each with its probability.
    pub fn taken<'a>(
        &'a self,
        profile: &'a Profile,
        node: NodeId,
    ) -> impl Iterator<Item = (Edge, &'a Rational)> + Clone {
        let edges = self.graph().edges(node).iter().enumerate();
        edges
            .map(move |(index, &edge)| (edge, self.rules.probability(profile, node, index)))
            .filter(|(_, probability)| !probability.is_zero())
    }

    /// The profile in which everyone takes the first move.
    pub fn first_moves(&self) -> Profile {
        let mut profile = vec![Rational::ZERO; self.graph().move_count()];
        self.graph().sets().iter().for_each(|set| profile[set.moves().start] = Rational::ONE);
        profile
    }
}
