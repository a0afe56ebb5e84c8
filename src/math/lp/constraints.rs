//! The rows of a program, sparse and in one form: integer coefficients, plus a slack, equal a bound.
//!
//! Slacks are numbered after the variables. The bounds stay fractions, so that one long
//! denominator among them does not lengthen every coefficient.

use super::{Domain, Relation};
use crate::math::{Budget, Fractions, Integer, ProductSum, Rational, Stop};

/// The values that a variable or a slack may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Range {
    NonNegative,
    Free,
    Zero,
}

pub struct Constraints {
    ranges: Vec<Range>,
    /// Where each row starts in `columns` and `coefficients`, and then where the last one ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
    coefficients: Vec<Integer>,
    bounds: Vec<Rational>,
    /// What each row was multiplied by to reach this form.
    multipliers: Vec<Integer>,
}

impl Constraints {
    pub fn new(domains: impl IntoIterator<Item = Domain>) -> Self {
        let range = |domain| if domain == Domain::Free { Range::Free } else { Range::NonNegative };
        Self {
            ranges: domains.into_iter().map(range).collect(),
            starts: vec![0],
            columns: Vec::new(),
            coefficients: Vec::new(),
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
        let variables = self.variables();
        let mut row = Vec::new();
        for (variable, coefficient) in terms.into_iter().filter(|(_, coefficient)| !coefficient.is_zero()) {
            assert!(variable < variables);
            self.columns.push(variable as u32);
            row.push(coefficient);
        }
        let Fractions { numerators, denominator } = Fractions::new(&row);
        let oriented = |number: Integer| if relation == Relation::AtLeast { -number } else { number };
        let multiplier = oriented(denominator);
        self.coefficients.extend(numerators.into_iter().map(oriented));
        self.starts.push(self.columns.len());
        self.bounds.push(bound * Rational::from(multiplier.clone()));
        self.multipliers.push(multiplier);
        self.ranges.push(if relation == Relation::Equal { Range::Zero } else { Range::NonNegative });
    }

    /// Without the slacks.
    pub fn variables(&self) -> usize {
        self.ranges.len() - self.rows()
    }

    pub fn rows(&self) -> usize {
        self.bounds.len()
    }

    /// Those that are not zero.
    pub fn coefficient_count(&self) -> usize {
        self.coefficients.len()
    }

    /// Of the variables, and then of the slacks.
    pub fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    pub fn bounds(&self) -> &[Rational] {
        &self.bounds
    }

    pub fn multipliers(&self) -> &[Integer] {
        &self.multipliers
    }

    /// `(variable, coefficient)` for the coefficients that are not zero.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &Integer)> {
        let span = self.starts[row]..self.starts[row + 1];
        self.columns[span.clone()].iter().map(|&column| column as usize).zip(&self.coefficients[span])
    }

    /// The column of a variable or of a slack.
    pub fn column(&self, variable: usize) -> Vec<Integer> {
        let entry = |row: usize| match self.row(row).find(|&(column, _)| column == variable) {
            Some((_, coefficient)) => coefficient.clone(),
            None => u8::from(variable == self.variables() + row).into(),
        };
        (0..self.rows()).map(entry).collect()
    }

    /// One row, without its slack, at `point`.
    pub fn evaluate(&self, row: usize, point: &[Integer]) -> Integer {
        ProductSum::of(self.row(row).map(|(variable, coefficient)| (&point[variable], coefficient)))
    }

    /// The weighted sum of the rows, without their slacks.
    pub fn combine(&self, weights: &[Integer], budget: &Budget) -> Result<Vec<Integer>, Stop> {
        let mut sums = vec![ProductSum::default(); self.variables()];
        for (row, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
            budget.check()?;
            self.row(row).for_each(|(variable, coefficient)| sums[variable].add(weight, coefficient));
        }
        Ok(sums.into_iter().map(ProductSum::total).collect())
    }
}
