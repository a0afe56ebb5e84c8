//! One equilibrium of a block in which two players choose, by Lemke's algorithm on the sequence
//! form (von Stengel, van den Elzen and Talman, 2002).
//!
//! Each player starts with a best reply to a prior, and the weight of the real plans against the
//! prior rises along a path of pivots from 0 to 1. The path may be exponentially long, but seldom
//! is. A large problem is first followed in floats, and only the end is solved exactly. If that end
//! does not hold up, other priors are tried, and at last the path is followed in rationals.

mod path;
mod problem;
mod shadow;
#[cfg(test)]
mod tests;
mod vertex;

use self::path::follow;
use self::problem::Problem;
use self::shadow::Shadow;
use super::sequence_form::{Exit, SequenceForm};
use crate::math::{Allowance, Budget, Failure, Rational, require_at_most};
use crate::solve::Solved;

/// This counts both players together. Setting up takes time and memory in the square of it.
const MAX_SEQUENCES: usize = 6000;
/// Up to this many sequences, rationals are as quick as floats.
const FEW_SEQUENCES: usize = 24;
const GUIDED_ATTEMPTS: u64 = 3;
const TABLEAU: &str = "the tableau of Lemke's algorithm";

/// Returns a realisation plan for each of `movers`. Nobody else may have a choice in the block.
/// `payoff` gives a player's payoff at an exit, weighted by chance.
pub fn equilibrium(
    form: &SequenceForm,
    movers: [usize; 2],
    payoff: impl Fn(&Exit, usize) -> Rational,
    budget: &Budget,
) -> Solved<[Vec<Rational>; 2]> {
    let sequences: usize = movers.iter().map(|&player| form.sequence_count(player) - 1).sum();
    require_at_most(sequences, MAX_SEQUENCES, "moves in one subgame")?;
    let mut allowance = budget.allowance(TABLEAU);
    for attempt in (0..GUIDED_ATTEMPTS).filter(|_| sequences > FEW_SEQUENCES) {
        let problem = Problem::new(form, movers, &payoff, attempt, budget)?;
        if let Some(solution) = guided(&problem, &mut allowance)? {
            return Ok(problem.plans(&solution));
        }
    }
    let problem = Problem::new(form, movers, &payoff, 0, budget)?;
    Ok(problem.plans(&exact(&problem, &mut allowance)?))
}

fn guided(problem: &Problem, allowance: &mut Allowance) -> Solved<Option<Vec<Rational>>> {
    let Some(end) = follow::<Shadow>(problem, allowance)? else { return Ok(None) };
    vertex::solve(problem, &end, allowance.budget())
}

fn exact(problem: &Problem, allowance: &mut Allowance) -> Solved<Vec<Rational>> {
    let end = follow::<Rational>(problem, allowance)?
        .ok_or(Failure::Unverified("Lemke's path broke off"))?;
    Ok(end.unknowns)
}
