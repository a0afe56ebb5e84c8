//! Gaussian elimination in floats, for guesses that something else will prove.

use crate::math::Matrix;

/// The x with `matrix * x = targets`, unless the matrix is as good as singular.
fn solve_all(matrix: &Matrix<f64>, targets: &Matrix<f64>) -> Option<Matrix<f64>> {
    let size = matrix.rows();
    let mut rows: Vec<Vec<f64>> = (0..size).map(|row| [matrix.row(row), targets.row(row)].concat()).collect();
    for column in 0..size {
        let best = (column..size).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()))?;
        rows.swap(column, best);
        let mut pivot = std::mem::take(&mut rows[column]);
        let scale = pivot[column].recip();
        pivot.iter_mut().for_each(|entry| *entry *= scale);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let multiple = row[column];
            row[column..].iter_mut().zip(&pivot[column..]).for_each(|(entry, by)| *entry -= multiple * by);
        }
        rows[column] = pivot;
    }
    let solution = Matrix::from_fn(size, targets.columns(), |row, column| rows[row][size + column]);
    solution.cells().iter().all(|entry| entry.abs() < 1e100).then_some(solution)
}

pub fn solve(matrix: &Matrix<f64>, target: &[f64]) -> Option<Vec<f64>> {
    Some(solve_all(matrix, &Matrix::new(target.len(), 1, target.to_vec()))?.cells().to_vec())
}

pub(super) fn inverse(matrix: &Matrix<f64>) -> Option<Matrix<f64>> {
    let size = matrix.rows();
    solve_all(matrix, &Matrix::from_fn(size, size, |row, column| f64::from(u8::from(row == column))))
}

/// The rows and the columns of a largest square part whose pivots all exceed `tolerance`.
pub(super) fn independent_part(matrix: &Matrix<f64>, tolerance: f64) -> [Vec<usize>; 2] {
    let (mut rest, mut rows, mut columns) = (matrix.clone(), Vec::new(), Vec::new());
    loop {
        let sizes = rest.cells().iter().map(|entry| entry.abs()).enumerate();
        let largest = sizes.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, size)| *size > tolerance);
        let Some((place, _)) = largest else { return [rows, columns] };
        let (row, column) = (place / rest.columns(), place % rest.columns());
        rest = Matrix::from_fn(rest.rows(), rest.columns(), |i, j| match i == row || j == column {
            true => 0.0,
            false => rest[(i, j)] - rest[(i, column)] * rest[(row, j)] / rest[(row, column)],
        });
        rows.push(row);
        columns.push(column);
    }
}

/// The largest absolute value.
pub fn norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |largest, entry| entry.abs().max(largest))
}
