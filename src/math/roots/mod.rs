//! Every solution of polynomial equations and inequalities inside a product of simplices, with proof.
//!
//! Linear systems and those in one unknown are decided exactly. Others are searched in intervals, by
//! halving. Where that sticks, as ties make it do, dependent rows are removed and the search is run
//! again with an exact test for the cells at the boundary. What is still open then is reported as
//! such, with a solution from it where one can be proved. The cost is exponential in the unknowns.

mod basis;
mod boundary;
mod cell;
mod enclosure;
mod exclusion;
pub mod floats;
mod linear;
mod polynomial;
mod search;
mod system;
#[cfg(test)]
mod tests;
mod univariate;
mod verdict;
mod witness;

pub use basis::Basis;
pub use system::System;

use self::search::{Care, Ending};
use super::random::Random;
use super::{Budget, Integer, Rational, Surd};
use crate::math::Failure;

/// A coordinate that is not exact is within `2^-ACCURATE_BITS` of the truth.
pub const ACCURATE_BITS: usize = 90;
/// The points from which a continuum is looked for before the careful search.
const RANDOM_STARTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Accuracy {
    Exact,
    /// The value stands for this irrational number.
    Quadratic(Box<Surd>),
    Enclosed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coordinate {
    pub value: Rational,
    pub accuracy: Accuracy,
}

/// A coordinate for each variable. The values are positive, and add up to exactly 1 in each simplex.
pub type Root = Vec<Coordinate>;

impl Coordinate {
    pub fn exact(value: Rational) -> Self {
        Self { value, accuracy: Accuracy::Exact }
    }

    /// Whether the two may be one number.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.accuracy == Accuracy::Exact && other.accuracy == Accuracy::Exact {
            return self.value == other.value;
        }
        (&self.value - &other.value).abs() <= power_of_two(1 - ACCURATE_BITS as i64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// There are no other solutions.
    Complete,
    /// There are infinitely many.
    Continuum,
    /// A singular point or a continuum could be neither ruled out nor proved.
    Undecided,
    /// The allowance of work, or the memory, ran out.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct Solutions {
    pub roots: Vec<Root>,
    pub status: Status,
}

/// Counts work in coefficients handled, so that giving up does not depend on the machine.
pub struct Meter<'a> {
    pub spent: u64,
    pub allowance: u64,
    pub budget: &'a Budget,
}

impl Meter<'_> {
    fn charge(&mut self, work: usize) {
        self.spent = self.spent.saturating_add(work as u64);
    }
}

/// The solutions at which every variable is positive.
pub fn solve(system: &System, meter: &mut Meter) -> Result<Solutions, Failure> {
    meter.charge(100 + 5 * system.size());
    if system.basis().sizes() == [2] && system.basis().degree() > 1 && system.inequalities().is_empty() {
        return Ok(univariate::solve(system, meter)?);
    }
    if exclusion::is_empty(system, system.rough().cells()) {
        return Ok(Solutions { roots: Vec::new(), status: Status::Complete });
    }
    if let Some(solutions) = linear::solve(system, meter)? {
        return Ok(solutions);
    }
    if system.is_square() {
        match search::run(system, Care::Quick, meter)? {
            (roots, Ending::Done) => return Ok(Solutions { roots, status: Status::Complete }),
            (roots, Ending::Exhausted) => return Ok(Solutions { roots, status: Status::Unfinished }),
            (_, Ending::Stuck(_)) => {}
        }
    }
    solve_with_ties(&system.without_dependent_rows(meter)?, meter)
}

fn solve_with_ties(system: &System, meter: &mut Meter) -> Result<Solutions, Failure> {
    if boundary::holds_all_solutions(system, &[], meter)? {
        return Ok(Solutions { roots: Vec::new(), status: Status::Complete });
    }
    let mut random = Random::new(0);
    let scattered = (0..RANDOM_STARTS).map(|start| {
        let spread = if start == 0 { 1 } else { 100 };
        let weights: Vec<f64> =
            (0..system.basis().variables()).map(|_| (1 + random.below(spread)) as f64).collect();
        system.basis().normalised(&weights)
    });
    let early = witness::best(system, scattered, meter)?;
    if let Some(witness) = early.as_ref().filter(|witness| witness.is_in_continuum) {
        return Ok(Solutions { roots: vec![witness.root.clone()], status: Status::Continuum });
    }
    let (mut roots, starts) = match search::run(system, Care::Exact, meter)? {
        (roots, Ending::Done) => return Ok(Solutions { roots, status: Status::Complete }),
        (roots, Ending::Exhausted) => return Ok(Solutions { roots, status: Status::Unfinished }),
        (roots, Ending::Stuck(starts)) => (roots, starts),
    };
    let mut status = Status::Undecided;
    if let Some(witness) = witness::best(system, starts.into_iter(), meter)?.or(early) {
        status = if witness.is_in_continuum { Status::Continuum } else { status };
        if !roots.iter().any(|root| root.iter().zip(&witness.root).all(|(one, other)| one.is_like(other))) {
            roots.push(witness.root);
        }
    }
    Ok(Solutions { roots, status })
}

/// A proved solution close to `guess`, which has a positive weight for each variable.
pub fn polish(system: &System, guess: &[f64], meter: &mut Meter) -> Result<Option<Root>, Failure> {
    if let Some(solutions) = linear::solve(system, meter)? {
        return Ok(solutions.roots.into_iter().next());
    }
    let start = system.basis().normalised(guess);
    Ok(witness::best(system, [start].into_iter(), meter)?.map(|witness| witness.root))
}

pub fn power_of_two(exponent: i64) -> Rational {
    let power = Rational::from(Integer::ONE << exponent.unsigned_abs() as usize);
    if exponent < 0 { power.recip() } else { power }
}

/// Surds with one radicand. Its root is cut off at one place for all, so their sums stay exact.
fn root_at(point: &[Surd]) -> Root {
    let longest = point.iter().map(|surd| surd.plain.bits() + surd.factor.bits()).max().unwrap_or(0);
    let coordinate = |surd: &Surd| match surd.factor.is_zero() {
        true => Coordinate::exact(surd.plain.clone()),
        false => Coordinate {
            value: surd.truncated(ACCURATE_BITS + 4 * longest),
            accuracy: Accuracy::Quadratic(Box::new(surd.clone())),
        },
    };
    point.iter().map(coordinate).collect()
}
