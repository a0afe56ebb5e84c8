//! The guide on a full tableau. A pivot takes rows times variables operations.

use super::ratios::{Candidate, Margins, place_for_free, replacement_for_equation};
use super::tableau::{Norms, Tableau};
use super::{DOUBTFUL, End, Method, Phase, count_pivot, largest_kernel, marked, max_pivots};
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
        let ranges = &task.constraints.ranges;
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

    fn violations(&self, phase: Phase, task: Task) -> impl Iterator<Item = (usize, f64)> {
        let Tableau { basic, nonbasic, values, gains, .. } = &self.tableau;
        let (variables, amounts) =
            if phase == Phase::Primal { (nonbasic, gains) } else { (basic, values) };
        phase.violations(task, amounts, |at| variables[at])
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

    fn is_done(&self, phase: Phase, task: Task) -> bool {
        self.violations(phase, task).next().is_none()
    }

    fn run(
        &mut self,
        phase: Phase,
        task: Task,
        scaling: &Scaling,
        perturbation: f64,
    ) -> Result<End, Failure> {
        if self.is_done(phase, task) {
            return Ok(End::Reached);
        }
        let Tableau { basic, nonbasic, values, gains, .. } = &self.tableau;
        let mut margins = match phase {
            Phase::Primal => {
                Margins::new(task, perturbation, basic.iter().copied().zip(values.iter().copied()))
            }
            Phase::Dual => Margins::new(
                task,
                perturbation,
                nonbasic.iter().copied().zip(gains.iter().map(|gain| -gain)),
            ),
        };
        let mut norms = self.tableau.norms(phase);
        while self.pivots < max_pivots(task) {
            let slopes = self
                .violations(phase, task)
                .map(|(at, amount)| (at, amount * amount / norms[at].max(1.0)));
            let Some(chosen) = highest(slopes, 0.0) else { return Ok(End::Reached) };
            let tableau = &mut self.tableau;
            let (line, others, variable, amount) = match phase {
                Phase::Primal => (
                    tableau.column(chosen),
                    &tableau.basic,
                    tableau.nonbasic[chosen],
                    &mut tableau.gains[chosen],
                ),
                Phase::Dual => {
                    let row = tableau.row(chosen).iter().map(|cell| -cell).collect();
                    (row, &tableau.nonbasic, tableau.basic[chosen], &mut tableau.values[chosen])
                }
            };
            let rates: Vec<_> = others.iter().copied().zip(line.iter().copied()).collect();
            match margins.first_to_run_out(&rates) {
                Some(other) => {
                    margins.exhaust(&rates, other, variable);
                    match phase {
                        Phase::Primal => {
                            tableau.pivot(other, chosen, &line, Norms::Columns(&mut norms))
                        }
                        Phase::Dual => tableau.pivot(
                            chosen,
                            other,
                            &tableau.column(other),
                            Norms::Rows(&mut norms),
                        ),
                    }
                }
                None if amount.abs() < DOUBTFUL => *amount = 0.0,
                None => return Ok(End::Blocked(variable)),
            }
            if self.age(task, scaling)? {
                norms = self.tableau.norms(phase);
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
