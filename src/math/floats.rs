//! Small dense problems in floats, for guesses that something else will prove.

use std::ops::Range;

use super::Matrix;

/// A solution with an entry this large is taken to come from a singular matrix.
const HUGE: f64 = 1e100;

/// A small tableau, stored row by row. A pivot costs one step for each cell.
#[derive(Default)]
pub struct SmallTableau {
    pub width: usize,
    pub cells: Vec<f64>,
    pivot_row: Vec<f64>,
}

impl SmallTableau {
    pub fn new(width: usize, cells: Vec<f64>) -> Self {
        Self { width, cells, pivot_row: Vec::new() }
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.width..][..self.width]
    }

    /// Exchanges the variables of a row and a column, by one step of Gauss-Jordan elimination.
    #[inline(always)]
    pub fn pivot(&mut self, row: usize, column: usize) {
        let span = row * self.width..(row + 1) * self.width;
        let inverse = self.row(row)[column].recip();
        self.pivot_row.clear();
        self.pivot_row.extend(self.cells[span.clone()].iter().map(|cell| cell * inverse));
        for cells in self.cells.chunks_exact_mut(self.width) {
            let factor = cells[column];
            subtract_multiple(cells, factor, &self.pivot_row);
            cells[column] = -factor * inverse;
        }
        self.pivot_row[column] = inverse;
        self.cells[span].copy_from_slice(&self.pivot_row);
    }
}

/// Returns the x with `matrix * x = targets`, unless the matrix is nearly singular.
fn solve_all(matrix: &Matrix<f64>, targets: &Matrix<f64>) -> Option<Matrix<f64>> {
    let size = matrix.rows();
    let mut rows: Vec<_> =
        (0..size).map(|row| [matrix.row(row), targets.row(row)].concat()).collect();
    for column in 0..size {
        let best = (column..size)
            .max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()))?;
        rows.swap(column, best);
        let mut pivot = std::mem::take(&mut rows[column]);
        let scale = pivot[column].recip();
        pivot.iter_mut().for_each(|entry| *entry *= scale);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let multiple = row[column];
            subtract_multiple(&mut row[column..], multiple, &pivot[column..]);
        }
        rows[column] = pivot;
    }
    let solution = Matrix::from_fn(size, targets.columns(), |row, column| rows[row][size + column]);
    solution.cells().iter().all(|entry| entry.abs() < HUGE).then_some(solution)
}

pub fn solve(matrix: &Matrix<f64>, target: &[f64]) -> Option<Vec<f64>> {
    Some(solve_all(matrix, &Matrix::new(target.len(), 1, target.to_vec()))?.cells().to_vec())
}

pub fn inverse(matrix: &Matrix<f64>) -> Option<Matrix<f64>> {
    let size = matrix.rows();
    solve_all(matrix, &Matrix::from_fn(size, size, |row, column| f64::from(row == column)))
}

/// Returns the rows and the columns of a largest square part whose pivots all exceed `tolerance`.
pub fn independent_part(matrix: &Matrix<f64>, tolerance: f64) -> [Vec<usize>; 2] {
    let width = matrix.columns();
    let mut rest = SmallTableau::new(width, matrix.cells().to_vec());
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    loop {
        // Of equal entries, the last is taken.
        let sizes = rest.cells.iter().map(|entry| entry.abs()).enumerate().rev();
        let open = sizes
            .filter(|(at, _)| !rows.contains(&(at / width)) && !columns.contains(&(at % width)));
        let Some(place) = highest(open, tolerance) else { return [rows, columns] };
        rest.pivot(place / width, place % width);
        rows.push(place / width);
        columns.push(place % width);
    }
}

/// Returns the step of Levenberg and Marquardt that is to be subtracted from the unknowns. `slopes`
/// has a row for each unknown and a column for each residual.
pub fn damped_step(slopes: &Matrix<f64>, residuals: &[f64], damping: f64) -> Option<Vec<f64>> {
    let normal = Matrix::from_fn(slopes.rows(), slopes.rows(), |one, other| {
        dot(slopes.row(one), slopes.row(other)) + if one == other { damping } else { 0.0 }
    });
    solve(&normal, &Vec::from_iter((0..slopes.rows()).map(|own| dot(slopes.row(own), residuals))))
}

#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// Returns the last of `places` with the highest of `values`. There must be a place.
pub fn last_highest(values: &[f64], places: Range<usize>) -> usize {
    places.max_by(|&a, &b| values[a].total_cmp(&values[b])).expect("there is a place")
}

/// Returns the largest absolute value.
pub fn norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |largest, entry| entry.abs().max(largest))
}

/// Returns the first index with the highest score, if that is above `floor`.
#[inline]
pub fn highest(scores: impl Iterator<Item = (usize, f64)>, floor: f64) -> Option<usize> {
    let keep_higher = |(found, top), (index, score)| {
        if score > top { (Some(index), score) } else { (found, top) }
    };
    scores.fold((None, floor), keep_higher).0
}

#[inline(always)]
pub fn subtract_multiple(cells: &mut [f64], factor: f64, other: &[f64]) {
    for (cell, other) in cells.iter_mut().zip(other) {
        *cell -= factor * other;
    }
}

/// The exponent must lie in `-1022..=1023`.
#[inline]
pub fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
