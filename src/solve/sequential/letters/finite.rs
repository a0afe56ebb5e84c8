//! Pure subgame-perfect equilibria and values of a finite tree whose numbers are formulas.
//!
//! The tree is cut at its subgames. In each part, every pure profile is tried with every way of playing
//! on below it, which is exponential in the information sets of one part. A value comes from the linear
//! program of the sequence form (Koller, Megiddo and von Stengel, 1994).

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Position, Rules, Seen, Turn, add_weighted, after};
use crate::math::algebra::linear::Row;
use crate::math::algebra::program::Program;
use crate::math::algebra::{Condition, Decided, Formula, Letters};
use crate::math::{Rational, lp};
use crate::model::formulas::{Domain, Move};
use crate::model::profiles::all_profiles;
use crate::model::sequential::{END, Edge, Graph, SequentialGame, Step};
use crate::solve::Checked;

const STEPS_PER_PROFILE: usize = 20_000;
/// The program is dense, so this also bounds its memory.
const STEPS_PER_CELL: usize = 10_000;

pub struct Tree {
    /// Each node comes before those below it.
    pub(super) nodes: Vec<Node>,
    /// An information set is a player and what they have seen.
    pub sets: IndexMap<(usize, Seen), Set>,
}

pub struct Set {
    /// This leads to its first node.
    pub history: Vec<Move>,
    pub(super) moves: usize,
    /// These are its first and its last node.
    extent: [usize; 2],
}

pub(super) struct Node {
    pub set: Option<usize>,
    /// Each child has the probability that chance gives it, or 1.
    pub children: Vec<(usize, Formula)>,
    pub paid: Vec<Formula>,
    is_subgame: bool,
}

#[derive(Clone)]
pub struct Equilibrium {
    pub payoffs: Vec<Formula>,
    /// Each information set has its move.
    pub moves: Vec<(usize, usize)>,
}

/// Gives the position after a history, which becomes the node with this number. It may give up.
type Source<'a, E> = dyn FnMut(&[Move], usize) -> Result<Option<Position>, E> + 'a;

pub(super) struct GameValue(pub Formula);

impl Tree {
    /// Gives `None` if some move is on an interval.
    pub fn new<R: Rules>(rules: &mut R) -> Result<Option<Self>, R::Error> {
        Self::of(&mut |history, _| rules.position(history).map(Some))
    }

    pub(super) fn of<E>(source: &mut Source<E>) -> Result<Option<Self>, E> {
        let mut tree = Self { nodes: Vec::new(), sets: IndexMap::new() };
        let is_finite = tree.grow(source, &[])?;
        is_finite.then(|| tree.mark_subgames(0));
        Ok(is_finite.then_some(tree))
    }

    fn grow<E>(&mut self, source: &mut Source<E>, history: &[Move]) -> Result<bool, E> {
        let node = self.nodes.len();
        let Some(position) = source(history, node)? else { return Ok(false) };
        let (set, chances) = match position.turn {
            Turn::End => (None, Vec::new()),
            Turn::Draw(chances) => (None, chances),
            Turn::Choice { player, choice, .. } => {
                let Domain::Listed(moves) = choice.domain else { return Ok(false) };
                let entry = self.sets.entry((player, position.seen));
                let set = entry.index();
                entry.or_insert(Set { history: history.into(), moves, extent: [node; 2] }).extent
                    [1] = node;
                (Some(set), vec![Formula::ONE; moves])
            }
        };
        self.nodes.push(Node { set, children: Vec::new(), paid: position.paid, is_subgame: false });
        for (branch, chance) in chances.into_iter().enumerate() {
            let child = self.nodes.len();
            self.nodes[node].children.push((child, chance));
            if !self.grow(source, &after(history, &Move::Listed(branch)))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Gives the last node below this one, and the extent of all the sets there.
    fn mark_subgames(&mut self, node: usize) -> (usize, [usize; 2]) {
        let (mut last, mut extent) =
            (node, self.nodes[node].set.map_or([node; 2], |set| self.sets[set].extent));
        for (child, _) in self.nodes[node].children.clone() {
            let (end, [first, latest]) = self.mark_subgames(child);
            (last, extent) = (end, [extent[0].min(first), extent[1].max(latest)]);
        }
        self.nodes[node].is_subgame = node <= extent[0] && extent[1] <= last;
        (last, extent)
    }

    pub(super) fn endings(&self) -> impl Iterator<Item = &[Formula]> {
        self.nodes.iter().filter(|node| node.children.is_empty()).map(|node| &node.paid[..])
    }

    pub(super) fn has_perfect_information(&self) -> bool {
        self.nodes.iter().all(|node| node.is_subgame)
    }

    /// The same tree with a number for each formula. Its sets keep their places.
    pub fn with_numbers(
        &self,
        number: &dyn Fn(&Formula) -> Option<Rational>,
    ) -> Option<SequentialGame> {
        let mut graph = Graph::default();
        for ((player, _), set) in &self.sets {
            graph.add_set(*player, set.moves, None);
        }
        // Each node has the step that leads to it.
        let mut steps = Vec::new();
        for node in &self.nodes {
            let paid = if node.children.is_empty() { &node.paid[..] } else { &[] };
            steps.push(Step {
                probability: Rational::ONE,
                payoffs: paid.iter().map(number).collect::<Option<_>>()?,
            });
        }
        let mut ways_in =
            Vec::from_iter((0..steps.len() as u32).map(|step| Edge { to: END, step }));
        for (place, node) in self.nodes.iter().enumerate().rev() {
            let mut edges = Vec::new();
            for (child, chance) in &node.children {
                steps[*child].probability = number(chance)?;
                edges.push(ways_in[*child]);
            }
            if !edges.is_empty() {
                ways_in[place].to = graph.add_node(node.set.map(|set| set as u32), &edges);
            }
        }
        let players = self.nodes[0].paid.len();
        Some(SequentialGame { players, graph, entry: ways_in[0], steps: steps.into() })
    }

    /// What each player expects from the node, where `made` gives the move of each set that is reached.
    /// Play stops at a node whose payoffs are `known`.
    pub fn payoffs(
        &self,
        node: usize,
        made: &dyn Fn(usize) -> Option<usize>,
        known: &dyn Fn(usize) -> Option<Vec<Formula>>,
    ) -> Vec<Formula> {
        let (Node { set, children, paid, .. }, mut totals) = (&self.nodes[node], Vec::new());
        if let Some(payoffs) = known(node) {
            return payoffs;
        } else if let Some(branch) = set.and_then(made) {
            return self.payoffs(children[branch].0, made, known);
        }
        for (child, chance) in children {
            add_weighted(&mut totals, chance, &self.payoffs(*child, made, known));
        }
        if children.is_empty() { paid.clone() } else { totals }
    }

    /// One equilibrium for each vector of payoffs.
    pub fn subgame_perfect(&self, letters: &Letters) -> Decided<Vec<Checked<Equilibrium>>> {
        let checked = |found| Checked::new(found, &(self, letters), letters.budget());
        Ok(self.solve(0, letters)?.into_iter().map(checked).try_collect()?)
    }

    fn solve(&self, root: usize, letters: &Letters) -> Decided<Vec<Equilibrium>> {
        if self.nodes[root].children.is_empty() {
            return Ok(vec![Equilibrium {
                payoffs: self.nodes[root].paid.clone(),
                moves: Vec::new(),
            }]);
        }
        let (mut sets, mut exits, mut pending) = (Vec::new(), Vec::new(), vec![root]);
        while let Some(node) = pending.pop() {
            sets.extend(self.nodes[node].set.filter(|set| !sets.contains(set)));
            for &(child, _) in &self.nodes[node].children {
                if self.nodes[child].is_subgame { &mut exits } else { &mut pending }.push(child);
            }
        }
        let below: Vec<Vec<Equilibrium>> =
            exits.iter().map(|&exit| self.solve(exit, letters)).try_collect()?;
        let shape = sets.iter().map(|&set| self.sets[set].moves).collect_vec();
        let (mut found, mut payoffs) = (Vec::<Equilibrium>::new(), Vec::new());
        for onward in below.iter().map(|ways| ways.iter()).multi_cartesian_product() {
            let part = Top { tree: self, sets: &sets, exits: &exits, onward: &onward };
            for profile in all_profiles(&shape) {
                let own = part.payoffs(root, &profile);
                if letters.all_hold(&part.incentives(root, &profile, &own, letters)?)?
                    && !letters.is_among(&own, &payoffs)?
                {
                    let later = onward.iter().flat_map(|way| way.moves.iter().copied());
                    let moves = sets.iter().copied().zip(profile).chain(later).collect();
                    payoffs.push(own.clone());
                    found.push(Equilibrium { payoffs: own, moves });
                }
            }
        }
        Ok(found)
    }

    /// What the first of two players can guarantee.
    pub(super) fn value(&self, letters: &Letters) -> Decided<Formula> {
        // A player's sequences are numbered from 1, and the empty one is 0.
        let (mut counts, mut firsts) = ([1, 1], Vec::new());
        for ((player, _), set) in &self.sets {
            firsts.push(counts[*player]);
            counts[*player] += set.moves;
        }
        // The variables are the first player's sequences, and the worth of the root and of each set.
        let worth = |set: Option<usize>| counts[0] + set.map_or(0, |set| set + 1);
        let cells = worth(Some(self.sets.len())) * (counts[1] + self.sets.len());
        letters.spend(cells.saturating_mul(STEPS_PER_CELL), "the value of so large a tree")?;
        let blank = Row::new(vec![Formula::ZERO; worth(Some(self.sets.len()))], Formula::ZERO);
        let (mut replies, mut flows) = (vec![blank.clone(); counts[1]], IndexMap::new());
        replies[0].coefficients[worth(None)] = Formula::ONE;
        let objective = replies[0].coefficients.clone();
        flows.entry(None).or_insert(Row { bound: Formula::ONE, ..blank.clone() }).coefficients[0] =
            Formula::ONE;
        let mut pending = vec![(0, [0, 0], Formula::ONE)];
        while let Some((node, sequences, chance)) = pending.pop() {
            let Node { set, children, paid, .. } = &self.nodes[node];
            if children.is_empty() {
                let cell = &mut replies[sequences[1]].coefficients[sequences[0]];
                *cell = &*cell - &chance * &paid[0];
            }
            for (branch, (child, share)) in children.iter().enumerate() {
                let mut next = sequences;
                if let Some(set) = *set {
                    let player = self.sets.keys()[set].0;
                    next[player] = firsts[set] + branch;
                    if player == 0 {
                        let flow =
                            &mut flows.entry(Some(set)).or_insert(blank.clone()).coefficients;
                        (flow[sequences[0]], flow[next[0]]) = (-&Formula::ONE, Formula::ONE);
                    } else {
                        replies[sequences[1]].coefficients[worth(Some(set))] = -&Formula::ONE;
                        replies[next[1]].coefficients[worth(Some(set))] = Formula::ONE;
                    }
                }
                pending.push((*child, next, &chance * share));
            }
        }
        let mut domains = vec![lp::Domain::NonNegative; counts[0]];
        domains.resize(objective.len(), lp::Domain::Free);
        let program = Program {
            domains,
            inequalities: replies,
            equations: flows.into_values().collect(),
            has_room: false,
        };
        let value = GameValue(program.maximise(&objective, letters)?.value);
        Ok(Checked::new(value, &(self, letters), letters.budget())?.into_inner().0)
    }
}

/// The part of a subgame above its own subgames, and how each of those is played.
struct Top<'a> {
    tree: &'a Tree,
    sets: &'a [usize],
    exits: &'a [usize],
    onward: &'a [&'a Equilibrium],
}

impl Top<'_> {
    fn payoffs(&self, node: usize, profile: &[usize]) -> Vec<Formula> {
        let made = |set| Some(profile[self.sets.iter().position(|&own| own == set)?]);
        let known = |node| {
            Some(self.onward[self.exits.iter().position(|&exit| exit == node)?].payoffs.clone())
        };
        self.tree.payoffs(node, &made, &known)
    }

    fn incentives(
        &self,
        root: usize,
        profile: &[usize],
        earned: &[Formula],
        letters: &Letters,
    ) -> Decided<Vec<Condition>> {
        let owner = |place: &usize| self.tree.sets.keys()[self.sets[*place]].0;
        let mut conditions = Vec::new();
        letters.spend(STEPS_PER_PROFILE, "all the equilibria")?;
        for player in (0..profile.len()).map(|place| owner(&place)).unique() {
            let own = (0..profile.len()).filter(|place| owner(place) == player).collect_vec();
            let mut other = profile.to_vec();
            for moves in all_profiles(
                &own.iter().map(|&place| self.tree.sets[self.sets[place]].moves).collect_vec(),
            ) {
                letters.spend(STEPS_PER_PROFILE, "all the equilibria")?;
                own.iter().zip(moves).for_each(|(&place, choice)| other[place] = choice);
                conditions.push(Condition::at_least(
                    &earned[player],
                    &self.payoffs(root, &other)[player],
                ));
            }
        }
        Ok(conditions.into_iter().unique().collect())
    }
}
