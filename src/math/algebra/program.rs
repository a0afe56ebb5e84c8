//! Linear programs whose numbers are formulas.
//!
//! The exact LP finds an optimal basis at one point, and a dense dictionary of formulas is pivoted to
//! it. The signs of its last row and column say where else that basis is optimal. At an irrational
//! point the criss-cross method (Terlaky, 1985) finds the basis, since it asks only for signs.

use itertools::Itertools;

use super::linear::Row;
use super::{Decided, Formula, Letters, Piece, Signs};
use crate::math::lp::{self, Domain, Relation};
use crate::math::{Failure, Rational};

const NO_OPTIMUM: Failure = Failure::Unverified("a linear program with letters has no optimum");

pub struct Program {
    pub domains: Vec<Domain>,
    pub inequalities: Vec<Row>,
    pub equations: Vec<Row>,
}

pub struct Optimum {
    pub value: Formula,
    pub point: Vec<Formula>,
    /// Each inequality has its dual price.
    pub prices: Vec<Formula>,
}

impl Program {
    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.inequalities.iter().chain(&self.equations)
    }

    /// The signs that each variable may have, and then each row's slack.
    fn ranges(&self) -> Vec<Signs> {
        let own = self.domains.iter().map(|domain| match domain {
            Domain::NonNegative => Signs::AT_LEAST_ZERO,
            Domain::Free => Signs::ANY,
        });
        own.chain(self.inequalities.iter().map(|_| Signs::AT_LEAST_ZERO))
            .chain(self.equations.iter().map(|_| Signs::ZERO))
            .collect()
    }

    /// Tells which variables and slacks are basic at the witness, unless that is irrational.
    fn basis(&self, objective: &[Formula], letters: &Letters) -> Decided<Option<Vec<bool>>> {
        let witness = letters.witness();
        let numbers = |formulas: &[Formula]| -> Option<Vec<Rational>> {
            formulas.iter().map(|formula| witness.value(formula)).collect()
        };
        let mut program = lp::Program::new(self.domains.iter().copied());
        for (place, row) in self.rows().enumerate() {
            let Some((terms, bound)) = numbers(&row.coefficients).zip(witness.value(&row.bound))
            else {
                return Ok(None);
            };
            let is_equation = place >= self.inequalities.len();
            let relation = if is_equation { Relation::Equal } else { Relation::AtMost };
            program.constrain(terms.into_iter().enumerate(), relation, bound);
        }
        let Some(objective) = numbers(objective) else { return Ok(None) };
        program.maximise(&objective, letters.budget())?;
        Ok(Some(program.into_basis()))
    }

    /// The program must be feasible and bounded throughout the case.
    pub fn maximise(&self, objective: &[Formula], letters: &Letters) -> Decided<Optimum> {
        let ranges = self.ranges().into_iter().map(|signs| usize::from(signs.bits()).into());
        let cells = self.rows().flat_map(|row| row.coefficients.iter().chain([&row.bound]));
        let key = cells.chain(objective).cloned().chain(ranges).chain([objective.len().into()]);
        let mut found = letters.piecewise(key.collect(), || {
            let mut dictionary = Dictionary::new(self, objective, letters);
            if let Some(is_basic) = self.basis(objective, letters)? {
                dictionary.move_to(&is_basic)?;
            }
            while let Some((row, column)) = dictionary.next_pivot()? {
                dictionary.pivot(row, column)?;
            }
            dictionary.solution(objective.len(), self.inequalities.len())
        })?;
        let prices = found.split_off(1 + objective.len());
        Ok(Optimum { value: found.remove(0), point: found, prices })
    }
}

/// Each basic variable is its row's last cell plus the others times the idle variables. The objective
/// is the last row. Signs are those at the witness.
struct Dictionary<'a> {
    letters: &'a Letters,
    ranges: Vec<Signs>,
    cells: Vec<Vec<Formula>>,
    basic: Vec<usize>,
    idle: Vec<usize>,
}

impl<'a> Dictionary<'a> {
    fn new(program: &Program, objective: &[Formula], letters: &'a Letters) -> Self {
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

    fn move_to(&mut self, is_basic: &[bool]) -> Decided<()> {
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

    /// The signs that an idle variable's gain may have at an optimum.
    fn allowed_gain(&self, variable: usize) -> Signs {
        let range = self.ranges[variable];
        Signs::such_that(|gain| gain == 0 || !range.has(gain))
    }

    /// The first variable that is out of range or could gain trades places with the first that helps.
    fn next_pivot(&self) -> Decided<Option<(usize, usize)>> {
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

    /// Lists the value, the variables and the prices, with conditions under which they are optimal.
    fn solution(&self, variables: usize, prices: usize) -> Decided<Piece<Vec<Formula>>> {
        let (gains, last) = (&self.cells[self.basic.len()], self.idle.len());
        let mut value = vec![Formula::ZERO; 1 + variables + prices];
        let mut conditions = Vec::new();
        value[0] = gains[last].clone();
        for (row, &variable) in self.cells.iter().zip(&self.basic) {
            conditions.extend(self.letters.ensuring(&row[last], self.ranges[variable])?);
            if variable < variables {
                value[1 + variable] = row[last].clone();
            }
        }
        for (gain, &variable) in gains.iter().zip(&self.idle) {
            conditions.extend(self.letters.ensuring(gain, self.allowed_gain(variable))?);
            if (variables..variables + prices).contains(&variable) {
                value[1 + variable] = -gain;
            }
        }
        Ok(Piece { conditions, value })
    }
}
