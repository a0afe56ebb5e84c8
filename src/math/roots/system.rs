//! Polynomials that must be zero, followed by polynomials that must not be negative.

use std::ops::Range;
use std::sync::Arc;

use super::Basis;
use crate::math::{
    Allowance, Failure, Fractions, Integer, Interval, Matrix, Rational, Real, bit_length, sign_of,
    without_common_factor,
};

pub struct System {
    pub(super) basis: Arc<Basis>,
    equations: usize,
    pub(super) exact: Matrix<Integer>,
    /// Each row's longest coefficient has this many bits.
    pub(super) bits: Vec<usize>,
    /// Each row is divided by 2 to the power of its `bits`.
    pub(super) rough: Matrix<Interval>,
}

impl System {
    /// Each polynomial has a coefficient for each term. There are at most as many equations as free
    /// variables.
    pub fn new(
        basis: Arc<Basis>,
        equations: &[Vec<Rational>],
        inequalities: &[Vec<Rational>],
    ) -> Self {
        let whole = |rows: &[Vec<Rational>]| {
            rows.iter().map(|row| Fractions::new(row).numerators).collect()
        };
        Self::of_integers(basis, whole(equations), whole(inequalities))
    }

    fn of_integers(
        basis: Arc<Basis>,
        mut rows: Vec<Vec<Integer>>,
        inequalities: Vec<Vec<Integer>>,
    ) -> Self {
        rows.retain(|row| !row.iter().all(Integer::is_zero));
        let equations = rows.len();
        rows.extend(
            inequalities.into_iter().filter(|row| row.iter().any(|entry| sign_of(entry) < 0)),
        );
        let bits: Vec<usize> =
            rows.iter().map(|row| row.iter().map(bit_length).max().unwrap_or(0)).collect();
        let exact =
            Matrix::new(rows.len(), basis.terms.len(), rows.into_iter().flatten().collect());
        let rough = Matrix::from_fn(exact.rows(), exact.columns(), |row, term| {
            Interval::scaled(&exact[(row, term)], bits[row] as i64)
        });
        Self { basis, equations, exact, bits, rough }
    }

    pub(super) fn equations(&self) -> Range<usize> {
        0..self.equations
    }

    pub(super) fn inequalities(&self) -> Range<usize> {
        self.equations..self.exact.rows()
    }

    /// Counts the coefficients.
    pub(super) fn size(&self) -> usize {
        self.exact.cells().len()
    }

    pub(super) fn is_square(&self) -> bool {
        self.equations == self.basis.free.len()
    }

    /// Returns the values of the equations, and their slopes along the free variables.
    pub(super) fn linearised<T: Real>(&self, free: &[T]) -> (Vec<T>, Matrix<T>) {
        let (values, slopes) =
            self.basis.evaluate(&self.rough, self.equations(), &self.basis.completed(free));
        let mut cells = Vec::with_capacity(self.equations * free.len());
        for row in self.equations().map(|row| slopes.row(row)) {
            for block in &self.basis.blocks {
                cells.extend(
                    row[block.start..block.end - 1].iter().map(|&slope| slope - row[block.end - 1]),
                );
            }
        }
        (values, Matrix::new(self.equations, free.len(), cells))
    }

    /// Returns every variable, followed by the value of each inequality.
    pub(super) fn margins<T: Real>(&self, free: &[T]) -> Vec<T> {
        let point = self.basis.completed(free);
        let values = self.basis.evaluate(&self.rough, self.inequalities(), &point).0;
        [point, values].concat()
    }

    /// Leaves out each row that is a combination of the equations before it.
    pub(super) fn without_dependent_rows(
        &self,
        allowance: &mut Allowance,
    ) -> Result<Self, Failure> {
        allowance.spend(4 * self.size() * self.equations)?;
        let mut echelon: Vec<(usize, Vec<Integer>)> = Vec::new();
        let (mut equations, mut inequalities) = (Vec::new(), Vec::new());
        for row in 0..self.exact.rows() {
            let mut rest = self.exact.row(row).to_vec();
            for (term, pivot) in &echelon {
                allowance.budget().check()?;
                if !rest[*term].is_zero() {
                    let cleared = rest
                        .iter()
                        .zip(pivot)
                        .map(|(own, other)| own * &pivot[*term] - other * &rest[*term]);
                    rest = without_common_factor(cleared.collect());
                }
            }
            let Some(term) = rest.iter().position(|entry| !entry.is_zero()) else { continue };
            if row < self.equations {
                echelon.push((term, rest));
                equations.push(self.exact.row(row).to_vec());
            } else {
                inequalities.push(self.exact.row(row).to_vec());
            }
        }
        Ok(Self::of_integers(self.basis.clone(), equations, inequalities))
    }

    /// Pins some variables to values. Each equation that is not `kept` becomes two inequalities.
    pub(super) fn sliced(&self, kept: &[usize], pins: &[(usize, Rational)]) -> Self {
        let row = |row: usize| self.exact.row(row).to_vec();
        let pin = |(variable, value): &(usize, Rational)| {
            let top = value.numerator() * self.basis.degree;
            let bottom = value.denominator();
            (0..self.exact.columns())
                .map(|term| &bottom * self.basis.exponent(term, *variable) - &top)
                .collect()
        };
        let demoted = self.equations().filter(|equation| !kept.contains(equation));
        let both_ways = demoted.flat_map(|equation| {
            [row(equation), row(equation).iter().map(|entry| -entry).collect()]
        });
        Self::of_integers(
            self.basis.clone(),
            kept.iter().copied().map(row).chain(pins.iter().map(pin)).collect(),
            self.inequalities().map(row).chain(both_ways).collect(),
        )
    }
}
