//! A box that holds exactly one root of a square system, by Krawczyk's test.
//!
//! With Y close to the inverse of the slopes, `x - Y F(x)` is shown in intervals to contract the box
//! into itself. Its one fixed point is the root, and no point of the box is further from the root than
//! `STEPS_TO_ROOT` times its own step.

use super::{Meter, System, floats};
use crate::math::{Interval, Matrix, Stop};

const LARGEST_CONTRACTION: f64 = 0.9;
/// At least `1 / (1 - LARGEST_CONTRACTION)`.
pub const STEPS_TO_ROOT: f64 = 16.0;
const NEWTON_STEPS: usize = 12;

pub struct Enclosure {
    /// The box, over the free variables.
    pub wide: Vec<Interval>,
    /// Where in it the root is.
    pub tight: Vec<Interval>,
    inverse: Matrix<f64>,
}

/// Where Newton's method leads from `point`, if it settles near the simplices.
pub fn newton(system: &System, mut point: Vec<f64>, meter: &mut Meter) -> Result<Option<Vec<f64>>, Stop> {
    for _ in 0..NEWTON_STEPS {
        meter.budget.check()?;
        meter.charge(system.size());
        let (values, slopes) = system.linearised(&point);
        let Some(step) = floats::solve(&slopes, &values) else { break };
        point.iter_mut().zip(&step).for_each(|(share, step)| *share -= step);
        if !point.iter().all(|share| (-0.25..1.25).contains(share)) {
            break;
        }
        if floats::norm(&step) < 1e-12 {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

impl Enclosure {
    /// About the widest box around `centre` that passes the test.
    pub fn around(system: &System, centre: &[f64], meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let spread =
            |radius: f64| centre.iter().map(|&share| Interval::around(share, radius)).collect::<Vec<_>>();
        let (values, slopes) = system.linearised(&spread(0.0));
        let Some(inverse) = floats::inverse(&slopes.map(|slope| slope.middle())) else { return Ok(None) };
        let mut enclosure = Self { wide: Vec::new(), tight: Vec::new(), inverse };
        let distance = STEPS_TO_ROOT * largest(enclosure.step(&values).into_iter());
        let mut radius = 1.0 / 16.0;
        while radius > 2.0 * distance && radius > 1e-15 {
            meter.budget.check()?;
            meter.charge(4 * system.size());
            let contraction = enclosure.contraction(&system.linearised(&spread(radius)).1);
            if contraction <= LARGEST_CONTRACTION {
                (enclosure.wide, enclosure.tight) = (spread(radius), spread(distance));
                return Ok(Some(enclosure));
            }
            radius *= (0.8 * LARGEST_CONTRACTION / contraction).max(1.0 / 16.0);
        }
        Ok(None)
    }

    /// Y times `values`.
    pub fn step(&self, values: &[Interval]) -> Vec<Interval> {
        let dot = |row: usize| {
            let parts = self.inverse.row(row).iter().zip(values);
            parts.fold(Interval::ZERO, |sum, (&entry, &value)| sum + Interval::point(entry) * value)
        };
        (0..values.len()).map(dot).collect()
    }

    /// A bound on the norm of `I - Y J` for every J within `slopes`.
    fn contraction(&self, slopes: &Matrix<Interval>) -> f64 {
        let mut sums = vec![Interval::ZERO; slopes.rows()];
        for column in 0..slopes.columns() {
            let mut product = self.step(&slopes.column(column).copied().collect::<Vec<_>>());
            product[column] = product[column] - Interval::ONE;
            for (sum, entry) in sums.iter_mut().zip(product) {
                *sum = *sum + Interval::point(entry.magnitude().min(1e300));
            }
        }
        largest(sums.into_iter())
    }
}

pub fn largest(intervals: impl Iterator<Item = Interval>) -> f64 {
    intervals.fold(0.0, |largest, interval| interval.magnitude().max(largest))
}
