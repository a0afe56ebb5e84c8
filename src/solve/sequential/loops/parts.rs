//! Cuts a game into strongly connected parts, and copies one out as a game of its own.
//!
//! A *block* is a subgame in which something is hidden, down to the next subgames. It is never cut.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::math::graph::Components;
use crate::math::{Budget, Rational};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, Edge, Graph, NodeId, Profile, SequentialGame, Step};
use crate::solve::Solved;
use crate::solve::sequential::properties::has_perfect_information;
use crate::solve::sequential::subgames::Blocks;
use crate::solve::sequential::zero_sum;

/// The blocks of a game.
#[derive(Default)]
pub struct Hidden {
    /// Each node of a block has its root, and any other has `END`. It is empty if there is no block.
    roots: Vec<NodeId>,
    /// Each root has the nodes of its block, in rising order.
    blocks: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Hidden {
    /// The nodes must be numbered as a depth-first walk leaves them.
    pub fn new(game: &LoopingGame, budget: &Budget) -> Solved<Self> {
        if has_perfect_information(&game.rules) {
            return Ok(Self::default());
        }
        let mut cut = (*game.rules).clone();
        cut.graph.redirect(|from, to| if to >= from { END } else { to });
        let all = Blocks::new(&cut, budget)?;
        let mut hidden = Self { roots: vec![END; cut.graph.node_count()], ..Self::default() };
        for nodes in (0..all.count()).map(|block| all.nodes(block)).filter(|own| own.len() > 1) {
            nodes.iter().for_each(|&node| hidden.roots[node as usize] = nodes[0]);
            hidden.blocks.insert(nodes[0], nodes.iter().rev().copied().collect());
        }
        Ok(hidden)
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    fn root(&self, node: NodeId) -> Option<NodeId> {
        self.roots.get(node as usize).copied().filter(|&root| root != END)
    }

    /// Whether the node is in a block, and is not its root.
    pub fn is_inner(&self, node: NodeId) -> bool {
        self.root(node).is_some_and(|root| root != node)
    }

    pub fn block(&self, root: NodeId) -> Option<&[NodeId]> {
        self.root(root).and_then(|_| self.blocks.get(&root)).map(Vec::as_slice)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// One node, which does not lead to itself.
    Single,
    /// One block, which does not lead to itself.
    Block,
    Turns,
    Together,
}

pub struct Parts<'a> {
    pub game: &'a LoopingGame,
    pub hidden: Hidden,
    pub components: Components,
}

impl<'a> Parts<'a> {
    pub fn new(game: &'a LoopingGame, budget: &Budget) -> Solved<Self> {
        let (graph, hidden) = (game.graph(), Hidden::new(game, budget)?);
        let successors =
            |node| graph.edges(node).iter().map(|edge| edge.to).chain(hidden.root(node));
        let roots = [game.rules.entry.to].into_iter().chain(graph.inner_nodes());
        let components = Components::new(graph.node_count(), roots, successors, budget)?;
        Ok(Self { game, hidden, components })
    }

    pub fn kind(&self, part: &[NodeId]) -> Kind {
        let last = part[part.len() - 1];
        let returns =
            |&node: &NodeId| self.game.graph().edges(node).iter().any(|edge| edge.to == last);
        match self.hidden.block(last) {
            Some(block) if block.len() == part.len() && !part.iter().any(returns) => Kind::Block,
            _ if part.iter().any(|&node| self.hidden.root(node).is_some()) => Kind::Together,
            _ if part.len() > 1 || returns(&last) => Kind::Turns,
            _ => Kind::Single,
        }
    }

    pub fn copy(&self, part: &[NodeId], value: impl Fn(NodeId) -> Rational) -> Copy {
        let is_exit = |to| self.components.place_within(part[0], to).is_none();
        Copy::new(self.game, part.iter().copied().sorted().collect(), is_exit, value)
    }
}

/// Some nodes as a zero-sum game of two. An edge that leaves them ends play, and pays what its end
/// is worth.
pub struct Copy {
    pub game: LoopingGame,
    /// These are the originals of the nodes from 1 on.
    pub nodes: Vec<NodeId>,
}

impl Copy {
    /// The nodes must be in rising order.
    fn new(
        game: &LoopingGame,
        nodes: Vec<NodeId>,
        is_exit: impl Fn(NodeId) -> bool,
        value: impl Fn(NodeId) -> Rational,
    ) -> Self {
        let (whole, mut graph) = (game.graph(), Graph::default());
        let sets =
            nodes.iter().filter_map(|&node| whole.set_of(node)).sorted().dedup().collect_vec();
        for &set in &sets {
            graph.add_set(whole.player(set), whole.moves(set).len(), Some(set));
        }
        let mut steps = vec![Step { probability: Rational::ONE, payoffs: Box::default() }];
        let mut discounts = vec![Rational::ONE];
        for &node in &nodes {
            let mut copied = |&edge: &Edge| {
                let (to, gain) = match is_exit(edge.to) {
                    true => (END, game.worth(edge, &value(edge.to))),
                    false => (place(&nodes, edge.to) + 1, game.paid(edge, 0).clone()),
                };
                let probability = game.rules.step(edge).probability.clone();
                steps.push(Step { probability, payoffs: [gain.clone(), -gain].into() });
                discounts.push(game.discount(edge).clone());
                Edge { to, step: steps.len() as u32 - 1 }
            };
            let edges = whole.edges(node).iter().map(&mut copied).collect_vec();
            graph.add_node(whole.set_of(node).map(|set| place(&sets, set)), &edges);
        }
        discounts.retain(|_| game.is_discounted());
        let entry = Edge { to: nodes.len() as NodeId, step: 0 };
        let rules = Arc::new(SequentialGame { players: 2, graph, entry, steps: steps.into() });
        Self { game: LoopingGame { rules, discounts: discounts.into() }, nodes }
    }

    /// Copies the nodes of a block from one of them down, with each payment discounted in advance.
    pub fn of_block(
        game: &LoopingGame,
        hidden: &Hidden,
        top: NodeId,
        value: impl Fn(NodeId) -> Rational,
    ) -> Self {
        let (mut nodes, mut pending) = (Vec::new(), vec![top]);
        while let Some(node) = pending.pop() {
            nodes.push(node);
            let below = game.graph().edges(node).iter().map(|edge| edge.to);
            pending.extend(below.filter(|&to| hidden.is_inner(to)));
        }
        nodes.sort_unstable();
        let mut copy = Self::new(game, nodes, |to| !hidden.is_inner(to), value);
        let discounts = std::mem::take(&mut copy.game.discounts);
        if !discounts.is_empty() {
            let SequentialGame { graph, steps, .. } = Arc::make_mut(&mut copy.game.rules);
            let mut factors = vec![Rational::ONE; graph.node_count()];
            for (node, edge) in graph
                .inner_nodes()
                .rev()
                .flat_map(|node| graph.edges(node).iter().map(move |edge| (node as usize, edge)))
            {
                let payoffs = &mut Arc::make_mut(steps)[edge.step as usize].payoffs;
                payoffs.iter_mut().for_each(|paid| *paid = &*paid * &factors[node]);
                factors[edge.to as usize] = &factors[node] * &discounts[edge.step as usize];
            }
        }
        copy
    }

    /// Puts a profile of the copy into one of the game that it was made from.
    pub fn restore(&self, own: &Profile, game: &LoopingGame, profile: &mut Profile) {
        for set in self.game.graph().sets() {
            profile[game.graph().moves(set.origin)].clone_from_slice(&own[set.moves()]);
        }
    }

    /// Solves the copy of a block, and gives its value.
    pub fn settle(
        &self,
        game: &LoopingGame,
        profile: &mut Profile,
        budget: &Budget,
    ) -> Solved<Rational> {
        let optimum = zero_sum::solve(&self.game.rules, budget)?.into_inner();
        self.restore(&optimum.profile, game, profile);
        Ok(optimum.value)
    }
}

fn place(sorted: &[u32], item: u32) -> u32 {
    sorted.partition_point(|&other| other < item) as u32
}

/// The value from a node inside a block, if everyone knew that play had come there.
pub fn block_value(
    game: &LoopingGame,
    hidden: &Hidden,
    node: NodeId,
    value: impl Fn(NodeId) -> Rational,
    budget: &Budget,
) -> Solved<Rational> {
    let copy = Copy::of_block(game, hidden, node, value);
    Ok(zero_sum::solve(&copy.game.rules, budget)?.into_inner().value)
}

/// The value of a node outside any block, from those of its successors. The best move goes into the
/// profile.
pub fn step_back(
    game: &LoopingGame,
    node: NodeId,
    values: &[Rational],
    profile: &mut Profile,
) -> Rational {
    let edges = game.graph().edges(node).iter();
    let worths = edges.clone().map(|&edge| game.worth(edge, &values[edge.to as usize]));
    let Some(set) = game.graph().set_at(node) else {
        return edges
            .zip(worths)
            .map(|(&edge, worth)| &game.rules.step(edge).probability * worth)
            .sum();
    };
    let first_best = |one: &(usize, Rational), other: &(usize, Rational)| match set.player {
        0 => other.1.cmp(&one.1),
        _ => one.1.cmp(&other.1),
    };
    let (best, value) = worths.enumerate().min_by(first_best).expect("a set has a move");
    choose(&mut profile[set.moves()], best);
    value
}

pub fn choose(mix: &mut [Rational], choice: usize) {
    mix.fill(Rational::ZERO);
    mix[choice] = Rational::ONE;
}
