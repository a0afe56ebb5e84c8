//! Definitions, followed to the letter on every path of a small game.

use std::collections::BTreeSet;

use crate::math::Rational;
use crate::model::sequential::{END, Edge, NodeId, Profile, SequentialGame};

/// Lists the paths from the entry to `END`, in depth-first order.
pub fn all_paths(game: &SequentialGame) -> Vec<Vec<Edge>> {
    let mut paths = Vec::new();
    let mut open = vec![vec![game.entry]];
    while let Some(path) = open.pop() {
        match path[path.len() - 1].to {
            END => paths.push(path),
            node => open.extend(
                game.graph.edges(node).iter().rev().map(|&edge| [&path[..], &[edge]].concat()),
            ),
        }
    }
    paths
}

/// Finds the place of the second of two edges in a row among those of its node.
pub fn index_of(game: &SequentialGame, pair: &[Edge]) -> usize {
    game.graph.edges(pair[0].to).iter().position(|&edge| edge == pair[1]).unwrap()
}

pub fn probability_along(game: &SequentialGame, profile: &Profile, path: &[Edge]) -> Rational {
    let shares =
        path.windows(2).map(|pair| game.probability(profile, pair[0].to, index_of(game, pair)));
    shares.fold(Rational::ONE, |probability, share| probability * share)
}

pub fn payoffs_by_paths(game: &SequentialGame, profile: &Profile) -> Vec<Rational> {
    let mut totals = vec![Rational::ZERO; game.players];
    for path in all_paths(game) {
        let probability = probability_along(game, profile, &path);
        totals
            .iter_mut()
            .zip(game.paid_along(&path))
            .for_each(|(total, paid)| *total += paid * &probability);
    }
    totals
}

/// A node starts a subgame if no information set has nodes both below it and elsewhere.
pub fn starts_subgame(game: &SequentialGame, root: NodeId) -> bool {
    let graph = &game.graph;
    let mut inside = BTreeSet::new();
    let mut open = vec![root];
    while let Some(node) = open.pop() {
        if inside.insert(node) {
            open.extend(graph.edges(node).iter().map(|edge| edge.to));
        }
    }
    let sets: BTreeSet<_> = inside.iter().filter_map(|&node| graph.set_of(node)).collect();
    graph.inner_nodes().all(|node| {
        inside.contains(&node) || graph.set_of(node).is_none_or(|set| !sets.contains(&set))
    })
}
