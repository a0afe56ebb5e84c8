//! Lowers the largest excess again and again: the scheme of Maschler, Peleg and Shapley (1979).
//!
//! Each stage is a linear program over a pool of coalitions, which scans enlarge until its answer
//! suits them all. A coalition with a positive dual value has the same total in every optimum,
//! which being tight in one optimum does not show. Those totals are fixed, and every coalition that
//! they span drops out. So there are fewer stages than players, each of some tens of scans.

use super::{Scanner, Span};
use crate::math::lp::{Domain, Outcome, Program, Relation, Solution};
use crate::math::{Budget, Failure, Rational};
use crate::model::coalition::{Allocation, members};
use crate::solve::Solved;

/// The allocations of the grand coalition's worth that are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    Preimputations,
    /// Each player gets at least what they are worth alone. There must be enough for that.
    Imputations,
}

/// The least that the largest unsettled excess can be, with the dual values that prove it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    pub level: Rational,
    /// Coalitions whose excess cannot be below the level, each with a positive weight.
    pub weights: Vec<(usize, Rational)>,
    /// Players who can get no more than they are worth alone, as masks with positive weights.
    pub floors: Vec<(usize, Rational)>,
}

pub struct Stages<'a> {
    scanner: &'a Scanner<'a>,
    among: Among,
    pub span: Span,
    /// These coalitions are a basis of the span.
    fixed: Vec<usize>,
    pool: Vec<usize>,
    /// An optimum of the last stage, and that stage's level.
    pub allocation: Allocation,
    level: Option<Rational>,
}

impl<'a> Stages<'a> {
    pub fn new(scanner: &'a Scanner, among: Among) -> Self {
        let (players, everyone) = (scanner.table.players(), scanner.table.everyone());
        Self {
            scanner,
            among,
            span: Span::new(players),
            fixed: vec![everyone],
            // The coalitions of one keep every program bounded.
            pool: (0..players).flat_map(|player| [1 << player, everyone ^ 1 << player]).collect(),
            allocation: vec![&scanner.table.worths()[everyone] / Rational::from(players); players],
            level: None,
        }
    }

    /// A program that keeps the fixed totals. Its first variables are the shares.
    pub fn program(&self, variables: usize) -> Program {
        let mut program = Program::new(vec![Domain::Free; variables]);
        for &mask in &self.fixed {
            let total = members(mask).map(|player| &self.allocation[player]).sum();
            program.constrain(terms(mask), Relation::Equal, total);
        }
        program
    }

    /// The next stage, or `None` where only one allocation is left.
    pub fn solve(&mut self, budget: &Budget) -> Solved<Option<Stage>> {
        if self.span.free().is_empty() {
            return Ok(None);
        }
        let players = self.allocation.len();
        let worths = self.scanner.table.worths();
        let settled = self.span.membership();
        self.pool.retain(|&mask| !settled.contains(mask));
        let floors = Vec::from_iter(
            (0..players).filter(|_| self.among == Among::Imputations).map(|player| 1 << player),
        );
        let mut program = self.program(players + 1);
        for &mask in &floors {
            program.constrain(terms(mask), Relation::AtLeast, worths[mask].clone());
        }
        let mut objective = vec![Rational::ZERO; players];
        objective.push(-Rational::ONE);
        let mut fresh = std::mem::take(&mut self.pool);
        loop {
            budget.report("shares", self.fixed.len() as u64, Some(players as u64))?;
            for mask in fresh {
                // The level is the variable after the last player's.
                program.constrain(
                    terms(mask | 1 << players),
                    Relation::AtLeast,
                    worths[mask].clone(),
                );
                self.pool.push(mask);
            }
            let solution = optimum(&mut program, &objective, budget)?;
            let level = -&solution.value;
            // Where the level cannot fall, the last allocation is already an optimum.
            if self.level.as_ref() != Some(&level) {
                let allocation =
                    Vec::from_iter((0..players).map(|player| solution.primal.get(player)));
                fresh = self.scanner.at(&allocation).above(&level, &settled, budget)?;
                if !fresh.is_empty() {
                    continue;
                }
                (self.allocation, self.level) = (allocation, Some(level.clone()));
            }
            let priced = |masks: &[usize], first_row: usize| {
                let prices = masks
                    .iter()
                    .zip(first_row..)
                    .map(|(&mask, row)| (mask, -solution.duals.get(row)));
                prices.filter(|(_, price)| price.is_positive()).collect()
            };
            let weights = priced(&self.pool, self.fixed.len() + floors.len());
            return Ok(Some(Stage { level, weights, floors: priced(&floors, self.fixed.len()) }));
        }
    }

    /// Keeps to the optima of the stage just solved.
    pub fn settle(&mut self, stage: &Stage) {
        let masks = stage.weights.iter().chain(&stage.floors).map(|&(mask, _)| mask);
        self.fixed.extend(masks.filter(|&mask| self.span.add(mask).is_some()));
    }
}

/// A coalition's total, as a row of a program.
pub fn terms(mask: usize) -> impl Iterator<Item = (usize, Rational)> {
    members(mask).map(|player| (player, Rational::ONE))
}

/// The optimum of a program that theory says has one.
pub fn optimum(program: &mut Program, objective: &[Rational], budget: &Budget) -> Solved<Solution> {
    match program.maximise(objective, budget)? {
        Outcome::Optimal(solution) => Ok(solution),
        _ => Err(Failure::Unverified("a linear program over allocations")),
    }
}
