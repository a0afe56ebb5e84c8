//! Makes sure that a game which loops says what endless play means.

use super::script::Horizon;
use super::{Arena, Stage};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::loop_text;
use crate::eval::value::Value;
use crate::math::Budget;
use crate::model::sequential::NodeId;
use crate::solve::sequential::loops::ends::endless_loop;

pub(super) fn check(arena: &Arena, horizon: &Horizon<Value>, budget: &Budget) -> Result<()> {
    if !arena.has_loops || matches!(horizon, Horizon::Discount(_)) {
        return Ok(());
    }
    let counts = |edge| *horizon == Horizon::Ends || !arena.model.step(edge).payoffs.is_empty();
    match endless_loop(&arena.looping(), counts, budget)? {
        Some(nodes) => Err(unending(stages_of(arena, &nodes), *horizon == Horizon::Draws)),
        None => Ok(()),
    }
}

fn stages_of(arena: &Arena, nodes: &[NodeId]) -> Vec<Stage> {
    // The stage that is met first has the highest node.
    let first = (0..nodes.len()).max_by_key(|&place| nodes[place]).unwrap_or(0);
    let nodes = nodes[first..].iter().chain(&nodes[..first]);
    nodes.filter_map(|&node| arena.stages.at(node)).collect()
}

/// The error for a loop that need never be left, in a game that has no clause or that pays on it.
pub(super) fn unending(stages: Vec<Stage>, draws: bool) -> Diagnostic {
    let text = loop_text(stages.iter().chain(stages.first()).map(Stage::text));
    let mut error = match draws {
        true => error!(Endless, "play can go on for ever, and pay each time round: {text}").help(
            "`endless draws` allows no payment on such a loop; pay when play leaves it, or write \
             `discount = 90%` in its place",
        ),
        false => error!(Endless, "play can go on for ever: {text}").help(
            "say what that means, beside `players`: `endless draws` if it pays nothing more, or \
             `discount = 90%` if later payments count for less",
        ),
    };
    error.span = stages.first().and_then(|stage| stage.heading.span);
    error
}

/// The error for an analysis that needs the tree of a game that loops.
pub(super) fn no_tree(name: &str) -> Diagnostic {
    error!(
        Endless,
        "this needs the whole tree of `{name}`, which is endless since its stages recur"
    )
    .help(
        "`value`, `optimal`, `move_values`, `best_response`, `distribution` and `solve` apply \
             to it, as do `payoffs` and `regret` with policies",
    )
}
