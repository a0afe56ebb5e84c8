//! The simplex method on a zero-sum game, tableau by tableau, as it is done by hand.
//!
//! With all payoffs A made positive, it maximises the sum of y subject to A y ≤ 1, from the basis
//! of slacks. The most negative cost enters, and the first of the least ratios leaves. While the
//! objective stalls Bland's rule is used instead, so it cannot cycle. Each pivot takes time in
//! proportion to the tableau, and every tableau is kept, so it suits small games.

use crate::math::{Budget, Matrix, Rational};
use crate::model::mix::Mix;
use crate::solve::Solved;

pub struct Tableau {
    /// The columns are the y, the slacks and the right side. The last row is the objective's.
    pub cells: Matrix,
    /// The variable that is basic in each row.
    pub basis: Vec<usize>,
    /// The row and column to pivot on, unless this is the last tableau.
    pub pivot: Option<[usize; 2]>,
    pub is_stalled: bool,
}

pub struct Simplex {
    /// What was added to every payoff.
    pub shift: Rational,
    pub tableaux: Vec<Tableau>,
    /// The row player's variables and the column player's. Each list adds up to `optimum`.
    pub solutions: [Vec<Rational>; 2],
    pub optimum: Rational,
}

impl Tableau {
    pub fn right_side(&self, row: usize) -> &Rational {
        &self.cells[(row, self.cells.columns() - 1)]
    }

    pub fn ratio(&self, row: usize, column: usize) -> Option<Rational> {
        let entry = &self.cells[(row, column)];
        entry.is_positive().then(|| self.right_side(row) / entry)
    }

    fn next_pivot(&self) -> Option<[usize; 2]> {
        let costs = self.cells.row(self.basis.len());
        let mut negative = (0..costs.len() - 1).filter(|&column| costs[column].is_negative());
        let column =
            if self.is_stalled { negative.next() } else { negative.min_by_key(|&at| &costs[at]) }?;
        let order = |row: usize| if self.is_stalled { self.basis[row] } else { row };
        let ratios = (0..self.basis.len())
            .filter_map(|row| Some((self.ratio(row, column)?, order(row), row)));
        Some([ratios.min().expect("positive payoffs bound the program").2, column])
    }
}

impl Simplex {
    pub fn value(&self) -> Rational {
        self.optimum.recip() - &self.shift
    }

    /// The mix of a player whose variables stand for the moves `kept`, out of `moves`.
    pub fn mix(&self, player: usize, kept: &[usize], moves: usize) -> Mix {
        let shares = self.solutions[player].iter().map(|variable| variable / &self.optimum);
        Mix::sparse(moves, kept.iter().copied().zip(shares))
    }
}

pub fn simplex(gains: &Matrix, budget: &Budget) -> Solved<Simplex> {
    let (rows, columns) = (gains.rows(), gains.columns());
    let least = gains.cells().iter().min().cloned().unwrap_or_default();
    let shift = if least.is_positive() { Rational::ZERO } else { (-least).floor() + Rational::ONE };
    let cell = |row: usize, column: usize| match (row < rows, column < columns) {
        (true, true) => &gains[(row, column)] + &shift,
        (true, false) => {
            Rational::whole((column == columns + row || column == columns + rows).into())
        }
        (false, is_variable) => Rational::whole(-i64::from(is_variable)),
    };
    let mut last = Tableau {
        cells: Matrix::from_fn(rows + 1, columns + rows + 1, cell),
        basis: (columns..columns + rows).collect(),
        pivot: None,
        is_stalled: false,
    };
    let mut tableaux = Vec::new();
    while let Some([row, column]) = last.next_pivot() {
        last.pivot = Some([row, column]);
        let mut basis = last.basis.clone();
        basis[row] = column;
        let cells = last.cells.pivoted(row, column, budget)?;
        let next =
            Tableau { cells, basis, pivot: None, is_stalled: last.right_side(row).is_zero() };
        tableaux.push(std::mem::replace(&mut last, next));
    }
    let basic = |variable| match last.basis.iter().position(|&own| own == variable) {
        Some(row) => last.right_side(row).clone(),
        None => Rational::ZERO,
    };
    let duals = last.cells.row(rows)[columns..columns + rows].to_vec();
    let solutions = [duals, (0..columns).map(basic).collect()];
    let optimum = last.right_side(rows).clone();
    tableaux.push(last);
    Ok(Simplex { shift, tableaux, solutions, optimum })
}
