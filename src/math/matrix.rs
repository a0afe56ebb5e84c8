//! A dense matrix, stored row by row.

use std::ops::Index;

use super::{Budget, Rational, Stop};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<T = Rational> {
    rows: usize,
    columns: usize,
    cells: Vec<T>,
}

impl<T> Matrix<T> {
    pub fn new(rows: usize, columns: usize, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), rows * columns);
        Self { rows, columns, cells }
    }

    pub fn from_fn(rows: usize, columns: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            cells.extend((0..columns).map(|column| cell(row, column)));
        }
        Self { rows, columns, cells }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.columns..][..self.columns]
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &T> + Clone {
        self.cells.iter().skip(column).step_by(self.columns)
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Matrix<U> {
        Matrix::new(self.rows, self.columns, self.cells.iter().map(convert).collect())
    }
}

impl Matrix {
    /// One step of Gauss-Jordan elimination, on a cell that is not zero.
    pub fn pivoted(&self, row: usize, column: usize, budget: &Budget) -> Result<Self, Stop> {
        let unit = Vec::from_iter(self.row(row).iter().map(|cell| cell / &self[(row, column)]));
        let mut cells = Vec::new();
        for own in 0..self.rows {
            budget.check()?;
            let reduced = |(cell, unit): (&Rational, &Rational)| {
                if own == row { unit.clone() } else { cell - unit * &self[(own, column)] }
            };
            cells.extend(self.row(own).iter().zip(&unit).map(reduced));
        }
        Ok(Self::new(self.rows, self.columns, cells))
    }
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;
    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &T {
        debug_assert!(column < self.columns);
        &self.cells[row * self.columns + column]
    }
}
