//! The inverse of a basis that changes one column at a time, in product form: LU factors, and an
//! elementary matrix for each pivot since. Each pivot makes solving slower, so the owner factors
//! the basis afresh now and then.

use super::{Entry, Lines, Scalar, Scatter, SparseFactors, Vector, entry_at, unmetered};
use crate::math::linear::Side;

pub struct Inverse<N> {
    /// The rows of the factored matrix are the basis's columns. `None` stands for the identity.
    factors: Option<SparseFactors<N>>,
    /// Each pivot has its place and the reciprocal of its entry here, and the rest of its column
    /// in `updates`.
    pivots: Vec<(usize, N)>,
    updates: Lines<N>,
    /// Both are zero between calls.
    vector: Scatter<N>,
    spare: Scatter<N>,
}

impl<N: Scalar> Inverse<N> {
    pub fn identity(size: usize) -> Self {
        Self {
            factors: None,
            pivots: Vec::new(),
            updates: Lines::default(),
            vector: Scatter::zeros(size),
            spare: Scatter::zeros(size),
        }
    }

    /// `factors` are those of the basis's columns, and have full rank.
    pub fn new(factors: SparseFactors<N>) -> Self {
        let identity = Self::identity(factors.rank());
        Self { factors: Some(factors), ..identity }
    }

    pub fn pivot_count(&self) -> usize {
        self.pivots.len()
    }

    pub fn update_entry_count(&self) -> usize {
        self.updates.entry_count()
    }

    /// Returns the amounts of the columns that add up to `target`. See `unmetered` for the `meter`.
    pub fn express<E>(
        &mut self,
        target: &[Entry<N>],
        mut meter: impl FnMut(&N, &[Entry<N>]) -> Result<(), E>,
    ) -> Result<Vector<N>, E> {
        self.vector.load(target);
        if let Some(factors) = &self.factors {
            factors.solve(Side::Left, &mut self.vector, &mut self.spare, &mut meter)?;
        }
        for ((place, reciprocal), rest) in self.pivots.iter().zip(self.updates.iter()) {
            if *self.vector.get(*place) != N::default() {
                let amount = self.vector.get(*place).times(reciprocal);
                meter(&amount, rest)?;
                self.vector.subtract(&amount, rest);
                *self.vector.get_mut(*place) = amount;
            }
        }
        Ok(self.vector.take_entries())
    }

    /// Replaces the column at `place` with the one that `express` has turned into `column`.
    pub fn exchange(&mut self, place: usize, column: &[Entry<N>]) {
        self.pivots.push((place, entry_at(column, place).reciprocal()));
        self.updates.push(column.iter().filter(|entry| entry.0 as usize != place).cloned());
    }
}

impl Inverse<f64> {
    /// Returns the prices of the rows at which each column is charged its cost.
    pub fn prices(&mut self, costs: &[Entry<f64>]) -> Vector<f64> {
        self.vector.load(costs);
        for (update, &(place, reciprocal)) in self.pivots.iter().enumerate().rev() {
            let rest = self.updates.line(update).iter();
            let charged: f64 = rest.map(|&(at, entry)| entry * self.vector.get(at as usize)).sum();
            let cost = *self.vector.get(place);
            if charged != 0.0 || cost != 0.0 {
                *self.vector.get_mut(place) = (cost - charged) * reciprocal;
            }
        }
        if let Some(factors) = &self.factors {
            let Ok(()) =
                factors.solve(Side::Right, &mut self.vector, &mut self.spare, &mut unmetered);
        }
        self.vector.take_entries()
    }
}
