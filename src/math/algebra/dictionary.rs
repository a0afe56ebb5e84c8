//! A dense simplex dictionary of formulas. A pivot takes a product and a sum for each cell.

use itertools::Itertools;

use super::linear::Row;
use super::program::Program;
use super::{Decided, Formula, Letters, Signs};
use crate::math::Failure;

const NO_OPTIMUM: Failure = Failure::Unverified("a linear program with letters has no optimum");

/// Each basic variable is its row's last cell plus the others times the idle variables. The objective
/// is the last row. Signs are those at the witness.
#[derive(Clone)]
pub(super) struct Dictionary<'a> {
    letters: &'a Letters,
    ranges: Vec<Signs>,
    cells: Vec<Vec<Formula>>,
    basic: Vec<usize>,
    idle: Vec<usize>,
}

/// A basis is optimal where each variable's level or gain is defined, and has one of its signs.
pub(super) struct Demand<'a> {
    pub variable: usize,
    pub cell: &'a Formula,
    pub signs: Signs,
}

impl<'a> Dictionary<'a> {
    pub fn new(program: &Program, objective: &[Formula], letters: &'a Letters) -> Self {
        let slack = |row: &Row| {
            row.coefficients.iter().map(|part| -part).chain([row.bound.clone()]).collect()
        };
        let cells = program.rows().map(slack).chain([[objective, &[Formula::ZERO]].concat()]);
        let ranges = program.ranges();
        let basic = (objective.len()..ranges.len()).collect();
        Self {
            letters,
            ranges,
            cells: cells.collect(),
            basic,
            idle: (0..objective.len()).collect(),
        }
    }

    fn sign(&self, row: usize, column: usize) -> Decided<i8> {
        self.letters.sign(&self.cells[row][column])
    }

    /// Goes as near to the basis as it can.
    pub fn move_to(&mut self, is_basic: &[bool]) -> Decided<()> {
        for (column, row) in (0..self.idle.len()).cartesian_product(0..self.basic.len()) {
            if is_basic[self.idle[column]]
                && !is_basic[self.basic[row]]
                && self.sign(row, column)? != 0
            {
                self.pivot(row, column)?;
            }
        }
        Ok(())
    }

    pub fn is_basic(&self, variable: usize) -> bool {
        self.basic.contains(&variable)
    }

    /// One for each basis that is not singular at all values of the letters. Each takes one pivot.
    pub fn all_bases(self) -> Decided<Vec<Self>> {
        let mut all = vec![self];
        for variable in 0..all[0].ranges.len() {
            for one in std::mem::take(&mut all) {
                let cells = (0..one.basic.len()).cartesian_product(0..one.idle.len());
                // It trades places with a later variable, so the earlier ones stay as they are.
                let trades = cells.filter(|&(row, column)| {
                    one.basic[row].min(one.idle[column]) == variable
                        && !one.cells[row][column].is_zero()
                });
                if let Some((row, column)) =
                    trades.min_by_key(|&(row, column)| one.cells[row][column].size())
                {
                    let mut other = one.clone();
                    other.pivot(row, column)?;
                    all.extend(if one.is_basic(variable) { [one, other] } else { [other, one] });
                } else {
                    all.push(one);
                }
            }
        }
        Ok(all)
    }

    /// The signs that an idle variable's gain may have at an optimum.
    fn allowed_gain(&self, variable: usize) -> Signs {
        let range = self.ranges[variable];
        Signs::such_that(|gain| gain == 0 || !range.has(gain))
    }

    /// The first variable that is out of range or could gain trades places with the first that helps.
    pub fn next_pivot(&self) -> Decided<Option<(usize, usize)>> {
        let (goal, last) = (self.basic.len(), self.idle.len());
        let rows = (0..goal).sorted_by_key(|&row| self.basic[row]);
        let columns = (0..last).sorted_by_key(|&column| self.idle[column]);
        for (variable, range) in self.ranges.iter().enumerate() {
            if let Some(row) = self.basic.iter().position(|&own| own == variable) {
                let level = self.sign(row, last)?;
                if range.has(level) {
                    continue;
                }
                for column in columns {
                    let way = -level * self.sign(row, column)?;
                    if way != 0 && self.ranges[self.idle[column]].has(way) {
                        return Ok(Some((row, column)));
                    }
                }
                return Err(NO_OPTIMUM.into());
            } else if let Some(column) = self.idle.iter().position(|&own| own == variable) {
                let gain = self.sign(goal, column)?;
                if self.allowed_gain(variable).has(gain) {
                    continue;
                }
                for row in rows {
                    if !self.ranges[self.basic[row]].has(gain * self.sign(row, column)?) {
                        return Ok(Some((row, column)));
                    }
                }
                return Err(NO_OPTIMUM.into());
            }
        }
        Ok(None)
    }

    pub fn pivot(&mut self, row: usize, column: usize) -> Decided<()> {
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

    pub fn demands(&self) -> impl Iterator<Item = Demand<'_>> {
        let (gains, last) = (&self.cells[self.basic.len()], self.idle.len());
        let levels = self.cells.iter().zip(&self.basic).map(move |(row, &variable)| Demand {
            variable,
            cell: &row[last],
            signs: self.ranges[variable],
        });
        levels.chain(gains.iter().zip(&self.idle).map(|(cell, &variable)| Demand {
            variable,
            cell,
            signs: self.allowed_gain(variable),
        }))
    }

    /// Lists the value, the variables and this many prices.
    pub fn solution(&self, prices: usize) -> Vec<Formula> {
        let (gains, variables) = (&self.cells[self.basic.len()], self.idle.len());
        let mut value = vec![Formula::ZERO; 1 + variables + prices];
        value[0] = gains[variables].clone();
        for (row, &variable) in self.cells.iter().zip(&self.basic) {
            if variable < variables {
                value[1 + variable] = row[variables].clone();
            }
        }
        for (gain, &variable) in gains.iter().zip(&self.idle) {
            if (variables..variables + prices).contains(&variable) {
                value[1 + variable] = -gain;
            }
        }
        value
    }
}
