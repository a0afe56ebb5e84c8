//! One proved solution near a guess, even where the system is singular.
//!
//! Damped least squares carries the guess onto the solutions. The variables that the slopes leave
//! undetermined there are pinned to simple fractions, and the square system that remains is enclosed as
//! usual. Failing that, the whole point is rounded and tested exactly. A solution lies in a continuum if
//! too few equations are independent at it and no inequality binds, or if one block can move along a line.

use super::enclosure::{Enclosure, newton};
use super::verdict::{self, Verdict};
use super::{Accuracy, Meter, Root, System, floats, linear};
use crate::math::{Failure, Matrix, Rational, Stop, Surd, nearby_fraction};

const DESCENT_STEPS: usize = 60;
/// How closely the simple fractions must match, in turn.
const MATCHING_BITS: [usize; 4] = [4, 8, 14, 28];
const MOST_PROOFS: usize = 4;

pub struct Witness {
    pub root: Root,
    pub is_in_continuum: bool,
}

/// A solution near one of `starts`, and by preference in a continuum.
pub fn best(
    system: &System,
    starts: impl Iterator<Item = Vec<f64>>,
    meter: &mut Meter,
) -> Result<Option<Witness>, Failure> {
    let (mut first, mut tried) = (None, Vec::<Vec<f64>>::new());
    for start in starts {
        let Some(point) = descend(system, start, meter)? else { continue };
        if tried.iter().any(|old| old.iter().zip(&point).all(|(old, new)| (old - new).abs() < 1e-4)) {
            continue;
        }
        match prove(&system.without_dependent_rows(meter)?, &point, meter)? {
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

/// The method of Levenberg and Marquardt. `None` unless it ends at what looks like a solution.
fn descend(system: &System, mut point: Vec<f64>, meter: &mut Meter) -> Result<Option<Vec<f64>>, Stop> {
    let mut residual = 1.0;
    for _ in 0..DESCENT_STEPS {
        meter.budget.check()?;
        meter.charge(system.size());
        let (values, slopes) = system.linearised(&point);
        residual = floats::norm(&values);
        if residual < 1e-15 {
            break;
        }
        let normal = Matrix::from_fn(point.len(), point.len(), |row, column| {
            let dot: f64 = slopes.column(row).zip(slopes.column(column)).map(|(a, b)| a * b).sum();
            dot + if row == column { residual * residual + 1e-14 } else { 0.0 }
        });
        let gradient: Vec<f64> =
            (0..point.len()).map(|row| slopes.column(row).zip(&values).map(|(a, b)| a * b).sum()).collect();
        let Some(step) = floats::solve(&normal, &gradient) else { return Ok(None) };
        point.iter_mut().zip(&step).for_each(|(share, step)| *share -= step);
        if !point.iter().all(|share| (-0.5..1.5).contains(share)) {
            return Ok(None);
        }
        if floats::norm(&step) < 1e-14 {
            break;
        }
    }
    let margins = system.margins(&point);
    let (shares, inequalities) = margins.split_at(system.basis().variables());
    let is_inside =
        shares.iter().all(|&share| share > 1e-10) && inequalities.iter().all(|&value| value > -1e-7);
    Ok((residual < 1e-9 && is_inside).then_some(point))
}

fn prove(system: &System, point: &[f64], meter: &mut Meter) -> Result<Option<Witness>, Failure> {
    let rounded =
        |place: usize, bits| nearby_fraction(&Rational::from_float(point[place]).unwrap_or_default(), bits);
    let [rows, columns] = floats::independent_part(&system.linearised(point).1, 1e-6);
    let loose: Vec<usize> = (0..point.len()).filter(|place| !columns.contains(place)).collect();
    for &bits in &MATCHING_BITS[..if loose.is_empty() { 1 } else { MATCHING_BITS.len() }] {
        let pins: Vec<_> =
            loose.iter().map(|&place| (system.basis().free()[place], rounded(place, bits))).collect();
        let slice = system.sliced(&rows, &pins);
        if let Some(centre) = newton(&slice, point.to_vec(), meter)?
            && let Some(enclosure) = Enclosure::around(&slice, &centre, meter)?
            && let Verdict::Solution { root, is_strict } = verdict::of_enclosed(&slice, &enclosure, meter)?
        {
            let is_in_continuum = !loose.is_empty()
                && (is_strict && rows.len() == system.equations().len()
                    || lies_on_a_line(system, &root, meter)?);
            return Ok(Some(Witness { root, is_in_continuum }));
        }
    }
    for bits in MATCHING_BITS {
        let simple: Vec<Surd> = (0..point.len()).map(|place| Surd::rational(rounded(place, bits))).collect();
        if let Some(Verdict::Solution { root, .. }) = verdict::of_exact(system, &simple, meter)? {
            return Ok(Some(Witness { is_in_continuum: lies_on_a_line(system, &root, meter)?, root }));
        }
    }
    Ok(None)
}

fn lies_on_a_line(system: &System, root: &Root, meter: &mut Meter) -> Result<bool, Failure> {
    if system.basis().degree() > 1 || root.iter().any(|share| share.accuracy != Accuracy::Exact) {
        return Ok(false);
    }
    for block in 0..system.basis().blocks().len() {
        let point = root.iter().map(|share| share.value.clone()).collect();
        let section = linear::section(system, 0..system.exact().rows(), point, block, meter)?;
        if section.is_some_and(|section| section.is_continuum) {
            return Ok(true);
        }
    }
    Ok(false)
}
