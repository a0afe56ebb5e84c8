//! Looks for parameters at which a zero-sum game's optimal mixes match a target.
//!
//! The optimal mix is flat in a parameter while a move is unused, and jumps when the moves in use change,
//! so the search does not follow it. It supposes which moves are used and solves for the parameters that
//! make that an equilibrium (`newton`), for several such guesses and starts. A pattern search then covers
//! rules that are not smooth. Every point is judged by its exact distance, so 0 is a proof; any other
//! distance is only the best found. The work is a fixed number of attempts, and the same on each run.

mod newton;
mod step;
#[cfg(test)]
mod tests;

use crate::math::random::Random;
use crate::math::simplest::shortest_decimal;
use crate::math::{Budget, Failure, Matrix, Rational};
use crate::model::mix::Mix;
use crate::solve::strategic::optimal_set::OptimalSet;
use crate::solve::strategic::zero_sum;
use newton::Guess;

const ATTEMPTS: usize = 30;
/// The games that the random and the pattern search may each solve.
const PROBES: usize = 400;
/// Once the goal is all but met, the attempts that may still look for a rational answer.
const LAST_ATTEMPTS: usize = 2;

/// A distance that only tells an irrational answer from its decimals.
pub fn negligible() -> Rational {
    Rational::new(1, 1_000_000_000)
}

pub struct Goal {
    /// For each row, its share if that is given. They add up to at most 1.
    pub shares: Vec<Option<Rational>>,
    /// The least and the greatest value of each parameter.
    pub bounds: Vec<[Rational; 2]>,
    /// Within the bounds. An answer near it is preferred.
    pub start: Vec<Rational>,
}

#[derive(Clone)]
pub struct Tuned {
    pub parameters: Vec<Rational>,
    pub mixes: [Mix; 2],
    /// The largest gap from the goal, over all optimal mixes.
    pub distance: Rational,
}

/// Gives the first player's gains, in one shape for all parameters.
pub type Family<'a, E> = &'a mut dyn FnMut(&[Rational]) -> Result<Matrix, E>;

struct Search<'a, E> {
    goal: &'a Goal,
    family: Family<'a, E>,
    budget: &'a Budget,
    random: Random,
    best: Option<Tuned>,
    is_symmetric: bool,
    is_affine: bool,
}

pub fn tune<'a, E: From<Failure>>(
    goal: &'a Goal,
    family: Family<'a, E>,
    budget: &'a Budget,
) -> Result<Tuned, E> {
    let mut search = Search {
        goal,
        family,
        budget,
        random: Random::new(1),
        best: None,
        is_symmetric: false,
        is_affine: false,
    };
    let first = search.judge(&goal.start)?;
    search.survey()?;
    let mut last_attempts = 0;
    for attempt in 0..ATTEMPTS {
        last_attempts += usize::from(search.is_near());
        if search.is_met() || last_attempts > LAST_ATTEMPTS {
            break;
        }
        budget.report("attempts", attempt as u64, Some(ATTEMPTS as u64)).map_err(Failure::from)?;
        let from = match attempt {
            0..3 => first.clone(),
            _ if attempt % 3 == 0 => search.best().clone(),
            _ => {
                let point = search.random_point();
                search.judge(&point)?
            }
        };
        let guess = search.guess(&from, attempt)?;
        search.follow(guess)?;
    }
    search.probe()?;
    search.tidy()
}

impl Goal {
    fn width(&self, parameter: usize) -> Rational {
        &self.bounds[parameter][1] - &self.bounds[parameter][0]
    }

    /// The part of a parameter's range that is within `share` of its width from `value`.
    fn around(&self, parameter: usize, value: &Rational, share: &Rational) -> [Rational; 2] {
        let ([low, high], reach) = (&self.bounds[parameter], self.width(parameter) * share);
        [value - &reach, value + &reach].map(|end| end.clamp(low.clone(), high.clone()))
    }

    /// Short decimals, each moved by at most `share` of its width.
    fn rounded(&self, point: &[Rational], share: &Rational) -> Vec<Rational> {
        let round = |(parameter, value)| {
            let [low, high] = self.around(parameter, value, share);
            if *value == self.start[parameter] { value.clone() } else { shortest_decimal(&low, &high, value) }
        };
        point.iter().enumerate().map(round).collect()
    }
}

impl<E: From<Failure>> Search<'_, E> {
    fn best(&self) -> &Tuned {
        self.best.as_ref().expect("the start is judged first")
    }

    fn is_met(&self) -> bool {
        self.best().distance.is_zero()
    }

    fn is_near(&self) -> bool {
        self.best().distance <= negligible()
    }

    /// Sees what kind of family it is, from three points on a line.
    fn survey(&mut self) -> Result<(), E> {
        let (start, elsewhere) = (&self.goal.start, self.random_point());
        let between = |(from, to): (&Rational, &Rational)| from + (to - from) * Rational::new(1, 5);
        let point = Vec::from_iter(start.iter().zip(&elsewhere).map(between));
        let (first, last, inner) =
            ((self.family)(start)?, (self.family)(&elsewhere)?, (self.family)(&point)?);
        self.is_symmetric = zero_sum::is_symmetric(&first) && zero_sum::is_symmetric(&last);
        self.is_affine =
            first.cells().iter().zip(last.cells()).map(between).eq(inner.cells().iter().cloned());
        Ok(())
    }

    /// Solves the game at a point, and keeps the point if it is the best so far.
    fn judge(&mut self, parameters: &[Rational]) -> Result<Tuned, E> {
        let gains = (self.family)(parameters)?;
        let optimum = zero_sum::solve(&gains, self.budget)?;
        let (mut set, mut distance) = (OptimalSet::new(&gains, &optimum, self.budget)?, Rational::ZERO);
        for (row, share) in self.goal.shares.iter().enumerate() {
            if let Some(share) = share {
                let (least, most) = set.range(row)?;
                distance = distance.max(share - least).max(most - share);
            }
        }
        let judged = Tuned { parameters: parameters.into(), mixes: optimum.into_inner().mixes, distance };
        if self.best.as_ref().is_none_or(|best| judged.distance < best.distance) {
            self.best = Some(judged.clone());
        }
        Ok(judged)
    }

    fn random_point(&mut self) -> Vec<Rational> {
        let draw = |parameter: usize| {
            &self.goal.bounds[parameter][0]
                + self.goal.width(parameter) * Rational::new(self.random.below(999) as i64 + 1, 1000)
        };
        let point = Vec::from_iter((0..self.goal.bounds.len()).map(draw));
        self.goal.rounded(&point, &Rational::new(1, 2000))
    }

    /// Which moves to suppose in use. The first attempts are the plain ones, and later ones vary them.
    fn guess(&mut self, from: &Tuned, attempt: usize) -> Result<Guess, E> {
        if attempt % 6 == 3 || attempt == 2 {
            return Ok(Guess::new(from.parameters.clone(), from.mixes.clone()));
        }
        let (shares, is_varied) = (&self.goal.shares, attempt > 2);
        let left = Rational::ONE - shares.iter().flatten().sum::<Rational>();
        let mut rows = Vec::from_iter(0..shares.len());
        if is_varied {
            self.random.shuffle(&mut rows);
        }
        // From the most wanted to the least: by target, then free and in use, then free.
        rows.sort_by_key(|&row| {
            std::cmp::Reverse((
                shares[row].clone().filter(Rational::is_positive),
                shares[row].is_none(),
                !from.mixes[0][row].is_zero(),
            ))
        });
        let count = |is_counted: &dyn Fn(usize) -> bool| rows.iter().filter(|&&row| is_counted(row)).count();
        let wanted = count(&|row| shares[row].as_ref().is_some_and(Rational::is_positive));
        let free = if left.is_zero() { 0 } else { count(&|row| shares[row].is_none()) };
        let mut size = wanted
            + match attempt {
                _ if free == 0 => 0,
                0 => count(&|row| shares[row].is_none() && !from.mixes[0][row].is_zero()).max(1),
                1 => free,
                _ => 1 + self.random.below(free),
            };
        // A lone optimum uses as many columns as rows, and in a symmetric game an odd number.
        size = size.min(from.mixes[1].len());
        if self.is_symmetric && size % 2 == 0 {
            let grows = size < rows.len() && (size < wanted + free || free == 0 && attempt.is_multiple_of(2));
            if is_varied && !grows && free == 0 && attempt % 4 == 1 {
                rows.swap(self.random.below(size), size - 1);
            }
            size = if grows { size + 1 } else { size - 1 };
        }
        let mut columns = Vec::from_iter(0..from.mixes[1].len());
        self.random.shuffle(&mut columns);
        let spare = left / Rational::from(size.saturating_sub(wanted).max(1));
        let mut mixes = [Mix::zeros(rows.len()), Mix::zeros(columns.len())];
        for &row in &rows[..size] {
            mixes[0][row] =
                shares[row].clone().unwrap_or_else(|| spare.clone()).max(Rational::new(1, 1_000_000_000));
        }
        // The opponent goes on with what they use, or turns to their best replies, or to any.
        if attempt.is_multiple_of(2) {
            columns.sort_by_key(|&column| from.mixes[1][column].is_zero());
        } else if !self.is_symmetric && attempt % 12 != 11 {
            let gains = (self.family)(&from.parameters)?;
            columns.sort_by_cached_key(|&column| {
                rows.iter().map(|&row| &gains[(row, column)] * &mixes[0][row]).sum::<Rational>()
            });
        }
        for &column in &columns[..size] {
            mixes[1][column] = Rational::from(size).recip();
        }
        Ok(Guess::new(from.parameters.clone(), mixes))
    }

    /// Random points, anywhere and then ever nearer the best; then steps along each axis from the best,
    /// which halve when none helps.
    fn probe(&mut self) -> Result<(), E> {
        for probe in 0..PROBES {
            if self.is_near() {
                return Ok(());
            }
            let mut point = self.random_point();
            if let Some(late) = probe.checked_sub(PROBES / 2) {
                let share = Rational::new(1, 4 << (late % 6));
                point
                    .iter_mut()
                    .zip(&self.best().parameters)
                    .for_each(|(far, best)| *far = best + (&*far - best) * &share);
                point = self.goal.rounded(&point, &(share / Rational::whole(100)));
            }
            self.judge(&point)?;
        }
        let (mut share, mut probes) = (Rational::new(1, 4), 0);
        while !self.is_near() && probes < PROBES && share > Rational::new(1, 1 << 24) {
            let before = self.best().distance.clone();
            for (parameter, side) in
                (0..self.goal.bounds.len()).flat_map(|parameter| [(parameter, 0), (parameter, 1)])
            {
                let mut point = self.best().parameters.clone();
                point[parameter] = self.goal.around(parameter, &point[parameter], &share)[side].clone();
                self.judge(&point)?;
                probes += 1;
            }
            if self.best().distance == before {
                share = share / Rational::whole(2);
            }
        }
        Ok(())
    }

    /// The roundest point near the best whose distance is within a ten-thousandth of the best's, or as
    /// negligible.
    fn tidy(&mut self) -> Result<Tuned, E> {
        let best = self.best().clone();
        let enough = match best.distance.is_zero() {
            true => Rational::ZERO,
            false => (&best.distance * Rational::new(10_001, 10_000)).max(negligible()),
        };
        for digits in 1..=12 {
            let judged =
                self.judge(&self.goal.rounded(&best.parameters, &Rational::new(1, 10).pow(digits)))?;
            if judged.distance <= enough {
                return Ok(judged);
            }
        }
        Ok(self.best().clone())
    }
}
