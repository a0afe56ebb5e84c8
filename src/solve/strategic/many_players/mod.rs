//! Equilibria of games with three or more players, and symmetric equilibria of games with any number.
//!
//! Each equilibrium has one support, inside which it solves a polynomial system. The supports that
//! conditional dominance leaves are solved in parallel, a batch at a time and the smaller ones first.
//! Their number is exponential in the moves, so a few equilibria are looked for by other means first.

mod arena;
mod logit;
mod proved;
mod search;
mod supports;
mod symmetric_pairs;
#[cfg(test)]
mod tests;

pub use proved::{BOUND, Proved, payoff_range};

use self::arena::Arena;
use self::proved::{Profile, always};
use self::search::Search;
use super::pure::{column_maxima, maximin, pure_nash};
use super::tally::Tally;
use crate::math::{Budget, Rational};
use crate::model::strategic::StrategicGame;
use crate::solve::Solved;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Once a support is in doubt, this goes on only as long as a survey would.
    All,
    UpTo(usize),
    /// What a moment's work finds, with up to this many pure equilibria and about as many mixed.
    Survey(usize),
}

/// The moves that each player uses. In a search for symmetric equilibria, one list stands for all.
pub type Support = Vec<Vec<usize>>;

/// A support whose equilibria could not be listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub support: Support,
    /// It is proved to have infinitely many.
    pub is_continuum: bool,
}

#[derive(Clone, Debug)]
pub struct Findings {
    /// In falling lexicographic order.
    pub equilibria: Vec<Proved>,
    pub doubts: Vec<Doubt>,
    /// Every support was either decided or put in doubt.
    pub is_exhaustive: bool,
}

impl Findings {
    pub fn is_complete(&self) -> bool {
        self.is_exhaustive && self.doubts.is_empty()
    }
}

/// The game has at least three players.
pub fn equilibria(game: &StrategicGame, goal: Goal, budget: &Budget) -> Solved<Findings> {
    let mut search = Search::new(game, goal, budget);
    let most_pure = match goal {
        Goal::All => None,
        Goal::UpTo(limit) => Some(limit),
        Goal::Survey(limit) => Some(limit + 1),
    };
    for profile in pure_nash(game, most_pure, budget)? {
        search
            .add(profile.iter().zip(game.shape()).map(|(&choice, &moves)| always(choice, moves)).collect())?;
    }
    if matches!(goal, Goal::UpTo(_)) && game.is_stored_by_counts() {
        search.attempt(|search| search.symmetric_mixes(&Arena::symmetric(game)))?;
        search.forget_doubts();
    }
    search.attempt(|search| search.mixed(&Arena::full(game, goal)?))?;
    search.findings()
}

/// The game is symmetric. With one or two players, these are the extreme ones.
pub fn symmetric_equilibria(game: &StrategicGame, goal: Goal, budget: &Budget) -> Solved<Findings> {
    let (mut search, moves) = (Search::new(game, goal, budget), game.shape()[0]);
    match game.players() {
        1 => {
            maximin(game.view(0))
                .moves
                .into_iter()
                .try_for_each(|choice| search.add(vec![always(choice, moves)]))?;
            search.is_exhaustive = true;
        }
        2 => symmetric_pairs::search(game, &mut search)?,
        _ => search.attempt(|search| search.symmetric_mixes(&Arena::symmetric(game)))?,
    }
    search.findings()
}

/// The first `limit` pure equilibria of a game stored by counts, but for who plays what: each is
/// `(move, how many play it, what they earn)` for the moves in use.
pub fn pure_splits(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<Vec<Vec<(usize, usize, Rational)>>> {
    let (view, mut sorted, mut splits) = (game.view(0), vec![0; game.players()], Vec::new());
    let maxima = column_maxima(view);
    loop {
        budget.check()?;
        let tally = Tally::of_sorted(&sorted);
        let content = |&(own, count): &(usize, usize)| {
            let column = tally.column_facing(own);
            (view[(own, column)] == maxima[column]).then(|| (own, count, maxima[column].clone()))
        };
        splits.extend(tally.runs().iter().map(content).collect::<Option<Vec<_>>>());
        if splits.len() == limit || !game.next_distinct_profile(&mut sorted) {
            return Ok(splits);
        }
    }
}

/// Whether two profiles may be one. A single mix stands for every player's.
fn are_alike(one: &Profile, other: &Profile) -> bool {
    let mixes = one.iter().cycle().zip(other.iter().cycle()).take(one.len().max(other.len()));
    mixes.flat_map(|(one, other)| one.iter().zip(other)).all(|(one, other)| one.is_like(other))
}
