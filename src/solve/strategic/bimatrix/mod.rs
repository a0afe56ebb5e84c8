//! Equilibria of two-player games, degenerate ones included.
//!
//! The equilibria form convex sets whose corners are the *extreme* equilibria: the pairs of
//! vertices of the two best-response polytopes that carry every label between them.

mod constant_sum;
mod convex_sets;
mod lemke_howson;
mod polytopes;
mod reduction;
mod search;
#[cfg(test)]
mod tests;
mod tracing;

pub use convex_sets::{ConvexSet, convex_sets};
pub(super) use polytopes::{constraints as best_response_constraints, mix_of_weights};

use indexmap::IndexSet;

use self::polytopes::{Pair, Polytopes};
use self::reduction::Reduction;
use super::equilibrium::{Equilibrium, admit_equilibria, equilibria_sought};
use super::nash::Scope;
use super::pure::pure_nash;
use crate::math::parallel::{least_share, prelude::*};
use crate::math::{Budget, Failure};
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, Solved};

/// With at most this many moves on one side, the complete search soon finds a few equilibria.
const FEW_MOVES: usize = 16;

/// Every extreme equilibrium, in falling lexicographic order.
pub fn extreme_equilibria(
    game: &StrategicGame,
    budget: &Budget,
) -> Solved<Checked<Vec<Equilibrium>>> {
    let reduction = Reduction::of(game, budget)?;
    let pairs = if reduction.game.constant_sum().is_ok() {
        constant_sum::equilibria(&reduction.game, usize::MAX, budget)?.0
    } else {
        search::all(&Polytopes::of(&reduction.game, budget)?, budget)?
    };
    checked(game, &reduction, pairs, budget)
}

/// Up to `limit` extreme equilibria, and whether there are known to be no others.
pub fn some_equilibria(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<(Checked<Vec<Equilibrium>>, bool)> {
    if limit == 0 {
        return Ok((Checked::new(Vec::<Equilibrium>::new(), game, budget)?, false));
    }
    let reduction = Reduction::of(game, budget)?;
    let (pairs, complete) = if reduction.game.constant_sum().is_ok() {
        constant_sum::equilibria(&reduction.game, limit, budget)?
    } else {
        easiest_equilibria(&reduction.game, limit, budget)?
    };
    Ok((checked(game, &reduction, pairs, budget)?, complete))
}

/// The mix of a symmetric equilibrium, if floats find one. The game must be symmetric.
pub(super) fn traced_symmetric_mix(game: &StrategicGame, budget: &Budget) -> Solved<Option<Mix>> {
    let mut found = IndexSet::new();
    tracing::extend(&mut found, game, Scope::Symmetric, 1, budget)?;
    Ok(found.pop().map(|[mix, _]| mix))
}

/// Tries the pure equilibria, paths in floats, exact paths, and only then the complete search.
fn easiest_equilibria(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<(Vec<Pair>, bool)> {
    let is_large = game.shape().iter().all(|&moves| moves > FEW_MOVES);
    let tries_paths = limit == 1 || is_large;
    let moves = game.shape().iter().sum();
    let sought = equilibria_sought(limit, moves, budget);
    let mut found = IndexSet::new();
    if tries_paths {
        let pure = pure_nash(game, Some(sought), budget)?;
        admit_equilibria(pure.len(), moves, budget)?;
        found.extend(
            pure.iter().map(|profile| {
                [0, 1].map(|player| Mix::pure(profile[player], game.shape()[player]))
            }),
        );
    }
    if is_large {
        if game.is_symmetric() {
            tracing::extend(&mut found, game, Scope::Symmetric, sought.min(1), budget)?;
        }
        tracing::extend(&mut found, game, Scope::Any, sought, budget)?;
    }
    if found.len() >= sought {
        return Ok((found.into_iter().collect(), false));
    }
    let polytopes = Polytopes::of(game, budget)?;
    if tries_paths {
        lemke_howson::extend(&mut found, &polytopes, sought, budget)?;
    }
    let mut complete = false;
    if found.len() < sought {
        // One more than the limit tells whether the list is complete.
        found.extend(search::first(&polytopes, limit.saturating_add(1), budget)?);
        complete = found.len() <= limit;
        found.truncate(limit);
    }

    Ok((found.into_iter().collect(), complete))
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
    admit_equilibria(pairs.len(), game.shape().iter().sum(), budget)?;
    pairs.par_sort_by(|first, second| second.cmp(first));
    let found = pairs
        .into_par_iter()
        .with_min_len(least_share(game.shape()))
        .map(|pair| Equilibrium::exact(game, reduction.in_whole_game(pair), budget));
    Checked::new(found.collect::<Solved<Vec<_>>>()?, game, budget)
}
