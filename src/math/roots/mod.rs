//! Every solution of polynomial equations and inequalities inside a product of simplices, with
//! proof.
//!
//! Linear systems and those in one unknown are decided exactly. Others are searched in intervals,
//! by halving. Where that sticks, as ties make it do, dependent rows are removed and the search is
//! run again with an exact test for the cells at the boundary. What is still open then is reported
//! as such, with a solution from it where one can be proved. The cost is exponential in the
//! unknowns.

mod basis;
mod boundary;
mod cell;
mod enclosure;
mod exclusion;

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

use self::search::{Ending, Rigour};
use super::random::Random;
use super::{Allowance, Budget, Failure, Rational, Surd};

/// A coordinate that is not exact is within `2^-ACCURATE_BITS` of the truth.
pub const ACCURATE_BITS: usize = 90;
/// A continuum is looked for from this many points before the exact search.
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

/// A root has a positive coordinate for each variable. They add up to exactly 1 in each simplex.
pub type Root = Vec<Coordinate>;

impl Coordinate {
    pub fn exact(value: Rational) -> Self {
        Self { value, accuracy: Accuracy::Exact }
    }

    /// Tells whether the two may be the same number.
    pub fn is_like(&self, other: &Self) -> bool {
        if self.accuracy == Accuracy::Exact && other.accuracy == Accuracy::Exact {
            return self.value == other.value;
        }
        (&self.value - &other.value).abs() <= Rational::power_of_two(1 - ACCURATE_BITS as i64)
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
    /// The steps or the memory ran out.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct Solutions {
    pub roots: Vec<Root>,
    pub status: Status,
    /// The work is counted in coefficients handled, so it is the same on every machine.
    pub steps: u64,
}

impl Solutions {
    fn new(roots: Vec<Root>, status: Status) -> Self {
        Self { roots, status, steps: 0 }
    }
}

/// The search compares the steps with its own limit, since it keeps the roots found by then.
fn open_allowance(budget: &Budget) -> Allowance {
    budget.allowance("the search for roots").with_max_steps(u64::MAX)
}

/// Finds the solutions at which every variable is positive, or those that `max_steps` reach.
pub fn solve(system: &System, max_steps: u64, budget: &Budget) -> Result<Solutions, Failure> {
    let allowance = &mut open_allowance(budget);
    let solutions = solve_by_kind(system, max_steps, allowance)?;
    Ok(Solutions { steps: allowance.steps(), ..solutions })
}

fn solve_by_kind(
    system: &System,
    max_steps: u64,
    allowance: &mut Allowance,
) -> Result<Solutions, Failure> {
    allowance.spend(100 + 5 * system.size())?;
    if system.basis.sizes == [2] && system.basis.degree > 1 && system.inequalities().is_empty() {
        return univariate::solve(system, allowance);
    }
    if exclusion::is_empty(system, system.rough.cells()) {
        return Ok(Solutions::new(Vec::new(), Status::Complete));
    }
    if let Some(solutions) = linear::solve(system, allowance)? {
        return Ok(solutions);
    }
    if system.is_square()
        && let Ending::Done(solutions) = search::run(system, Rigour::Quick, max_steps, allowance)?
    {
        return Ok(solutions);
    }
    solve_with_ties(&system.without_dependent_rows(allowance)?, max_steps, allowance)
}

fn solve_with_ties(
    system: &System,
    max_steps: u64,
    allowance: &mut Allowance,
) -> Result<Solutions, Failure> {
    if boundary::holds_all_solutions(system, &[], allowance)? {
        return Ok(Solutions::new(Vec::new(), Status::Complete));
    }
    let mut random = Random::new(0);
    let scattered = (0..RANDOM_STARTS).map(|start| {
        let spread = if start == 0 { 1 } else { 100 };
        let weights: Vec<f64> =
            (0..system.basis.variables()).map(|_| (1 + random.below(spread)) as f64).collect();
        system.basis.normalised(&weights)
    });
    let early = witness::best(system, scattered, allowance)?;
    if let Some(witness) = early.as_ref().filter(|witness| witness.is_in_continuum) {
        return Ok(Solutions::new(vec![witness.root.clone()], Status::Continuum));
    }
    let (mut roots, starts) = match search::run(system, Rigour::Exact, max_steps, allowance)? {
        Ending::Done(solutions) => return Ok(solutions),
        Ending::Stuck { roots, starts } => (roots, starts),
    };
    let mut status = Status::Undecided;
    if let Some(witness) = witness::best(system, starts.into_iter(), allowance)?.or(early) {
        status = if witness.is_in_continuum { Status::Continuum } else { status };
        if !roots
            .iter()
            .any(|root| root.iter().zip(&witness.root).all(|(one, other)| one.is_like(other)))
        {
            roots.push(witness.root);
        }
    }
    Ok(Solutions::new(roots, status))
}

/// Proves a solution close to `guess`, which has a positive weight for each variable.
pub fn polish(system: &System, guess: &[f64], budget: &Budget) -> Result<Option<Root>, Failure> {
    let allowance = &mut open_allowance(budget);
    if let Some(solutions) = linear::solve(system, allowance)? {
        return Ok(solutions.roots.into_iter().next());
    }
    let start = system.basis.normalised(guess);
    Ok(witness::best(system, [start].into_iter(), allowance)?.map(|witness| witness.root))
}

/// The surds share a radicand. Its root is cut off at one place for all, so sums stay exact.
fn root_at(point: &[Surd]) -> Root {
    let longest =
        point.iter().map(|surd| surd.plain.bits() + surd.factor.bits()).max().unwrap_or(0);
    let coordinate = |surd: &Surd| {
        if surd.factor.is_zero() {
            return Coordinate::exact(surd.plain.clone());
        }
        let value = surd.truncated(ACCURATE_BITS + 4 * longest);
        Coordinate { value, accuracy: Accuracy::Quadratic(Box::new(surd.clone())) }
    };
    point.iter().map(coordinate).collect()
}
