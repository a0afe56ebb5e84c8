//! The guide on a full tableau. A pivot takes rows times variables operations.

use super::ratios::{Candidate, Margins, place_for_free, replacement_for_equation};
use super::tableau::{Norms, Tableau};
use super::{DOUBTFUL, End, Method, TOLERANCE, count_pivot, largest_kernel, marked, max_pivots};
use crate::math::floats::highest;
use crate::math::lp::Task;
use crate::math::lp::constraints::Range;
use crate::math::lp::scaling::Scaling;
use crate::math::{Failure, Stop};

/// Updated norms drift, so they are summed afresh after this many pivots.
const NORM_LIFETIME: usize = 100;

pub struct Dense {
    tableau: Tableau,
    pivots: usize,
}

impl Dense {
    pub(super) fn new(task: Task, scaling: &Scaling, is_basic: &[bool]) -> Result<Self, Stop> {
        Ok(Self { tableau: Tableau::new(task, scaling, is_basic)?, pivots: 0 })
    }

    /// Starts again from exact numbers, which clears the rounding errors.
    fn rebuild(&mut self, task: Task, scaling: &Scaling) -> Result<(), Stop> {
        let is_basic = marked(task, &self.tableau.basic);
        // Two tableaus at once might not fit in memory.
        self.tableau = Tableau::default();
        self.tableau = Tableau::new(task, scaling, &is_basic)?;
        self.prepare(task, scaling)
    }

    fn prepare(&mut self, task: Task, scaling: &Scaling) -> Result<(), Stop> {
        let ranges = task.constraints.ranges();
        let tableau = &mut self.tableau;
        tableau.set_objective(&scaling.costs(task.costs));
        for row in 0..tableau.basic.len() {
            task.budget.check()?;
            if ranges[tableau.basic[row]] == Range::Zero
                && let Some(column) = replacement_for_equation(candidates(
                    ranges,
                    &tableau.nonbasic,
                    tableau.row(row),
                    &tableau.gains,
                ))
            {
                tableau.pivot(row, column, &tableau.column(column), Norms::None);
            }
        }
        for column in 0..tableau.nonbasic.len() {
            task.budget.check()?;
            if ranges[tableau.nonbasic[column]] == Range::Free {
                let entries = tableau.column(column);
                let candidates = candidates(ranges, &tableau.basic, &entries, &tableau.values);
                if let Some(row) = place_for_free(candidates, tableau.gains[column]) {
                    tableau.pivot(row, column, &entries, Norms::None);
                }
            }
        }
        Ok(())
    }

    /// Yields the rows whose values are below zero and may not be.
    fn violations(&self, task: Task) -> impl Iterator<Item = usize> {
        let (ranges, Tableau { basic, values, .. }) = (task.constraints.ranges(), &self.tableau);
        (0..basic.len())
            .filter(move |&row| values[row] < -TOLERANCE && ranges[basic[row]] == Range::NonNegative)
    }

    /// Yields the columns that improve the objective.
    fn improvements(&self, task: Task) -> impl Iterator<Item = usize> {
        let (ranges, Tableau { nonbasic, gains, .. }) = (task.constraints.ranges(), &self.tableau);
        (0..nonbasic.len()).filter(move |&column| {
            gains[column] > TOLERANCE && ranges[nonbasic[column]] == Range::NonNegative
        })
    }

    /// Counts a pivot, and rebuilds the tableau when that is due. Returns whether the norms are
    /// due.
    fn age(&mut self, task: Task, scaling: &Scaling) -> Result<bool, Failure> {
        count_pivot(&mut self.pivots, task)?;
        let is_due = self.tableau.age > 100 + 4 * largest_kernel(task);
        if is_due {
            self.rebuild(task, scaling)?;
        }
        Ok(is_due || self.pivots.is_multiple_of(NORM_LIFETIME))
    }
}

impl Method for Dense {
    fn basic(&self) -> &[usize] {
        &self.tableau.basic
    }

    fn start(&mut self, task: Task, scaling: &Scaling) -> Result<(), Failure> {
        self.pivots = 0;
        Ok(self.prepare(task, scaling)?)
    }

    fn is_feasible(&self, task: Task) -> bool {
        self.violations(task).next().is_none()
    }

    fn dual(&mut self, task: Task, scaling: &Scaling, perturbation: f64) -> Result<End, Failure> {
        if self.is_feasible(task) {
            return Ok(End::Reached);
        }
        let losses = self.tableau.gains.iter().map(|gain| -gain);
        let mut margins = Margins::new(task, perturbation, self.tableau.nonbasic.iter().copied().zip(losses));
        let mut norms = self.tableau.row_norms();
        while self.pivots < max_pivots(task) {
            let Tableau { basic, nonbasic, values, .. } = &self.tableau;
            let slopes = self.violations(task).map(|at| (at, values[at] * values[at] / norms[at].max(1.0)));
            let Some(row) = highest(slopes, 0.0) else { return Ok(End::Reached) };
            let cells = self.tableau.row(row);
            let rates = nonbasic.iter().copied().zip(cells.iter().map(|cell| -cell));
            match margins.first_to_run_out(rates.clone()) {
                Some(column) => {
                    margins.exhaust(rates, (nonbasic[column], -cells[column]), basic[row]);
                    self.tableau.pivot(row, column, &self.tableau.column(column), Norms::Rows(&mut norms));
                }
                None if values[row] > -DOUBTFUL => self.tableau.values[row] = 0.0,
                None => return Ok(End::Blocked(basic[row])),
            }
            if self.age(task, scaling)? {
                norms = self.tableau.row_norms();
            }
        }
        Ok(End::OutOfPivots)
    }

    fn primal(&mut self, task: Task, scaling: &Scaling, perturbation: f64) -> Result<End, Failure> {
        if self.improvements(task).next().is_none() {
            return Ok(End::Reached);
        }
        let values = self.tableau.values.iter().copied();
        let mut margins = Margins::new(task, perturbation, self.tableau.basic.iter().copied().zip(values));
        let mut norms = self.tableau.column_norms();
        while self.pivots < max_pivots(task) {
            let Tableau { basic, nonbasic, gains, .. } = &self.tableau;
            let slopes = self.improvements(task).map(|at| (at, gains[at] * gains[at] / norms[at].max(1.0)));
            let Some(column) = highest(slopes, 0.0) else { return Ok(End::Reached) };
            let entries = self.tableau.column(column);
            let rates = basic.iter().copied().zip(entries.iter().copied());
            match margins.first_to_run_out(rates.clone()) {
                Some(row) => {
                    margins.exhaust(rates, (basic[row], entries[row]), nonbasic[column]);
                    self.tableau.pivot(row, column, &entries, Norms::Columns(&mut norms));
                }
                None if gains[column] < DOUBTFUL => self.tableau.gains[column] = 0.0,
                None => return Ok(End::Blocked(nonbasic[column])),
            }
            if self.age(task, scaling)? {
                norms = self.tableau.column_norms();
            }
        }
        Ok(End::OutOfPivots)
    }
}

/// Makes a candidate of each entry of a row or a column, whose `variables` have these `amounts`.
fn candidates(
    ranges: &[Range],
    variables: &[usize],
    entries: &[f64],
    amounts: &[f64],
) -> impl Iterator<Item = Candidate> + Clone {
    (0..entries.len()).map(|index| Candidate {
        index,
        range: ranges[variables[index]],
        entry: entries[index],
        amount: amounts[index],
    })
}
