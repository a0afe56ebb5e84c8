//! Exact linear algebra over the integers.

mod dense;
mod dixon;
mod fraction_free;
mod reconstruct;
mod residues;
pub mod sparse;

use super::{Budget, Fractions, Integer, Matrix, Stop};
use dense::{FIRST_PRIME, Factors};
pub use fraction_free::IntegerTableau;
use residues::Residue;
use sparse::{Lines, Scatter, SparseFactors, unmetered};

/// Up to this many unknowns, elimination is faster than p-adic lifting.
const SMALL: usize = 7;

/// The side of the matrix on which the unknowns stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// `A x = target`
    Right = 0,
    /// `x A = target`
    Left = 1,
}

/// A square matrix, prepared for solving several systems with it or with its transpose.
pub struct System(Form);

enum Form {
    Small(Matrix<Integer>),
    Dense(Matrix<Integer>, Factors),
    /// The matrix is kept both by rows and by columns.
    Sparse([Lines<Integer>; 2], Box<SparseFactors<Residue>>),
}

impl System {
    /// `matrix` must be invertible, as the one that `independent_part` picks out is.
    pub fn new(matrix: Matrix<Integer>, budget: &Budget) -> Result<Self, Stop> {
        if matrix.rows() <= SMALL {
            return Ok(Self(Form::Small(matrix)));
        }
        let factors = Factors::of_invertible(&matrix, budget)?;
        Ok(Self(Form::Dense(matrix, factors)))
    }

    /// The matrix must be invertible. It stays sparse if that pays.
    pub fn from_rows(rows: Lines<Integer>, budget: &Budget) -> Result<Self, Stop> {
        let size = rows.count();
        match residues::factors(&rows, size, budget)?.filter(|factors| factors.rank() == size) {
            Some(factors) => {
                let columns = rows.transposed(size);
                Ok(Self(Form::Sparse([rows, columns], Box::new(factors))))
            }
            None => Self::new(filled_in(&rows, size), budget),
        }
    }

    /// Returns the x with `A x = target`.
    pub fn solve(&self, target: &[Integer], budget: &Budget) -> Result<Fractions, Stop> {
        self.solve_on(Side::Right, target, budget)
    }

    /// Returns the y with `y A = target`.
    pub fn solve_transposed(&self, target: &[Integer], budget: &Budget) -> Result<Fractions, Stop> {
        self.solve_on(Side::Left, target, budget)
    }

    fn solve_on(&self, side: Side, target: &[Integer], budget: &Budget) -> Result<Fractions, Stop> {
        let size = target.len();
        let cell = move |i: usize, j: usize| if side == Side::Left { (j, i) } else { (i, j) };
        match &self.0 {
            Form::Small(matrix) => {
                let entry = |i, j: usize| {
                    j.checked_sub(1).map_or(&target[i], |j| &matrix[cell(i, j)]).clone()
                };
                fraction_free::solve(&Matrix::from_fn(size, size + 1, entry), budget)
            }
            Form::Dense(matrix, factors) => {
                let transposed = (side == Side::Left).then(|| factors.transposed());
                let factors = transposed.as_ref().unwrap_or(factors);
                dixon::solve(
                    |i| (0..size).map(move |j| (j as u32, &matrix[cell(i, j)])),
                    factors.prime,
                    #[inline(always)]
                    |digits| factors.solve(digits),
                    target,
                    budget,
                )
            }
            Form::Sparse(sides, factors) => {
                let [mut vector, mut spare] = [(); 2].map(|()| Scatter::zeros(size));
                let steps = factors.entries().count() / 2;
                let solve_modulo = |digits: &[u32]| {
                    // The lifting sees any stop at its next digit.
                    _ = budget.charge(steps);
                    digits
                        .iter()
                        .enumerate()
                        .for_each(|(index, &digit)| *vector.get_mut(index) = Residue(digit));
                    let Ok(()) = factors.solve(side, &mut vector, &mut spare, &mut unmetered);
                    let mut solution = vec![0; size];
                    vector.drain(|index, digit| solution[index] = digit.0);
                    solution
                };
                let row = |i| sides[side as usize].line(i).iter().map(|(j, entry)| (*j, entry));
                dixon::solve(row, FIRST_PRIME, solve_modulo, target, budget)
            }
        }
    }
}

/// Returns the rows and the columns of a square part that is certainly invertible. It is found
/// modulo a prime, so very rarely it is smaller than the rank.
pub fn independent_part(
    matrix: &Matrix<Integer>,
    budget: &Budget,
) -> Result<[Vec<usize>; 2], Stop> {
    Ok(Factors::new(matrix, FIRST_PRIME, budget)?.into_pivots())
}

/// Does the work of `independent_part` for a matrix that may be sparse.
pub fn independent_lines(
    rows: &Lines<Integer>,
    width: usize,
    budget: &Budget,
) -> Result<[Vec<usize>; 2], Stop> {
    match residues::factors(rows, width, budget)? {
        Some(factors) => Ok(factors.pivots()),
        None => independent_part(&filled_in(rows, width), budget),
    }
}

fn filled_in(rows: &Lines<Integer>, width: usize) -> Matrix<Integer> {
    let mut cells = vec![Integer::ZERO; rows.count() * width];
    for (row, entries) in rows.iter().enumerate() {
        entries
            .iter()
            .for_each(|(column, entry)| cells[row * width + *column as usize].clone_from(entry));
    }
    Matrix::new(rows.count(), width, cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_solves(matrix: &Matrix<Integer>, target: &[Integer]) {
        assert_solved_by(&System::new(matrix.clone(), &Budget::default()).unwrap(), matrix, target);
    }

    fn assert_solved_by(system: &System, matrix: &Matrix<Integer>, target: &[Integer]) {
        let budget = Budget::default();
        let right = system.solve(target, &budget).unwrap();
        let left = system.solve_transposed(target, &budget).unwrap();
        assert!(right.denominator > Integer::ZERO && left.denominator > Integer::ZERO);
        for (index, wanted) in target.iter().enumerate() {
            let row: Integer =
                matrix.row(index).iter().zip(&right.numerators).map(|(a, x)| a * x).sum();
            let column: Integer =
                matrix.column(index).zip(&left.numerators).map(|(a, y)| a * y).sum();
            assert_eq!((row, column), (wanted * &right.denominator, wanted * &left.denominator));
        }
    }

    #[test]
    fn solutions_satisfy_their_systems() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let size = random.usize(0..20);
            let reach = *random.choice(&[1, 100, i64::MAX]).unwrap();
            let shift = *random.choice(&[0, 0, 200]).unwrap();
            let mut draw = || Integer::from(random.i64(-reach..=reach)) << random.usize(0..=shift);
            let whole = Matrix::from_fn(size, size + 1, |_, _| draw());
            let [rows, columns] = independent_part(&whole, &Budget::default()).unwrap();
            let part = Matrix::from_fn(rows.len(), rows.len(), |i, j| {
                whole[(rows[i], columns[j])].clone()
            });
            assert_solves(&part, &rows.iter().map(|_| draw()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn sparse_matrices_have_the_rank_and_the_solutions_of_dense_ones() {
        let mut random = fastrand::Rng::with_seed(3);
        let budget = &Budget::default();
        let lines = |matrix: &Matrix<Integer>| -> Lines<Integer> {
            let entries = |row| {
                (0..).zip(matrix.row(row).iter().cloned()).filter(|(_, entry)| !entry.is_zero())
            };
            (0..matrix.rows()).map(entries).collect()
        };
        let mut kept_sparse = 0;
        for _ in 0..60 {
            let per_row = random.usize(1..6);
            let reach = *random.choice(&[1, 100, i64::MAX]).unwrap();
            let height = random.usize(40..120);
            let width = random.usize(40..120);
            let whole = Matrix::from_fn(height, width, |_, _| {
                Integer::from(if random.usize(..width) < per_row {
                    random.i64(-reach..=reach)
                } else {
                    0
                })
            });
            let [rows, columns] = independent_lines(&lines(&whole), width, budget).unwrap();
            assert_eq!(rows.len(), independent_part(&whole, budget).unwrap()[0].len());
            let part = Matrix::from_fn(rows.len(), rows.len(), |i, j| {
                whole[(rows[i], columns[j])].clone()
            });
            let system = System::from_rows(lines(&part), budget).unwrap();
            kept_sparse += usize::from(matches!(system.0, Form::Sparse(..)));
            let target: Vec<Integer> =
                rows.iter().map(|_| random.i64(-reach..=reach).into()).collect();
            assert_solved_by(&system, &part, &target);
        }
        assert!(kept_sparse > 30, "{kept_sparse}");
    }

    #[test]
    fn long_rows_do_not_overflow_the_delayed_reductions() {
        let mut random = fastrand::Rng::with_seed(2);
        let matrix = Matrix::from_fn(300, 300, |_, _| {
            Integer::from(1 - i64::from(FIRST_PRIME) + random.i64(0..9))
        });
        let target: Vec<Integer> =
            (0..300).map(|row| &matrix[(row, 0)] - &matrix[(row, 299)]).collect();
        let budget = Budget::default();
        let solution = System::new(matrix, &budget).unwrap().solve(&target, &budget).unwrap();
        assert_eq!([0, 1, 299].map(|index| solution.get(index)), [1i64, 0, -1].map(Into::into));
    }

    #[test]
    fn a_determinant_that_the_prime_divides_takes_another_prime() {
        let matrix = Matrix::from_fn(9, 9, |i, j| {
            Integer::from(if i == j { FIRST_PRIME } else { u32::from(i < j) })
        });
        assert_solves(&matrix, &vec![Integer::ONE; 9]);
    }
}
