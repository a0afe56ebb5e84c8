//! The guide as a revised simplex: only the row and the column of each pivot are worked out.
//!
//! A pivot takes three solves with the `Basis`, and one look at each value or each gain.

use super::basis::{Basis, Pivot};
use super::ratios::{Candidate, Margins, place_for_free, replacement_for_equation};
use super::steepest::EdgeNorms;
use super::{DOUBTFUL, End, LEAST_PIVOT, Method, Phase, Vector, count_pivot, max_pivots};
use crate::math::Failure;
use crate::math::floats::highest;
use crate::math::linear::sparse::{Entry, entry_at, to_dense};
use crate::math::lp::Task;
use crate::math::lp::constraints::Range;
use crate::math::lp::scaling::Scaling;

/// A pivot whose row and column disagree on it by more than this share calls for fresh factors.
const DISAGREEMENT: f64 = 1e-7;

pub struct Sparse {
    basis: Basis,
    bounds: Vector,
    /// The slacks are left out, as they cost nothing.
    costs: Vec<f64>,
    /// The variable in each place of the basis has this value.
    values: Vec<f64>,
    /// The objective gains this from a unit of each variable. It is 0 for those that are basic.
    gains: Vec<f64>,
    pivots: usize,
    /// Factoring has had to change the basis, which voids the margins and the norms.
    was_repaired: bool,
}

impl Sparse {
    pub(super) fn new(task: Task, scaling: &Scaling, is_basic: &[bool]) -> Self {
        Self {
            basis: Basis::new(task, scaling, is_basic),
            bounds: (0..).zip(scaling.bounds(task.bounds)).collect(),
            costs: Vec::new(),
            values: vec![0.0; task.constraints.rows()],
            gains: vec![0.0; is_basic.len()],
            pivots: 0,
            was_repaired: false,
        }
    }

    /// Factors the basis and works out the values and the gains again, which clears their errors.
    fn refresh(&mut self, task: Task) -> Result<(), Failure> {
        self.was_repaired |= self.basis.factor(task)?;
        self.values = to_dense(self.basis.express(&self.bounds), self.values.len());
        let cost = |variable: usize| self.costs.get(variable).copied().unwrap_or(0.0);
        let basic_costs: Vector =
            (0..).zip(self.basis.basic.iter().map(|&variable| cost(variable))).collect();
        let prices = self.basis.inverse.prices(&basic_costs);
        for (variable, gain) in self.gains.iter_mut().enumerate() {
            *gain = if self.basis.is_basic(variable) { 0.0 } else { cost(variable) };
        }
        self.basis
            .charges(&prices)
            .iter()
            .for_each(|&(at, charge)| self.gains[at as usize] -= charge);
        Ok(())
    }

    fn row(&mut self, place: usize) -> Vector {
        let prices = self.basis.inverse_row(place);
        self.basis.charges(&prices)
    }

    /// Refuses a pivot for which the numbers have drifted too far, and then works them out again.
    fn admits(&mut self, pivot: &Pivot, task: Task) -> Result<bool, Failure> {
        let entry = pivot.entry();
        let in_row = entry_at(&pivot.row, pivot.entering);
        if (entry - in_row).abs() < DISAGREEMENT * entry.abs() {
            return Ok(true);
        }
        if !self.basis.is_fresh() {
            return self.refresh(task).map(|()| false);
        }
        let is_usable = entry.abs() > LEAST_PIVOT;
        self.pivots = if is_usable { self.pivots } else { max_pivots(task) };
        Ok(is_usable)
    }

    fn exchange(&mut self, pivot: &Pivot, task: Task) -> Result<(), Failure> {
        let (Pivot { place, entering, row, column }, entry) = (pivot, pivot.entry());
        let step = self.values[*place] / entry;
        let price = self.gains[*entering] / entry;
        column.iter().for_each(|&(at, rate)| self.values[at as usize] -= step * rate);
        self.values[*place] = step;
        row.iter().for_each(|&(at, rate)| self.gains[at as usize] -= price * rate);
        (self.gains[*entering], self.gains[self.basis.basic[*place]]) = (0.0, -price);
        self.basis.exchange(pivot);
        if self.basis.is_worn() { self.refresh(task) } else { Ok(task.budget.check()?) }
    }

    fn prepare(&mut self, task: Task) -> Result<(), Failure> {
        let ranges = &task.constraints.ranges;
        for place in 0..self.values.len() {
            if ranges[self.basis.basic[place]] == Range::Zero {
                task.budget.check()?;
                let row = self.row(place);
                let candidate = |&(at, entry): &Entry<f64>| {
                    let index = at as usize;
                    Candidate { index, range: ranges[index], entry, amount: self.gains[index] }
                };
                if let Some(entering) = replacement_for_equation(row.iter().map(candidate)) {
                    let column = self.basis.column(entering);
                    self.exchange_if_sound(&Pivot { place, entering, row, column }, task)?;
                }
            }
        }
        for entering in (0..ranges.len()).filter(|&variable| ranges[variable] == Range::Free) {
            if !self.basis.is_basic(entering) {
                task.budget.check()?;
                let column = self.basis.column(entering);
                let candidate = |&(at, entry): &Entry<f64>| {
                    let index = at as usize;
                    Candidate {
                        index,
                        range: ranges[self.basis.basic[index]],
                        entry,
                        amount: self.values[index],
                    }
                };
                if let Some(place) =
                    place_for_free(column.iter().map(candidate), self.gains[entering])
                {
                    let row = self.row(place);
                    self.exchange_if_sound(&Pivot { place, entering, row, column }, task)?;
                }
            }
        }
        self.was_repaired = false;
        Ok(())
    }

    fn exchange_if_sound(&mut self, pivot: &Pivot, task: Task) -> Result<(), Failure> {
        if pivot.entry().abs() > LEAST_PIVOT { self.exchange(pivot, task) } else { Ok(()) }
    }

    /// The primal simplex chooses by variable, and the dual by place in the basis.
    fn variable(&self, phase: Phase, chosen: usize) -> usize {
        if phase == Phase::Primal { chosen } else { self.basis.basic[chosen] }
    }

    fn violations(&self, phase: Phase, task: Task) -> impl Iterator<Item = (usize, f64)> {
        let amounts = if phase == Phase::Primal { &self.gains } else { &self.values };
        phase.violations(task, amounts, move |at| self.variable(phase, at))
    }

    /// Returns `None` if the basis had to be repaired on the way.
    fn try_run(
        &mut self,
        phase: Phase,
        task: Task,
        perturbation: f64,
    ) -> Result<Option<End>, Failure> {
        let values = self.basis.basic.iter().copied().zip(self.values.iter().copied());
        let mut margins = match phase {
            Phase::Primal => Margins::new(task, perturbation, values),
            Phase::Dual => {
                Margins::new(task, perturbation, self.gains.iter().map(|gain| -gain).enumerate())
            }
        };
        let mut norms = EdgeNorms::new(phase, &mut self.basis, task)?;
        while self.pivots < max_pivots(task) && !self.was_repaired {
            let slopes = self
                .violations(phase, task)
                .map(|(at, amount)| (at, amount * amount / norms.squares[at]));
            let Some(chosen) = highest(slopes, 0.0) else { return Ok(Some(End::Reached)) };
            count_pivot(&mut self.pivots, task)?;
            let variable = self.variable(phase, chosen);
            let edge = norms.edge(&mut self.basis, chosen);
            let line =
                if phase == Phase::Primal { edge.clone() } else { self.basis.charges(&edge) };
            let rate = |&(at, entry): &Entry<f64>| match phase {
                Phase::Primal => (self.basis.basic[at as usize], entry),
                Phase::Dual => (at as usize, -entry),
            };
            let rates: Vec<_> = line.iter().map(rate).collect();
            let Some(found) = margins.first_to_run_out(&rates) else {
                let amounts =
                    if phase == Phase::Primal { &mut self.gains } else { &mut self.values };
                if amounts[chosen].abs() >= DOUBTFUL {
                    return Ok(Some(End::Blocked(variable)));
                }
                amounts[chosen] = 0.0;
                continue;
            };
            let other = line[found].0 as usize;
            let pivot = match phase {
                Phase::Primal => {
                    Pivot { place: other, entering: chosen, row: self.row(other), column: line }
                }
                Phase::Dual => Pivot {
                    place: chosen,
                    entering: other,
                    row: line,
                    column: self.basis.column(other),
                },
            };
            if self.admits(&pivot, task)? {
                margins.exhaust(&rates, found, variable);
                norms.update(&mut self.basis, &pivot, &edge);
                self.exchange(&pivot, task)?;
            }
        }
        Ok((!self.was_repaired).then_some(End::OutOfPivots))
    }
}

impl Method for Sparse {
    fn basic(&self) -> &[usize] {
        &self.basis.basic
    }

    fn start(&mut self, task: Task, scaling: &Scaling) -> Result<(), Failure> {
        (self.costs, self.pivots) = (scaling.costs(task.costs), 0);
        self.refresh(task)?;
        self.prepare(task)
    }

    fn is_done(&self, phase: Phase, task: Task) -> bool {
        self.violations(phase, task).next().is_none()
    }

    fn run(
        &mut self,
        phase: Phase,
        task: Task,
        _: &Scaling,
        perturbation: f64,
    ) -> Result<End, Failure> {
        while !self.is_done(phase, task) {
            match self.try_run(phase, task, perturbation)? {
                Some(end) => return Ok(end),
                None => self.prepare(task)?,
            }
        }
        Ok(End::Reached)
    }
}
