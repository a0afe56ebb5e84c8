//! A simplex dictionary: each basic variable as `value - sum of rate * nonbasic variable`.
//!
//! Rows hold basic variables and columns nonbasic ones. A pivot costs a step for each cell.

use std::cmp::Ordering;

use super::BitSet;
use crate::math::linear::IntegerTableau;
use crate::math::{Budget, Integer, Matrix, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Row(usize),
    Column(usize),
    Absent,
}

#[derive(Clone)]
pub struct Dictionary {
    /// The values come first in each row, so that column `c` is stored at `c + 1`.
    entries: IntegerTableau,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
    places: Vec<Place>,
}

impl Dictionary {
    /// A row `[b, a…]` of `constraints` says `a · x <= b`. Its slack is numbered by `slacks` and
    /// the `x` by `coordinates`, all below `variables`. The dictionary starts at `x = 0`.
    pub fn new(
        constraints: &Matrix<Integer>,
        slacks: Vec<usize>,
        coordinates: Vec<usize>,
        variables: usize,
    ) -> Self {
        let mut places = vec![Place::Absent; variables];
        slacks.iter().enumerate().for_each(|(row, &slack)| places[slack] = Place::Row(row));
        coordinates
            .iter()
            .enumerate()
            .for_each(|(column, &own)| places[own] = Place::Column(column));
        Self {
            entries: IntegerTableau::new(constraints),
            basic: slacks,
            nonbasic: coordinates,
            places,
        }
    }

    /// Numbers the coordinates first, and then the slacks.
    pub fn at_origin(constraints: &Matrix<Integer>) -> Self {
        let coordinates = constraints.columns() - 1;
        let variables = coordinates + constraints.rows();
        Self::new(
            constraints,
            (coordinates..variables).collect(),
            (0..coordinates).collect(),
            variables,
        )
    }

    pub fn variables(&self) -> usize {
        self.places.len()
    }

    /// Returns the variable of each row.
    pub fn basic(&self) -> &[usize] {
        &self.basic
    }

    /// Returns the variable of each column.
    pub fn nonbasic(&self) -> &[usize] {
        &self.nonbasic
    }

    pub fn place(&self, variable: usize) -> Place {
        self.places[variable]
    }

    /// Values and rates are numerators over this positive number.
    pub fn denominator(&self) -> Integer {
        self.entries.determinant()
    }

    pub fn value(&self, row: usize) -> Integer {
        self.entries.get(row, 0)
    }

    /// Returns how fast the row's variable falls as the column's rises.
    pub fn rate(&self, row: usize, column: usize) -> Integer {
        self.entries.get(row, column + 1)
    }

    #[inline]
    pub fn is_zero(&self, row: usize) -> bool {
        self.entries.sign(row, 0).is_eq()
    }

    #[inline]
    pub fn rate_sign(&self, row: usize, column: usize) -> Ordering {
        self.entries.sign(row, column + 1)
    }

    pub fn zero_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.basic.len()).filter(|&row| self.is_zero(row))
    }

    /// Returns the variables that are zero at the current vertex.
    pub fn zeros(&self) -> BitSet {
        let basic = self.zero_rows().map(|row| self.basic[row]);
        BitSet::of(self.variables(), self.nonbasic.iter().copied().chain(basic))
    }

    /// Returns the zeros at the far end of the edge along `column`. The `blocking` rows must end it
    /// after a step that is not zero.
    pub fn zeros_after_step(&self, column: usize, blocking: &[usize]) -> BitSet {
        let unmoved = self.zero_rows().filter(|&row| self.rate_sign(row, column).is_eq());
        let basic = unmoved.chain(blocking.iter().copied()).map(|row| self.basic[row]);
        let mut zeros = BitSet::of(self.variables(), self.nonbasic.iter().copied().chain(basic));
        zeros.remove(self.nonbasic[column]);
        zeros
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes() + self.variables() * (size_of::<Place>() + size_of::<usize>())
    }

    /// Finds the column that lowers the row's variable fastest, if any lowers it.
    pub fn steepest_column(&self, row: usize) -> Option<usize> {
        let steepest =
            (0..self.nonbasic.len()).max_by(|a, b| self.entries.compare_in_row(row, a + 1, b + 1));
        steepest.filter(|&column| self.rate_sign(row, column).is_gt())
    }

    /// Finds the column of the lowest variable whose rate in this row has `sign`.
    pub fn lowest_column(&self, row: usize, sign: Ordering) -> Option<usize> {
        let columns =
            (0..self.nonbasic.len()).filter(|&column| self.rate_sign(row, column) == sign);
        columns.min_by_key(|&column| self.nonbasic[column])
    }

    /// Finds the rows that reach zero first as the column's variable rises.
    pub fn blocking_rows(&self, column: usize) -> Vec<usize> {
        let falling = (0..self.basic.len()).filter(|&row| self.rate_sign(row, column).is_gt());
        self.rows_of_least_ratio(falling, 0, column + 1)
    }

    /// Finds the one row that would block the column if the bounds of `slacks` were relaxed by ever
    /// smaller amounts. The slacks must have been the first basis.
    pub fn lexicographic_row(
        &self,
        column: usize,
        slacks: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let mut rows = self.blocking_rows(column);
        for slack in slacks {
            if rows.len() <= 1 {
                break;
            }
            match self.places[slack] {
                Place::Column(top) => {
                    rows = self.rows_of_least_ratio(rows.into_iter(), top + 1, column + 1)
                }
                own => rows.retain(|&row| Place::Row(row) != own),
            }
        }
        rows.first().copied()
    }

    fn rows_of_least_ratio(
        &self,
        rows: impl Iterator<Item = usize>,
        top: usize,
        bottom: usize,
    ) -> Vec<usize> {
        let mut least = Vec::new();
        for row in rows {
            match least.first().map(|&best| self.entries.compare_ratios(row, best, top, bottom)) {
                Some(Ordering::Greater) => continue,
                Some(Ordering::Less) => least.clear(),
                Some(Ordering::Equal) | None => {}
            }
            least.push(row);
        }
        least
    }

    /// Swaps the variables of a row and a column whose rate is not zero.
    pub fn pivot(&mut self, row: usize, column: usize, budget: &Budget) -> Result<(), Stop> {
        self.entries.pivot(row, column + 1, budget)?;
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
        self.places[self.basic[row]] = Place::Row(row);
        self.places[self.nonbasic[column]] = Place::Column(column);
        Ok(())
    }

    /// Yields the rows at zero that keep the column's variable from rising at all.
    pub fn stalling_rows(&self, column: usize) -> impl Iterator<Item = usize> {
        self.zero_rows().filter(move |&row| self.rate_sign(row, column).is_gt())
    }

    /// Changes basis at this vertex, by Bland's rule, until an edge along a column lifts the row.
    pub fn column_that_raises(
        &mut self,
        row: usize,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        while let Some(column) = self.lowest_column(row, Ordering::Less) {
            match self.stalling_rows(column).min_by_key(|&other| self.basic[other]) {
                Some(other) => self.pivot(other, column, budget)?,
                None => return Ok(Some(column)),
            }
        }
        Ok(None)
    }

    /// Goes straight to the vertex that `zeros` determine, by Gaussian elimination.
    pub fn move_to(&mut self, zeros: &BitSet, budget: &Budget) -> Result<(), Stop> {
        for column in 0..self.nonbasic.len() {
            let can_leave = |&row: &usize| {
                zeros.contains(self.basic[row]) && self.rate_sign(row, column).is_ne()
            };
            if !zeros.contains(self.nonbasic[column])
                && let Some(row) = (0..self.basic.len()).find(can_leave)
            {
                self.pivot(row, column, budget)?;
            }
        }
        Ok(())
    }

    /// Fixes a nonbasic variable at zero, or forgets the bound on a basic one.
    pub fn remove(&mut self, variable: usize) {
        let place = self.places[variable];
        let (line, index) = match place {
            Place::Row(row) => {
                self.entries.remove_row(row);
                (&mut self.basic, row)
            }
            Place::Column(column) => {
                self.entries.remove_column(column + 1);
                (&mut self.nonbasic, column)
            }
            Place::Absent => return,
        };
        line.swap_remove(index);
        if let Some(&moved) = line.get(index) {
            self.places[moved] = place;
        }
        self.places[variable] = Place::Absent;
    }
}
