//! What a profile leads to: its payoffs, its outcomes, and what a player could gain by leaving it.
//!
//! The payoffs come from a backward pass for each player over the nodes that play reaches. That
//! holds without perfect recall too.

mod deviation;
mod outcomes;
#[cfg(test)]
mod tests;

pub use deviation::{best_deviation, best_deviations, subgame_perfect_payoffs};
pub use outcomes::{Outcome, outcomes};

use super::numbers::{add_to, product, worth};
use crate::math::{Budget, Rational};
use crate::model::sequential::{Profile, SequentialGame, SetId};
use crate::solve::Solved;

pub fn payoffs(game: &SequentialGame, profile: &Profile, budget: &Budget) -> Solved<Vec<Rational>> {
    let graph = &game.graph;
    let reached = reached_nodes(game, |_, place| !profile[place].is_zero());
    let mut values = vec![Rational::ZERO; graph.node_count()];
    let payoff_of = |player: usize| {
        budget.report("players", player as u64, Some(game.players as u64))?;
        let mut memory = budget.allowance("the expected payoffs");
        for node in graph.inner_nodes().filter(|&node| reached[node as usize]) {
            let mut value = Rational::ZERO;
            for (index, &edge) in graph.edges(node).iter().enumerate() {
                budget.check()?;
                let probability = game.probability(profile, node, index);
                if !probability.is_zero() {
                    let worth = worth(game, edge, player, values[edge.to as usize].clone());
                    add_to(&mut value, &product(probability, &worth));
                }
            }
            memory.hold_digits(&value)?;
            values[node as usize] = value;
        }
        Ok(worth(game, game.entry, player, values[game.entry.to as usize].clone()))
    };
    (0..game.players).map(payoff_of).collect()
}

/// Says of each information set whether play gets there with a probability above 0.
#[cfg(test)]
pub fn reached_sets(game: &SequentialGame, profile: &Profile) -> Vec<bool> {
    sets_among(game, &reached_nodes(game, |_, place| !profile[place].is_zero()))
}

/// Marks the nodes that chance and the moves taken lead to. `is_taken` gets a set and a place in a
/// profile.
fn reached_nodes(game: &SequentialGame, is_taken: impl Fn(SetId, usize) -> bool) -> Vec<bool> {
    let graph = &game.graph;
    let mut reached = vec![false; graph.node_count()];
    reached[game.entry.to as usize] = true;
    for node in graph.inner_nodes().rev() {
        if reached[node as usize] {
            let set = graph.set_of(node);
            for (index, edge) in graph.edges(node).iter().enumerate() {
                reached[edge.to as usize] |=
                    set.is_none_or(|set| is_taken(set, graph.place(set, index)));
            }
        }
    }
    reached
}

fn sets_among(game: &SequentialGame, nodes: &[bool]) -> Vec<bool> {
    let graph = &game.graph;
    let mut sets = vec![false; graph.sets().len()];
    for set in graph
        .inner_nodes()
        .filter(|&node| nodes[node as usize])
        .filter_map(|node| graph.set_of(node))
    {
        sets[set as usize] = true;
    }
    sets
}
