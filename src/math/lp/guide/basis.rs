//! A basis in floats: sparse LU factors, and a product of elementary matrices for the pivots since.
//!
//! Each pivot makes solving dearer, so the basis is factored afresh once that has cost as much.

use super::{NEGLIGIBLE, cells, marked};
use crate::math::Failure;
use crate::math::linear::sparse::{Entry, Field, Limits, Lines, Scatter, SparseFactors};
use crate::math::lp::scaling::Scaling;
use crate::math::lp::{MAX_CELLS, TOO_LARGE, Task};

/// The most entries in the factors. Each takes about 30 bytes.
const MAX_ENTRIES: usize = 12_000_000;
/// Rounding errors grow with each update too.
const MOST_UPDATES: usize = 400;
/// The columns of a basis that offers no larger pivot are taken to be dependent.
const SINGULAR: f64 = 1e-11;

#[derive(Clone, Copy)]
pub struct Floats;

impl Field for Floats {
    type Number = f64;

    #[inline]
    fn product(self, left: f64, right: f64) -> f64 {
        left * right
    }

    #[inline]
    fn less_product(self, start: f64, left: f64, right: f64) -> f64 {
        start - left * right
    }

    #[inline]
    fn inverse(self, number: f64) -> f64 {
        1.0 / number
    }

    #[inline]
    fn is_zero(self, number: f64) -> bool {
        number.abs() < NEGLIGIBLE
    }

    #[inline]
    fn strength(self, number: f64) -> f64 {
        if number.abs() > SINGULAR { number.abs() } else { 0.0 }
    }
}

/// In rising order.
pub type Vector = Vec<Entry<f64>>;

pub fn entry_at(vector: &[Entry<f64>], index: usize) -> f64 {
    vector.binary_search_by_key(&index, |&(at, _)| at as usize).map_or(0.0, |found| vector[found].1)
}

/// An exchange, with its row by variable and its column by place.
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
    /// The scaled constraints, with their slacks.
    rows: Lines<f64>,
    pub columns: Lines<f64>,
    /// The variable in each place.
    pub basic: Vec<usize>,
    is_basic: Vec<bool>,
    /// Of the transpose. There are none until `factor` is called.
    factors: Option<SparseFactors<Floats>>,
    /// For each pivot since, its place and the inverse of its entry, and the rest of its column.
    pivots: Vec<(usize, f64)>,
    updates: Lines<f64>,
    spent_on_updates: usize,
    /// Zero between calls. The first two have a number for each row, and the last for each variable.
    vector: Scatter<Floats>,
    spare: Scatter<Floats>,
    across: Scatter<Floats>,
}

impl Basis {
    pub(super) fn new(task: Task, scaling: &Scaling, is_basic: &[bool]) -> Self {
        let (height, variables) = (task.constraints.rows(), task.constraints.variables());
        let scaled_row = |row: usize| {
            let scale = move |(column, entry)| (column as u32, scaling.coefficient(row, column, entry));
            task.constraints.row(row).map(scale).chain([((variables + row) as u32, 1.0)])
        };
        let rows: Lines<f64> = (0..height).map(scaled_row).collect();
        Self {
            columns: rows.transposed(is_basic.len()),
            rows,
            basic: (0..is_basic.len()).filter(|&variable| is_basic[variable]).collect(),
            is_basic: is_basic.to_vec(),
            factors: None,
            pivots: Vec::new(),
            updates: Lines::default(),
            spent_on_updates: 0,
            vector: Scatter::zeros(Floats, height),
            spare: Scatter::zeros(Floats, height),
            across: Scatter::zeros(Floats, is_basic.len()),
        }
    }

    pub fn is_basic(&self, variable: usize) -> bool {
        self.is_basic[variable]
    }

    pub fn is_fresh(&self) -> bool {
        self.pivots.is_empty()
    }

    pub fn is_worn(&self) -> bool {
        let cost = self.factors.as_ref().map_or(0, |factors| factors.work() + factors.rank());
        self.pivots.len() >= MOST_UPDATES || self.spent_on_updates > 10 * cost
    }

    /// Slacks take the places of dependent columns, and the result says whether any had to. It is
    /// `TooLarge` if the factors fill in until a tableau would do better, or outgrow memory.
    pub(super) fn factor(&mut self, task: Task) -> Result<bool, Failure> {
        let height = self.rows.count();
        let work = if cells(task) <= MAX_CELLS { 10_000 + cells(task) } else { usize::MAX };
        let limits = Limits { work, entries: MAX_ENTRIES };
        (self.factors, self.updates, self.spent_on_updates) = (None, Lines::default(), 0);
        self.pivots.clear();
        for attempt in 0.. {
            let columns =
                self.basic.iter().map(|&variable| self.columns.line(variable).iter().copied()).collect();
            let factors =
                SparseFactors::new(Floats, &columns, height, limits, task.budget)?.ok_or(TOO_LARGE)?;
            if factors.rank() == height && self.basic.len() == height {
                self.factors = Some(factors);
                return Ok(attempt > 0);
            }
            // Should mending keep failing, the slacks alone are sure to be independent.
            let [places, rows] = if attempt < 3 { factors.pivots() } else { Default::default() };
            let bare_rows = (0..height).filter(|row| rows.binary_search(row).is_err());
            let slacks = bare_rows.map(|row| task.constraints.variables() + row);
            self.basic = places.iter().map(|&place| self.basic[place]).chain(slacks).collect();
            self.is_basic = marked(task, &self.basic);
        }
        Ok(true)
    }

    /// The amounts in each place that add up to `target`.
    pub fn express(&mut self, target: &[Entry<f64>]) -> Vector {
        target.iter().for_each(|&(row, number)| self.vector.set(row as usize, number));
        self.express_vector()
    }

    /// How fast the variable in each place falls as `variable` rises.
    pub fn column(&mut self, variable: usize) -> Vector {
        self.vector.subtract(-1.0, self.columns.line(variable));
        self.express_vector()
    }

    fn express_vector(&mut self) -> Vector {
        self.solve_with_factors(true);
        for (&(place, inverse), rest) in self.pivots.iter().zip(self.updates.iter()) {
            let amount = self.vector.get(place) * inverse;
            if amount != 0.0 {
                self.vector.set(place, amount);
                self.vector.subtract(amount, rest);
            }
        }
        drained(&mut self.vector)
    }

    /// The prices of the rows at which the variable in each place is charged its cost.
    pub fn prices(&mut self, costs: &[Entry<f64>]) -> Vector {
        costs.iter().for_each(|&(place, cost)| self.vector.set(place as usize, cost));
        for (update, &(place, inverse)) in self.pivots.iter().enumerate().rev() {
            let rest = self.updates.line(update).iter();
            let charged: f64 = rest.map(|&(at, entry)| entry * self.vector.get(at as usize)).sum();
            if charged != 0.0 || self.vector.get(place) != 0.0 {
                self.vector.set(place, (self.vector.get(place) - charged) * inverse);
            }
        }
        self.solve_with_factors(false);
        drained(&mut self.vector)
    }

    fn solve_with_factors(&mut self, is_transposed: bool) {
        if let Some(factors) = &self.factors {
            factors.solve(is_transposed, &mut self.vector, &mut self.spare);
        }
    }

    /// What the nonbasic variables are charged at `prices`.
    pub fn charges(&mut self, prices: &[Entry<f64>]) -> Vector {
        prices.iter().for_each(|&(row, price)| self.across.subtract(-price, self.rows.line(row as usize)));
        let mut charges = drained(&mut self.across);
        charges.retain(|&(variable, _)| !self.is_basic[variable as usize]);
        charges
    }

    pub fn exchange(&mut self, pivot: &Pivot) {
        let &Pivot { place, entering, ref column, .. } = pivot;
        self.is_basic[std::mem::replace(&mut self.basic[place], entering)] = false;
        self.is_basic[entering] = true;
        self.pivots.push((place, 1.0 / pivot.entry()));
        self.updates.push(column.iter().copied().filter(|&(at, _)| at as usize != place));
        self.spent_on_updates += self.updates.entry_count() + 4 * self.pivots.len();
    }
}

fn drained(vector: &mut Scatter<Floats>) -> Vector {
    let mut entries = Vec::new();
    vector.drain(|index, number| entries.push((index as u32, number)));
    entries
}
