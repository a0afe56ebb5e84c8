//! Matrix games, of which a sequential game may hold thousands, nearly all tiny.
//!
//! A saddle point takes one look at each cell. Any other tiny game takes a few pivots in integers,
//! on a tableau whose entries stay minors, by Bland's rule. The rest go to the general linear
//! program.

use std::cmp::Ordering;

use crate::math::polytope::Dictionary;
use crate::math::{Budget, Failure, Fractions, Integer, Matrix, Rational};
use crate::model::mix::Mix;
use crate::solve::Solved;
use crate::solve::strategic::zero_sum::{self, Optimum, is_symmetric};

const TINY_CELLS: usize = 49;
/// This bounds the bits of all cells together. On longer numbers, letting floats find the pivots is
/// worth its overhead.
const TINY_BITS: usize = 1000;

/// The rows maximise. In a symmetric game, both players get the same mix.
pub fn solve(gains: &Matrix, budget: &Budget) -> Solved<Optimum> {
    if let Some(found) = saddle_point(gains, budget)? {
        return Ok(found);
    }
    if gains.cells().len() > TINY_CELLS
        || gains.cells().iter().map(Rational::bits).sum::<usize>() > TINY_BITS
    {
        return Ok(zero_sum::solve(gains, budget)?.into_inner());
    }
    let mut found = by_pivoting(gains, budget)?;
    if is_symmetric(gains) {
        found.mixes[1] = found.mixes[0].clone();
    }
    Ok(found)
}

/// Takes the first maximin row and the first minimax column, if they guarantee the same.
fn saddle_point(gains: &Matrix, budget: &Budget) -> Solved<Option<Optimum>> {
    let (mut row, mut floor) = (0, None);
    for candidate in 0..gains.rows() {
        budget.check()?;
        let least = gains.row(candidate).iter().min();
        if least > floor {
            (row, floor) = (candidate, least);
        }
    }
    for column in (0..gains.columns()).filter(|&column| Some(&gains[(row, column)]) == floor) {
        budget.check()?;
        let value = &gains[(row, column)];
        if gains.column(column).all(|gain| gain <= value) {
            let mixes = [Mix::pure(row, gains.rows()), Mix::pure(column, gains.columns())];
            return Ok(Some(Optimum { value: value.clone(), mixes }));
        }
    }
    Ok(None)
}

/// Makes the gains positive, and maximises the total of the columns' weights while no row earns
/// above 1.
fn by_pivoting(gains: &Matrix, budget: &Budget) -> Solved<Optimum> {
    let (rows, columns) = (gains.rows(), gains.columns());
    let Fractions { numerators, denominator: unit } = Fractions::new(gains.cells());
    let offset = numerators.iter().min().map_or(Integer::ZERO, |least| least - Integer::ONE);
    // The last row is the objective. The variables are the columns' weights and then the slacks.
    let constraints =
        Matrix::from_fn(rows + 1, columns + 1, |row, column| match column.checked_sub(1) {
            None => u8::from(row < rows).into(),
            Some(_) if row == rows => Integer::NEG_ONE,
            Some(column) => &numerators[row * columns + column] - &offset,
        });
    let mut tableau = Dictionary::at_origin(&constraints);
    while let Some(column) = tableau.lowest_column(rows, Ordering::Less) {
        let row = tableau.blocking_rows(column).into_iter().min_by_key(|&row| tableau.basic()[row]);
        tableau.pivot(
            row.ok_or(Failure::Unverified("the bounds of a matrix game"))?,
            column,
            budget,
        )?;
    }

    let total = tableau.value(rows);
    let mut mixes = [Mix::zeros(rows), Mix::zeros(columns)];
    let share = |weight| Rational::from_integers(weight, total.clone());
    for (column, &variable) in
        tableau.nonbasic().iter().enumerate().filter(|&(_, &at)| at >= columns)
    {
        mixes[0][variable - columns] = share(tableau.rate(rows, column));
    }
    for (row, &variable) in tableau.basic().iter().enumerate().filter(|&(_, &at)| at < columns) {
        mixes[1][variable] = share(tableau.value(row));
    }
    let value = Rational::from_integers(tableau.denominator() + offset * &total, total * unit);
    Ok(Optimum { value, mixes })
}
