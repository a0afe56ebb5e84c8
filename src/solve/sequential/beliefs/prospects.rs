//! What a player can earn from an information set on, at each of its nodes, against the others'
//! behaviours.
//!
//! It is a sequence form for one player, read by one walk down to the end of the block. The best
//! payoff is convex in the belief, so the beliefs that support a behaviour form a polytope. Its
//! linear program has a variable for each node and each later set, and a row for each move.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Histories;
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Allowance, Budget, Rational};
use crate::model::sequential::{END, Profile, SetId};
use crate::solve::Solved;
use crate::solve::sequential::numbers::{add_to, product, worth};
use crate::solve::strategic::programs::{add_up_to_one, only, optimum};

pub const STEPS_PER_CELL: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Prospects {
    /// Each move has, for each node of the set, what it earns before the player's next move. The
    /// first row stands for no move.
    credits: Vec<Vec<Rational>>,
    /// The set itself is first, and each comes after the one that leads to it.
    decisions: Vec<Decision>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Decision {
    set: SetId,
    parent: usize,
    rows: Range<usize>,
    places: Range<usize>,
}

impl Prospects {
    /// `values` has the payoffs from the root of each smaller subgame. Only the others' part of
    /// `profile` below the set is read.
    pub fn new(
        histories: &Histories,
        profile: &Profile,
        values: &[Vec<Rational>],
        set: SetId,
        work: &mut Allowance,
    ) -> Solved<Self> {
        let (game, nodes) = (&*histories.game, histories.nodes(set));
        let player = game.graph.player(set);
        let blank = vec![Rational::ZERO; nodes.len()];
        let mut own = Self { credits: vec![blank.clone()], decisions: Vec::new() };
        let mut first_rows = FxHashMap::default();
        let starts = nodes.iter().enumerate();
        let mut open = Vec::from_iter(starts.map(|(at, &node)| (node, at, 0, Rational::ONE)));
        while let Some((node, column, parent, reach)) = open.pop() {
            let edges = game.graph.edges(node);
            work.spend(STEPS_PER_CELL * edges.len())?;
            let mine = game.graph.set_of(node).filter(|&set| game.graph.player(set) == player);
            let first = mine.map(|set| {
                *first_rows.entry(set).or_insert_with(|| {
                    let rows = own.credits.len()..own.credits.len() + edges.len();
                    own.credits.resize(rows.end, blank.clone());
                    let places = game.graph.moves(set);
                    own.decisions.push(Decision { set, parent, rows: rows.clone(), places });
                    rows.start
                })
            });
            work.budget().afford("the beliefs of a set", own.cells() * size_of::<Rational>())?;
            for (index, &edge) in edges.iter().enumerate() {
                let (row, reach) = match first {
                    Some(first) => (first + index, reach.clone()),
                    None => (parent, product(&reach, game.probability(profile, node, index))),
                };
                if reach.is_zero() {
                    continue;
                }
                let is_exit = histories.blocks.is_exit(edge.to);
                let later = match is_exit && edge.to != END {
                    true => values[edge.to as usize][player].clone(),
                    false => Rational::ZERO,
                };
                let earned = product(&reach, &worth(game, edge, player, later));
                add_to(&mut own.credits[row][column], &earned);
                if !is_exit {
                    open.push((edge.to, column, row, reach));
                }
            }
        }
        Ok(own)
    }

    fn nodes(&self) -> usize {
        self.credits[0].len()
    }

    pub fn cells(&self) -> usize {
        self.credits.len() * self.nodes()
    }

    /// What the player's own behaviour earns at each node.
    pub fn followed(&self, profile: &Profile) -> Vec<Rational> {
        let mut weights = vec![Rational::ONE; self.credits.len()];
        let mut earned = vec![Rational::ZERO; self.nodes()];
        for Decision { parent, rows, places, .. } in &self.decisions {
            for (row, share) in rows.clone().zip(&profile[places.clone()]) {
                weights[row] = product(&weights[*parent], share);
                if !weights[row].is_zero() {
                    let credits = earned.iter_mut().zip(&self.credits[row]);
                    credits.for_each(|(sum, credit)| add_to(sum, &product(&weights[row], credit)));
                }
            }
        }
        earned
    }

    /// What each move earns under the belief if the best moves follow it. The first entry is the
    /// most that can be earned.
    fn totals(&self, belief: &[Rational]) -> Vec<Rational> {
        let mut totals = Vec::from_iter(self.credits.iter().map(|row| expected(belief, row)));
        for Decision { parent, rows, .. } in self.decisions.iter().rev() {
            let best = totals[rows.clone()].iter().max().cloned().unwrap_or_default();
            add_to(&mut totals[*parent], &best);
        }
        totals
    }

    /// What each move at the set itself earns, if the best moves follow it.
    pub fn by_move(&self, belief: &[Rational]) -> Vec<Rational> {
        self.totals(belief)[self.decisions[0].rows.clone()].into()
    }

    /// How much more than `followed` the player can earn under the belief.
    pub fn gain(&self, followed: &[Rational], belief: &[Rational]) -> Rational {
        &self.totals(belief)[0] - expected(belief, followed)
    }

    /// The moves of a best reply to the belief at which the profile falls short.
    pub fn changes(&self, profile: &Profile, belief: &[Rational]) -> Vec<(SetId, usize)> {
        let totals = self.totals(belief);
        let mut is_taken = vec![false; totals.len()];
        is_taken[0] = true;
        let mut changes = Vec::new();
        for Decision { set, parent, rows, places } in &self.decisions {
            let (worths, mix) = (&totals[rows.clone()], &profile[places.clone()]);
            let best = (0..mix.len()).rev().max_by_key(|&index| (&worths[index], &mix[index]));
            let Some(best) = best.filter(|_| is_taken[*parent]) else { continue };
            is_taken[rows.start + best] = true;
            if !mix[best].is_one() {
                changes.push((*set, best));
            }
        }
        changes
    }

    /// The variables are the belief, and a bound on what can be earned from each decision on.
    fn program(&self) -> Program {
        let domains = vec![Domain::NonNegative; self.nodes()].into_iter();
        let mut program = Program::new(domains.chain(self.decisions.iter().map(|_| Domain::Free)));
        add_up_to_one(&mut program, self.nodes());
        let mut rows: Vec<Vec<_>> =
            self.credits.iter().map(|row| row.iter().cloned().enumerate().collect()).collect();
        for (variable, decision) in (self.nodes()..).zip(&self.decisions) {
            rows[decision.parent].push((variable, Rational::ONE));
            decision.rows.clone().for_each(|row| rows[row].push((variable, -Rational::ONE)));
        }
        for row in rows.into_iter().skip(1) {
            program.constrain(row, Relation::AtMost, Rational::ZERO);
        }
        program
    }

    /// What `followed` earns less the bound on the best payoff, by the variables of `program`.
    fn margin(&self, followed: &[Rational]) -> Vec<Rational> {
        [followed, &only(0, -Rational::ONE, self.decisions.len())].concat()
    }

    /// The belief under which the player can gain least.
    pub fn kindest_belief(&self, followed: &[Rational], budget: &Budget) -> Solved<Vec<Rational>> {
        let certain = |node| only(node, Rational::ONE, self.nodes());
        budget.charge(self.cells() * self.nodes())?;
        if let Some(belief) =
            (0..self.nodes()).map(certain).find(|belief| self.gain(followed, belief).is_zero())
        {
            return Ok(belief);
        }
        let solution = optimum(&mut self.program(), &self.margin(followed), budget)?;
        Ok((0..self.nodes()).map(|node| solution.primal.get(node)).collect())
    }

    /// Supporting beliefs that give each node its least and its greatest probability. Some belief
    /// must support `followed`.
    pub fn extreme_beliefs(
        &self,
        followed: &[Rational],
        budget: &Budget,
    ) -> Solved<Vec<Vec<Rational>>> {
        let (mut program, margin) = (self.program(), self.margin(followed));
        let variables = margin.len();
        program.constrain(margin.into_iter().enumerate(), Relation::AtLeast, Rational::ZERO);
        let mut beliefs: Vec<Vec<Rational>> = Vec::new();
        for (sign, end) in [(1, Rational::ONE), (-1, Rational::ZERO)] {
            for node in 0..self.nodes() {
                if beliefs.iter().all(|belief| belief[node] != end) {
                    let objective = only(node, Rational::whole(sign), variables);
                    let point = optimum(&mut program, &objective, budget)?.primal;
                    beliefs.push((0..self.nodes()).map(|node| point.get(node)).collect());
                }
            }
        }
        beliefs.sort();
        beliefs.dedup();
        Ok(beliefs)
    }
}

pub fn expected(belief: &[Rational], payoffs: &[Rational]) -> Rational {
    let mut total = Rational::ZERO;
    for (share, payoff) in belief.iter().zip(payoffs).filter(|(share, _)| !share.is_zero()) {
        add_to(&mut total, &product(share, payoff));
    }
    total
}
