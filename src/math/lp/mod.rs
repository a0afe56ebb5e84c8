//! Exact linear programming.
//!
//! A floating-point simplex (`guide`) proposes a basis. The exact simplex (`exact`) solves that
//! basis, and pivots on from it in the rare case that it is wrong and that `refinement` cannot
//! repair it. Whatever it concludes comes with a proof, which `proof` checks against the
//! constraints alone. Floats thus affect the time taken, and which of several optima is returned,
//! but never whether the answer is right.

mod constraints;
mod exact;
mod guide;
mod kernel;
mod proof;
mod refinement;
mod scaling;
#[cfg(test)]
mod tests;

use super::{Budget, Fractions, Integer, ProductSum, Rational};
use crate::math::Failure;
use constraints::Constraints;
use exact::Simplex;
use guide::Guide;
use proof::Proof;
use refinement::refine;
use scaling::{Focus, Scaling};

const UNVERIFIED: Failure = Failure::Unverified("the solution of a linear program");

/// After this many exact pivots, a fresh guide that is scaled another way has one more try.
const FIRST_EXACT_PIVOTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    NonNegative,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Equal,
    AtLeast,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Optimal(Solution),
    Infeasible,
    Unbounded,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub value: Rational,

    pub primal: Fractions,
    /// A row's dual is what a unit more of its bound is worth. It is never negative for `AtMost`,
    /// and never positive for `AtLeast`.
    pub duals: Fractions,
}

/// A region to optimise over. Each solve starts from the basis at which the last one ended, so a
/// new objective or a few more rows cost only a few pivots.
pub struct Program {
    constraints: Constraints,
    /// The variables come first, and then the rows' slacks.
    is_basic: Vec<bool>,
    /// The guide is kept for as long as it matches the constraints and the basis.
    guide: Option<Guide>,
}

impl Program {
    /// Starts with a variable for each domain, and no rows.
    pub fn new(domains: impl IntoIterator<Item = Domain>) -> Self {
        let constraints = Constraints::new(domains);
        Self { is_basic: vec![false; constraints.variables()], constraints, guide: None }
    }

    /// Adds a row. `terms` are `(variable, coefficient)`, in any order, no variable twice.
    pub fn constrain(
        &mut self,
        terms: impl IntoIterator<Item = (usize, Rational)>,
        relation: Relation,
        bound: Rational,
    ) {
        self.constraints.push(terms, relation, bound);
        self.is_basic.push(true);
        self.guide = None;
    }

    /// `objective` has a coefficient for each variable.
    pub fn maximise(
        &mut self,
        objective: &[Rational],
        budget: &Budget,
    ) -> Result<Outcome, Failure> {
        assert_eq!(objective.len(), self.constraints.variables());
        let objective = Fractions::new(objective);
        let bounds = Fractions::new(&self.constraints.bounds);
        let task = Task {
            constraints: &self.constraints,
            costs: &objective.numerators,
            bounds: &bounds.numerators,
            budget,
        };
        let proof = search(task, &mut self.is_basic, &mut self.guide)?;
        conclude(task, proof, &objective, &bounds)
    }

    /// Tells of each variable, and then of each row's slack, whether the last solve left it basic.
    pub fn into_basis(self) -> Vec<bool> {
        self.is_basic
    }
}

/// Checks the proof, and undoes the scaling to integers.
fn conclude(
    task: Task,
    proof: Proof,
    objective: &Fractions,
    bounds: &Fractions,
) -> Result<Outcome, Failure> {
    if !proof.holds(task)? {
        return Err(UNVERIFIED);
    }
    Ok(match proof {
        Proof::Infeasible { .. } => Outcome::Infeasible,
        Proof::Unbounded { .. } => Outcome::Unbounded,
        Proof::Optimal { point: mut primal, prices: mut duals } => {
            primal.denominator *= &bounds.denominator;
            duals.denominator *= &objective.denominator;
            for (dual, multiplier) in duals.numerators.iter_mut().zip(&task.constraints.multipliers)
            {
                *dual *= multiplier;
            }
            let total = ProductSum::of(primal.numerators.iter().zip(&objective.numerators));
            let value =
                Rational::from_integers(total, &primal.denominator * &objective.denominator);
            Outcome::Optimal(Solution { value, primal, duals })
        }
    })
}

/// One solve, all in integers: maximise `costs · x` where each row plus its slack equals its bound.
#[derive(Clone, Copy)]
struct Task<'a> {
    constraints: &'a Constraints,
    costs: &'a [Integer],
    bounds: &'a [Integer],
    budget: &'a Budget,
}

fn search(
    task: Task,
    is_basic: &mut Vec<bool>,
    kept: &mut Option<Guide>,
) -> Result<Proof, Failure> {
    for focus in [Focus::Largest, Focus::Typical] {
        let mut guide = match kept.take() {
            Some(guide) => guide,
            None => Guide::new(task, focus, is_basic)?,
        };
        let culprit = guide.optimise(task, is_basic)?;
        let mut simplex = Simplex::new(task, &guide.scaling, is_basic, culprit)?;
        if let Some(proof) = simplex.run(FIRST_EXACT_PIVOTS)? {
            *kept = (simplex.pivots == 0).then_some(guide);
            return Ok(proof);
        }
    }
    if let Some(proof) = refine(task, is_basic)? {
        return Ok(proof);
    }
    let scaling = Scaling::new(task.constraints, Focus::Typical);
    Simplex::new(task, &scaling, is_basic, None)?.run(usize::MAX)?.ok_or(UNVERIFIED)
}
