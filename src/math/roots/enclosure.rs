//! A box that holds exactly one root of a square system, by Krawczyk's test.
//!
//! With Y close to the inverse of the slopes, `x - Y F(x)` is shown in intervals to contract the
//! box into itself. Its one fixed point is the root, and no point of the box is further from the
//! root than `STEPS_TO_ROOT` times its own step.

use super::System;
use crate::math::{Allowance, Failure, Interval, Matrix, floats};

const LARGEST_CONTRACTION: f64 = 0.9;
/// This must be at least `1 / (1 - LARGEST_CONTRACTION)`.
pub const STEPS_TO_ROOT: f64 = 16.0;
const NEWTON_STEPS: usize = 12;
/// Newton's method has settled when its step is shorter than this.
const SETTLED_STEP: f64 = 1e-12;
const SMALLEST_RADIUS: f64 = 1e-15;

pub struct Enclosure {
    /// The box has an interval for each free variable.
    pub wide: Vec<Interval>,
    /// The root lies in this part of the box.
    pub tight: Vec<Interval>,
    inverse: Matrix<f64>,
}

/// Returns where Newton's method leads from `point`, if it settles near the simplices.
pub fn newton(
    system: &System,
    mut point: Vec<f64>,
    allowance: &mut Allowance,
) -> Result<Option<Vec<f64>>, Failure> {
    for _ in 0..NEWTON_STEPS {
        allowance.spend(system.size())?;
        let (values, slopes) = system.linearised(&point);
        let Some(step) = floats::solve(&slopes, &values) else { break };
        floats::subtract_multiple(&mut point, 1.0, &step);
        if !point.iter().all(|share| (-0.25..1.25).contains(share)) {
            break;
        }
        if floats::norm(&step) < SETTLED_STEP {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

impl Enclosure {
    /// Finds about the widest box around `centre` that passes the test.
    pub fn around(
        system: &System,
        centre: &[f64],
        allowance: &mut Allowance,
    ) -> Result<Option<Self>, Failure> {
        let spread = |radius: f64| {
            centre.iter().map(|&share| Interval::around(share, radius)).collect::<Vec<_>>()
        };
        let (values, slopes) = system.linearised(&spread(0.0));
        let Some(inverse) = floats::inverse(&slopes.map(|slope| slope.middle())) else {
            return Ok(None);
        };
        let mut enclosure = Self { wide: Vec::new(), tight: Vec::new(), inverse };
        let distance = STEPS_TO_ROOT * largest(enclosure.step(&values).into_iter());
        let mut radius = 1.0 / 16.0;
        while radius > 2.0 * distance && radius > SMALLEST_RADIUS {
            allowance.spend(4 * system.size())?;
            let contraction = enclosure.contraction(&system.linearised(&spread(radius)).1);
            if contraction <= LARGEST_CONTRACTION {
                (enclosure.wide, enclosure.tight) = (spread(radius), spread(distance));
                return Ok(Some(enclosure));
            }
            radius *= (0.8 * LARGEST_CONTRACTION / contraction).max(1.0 / 16.0);
        }
        Ok(None)
    }

    /// Returns Y times `values`, which is Newton's step.
    pub fn step(&self, values: &[Interval]) -> Vec<Interval> {
        let dot = |row: usize| {
            let parts = self.inverse.row(row).iter().zip(values);
            parts.fold(Interval::ZERO, |sum, (&entry, &value)| sum + Interval::point(entry) * value)
        };
        (0..values.len()).map(dot).collect()
    }

    /// Bounds the norm of `I - Y J` for every J within `slopes`.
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
