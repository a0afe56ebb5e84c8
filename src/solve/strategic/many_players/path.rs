//! Follows a logit path in floats, by length, with a step along the tangent and Newton's method
//! back. Tables and trees each supply their own equations.
//!
//! A point is the logarithm of each move's probability, and then the sharpness. There is an
//! equation for each move, and a last one that keeps a correction square to the tangent.

use crate::math::Matrix;
use crate::math::floats::{dot, norm, solve, subtract_multiple};
use crate::solve::Solved;

/// A stride grows by this factor after a good step, and is halved after a bad one.
const STRIDE_GROWTH: f64 = 1.4;
/// A step that changes a probability by more may have jumped to another branch.
const LARGEST_CHANGE: f64 = 0.1;
/// A step may also have jumped if the cosine between its two tangents is smaller than this.
const LEAST_COSINE: f64 = 0.95;

pub struct Tuning {
    pub most_steps: u64,
    pub corrections: usize,
    /// Newton's method has converged when a correction is this small beside the stride.
    pub tolerance: f64,
    pub first_stride: f64,
    pub shortest_stride: f64,
}

/// The residuals of the equations, and their slopes row by row. The last equation is left at 0.
pub type Linearised = (Vec<f64>, Vec<f64>);

pub struct Path {
    tuning: Tuning,
    point: Vec<f64>,
    tangent: Vec<f64>,
    stride: f64,
    steps: u64,
}

/// The logarithms of the mix that is in proportion to `weights`.
pub fn logarithms(weights: &[f64]) -> impl Iterator<Item = f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(move |weight| (weight / total).ln())
}

impl Path {
    /// Gives `None` if the `slopes` at the start show no way on.
    pub fn new(tuning: Tuning, start: &[f64], slopes: Vec<f64>) -> Option<Self> {
        let tangent = unit_tangent(&completed(slopes, &last_axis(start.len())))?;
        Some(Self { point: start.into(), tangent, stride: tuning.first_stride, steps: 0, tuning })
    }

    /// The probability of each move.
    pub fn shares(&self) -> Vec<f64> {
        self.point[..self.point.len() - 1].iter().map(|log| log.exp()).collect()
    }

    /// Returns false if the path is lost first. Before each step, `report` gets the steps so far.
    pub fn advance_to(
        &mut self,
        sharpness: f64,
        linearised: impl Fn(&[f64]) -> Solved<Linearised>,
        report: impl Fn(u64) -> Solved<()>,
    ) -> Solved<bool> {
        let last = self.point.len() - 1;
        while (0.0..sharpness).contains(&self.point[last])
            && self.stride >= self.tuning.shortest_stride
            && self.steps < self.tuning.most_steps
        {
            report(self.steps)?;
            self.steps += 1;
            self.stride *= if self.step(&linearised)? { STRIDE_GROWTH } else { 0.5 };
        }
        Ok(self.point[last] >= sharpness)
    }

    /// Moves on, unless the stride is so long that it might land on another branch.
    fn step(&mut self, linearised: impl Fn(&[f64]) -> Solved<Linearised>) -> Solved<bool> {
        let mut point = self.point.clone();
        subtract_multiple(&mut point, -self.stride, &self.tangent);
        let mut longest = (0.2 * self.stride).min(0.3 + 0.01 * self.stride);
        for _ in 0..self.tuning.corrections {
            let (residuals, slopes) = linearised(&point)?;
            let slopes = completed(slopes, &self.tangent);
            let Some(correction) = solve(&slopes, &residuals) else { break };
            let length = norm(&correction);
            if length > longest {
                break;
            }
            subtract_multiple(&mut point, 1.0, &correction);
            if length < self.tuning.tolerance * (1.0 + self.stride) {
                let mut shares = self.shares().into_iter().zip(&point);
                if shares.all(|(old, log)| (log.exp() - old).abs() < LARGEST_CHANGE)
                    && let Some(tangent) = unit_tangent(&slopes)
                    && dot(&tangent, &self.tangent) > LEAST_COSINE
                {
                    (self.point, self.tangent) = (point, tangent);
                    return Ok(true);
                }
                break;
            }
            longest = length / 2.0;
        }
        Ok(false)
    }
}

/// Fills in the slopes of the last equation.
fn completed(mut slopes: Vec<f64>, tangent: &[f64]) -> Matrix<f64> {
    let size = tangent.len();
    slopes[(size - 1) * size..].copy_from_slice(tangent);
    Matrix::new(size, size, slopes)
}

fn last_axis(size: usize) -> Vec<f64> {
    (1..=size).map(|place| f64::from(place == size)).collect()
}

/// The direction that changes no equation but the last, and raises that.
fn unit_tangent(slopes: &Matrix<f64>) -> Option<Vec<f64>> {
    let direction = solve(slopes, &last_axis(slopes.rows()))?;
    let length = dot(&direction, &direction).sqrt();
    Some(direction.iter().map(|entry| entry / length).collect())
}
