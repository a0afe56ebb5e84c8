//! What a report finds out about a game. A report should come at once, so each part is attempted
//! only up to a size at which it usually does, and only for a fixed number of steps.
//!
//! `sides` counts the players who need looking at: all of them, or one in a symmetric game.

use super::dominance::{Dominance, Dominated, MOST_SURVEYED_PAYOFFS, dominated, undominated};
use super::equilibrium::{Equilibrium, Findings, Goal, pure_profile};
use super::nash::Scope;
use super::pure::PureProfiles;
use super::usage::{Range, usage};
use super::zero_sum::Optimum;
use super::{nash, pure, zero_sum};
use crate::math::{Budget, Rational};
use crate::model::profiles::all_profiles;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, REPORT_STEPS, Solved};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

pub const MOST_EQUILIBRIA: usize = 20;
/// The value is most of the report on a matrix game, so it is given longer than another part.
const VALUE_STEPS: u64 = 10 * REPORT_STEPS;
const MOST_RANGE_PAYOFFS: usize = 10_000;
/// Up to this many dominated moves each come with what dominates them.
const MOST_DOMINATED: usize = 6;
/// With more players, a game stored by counts tells how many play each move, and not who.
const MOST_NAMED_PLAYERS: usize = 6;
/// This bounds the cells of a view times the players, where there are two moves.
const MOST_SYMMETRIC_WORK: usize = 2_000_000;

pub struct Optima {
    pub optimum: Checked<Optimum>,
    pub is_unique: Option<[bool; 2]>,
    /// A player who has several optimal mixes is listed with the range of each share.
    pub ranges: Vec<(usize, Checked<Vec<Range>>)>,
}

/// The game must be a matrix game. The result is `None` if its linear program takes too long.
pub fn optima(game: &StrategicGame, sides: usize, budget: &Budget) -> Solved<Option<Optima>> {
    let gains = game.view(0);
    let Some(optimum) = budget.attempt(VALUE_STEPS, |budget| zero_sum::solve(gains, budget))?
    else {
        return Ok(None);
    };
    let is_unique =
        budget.attempt(REPORT_STEPS, |budget| zero_sum::is_unique(gains, &optimum, budget))?;
    let mut ranges = Vec::new();
    if let Some(is_unique) = is_unique.filter(|_| gains.cells().len() <= MOST_RANGE_PAYOFFS) {
        for player in (0..sides).filter(|&player| !is_unique[player]) {
            let find = |budget: &Budget| usage(game.view(player), &Rational::ZERO, budget);
            ranges.extend(budget.attempt(REPORT_STEPS, find)?.map(|found| (player, found)));
        }
    }
    Ok(Some(Optima { optimum, is_unique, ranges }))
}

pub fn equilibria(game: &StrategicGame, scope: Scope, budget: &Budget) -> Solved<Findings> {
    nash::search(game, scope, Goal::Survey(MOST_EQUILIBRIA), budget)
}

/// The equilibria of three or more players.
pub struct ManyPlayers {
    pub any: Findings,
    /// A game that is asymmetric or too large is not searched for these.
    pub symmetric: Option<Findings>,
    /// A large crowd has one sorted profile here for each way to split in pure equilibrium.
    pub splits: Option<Checked<PureProfiles>>,
}

impl ManyPlayers {
    pub fn of(game: &StrategicGame, sides: usize, budget: &Budget) -> Solved<Self> {
        let work = game.view(0).cells().len().saturating_mul(game.players());
        let most = MOST_SYMMETRIC_WORK / if game.shape()[0] == 2 { 1 } else { 4 };
        let seeks_symmetric = sides == 1 && work <= most;
        let is_large_crowd = game.is_crowd() && game.players() > MOST_NAMED_PLAYERS;
        let attempt =
            |scope| budget.attempt(REPORT_STEPS, |budget| equilibria(game, scope, budget));
        let only_pure = || -> Solved<_> {
            let (equilibria, _) = nash::first_pure(game, MOST_EQUILIBRIA + 1, budget)?;
            Ok(Findings { equilibria, doubts: Vec::new(), is_exhaustive: false })
        };
        Ok(Self {
            any: attempt(Scope::Any)?.map_or_else(only_pure, Ok)?,
            symmetric: if seeks_symmetric { attempt(Scope::Symmetric)? } else { None },
            splits: is_large_crowd
                .then(|| pure::splits(game, MOST_EQUILIBRIA + 1, budget))
                .transpose()?,
        })
    }

    fn played_alike(&self) -> impl Iterator<Item = &Equilibrium> {
        self.symmetric.iter().flat_map(|findings| findings.equilibria.iter())
    }

    /// Every equilibrium that either search found, in falling lexicographic order.
    pub fn all(&self) -> impl Iterator<Item = &Equilibrium> {
        let all = self.any.equilibria.iter().chain(self.played_alike());
        all.unique_by(|found| found.key()).sorted_by_cached_key(|found| Reverse(found.key()))
    }

    /// The mixed equilibria that the search for symmetric ones did not find.
    pub fn other_mixed(&self) -> Vec<&Equilibrium> {
        let alike: FxHashSet<_> = self.played_alike().map(Equilibrium::key).collect();
        let is_other = |found: &&Equilibrium| {
            pure_profile(&found.mixes).is_none() && !alike.contains(&found.key())
        };
        self.any.equilibria.iter().filter(is_other).collect()
    }
}

/// The first of the richest profiles that pay every player more than `payoffs`.
pub fn better_for_all(game: &StrategicGame, payoffs: &[Rational]) -> Option<Vec<usize>> {
    let is_better = |profile: &Vec<usize>| {
        payoffs.iter().enumerate().all(|(player, payoff)| game.payoff(player, profile) > payoff)
    };
    all_profiles(game.shape())
        .filter(is_better)
        .min_by_key(|profile| Reverse(game.total_payoff(profile)))
}

/// What strict dominance says of one player's moves.
pub enum DominatedMoves {
    AllBut(usize),
    Few(Vec<Dominated>),
    Many(Vec<usize>),
}

/// It gives `None` where the game is too large.
pub fn dominated_moves(
    game: &StrategicGame,
    sides: usize,
    budget: &Budget,
) -> Solved<Option<Vec<DominatedMoves>>> {
    let of_player = |player: usize, budget: &Budget| {
        let view = game.view(player);
        let kept = undominated(view, Dominance::Strict, budget)?;
        let dropped = (0..view.rows()).filter(|row| kept.binary_search(row).is_err()).collect_vec();
        Ok(match (&kept[..], dropped.len()) {
            (_, 0) => DominatedMoves::Few(Vec::new()),
            (&[best], _) => DominatedMoves::AllBut(best),
            (_, ..=MOST_DOMINATED) => {
                DominatedMoves::Few(dominated(view, Dominance::Strict, budget)?)
            }
            _ => DominatedMoves::Many(dropped),
        })
    };
    let is_small = game.view(0).cells().len() <= MOST_SURVEYED_PAYOFFS;
    let of_all = |budget: &Budget| (0..sides).map(|player| of_player(player, budget)).collect();
    if is_small { budget.attempt(REPORT_STEPS, of_all) } else { Ok(None) }
}
