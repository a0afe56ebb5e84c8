//! Chooses the search for Nash equilibria that suits a game and a goal.

use super::dominance::{self, Dominance, MOST_SURVEYED_PAYOFFS};
use super::equilibrium::{Equilibrium, Findings, Goal, admit_equilibria};
use super::pure::pure_nash;
use super::{bimatrix, many_players};
use crate::math::Budget;
use crate::model::mix::Mix;
use crate::model::strategic::StrategicGame;
use crate::solve::{Checked, REPORT_STEPS, Solved};
use itertools::Itertools;

/// The complete search is quick if one player has at most this many undominated moves.
const FEW_MOVES_OF_ONE: usize = 4;
/// It is also quick if the two players have at most this many between them.
const FEW_MOVES_OF_BOTH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Any,
    /// Every player uses the same mix. The game must be symmetric.
    Symmetric,
}

/// With one or two players, these are the extreme equilibria, and exact.
pub fn search(game: &StrategicGame, scope: Scope, goal: Goal, budget: &Budget) -> Solved<Findings> {
    let (equilibria, is_exhaustive) = match (scope, game.players(), goal) {
        (Scope::Symmetric, ..) => return many_players::symmetric_equilibria(game, goal, budget),
        (_, 3.., _) => return many_players::equilibria(game, goal, budget),
        (_, 1, Goal::All) => first_pure(game, usize::MAX, budget)?,
        (_, 1, Goal::UpTo(limit) | Goal::Survey(limit)) => first_pure(game, limit, budget)?,
        (.., Goal::All) => (bimatrix::extreme_equilibria(game, budget)?, true),
        (.., Goal::UpTo(limit)) => bimatrix::some_equilibria(game, limit, budget)?,
        (.., Goal::Survey(limit)) => survey_of_two(game, limit, budget)?,
    };
    Ok(Findings { equilibria, doubts: Vec::new(), is_exhaustive })
}

/// Up to `limit` pure equilibria, and whether no other is pure.
pub(super) fn first_pure(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<(Checked<Vec<Equilibrium>>, bool)> {
    let profiles = pure_nash(game, limit.checked_add(1), budget)?;
    admit_equilibria(profiles.len().min(limit), game.shape().iter().sum(), budget)?;
    let equilibrium = |profile: &Vec<usize>| {
        let mixes =
            profile.iter().zip(game.shape()).map(|(&choice, &moves)| Mix::pure(choice, moves));
        Equilibrium::exact(game, mixes.collect(), budget)
    };
    let found: Vec<_> = profiles.iter().take(limit).map(equilibrium).try_collect()?;
    Ok((Checked::new(found, game, budget)?, profiles.len() <= limit))
}

/// A game that is too large for the complete search gives its pure equilibria, or else one other
/// if that is soon found.
fn survey_of_two(
    game: &StrategicGame,
    limit: usize,
    budget: &Budget,
) -> Solved<(Checked<Vec<Equilibrium>>, bool)> {
    let complete_search = |budget: &Budget| {
        let kept = dominance::reduce(game, Dominance::Strict, budget)?;
        let [rows, columns] = [kept[0].len(), kept[1].len()];
        let is_quick = rows.min(columns) <= FEW_MOVES_OF_ONE || rows + columns <= FEW_MOVES_OF_BOTH;
        is_quick.then(|| bimatrix::some_equilibria(game, limit, budget)).transpose()
    };
    if game.view(0).cells().len() <= MOST_SURVEYED_PAYOFFS
        && let Some(found) = budget.attempt(REPORT_STEPS, complete_search)?.flatten()
    {
        return Ok(found);
    }
    let (pure, _) = first_pure(game, limit, budget)?;
    let one_other = |budget: &Budget| bimatrix::some_equilibria(game, 1, budget);
    let other = if pure.is_empty() { budget.attempt(REPORT_STEPS, one_other)? } else { None };
    Ok(other.unwrap_or((pure, false)))
}
