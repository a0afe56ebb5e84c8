//! The floating-point simplex that proposes a basis. Nothing relies on its being right.
//!
//! Free variables are made basic and equations' slacks nonbasic at the start. Then the dual simplex
//! finds a feasible basis and the primal an optimal one, both by steepest edge (Forrest and
//! Goldfarb, 1992) with Harris's ratio test. Each runs its ratio test on perturbed numbers, so that
//! no vertex is degenerate, and further rounds with less perturbation mend what that spoils.
//! A pivot takes rows times variables operations, and their number is capped.

use super::Task;
use super::constraints::Range;
use super::scaling::{Focus, Scaling, scatter};
use super::tableau::{LEAST_PIVOT, Norms, Tableau, best};
use crate::math::Stop;

/// Values and gains this close to zero count as zero.
const TOLERANCE: f64 = 1e-10;
/// A violation or a gain below this that no pivot can act on is put down to rounding.
const DOUBTFUL: f64 = 1e-7;
/// The size of the perturbation in each round.
const PERTURBATIONS: [f64; 5] = [1e-6, 1e-8, 1e-9, 1e-10, 1e-11];
/// The share of the perturbation that the ratio test may give up for a larger pivot.
const LEEWAY: f64 = 0.05;
/// At the start, a pivot may be this much smaller than the largest on offer.
const STABLE_SHARE: f64 = 0.05;
/// Updated norms drift, so they are summed afresh after this many pivots.
const NORM_LIFETIME: usize = 100;

pub struct Guide {
    scaling: Scaling,
    tableau: Tableau,
    pivots: usize,
}

enum End {
    Reached,
    /// No pivot can satisfy this variable, or none stops it from growing.
    Blocked(usize),
    OutOfPivots,
}

impl Guide {
    pub(super) fn new(task: Task, focus: Focus, is_basic: &[bool]) -> Result<Self, Stop> {
        let scaling = Scaling::new(task.constraints, focus);
        Ok(Self { tableau: Tableau::new(task, &scaling, is_basic)?, scaling, pivots: 0 })
    }

    pub fn scaling(&self) -> &Scaling {
        &self.scaling
    }

    pub fn write_basis(&self, is_basic: &mut [bool]) {
        is_basic.fill(false);
        self.tableau.basic.iter().for_each(|&variable| is_basic[variable] = true);
    }

    /// Starts again from exact numbers, which clears the rounding errors.
    fn rebuild(&mut self, task: Task) -> Result<(), Stop> {
        let mut is_basic = vec![false; task.constraints.ranges().len()];
        self.write_basis(&mut is_basic);
        // Two tableaus at once might not fit in memory.
        self.tableau = Tableau::default();
        self.tableau = Tableau::new(task, &self.scaling, &is_basic)?;
        self.prepare(task)
    }

    /// Pivots towards the optimum. Where there seems to be none, names the variable to blame.
    pub(super) fn optimise(&mut self, task: Task) -> Result<Option<usize>, Stop> {
        self.pivots = 0;
        self.prepare(task)?;
        for perturbation in PERTURBATIONS {
            let mut end = self.dual(task, perturbation)?;
            if matches!(end, End::Reached) {
                end = self.primal(task, perturbation)?;
                if !matches!(end, End::OutOfPivots) && self.violations(task).next().is_some() {
                    continue;
                }
            }
            return Ok(if let End::Blocked(variable) = end { Some(variable) } else { None });
        }
        Ok(None)
    }

    fn prepare(&mut self, task: Task) -> Result<(), Stop> {
        let (ranges, tableau) = (task.constraints.ranges(), &mut self.tableau);
        tableau.set_objective(&self.scaling.costs(task.costs));
        for row in 0..tableau.basic.len() {
            task.budget.check()?;
            if ranges[tableau.basic[row]] == Range::Zero
                && let Some(column) = replacement_for_equation(tableau, ranges, row)
            {
                tableau.pivot(row, column, &tableau.column(column), Norms::None);
            }
        }
        for column in 0..tableau.nonbasic.len() {
            task.budget.check()?;
            if ranges[tableau.nonbasic[column]] == Range::Free {
                let entries = tableau.column(column);
                if let Some(row) = place_for_free(tableau, ranges, column, &entries) {
                    tableau.pivot(row, column, &entries, Norms::None);
                }
            }
        }
        Ok(())
    }

    /// The rows whose values are below zero and may not be.
    fn violations(&self, task: Task) -> impl Iterator<Item = usize> {
        let (ranges, Tableau { basic, values, .. }) = (task.constraints.ranges(), &self.tableau);
        (0..basic.len())
            .filter(move |&row| values[row] < -TOLERANCE && ranges[basic[row]] == Range::NonNegative)
    }

    /// The columns that improve the objective.
    fn improvements(&self, task: Task) -> impl Iterator<Item = usize> {
        let (ranges, Tableau { nonbasic, gains, .. }) = (task.constraints.ranges(), &self.tableau);
        (0..nonbasic.len()).filter(move |&column| {
            gains[column] > TOLERANCE && ranges[nonbasic[column]] == Range::NonNegative
        })
    }

    fn primal(&mut self, task: Task, perturbation: f64) -> Result<End, Stop> {
        if self.improvements(task).next().is_none() {
            return Ok(End::Reached);
        }
        let mut margins =
            Margins::new(task, perturbation, &self.tableau.basic, self.tableau.values.iter().copied());
        let mut norms = self.tableau.column_norms();
        while self.pivots < most_pivots(task) {
            let gains = &self.tableau.gains;
            let slopes = self.improvements(task).map(|at| (at, gains[at] * gains[at] / norms[at].max(1.0)));
            let Some(column) = best(slopes, 0.0) else { return Ok(End::Reached) };
            let (entering, entries) = (self.tableau.nonbasic[column], self.tableau.column(column));
            match margins.exhaust(&self.tableau.basic, &entries, entering) {
                Some(row) => self.tableau.pivot(row, column, &entries, Norms::Columns(&mut norms)),
                None if gains[column] < DOUBTFUL => self.tableau.gains[column] = 0.0,
                None => return Ok(End::Blocked(entering)),
            }
            if self.count_pivot(task)? || self.pivots.is_multiple_of(NORM_LIFETIME) {
                norms = self.tableau.column_norms();
            }
        }
        Ok(End::OutOfPivots)
    }

    fn dual(&mut self, task: Task, perturbation: f64) -> Result<End, Stop> {
        if self.violations(task).next().is_none() {
            return Ok(End::Reached);
        }
        let losses = self.tableau.gains.iter().map(|gain| -gain);
        let mut margins = Margins::new(task, perturbation, &self.tableau.nonbasic, losses);
        let mut norms = self.tableau.row_norms();
        while self.pivots < most_pivots(task) {
            let values = &self.tableau.values;
            let slopes = self.violations(task).map(|at| (at, values[at] * values[at] / norms[at].max(1.0)));
            let Some(row) = best(slopes, 0.0) else { return Ok(End::Reached) };
            let leaving = self.tableau.basic[row];
            let rates: Vec<f64> = self.tableau.row(row).iter().map(|cell| -cell).collect();
            match margins.exhaust(&self.tableau.nonbasic, &rates, leaving) {
                Some(column) => {
                    self.tableau.pivot(row, column, &self.tableau.column(column), Norms::Rows(&mut norms))
                }
                None if values[row] > -DOUBTFUL => self.tableau.values[row] = 0.0,
                None => return Ok(End::Blocked(leaving)),
            }
            if self.count_pivot(task)? || self.pivots.is_multiple_of(NORM_LIFETIME) {
                norms = self.tableau.row_norms();
            }
        }
        Ok(End::OutOfPivots)
    }

    /// Reports progress, and rebuilds the tableau when that is due. True if it did.
    fn count_pivot(&mut self, task: Task) -> Result<bool, Stop> {
        self.pivots += 1;
        task.budget.check()?;
        if self.pivots.is_multiple_of(256) {
            task.budget.report("pivots", self.pivots as u64, None)?;
        }
        let is_due = self.tableau.age > 100 + 4 * largest_kernel(task);
        if is_due {
            self.rebuild(task)?;
        }
        Ok(is_due)
    }
}

fn largest_kernel(task: Task) -> usize {
    task.constraints.rows().min(task.constraints.variables())
}

fn most_pivots(task: Task) -> usize {
    500 + 100 * largest_kernel(task)
}

/// The column to take an equation's row: a free one, or else the one that leaves the least to gain.
fn replacement_for_equation(tableau: &Tableau, ranges: &[Range], row: usize) -> Option<usize> {
    let (cells, range) = (tableau.row(row), |column: usize| ranges[tableau.nonbasic[column]]);
    let stable = stable_pivots(cells, |column| range(column) != Range::Zero);
    let free = stable.iter().filter(|&&column| range(column) == Range::Free);
    best(free.map(|&column| (column, cells[column].abs())), 0.0).or_else(|| {
        let worth = |&column: &usize| (column, tableau.gains[column] / cells[column].abs());
        best(stable.iter().map(worth), f64::NEG_INFINITY)
    })
}

/// The row for a free variable: the first to bind as it moves in the direction that gains.
fn place_for_free(tableau: &Tableau, ranges: &[Range], column: usize, entries: &[f64]) -> Option<usize> {
    let stable = stable_pivots(entries, |row| ranges[tableau.basic[row]] != Range::Free);
    let binding = stable.iter().filter(|&&row| entries[row] * tableau.gains[column] > 0.0);
    best(binding.map(|&row| (row, -tableau.values[row] / entries[row].abs())), f64::NEG_INFINITY)
        .or_else(|| best(stable.iter().map(|&row| (row, entries[row].abs())), 0.0))
}

fn stable_pivots(entries: &[f64], is_open: impl Fn(usize) -> bool) -> Vec<usize> {
    let open = || (0..entries.len()).filter(|&index| is_open(index));
    let largest = open().map(|index| entries[index].abs()).fold(0.0, f64::max);
    open().filter(|&index| entries[index].abs() > LEAST_PIVOT.max(STABLE_SHARE * largest)).collect()
}

/// The perturbed numbers that a ratio test keeps from falling below zero: the values in the primal
/// simplex, and the losses in the dual. They are listed by variable, so they outlive a rebuild.
struct Margins<'a> {
    ranges: &'a [Range],
    margins: Vec<f64>,
    leeway: f64,
}

impl<'a> Margins<'a> {
    fn new(
        task: Task<'a>,
        perturbation: f64,
        variables: &[usize],
        actual: impl Iterator<Item = f64>,
    ) -> Self {
        let ranges = task.constraints.ranges();
        let mut margins = vec![perturbation; ranges.len()];
        for (&variable, actual) in variables.iter().zip(actual) {
            margins[variable] = actual.max(0.0) + perturbation * scatter(variable);
        }
        Self { ranges, margins, leeway: perturbation * LEEWAY }
    }

    /// Lowers the margins of `variables` at `rates` until one runs out, and returns its place. The
    /// length of the step becomes the margin of `newcomer`.
    fn exhaust(&mut self, variables: &[usize], rates: &[f64], newcomer: usize) -> Option<usize> {
        let falling = || {
            (0..rates.len())
                .filter(|&at| rates[at] > LEAST_PIVOT && self.ranges[variables[at]] == Range::NonNegative)
        };
        let margin = |at: usize| self.margins[variables[at]];
        let longest =
            falling().map(|at| (margin(at) + self.leeway) / rates[at]).fold(f64::INFINITY, f64::min);
        let chosen =
            best(falling().filter(|&at| margin(at) / rates[at] <= longest).map(|at| (at, rates[at])), 0.0)?;
        let step = margin(chosen) / rates[chosen];
        for (&variable, rate) in variables.iter().zip(rates) {
            let left = self.margins[variable] - step * rate;
            self.margins[variable] = if left > 0.0 { left } else { self.leeway * scatter(variable) };
        }
        self.margins[newcomer] = step;
        Some(chosen)
    }
}
