//! The squared lengths of the edges at a sparse basis. They take a solve for each edge at the
//! start, and one more solve for each pivot to keep up (Forrest and Goldfarb, 1992).

use super::basis::{Basis, Pivot};
use super::{Phase, Vector};
use crate::math::Stop;
use crate::math::linear::sparse::Entry;
use crate::math::lp::Task;
use crate::math::lp::constraints::Range;

/// Rounding errors may not take a row's norm below this.
const LEAST_ROW_NORM: f64 = 1e-4;

pub struct EdgeNorms {
    phase: Phase,
    /// The primal simplex has one for each variable, and the dual for each place in the basis.
    pub squares: Vec<f64>,
    /// It has a number for each row, and is zero between updates.
    overlaps: Vec<f64>,
}

impl EdgeNorms {
    pub(super) fn new(phase: Phase, basis: &mut Basis, task: Task) -> Result<Self, Stop> {
        let ranges = &task.constraints.ranges;
        let mut norms = Self {
            phase,
            squares: vec![1.0; ranges.len()],
            overlaps: vec![0.0; basis.basic.len()],
        };
        let variables =
            if phase == Phase::Primal { (0..ranges.len()).collect() } else { basis.basic.clone() };
        for (at, variable) in variables.into_iter().enumerate() {
            task.budget.check()?;
            if ranges[variable] == Range::NonNegative
                && basis.is_basic(variable) == (phase == Phase::Dual)
            {
                norms.squares[at] = norms.square(&norms.edge(basis, at));
            }
        }
        Ok(norms)
    }

    /// An edge is a variable's column for the primal simplex, and a row of the inverse for the
    /// dual.
    pub fn edge(&self, basis: &mut Basis, at: usize) -> Vector {
        if self.phase == Phase::Primal { basis.column(at) } else { basis.inverse_row(at) }
    }

    /// A column leaves out the entering variable's own step of 1.
    fn square(&self, edge: &[Entry<f64>]) -> f64 {
        f64::from(self.phase == Phase::Primal)
            + edge.iter().map(|(_, entry)| entry * entry).sum::<f64>()
    }

    /// Call this before the basis makes the pivot along `edge`.
    pub fn update(&mut self, basis: &mut Basis, pivot: &Pivot, edge: &[Entry<f64>]) {
        let length = self.square(edge);
        let inverse = 1.0 / pivot.entry();
        let (solved, crossing, replaced) = match self.phase {
            Phase::Primal => (basis.inverse.prices(edge), &pivot.row, basis.basic[pivot.place]),
            Phase::Dual => (basis.express(edge), &pivot.column, pivot.place),
        };
        solved.iter().for_each(|&(at, number)| self.overlaps[at as usize] = number);
        for &(at, entry) in crossing {
            let ratio = entry * inverse;
            let (overlap, least) = match self.phase {
                Phase::Primal => {
                    let cells = basis.columns.line(at as usize).iter();
                    (
                        cells.map(|&(row, cell)| cell * self.overlaps[row as usize]).sum(),
                        1.0 + ratio * ratio,
                    )
                }
                Phase::Dual => (self.overlaps[at as usize], LEAST_ROW_NORM),
            };
            let square = &mut self.squares[at as usize];
            *square = (*square + ratio * (ratio * length - 2.0 * overlap)).max(least);
        }
        solved.iter().for_each(|&(at, _)| self.overlaps[at as usize] = 0.0);
        self.squares[replaced] = length * inverse * inverse;
    }
}
