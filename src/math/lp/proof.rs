//! Certificates for the three outcomes, checked by substitution with no notion of a basis.

use super::Task;
use super::constraints::Range;
use crate::math::{Fractions, Integer, ProductSum, Stop, sign_of};

pub enum Proof {
    /// A feasible point, and prices on the rows that bound the objective by that point's value.
    Optimal { point: Fractions, prices: Fractions },
    /// Prices that add the rows up to a contradiction (Farkas's lemma).
    Infeasible { prices: Fractions },
    /// A feasible point, and a direction that improves on it for ever.
    Unbounded { point: Fractions, ray: Vec<Integer> },
}

impl Proof {
    pub(super) fn holds(&self, task: Task) -> Result<bool, Stop> {
        let dot = |long: &[Integer], short: &[Integer]| ProductSum::of(long.iter().zip(short));
        let is_feasible = |point: &Fractions| {
            Ok(sign_of(&point.denominator) > 0
                && satisfies(task, &point.numerators, &point.denominator)?)
        };
        Ok(match self {
            Self::Optimal { point, prices } => {
                is_feasible(point)?
                    && sign_of(&prices.denominator) > 0
                    && covers(task, &prices.numerators, &prices.denominator)?
                    && dot(&point.numerators, task.costs) * &prices.denominator
                        == dot(&prices.numerators, task.bounds) * &point.denominator
            }
            Self::Infeasible { prices } => {
                covers(task, &prices.numerators, &Integer::ZERO)?
                    && sign_of(&dot(&prices.numerators, task.bounds)) < 0
            }
            Self::Unbounded { point, ray } => {
                is_feasible(point)?
                    && satisfies(task, ray, &Integer::ZERO)?
                    && sign_of(&dot(ray, task.costs)) > 0
            }
        })
    }
}

/// Tells whether `point` meets the constraints with their bounds multiplied by `scale`.
fn satisfies(task: Task, point: &[Integer], scale: &Integer) -> Result<bool, Stop> {
    let is_within = |value: &Integer, range: Range| match range {
        Range::NonNegative => sign_of(value) >= 0,
        Range::Zero => value.is_zero(),
        Range::Free => true,
    };
    let (of_variables, of_slacks) = task.constraints.ranges.split_at(task.costs.len());
    for (row, &range) in of_slacks.iter().enumerate() {
        task.budget.check()?;
        if !is_within(&(&task.bounds[row] * scale - task.constraints.evaluate(row, point)), range) {
            return Ok(false);
        }
    }
    Ok(point.iter().zip(of_variables).all(|(value, &range)| is_within(value, range)))
}

/// Tells whether `prices` meet the dual's constraints with the costs multiplied by `scale`.
fn covers(task: Task, prices: &[Integer], scale: &Integer) -> Result<bool, Stop> {
    let charges = task.constraints.combine(prices, task.budget)?;
    let surpluses =
        charges.into_iter().zip(task.costs).map(|(charge, cost)| sign_of(&(charge - cost * scale)));
    let mut signs = surpluses.chain(prices.iter().map(sign_of)).zip(&task.constraints.ranges);
    Ok(signs.all(|(sign, range)| match range {
        Range::NonNegative => sign >= 0,
        Range::Free => sign == 0,
        Range::Zero => true,
    }))
}
