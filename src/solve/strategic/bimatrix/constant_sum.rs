//! The extreme equilibria of a constant-sum game: every pair of vertices of the two optimal sets.
//!
//! Given one equilibrium, a player's optimal set is the face of their polytope that carries the
//! labels that the opponent's mix lacks. So this costs one linear program, and a walk over each set
//! that is more than a point.

use super::super::equilibrium::{admit_equilibria, equilibria_sought};
use super::super::expectation::responses;
use super::super::pure::Best;
use super::super::zero_sum;
use super::polytopes::{Pair, Polytopes, all_pairs, enough_corners};
use crate::math::Budget;
use crate::math::polytope::{Face, vertices};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use crate::solve::checked::require;

/// Up to `limit` extreme equilibria, and whether there are no others.
pub fn equilibria(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<(Vec<Pair>, bool)> {
    let optimum = zero_sum::solve(game.view(0), budget)?.into_inner();
    let unique = zero_sum::is_unique(game.view(0), &optimum, budget)?;
    if unique == [true; 2] {
        return Ok((vec![optimum.mixes], true));
    }
    let polytopes = Polytopes::of(game, budget)?;
    // One more than the limit tells whether the list is complete, as `unique` has for a limit of 1.
    let most = equilibria_sought(
        if limit == 1 { 1 } else { limit.saturating_add(1) },
        polytopes.labels(),
        budget,
    );
    let face = |player: usize| {
        (!unique[player]).then(|| optimal_set(game, &polytopes, player, &optimum.mixes, budget))
    };
    let faces = [face(0).transpose()?, face(1).transpose()?];
    let [firsts, seconds] = enough_corners(most, |player, most| match &faces[player] {
        Some(face) => polytopes.mixes(player, &vertices(face, most, |_| true, budget)?, budget),
        None => Ok(vec![optimum.mixes[player].clone()]),
    })?;
    let count = firsts.len() * seconds.len();
    admit_equilibria(count.min(limit), polytopes.labels(), budget)?;
    Ok((all_pairs(&firsts, &seconds, limit, budget)?, count < most))
}

fn optimal_set(
    game: &StrategicGame,
    polytopes: &Polytopes,
    player: usize,
    optimal: &[Mix],
    budget: &Budget,
) -> Solved<Face> {
    let replies = Best::of(responses(game, player, optimal, budget)?.into_iter()).moves;
    let own = polytopes.moves(player);
    let opposing = polytopes.moves(1 - player);
    let unplayed = own.clone().filter(|label| replies.binary_search(&(label - own.start)).is_err());
    let opposed = optimal[1 - player].support().map(|other| opposing.start + other);
    let mut face = Face::new(polytopes.origin(player));
    require(face.narrow(unplayed.chain(opposed), budget)?, "a set of optimal mixes is empty")?;
    Ok(face)
}
