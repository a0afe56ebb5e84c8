//! Linear equations whose numbers are formulas. They are solved for all values at once, which splits
//! no case, in a number of products of polynomials that is cubic in the equations.

use itertools::Itertools;

use super::polynomial::Polynomial;
use super::{Decided, Formula, Letters};

/// The coefficients times the variables come to at most the bound, or for an equation to just that.
#[derive(Clone)]
pub struct Row {
    pub coefficients: Vec<Formula>,
    pub bound: Formula,
}

pub fn dot<'a>(ones: impl IntoIterator<Item = &'a Formula>, others: &[Formula]) -> Formula {
    ones.into_iter().zip(others).map(|(one, other)| one * other).sum()
}

impl Row {
    pub fn new(coefficients: impl IntoIterator<Item = Formula>, bound: Formula) -> Self {
        Self { coefficients: coefficients.into_iter().collect(), bound }
    }
}

impl Letters {
    /// Solves a square system by fraction-free elimination (Bareiss, 1968). It gives the determinant,
    /// up to a factor that is never zero, and the solution where that is not zero.
    pub fn solve_square(&self, rows: &[Row]) -> Decided<Option<(Formula, Vec<Formula>)>> {
        let whole = |row: &Row| {
            let cells = || row.coefficients.iter().chain([&row.bound]);
            let scale = Formula::common_denominator(cells()).top;
            cells().map(|cell| &cell.top * &scale.over(&cell.bottom)).collect_vec()
        };
        let (mut rows, count) = (rows.iter().map(whole).collect_vec(), rows.len());
        let mut last = Polynomial::ONE;
        for column in 0..count {
            let usable = (column..count).filter(|&row| !rows[row][column].is_zero());
            let Some(found) = usable.min_by_key(|&row| rows[row][column].size()) else {
                return Ok(None);
            };
            rows.swap(column, found);
            let pivot = rows[column].clone();
            for row in (0..count).filter(|&row| row != column) {
                let multiple = rows[row][column].clone();
                for (cell, other) in rows[row].iter_mut().zip(&pivot).skip(column + 1) {
                    self.spend(
                        (50 * cell.size()).saturating_mul(pivot[column].size()),
                        "the solution of the equations",
                    )?;
                    *cell = (&(&*cell * &pivot[column]) - &(&multiple * other)).over(&last);
                }
            }
            last = pivot[column].clone();
        }
        let solution = rows.iter().map(|row| Formula::new(&row[count], &last)).collect();
        Ok(Some((last.into(), solution)))
    }
}
