//! The rows of a program, sparse and in one form: integer coefficients, plus a slack, equal a
//! bound.
//!
//! Slacks are numbered after the variables. The bounds stay fractions, so that one long
//! denominator among them does not lengthen every coefficient.

use super::{Domain, Relation};
use crate::math::linear::sparse::Lines;
use crate::math::{Budget, Fractions, Integer, ProductSum, Rational, Stop};

/// The values that a variable or a slack may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Range {
    NonNegative,
    Free,
    Zero,
}

pub struct Constraints {
    /// The variables come first, and then the slacks.
    pub ranges: Vec<Range>,
    coefficients: Lines<Integer>,
    pub bounds: Vec<Rational>,
    /// Each row was multiplied by this to reach its form.
    pub multipliers: Vec<Integer>,
}

impl Constraints {
    pub fn new(domains: impl IntoIterator<Item = Domain>) -> Self {
        let range = |domain| if domain == Domain::Free { Range::Free } else { Range::NonNegative };
        Self {
            ranges: domains.into_iter().map(range).collect(),
            coefficients: Lines::default(),
            bounds: Vec::new(),
            multipliers: Vec::new(),
        }
    }

    pub fn push(
        &mut self,
        terms: impl IntoIterator<Item = (usize, Rational)>,
        relation: Relation,
        bound: Rational,
    ) {
        let terms = terms.into_iter();
        let mut columns = Vec::with_capacity(terms.size_hint().0);
        let mut row = Vec::with_capacity(columns.capacity());
        for (variable, coefficient) in terms.filter(|(_, coefficient)| !coefficient.is_zero()) {
            assert!(variable < self.variables());
            columns.push(variable as u32);
            row.push(coefficient);
        }
        let Fractions { numerators, denominator } = Fractions::new(&row);
        let oriented =
            |number: Integer| if relation == Relation::AtLeast { -number } else { number };
        let multiplier = oriented(denominator);
        self.coefficients.push(columns.into_iter().zip(numerators.into_iter().map(oriented)));
        self.bounds.push(bound * Rational::from(multiplier.clone()));
        self.multipliers.push(multiplier);
        self.ranges.push(if relation == Relation::Equal {
            Range::Zero
        } else {
            Range::NonNegative
        });
    }

    /// Counts the variables, without the slacks.
    pub fn variables(&self) -> usize {
        self.ranges.len() - self.rows()
    }

    pub fn rows(&self) -> usize {
        self.bounds.len()
    }

    /// Counts the coefficients that are not zero.
    pub fn coefficient_count(&self) -> usize {
        self.coefficients.entry_count()
    }

    /// Yields `(variable, coefficient)` for the coefficients that are not zero.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &Integer)> {
        self.coefficients.line(row).iter().map(|(column, entry)| (*column as usize, entry))
    }

    /// Returns the column of a variable or of a slack.
    pub fn column(&self, variable: usize) -> Vec<Integer> {
        let entry = |row: usize| match self.row(row).find(|&(column, _)| column == variable) {
            Some((_, coefficient)) => coefficient.clone(),
            None => u8::from(variable == self.variables() + row).into(),
        };
        (0..self.rows()).map(entry).collect()
    }

    /// Evaluates one row, without its slack, at `point`.
    pub fn evaluate(&self, row: usize, point: &[Integer]) -> Integer {
        ProductSum::of(self.row(row).map(|(variable, coefficient)| (&point[variable], coefficient)))
    }

    /// Evaluates every row at `point`, which has a value for each slack too.
    pub fn evaluate_all(&self, point: &[Integer], budget: &Budget) -> Result<Vec<Integer>, Stop> {
        let slacks = point[self.variables()..].iter().enumerate();
        slacks
            .map(|(row, slack)| budget.check().map(|()| self.evaluate(row, point) + slack))
            .collect()
    }

    /// Returns the weighted sum of the rows, without their slacks.
    pub fn combine(&self, weights: &[Integer], budget: &Budget) -> Result<Vec<Integer>, Stop> {
        let mut sums = vec![ProductSum::default(); self.variables()];
        for (row, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
            budget.check()?;
            self.row(row)
                .for_each(|(variable, coefficient)| sums[variable].add(weight, coefficient));
        }
        Ok(sums.into_iter().map(ProductSum::total).collect())
    }
}
