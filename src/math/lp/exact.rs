//! The revised primal simplex method in integers, from any basis.
//!
//! Each step solves the basis afresh over one denominator. That is far cheaper than keeping a
//! tableau of long numbers, and certifying a right basis is simply a run with no pivots. While the
//! point is infeasible, the objective is the sum of the violations.
//!
//! At a degenerate vertex, ties are broken by a symbolic perturbation of the bounds, which improves
//! strictly with each pivot. Should it ever tie too, Bland's rule takes over until the point moves.

use std::cmp::Ordering;

use super::Task;
use super::constraints::Range;
use super::kernel::{Kernel, repair};
use super::proof::Proof;
use super::scaling::{Scaling, jitter};
use crate::math::{Fractions, Integer, Stop, sign_of};

pub struct Simplex<'a> {
    task: Task<'a>,
    scaling: &'a Scaling,
    is_basic: &'a mut [bool],
    /// The guide found this variable impossible to satisfy, or free to grow for ever.
    culprit: Option<usize>,
    ties: Ties,
    pub pivots: usize,
}

enum Ties {
    /// The last pivot moved the point.
    None,
    /// The bounds are perturbed in this direction.
    Perturbed(Vec<Integer>),
    Bland,
}

impl<'a> Simplex<'a> {
    pub(super) fn new(
        task: Task<'a>,
        scaling: &'a Scaling,
        is_basic: &'a mut [bool],
        culprit: Option<usize>,
    ) -> Result<Self, Stop> {
        repair(task, is_basic)?;
        Ok(Self { task, scaling, is_basic, culprit, ties: Ties::None, pivots: 0 })
    }

    /// Returns `None` when `max_pivots` have not been enough.
    pub fn run(&mut self, max_pivots: usize) -> Result<Option<Proof>, Stop> {
        while self.pivots < max_pivots {
            if let Some(proof) = self.step()? {
                return Ok(Some(proof));
            }
            self.pivots += 1;
            self.task.budget.report("exact pivots", self.pivots as u64, None)?;
        }
        Ok(None)
    }

    /// Reaches a conclusion or makes one pivot.
    fn step(&mut self) -> Result<Option<Proof>, Stop> {
        let Task { constraints, bounds, .. } = self.task;
        let culprit = self.culprit.take();
        let kernel = Kernel::new(self.task, self.is_basic)?;
        let mut point = kernel.express(bounds)?;
        let penalties = self.penalties(&point.numerators, culprit);
        let is_feasible = penalties.is_none();
        let costs = penalties.unwrap_or_else(|| {
            self.task.costs.iter().cloned().chain(bounds.iter().map(|_| Integer::ZERO)).collect()
        });
        let prices = kernel.prices(&costs)?;
        let gains = self.gains(&costs, &prices)?;
        let Some(entering) = self.entering(&gains, culprit) else {
            point.numerators.truncate(constraints.variables());
            return Ok(Some(if is_feasible {
                Proof::Optimal { point, prices }
            } else {
                Proof::Infeasible { prices }
            }));
        };

        // Each variable falls at this rate as the entering one moves in the direction that gains.
        let Fractions { numerators: mut falls, denominator } =
            kernel.express(&constraints.column(entering))?;
        falls[entering] = -denominator;
        if sign_of(&gains[entering]) < 0 {
            falls.iter_mut().for_each(|fall| *fall = -&*fall);
        }
        let Some(leaving) = self.leaving(&kernel, &point.numerators, &falls)? else {
            point.numerators.truncate(constraints.variables());
            let ray = falls.into_iter().take(constraints.variables()).map(|fall| -fall).collect();
            return Ok(Some(Proof::Unbounded { point, ray }));
        };
        self.is_basic[entering] = true;
        self.is_basic[leaving] = false;
        Ok(None)
    }

    /// Returns costs that draw the violated variables towards zero, or `None` at a feasible point.
    fn penalties(&self, values: &[Integer], culprit: Option<usize>) -> Option<Vec<Integer>> {
        let is_violated = |&variable: &usize| match self.task.constraints.ranges[variable] {
            Range::NonNegative => sign_of(&values[variable]) < 0,
            Range::Zero => !values[variable].is_zero(),
            Range::Free => false,
        };
        let violated: Vec<usize> = match culprit.filter(is_violated) {
            Some(variable) => vec![variable],
            None => (0..values.len()).filter(is_violated).collect(),
        };
        let largest_unit = violated.iter().map(|&variable| self.scaling.unit(variable)).max()?;
        let mut costs = vec![Integer::ZERO; values.len()];
        for variable in violated {
            let weight = (largest_unit - self.scaling.unit(variable)) as usize;
            costs[variable] = Integer::from(-sign_of(&values[variable])) << weight;
        }
        Some(costs)
    }

    /// Returns the reduced costs of the variables and the slacks, over the prices' denominator.
    fn gains(&self, costs: &[Integer], prices: &Fractions) -> Result<Vec<Integer>, Stop> {
        let charges = self.task.constraints.combine(&prices.numerators, self.task.budget)?;
        let charges = charges.iter().chain(&prices.numerators);
        Ok(costs
            .iter()
            .zip(charges)
            .map(|(cost, charge)| cost * &prices.denominator - charge)
            .collect())
    }

    fn entering(&self, gains: &[Integer], culprit: Option<usize>) -> Option<usize> {
        let improves = |&variable: &usize| match self.task.constraints.ranges[variable] {
            Range::NonNegative => sign_of(&gains[variable]) > 0,
            Range::Free => !gains[variable].is_zero(),
            Range::Zero => false,
        };
        let mut candidates = (0..gains.len()).filter(improves);
        if matches!(self.ties, Ties::Bland) {
            return candidates.next();
        }
        let appeal = |&variable: &usize| self.scaling.gain_rank(variable, &gains[variable]);
        culprit.filter(improves).or_else(|| candidates.max_by_key(appeal))
    }

    /// Runs the ratio test. Violated variables may pass zero, but the step ends when the last has.
    fn leaving(
        &mut self,
        kernel: &Kernel,
        values: &[Integer],
        falls: &[Integer],
    ) -> Result<Option<usize>, Stop> {
        let ranges = &self.task.constraints.ranges;
        let mut stuck = Vec::new();
        let mut blocking = Vec::new();
        let mut recovering = Vec::new();
        for variable in (0..values.len()).filter(|&variable| self.is_basic[variable]) {
            match (ranges[variable], sign_of(&values[variable]), sign_of(&falls[variable])) {
                (Range::Zero, 0, -1 | 1) => {
                    // It never comes back, so this pivot is progress even though nothing moves.
                    self.ties = Ties::None;
                    return Ok(Some(variable));
                }
                (Range::NonNegative, 0, 1) => stuck.push(variable),
                (Range::NonNegative | Range::Zero, 1, 1) | (Range::Zero, -1, -1) => {
                    blocking.push(variable)
                }
                (Range::NonNegative, -1, -1) => recovering.push(variable),
                _ => {}
            }
        }
        if !stuck.is_empty() {
            return self.break_tie(kernel, stuck, falls);
        }
        self.ties = Ties::None;
        blocking.extend(recovering.into_iter().max_by(by_ratio(values, falls)));
        Ok(blocking.into_iter().min_by(by_ratio(values, falls)))
    }

    /// Picks among variables that are at zero and would fall below it.
    fn break_tie(
        &mut self,
        kernel: &Kernel,
        stuck: Vec<usize>,
        falls: &[Integer],
    ) -> Result<Option<usize>, Stop> {
        if matches!(self.ties, Ties::None) {
            self.ties = Ties::Perturbed(self.perturbation()?);
        }
        let Ties::Perturbed(direction) = &self.ties else {
            return Ok(stuck.first().copied());
        };
        let nudges = kernel.express(direction)?.numerators;
        let leaving = stuck.into_iter().min_by(by_ratio(&nudges, falls));
        if leaving.is_some_and(|variable| sign_of(&nudges[variable]) <= 0) {
            self.ties = Ties::Bland;
        }
        Ok(leaving)
    }

    /// Returns a change of the bounds that raises each basic variable by a different amount.
    fn perturbation(&self) -> Result<Vec<Integer>, Stop> {
        let constraints = self.task.constraints;
        let raise = |(variable, &range): (usize, &Range)| {
            let is_raised = self.is_basic[variable] && range == Range::NonNegative;
            Integer::from(if is_raised { (jitter(variable) * 1e6) as u32 } else { 0 })
        };
        let raises: Vec<Integer> = constraints.ranges.iter().enumerate().map(raise).collect();
        constraints.evaluate_all(&raises, self.task.budget)
    }
}

/// Orders variables by `values / falls`.
fn by_ratio<'a>(
    values: &'a [Integer],
    falls: &'a [Integer],
) -> impl Fn(&usize, &usize) -> Ordering + 'a {
    |&a, &b| {
        let order = (&values[a] * &falls[b]).cmp(&(&values[b] * &falls[a]));
        if sign_of(&falls[a]) == sign_of(&falls[b]) { order } else { order.reverse() }
    }
}
