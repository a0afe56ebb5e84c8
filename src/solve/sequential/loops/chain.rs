//! The Markov chain that a profile makes of a game: its values, and how often each node is visited.
//!
//! Each strongly connected part is one sparse linear system, which is solved exactly. Where that is
//! too dear, visits come from pushing probability along in floats until next to none is left.

use std::collections::BTreeMap;

use super::pay_for;
use crate::math::graph::Components;
use crate::math::linear::System;
use crate::math::linear::sparse::Lines;
use crate::math::{Allowance, Budget, Fractions, Rational, over_common_denominator};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{END, NodeId, Profile};
use crate::solve::Solved;

/// Floats leave this much probability behind in a part, as a share of what came in.
const LEFT_BEHIND: f64 = 1e-13;

pub struct Chain<'a> {
    game: &'a LoopingGame,
    profile: &'a Profile,
    parts: Components,
}

/// The expected visits to each node. A node on a loop that is never left has 0.
pub struct Visits {
    pub counts: Vec<Rational>,
    /// This bounds the error of any probability that is worked out from them, if they are not exact.
    pub bound: Option<f64>,
    pub may_never_end: bool,
}

impl<'a> Chain<'a> {
    pub fn new(
        game: &'a LoopingGame,
        profile: &'a Profile,
        roots: impl IntoIterator<Item = NodeId>,
        budget: &Budget,
    ) -> Solved<Self> {
        let successors = |node| game.taken(profile, node).map(|(edge, _)| edge.to);
        let parts = Components::new(game.graph().node_count(), roots, successors, budget)?;
        Ok(Self { game, profile, parts })
    }

    fn stays(&self, node: NodeId) -> impl Iterator<Item = bool> {
        let edges = self.game.taken(self.profile, node);
        edges.map(move |(edge, _)| self.parts.place_within(node, edge.to).is_some())
    }

    fn is_loop(&self, part: &[NodeId]) -> bool {
        self.stays(part[0]).any(|stays| stays)
    }

    fn is_closed(&self, part: &[NodeId]) -> bool {
        self.is_loop(part) && part.iter().all(|&node| self.stays(node).all(|stays| stays))
    }

    /// The identity less the steps within a part, and the factor that has made each row whole.
    fn system(
        &self,
        part: &[NodeId],
        is_discounted: bool,
        work: &mut Allowance,
    ) -> Solved<(System, Vec<Rational>)> {
        let (mut rows, mut scales) = (Lines::default(), Vec::new());
        for (own, &node) in part.iter().enumerate() {
            let mut row = BTreeMap::from([(own, Rational::ONE)]);
            for (edge, probability) in self.game.taken(self.profile, node) {
                let Some(place) = self.parts.place_within(node, edge.to) else { continue };
                let discount =
                    if is_discounted { self.game.discount(edge) } else { &Rational::ONE };
                *row.entry(place).or_default() -= probability * discount;
            }
            row.retain(|_, entry| !entry.is_zero());
            let (entries, scale) = over_common_denominator(&Vec::from_iter(row.values().cloned()));
            rows.push(row.keys().map(|&place| place as u32).zip(entries));
            scales.push(scale.into());
        }
        Ok((work.metered(|budget| System::from_rows(rows, budget))?, scales))
    }

    /// What the first player expects from each node.
    pub fn values(&self, work: &mut Allowance) -> Solved<Vec<Rational>> {
        let game = self.game;
        let mut values = vec![Rational::ZERO; game.graph().node_count()];
        for part in self.parts.iter().filter(|part| game.is_discounted() || !self.is_closed(part)) {
            // The part's own values are still 0, so this is what lies outside it.
            let outside = |&node: &NodeId| -> Rational {
                let edges = game.taken(self.profile, node);
                edges.map(|(edge, share)| share * game.worth(edge, &values[edge.to as usize])).sum()
            };
            let mut found = Vec::from_iter(part.iter().map(outside));
            if self.is_loop(part) {
                let (system, scales) = self.system(part, true, work)?;
                found.iter_mut().zip(scales).for_each(|(number, scale)| *number = &*number * scale);
                let target = Fractions::new(&found);
                let mut solution =
                    work.metered(|budget| system.solve(&target.numerators, budget))?;
                solution.denominator *= target.denominator;
                found = lowest_terms(&solution, work)?;
            }
            for (&node, value) in part.iter().zip(found) {
                pay_for(&value, game.graph().edges(node).len(), work)?;
                values[node as usize] = value;
            }
        }
        Ok(values)
    }

    fn may_never_end(&self) -> bool {
        self.parts.iter().any(|part| self.is_closed(part))
    }

    /// The chain must have the start of play as its root.
    pub fn visits(&self, work: &mut Allowance) -> Solved<Visits> {
        let game = self.game;
        let mut counts = vec![Rational::ZERO; game.graph().node_count()];
        counts[game.rules.entry.to as usize] = Rational::ONE;
        for part in self.parts.iter().rev().filter(|part| part[0] != END) {
            let entering = part.iter().map(|&node| std::mem::take(&mut counts[node as usize]));
            let mut found = Vec::from_iter(entering);
            if self.is_closed(part) {
                continue;
            } else if self.is_loop(part) {
                let ((system, scales), target) =
                    (self.system(part, false, work)?, Fractions::new(&found));
                let mut solution =
                    work.metered(|budget| system.solve_transposed(&target.numerators, budget))?;
                solution.denominator *= target.denominator;
                found = lowest_terms(&solution, work)?;
                found.iter_mut().zip(scales).for_each(|(number, scale)| *number = &*number * scale);
            }
            for (&node, count) in part.iter().zip(found) {
                pay_for(&count, game.graph().edges(node).len(), work)?;
                for (edge, probability) in game.taken(self.profile, node) {
                    if edge.to != END && self.parts.place_within(node, edge.to).is_none() {
                        counts[edge.to as usize] += probability * &count;
                    }
                }
                counts[node as usize] = count;
            }
        }
        Ok(Visits { counts, bound: None, may_never_end: self.may_never_end() })
    }

    /// Does the work of `visits` in floats.
    pub fn nearly_visits(&self, work: &mut Allowance) -> Solved<Visits> {
        let game = self.game;
        let [mut waiting, mut counts] = [(); 2].map(|()| vec![0.0; game.graph().node_count()]);
        waiting[game.rules.entry.to as usize] = 1.0;
        // Every sum and product is off by a few units in its last place, at most.
        let (mut rounded, mut lost) = (0.0, 0.0);
        for part in self.parts.iter().rev().filter(|part| part[0] != END && !self.is_closed(part)) {
            let left =
                |waiting: &[f64]| part.iter().map(|&node| waiting[node as usize]).sum::<f64>();
            let enough = LEFT_BEHIND * left(&waiting) + f64::MIN_POSITIVE / f64::EPSILON;
            let onward = |&node: &NodeId| {
                let edges = game.taken(self.profile, node).filter(|(edge, _)| edge.to != END);
                Vec::from_iter(edges.map(|(edge, probability)| (edge.to, probability.to_f64())))
            };
            let onward = Vec::from_iter(part.iter().map(onward));
            while left(&waiting) > enough {
                work.spend(4 * part.len())?;
                for (&node, edges) in part.iter().zip(&onward).rev() {
                    let share = std::mem::take(&mut waiting[node as usize]);
                    counts[node as usize] += share;
                    let mut sizes = counts[node as usize] + 4.0 * share;
                    for &(to, probability) in edges {
                        waiting[to as usize] += share * probability;
                        sizes += waiting[to as usize];
                    }
                    rounded += sizes;
                }
            }
            lost += left(&waiting);
        }
        let exact = |count| Rational::from_float(count).unwrap_or_default();
        Ok(Visits {
            counts: counts.into_iter().map(exact).collect(),
            bound: Some(2.0 * (lost + rounded * f64::EPSILON) + f64::MIN_POSITIVE),
            may_never_end: self.may_never_end(),
        })
    }
}

fn lowest_terms(fractions: &Fractions, work: &mut Allowance) -> Solved<Vec<Rational>> {
    let reduced = |place| {
        let number = fractions.get(place);
        pay_for(&number, 4, work).map(|()| number)
    };
    (0..fractions.numerators.len()).map(reduced).collect()
}
