//! Confirms a value by playing each player's strategy against every reply. It uses none of the
//! numbers that the search found, and visits each node that a strategy can reach once.

use super::{Arrival, Floors, Fork, Strategies, Tree};
use crate::math::{Budget, Failure, Rational};
use crate::solve::checked::require;

pub const WHAT: &str = "the value of a sequential game";

struct Visit {
    arrival: Arrival,
    fork: Fork,
    branches: std::ops::Range<usize>,
    guarantee: Option<Rational>,
}

pub fn confirm<T: Tree>(
    tree: &mut T,
    value: &Rational,
    strategies: &Strategies,
    least: &Floors,
    budget: &Budget,
) -> Result<(), T::Error> {
    for (player, claimed) in [value.clone(), -value].into_iter().enumerate() {
        require(
            guarantee(tree, player, strategies, least[player].as_ref(), budget)? >= claimed,
            WHAT,
        )?;
    }
    Ok(())
}

/// Where the strategy does not cover a node, the player is sure of `least` only.
fn guarantee<T: Tree>(
    tree: &mut T,
    player: usize,
    strategies: &Strategies,
    least: Option<&Rational>,
    budget: &Budget,
) -> Result<Rational, T::Error> {
    let mut known: Vec<Option<Rational>> = vec![None; strategies.len()];
    let mut path = Vec::<Visit>::new();
    let mut arrival = tree.start()?;
    loop {
        budget.check().map_err(Failure::from)?;
        let node = arrival.node.map(|node| node as usize);
        let mut finished = match node
            .map(|node| (node, strategies.get(node).and_then(|both| both[player])))
        {
            None => Some((arrival, Rational::ZERO)),
            Some((_, None)) => Some((arrival, least.ok_or(Failure::Unverified(WHAT))?.clone())),
            Some((node, _)) if let Some(rest) = &known[node] => Some((arrival, rest.clone())),
            Some((_, Some(chosen))) => {
                let fork = tree.open()?;
                let chosen = chosen as usize;
                let branches =
                    if fork.mover == Some(player) { chosen..chosen + 1 } else { 0..fork.branches };
                require(branches.end <= fork.branches, WHAT)?;
                path.push(Visit { arrival, fork, branches, guarantee: None });
                None
            }
        };
        while let Some((arrival, rest)) = finished.take() {
            let total = arrival.gain_of(player) + rest;
            let Some(visit) = path.last_mut() else { return Ok(total) };
            let so_far = match (visit.guarantee.take(), visit.fork.mover) {
                (earlier, None) => earlier.unwrap_or_default() + total * arrival.probability,
                (Some(earlier), Some(_)) => earlier.min(total),
                (None, Some(_)) => total,
            };
            visit.guarantee = Some(so_far.clone());
            if let Some(Visit { arrival, .. }) = path.pop_if(|visit| visit.branches.is_empty()) {
                tree.close();
                arrival.node.iter().for_each(|&node| known[node as usize] = Some(so_far.clone()));
                finished = Some((arrival, so_far));
            }
        }
        let branch = path.last_mut().and_then(|visit| visit.branches.next());
        arrival = tree.take(branch.expect("a node has branches left"))?;
    }
}
