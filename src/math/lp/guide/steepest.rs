//! The squared lengths of the edges at a sparse basis. They take a solve for each edge at the
//! start, and one more solve for each pivot to keep up (Forrest and Goldfarb, 1992).

use super::basis::{Basis, Pivot};
use crate::math::Stop;
use crate::math::linear::sparse::Entry;
use crate::math::lp::Task;
use crate::math::lp::constraints::Range;

/// Rounding errors may not take a row's norm below this.
const LEAST_ROW_NORM: f64 = 1e-4;

/// The primal simplex weighs each variable that may enter by its column's norm.
pub struct ColumnNorms {
    pub squares: Vec<f64>,
    /// It has a number for each row, and is zero between updates.
    overlaps: Vec<f64>,
}

impl ColumnNorms {
    pub(super) fn new(basis: &mut Basis, task: Task) -> Result<Self, Stop> {
        let mut squares = vec![1.0; task.constraints.ranges().len()];
        for (variable, &range) in task.constraints.ranges().iter().enumerate() {
            task.budget.check()?;
            if range == Range::NonNegative && !basis.is_basic(variable) {
                squares[variable] += squared(&basis.column(variable));
            }
        }
        Ok(Self { squares, overlaps: vec![0.0; basis.basic.len()] })
    }

    /// Call this before the basis makes the pivot.
    pub fn update(&mut self, basis: &mut Basis, pivot: &Pivot) {
        let length = 1.0 + squared(&pivot.column);
        let inverse = 1.0 / pivot.entry();
        let prices = basis.inverse.prices(&pivot.column);
        prices.iter().for_each(|&(row, price)| self.overlaps[row as usize] = price);
        for &(variable, entry) in &pivot.row {
            let ratio = entry * inverse;
            let square = &mut self.squares[variable as usize];
            let cells = basis.columns.line(variable as usize).iter();
            let overlap: f64 = cells.map(|&(row, cell)| cell * self.overlaps[row as usize]).sum();
            *square = (*square + ratio * (ratio * length - 2.0 * overlap)).max(1.0 + ratio * ratio);
        }
        prices.iter().for_each(|&(row, _)| self.overlaps[row as usize] = 0.0);
        self.squares[basis.basic[pivot.place]] = length * inverse * inverse;
    }
}

/// The dual simplex weighs each variable that may leave by its row's norm in the inverse.
pub struct RowNorms {
    pub squares: Vec<f64>,
    /// It has a number for each place, and is zero between updates.
    overlaps: Vec<f64>,
}

impl RowNorms {
    pub(super) fn new(basis: &mut Basis, task: Task) -> Result<Self, Stop> {
        let mut squares = vec![1.0; basis.basic.len()];
        for (place, square) in squares.iter_mut().enumerate() {
            task.budget.check()?;
            if task.constraints.ranges()[basis.basic[place]] == Range::NonNegative {
                *square = squared(&basis.inverse_row(place));
            }
        }
        Ok(Self { squares, overlaps: vec![0.0; basis.basic.len()] })
    }

    /// Call this before the basis makes the pivot. `prices` are the pivot's row of the inverse.
    pub fn update(&mut self, basis: &mut Basis, pivot: &Pivot, prices: &[Entry<f64>]) {
        let length = squared(prices);
        let inverse = 1.0 / pivot.entry();
        let amounts = basis.express(prices);
        amounts.iter().for_each(|&(place, amount)| self.overlaps[place as usize] = amount);
        for &(place, entry) in &pivot.column {
            let ratio = entry * inverse;
            let square = &mut self.squares[place as usize];
            let growth = ratio * (ratio * length - 2.0 * self.overlaps[place as usize]);
            *square = (*square + growth).max(LEAST_ROW_NORM);
        }
        amounts.iter().for_each(|&(place, _)| self.overlaps[place as usize] = 0.0);
        self.squares[pivot.place] = length * inverse * inverse;
    }
}

fn squared(vector: &[Entry<f64>]) -> f64 {
    vector.iter().map(|(_, entry)| entry * entry).sum()
}
