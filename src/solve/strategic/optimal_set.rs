//! All the row player's optimal mixes in a zero-sum game, as a region to optimise over.
//!
//! They use only best responses, and hold the opponent's used moves at the value. Those equations
//! are solved once, which leaves a known optimum plus a few free directions: none in a game without
//! ties, and one for each clone. A question then costs a program in that many variables, not in the
//! moves.

use super::check::best_responses;
use super::programs::{only, optimum};
use super::zero_sum::Optimum;
use crate::math::linear::{System, independent_part};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::{Budget, Fractions, Integer, Matrix, Rational};
use crate::solve::Solved;
use itertools::Itertools;

static ZERO: Rational = Rational::ZERO;
static ONE: Rational = Rational::ONE;

pub struct OptimalSet<'a> {
    /// The rows that an optimal mix may use.
    rows: Vec<usize>,
    /// A mix is this plus a combination of the directions over its denominator.
    known: Fractions,
    directions: Vec<Fractions>,
    region: Program,
    budget: &'a Budget,
}

impl<'a> OptimalSet<'a> {
    pub fn new(view: &Matrix, known: &Optimum, budget: &'a Budget) -> Solved<Self> {
        let [rows, _] = best_responses(view, known, budget)?;
        let used = known.mixes[1].support().collect_vec();
        let directions = directions(view, &rows, &used, budget)?;
        let mut set = Self {
            known: Fractions::new(&Vec::from_iter(
                rows.iter().map(|&row| known.mixes[0][row].clone()),
            )),
            region: Program::new(directions.iter().map(|_| Domain::Free)),
            rows,
            directions,
            budget,
        };
        if set.directions.is_empty() {
            return Ok(set);
        }
        // The equations are stated again, in case the independent part fell short of the rank.
        set.constrain(|_| &ONE, Relation::Equal, &ONE);
        for row in set.rows.clone() {
            set.constrain(
                |other| if other == row { &ONE } else { &ZERO },
                Relation::AtLeast,
                &ZERO,
            );
        }
        for column in 0..view.columns() {
            budget.check()?;
            let relation =
                if known.mixes[1][column].is_zero() { Relation::AtLeast } else { Relation::Equal };
            set.constrain(|row| &view[(row, column)], relation, &known.value);
        }
        Ok(set)
    }

    /// How a linear function of the mix changes along each direction.
    fn slopes<'w>(&self, weight: impl Fn(usize) -> &'w Rational) -> Vec<Rational> {
        self.directions
            .iter()
            .map(|direction| direction.scaled_dot(|place| weight(self.rows[place])))
            .collect()
    }

    fn constrain<'w>(
        &mut self,
        weight: impl Fn(usize) -> &'w Rational,
        relation: Relation,
        bound: &Rational,
    ) {
        let slopes = self.slopes(&weight);
        if !slopes.iter().all(Rational::is_zero) {
            let room =
                self.known.scale(bound) - self.known.scaled_dot(|place| weight(self.rows[place]));
            self.region.constrain(slopes.into_iter().enumerate(), relation, room);
        }
    }

    /// The greatest that the shares, times a weight for each row, can add up to.
    pub fn greatest<'w>(&mut self, weight: impl Fn(usize) -> &'w Rational) -> Solved<Rational> {
        self.budget.check()?;
        let slopes = self.slopes(&weight);
        let at_known = self.known.scaled_dot(|place| weight(self.rows[place]));
        let gain = if slopes.iter().all(Rational::is_zero) {
            Rational::ZERO
        } else {
            optimum(&mut self.region, &slopes, self.budget)?.value
        };
        Ok((at_known + gain) / Rational::from(self.known.denominator.clone()))
    }

    /// The least and the greatest share of a row.
    pub fn range(&mut self, row: usize) -> Solved<(Rational, Rational)> {
        let mut extreme =
            |sign: &Rational| self.greatest(|other| if other == row { sign } else { &ZERO });
        Ok((-extreme(&-Rational::ONE)?, extreme(&ONE)?))
    }
}

/// Whole-number changes to the shares of `rows` that span all those which keep their total, and
/// their payoff against each of `columns`.
fn directions(
    view: &Matrix,
    rows: &[usize],
    columns: &[usize],
    budget: &Budget,
) -> Solved<Vec<Fractions>> {
    let mut cells = vec![Integer::ONE; rows.len()];
    for &column in columns {
        budget.check()?;
        cells.extend(
            Fractions::new(&Vec::from_iter(rows.iter().map(|&row| view[(row, column)].clone())))
                .numerators,
        );
    }
    let equations = Matrix::new(columns.len() + 1, rows.len(), cells);
    let [kept, bound] = independent_part(&equations, budget)?;
    if bound.len() == rows.len() {
        return Ok(Vec::new());
    }
    let square = Matrix::from_fn(kept.len(), bound.len(), |equation, place| {
        equations[(kept[equation], bound[place])].clone()
    });
    let system = System::new(square, budget)?;
    let direction = |free: usize| {
        let target = Vec::from_iter(kept.iter().map(|&equation| -&equations[(equation, free)]));
        let solved = system.solve(&target, budget)?.to_rationals();
        let mut changes = only(free, Rational::ONE, rows.len());
        bound.iter().zip(solved).for_each(|(&place, change)| changes[place] = change);

        Ok(Fractions { denominator: Integer::ONE, ..Fractions::new(&changes) })
    };
    (0..rows.len()).filter(|place| !bound.contains(place)).map(direction).collect()
}
