//! The chain of a profile with what has been paid so far as part of each node, so that each ending
//! has one list of payoffs. Its size is the number of such pairs, which a loop may make infinite.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::math::graph::attract;
use crate::math::{Budget, Failure, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, Graph, NodeId, Profile, SequentialGame, Step};
use crate::solve::Solved;

const MOST_NODES: usize = 5_000_000;
/// On a loop, a node with more totals than this is taken to have infinitely many.
const MOST_LOOPING_TOTALS: usize = 2_000;

/// Nobody chooses in the result. Only an edge that ends play pays, and it pays the whole total.
pub fn with_totals(
    game: &LoopingGame,
    profile: &Profile,
    has_loops: bool,
    budget: &Budget,
) -> Solved<LoopingGame> {
    let whole = game.graph();
    let mut is_endless = Vec::from_iter((0..whole.node_count()).map(|node| u32::from(node > 0)));
    let edges = |node| game.taken(profile, node).map(move |(edge, _)| (node, edge.to));
    attract(&mut is_endless, whole.inner_nodes().flat_map(edges), |_, _| {});

    // A tally is each player's total, and then the discount so far.
    let mut tallies = IndexSet::<Vec<Rational>, FxBuildHasher>::default();
    tallies.insert([vec![Rational::ZERO; game.rules.players], vec![Rational::ONE]].concat());
    let mut nodes = IndexSet::<(NodeId, usize), FxBuildHasher>::default();
    let mut steps = IndexSet::<Step, FxBuildHasher>::default();
    let mut counts = vec![0; whole.node_count()];
    let mut follow =
        |mut tally: usize, edge: Edge, share: &Rational, nodes: &mut IndexSet<_, _>| {
            if is_endless[edge.to as usize] > 0 {
                tally = 0;
            } else if game.is_discounted() || !game.rules.step(edge).payoffs.is_empty() {
                let mut next = tallies[tally].clone();
                let discount = next.pop().unwrap_or_default();
                for (player, total) in next.iter_mut().enumerate() {
                    *total += &discount * game.paid(edge, player);
                }
                next.push(discount * game.discount(edge));
                tally = tallies.insert_full(next).0;
            }
            let mut step = Step { probability: share.clone(), payoffs: Box::default() };
            let mut to = END;
            if edge.to == END {
                step.payoffs = tallies[tally][..game.rules.players].into();
            } else {
                let (place, is_new) = nodes.insert_full((edge.to, tally));
                counts[edge.to as usize] += usize::from(is_new);
                to = place as NodeId + 1;
            }
            let limit = if has_loops { MOST_LOOPING_TOTALS } else { MOST_NODES };
            if counts[edge.to as usize] > limit || nodes.len() > MOST_NODES {
                return Err(Failure::TooLarge { what: "lists of payoffs", limit });
            }
            Ok(Edge { to, step: steps.insert_full(step).0 as u32 })
        };
    let entry = follow(0, game.rules.entry, &Rational::ONE, &mut nodes)?;
    let mut graph = Graph::default();
    while let Some(&(node, tally)) = nodes.get_index(graph.node_count() - 1) {
        budget.check()?;
        let edges =
            game.taken(profile, node).map(|(edge, share)| follow(tally, edge, share, &mut nodes));
        graph.add_node(None, &edges.collect::<Solved<Vec<_>>>()?);
    }
    let (players, steps) = (game.rules.players, steps.into_iter().collect());
    Ok(Arc::new(SequentialGame { players, graph, entry, steps }).into())
}
