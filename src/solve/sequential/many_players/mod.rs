//! One subgame-perfect equilibrium of a game in which three or more players may have to mix.
//!
//! Blocks are solved from the endings up, each with the payoffs of those after it. A block goes to
//! the solver for two movers or pure play, then to the solver for tables if it has few plans, and
//! otherwise along the logit path on its tree. Nothing guarantees that the last finds an answer.

mod logit;
mod polish;
mod rough;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::equilibrium::{Equilibrium, NearEquilibrium};
use super::excerpt::Excerpt;
use super::expectation::{payoffs, subgame_perfect_payoffs};
use super::reduced_form::Plans;
use super::subgame_perfect::mixed;
use super::subgames::Blocks;
use crate::math::{Budget, Integer, Rational};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::strategic::equilibrium::Goal;
use crate::solve::strategic::nash::{Scope, search};
use crate::solve::{Checked, REPORT_STEPS, Solved};

/// With at most this many plans in all, the table is tried before the tree.
const FEW_PLANS: usize = 16;
const STEPS_FOR_PURE_PLAY: u64 = REPORT_STEPS / 100;

pub enum Solution {
    Exact(Checked<Equilibrium>),
    Near(Checked<NearEquilibrium>),
}

/// Gives `None` if some block defeats every method.
pub fn equilibrium(game: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Solution>> {
    let blocks = Blocks::new(game, budget)?;
    let mut profile = vec![Rational::ZERO; game.graph.move_count()];
    let mut values: Vec<Vec<Rational>> = Vec::new();
    let mut memory = budget.allowance("the equilibrium");
    for block in 0..blocks.count() {
        blocks.report(block, budget)?;
        let after = |_, node| blocks.rooted_at(node).map_or(&[][..], |next| &values[next]);
        let excerpt = Excerpt::new(game, &blocks, block, after);
        let Some(part) = solve(&excerpt.game, budget)? else { return Ok(None) };
        let value = payoffs(&excerpt.game, &part, budget)?;
        value.iter().chain(&part).try_for_each(|number| memory.hold_digits(number))?;
        values.push(value);
        excerpt.places(game).into_iter().zip(part).for_each(|(at, share)| profile[at] = share);
    }
    let is_exact = subgame_perfect_payoffs(game, &profile, budget)?.is_some();
    let from_root = values.pop().unwrap_or_else(|| vec![Rational::ZERO; game.players]);
    Ok(Some(if is_exact {
        Solution::Exact(Equilibrium::subgame_perfect(game.clone(), profile, &from_root, budget)?)
    } else {
        let found = Equilibrium::new(game.clone(), profile, &from_root);
        Solution::Near(Checked::new(NearEquilibrium(found), &(), budget)?)
    }))
}

/// Gives `None` where the work is too large, or takes more than `steps`.
pub fn within_reach<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Solved<T>,
) -> Solved<Option<T>> {
    match budget.attempt(steps, work) {
        Err(failure) if failure.is_too_large() => Ok(None),
        outcome => outcome,
    }
}

fn solve(block: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Profile>> {
    let plans = Plans::count(block, budget)?;
    let movers = plans.iter().filter(|&count| *count > Integer::ONE).count();
    let plain = match movers {
        ..3 => mixed(block, budget)?,
        _ => within_reach(STEPS_FOR_PURE_PLAY, budget, |budget| mixed(block, budget))?.flatten(),
    };
    if let Some(found) = plain {
        return Ok(Some(found.into_inner().profile));
    }
    let mut methods = [logit::equilibrium, by_table];
    if plans.iter().sum::<Integer>() <= FEW_PLANS.into() {
        methods.reverse();
    }
    for method in methods {
        let found = within_reach(4 * REPORT_STEPS, budget, |budget| method(block, budget))?;
        if let Some(found) = found.flatten() {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn by_table(block: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Profile>> {
    let plans = Plans::new(block, budget)?;
    let findings = search(&plans.strategic(budget)?, Scope::Any, Goal::UpTo(1), budget)?;
    findings.equilibria.first().map(|found| plans.behaviours(&found.mixes, budget)).transpose()
}
