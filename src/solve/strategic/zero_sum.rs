//! Two-player zero-sum games, in which the rows maximise. Each player needs a move.
//!
//! One linear program gives the value and the row player's mix, and its duals the column player's.
//! A mix is the only optimal one when no direction leads from it into the set of optimal mixes. In
//! a game without ties a rank test shows that; otherwise it takes a program over those directions.

use super::check::best_responses;
use super::programs::{add_up_to_one, centred, only, optimum};
use crate::math::linear::independent_part;
use crate::math::lp::{Domain, Outcome, Program, Relation};
use crate::math::{Budget, Fractions, Matrix, Rational};
use crate::model::mix::Mix;
use crate::solve::{Checked, Solved};
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    pub value: Rational,
    pub mixes: [Mix; 2],
}

/// In a symmetric game, both players get the same mix.
pub fn solve(gains: &Matrix, budget: &Budget) -> Solved<Checked<Optimum>> {
    let (rows, columns) = (gains.rows(), gains.columns());
    let (shifted, offset) = centred(gains);
    let mut program =
        Program::new(std::iter::repeat_n(Domain::NonNegative, rows).chain([Domain::Free]));
    for column in 0..columns {
        budget.check()?;
        let losses = shifted.column(column).map(|gain| -gain);
        program.constrain(
            losses.chain([Rational::ONE]).enumerate(),
            Relation::AtMost,
            Rational::ZERO,
        );
    }
    add_up_to_one(&mut program, rows);
    let solution = optimum(&mut program, &only(rows, Rational::ONE, rows + 1), budget)?;

    // Reducing long fractions is slow enough to need a check of the budget.
    let reduced = |shares: &Fractions, count: usize| -> Solved<Mix> {
        (0..count).map(|index| Ok(budget.check().map(|()| shares.get(index))?)).collect()
    };
    let first = reduced(&solution.primal, rows)?;
    let second =
        if is_symmetric(gains) { first.clone() } else { reduced(&solution.duals, columns)? };
    let found = Optimum { value: solution.value + offset, mixes: [first, second] };
    Checked::new(found, gains, budget)
}

pub fn is_symmetric(gains: &Matrix) -> bool {
    let total = |row: usize, column: usize| &gains[(row, column)] + &gains[(column, row)];
    let constant = total(0, 0);
    gains.rows() == gains.columns()
        && (0..gains.rows()).all(|row| (0..=row).all(|column| total(row, column) == constant))
}

/// The first player's gain when `player` plays `own` against `other`.
fn gain(gains: &Matrix, player: usize, own: usize, other: usize) -> &Rational {
    &gains[if player == 0 { (own, other) } else { (other, own) }]
}

/// Whether each player's optimal mix is the only one.
pub fn is_unique(gains: &Matrix, optimum: &Optimum, budget: &Budget) -> Solved<[bool; 2]> {
    let replies = best_responses(gains, optimum, budget)?;
    let face = Face { gains, mixes: &optimum.mixes, replies, budget };
    Ok([face.is_point(0)?, face.is_point(1)?])
}

/// The optimal mixes near a known optimum. They use only best responses, and keep the opponent's
/// used moves at the value exactly.
struct Face<'a> {
    gains: &'a Matrix,
    mixes: &'a [Mix; 2],
    replies: [Vec<usize>; 2],
    budget: &'a Budget,
}

impl Face<'_> {
    /// Whether `player` has one optimal mix.
    fn is_point(&self, player: usize) -> Solved<bool> {
        let own = &self.replies[player];
        let opposing = &self.replies[1 - player];
        let used = |player: usize| self.mixes[player].support().collect_vec();
        if self.undetermined(player, own, &used(1 - player))?.is_empty() {
            return Ok(true);
        }

        // The variables are the changes in the shares of the best responses.
        let domain = |&choice: &usize| {
            if self.mixes[player].uses(choice) { Domain::Free } else { Domain::NonNegative }
        };
        let mut directions = Program::new(own.iter().map(domain));
        directions.constrain(
            (0..own.len()).map(|place| (place, Rational::ONE)),
            Relation::Equal,
            Rational::ZERO,
        );
        let mut loosening: Vec<Rational> = own
            .iter()
            .map(|&choice| Rational::whole((!self.mixes[player].uses(choice)).into()))
            .collect();
        for &other in opposing {
            self.budget.check()?;
            // The changes add up to zero, so a payoff common to the whole row can be left out.
            let common = gain(self.gains, player, own[0], other);
            let sign = Rational::whole(if player == 0 { 1 } else { -1 });
            let effects: Vec<Rational> = own
                .iter()
                .map(|&choice| (gain(self.gains, player, choice, other) - common) * &sign)
                .collect();
            let mut relation = Relation::Equal;
            if !self.mixes[1 - player].uses(other) {
                relation = Relation::AtLeast;
                loosening.iter_mut().zip(&effects).for_each(|(total, effect)| *total += effect);
            }
            directions.constrain(effects.into_iter().enumerate(), relation, Rational::ZERO);
        }
        let mut can_raise = |objective: &[Rational]| -> Solved<bool> {
            Ok(matches!(directions.maximise(objective, self.budget)?, Outcome::Unbounded))
        };
        if can_raise(&loosening)? {
            return Ok(false);
        }
        // No inequality can come loose, so any direction left works both ways and moves one of
        // these.
        for choice in self.undetermined(player, &used(player), opposing)? {
            let place = own.partition_point(|&earlier| earlier < choice);
            if can_raise(&only(place, Rational::ONE, own.len()))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Finds the moves of `own` whose shares may be free. Once they are fixed, the payoffs against
    /// `opposing` and the total of 1 certainly fix the rest.
    fn undetermined(&self, player: usize, own: &[usize], opposing: &[usize]) -> Solved<Vec<usize>> {
        let mut cells = Vec::with_capacity(own.len() * (opposing.len() + 1));
        for &choice in own {
            self.budget.check()?;
            let payoffs =
                opposing.iter().map(|&other| gain(self.gains, player, choice, other).clone());
            cells.extend(
                Fractions::new(&payoffs.chain([Rational::ONE]).collect::<Vec<_>>()).numerators,
            );
        }
        let [independent, _] =
            independent_part(&Matrix::new(own.len(), opposing.len() + 1, cells), self.budget)?;
        Ok((0..own.len())
            .filter(|place| independent.binary_search(place).is_err())
            .map(|place| own[place])
            .collect())
    }
}
