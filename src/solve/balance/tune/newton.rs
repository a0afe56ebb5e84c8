//! Newton's method for the parameters and mixes at which the supposed moves are the ones in use.
//!
//! Each step is one exact linear program over the changes, with slopes from differences of the game. In
//! falling order of weight it removes the violation of the equilibrium conditions, the gap from the goal,
//! near ties, and change itself, so most numbers stay as round as they were. Where payoffs are affine in
//! the parameters one step can be exact. Otherwise the steps shrink fast, and the simplest fractions
//! near them reach a rational solution if there is one.

use super::Search;
use crate::math::lp::{Domain, Program, Relation};
use crate::math::simplest::{shortest_decimal, simplest_fraction};
use crate::math::{Matrix, Rational};
use crate::model::strategic::Mix;
use crate::solve::SolveError;
use crate::solve::strategic::programs::optimum_if_any;

const MOST_STEPS: usize = 30;

// The first variables of the program. A rise and a fall for each unknown follow.
const VALUE: usize = 0;
const VIOLATION: usize = 1;
const GAP: usize = 2;
/// How far unused moves stay from a tie, and used ones from a share of 0.
const MARGIN: usize = 3;
const FIRST_CHANGE: usize = 4;

pub(super) struct Guess {
    /// The parameters, then the shares of the rows in use, then those of the columns.
    unknowns: Vec<Rational>,
    parameters: usize,
    used: [Vec<usize>; 2],
    /// Once the goal is in reach: which unknowns have moved since all were rounded.
    moved: Option<Vec<bool>>,
}

struct Step {
    changes: Vec<Rational>,
    /// The largest change, a parameter's as a share of its width.
    size: Rational,
    /// Whether it would meet the goal if the game were linear.
    would_meet: bool,
}

type Terms = Vec<(usize, Rational)>;

fn tenth(power: usize) -> Rational {
    Rational::new(1, 10).pow(power)
}

/// The terms for `slope` times the change in an unknown.
fn change(unknown: usize, slope: Rational) -> [(usize, Rational); 2] {
    [(FIRST_CHANGE + 2 * unknown + 1, -&slope), (FIRST_CHANGE + 2 * unknown, slope)]
}

impl Guess {
    pub fn new(mut unknowns: Vec<Rational>, mixes: [Mix; 2]) -> Self {
        let used = mixes
            .each_ref()
            .map(|mix| Vec::from_iter((0..mix.len()).filter(|&choice| !mix[choice].is_zero())));
        let parameters = unknowns.len();
        unknowns.extend(mixes.into_iter().flatten().filter(|share| !share.is_zero()));
        Self { unknowns, parameters, used, moved: None }
    }

    fn point(&self) -> &[Rational] {
        &self.unknowns[..self.parameters]
    }

    /// Each move that the player uses, and the unknown that is its share.
    fn shares(&self, player: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.used[player].iter().copied().zip(self.parameters + player * self.used[0].len()..)
    }
}

impl<E: From<SolveError>> Search<'_, E> {
    pub(super) fn follow(&mut self, mut guess: Guess) -> Result<(), E> {
        if self.is_symmetric {
            guess.unknowns.truncate(guess.parameters + guess.used[0].len());
            guess.used[1].clear();
        }
        let (mut reach, mut last_size) = (Rational::ONE, Rational::new(1, 8));
        for count in 0..MOST_STEPS {
            let Some(step) = self.step(&guess, &reach, &last_size)? else { break };
            guess.unknowns.iter_mut().zip(&step.changes).for_each(|(unknown, change)| *unknown += change);
            guess
                .moved
                .iter_mut()
                .flatten()
                .zip(&step.changes)
                .for_each(|(moved, change)| *moved |= !change.is_zero());
            self.judge(guess.point())?;
            if step.would_meet && guess.moved.is_some() && !self.is_met() {
                self.judge(&self.snapped(&guess, &step.size))?;
            }
            if self.is_met() || step.size < tenth(if step.would_meet { 100 } else { 6 }) {
                break;
            }
            if count > 0 && step.size > &last_size * Rational::new(3, 4) {
                reach = shortest_decimal(
                    &(&step.size / Rational::whole(3)),
                    &(&step.size / Rational::whole(2)),
                    &step.size,
                )
                .min(reach);
            }
            if step.would_meet && guess.moved.is_none() && step.size < tenth(1) {
                self.round(&mut guess, &tenth(3));
                (guess.moved, reach, last_size) =
                    (Some(vec![false; guess.unknowns.len()]), Rational::ONE, tenth(1));
            } else {
                self.round(&mut guess, &(&step.size * &step.size * tenth(3)));
                last_size = step.size;
            }
        }
        Ok(())
    }

    /// The simplest fractions that a step of this size leaves possible.
    fn snapped(&self, guess: &Guess, size: &Rational) -> Vec<Rational> {
        let snap = |(parameter, value): (usize, &Rational)| {
            let [low, high] = self.goal.around(parameter, value, size);
            if guess.moved.as_ref().is_some_and(|moved| moved[parameter]) {
                simplest_fraction(&low, &high)
            } else {
                value.clone()
            }
        };
        guess.point().iter().enumerate().map(snap).collect()
    }

    /// Keeps the numbers short. What has not moved, and a share that is on its target, stay.
    fn round(&self, guess: &mut Guess, share: &Rational) {
        let mut rounded = self.goal.rounded(guess.point(), share);
        rounded.extend(guess.unknowns[guess.parameters..].iter().map(|value| {
            let reach = value * share;
            shortest_decimal(&(value - &reach), &(value + &reach), value)
        }));
        for (row, unknown) in guess.shares(0) {
            if self.goal.shares[row].as_ref() == Some(&guess.unknowns[unknown]) {
                rounded[unknown] = guess.unknowns[unknown].clone();
            }
        }
        for (unknown, value) in rounded.into_iter().enumerate() {
            if guess.moved.as_ref().is_none_or(|moved| moved[unknown]) {
                guess.unknowns[unknown] = value;
            }
        }
    }

    /// The game's change for a unit of each parameter, measured over about `share` of its width.
    fn slopes(&mut self, point: &[Rational], gains: &Matrix, share: &Rational) -> Result<Vec<Matrix>, E> {
        let share = shortest_decimal(&(share / Rational::whole(16)), &(share / Rational::whole(4)), share);
        let slope = |parameter: usize| {
            let [low, high] = self.goal.around(parameter, &point[parameter], &share);
            let mut probe = point.to_vec();
            probe[parameter] = if &high - &point[parameter] >= &point[parameter] - &low { high } else { low };
            let (run, there) = (&probe[parameter] - &point[parameter], (self.family)(&probe)?);
            let rise = |row, column| &there[(row, column)] - &gains[(row, column)];
            Ok(Matrix::from_fn(gains.rows(), gains.columns(), |row, column| {
                if run.is_zero() { Rational::ZERO } else { rise(row, column) / &run }
            }))
        };
        (0..point.len()).map(slope).collect()
    }

    /// No parameter moves by more than `reach` of its width.
    fn step(&mut self, guess: &Guess, reach: &Rational, last_size: &Rational) -> Result<Option<Step>, E> {
        let gains = (self.family)(guess.point())?;
        let slopes = self.slopes(guess.point(), &gains, last_size)?;
        let largest = gains
            .cells()
            .iter()
            .map(Rational::abs)
            .max()
            .filter(Rational::is_positive)
            .unwrap_or(Rational::ONE);
        let scale = shortest_decimal(&largest, &(&largest * Rational::whole(2)), &largest);
        let variables = FIRST_CHANGE + 2 * guess.unknowns.len();
        let mut program = Program::new(
            (0..variables).map(|variable| if variable == VALUE { Domain::Free } else { Domain::NonNegative }),
        );
        for player in 0..if self.is_symmetric { 1 } else { 2 } {
            self.add_replies(&mut program, guess, player, (&gains, &slopes, &scale));
            self.add_shares(&mut program, guess, player);
        }
        program.constrain([(MARGIN, Rational::ONE)], Relation::AtLeast, tenth(7));
        program.constrain(
            [(MARGIN, Rational::ONE)],
            Relation::AtMost,
            tenth(if guess.moved.is_some() { 7 } else { 2 }),
        );
        let unit = |unknown: usize| {
            if unknown < guess.parameters { self.goal.width(unknown).max(tenth(300)) } else { Rational::ONE }
        };
        let mut objective = vec![Rational::ZERO, -tenth(11).recip(), -tenth(8).recip(), tenth(5).recip()];
        for (unknown, value) in guess.unknowns.iter().enumerate() {
            let is_settled = guess.moved.as_ref().is_some_and(|moved| !moved[unknown]);
            let cost = Rational::whole(
                if unknown < guess.parameters { 1 } else { 30 } * if is_settled { 30 } else { 1 },
            );
            objective.extend(std::iter::repeat_n(-cost / unit(unknown), 2));
            if unknown < guess.parameters {
                let [low, high] = self.goal.around(unknown, value, reach);
                program.constrain(
                    [(FIRST_CHANGE + 2 * unknown, Rational::ONE)],
                    Relation::AtMost,
                    high - value,
                );
                program.constrain(
                    [(FIRST_CHANGE + 2 * unknown + 1, Rational::ONE)],
                    Relation::AtMost,
                    value - low,
                );
            }
        }
        let Some(solution) = optimum_if_any(&mut program, &objective, self.budget)? else { return Ok(None) };
        let found = solution.primal.to_rationals();
        let changes = Vec::from_iter(found[FIRST_CHANGE..].chunks(2).map(|pair| &pair[0] - &pair[1]));
        let size = changes
            .iter()
            .enumerate()
            .map(|(unknown, change)| change.abs() / unit(unknown))
            .max()
            .unwrap_or_default();
        Ok(Some(Step { changes, size, would_meet: found[VIOLATION].is_zero() && found[GAP].is_zero() }))
    }

    /// Against the other's mix, the player's used moves earn the value and the rest do worse.
    fn add_replies(
        &self,
        program: &mut Program,
        guess: &Guess,
        player: usize,
        (gains, slopes, scale): (&Matrix, &[Matrix], &Rational),
    ) {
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
            let mut terms: Terms = vec![(VALUE, -&sign)];
            terms.extend(
                slopes.iter().enumerate().flat_map(|(parameter, slope)| change(parameter, against(slope))),
            );
            terms.extend(opposing.clone().flat_map(|(other, unknown)| change(unknown, cell(gains, other))));
            let (with, bound) = (|extra: Terms| terms.iter().cloned().chain(extra), -against(gains));
            if guess.used[player].contains(&own) {
                program.constrain(with(vec![(VIOLATION, -scale)]), Relation::AtMost, bound.clone());
                program.constrain(with(vec![(VIOLATION, scale.clone())]), Relation::AtLeast, bound);
            } else {
                program.constrain(
                    with(vec![(VIOLATION, -scale), (MARGIN, scale.clone())]),
                    Relation::AtMost,
                    bound,
                );
            }
        }
    }

    /// The player's shares are a mix, and the first player's are within the gap of the goal.
    fn add_shares(&self, program: &mut Program, guess: &Guess, player: usize) {
        let total: Rational = guess.shares(player).map(|(_, unknown)| &guess.unknowns[unknown]).sum();
        let changes = guess.shares(player).flat_map(|(_, unknown)| change(unknown, Rational::ONE));
        program.constrain(changes, Relation::Equal, Rational::ONE - total);
        let with = |unknown, variable, sign| {
            change(unknown, Rational::ONE).into_iter().chain([(variable, Rational::whole(sign))])
        };
        for (choice, unknown) in guess.shares(player) {
            let share = &guess.unknowns[unknown];
            program.constrain(with(unknown, MARGIN, -1), Relation::AtLeast, -share);
            if let Some(Some(target)) = self.goal.shares.get(choice).filter(|_| player == 0) {
                program.constrain(with(unknown, GAP, -1), Relation::AtMost, target - share);
                program.constrain(with(unknown, GAP, 1), Relation::AtLeast, target - share);
            }
        }
        let unused = self
            .goal
            .shares
            .iter()
            .enumerate()
            .filter(|(row, _)| player == 0 && !guess.used[0].contains(row));
        if let Some(missed) = unused.filter_map(|(_, target)| target.clone()).max() {
            program.constrain([(GAP, Rational::ONE)], Relation::AtLeast, missed);
        }
    }
}
