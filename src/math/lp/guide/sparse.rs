//! The guide as a revised simplex: only the row and the column of each pivot are worked out.
//!
//! A pivot takes three solves with the `Basis`, and one look at each value or each gain.

use super::basis::{Basis, Pivot, Vector, entry_at};
use super::ratios::{Margins, Offer, place_for_free, replacement_for_equation};
use super::steepest::{ColumnNorms, RowNorms};
use super::{DOUBTFUL, End, LEAST_PIVOT, Method, TOLERANCE, best, count_pivot, most_pivots};
use crate::math::Failure;
use crate::math::linear::sparse::Entry;
use crate::math::lp::Task;
use crate::math::lp::constraints::Range;
use crate::math::lp::scaling::Scaling;

/// A pivot whose row and column disagree on it by more than this share calls for fresh factors.
const DISAGREEMENT: f64 = 1e-7;

pub struct Sparse {
    basis: Basis,
    bounds: Vector,
    /// Without the slacks.
    costs: Vec<f64>,
    /// For each place in the basis.
    values: Vec<f64>,
    /// What the objective gains from a unit of each variable. It is 0 for those that are basic.
    gains: Vec<f64>,
    pivots: usize,
    /// Whether factoring has had to change the basis, which voids the margins and the norms.
    was_mended: bool,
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
            was_mended: false,
        }
    }

    /// Factors the basis and works out the values and the gains again, which clears their errors.
    fn refresh(&mut self, task: Task) -> Result<(), Failure> {
        self.was_mended |= self.basis.factor(task)?;
        spread(&self.basis.express(&self.bounds), &mut self.values);
        let cost = |variable: usize| self.costs.get(variable).copied().unwrap_or(0.0);
        let basic_costs: Vector =
            (0..).zip(self.basis.basic.iter().map(|&variable| cost(variable))).collect();
        let prices = self.basis.prices(&basic_costs);
        for (variable, gain) in self.gains.iter_mut().enumerate() {
            *gain = if self.basis.is_basic(variable) { 0.0 } else { cost(variable) };
        }
        self.basis.charges(&prices).iter().for_each(|&(at, charge)| self.gains[at as usize] -= charge);
        Ok(())
    }

    fn row(&mut self, place: usize) -> Vector {
        let prices = self.basis.prices(&[(place as u32, 1.0)]);
        self.basis.charges(&prices)
    }

    /// False if the numbers have drifted too far to make the pivot. They are then worked out again.
    fn admits(&mut self, pivot: &Pivot, task: Task) -> Result<bool, Failure> {
        let (entry, in_row) = (pivot.entry(), entry_at(&pivot.row, pivot.entering));
        if (entry - in_row).abs() < DISAGREEMENT * entry.abs() {
            return Ok(true);
        }
        if !self.basis.is_fresh() {
            return self.refresh(task).map(|()| false);
        }
        let is_usable = entry.abs() > LEAST_PIVOT;
        self.pivots = if is_usable { self.pivots } else { most_pivots(task) };
        Ok(is_usable)
    }

    fn exchange(&mut self, pivot: &Pivot, task: Task) -> Result<(), Failure> {
        let (Pivot { place, entering, row, column }, entry) = (pivot, pivot.entry());
        let (step, price) = (self.values[*place] / entry, self.gains[*entering] / entry);
        column.iter().for_each(|&(at, rate)| self.values[at as usize] -= step * rate);
        self.values[*place] = step;
        row.iter().for_each(|&(at, rate)| self.gains[at as usize] -= price * rate);
        (self.gains[*entering], self.gains[self.basis.basic[*place]]) = (0.0, -price);
        self.basis.exchange(pivot);
        if self.basis.is_worn() { self.refresh(task) } else { Ok(task.budget.check()?) }
    }

    fn prepare(&mut self, task: Task) -> Result<(), Failure> {
        let ranges = task.constraints.ranges();
        for place in 0..self.values.len() {
            if ranges[self.basis.basic[place]] == Range::Zero {
                task.budget.check()?;
                let row = self.row(place);
                let offer = |&(at, entry): &Entry<f64>| {
                    let index = at as usize;
                    Offer { index, range: ranges[index], entry, amount: self.gains[index] }
                };
                if let Some(entering) = replacement_for_equation(row.iter().map(offer)) {
                    let column = self.basis.column(entering);
                    self.exchange_if_sound(&Pivot { place, entering, row, column }, task)?;
                }
            }
        }
        for entering in (0..ranges.len()).filter(|&variable| ranges[variable] == Range::Free) {
            if !self.basis.is_basic(entering) {
                task.budget.check()?;
                let column = self.basis.column(entering);
                let offer = |&(at, entry): &Entry<f64>| {
                    let index = at as usize;
                    Offer { index, range: ranges[self.basis.basic[index]], entry, amount: self.values[index] }
                };
                if let Some(place) = place_for_free(column.iter().map(offer), self.gains[entering]) {
                    let row = self.row(place);
                    self.exchange_if_sound(&Pivot { place, entering, row, column }, task)?;
                }
            }
        }
        self.was_mended = false;
        Ok(())
    }

    fn exchange_if_sound(&mut self, pivot: &Pivot, task: Task) -> Result<(), Failure> {
        if pivot.entry().abs() > LEAST_PIVOT { self.exchange(pivot, task) } else { Ok(()) }
    }

    /// The places whose values are below zero and may not be.
    fn violations(&self, task: Task) -> impl Iterator<Item = (usize, f64)> {
        let (ranges, basic) = (task.constraints.ranges(), &self.basis.basic);
        (self.values.iter().copied().enumerate())
            .filter(move |&(place, value)| value < -TOLERANCE && ranges[basic[place]] == Range::NonNegative)
    }

    /// The variables that improve the objective.
    fn improvements(&self, task: Task) -> impl Iterator<Item = (usize, f64)> {
        let ranges = task.constraints.ranges();
        (self.gains.iter().copied().enumerate())
            .filter(move |&(variable, gain)| gain > TOLERANCE && ranges[variable] == Range::NonNegative)
    }

    /// `None` if the basis had to be mended on the way.
    fn try_primal(&mut self, task: Task, perturbation: f64) -> Result<Option<End>, Failure> {
        let mut margins = Margins::new(
            task,
            perturbation,
            self.basis.basic.iter().copied().zip(self.values.iter().copied()),
        );
        let mut norms = ColumnNorms::new(&mut self.basis, task)?;
        while self.pivots < most_pivots(task) && !self.was_mended {
            let slopes = self.improvements(task).map(|(at, gain)| (at, gain * gain / norms.squares[at]));
            let Some(entering) = best(slopes, 0.0) else { return Ok(Some(End::Reached)) };
            count_pivot(&mut self.pivots, task)?;
            let column = self.basis.column(entering);
            let rates = column.iter().map(|&(at, rate)| (self.basis.basic[at as usize], rate));
            let Some(chosen) = margins.first_to_run_out(rates.clone()) else {
                if self.gains[entering] >= DOUBTFUL {
                    return Ok(Some(End::Blocked(entering)));
                }
                self.gains[entering] = 0.0;
                continue;
            };
            let place = column[chosen].0 as usize;
            let pivot = Pivot { place, entering, row: self.row(place), column };
            if !self.admits(&pivot, task)? {
                continue;
            }
            let rates = pivot.column.iter().map(|&(at, rate)| (self.basis.basic[at as usize], rate));
            margins.exhaust(rates, (self.basis.basic[place], pivot.entry()), entering);
            norms.update(&mut self.basis, &pivot);
            self.exchange(&pivot, task)?;
        }
        Ok((!self.was_mended).then_some(End::OutOfPivots))
    }

    /// `None` if the basis had to be mended on the way.
    fn try_dual(&mut self, task: Task, perturbation: f64) -> Result<Option<End>, Failure> {
        let mut margins = Margins::new(task, perturbation, self.gains.iter().map(|gain| -gain).enumerate());
        let mut norms = RowNorms::new(&mut self.basis, task)?;
        while self.pivots < most_pivots(task) && !self.was_mended {
            let slopes = self.violations(task).map(|(at, value)| (at, value * value / norms.squares[at]));
            let Some(place) = best(slopes, 0.0) else { return Ok(Some(End::Reached)) };
            count_pivot(&mut self.pivots, task)?;
            let (leaving, prices) = (self.basis.basic[place], self.basis.prices(&[(place as u32, 1.0)]));
            let row = self.basis.charges(&prices);
            let Some(chosen) = margins.first_to_run_out(row.iter().map(|&(at, cell)| (at as usize, -cell)))
            else {
                if self.values[place] <= -DOUBTFUL {
                    return Ok(Some(End::Blocked(leaving)));
                }
                self.values[place] = 0.0;
                continue;
            };
            let (entering, cell) = (row[chosen].0 as usize, row[chosen].1);
            let pivot = Pivot { place, entering, row, column: self.basis.column(entering) };
            if !self.admits(&pivot, task)? {
                continue;
            }
            margins.exhaust(
                pivot.row.iter().map(|&(at, cell)| (at as usize, -cell)),
                (entering, -cell),
                leaving,
            );
            norms.update(&mut self.basis, &pivot, &prices);
            self.exchange(&pivot, task)?;
        }
        Ok((!self.was_mended).then_some(End::OutOfPivots))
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

    fn is_feasible(&self, task: Task) -> bool {
        self.violations(task).next().is_none()
    }

    fn dual(&mut self, task: Task, _: &Scaling, perturbation: f64) -> Result<End, Failure> {
        while !self.is_feasible(task) {
            match self.try_dual(task, perturbation)? {
                Some(end) => return Ok(end),
                None => self.prepare(task)?,
            }
        }
        Ok(End::Reached)
    }

    fn primal(&mut self, task: Task, _: &Scaling, perturbation: f64) -> Result<End, Failure> {
        while self.improvements(task).next().is_some() {
            match self.try_primal(task, perturbation)? {
                Some(end) => return Ok(end),
                None => self.prepare(task)?,
            }
        }
        Ok(End::Reached)
    }
}

fn spread(vector: &[Entry<f64>], numbers: &mut [f64]) {
    numbers.fill(0.0);
    vector.iter().for_each(|&(index, number)| numbers[index as usize] = number);
}
