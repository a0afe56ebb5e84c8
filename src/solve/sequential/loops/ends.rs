//! Where play can go on for ever, and whether the payoffs have a constant sum.
//!
//! An *end component* is a set of nodes in which the players together can keep play, and visit every
//! node (de Alfaro, 1997). Strongly connected components are pruned of the nodes that must leave them
//! until none is left to prune. A few passes over the graph are usual.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Hidden;
use super::plans::Planner;
use crate::math::graph::{Components, NO_COMPONENT, attract};
use crate::math::{Budget, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, Graph, NodeId};
use crate::solve::Solved;

/// The search for plans in all blocks looks at no more nodes than this.
const PLANNING_WORK: usize = 20_000_000;

/// Numbers each node by its largest end component, if it has one, where only some edges can be used.
pub fn end_components(
    graph: &Graph,
    is_usable: impl Fn(NodeId, usize) -> bool,
    budget: &Budget,
) -> Solved<Vec<u32>> {
    let mut classes = vec![0; graph.node_count()];
    classes[END as usize] = NO_COMPONENT;
    loop {
        let alive = graph.inner_nodes().filter(|&node| classes[node as usize] != NO_COMPONENT);
        let successors = |node| inner(graph, &classes, node, &is_usable);
        let mut next = Components::new(classes.len(), alive.clone(), successors, budget)?.of;
        let mut needed = vec![0; classes.len()];
        for node in alive.clone() {
            let count = inner(graph, &next, node, &is_usable).count();
            needed[node as usize] = match graph.set_of(node) {
                Some(_) => count as u32,
                None => u32::from(count > 0 && count == graph.edges(node).len()),
            };
        }
        let edges = |node| inner(graph, &next, node, &is_usable).map(move |to| (node, to));
        attract(&mut needed, alive.clone().flat_map(edges), |_, _| {});
        if alive.clone().all(|node| needed[node as usize] > 0) {
            return Ok(next);
        }
        alive.filter(|&node| needed[node as usize] == 0).for_each(|node| {
            next[node as usize] = NO_COMPONENT;
        });
        classes = next;
    }
}

/// The ends of the usable edges that stay in the node's class.
fn inner<'a>(
    graph: &'a Graph,
    classes: &'a [u32],
    node: NodeId,
    is_usable: &'a impl Fn(NodeId, usize) -> bool,
) -> impl Iterator<Item = NodeId> + Clone {
    let stays = move |&(index, edge): &(usize, &Edge)| {
        classes[edge.to as usize] == classes[node as usize] && is_usable(node, index)
    };
    graph.edges(node).iter().enumerate().filter(stays).map(|(_, edge)| edge.to)
}

type Edges = FxHashSet<(NodeId, usize)>;

/// The end components of players who act only on what they see, and the edges that they cannot use.
fn blind_components(game: &LoopingGame, budget: &Budget) -> Solved<(Vec<u32>, Edges)> {
    let (graph, mut barred) = (game.graph(), Edges::default());
    let mut classes = end_components(graph, |_, _| true, budget)?;
    if classes.iter().all(|&class| class == NO_COMPONENT) {
        return Ok((classes, barred));
    }
    let hidden = &Hidden::new(game, budget)?;
    let mut planner = Planner { graph, hidden, work: PLANNING_WORK };
    loop {
        let stays = |node: NodeId, place: usize| {
            classes[graph.edges(node)[place].to as usize] == classes[node as usize]
                && !barred.contains(&(node, place))
        };
        let roots = graph.inner_nodes().filter(|&node| hidden.block(node).is_some());
        let alive = roots.filter(|&root| classes[root as usize] != NO_COMPONENT);
        let unusable = Vec::from_iter(alive.flat_map(|root| planner.unusable(root, stays)));
        if unusable.is_empty() {
            return Ok((classes, barred));
        }
        barred.extend(unusable);
        classes = end_components(graph, |node, place| !barred.contains(&(node, place)), budget)?;
    }
}

/// The nodes of a loop that play can go round for ever, and on which some edge counts.
pub fn endless_loop(
    game: &LoopingGame,
    counts: impl Fn(Edge) -> bool,
    budget: &Budget,
) -> Solved<Option<Vec<NodeId>>> {
    let graph = game.graph();
    let edges =
        |node| graph.edges(node).iter().enumerate().map(move |(at, &edge)| (node, at, edge));
    let suspects = graph.inner_nodes().rev().flat_map(edges);
    let mut suspects = suspects.filter(|&(.., edge)| edge.to != END && counts(edge)).peekable();
    if suspects.peek().is_none() {
        return Ok(None);
    }
    let (classes, barred) = blind_components(game, budget)?;
    let is_usable = |node, place| !barred.contains(&(node, place));
    let Some((last, _, closing)) = suspects.find(|&(node, place, edge)| {
        classes[node as usize] != NO_COMPONENT
            && classes[node as usize] == classes[edge.to as usize]
            && is_usable(node, place)
    }) else {
        return Ok(None);
    };
    let (mut parents, mut pending) = (FxHashMap::default(), VecDeque::from([closing.to]));
    while let Some(node) = pending.pop_front().filter(|&node| node != last) {
        for next in inner(graph, &classes, node, &is_usable) {
            if next != closing.to && !parents.contains_key(&next) {
                parents.insert(next, node);
                pending.push_back(next);
            }
        }
    }
    let mut nodes =
        Vec::from_iter(std::iter::successors(Some(last), |own| parents.get(own).copied()));
    nodes.reverse();
    Ok(Some(nodes))
}

/// What the payoffs always add up to. With a discount or endless play, each payment must add up to 0.
pub fn constant_sum(game: &LoopingGame, budget: &Budget) -> Solved<Option<Rational>> {
    let graph = game.graph();
    let paid: Vec<Rational> =
        game.rules.steps.iter().map(|step| step.payoffs.iter().sum()).collect();
    if paid.iter().all(Rational::is_zero) {
        return Ok(Some(Rational::ZERO));
    } else if game.is_discounted() || endless_loop(game, |_| true, budget)?.is_some() {
        return Ok(None);
    }
    let total_by =
        |edge: &Edge, totals: &[Rational]| &paid[edge.step as usize] + &totals[edge.to as usize];
    let mut totals = vec![Rational::ZERO; graph.node_count()];
    let mut needed = Vec::from_iter((0..totals.len()).map(|node| u32::from(node > 0)));
    let edges = |node| graph.edges(node).iter().map(move |edge| (node, edge.to));
    attract(&mut needed, graph.inner_nodes().flat_map(edges), |from, to| {
        let edge = graph.edges(from).iter().find(|edge| edge.to == to);
        totals[from as usize] = edge.map(|edge| total_by(edge, &totals)).unwrap_or_default();
    });
    let agrees = |node: NodeId| {
        graph.edges(node).iter().all(|edge| total_by(edge, &totals) == totals[node as usize])
    };
    Ok(graph.inner_nodes().all(agrees).then(|| total_by(&game.rules.entry, &totals)))
}
