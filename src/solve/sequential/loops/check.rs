//! Checks optimal play in a game that loops.
//!
//! Where nothing is hidden, the values must meet the optimality equations. Those have other solutions
//! where play can go on for ever, so neither player may be able to gain by that. Otherwise each
//! player's best reply must give the value, and that reply is checked in the first way.

use super::ends::end_components;
use super::reply::Reply;
use super::{Hidden, Solution};
use crate::math::graph::NO_COMPONENT;
use crate::math::{Budget, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, NodeId};
use crate::solve::checked::require;
use crate::solve::sequential::check::check_mixes;
use crate::solve::{Claim, Solved};

impl Claim<LoopingGame> for Solution {
    fn check(&self, game: &LoopingGame, budget: &Budget) -> Solved<()> {
        check_mixes(&game.rules, &self.profile, budget)?;
        let hidden = Hidden::new(game, budget)?;
        if hidden.is_empty() {
            return self.check_equations(game, budget);
        }
        let roots = game.graph().inner_nodes().filter(|&node| !hidden.is_inner(node));
        let work = &mut budget.allowance("the best replies").with_max_steps(u64::MAX);
        // Only the first player's payoffs count, so the second is paid their negative.
        let mut opposed = (*game.rules).clone();
        for step in std::sync::Arc::make_mut(&mut opposed.steps) {
            let gain = step.payoffs.first().cloned().unwrap_or_default();
            step.payoffs = [gain.clone(), -gain].into();
        }
        let game = &LoopingGame { rules: opposed.into(), ..game.clone() };
        for (player, sign) in [1, -1].map(Rational::whole).into_iter().enumerate() {
            let (profile, free) = (&self.profile, Some(player));
            let reply = Reply::new(game, &hidden, profile, free, player, roots.clone(), budget)?;
            let best = reply.solve(None, work)?;
            let agrees =
                |node| best.at(reply.copy_of(node)).number == &sign * &self.values[node as usize];
            require(roots.clone().all(agrees), "optimal play where something is hidden")?;
        }
        Ok(())
    }
}

impl Solution {
    fn check_equations(&self, game: &LoopingGame, budget: &Budget) -> Solved<()> {
        let (graph, Self { values, profile }) = (game.graph(), self);
        let worth = |edge: Edge| game.worth(edge, &values[edge.to as usize]);
        require(values[END as usize].is_zero(), "the value of an ending")?;
        for node in graph.inner_nodes() {
            let (own, mut all) =
                (&values[node as usize], graph.edges(node).iter().copied().map(worth));
            budget.charge(own.bits())?;
            let expected = game.taken(profile, node).map(|(edge, share)| share * worth(edge));
            let is_best = match graph.player_at(node) {
                Some(0) => all.all(|other| other <= *own),
                Some(_) => all.all(|other| other >= *own),
                None => true,
            };
            require(is_best && expected.sum::<Rational>() == *own, "the optimality equations")?;
        }
        for (player, losing) in [(0, -1), (1, 1)].into_iter().filter(|_| !game.is_discounted()) {
            let is_usable = |node: NodeId, index: usize| {
                values[node as usize].signum() == losing
                    && match graph.player_at(node) == Some(player) {
                        true => worth(graph.edges(node)[index]) == values[node as usize],
                        false => !game.rules.probability(profile, node, index).is_zero(),
                    }
            };
            let classes = end_components(graph, is_usable, budget)?;
            require(
                classes.iter().all(|&class| class == NO_COMPONENT),
                "the progress of optimal play",
            )?;
        }
        Ok(())
    }
}
