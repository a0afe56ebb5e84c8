//! Value iteration in floats on one part, and a proof of its error.
//!
//! The sweeps are Gauss and Seidel's. For the proof, one player keeps their moves, and all values are
//! shifted in the other's favour (Hartmanns and Kaminski, 2020). Once a sweep moves no value further
//! that way, though each step adds more than its rounding, the other can get no more. That also shows
//! that they cannot keep play in the part for ever; where they can, the proof fails.

use super::parts::{Parts, choose};
use crate::math::{Approximate, Budget};
use crate::model::looping::LoopingGame;
use crate::model::sequential::{NodeId, Profile};
use crate::solve::Solved;

/// An edge is worth `constant + weight * values[to]`. A draw has one for all its exits.
#[derive(Clone, Copy, Default)]
struct Term {
    to: u32,
    weight: f64,
    constant: f64,
}

#[derive(Clone, Copy)]
struct Row {
    mover: Option<u8>,
    start: u32,
    end: u32,
    choice: u32,
}

pub struct Sweeps<'a> {
    game: &'a LoopingGame,
    /// Each step has its probability, its payment and its discount.
    steps: Vec<[f64; 3]>,
    terms: Vec<Term>,
    rows: Vec<Row>,
    pub values: Vec<f64>,
    /// This is the largest bound of an exit's value.
    pub inherited: f64,
    /// No payment together with an exit's value is larger, and no node has more edges.
    largest: f64,
    widest: usize,
}

impl<'a> Sweeps<'a> {
    pub fn new(game: &'a LoopingGame) -> Self {
        let floats = |step| {
            let edge = crate::model::sequential::Edge { to: 0, step };
            [&game.rules.step(edge).probability, game.paid(edge, 0), game.discount(edge)]
                .map(|number| number.to_f64())
        };
        Self {
            game,
            steps: (0..game.rules.steps.len() as u32).map(floats).collect(),
            terms: Vec::new(),
            rows: Vec::new(),
            values: Vec::new(),
            inherited: 0.0,
            largest: 0.0,
            widest: 0,
        }
    }

    pub fn load(&mut self, parts: &Parts, part: &[NodeId], exit: impl Fn(NodeId) -> Approximate) {
        let graph = self.game.graph();
        self.terms.clear();
        self.rows.clear();
        self.values.clear();
        self.values.resize(part.len(), 0.0);
        (self.inherited, self.largest, self.widest) = (0.0, 0.0, 0);
        for &node in part {
            let (mover, start) = (graph.player_at(node).map(|own| own as u8), self.terms.len());
            self.terms.extend(mover.is_none().then(Term::default));
            for edge in graph.edges(node) {
                let [probability, paid, discount] = self.steps[edge.step as usize];
                let mut term = Term { constant: probability * paid, ..Term::default() };
                let mut size = paid.abs();
                if let Some(place) = parts.components.place_within(node, edge.to) {
                    (term.to, term.weight) = (place as u32, probability * discount);
                } else {
                    let Approximate { value, bound } = exit(edge.to);
                    term.constant += probability * discount * value;
                    size += value.abs();
                    self.inherited = self.inherited.max(bound);
                }
                self.largest = self.largest.max(size);
                if mover.is_none() && term.weight == 0.0 {
                    self.terms[start].constant += term.constant;
                } else {
                    self.terms.push(term);
                }
            }
            self.widest = self.widest.max(graph.edges(node).len());
            let (start, end) = (start as u32, self.terms.len() as u32);
            self.rows.push(Row { mover, start, end, choice: 0 });
        }
    }

    pub fn size(&self) -> usize {
        self.terms.len()
    }

    /// The rounding of one node's value is less than this.
    pub fn rounding(&self) -> f64 {
        let largest = self.values.iter().fold(0.0, |most, value| value.abs().max(most));
        (self.widest + 10) as f64 * f64::EPSILON * (self.largest + largest) + f64::MIN_POSITIVE
    }

    /// A move is kept unless its player is `free`, and another is better.
    #[inline]
    fn step_back(&self, row: Row, values: &[f64], free: [bool; 2]) -> (f64, u32) {
        let terms = &self.terms[row.start as usize..row.end as usize];
        let worth = |term: &Term| term.constant + term.weight * values[term.to as usize];
        let Some(mover) = row.mover else { return (terms.iter().map(worth).sum(), 0) };
        let mut best = (worth(&terms[row.choice as usize]), row.choice);
        if free[mover as usize] {
            for (value, choice) in terms.iter().map(worth).zip(0..) {
                if if mover == 0 { value > best.0 } else { value < best.0 } {
                    best = (value, choice);
                }
            }
        }
        best
    }

    /// Sweeps until no value changes by more than `change`, or by more than its rounding. Gives the
    /// number of sweeps, unless `most` were too few.
    pub fn settle(&mut self, change: f64, most: usize, budget: &Budget) -> Solved<Option<usize>> {
        let mut enough = change;
        for count in 1..=most {
            budget.charge(self.size())?;
            let mut largest: f64 = 0.0;
            for place in 0..self.rows.len() {
                let (value, choice) = self.step_back(self.rows[place], &self.values, [true; 2]);
                largest = largest.max((value - self.values[place]).abs());
                (self.values[place], self.rows[place].choice) = (value, choice);
            }
            if count.is_power_of_two() && most > 1 {
                enough = change.max(self.rounding());
            }
            if largest <= enough {
                return Ok(Some(count));
            }
        }
        Ok(None)
    }

    /// Proves that this player can gain no more than the result over the values, against the other's
    /// moves. It tries a bound of `slack` first, for at most `most` sweeps.
    pub fn prove(
        &self,
        player: usize,
        slack: f64,
        most: usize,
        budget: &Budget,
    ) -> Solved<Option<f64>> {
        let (sign, rounding) = ([1.0, -1.0][player], self.rounding());
        let slack = slack.min(rounding / (64.0 * f64::EPSILON));
        let mut bounds = Vec::from_iter(self.values.iter().map(|value| value + sign * slack));
        for _ in 0..most {
            budget.charge(self.size())?;
            let mut holds = true;
            for (place, &row) in self.rows.iter().enumerate() {
                let (value, _) = self.step_back(row, &bounds, [player == 0, player == 1]);
                let bound = value + sign * 2.0 * rounding;
                holds &= sign * bound <= sign * bounds[place];
                bounds[place] = bound;
            }
            if holds {
                let gaps =
                    bounds.iter().zip(&self.values).map(|(bound, value)| sign * (bound - value));
                return Ok(Some(gaps.fold(0.0, f64::max) + rounding));
            }
        }
        Ok(None)
    }

    pub fn write_moves(&self, part: &[NodeId], profile: &mut Profile) {
        for (&node, row) in part.iter().zip(&self.rows) {
            if let Some(set) = self.game.graph().set_at(node) {
                choose(&mut profile[set.moves()], row.choice as usize);
            }
        }
    }
}
