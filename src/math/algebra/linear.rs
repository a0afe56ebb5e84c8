//! Linear equations and programs whose numbers are formulas.
//!
//! Both pivot as they would at the witness, which splits no case. A program then confirms its last
//! basis for the whole case. It uses Bland's rule on a dense dictionary, so it suits small problems.

use itertools::Itertools;

use super::polynomial::Polynomial;
use super::{Condition, Decided, Formula, Letters, Signs};
use crate::math::Failure;

/// The coefficients times the variables come to at most the bound, or for an equation to just that.
#[derive(Clone)]
pub struct Row {
    pub coefficients: Vec<Formula>,
    pub bound: Formula,
}

pub struct Optimum {
    pub value: Formula,
    pub point: Vec<Formula>,
    /// Each row has its dual price.
    pub prices: Vec<Formula>,
}

pub fn dot<'a>(ones: impl IntoIterator<Item = &'a Formula>, others: &[Formula]) -> Formula {
    ones.into_iter().zip(others).map(|(one, other)| one * other).sum()
}

impl Row {
    pub fn new(coefficients: impl IntoIterator<Item = Formula>, bound: Formula) -> Self {
        Self { coefficients: coefficients.into_iter().collect(), bound }
    }

    /// The two inequalities that make it an equation.
    pub fn both_ways(self) -> [Self; 2] {
        [Self::new(self.coefficients.iter().map(|part| -part), -&self.bound), self]
    }
}

impl Letters {
    /// Solves a square system by fraction-free elimination (Bareiss, 1968). It gives the determinant,
    /// up to a factor that is never zero, and the solution where that is not zero.
    pub fn solve_square(&self, rows: &[Row]) -> Decided<Option<(Formula, Vec<Formula>)>> {
        let whole = |row: &Row| {
            let cells = || row.coefficients.iter().chain([&row.bound]);
            let scale = cells().fold(Polynomial::ONE, |scale, cell| {
                &scale * &cell.bottom.over(&cell.bottom.gcd(&scale))
            });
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

    /// Maximises over variables that are at least 0. The program must be feasible and bounded.
    pub fn maximize(&self, objective: &[Formula], rows: &[Row]) -> Decided<Optimum> {
        let mut dictionary = Dictionary::new(self, objective, rows);
        self.peek(|| dictionary.solve())?;
        let Dictionary { cells, basic, idle, .. } = dictionary;
        let (count, last) = (objective.len(), idle.len());
        let (artificial, gains) = (count + rows.len(), &cells[rows.len()]);
        let mut proof = Vec::new();
        for (row, &variable) in cells.iter().zip(&basic) {
            let signs = if variable == artificial { Signs::ZERO } else { Signs::AT_LEAST_ZERO };
            proof.extend([Condition::defined(&row[last]), Condition::new(&row[last], signs)]);
        }
        for (gain, _) in gains.iter().zip(&idle).filter(|(_, variable)| **variable != artificial) {
            proof.extend([Condition::defined(gain), Condition::new(gain, Signs::AT_MOST_ZERO)]);
        }
        if !self.all_hold(&proof)? {
            return Err(
                Failure::Unverified("a linear program with letters has no optimal basis").into()
            );
        }
        let level = |variable| {
            basic
                .iter()
                .position(|&own| own == variable)
                .map_or(Formula::ZERO, |row| cells[row][last].clone())
        };
        let price = |variable| {
            idle.iter()
                .position(|&own| own == variable)
                .map_or(Formula::ZERO, |column| -&gains[column])
        };
        Ok(Optimum {
            value: gains[last].clone(),
            point: (0..count).map(level).collect(),
            prices: (count..artificial).map(price).collect(),
        })
    }
}

/// Each basic variable is its row's last cell plus the others times the idle variables. The objective
/// and that of the first phase follow as two more rows.
struct Dictionary<'a> {
    letters: &'a Letters,
    cells: Vec<Vec<Formula>>,
    basic: Vec<usize>,
    idle: Vec<usize>,
    artificial: usize,
}

impl<'a> Dictionary<'a> {
    fn new(letters: &'a Letters, objective: &[Formula], rows: &[Row]) -> Self {
        let (count, artificial) = (objective.len(), objective.len() + rows.len());
        let slack = |row: &Row| {
            row.coefficients
                .iter()
                .map(|part| -part)
                .chain([Formula::ONE, row.bound.clone()])
                .collect()
        };
        let mut cells: Vec<Vec<Formula>> = rows.iter().map(slack).collect();
        cells.push([objective, &[Formula::ZERO, Formula::ZERO]].concat());
        cells.push([vec![Formula::ZERO; count], vec![-&Formula::ONE, Formula::ZERO]].concat());
        Self {
            letters,
            cells,
            basic: (count..artificial).collect(),
            idle: (0..count).chain([artificial]).collect(),
            artificial,
        }
    }

    fn solve(&mut self) -> Decided<()> {
        let (rows, last) = (self.basic.len(), self.idle.len());
        let lacks = self.cells[..rows].iter().map(|row| -&row[last]).collect_vec();
        let worst = self.letters.greatest(&lacks)?;
        if self.letters.is(&lacks[worst], Signs::POSITIVE)? {
            self.pivot(worst, last - 1)?;
            self.climb(rows + 1)?;
        }
        if let Some(row) = self.basic.iter().position(|&variable| variable == self.artificial) {
            for column in 0..last {
                if self.letters.is(&self.cells[row][column], Signs::NOT_ZERO)? {
                    self.pivot(row, column)?;
                    break;
                }
            }
        }
        self.climb(rows)
    }

    fn climb(&mut self, goal: usize) -> Decided<()> {
        let (letters, last) = (self.letters, self.idle.len());
        'pivots: loop {
            let columns = (0..last).filter(|&column| self.idle[column] != self.artificial);
            for column in columns.sorted_by_key(|&column| self.idle[column]) {
                if !letters.is(&self.cells[goal][column], Signs::POSITIVE)? {
                    continue;
                }
                let (mut rows, mut nearness) = (Vec::new(), Vec::new());
                for row in (0..self.basic.len()).sorted_by_key(|&row| self.basic[row]) {
                    if letters.is(&self.cells[row][column], Signs::NEGATIVE)? {
                        rows.push(row);
                        nearness.push(&self.cells[row][last] / &self.cells[row][column]);
                    }
                }
                if !rows.is_empty() {
                    self.pivot(rows[letters.greatest(&nearness)?], column)?;
                    continue 'pivots;
                }
            }
            return Ok(());
        }
    }

    fn pivot(&mut self, row: usize, column: usize) -> Decided<()> {
        let scale =
            -&Formula::ONE / std::mem::replace(&mut self.cells[row][column], -&Formula::ONE);
        let solved = self.cells[row].iter().map(|cell| cell * &scale).collect_vec();
        for other in &mut self.cells {
            let multiple = std::mem::replace(&mut other[column], Formula::ZERO);
            for (cell, part) in other
                .iter_mut()
                .zip(&solved)
                .filter(|(_, part)| !multiple.is_zero() && !part.is_zero())
            {
                let size = if cell.is_unwieldy() { usize::MAX } else { cell.size() + part.size() };
                self.letters.spend(
                    size.saturating_mul(size).saturating_mul(200),
                    "the optimum of a linear program",
                )?;
                *cell = &*cell + &multiple * part;
            }
        }
        self.cells[row] = solved;
        std::mem::swap(&mut self.basic[row], &mut self.idle[column]);
        Ok(())
    }
}
