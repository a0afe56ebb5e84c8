//! The paths that a profile plays. They are counted on the graph before any is listed.

use crate::math::{Budget, Rational, require_at_most};
use crate::model::sequential::{END, Edge, Profile, SequentialGame, StepId};
use crate::solve::sequential::numbers::{pay, product, refund};
use crate::solve::sequential::walk::{Visit, Walk};
use crate::solve::{MAX_RESULTS, Solved};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The entry's step is left out, although `payoffs` includes what it pays.
    pub steps: Vec<StepId>,
    pub probability: Rational,
    pub payoffs: Vec<Rational>,
}

/// Lists every path with a probability above 0, in depth-first order.
pub fn outcomes(game: &SequentialGame, profile: &Profile, budget: &Budget) -> Solved<Vec<Outcome>> {
    let (count, total_steps) = count_paths(game, profile, budget)?;
    require_at_most(count, MAX_RESULTS, "outcomes")?;
    let mut memory = budget.allowance("the list of outcomes");
    memory.hold(total_steps.saturating_mul(size_of::<StepId>()))?;
    memory.hold(count * (size_of::<Outcome>() + game.players * size_of::<Rational>()))?;

    let mut found = Vec::with_capacity(count);
    let mut steps = Vec::new();
    let mut paid = vec![Rational::ZERO; game.players];
    let mut walk: Walk<(Edge, Rational)> = Walk::default();
    pay(&mut paid, &game.step(game.entry).payoffs);
    walk.enter(game.entry.to, (game.entry, Rational::ONE));
    while let Some(visit) = walk.advance(&game.graph) {
        budget.check()?;
        match visit {
            Visit::Edge { node, index, edge, state: (_, reach) } => {
                let probability = product(reach, game.probability(profile, node, index));
                if !probability.is_zero() {
                    steps.push(edge.step);
                    pay(&mut paid, &game.step(edge).payoffs);
                    walk.enter(edge.to, (edge, probability));
                }
            }
            Visit::Done((edge, probability)) => {
                if edge.to == END {
                    budget.report("outcomes", found.len() as u64, Some(count as u64))?;
                    paid.iter()
                        .chain([&probability])
                        .try_for_each(|number| memory.hold_digits(number))?;
                    found.push(Outcome {
                        steps: steps.clone(),
                        probability,
                        payoffs: paid.clone(),
                    });
                }
                steps.pop();
                refund(&mut paid, &game.step(edge).payoffs);
            }
        }
    }
    Ok(found)
}

/// Counts the paths that are played, and their total length. Both counts stop at `u32::MAX`.
fn count_paths(
    game: &SequentialGame,
    profile: &Profile,
    budget: &Budget,
) -> Solved<(usize, usize)> {
    let mut counts = vec![(1u32, 0u32); game.graph.node_count()];
    for node in game.graph.inner_nodes() {
        budget.check()?;
        let (mut paths, mut steps) = (0u32, 0u32);
        for (index, edge) in game.graph.edges(node).iter().enumerate() {
            if !game.probability(profile, node, index).is_zero() {
                let (paths_below, steps_below) = counts[edge.to as usize];
                paths = paths.saturating_add(paths_below);
                steps = steps.saturating_add(steps_below);
            }
        }
        counts[node as usize] = (paths, steps.saturating_add(paths));
    }
    let (paths, steps) = counts[game.entry.to as usize];
    Ok((paths as usize, steps as usize))
}
