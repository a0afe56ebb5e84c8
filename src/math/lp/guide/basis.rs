//! A sparse basis in floats, with the constraints that it is chosen from.
//!
//! It is factored afresh once the pivots since the last time have cost as much as that does.

use super::{Vector, cells, marked, may_use_tableau};
use crate::math::Failure;
use crate::math::linear::sparse::{
    Entry, Inverse, Limits, Lines, Scatter, SparseFactors, entry_at, unmetered,
};
use crate::math::lp::Task;
use crate::math::lp::scaling::Scaling;

/// An entry of the factors is kept by row and by column, and more often while they are found.
const BYTES_PER_ENTRY: usize = 160;
/// Rounding errors grow with each update too.
const MOST_UPDATES: usize = 400;
/// Dependent columns are replaced this often before all columns give way to slacks.
const REPAIRS: usize = 3;

/// A pivot's row is indexed by variable, and its column by place in the basis.
pub struct Pivot {
    pub place: usize,
    pub entering: usize,
    pub row: Vector,
    pub column: Vector,
}

impl Pivot {
    pub fn entry(&self) -> f64 {
        entry_at(&self.column, self.place)
    }
}

pub struct Basis {
    /// The constraints are scaled, and include their slacks.
    rows: Lines<f64>,
    pub columns: Lines<f64>,
    pub basic: Vec<usize>,
    is_basic: Vec<bool>,
    /// It means nothing until `factor` is called.
    pub inverse: Inverse<f64>,
    /// Updates may cause this much more work before factoring is due.
    credit: usize,
    /// It has a number for each variable, and is zero between calls.
    across: Scatter<f64>,
}

impl Basis {
    pub(super) fn new(task: Task, scaling: &Scaling, is_basic: &[bool]) -> Self {
        let height = task.constraints.rows();
        let variables = task.constraints.variables();
        let scaled_row = |row: usize| {
            let scale =
                move |(column, entry)| (column as u32, scaling.coefficient(row, column, entry));
            task.constraints.row(row).map(scale).chain([((variables + row) as u32, 1.0)])
        };
        let rows: Lines<f64> = (0..height).map(scaled_row).collect();
        Self {
            columns: rows.transposed(is_basic.len()),
            rows,
            basic: (0..is_basic.len()).filter(|&variable| is_basic[variable]).collect(),
            is_basic: is_basic.to_vec(),
            inverse: Inverse::identity(0),
            credit: 0,
            across: Scatter::zeros(is_basic.len()),
        }
    }

    pub fn is_basic(&self, variable: usize) -> bool {
        self.is_basic[variable]
    }

    pub fn is_fresh(&self) -> bool {
        self.inverse.pivot_count() == 0
    }

    pub fn is_worn(&self) -> bool {
        self.inverse.pivot_count() >= MOST_UPDATES || self.credit == 0
    }

    /// Slacks take the places of dependent columns, and the result says whether any had to. It
    /// fails as too large if the factors fill in until a tableau would do better, or outgrow
    /// memory.
    pub(super) fn factor(&mut self, task: Task) -> Result<bool, Failure> {
        let height = self.rows.count();
        let work = if may_use_tableau(task) { 10_000 + cells(task) } else { usize::MAX };
        let limit = task.budget.memory_allowance();
        let limits = Limits { work, entries: limit / BYTES_PER_ENTRY };
        // Two inverses at once might not fit in memory.
        self.inverse = Inverse::identity(0);
        for attempt in 0.. {
            let columns = self
                .basic
                .iter()
                .map(|&variable| self.columns.line(variable).iter().copied())
                .collect();
            let factors = SparseFactors::new(&columns, height, limits, task.budget)?
                .ok_or(Failure::NeedsMemory { what: "a linear program", limit })?;
            if factors.rank() == height && self.basic.len() == height {
                self.credit = 10 * (factors.work + height) + 1;
                self.inverse = Inverse::new(factors);
                return Ok(attempt > 0);
            }

            let [places, rows] =
                if attempt < REPAIRS { factors.pivots() } else { Default::default() };
            let bare_rows = (0..height).filter(|row| rows.binary_search(row).is_err());
            let slacks = bare_rows.map(|row| task.constraints.variables() + row);
            self.basic = places.iter().map(|&place| self.basic[place]).chain(slacks).collect();
            self.is_basic = marked(task, &self.basic);
        }
        Ok(true)
    }

    /// Returns the amounts in each place that add up to `target`.
    pub fn express(&mut self, target: &[Entry<f64>]) -> Vector {
        let Ok(amounts) = self.inverse.express(target, unmetered);
        amounts
    }

    /// Returns how fast the variable in each place falls as `variable` rises.
    pub fn column(&mut self, variable: usize) -> Vector {
        let Ok(rates) = self.inverse.express(self.columns.line(variable), unmetered);
        rates
    }

    pub fn inverse_row(&mut self, place: usize) -> Vector {
        self.inverse.prices(&[(place as u32, 1.0)])
    }

    /// Returns what the nonbasic variables are charged at `prices`.
    pub fn charges(&mut self, prices: &[Entry<f64>]) -> Vector {
        prices
            .iter()
            .for_each(|&(row, price)| self.across.subtract(&-price, self.rows.line(row as usize)));
        let mut charges = self.across.take_entries();
        charges.retain(|&(variable, _)| !self.is_basic[variable as usize]);
        charges
    }

    pub fn exchange(&mut self, pivot: &Pivot) {
        let &Pivot { place, entering, ref column, .. } = pivot;
        self.is_basic[std::mem::replace(&mut self.basic[place], entering)] = false;
        self.is_basic[entering] = true;
        self.inverse.exchange(place, column);
        let work = self.inverse.update_entry_count() + 4 * self.inverse.pivot_count();
        self.credit = self.credit.saturating_sub(work);
    }
}
