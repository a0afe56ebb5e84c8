//! Equilibria of two-player games, degenerate ones included.
//!
//! The equilibria form convex sets whose corners are the *extreme* equilibria: the pairs of vertices
//! of the two best-response polytopes that carry every label between them.

mod constant_sum;
mod convex_sets;
mod lemke_howson;
mod polytopes;
mod reduction;
mod search;
#[cfg(test)]
mod tests;

pub use convex_sets::{ConvexSet, convex_sets};
pub(super) use polytopes::constraints as best_response_constraints;

use self::polytopes::{Pair, Polytopes};
use self::reduction::Reduction;
use super::capacity::Capacity;
use super::expectation::{Equilibrium, verified};
use super::pure::pure_nash;
use crate::math::parallel::prelude::*;
use crate::math::{Budget, Failure, Rational};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};

/// With at most this many moves on one side, the complete search is quick to find a few equilibria.
const FEW_MOVES: usize = 16;

/// Every extreme equilibrium, verified, in falling lexicographic order.
pub fn extreme_equilibria(game: &StrategicGame, budget: &Budget) -> Solved<Checked<Vec<Equilibrium>>> {
    let (reduction, capacity) = (Reduction::of(game, budget)?, capacity_for(game));
    let pairs = if reduction.game.constant_sum().is_ok() {
        constant_sum::equilibria(&reduction.game, usize::MAX, capacity, budget)?.0
    } else {
        search::all(&Polytopes::of(&reduction.game, budget)?, capacity, budget)?
    };
    checked(game, &reduction, pairs, budget)
}

/// `limit` extreme equilibria, or all if there are fewer, and whether there are known to be no others.
pub fn some_equilibria(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<(Checked<Vec<Equilibrium>>, bool)> {
    if limit == 0 {
        return Ok((Checked::new(Vec::<Equilibrium>::new(), game, budget)?, false));
    }
    let (reduction, capacity) = (Reduction::of(game, budget)?, capacity_for(game));
    let (pairs, complete) = if reduction.game.constant_sum().is_ok() {
        constant_sum::equilibria(&reduction.game, limit, capacity, budget)?
    } else {
        easiest_equilibria(&reduction.game, limit, capacity, budget)?
    };
    Ok((checked(game, &reduction, pairs, budget)?, complete))
}

/// Tries the pure equilibria, then Lemke-Howson paths, and only then the complete search.
fn easiest_equilibria(
    game: &StrategicGame,
    limit: usize,
    capacity: Capacity,
    budget: &Budget,
) -> Solved<(Vec<Pair>, bool)> {
    let is_large = game.shape().iter().all(|&moves| moves > FEW_MOVES);
    let mut found = indexmap::IndexSet::new();
    let polytopes = Polytopes::of(game, budget)?;
    if limit == 1 || is_large {
        let pure = pure_nash(game, Some(capacity.clamp(limit)), budget)?;
        capacity.admit(pure.len())?;
        found.extend(
            pure.iter().map(|profile| [0, 1].map(|player| Mix::pure(profile[player], game.shape()[player]))),
        );
        lemke_howson::extend(&mut found, &polytopes, capacity.clamp(limit), budget)?;
    }
    let mut complete = false;
    if found.len() < capacity.clamp(limit) {
        // One more than the limit tells whether the list is complete.
        found.extend(search::first(&polytopes, limit.saturating_add(1), capacity, budget)?);
        complete = found.len() <= limit;
        found.truncate(limit);
    }
    capacity.admit(found.len())?;
    Ok((found.into_iter().collect(), complete))
}

fn capacity_for(game: &StrategicGame) -> Capacity {
    let numbers = game.shape().iter().sum::<usize>() + game.players();
    Capacity::new("equilibria", 200 + numbers * size_of::<Rational>())
}

fn checked(
    game: &StrategicGame,
    reduction: &Reduction,
    mut pairs: Vec<Pair>,
    budget: &Budget,
) -> Solved<Checked<Vec<Equilibrium>>> {
    if pairs.is_empty() {
        return Err(Failure::Unverified("no equilibrium was found, though every game has one"));
    }
    pairs.par_sort_by(|first, second| second.cmp(first));
    let found = pairs.into_par_iter().map(|pair| verified(game, reduction.in_whole_game(pair), budget));
    Checked::new(found.collect::<Solved<Vec<_>>>()?, game, budget)
}
