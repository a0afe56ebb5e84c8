//! What the solvers that rest on linear programming share.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::math::lp::{Domain, Outcome, Program, Relation, Solution};
use crate::math::{Budget, Failure, Matrix, Rational};
use crate::solve::Solved;

/// Makes the first `count` variables add up to 1.
pub fn add_up_to_one(program: &mut Program, count: usize) {
    program.constrain(
        (0..count).map(|share| (share, Rational::ONE)),
        Relation::Equal,
        Rational::ONE,
    );
}

/// The mixes of `moves` moves that earn at least `floor` by each list of payoffs.
pub fn mixes_earning(
    moves: usize,
    floor: &Rational,
    lists: impl Iterator<Item = impl Iterator<Item = Rational>>,
    budget: &Budget,
) -> Solved<Program> {
    let mut program = Program::new(vec![Domain::NonNegative; moves]);
    add_up_to_one(&mut program, moves);
    for payoffs in lists {
        budget.check()?;
        program.constrain(payoffs.enumerate(), Relation::AtLeast, floor.clone());
    }
    Ok(program)
}

/// The mixes of the rows that lose in no column of `leads`, and what each row gains in all.
pub fn never_losing(leads: &Matrix, budget: &Budget) -> Solved<(Program, Vec<Rational>)> {
    let columns = (0..leads.columns()).map(|column| leads.column(column).cloned());
    let region = mixes_earning(leads.rows(), &Rational::ZERO, columns, budget)?;
    Ok((region, (0..leads.rows()).map(|row| leads.row(row).iter().sum()).collect()))
}

/// The optimum over a bounded region, or `None` where it is empty.
pub fn optimum_if_any(
    program: &mut Program,
    objective: &[Rational],
    budget: &Budget,
) -> Solved<Option<Solution>> {
    match program.maximise(objective, budget)? {
        Outcome::Optimal(solution) => Ok(Some(solution)),
        Outcome::Infeasible => Ok(None),
        Outcome::Unbounded => Err(Failure::Unverified("the bounds of a linear program")),
    }
}

/// The optimum of a program that theory says has one.
pub fn optimum(program: &mut Program, objective: &[Rational], budget: &Budget) -> Solved<Solution> {
    optimum_if_any(program, objective, budget)?
        .ok_or(Failure::Unverified("the feasibility of a linear program"))
}

/// A list of `count` numbers, all zero but for `value` at `index`.
pub fn only(index: usize, value: Rational, count: usize) -> Vec<Rational> {
    let mut numbers = vec![Rational::ZERO; count];
    numbers[index] = value;
    numbers
}

/// The payoffs less an offset, and that offset. It is zero unless they all lie close to one large
/// number, where floats could not tell them apart.
pub fn centred(payoffs: &Matrix) -> (Cow<'_, Matrix>, Rational) {
    let offset = &payoffs.cells()[0];
    let reach = offset.abs() / Rational::whole(16);
    let near = offset - &reach..offset + &reach;
    if payoffs.cells().iter().all(|payoff| near.contains(payoff)) {
        (Cow::Owned(payoffs.map(|payoff| payoff - offset)), offset.clone())
    } else {
        (Cow::Borrowed(payoffs), Rational::ZERO)
    }
}
