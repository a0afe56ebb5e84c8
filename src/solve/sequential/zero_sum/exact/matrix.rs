//! Matrix games, of which a sequential game may hold thousands, nearly all tiny.
//!
//! A saddle point takes one look at each cell. Any other tiny game takes a few pivots in integers,
//! on a tableau whose entries stay minors, by Bland's rule. The rest go to the general linear
//! program.

use crate::math::{Budget, Failure, Fractions, Integer, Matrix, Rational, sign_of};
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
    if gains.cells().len() > TINY_CELLS || gains.cells().iter().map(Rational::bits).sum::<usize>() > TINY_BITS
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
            let pure = |chosen, count| (0..count).map(|index| i64::from(index == chosen).into()).collect();
            let mixes = [pure(row, gains.rows()), pure(column, gains.columns())];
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
    let bounded = |row: &[Integer]| row.iter().map(|gain| gain - &offset).chain([Integer::ONE]).collect();
    let mut tableau: Vec<Vec<Integer>> = numerators.chunks(columns).map(bounded).collect();
    tableau.push((0..=columns).map(|column| Integer::from(-i8::from(column < columns))).collect());
    // The columns' weights come first among the variables, and then the rows' slacks.
    let mut nonbasic: Vec<usize> = (0..columns).collect();
    let mut basic: Vec<usize> = (columns..columns + rows).collect();
    let mut determinant = Integer::ONE;
    while let Some(column) =
        (0..columns).filter(|&at| sign_of(&tableau[rows][at]) < 0).min_by_key(|&at| nonbasic[at])
    {
        let cross = |a: usize, b: usize| &tableau[a][columns] * &tableau[b][column];
        let row = (0..rows)
            .filter(|&row| sign_of(&tableau[row][column]) > 0)
            .min_by(|&a, &b| cross(a, b).cmp(&cross(b, a)).then(basic[a].cmp(&basic[b])))
            .ok_or(Failure::Unverified("the bounds of a matrix game"))?;
        let mut pivot_row = std::mem::take(&mut tableau[row]);
        for cells in tableau.iter_mut().filter(|cells| !cells.is_empty()) {
            budget.check()?;
            let factor = std::mem::take(&mut cells[column]);
            for at in (0..=columns).filter(|&at| at != column) {
                cells[at] = (&cells[at] * &pivot_row[column] - &factor * &pivot_row[at]) / &determinant;
            }
            cells[column] = -factor;
        }
        std::mem::swap(&mut determinant, &mut pivot_row[column]);
        tableau[row] = pivot_row;
        std::mem::swap(&mut basic[row], &mut nonbasic[column]);
    }

    let total = &tableau[rows][columns];
    let share = |weight: &Integer| Rational::from_integers(weight.clone(), total.clone());
    let mut mixes = [Mix::zeros(rows), Mix::zeros(columns)];
    for (price, &variable) in tableau[rows].iter().zip(&nonbasic).filter(|&(_, &at)| at >= columns) {
        mixes[0][variable - columns] = share(price);
    }
    for (cells, &variable) in tableau.iter().zip(&basic).filter(|&(_, &at)| at < columns) {
        mixes[1][variable] = share(&cells[columns]);
    }
    Ok(Optimum { value: Rational::from_integers(determinant + offset * total, total * unit), mixes })
}
