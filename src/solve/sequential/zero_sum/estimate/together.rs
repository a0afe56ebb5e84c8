//! A small matrix game in floats: a saddle point, or else the simplex method and the shortest
//! decimals.

use super::decimals::Decimals;
use super::simplex::Simplex;
use super::worth::Worth;
use super::{FloatFailure, Solver};
use crate::math::Rational;
use crate::solve::sequential::zero_sum::levels::Shares;
use crate::solve::sequential::zero_sum::shape::Together;

const MOST_CELLS: usize = 10_000;

/// Its buffers serve for one game after another.
#[derive(Default)]
pub struct MatrixGame {
    columns: usize,
    /// The cells are stored row by row.
    cells: Vec<Worth>,
    simplex: Simplex,
    /// The row player's mix comes first, and then the column player's.
    rounded: Vec<f64>,
    /// Each column concedes this much to the row player's mix.
    conceded: Vec<f64>,
}

impl MatrixGame {
    /// Returns `None` for a game that is too large, or too delicate, for this method.
    pub(super) fn solve(
        &mut self,
        solver: &Solver,
        together: &Together,
        shares: &mut Shares,
    ) -> Result<Option<Worth>, FloatFailure> {
        let [rows, columns] = together.size();
        if rows * columns > MOST_CELLS {
            return Ok(None);
        }
        self.columns = columns;
        self.cells.clear();
        let mut scale = 0.0;
        for row in 0..rows {
            self.cells.extend((0..columns).map(|column| {
                let [first, second] = together.path(row, column);
                solver
                    .worth(second, &mut scale)
                    .after_paying(solver.steps[first.step as usize].paid, &mut scale)
            }));
        }
        solver.errors.allow_for(rows + columns, scale)?;

        let (chosen, worth) = self.safest_moves();
        if worth.regret() <= solver.allowed {
            shares.extend(
                [0, 1].map(|at| (together.sets[at].moves().start + chosen[at], Rational::ONE)),
            );
            return Ok(Some(worth));
        }
        if !self.simplex.solve(rows, columns, self.cells.iter().map(|cell| cell.played)) {
            return Ok(None);
        }
        self.rounded.resize(rows + columns, 0.0);
        for decimals in Decimals::from_the_shortest() {
            for part in [0..rows, rows..rows + columns] {
                decimals.round(&self.simplex.mixes[part.clone()], &mut self.rounded[part]);
            }
            let worth = self.worth_of_rounded(rows);
            if worth.regret() <= solver.allowed {
                decimals.write(together.sets[0].moves(), &self.rounded[..rows], shares);
                decimals.write(together.sets[1].moves(), &self.rounded[rows..], shares);
                return Ok(Some(worth));
            }
        }
        Ok(None)
    }

    /// Returns the first row and the first column whose worst cases are best, and the worth of
    /// playing them.
    fn safest_moves(&self) -> ([usize; 2], Worth) {
        let row = |row: usize| self.cells[row * self.columns..][..self.columns].iter();
        let column = |column: usize| self.cells[column..].iter().step_by(self.columns);
        let mut chosen = [0, 0];
        let mut floor = f64::NEG_INFINITY;
        let mut ceiling = f64::INFINITY;
        for index in 0..self.cells.len() / self.columns {
            let least = row(index).fold(f64::INFINITY, |least, cell| least.min(cell.lower));
            if least > floor {
                (chosen[0], floor) = (index, least);
            }
        }
        for index in 0..self.columns {
            let most = column(index).fold(f64::NEG_INFINITY, |most, cell| most.max(cell.upper));
            if most < ceiling {
                (chosen[1], ceiling) = (index, most);
            }
        }
        let played = self.cells[chosen[0] * self.columns + chosen[1]].played;
        (chosen, Worth { lower: floor, played, upper: ceiling })
    }

    fn worth_of_rounded(&mut self, rows: usize) -> Worth {
        let (row_mix, column_mix) = self.rounded.split_at(rows);
        self.conceded.clear();
        self.conceded.resize(self.columns, 0.0);
        let mut played = 0.0;
        let mut upper = f64::NEG_INFINITY;
        for (cells, &row_share) in self.cells.chunks_exact(self.columns).zip(row_mix) {
            let mut earned = Worth::default();
            for ((&cell, &share), conceded) in cells.iter().zip(column_mix).zip(&mut self.conceded)
            {
                earned.add(share, cell);
                *conceded += row_share * cell.lower;
            }
            played += row_share * earned.played;
            upper = upper.max(earned.upper);
        }
        Worth { lower: self.conceded.iter().copied().fold(f64::INFINITY, f64::min), played, upper }
    }
}
