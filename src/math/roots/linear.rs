//! Systems of degree 1 in one or two simplices, by exact linear programs.
//!
//! With the other blocks fixed, the solutions in one block are a polytope, which the least and the
//! greatest value of each variable show to be empty, a point or more. Two blocks are decided that
//! way when the rows in one of them alone leave it at most a point.

use super::{Coordinate, Solutions, Status, System};
use crate::math::lp::{Domain, Outcome, Program, Relation};
use crate::math::{Allowance, Failure, Rational};

/// A section is the set of solutions along one block. It has one with every variable positive.
pub struct Section {
    /// This is such a solution, with a value for every variable.
    point: Vec<Rational>,
    pub is_continuum: bool,
}

/// Returns `None` where this method cannot decide.
pub fn solve(system: &System, allowance: &mut Allowance) -> Result<Option<Solutions>, Failure> {
    let basis = &system.basis;
    let all_rows = || 0..system.exact.rows();
    if basis.total_degree() > 2 || basis.degree > 1 {
        return Ok(None);
    }
    let solutions = |section: Option<Section>| {
        let is_continuum = section.as_ref().is_some_and(|section| section.is_continuum);
        let root =
            section.map(|section| section.point.into_iter().map(Coordinate::exact).collect());
        let status = if is_continuum { Status::Continuum } else { Status::Complete };
        Some(Solutions::new(root.into_iter().collect(), status))
    };
    let mut point = vec![Rational::ONE; basis.variables()];
    let [_, second_size] = basis.sizes[..] else {
        return Ok(solutions(section(system, all_rows(), point, 0, allowance)?));
    };
    for block in 0..2 {
        let is_alone = |&row: &usize| {
            let row = system.exact.row(row);
            let twin = |term: usize| {
                if block == 0 { term - term % second_size } else { term % second_size }
            };
            (0..row.len()).all(|term| row[term] == row[twin(term)])
        };
        let Some(own) = section(system, all_rows().filter(is_alone), point, block, allowance)?
        else {
            return Ok(solutions(None));
        };
        let other = section(system, all_rows(), own.point.clone(), 1 - block, allowance)?;
        if !own.is_continuum || other.as_ref().is_some_and(|other| other.is_continuum) {
            return Ok(solutions(other));
        }
        point = own.point;
    }
    Ok(None)
}

/// Lets `block` vary from `point`, under these rows of a system of degree 1.
pub fn section(
    system: &System,
    rows: impl Iterator<Item = usize>,
    mut point: Vec<Rational>,
    block: usize,
    allowance: &mut Allowance,
) -> Result<Option<Section>, Failure> {
    let own = system.basis.blocks[block].clone();
    allowance.spend(2_000 * own.len() + 20 * system.size())?;
    let mut program = Program::new(own.clone().map(|_| Domain::NonNegative));
    program.constrain(
        (0..own.len()).map(|share| (share, Rational::ONE)),
        Relation::Equal,
        Rational::ONE,
    );
    let weigh = |factors: &Vec<(usize, usize)>| {
        let others = factors.iter().filter(|factor| !own.contains(&factor.0));
        (
            factors[block].0 - own.start,
            others.fold(Rational::ONE, |weight, factor| weight * &point[factor.0]),
        )
    };
    let terms: Vec<(usize, Rational)> = system.basis.terms.iter().map(weigh).collect();
    for row in rows {
        let mut slopes = vec![Rational::ZERO; own.len()];
        for ((share, weight), coefficient) in terms.iter().zip(system.exact.row(row)) {
            allowance.budget().check()?;
            slopes[*share] += weight * Rational::from(coefficient.clone());
        }
        let relation =
            if system.equations().contains(&row) { Relation::Equal } else { Relation::AtLeast };
        program.constrain(slopes.into_iter().enumerate(), relation, Rational::ZERO);
    }
    // The weights add up to 1, so a point at which each is greatest is the only one.
    let mut corners: Vec<Vec<Rational>> = Vec::new();
    for share in 0..own.len() {
        let objective: Vec<Rational> =
            (0..own.len()).map(|other| usize::from(other == share).into()).collect();
        match program.maximise(&objective, allowance.budget())? {
            Outcome::Optimal(best) if best.value.is_positive() => {
                corners.push(best.primal.to_rationals())
            }
            _ => return Ok(None),
        }
    }
    corners.sort();
    corners.dedup();
    for (share, mean) in point[own].iter_mut().enumerate() {
        *mean = corners.iter().map(|corner| &corner[share]).sum::<Rational>()
            / Rational::from(corners.len());
    }
    Ok(Some(Section { point, is_continuum: corners.len() > 1 }))
}
