//! One step of Newton's method: an exact linear program over the changes, with slopes from
//! differences.
//!
//! In falling order of weight it removes the violation of the equilibrium conditions, the gap from
//! the goal, near ties, and change itself, so most numbers stay as round as they were.

use super::newton::Guess;
use super::{Search, tenth};
use crate::math::decimal::{magnitude, power_of_ten};
use crate::math::lp::{Domain, Program, Relation};
use crate::math::simplest::shortest_decimal;
use crate::math::{Failure, Fractions, Matrix, Rational, bit_length};
use crate::solve::strategic::programs::optimum_if_any;

/// Numbers longer than this make an exact program slow.
pub(super) const SHORT_BITS: usize = 64;

// The first variables of the program. A rise and a fall for each unknown follow.
const VALUE: usize = 0;
const VIOLATION: usize = 1;
const GAP: usize = 2;
/// How far unused moves stay from a tie, and used ones from a share of 0.
const MARGIN: usize = 3;
const FIRST_CHANGE: usize = 4;

/// These weigh the first variables in the objective, where moving a parameter across its range
/// costs 1.
const WEIGHTS: [i64; FIRST_CHANGE] = [0, -100_000_000_000, -100_000_000, 100_000];
/// It costs this many times more to move a share than a parameter, and again to move a round
/// number.
const RELUCTANCE: i64 = 30;
/// The margin is at least 10^-7, and earns nothing beyond 10^-2.
const MARGIN_PLACES: [usize; 2] = [7, 2];
/// A rounded program is this many decimal places finer than the last step.
const PROGRAM_PLACES: usize = 7;
/// A parameter's width is taken to be at least 10^-300, so that it can be divided by.
const NARROWEST_PLACES: usize = 300;

pub(super) struct Step {
    pub changes: Vec<Rational>,
    /// The size is the largest change, with a parameter's counted as a share of its width.
    pub size: Rational,
    /// Whether it would meet the goal if the game were linear.
    pub would_meet: bool,
}

/// The game near a point.
struct Tangent {
    gains: Matrix,
    slopes: Vec<Matrix>,
    /// The scale is a round number near the largest payoff.
    scale: Rational,
    /// The share of `scale` to which the program is rounded, where a step cannot be exact anyway.
    precision: Option<Rational>,
}

impl Tangent {
    /// Shortens a number that will be multiplied by up to `unit`.
    fn trimmed(&self, number: Rational, unit: &Rational) -> Rational {
        let Some(precision) = self.precision.as_ref().filter(|_| !unit.is_zero()) else {
            return number;
        };
        let grain = power_of_ten(magnitude(&(&self.scale * precision / unit)));
        (number / &grain).round() * grain
    }
}

/// The variable for an unknown's rise. The next one is for its fall.
fn rise_of(unknown: usize) -> usize {
    FIRST_CHANGE + 2 * unknown
}

/// The terms for `slope` times the change in an unknown.
fn change(unknown: usize, slope: Rational) -> [(usize, Rational); 2] {
    [(rise_of(unknown) + 1, -&slope), (rise_of(unknown), slope)]
}

impl<E: From<Failure>> Search<'_, E> {
    /// The game's change for a unit of each parameter, measured over about `share` of its width.
    fn slopes(
        &mut self,
        point: &[Rational],
        gains: &Matrix,
        share: &Rational,
    ) -> Result<Vec<Matrix>, E> {
        let share =
            shortest_decimal(&(share / Rational::whole(16)), &(share / Rational::whole(4)), share);
        let slope = |parameter: usize| {
            let [low, high] = self.goal.around(parameter, &point[parameter], &share);
            let mut probe = point.to_vec();
            probe[parameter] =
                if &high - &point[parameter] >= &point[parameter] - &low { high } else { low };
            let run = &probe[parameter] - &point[parameter];
            let there = (self.family)(&probe)?;
            let rise = |row, column| &there[(row, column)] - &gains[(row, column)];
            Ok(Matrix::from_fn(gains.rows(), gains.columns(), |row, column| {
                if run.is_zero() { Rational::ZERO } else { rise(row, column) / &run }
            }))
        };
        (0..point.len()).map(slope).collect()
    }

    /// No parameter moves by more than `reach` of its width.
    pub(super) fn step(
        &mut self,
        guess: &Guess,
        reach: &Rational,
        last_size: &Rational,
    ) -> Result<Option<Step>, E> {
        let gains = (self.family)(guess.point())?;
        let slopes = self.slopes(guess.point(), &gains, last_size)?;
        let largest = gains.cells().iter().map(Rational::abs).max();
        let largest = largest.filter(Rational::is_positive).unwrap_or(Rational::ONE);
        let scale = shortest_decimal(&largest, &(&largest * Rational::whole(2)), &largest);
        let is_long = bit_length(&Fractions::new(gains.cells()).denominator) > SHORT_BITS;
        let precision = (is_long && !self.is_affine).then(|| last_size * tenth(PROGRAM_PLACES));
        let tangent = Tangent { gains, slopes, scale, precision };
        let variables = FIRST_CHANGE + 2 * guess.unknowns.len();
        let mut program =
            Program::new((0..variables).map(|variable| {
                if variable == VALUE { Domain::Free } else { Domain::NonNegative }
            }));
        for player in 0..if self.is_symmetric { 1 } else { 2 } {
            self.add_replies(&mut program, guess, player, &tangent);
            self.add_shares(&mut program, guess, player);
        }
        let mut limit = |variable, relation, bound| {
            program.constrain([(variable, Rational::ONE)], relation, bound)
        };
        let [least, most] = MARGIN_PLACES.map(tenth);
        limit(MARGIN, Relation::AtLeast, least.clone());
        limit(MARGIN, Relation::AtMost, if guess.moved.is_some() { least } else { most });
        let unit = |unknown: usize| {
            if unknown < guess.parameters {
                self.goal.width(unknown).max(tenth(NARROWEST_PLACES))
            } else {
                Rational::ONE
            }
        };
        let mut objective = Vec::from(WEIGHTS.map(Rational::whole));
        for (unknown, value) in guess.unknowns.iter().enumerate() {
            let is_settled = guess.moved.as_ref().is_some_and(|moved| !moved[unknown]);
            let mut cost = if is_settled { RELUCTANCE } else { 1 };
            if unknown < guess.parameters {
                let [low, high] = self.goal.around(unknown, value, reach);
                limit(rise_of(unknown), Relation::AtMost, high - value);
                limit(rise_of(unknown) + 1, Relation::AtMost, value - low);
            } else {
                cost *= RELUCTANCE;
            }
            objective.extend(std::iter::repeat_n(Rational::whole(-cost) / unit(unknown), 2));
        }
        let Some(solution) = optimum_if_any(&mut program, &objective, self.budget)? else {
            return Ok(None);
        };
        let found = solution.primal.to_rationals();
        let changes =
            Vec::from_iter(found[FIRST_CHANGE..].chunks(2).map(|pair| &pair[0] - &pair[1]));
        let sizes =
            changes.iter().enumerate().map(|(unknown, change)| change.abs() / unit(unknown));
        let size = sizes.max().unwrap_or_default();
        Ok(Some(Step {
            changes,
            size,
            would_meet: found[VIOLATION].is_zero() && found[GAP].is_zero(),
        }))
    }

    /// Against the other's mix, the player's used moves earn the value and the rest do worse.
    /// If all are to be viable, they do worse by no more than the gap.
    fn add_replies(&self, program: &mut Program, guess: &Guess, player: usize, tangent: &Tangent) {
        let Tangent { gains, slopes, scale, precision } = tangent;
        let opposing = guess.shares(if self.is_symmetric { 0 } else { 1 - player });
        let sign = Rational::whole(if player == 0 { 1 } else { -1 });
        for own in 0..[gains.rows(), gains.columns()][player] {
            let cell = |matrix: &Matrix, other: usize| {
                &matrix[if player == 0 { (own, other) } else { (other, own) }] * &sign
            };
            let against = |matrix: &Matrix| {
                opposing
                    .clone()
                    .map(|(other, unknown)| cell(matrix, other) * &guess.unknowns[unknown])
                    .sum::<Rational>()
            };
            let mut terms = vec![(VALUE, -&sign)];
            terms.extend(slopes.iter().enumerate().flat_map(|(parameter, slope)| {
                change(parameter, tangent.trimmed(against(slope), &self.goal.width(parameter)))
            }));
            terms.extend(opposing.clone().flat_map(|(other, unknown)| {
                change(unknown, tangent.trimmed(cell(gains, other), &Rational::ONE))
            }));
            // What is left to remove is about the square of the last step, so it needs twice the
            // digits.
            let finer = precision.as_ref().map_or(Rational::ONE, Rational::recip);
            let bound = tangent.trimmed(-against(gains), &finer);
            let with = |violation| terms.iter().cloned().chain([(VIOLATION, violation)]);
            if guess.used[player].contains(&own) {
                program.constrain(with(-scale), Relation::AtMost, bound.clone());
                program.constrain(with(scale.clone()), Relation::AtLeast, bound);
            } else {
                program.constrain(
                    with(-scale).chain([(MARGIN, scale.clone())]),
                    Relation::AtMost,
                    bound.clone(),
                );
                if player == 0 && self.goal.wants_all_viable() {
                    let terms = with(scale.clone()).chain([(GAP, scale.clone())]);
                    program.constrain(terms, Relation::AtLeast, bound);
                }
            }
        }
    }

    /// The player's shares are a mix, and the first player's are within the gap of the goal.
    fn add_shares(&self, program: &mut Program, guess: &Guess, player: usize) {
        let total: Rational =
            guess.shares(player).map(|(_, unknown)| &guess.unknowns[unknown]).sum();
        let changes = guess.shares(player).flat_map(|(_, unknown)| change(unknown, Rational::ONE));
        program.constrain(changes, Relation::Equal, Rational::ONE - total);
        let with = |unknown, variable, sign| {
            change(unknown, Rational::ONE).into_iter().chain([(variable, Rational::whole(sign))])
        };
        for (choice, unknown) in guess.shares(player) {
            let share = &guess.unknowns[unknown];
            program.constrain(with(unknown, MARGIN, -1), Relation::AtLeast, -share);
            if let Some(Some(target)) = self.goal.shares().get(choice).filter(|_| player == 0) {
                program.constrain(with(unknown, GAP, -1), Relation::AtMost, target - share);
                program.constrain(with(unknown, GAP, 1), Relation::AtLeast, target - share);
            }
        }
        let targets = self.goal.shares().iter().enumerate();
        let unused = targets.filter(|(row, _)| player == 0 && !guess.used[0].contains(row));
        if let Some(missed) = unused.filter_map(|(_, target)| target.clone()).max() {
            program.constrain([(GAP, Rational::ONE)], Relation::AtLeast, missed);
        }
    }
}
