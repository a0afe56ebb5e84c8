//! Exact linear algebra over the integers.

mod bareiss;
mod dixon;
mod modular;
mod reconstruct;

use super::{Budget, Fractions, Integer, Matrix, Stop};
use modular::{FIRST_PRIME, Factors};

/// Up to this many unknowns, elimination is done before lifting has set itself up.
const SMALL: usize = 7;

/// A square matrix, prepared for solving several systems with it or with its transpose.
pub struct System {
    matrix: Matrix<Integer>,
    factors: Option<Factors>,
}

impl System {
    /// `matrix` must be invertible, as the one that `independent_part` picks out is.
    pub fn new(matrix: Matrix<Integer>, budget: &Budget) -> Result<Self, Stop> {
        let factors = (matrix.rows() > SMALL).then(|| Factors::of_invertible(&matrix, budget)).transpose()?;
        Ok(Self { matrix, factors })
    }

    /// The x with `A x = target`.
    pub fn solve(&self, target: &[Integer], budget: &Budget) -> Result<Fractions, Stop> {
        match &self.factors {
            Some(factors) => dixon::solve(|i, j| &self.matrix[(i, j)], factors, target, budget),
            None => bareiss::solve(|i, j| &self.matrix[(i, j)], target, budget),
        }
    }

    /// The y with `y A = target`.
    pub fn solve_transposed(&self, target: &[Integer], budget: &Budget) -> Result<Fractions, Stop> {
        match &self.factors {
            Some(factors) => dixon::solve(|i, j| &self.matrix[(j, i)], &factors.transposed(), target, budget),
            None => bareiss::solve(|i, j| &self.matrix[(j, i)], target, budget),
        }
    }
}

/// The rows and the columns of a square part of `matrix` that is certainly invertible. It is found
/// modulo a prime, so very rarely it is smaller than the rank.
pub fn independent_part(matrix: &Matrix<Integer>, budget: &Budget) -> Result<[Vec<usize>; 2], Stop> {
    Ok(Factors::new(matrix, FIRST_PRIME, budget)?.into_pivots())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_solves(matrix: &Matrix<Integer>, target: &[Integer]) {
        let budget = Budget::default();
        let system = System::new(matrix.clone(), &budget).unwrap();
        let right = system.solve(target, &budget).unwrap();
        let left = system.solve_transposed(target, &budget).unwrap();
        assert!(right.denominator > Integer::ZERO && left.denominator > Integer::ZERO);
        for (index, wanted) in target.iter().enumerate() {
            let row: Integer = matrix.row(index).iter().zip(&right.numerators).map(|(a, x)| a * x).sum();
            let column: Integer = matrix.column(index).zip(&left.numerators).map(|(a, y)| a * y).sum();
            assert_eq!((row, column), (wanted * &right.denominator, wanted * &left.denominator));
        }
    }

    #[test]
    fn solutions_satisfy_their_systems() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let (size, reach) = (random.usize(0..20), *random.choice(&[1, 100, i64::MAX]).unwrap());
            let shift = *random.choice(&[0, 0, 200]).unwrap();
            let mut draw = || Integer::from(random.i64(-reach..=reach)) << random.usize(0..=shift);
            let whole = Matrix::from_fn(size, size + 1, |_, _| draw());
            let [rows, columns] = independent_part(&whole, &Budget::default()).unwrap();
            let part = Matrix::from_fn(rows.len(), rows.len(), |i, j| whole[(rows[i], columns[j])].clone());
            assert_solves(&part, &rows.iter().map(|_| draw()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn long_rows_do_not_overflow_the_delayed_reductions() {
        let mut random = fastrand::Rng::with_seed(2);
        let matrix =
            Matrix::from_fn(300, 300, |_, _| Integer::from(1 - i64::from(FIRST_PRIME) + random.i64(0..9)));
        let target: Vec<Integer> = (0..300).map(|row| &matrix[(row, 0)] - &matrix[(row, 299)]).collect();
        let budget = Budget::default();
        let solution = System::new(matrix, &budget).unwrap().solve(&target, &budget).unwrap();
        assert_eq!([0, 1, 299].map(|index| solution.get(index)), [1i64, 0, -1].map(Into::into));
    }

    #[test]
    fn a_determinant_that_the_prime_divides_takes_another_prime() {
        let matrix =
            Matrix::from_fn(9, 9, |i, j| Integer::from(if i == j { FIRST_PRIME } else { u32::from(i < j) }));
        assert_solves(&matrix, &vec![Integer::ONE; 9]);
    }
}
