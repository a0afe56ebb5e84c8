//! Fraction-free elimination (Bareiss, 1968): every entry stays a minor, so every division is exact.
//!
//! The matrix must be invertible. It takes n^3 / 3 steps on numbers as long as the determinant.

use crate::math::{Budget, Fractions, Integer, Stop};

pub fn solve<'a>(
    entry: impl Fn(usize, usize) -> &'a Integer,
    target: &[Integer],
    budget: &Budget,
) -> Result<Fractions, Stop> {
    let size = target.len();
    let augmented = |row: usize| {
        (0..size).map(|column| entry(row, column).clone()).chain([target[row].clone()]).collect()
    };
    let mut rows: Vec<Vec<Integer>> = (0..size).map(augmented).collect();
    let mut determinant = Integer::ONE;
    for step in 0..size {
        let found = (step..size).find(|&row| !rows[row][step].is_zero());
        rows.swap(step, found.expect("an invertible matrix"));
        let (done, below) = rows.split_at_mut(step + 1);
        let pivot = &done[step];
        for row in below {
            budget.check()?;
            for column in step + 1..=size {
                row[column] = (&row[column] * &pivot[step] - &row[step] * &pivot[column]) / &determinant;
            }
        }
        determinant = pivot[step].clone();
    }
    let denominator = if determinant < Integer::ZERO { -determinant } else { determinant };
    let mut numerators = vec![Integer::ZERO; size];
    for (step, row) in rows.iter().enumerate().rev() {
        let known: Integer = (step + 1..size).map(|column| &row[column] * &numerators[column]).sum();
        numerators[step] = (&row[size] * &denominator - known) / &row[step];
    }
    Ok(Fractions { numerators, denominator })
}
