//! The exact solution at the end of a guided path. The floats say only which unknowns and slacks
//! are 0.

use super::path::End;
use super::problem::Problem;
use super::shadow::Shadow;
use crate::math::linear::sparse::Scalar;
use crate::math::linear::{System, independent_part};
use crate::math::{Budget, Integer, Matrix, Rational, over_common_denominator};
use crate::solve::Solved;

/// Returns the unknowns, or `None` if the floats misled.
pub fn solve(
    problem: &Problem,
    end: &End<Shadow>,
    budget: &Budget,
) -> Solved<Option<Vec<Rational>>> {
    let pairs = 0..problem.slacks.len();
    let used: Vec<usize> =
        pairs.clone().filter(|&pair| !end.unknowns[pair].is_negligible()).collect();
    let mut columns = vec![None; pairs.len()];
    used.iter().enumerate().for_each(|(column, &pair)| columns[pair] = Some(column));

    let mut cells = Vec::new();
    let mut targets = Vec::new();
    let mut memory = budget.allowance(super::TABLEAU);
    for slack in pairs
        .clone()
        .filter(|&pair| end.slacks[pair].is_negligible())
        .map(|pair| &problem.slacks[pair])
    {
        budget.check()?;
        let terms = slack
            .terms
            .iter()
            .filter_map(|(pair, coefficient)| Some((columns[*pair]?, coefficient.clone())));
        let (places, mut numbers): (Vec<usize>, Vec<Rational>) = terms.unzip();
        if places.is_empty() {
            continue;
        }
        numbers.push(-(&slack.constant + &slack.drift));
        let (mut wholes, _) = over_common_denominator(&numbers);
        targets.extend(wholes.pop());
        // The square part is a second copy.
        memory.hold(2 * used.len() * size_of::<Integer>())?;
        let start = cells.len();
        cells.resize(start + used.len(), Integer::ZERO);
        places.into_iter().zip(wholes).for_each(|(place, whole)| cells[start + place] = whole);
    }
    let equations = Matrix::new(targets.len(), used.len(), cells);
    let [rows, columns] = independent_part(&equations, budget)?;
    let square = Matrix::from_fn(rows.len(), rows.len(), |row, column| {
        equations[(rows[row], columns[column])].clone()
    });
    drop(equations);
    let targets: Vec<Integer> = rows.iter().map(|&row| targets[row].clone()).collect();
    let solution = System::new(square, budget)?.solve(&targets, budget)?;

    let mut unknowns = vec![Rational::ZERO; pairs.len()];
    for (index, &column) in columns.iter().enumerate() {
        budget.check()?;
        unknowns[used[column]] = solution.get(index);
    }
    for (unknown, slack) in unknowns.iter().zip(&problem.slacks) {
        budget.check()?;
        let slack = slack.value(&unknowns);
        if !unknown.min(&slack).is_zero() {
            return Ok(None);
        }
    }
    Ok(Some(unknowns))
}
