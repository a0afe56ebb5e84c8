//! Linear programs whose numbers are formulas.
//!
//! The exact LP finds an optimal basis at one point, and a dense dictionary of formulas is pivoted to
//! it. The signs of its last row and column say where else that basis is optimal. At an irrational
//! point the criss-cross method (Terlaky, 1985) finds the basis, since it asks only for signs.
//! Where it is hard to prove that no value has been missed, a small program tries all its bases.

use itertools::{Itertools, chain};

use super::condition::merged;
use super::dictionary::{Demand, Dictionary};
use super::linear::Row;
use super::{Condition, Decided, Formula, Letters, Piece, Signs};
use crate::math::Rational;
use crate::math::lp::{self, Domain, Relation};

const MOST_BASES: usize = 300;

pub struct Program {
    pub domains: Vec<Domain>,
    pub inequalities: Vec<Row>,
    pub equations: Vec<Row>,
    /// It is known that each variable can be positive, and that the optimal points are bounded.
    pub has_room: bool,
}

pub struct Optimum {
    pub value: Formula,
    pub point: Vec<Formula>,
    /// Each inequality has its dual price.
    pub prices: Vec<Formula>,
}

impl Program {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.inequalities.iter().chain(&self.equations)
    }

    /// The signs that each variable may have, and then each row's slack.
    pub(super) fn ranges(&self) -> Vec<Signs> {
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

    /// The solution of each basis that is optimal somewhere in the case, unless bases are too many.
    pub(super) fn all_solutions(
        &self,
        objective: &[Formula],
        letters: &Letters,
    ) -> Decided<Option<Vec<Piece<Vec<Formula>>>>> {
        let (count, mut solutions) = (self.ranges().len(), Vec::new());
        let bases = (0..count).combinations(count - objective.len());
        if bases.size_hint().0 > MOST_BASES {
            return Ok(None);
        }
        for dictionary in Dictionary::new(self, objective, letters).all_bases()? {
            // With the sign of the common denominator fixed, each condition is on one polynomial.
            let common = Formula::common_denominator(dictionary.demands().map(|one| one.cell));
            for scale in [-&common, common] {
                let condition = |Demand { variable, cell, signs }| {
                    let is_strict = self.leaves_zero_to_others(variable, &dictionary);
                    let signs = if is_strict { signs & Signs::NOT_ZERO } else { signs };
                    Condition::new(&(cell * &scale), signs)
                };
                let scaled =
                    dictionary.demands().filter(|one| one.signs != Signs::ANY).map(condition);
                let conditions = chain([Condition::new(&scale, Signs::POSITIVE)], scaled);
                let conditions = merged(conditions.map(Condition::upright));
                if letters.can_hold(&conditions)? {
                    let value = dictionary.solution(self.inequalities.len());
                    solutions.push(Piece { conditions, value });
                }
            }
        }
        Ok(Some(solutions))
    }

    /// Whether a basis with more slacks is optimal wherever this one is, and this level or price is 0.
    /// A pivot finds it, if only slacks can enter or only variables can leave. That spares the basis
    /// with the longest formulas its boundary, where questions are hardest.
    fn leaves_zero_to_others(&self, variable: usize, basis: &Dictionary) -> bool {
        let count = self.domains.len();
        let slacks = count..count + self.inequalities.len();
        self.has_room
            && (variable < count && (0..count).all(|one| basis.is_basic(one))
                || slacks.contains(&variable) && !slacks.into_iter().any(|one| basis.is_basic(one)))
    }

    /// The program must be feasible and bounded throughout the case.
    pub fn maximise(&self, objective: &[Formula], letters: &Letters) -> Decided<Optimum> {
        let ranges = self.ranges().into_iter().map(|signs| usize::from(signs.bits()).into());
        let cells = self.rows().flat_map(|row| row.coefficients.iter().chain([&row.bound]));
        let key = cells.chain(objective).cloned().chain(ranges).chain([objective.len().into()]);
        let solve = || {
            let mut dictionary = Dictionary::new(self, objective, letters);
            if let Some(is_basic) = self.basis(objective, letters)? {
                dictionary.move_to(&is_basic)?;
            }
            while let Some((row, column)) = dictionary.next_pivot()? {
                dictionary.pivot(row, column)?;
            }
            let ensuring = |one: Demand| letters.ensuring(one.cell, one.signs);
            let conditions = dictionary.demands().map(ensuring).flatten_ok().try_collect()?;
            Ok(Piece { conditions, value: dictionary.solution(self.inequalities.len()) })
        };
        let list = || self.all_solutions(objective, letters);
        let mut found = letters.piecewise(("optimum", key.collect()), solve, list)?;
        let prices = found.split_off(1 + objective.len());
        Ok(Optimum { value: found.remove(0), point: found, prices })
    }
}
