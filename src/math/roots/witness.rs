//! One proved solution near a guess, even where the system is singular.
//!
//! Damped least squares carries the guess onto the solutions. The variables that the slopes leave
//! undetermined there are pinned to simple fractions, and the square system that remains is
//! enclosed as usual. Failing that, the whole point is rounded and tested exactly. A solution lies
//! in a continuum if too few equations are independent at it and no inequality binds, or if one
//! block can move along a line.

use super::enclosure::{Enclosure, newton};
use super::verdict::{self, Verdict};
use super::{Accuracy, Root, System, linear};
use crate::math::continued_fraction::nearby_fraction;
use crate::math::{Allowance, Failure, Matrix, Rational, Surd, floats};

const DESCENT_STEPS: usize = 60;
/// The simple fractions must match the point to this many bits, in turn.
const MATCHING_BITS: [usize; 4] = [4, 8, 14, 28];
const MOST_PROOFS: usize = 4;
/// Two points this close lead to the same proof.
const SAME_POINT: f64 = 1e-4;
/// A residual or a step this small is lost in rounding.
const ROUNDED_RESIDUAL: f64 = 1e-15;
const ROUNDED_STEP: f64 = 1e-14;
const LEAST_DAMPING: f64 = 1e-14;
/// A point looks like a solution within these three limits.
const LARGEST_RESIDUAL: f64 = 1e-9;
const LEAST_VARIABLE: f64 = 1e-10;
const LEAST_INEQUALITY: f64 = -1e-7;
/// Slopes with no larger pivot are taken to be dependent.
const LEAST_PIVOT: f64 = 1e-6;

pub struct Witness {
    pub root: Root,
    pub is_in_continuum: bool,
}

/// Proves a solution near one of `starts`, and by preference in a continuum.
pub fn best(
    system: &System,
    starts: impl Iterator<Item = Vec<f64>>,
    allowance: &mut Allowance,
) -> Result<Option<Witness>, Failure> {
    let mut first = None;
    let mut tried = Vec::<Vec<f64>>::new();
    for start in starts {
        let Some(point) = descend(system, start, allowance)? else { continue };
        if tried
            .iter()
            .any(|old| old.iter().zip(&point).all(|(old, new)| (old - new).abs() < SAME_POINT))
        {
            continue;
        }
        match prove(&system.without_dependent_rows(allowance)?, &point, allowance)? {
            Some(witness) if witness.is_in_continuum => return Ok(Some(witness)),
            witness => first = first.or(witness),
        }
        tried.push(point);
        if tried.len() == MOST_PROOFS {
            break;
        }
    }
    Ok(first)
}

/// Runs the method of Levenberg and Marquardt, and returns its end if that looks like a solution.
fn descend(
    system: &System,
    mut point: Vec<f64>,
    allowance: &mut Allowance,
) -> Result<Option<Vec<f64>>, Failure> {
    let mut residual = 1.0;
    for _ in 0..DESCENT_STEPS {
        allowance.spend(system.size())?;
        let (values, slopes) = system.linearised(&point);
        residual = floats::norm(&values);
        if residual < ROUNDED_RESIDUAL {
            break;
        }
        let slopes = Matrix::from_fn(point.len(), values.len(), |own, row| slopes[(row, own)]);
        let damping = residual * residual + LEAST_DAMPING;
        let Some(step) = floats::damped_step(&slopes, &values, damping) else { return Ok(None) };
        floats::subtract_multiple(&mut point, 1.0, &step);
        if !point.iter().all(|share| (-0.5..1.5).contains(share)) {
            return Ok(None);
        }
        if floats::norm(&step) < ROUNDED_STEP {
            break;
        }
    }
    let margins = system.margins(&point);
    let (shares, inequalities) = margins.split_at(system.basis.variables());
    let is_inside = shares.iter().all(|&share| share > LEAST_VARIABLE)
        && inequalities.iter().all(|&value| value > LEAST_INEQUALITY);
    Ok((residual < LARGEST_RESIDUAL && is_inside).then_some(point))
}

fn prove(
    system: &System,
    point: &[f64],
    allowance: &mut Allowance,
) -> Result<Option<Witness>, Failure> {
    let rounded = |place: usize, bits| {
        nearby_fraction(&Rational::from_float(point[place]).unwrap_or_default(), bits)
    };
    let [rows, columns] = floats::independent_part(&system.linearised(point).1, LEAST_PIVOT);
    let loose: Vec<usize> = (0..point.len()).filter(|place| !columns.contains(place)).collect();
    for &bits in &MATCHING_BITS[..if loose.is_empty() { 1 } else { MATCHING_BITS.len() }] {
        let pins: Vec<_> =
            loose.iter().map(|&place| (system.basis.free[place], rounded(place, bits))).collect();
        let slice = system.sliced(&rows, &pins);
        if let Some(centre) = newton(&slice, point.to_vec(), allowance)?
            && let Some(enclosure) = Enclosure::around(&slice, &centre, allowance)?
            && let Verdict::Solution { root, is_strict } =
                verdict::of_enclosed(&slice, &enclosure, allowance)?
        {
            let is_in_continuum = !loose.is_empty()
                && (is_strict && rows.len() == system.equations().len()
                    || lies_on_a_line(system, &root, allowance)?);
            return Ok(Some(Witness { root, is_in_continuum }));
        }
    }
    for bits in MATCHING_BITS {
        let simple: Vec<Surd> =
            (0..point.len()).map(|place| Surd::rational(rounded(place, bits))).collect();
        if let Some(Verdict::Solution { root, .. }) = verdict::of_exact(system, &simple, allowance)?
        {
            return Ok(Some(Witness {
                is_in_continuum: lies_on_a_line(system, &root, allowance)?,
                root,
            }));
        }
    }
    Ok(None)
}

fn lies_on_a_line(
    system: &System,
    root: &Root,
    allowance: &mut Allowance,
) -> Result<bool, Failure> {
    if system.basis.degree > 1 || root.iter().any(|share| share.accuracy != Accuracy::Exact) {
        return Ok(false);
    }
    for block in 0..system.basis.blocks.len() {
        let point = root.iter().map(|share| share.value.clone()).collect();
        let section = linear::section(system, 0..system.exact.rows(), point, block, allowance)?;
        if section.is_some_and(|section| section.is_continuum) {
            return Ok(true);
        }
    }
    Ok(false)
}
