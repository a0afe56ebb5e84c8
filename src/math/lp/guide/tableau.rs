//! A dense floating-point tableau: `basic[i] = values[i] - sum of cell(i, j) * nonbasic[j]`.
//!
//! A pivot is one vectorised pass over the rows that it changes, which also brings the exact
//! steepest-edge norms up to date. Zeros in the pivot's column, or many in its row, are skipped.

use super::{LEAST_PIVOT, Phase};
use crate::math::Stop;
use crate::math::floats::{dot, highest, subtract_multiple};
use crate::math::linear::sparse::NEGLIGIBLE;
use crate::math::lp::Task;
use crate::math::lp::scaling::Scaling;
use crate::math::simd::{Aligned, vectorised};

/// Rows are padded to a multiple of this, and sums along a row run in this many fixed lanes.
const LANES: usize = 8;
/// A pivot row with fewer than one entry in this many is applied entry by entry.
const SPARSE: usize = 6;

/// The squared lengths of edges that a pivot keeps up to date.
pub enum Norms<'a> {
    None,
    Columns(&'a mut [f64]),
    Rows(&'a mut [f64]),
}

#[derive(Default)]
pub struct Tableau {
    width: usize,
    cells: Aligned,
    pub basic: Vec<usize>,
    pub nonbasic: Vec<usize>,
    pub values: Vec<f64>,
    /// The objective gains this from a unit of each nonbasic variable.
    pub gains: Vec<f64>,
    /// It has made this many pivots since it was built from exact numbers.
    pub age: usize,
}

impl Tableau {
    /// Starts at the given basis, or at as much of it as is numerically independent.
    pub(super) fn new(task: Task, scaling: &Scaling, is_basic: &[bool]) -> Result<Self, Stop> {
        let rows = task.constraints.rows();
        let variables = task.constraints.variables();
        let width = variables.max(1).next_multiple_of(LANES);
        let mut tableau = Self {
            width,
            cells: Aligned::filled(0.0, rows * width),
            basic: (variables..variables + rows).collect(),
            nonbasic: (0..variables).collect(),
            values: scaling.bounds(task.bounds),
            gains: vec![0.0; variables],
            age: 0,
        };
        for (row, cells) in tableau.cells.chunks_exact_mut(width).enumerate() {
            task.budget.check()?;
            for (column, entry) in task.constraints.row(row) {
                cells[column] = scaling.coefficient(row, column, entry);
            }
        }
        for column in (0..variables).filter(|&column| is_basic[column]) {
            task.budget.check()?;
            let entries = tableau.column(column);
            let open = (0..rows).filter(|&row| !is_basic[tableau.basic[row]]);
            if let Some(row) = highest(open.map(|row| (row, entries[row].abs())), LEAST_PIVOT) {
                tableau.pivot(row, column, &entries, Norms::None);
            }
        }
        tableau.age = 0;
        Ok(tableau)
    }

    /// `costs` leaves out the slacks.
    pub fn set_objective(&mut self, costs: &[f64]) {
        let cost = |variable: usize| costs.get(variable).copied().unwrap_or(0.0);
        self.gains = self.nonbasic.iter().map(|&variable| cost(variable)).collect();
        for (cells, &variable) in self.cells.chunks_exact(self.width).zip(&self.basic) {
            if cost(variable) != 0.0 {
                subtract_multiple(&mut self.gains, cost(variable), cells);
            }
        }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.width..][..self.nonbasic.len()]
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        self.cells.chunks_exact(self.width).map(|cells| cells[column]).collect()
    }

    /// Returns the squared lengths of the columns for the primal simplex, or of the rows for the
    /// dual.
    pub(super) fn norms(&self, phase: Phase) -> Aligned {
        let mut norms = Aligned::filled(1.0, self.width.max(self.basic.len()));
        for (row, cells) in self.cells.chunks_exact(self.width).enumerate() {
            match phase {
                Phase::Primal => {
                    norms.iter_mut().zip(cells).for_each(|(norm, cell)| *norm += cell * cell)
                }
                Phase::Dual => norms[row] = squared_length(cells),
            }
        }
        norms
    }

    /// Exchanges a basic and a nonbasic variable. `entries` is the pivot's column.
    pub fn pivot(&mut self, row: usize, column: usize, entries: &[f64], mut norms: Norms) {
        let width = self.width;
        let inverse = 1.0 / entries[row];
        let old = &self.cells[row * width..][..width];
        let mut new = Aligned::filled(0.0, width);
        for (new, old) in new.iter_mut().zip(old) {
            *new = if old.abs() < NEGLIGIBLE { 0.0 } else { old * inverse };
        }
        new[column] = inverse;
        let is_sparse = new.iter().filter(|&&cell| cell != 0.0).count() * SPARSE < width;
        let support: Option<Vec<usize>> =
            is_sparse.then(|| (0..width).filter(|&at| new[at] != 0.0).collect());
        match &mut norms {
            Norms::None => {}
            Norms::Rows(norms) => norms[row] = squared_length(&new),
            Norms::Columns(norms) => {
                for ((norm, old), new) in norms.iter_mut().zip(old).zip(new.iter()) {
                    *norm += new * new - old * old;
                }
            }
        }
        self.cells[row * width..][..width].copy_from_slice(&new);
        vectorised(
            #[inline(always)]
            || {
                for turn in 0..entries.len() {
                    // Sweeping back and forth starts each pass on the rows that are still in the
                    // cache.
                    let other =
                        if self.age.is_multiple_of(2) { turn } else { entries.len() - 1 - turn };
                    let cells = &mut self.cells[other * width..][..width];
                    let factor = entries[other];
                    if other == row {
                        continue;
                    }
                    cells[column] = 0.0;
                    if factor.abs() < NEGLIGIBLE {
                        continue;
                    }
                    if let Some(support) = &support {
                        if let Norms::Rows(norms) = &mut norms {
                            norms[other] -= factor * factor;
                        }
                        subtract_sparse(cells, factor, &new, support, other, &mut norms);
                        continue;
                    }
                    match &mut norms {
                        Norms::None => subtract_multiple(cells, factor, &new),
                        Norms::Rows(norms) => {
                            norms[other] = subtract_and_measure(cells, factor, &new)
                        }
                        Norms::Columns(norms) => subtract_and_track(cells, factor, &new, norms),
                    }
                }
            },
        );
        if let Norms::Columns(norms) = norms {
            norms[column] = squared_length(entries) * inverse * inverse;
        }
        let step = self.values[row] * inverse;
        subtract_multiple(&mut self.values, step, entries);
        self.values[row] = step;
        let gain = std::mem::take(&mut self.gains[column]);
        subtract_multiple(&mut self.gains, gain, &new);
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
        self.age += 1;
    }
}

fn squared_length(cells: &[f64]) -> f64 {
    1.0 + dot(cells, cells)
}

/// `other` must be zero outside `support`.
#[inline(always)]
fn subtract_sparse(
    cells: &mut [f64],
    factor: f64,
    other: &[f64],
    support: &[usize],
    row: usize,
    norms: &mut Norms,
) {
    let mut total_growth = 0.0;
    for &column in support {
        let old = cells[column];
        let new = cells[column] - factor * other[column];
        cells[column] = new;
        let growth = new * new - old * old;
        total_growth += growth;
        if let Norms::Columns(norms) = norms {
            norms[column] += growth;
        }
    }
    if let Norms::Rows(norms) = norms {
        norms[row] += total_growth;
    }
}

/// Returns the row's new norm.
#[inline(always)]
fn subtract_and_measure(cells: &mut [f64], factor: f64, other: &[f64]) -> f64 {
    let mut sums = [0.0; LANES];
    for (cells, other) in
        cells.as_chunks_mut::<LANES>().0.iter_mut().zip(other.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            cells[lane] -= factor * other[lane];
            sums[lane] += cells[lane] * cells[lane];
        }
    }
    1.0 + sums.iter().sum::<f64>()
}

/// Keeps the columns' norms up to date as it subtracts.
#[inline(always)]
fn subtract_and_track(cells: &mut [f64], factor: f64, other: &[f64], norms: &mut [f64]) {
    for ((cell, other), norm) in cells.iter_mut().zip(other).zip(norms) {
        let old = *cell;
        *cell = old - factor * other;
        *norm += *cell * *cell - old * old;
    }
}
