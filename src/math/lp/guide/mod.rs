//! The floating-point simplex that proposes a basis. Nothing relies on its being right.
//!
//! Free variables are made basic and equations' slacks nonbasic at the start. Then the dual simplex
//! finds a feasible basis and the primal an optimal one, both by steepest edge (Forrest and
//! Goldfarb, 1992) with Harris's ratio test. Each runs its ratio test on perturbed numbers, so that
//! no vertex is degenerate, and further rounds with less perturbation mend what that spoils.
//! The number of pivots is capped.
//!
//! A program that is large and mostly zeros gets the `sparse` method, for as long as its factors stay
//! sparse too. Any other gets the `dense` one.

mod basis;
mod dense;
mod ratios;
mod sparse;
mod steepest;
mod tableau;

use super::scaling::{Focus, Scaling};
use super::{MAX_CELLS, Task};
use crate::math::Failure;
use crate::math::lp::TOO_LARGE;
use dense::Dense;
use sparse::Sparse;

/// Values and gains this close to zero count as zero.
const TOLERANCE: f64 = 1e-10;
/// A violation or a gain below this that no pivot can act on is put down to rounding.
const DOUBTFUL: f64 = 1e-7;
/// With no larger pivot on offer, a column is taken to depend on the others.
const LEAST_PIVOT: f64 = 1e-9;
/// Anything smaller is taken for the rounding error of a zero, which keeps sparse programs sparse.
const NEGLIGIBLE: f64 = 1e-14;
/// The size of the perturbation in each round.
const PERTURBATIONS: [f64; 5] = [1e-6, 1e-8, 1e-9, 1e-10, 1e-11];
/// The sparse method needs this many cells for each coefficient, row and variable.
const SPARSENESS: usize = 20;
/// The most coefficients, rows and variables that the sparse method takes on.
const MAX_SPARSE_SIZE: usize = 4_000_000;

pub struct Guide {
    scaling: Scaling,
    method: Box<dyn Method>,
}

/// One way to keep a basis and to pivot.
trait Method: Send + Sync {
    fn basic(&self) -> &[usize];
    /// Takes on the task's objective, and brings free variables in and equations' slacks out.
    fn start(&mut self, task: Task, scaling: &Scaling) -> Result<(), Failure>;
    fn is_feasible(&self, task: Task) -> bool;
    fn dual(&mut self, task: Task, scaling: &Scaling, perturbation: f64) -> Result<End, Failure>;
    fn primal(&mut self, task: Task, scaling: &Scaling, perturbation: f64) -> Result<End, Failure>;
}

enum End {
    Reached,
    /// No pivot can satisfy this variable, or none stops it from growing.
    Blocked(usize),
    OutOfPivots,
}

impl Guide {
    pub(super) fn new(task: Task, focus: Focus, is_basic: &[bool]) -> Result<Self, Failure> {
        let size = task.constraints.coefficient_count() + task.constraints.ranges().len();
        let is_sparse = size <= MAX_SPARSE_SIZE && size * SPARSENESS < cells(task);
        if !is_sparse && cells(task) > MAX_CELLS {
            return Err(TOO_LARGE);
        }
        Self::by_method(task, focus, is_basic, is_sparse)
    }

    pub(super) fn by_method(
        task: Task,
        focus: Focus,
        is_basic: &[bool],
        is_sparse: bool,
    ) -> Result<Self, Failure> {
        let scaling = Scaling::new(task.constraints, focus);
        let method: Box<dyn Method> = match is_sparse {
            true => Box::new(Sparse::new(task, &scaling, is_basic)),
            false => Box::new(Dense::new(task, &scaling, is_basic)?),
        };
        Ok(Self { scaling, method })
    }

    pub fn scaling(&self) -> &Scaling {
        &self.scaling
    }

    pub fn write_basis(&self, is_basic: &mut [bool]) {
        is_basic.fill(false);
        self.method.basic().iter().for_each(|&variable| is_basic[variable] = true);
    }

    /// Pivots towards the optimum. Where there seems to be none, names the variable to blame.
    pub(super) fn optimise(&mut self, task: Task) -> Result<Option<usize>, Failure> {
        match self.run_rounds(task) {
            // The factors have filled in.
            Err(TOO_LARGE) if cells(task) <= MAX_CELLS => {
                let is_basic = marked(task, self.method.basic());
                self.method = Box::new(Dense::new(task, &self.scaling, &is_basic)?);
                self.run_rounds(task)
            }
            outcome => outcome,
        }
    }

    fn run_rounds(&mut self, task: Task) -> Result<Option<usize>, Failure> {
        let Self { scaling, method } = self;
        method.start(task, scaling)?;
        for perturbation in PERTURBATIONS {
            let mut end = method.dual(task, scaling, perturbation)?;
            if matches!(end, End::Reached) {
                end = method.primal(task, scaling, perturbation)?;
                if !matches!(end, End::OutOfPivots) && !method.is_feasible(task) {
                    continue;
                }
            }
            return Ok(if let End::Blocked(variable) = end { Some(variable) } else { None });
        }
        Ok(None)
    }
}

/// For each variable and slack, whether it is one of `basic`.
fn marked(task: Task, basic: &[usize]) -> Vec<bool> {
    let mut is_basic = vec![false; task.constraints.ranges().len()];
    basic.iter().for_each(|&variable| is_basic[variable] = true);
    is_basic
}

fn cells(task: Task) -> usize {
    task.constraints.rows().saturating_mul(task.constraints.variables())
}

fn largest_kernel(task: Task) -> usize {
    task.constraints.rows().min(task.constraints.variables())
}

fn most_pivots(task: Task) -> usize {
    500 + 100 * largest_kernel(task)
}

/// Counts a pivot, and now and then reports progress.
fn count_pivot(pivots: &mut usize, task: Task) -> Result<(), Failure> {
    *pivots += 1;
    if pivots.is_multiple_of(256) {
        task.budget.report("pivots", *pivots as u64, None)?;
    }
    Ok(task.budget.check()?)
}

/// The first index with the highest score above `floor`.
#[inline]
fn best(scores: impl Iterator<Item = (usize, f64)>, floor: f64) -> Option<usize> {
    let keep_higher =
        |(found, top), (index, score)| if score > top { (Some(index), score) } else { (found, top) };
    scores.fold((None, floor), keep_higher).0
}
