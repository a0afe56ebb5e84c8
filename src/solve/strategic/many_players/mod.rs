//! Equilibria of games with three or more players, and symmetric equilibria of games with any
//! number.
//!
//! Each equilibrium has one support, inside which it solves a polynomial system. The supports that
//! conditional dominance leaves are solved in parallel, a batch at a time and the smaller ones
//! first. Their number is exponential in the moves, so a few equilibria are looked for by other
//! means first.

mod arena;
mod logit;
pub(in crate::solve) mod path;
mod search;
mod supports;
mod symmetric_pairs;
#[cfg(test)]
mod tests;

use self::arena::Arena;
use self::search::Search;
use super::pure::{maximin, pure_nash};
use crate::math::Budget;
use crate::math::roots::Coordinate;
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;
use crate::solve::strategic::equilibrium::{Findings, Goal};

/// A mix for each player, or one for all.
type Profile = Vec<Vec<Coordinate>>;

fn always(choice: usize, moves: usize) -> Vec<Coordinate> {
    Mix::pure(choice, moves).into_iter().map(Coordinate::exact).collect()
}

/// The game must have at least three players.
pub fn equilibria(game: &StrategicGame, goal: Goal, budget: &Budget) -> Solved<Findings> {
    let mut search = Search::new(game, goal, budget);
    let most_pure = match goal {
        Goal::All => None,
        Goal::UpTo(limit) => Some(limit),
        Goal::Survey(limit) => Some(limit + 1),
    };
    for profile in pure_nash(game, most_pure, budget)?.iter() {
        search.add(
            profile
                .iter()
                .zip(game.shape())
                .map(|(&choice, &moves)| always(choice, moves))
                .collect(),
        )?;
    }
    if matches!(goal, Goal::UpTo(_)) && game.is_stored_by_counts() {
        search.attempt(|search| search.symmetric_mixes(&Arena::symmetric(game)))?;
        search.forget_doubts();
    }
    search.attempt(|search| search.mixed(&Arena::full(game, goal)?))?;
    search.findings()
}

/// The game must be symmetric. With one or two players, these are the extreme ones.
pub fn symmetric_equilibria(game: &StrategicGame, goal: Goal, budget: &Budget) -> Solved<Findings> {
    let mut search = Search::new(game, goal, budget);
    match game.players() {
        1 => {
            maximin(game.view(0))
                .moves
                .into_iter()
                .try_for_each(|choice| search.add(vec![always(choice, game.shape()[0])]))?;
            search.is_exhaustive = true;
        }
        2 => symmetric_pairs::search(game, &mut search)?,
        _ => search.attempt(|search| search.symmetric_mixes(&Arena::symmetric(game)))?,
    }
    search.findings()
}

/// Whether two profiles may be one. A single mix stands for every player's.
fn are_alike(one: &Profile, other: &Profile) -> bool {
    let mixes = one.iter().cycle().zip(other.iter().cycle()).take(one.len().max(other.len()));
    mixes.flat_map(|(one, other)| one.iter().zip(other)).all(|(one, other)| one.is_like(other))
}
