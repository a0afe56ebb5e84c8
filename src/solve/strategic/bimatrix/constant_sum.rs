//! The extreme equilibria of a constant-sum game: every pair of vertices of the two optimal sets.
//!
//! Given one equilibrium, a player's optimal set is the face of their polytope that carries the
//! labels that the opponent's mix lacks. So this costs one linear program, and a walk over each set
//! that is more than a point.

use super::super::capacity::Capacity;
use super::super::expectation::responses;
use super::super::pure::Best;
use super::super::zero_sum;
use super::polytopes::{Pair, Polytopes, all_pairs, enough_corners};
use crate::math::polytope::{Face, vertices};
use crate::math::{Budget, Failure};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

/// Up to `limit` extreme equilibria, and whether there are no others.
pub fn equilibria(
    game: &StrategicGame,
    limit: usize,
    capacity: Capacity,
    budget: &Budget,
) -> Solved<(Vec<Pair>, bool)> {
    let optimum = zero_sum::solve(game.view(0), budget)?.into_inner();
    let unique = zero_sum::is_unique(game.view(0), &optimum, budget)?;
    if unique == [true; 2] {
        return Ok((vec![optimum.mixes], true));
    }
    let polytopes = Polytopes::of(game, budget)?;
    // One more than the limit tells whether the list is complete, as `unique` has for a limit of 1.
    let most = capacity.clamp(if limit == 1 { 1 } else { limit.saturating_add(1) });
    let face = |player: usize| {
        (!unique[player]).then(|| optimal_set(game, &polytopes, player, &optimum.mixes, budget))
    };
    let faces = [face(0).transpose()?, face(1).transpose()?];
    let [firsts, seconds] = enough_corners(most, |player, most| match &faces[player] {
        Some(face) => polytopes.mixes(player, &vertices(face, most, |_| true, budget)?, budget),
        None => Ok(vec![optimum.mixes[player].clone()]),
    })?;
    let count = firsts.len() * seconds.len();
    capacity.admit(count.min(limit))?;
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
    let unplayed = polytopes.moves(player).enumerate().filter(|(own, _)| replies.binary_search(own).is_err());
    let opposed = polytopes
        .moves(1 - player)
        .enumerate()
        .filter(|(other, _)| optimal[1 - player][*other].is_positive());
    let mut face = Face::new(polytopes.origin(player));
    for (_, label) in unplayed.chain(opposed) {
        if !face.tighten(label, budget)? {
            return Err(Failure::Unverified("a set of optimal mixes is empty"));
        }
    }
    face.find_all_tight(budget)?;
    Ok(face)
}
