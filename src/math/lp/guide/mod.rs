//! The floating-point simplex that proposes a basis. Nothing relies on its being right.
//!
//! Free variables are made basic and equations' slacks nonbasic at the start. Then the dual simplex
//! finds a feasible basis and the primal an optimal one, both by steepest edge (Forrest and
//! Goldfarb, 1992) with Harris's ratio test. Each runs its ratio test on perturbed numbers, so that
//! no vertex is degenerate, and further rounds with less perturbation repair what that spoils.
//! The number of pivots is capped.
//!
//! A program that is large and mostly zeros gets the `sparse` method, for as long as its factors
//! stay sparse too. Any other gets the `dense` one.

mod basis;
mod dense;
mod ratios;
mod sparse;
mod steepest;
mod tableau;

use super::Task;
use super::constraints::Range;
use super::scaling::{Focus, Scaling};
use crate::math::Failure;
use crate::math::linear::sparse::Entry;
use dense::Dense;
use sparse::Sparse;

/// Values and gains this close to zero count as zero.
const TOLERANCE: f64 = 1e-10;
/// A violation or a gain below this that no pivot can act on is put down to rounding.
const DOUBTFUL: f64 = 1e-7;
/// With no larger pivot on offer, a column is taken to depend on the others.
const LEAST_PIVOT: f64 = 1e-9;

/// Each round perturbs the program by less.
const PERTURBATIONS: [f64; 5] = [1e-6, 1e-8, 1e-9, 1e-10, 1e-11];
/// The sparse method needs this many cells for each coefficient, row and variable.
const SPARSENESS: usize = 20;
/// The sparse method takes about this many bytes for each coefficient, row and variable.
const SPARSE_BYTES: usize = 100;
/// A pivot on more cells than this is so slow that even factors that have filled in do better.
const MAX_FALLBACK_CELLS: usize = 50_000_000;

type Vector = Vec<Entry<f64>>;

pub struct Guide {
    pub scaling: Scaling,
    method: Box<dyn Method>,
}

/// A method is one way to keep a basis and to pivot.
trait Method: Send + Sync {
    fn basic(&self) -> &[usize];
    /// Takes on the task's objective, and brings free variables in and equations' slacks out.
    fn start(&mut self, task: Task, scaling: &Scaling) -> Result<(), Failure>;
    /// Tells whether the phase has nothing left to do.
    fn is_done(&self, phase: Phase, task: Task) -> bool;
    fn run(
        &mut self,
        phase: Phase,
        task: Task,
        scaling: &Scaling,
        perturbation: f64,
    ) -> Result<End, Failure>;
}

/// The two phases mirror each other, with rows for columns and negative values for positive gains.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Picks a basic variable whose value is negative, and then the column to replace it.
    Dual,
    /// Picks a nonbasic variable whose gain is positive, and then the row that it replaces.
    Primal,
}

impl Phase {
    /// Yields the places among `amounts`, which are values or gains, that call for a pivot.
    #[inline]
    fn violations(
        self,
        task: Task,
        amounts: &[f64],
        variable: impl Fn(usize) -> usize,
    ) -> impl Iterator<Item = (usize, f64)> {
        let sign = if self == Self::Primal { 1.0 } else { -1.0 };
        let ranges = &task.constraints.ranges;
        let amounts = amounts.iter().copied().enumerate();
        amounts.filter(move |&(at, amount)| {
            sign * amount > TOLERANCE && ranges[variable(at)] == Range::NonNegative
        })
    }
}

enum End {
    Reached,
    /// No pivot can satisfy this variable, or none stops it from growing.
    Blocked(usize),
    OutOfPivots,
}

impl Guide {
    pub(super) fn new(task: Task, focus: Focus, is_basic: &[bool]) -> Result<Self, Failure> {
        let size = task.constraints.coefficient_count() + task.constraints.ranges.len();
        let is_sparse = size * SPARSENESS < cells(task);
        let bytes = if is_sparse { size * SPARSE_BYTES } else { cells(task) * size_of::<f64>() };
        task.budget.afford("a linear program", bytes)?;
        let scaling = Scaling::new(task.constraints, focus);
        if is_sparse {
            return Ok(Self::sparse(task, scaling, is_basic));
        }
        Ok(Self { method: Box::new(Dense::new(task, &scaling, is_basic)?), scaling })
    }

    pub(super) fn sparse(task: Task, scaling: Scaling, is_basic: &[bool]) -> Self {
        Self { method: Box::new(Sparse::new(task, &scaling, is_basic)), scaling }
    }

    /// Pivots towards the optimum, and writes the basis there to `is_basic`. Where there seems to
    /// be no optimum, it returns the variable to blame.
    pub(super) fn optimise(
        &mut self,
        task: Task,
        is_basic: &mut Vec<bool>,
    ) -> Result<Option<usize>, Failure> {
        let mut culprit = self.run_rounds(task);
        // Only sparse factors that have filled in are too large.
        if culprit.is_err_and(Failure::is_too_large) && may_use_tableau(task) {
            self.method =
                Box::new(Dense::new(task, &self.scaling, &marked(task, self.method.basic()))?);
            culprit = self.run_rounds(task);
        }
        culprit.inspect(|_| *is_basic = marked(task, self.method.basic()))
    }

    fn run_rounds(&mut self, task: Task) -> Result<Option<usize>, Failure> {
        let Self { scaling, method } = self;
        method.start(task, scaling)?;
        for perturbation in PERTURBATIONS {
            let mut end = method.run(Phase::Dual, task, scaling, perturbation)?;
            if matches!(end, End::Reached) {
                end = method.run(Phase::Primal, task, scaling, perturbation)?;
                if !matches!(end, End::OutOfPivots) && !method.is_done(Phase::Dual, task) {
                    continue;
                }
            }
            return Ok(if let End::Blocked(variable) = end { Some(variable) } else { None });
        }
        Ok(None)
    }
}

/// Marks the variables and slacks that are among `basic`.
fn marked(task: Task, basic: &[usize]) -> Vec<bool> {
    let mut is_basic = vec![false; task.constraints.ranges.len()];
    basic.iter().for_each(|&variable| is_basic[variable] = true);
    is_basic
}

fn cells(task: Task) -> usize {
    task.constraints.rows().saturating_mul(task.constraints.variables())
}

fn may_use_tableau(task: Task) -> bool {
    cells(task) <= MAX_FALLBACK_CELLS.min(task.budget.memory_allowance() / size_of::<f64>())
}

fn largest_kernel(task: Task) -> usize {
    task.constraints.rows().min(task.constraints.variables())
}

fn max_pivots(task: Task) -> usize {
    500 + 100 * largest_kernel(task)
}

/// Counts a pivot, and now and then reports progress.
fn count_pivot(pivots: &mut usize, task: Task) -> Result<(), Failure> {
    *pivots += 1;
    if pivots.is_multiple_of(256) {
        task.budget.report("pivots", *pivots as u64, None)?;
    }
    Ok(task.budget.charge(task.constraints.coefficient_count() / 16)?)
}
