//! One equilibrium of a block, from the end of the logit path of its information sets (McKelvey and
//! Palfrey, 1998; Turocy, 2010).
//!
//! On the path, each move's probability is in proportion to `exp(sharpness * payoff)`. It is
//! followed in floats, by length, with a step along the tangent and Newton's method back. Each time
//! the sharpness has doubled, the likely moves go to `polish`. A step costs the tree times its
//! moves, and the cube of the moves.

use std::ops::Range;
use std::sync::Arc;

use super::polish::polished;
use super::rough::Rough;
use crate::math::random::Random;
use crate::math::{Budget, Matrix, floats};
use crate::model::sequential::{Profile, SequentialGame};
use crate::solve::Solved;

const MOST_MOVES: usize = 600;
const MOST_STEPS: usize = 2_000;
/// After a start from even mixes come uneven ones, which break ties.
const STARTS: u64 = 4;
const CORRECTIONS: usize = 8;
/// Newton's method has converged when a correction is this small beside the stride.
const TOLERANCE: f64 = 1e-6;
const SHORTEST_STRIDE: f64 = 1e-8;
/// A step that changes a probability by more, or turns more sharply, may have changed branches.
const LARGEST_CHANGE: f64 = 0.1;
const LEAST_COSINE: f64 = 0.95;
/// Slopes are central differences over this distance.
const NUDGE: f64 = 1e-5;
/// The powers of 2 at which a support is guessed, for payoffs between -1 and 1.
const SHARPNESSES: Range<i32> = 6..24;

pub fn equilibrium(block: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Profile>> {
    let rough = &Rough::new(block, budget);
    for seed in (0..STARTS).filter(|_| block.graph.move_count() <= MOST_MOVES) {
        let mut path = Path::new(rough, seed);
        for sharpness in SHARPNESSES.map(|power| 2f64.powi(power)) {
            if !path.advance_to(sharpness)? {
                break;
            }
            let shares = Vec::from_iter(path.point[..path.start.len()].iter().map(|log| log.exp()));
            // A worse move fades exponentially, but one that ties only as a power of the sharpness.
            for least in [sharpness.recip(), sharpness.cbrt().recip()] {
                if let Some(found) = polished(block, rough, &shares, least)? {
                    return Ok(Some(found));
                }
            }
        }
    }
    Ok(None)
}

struct Path<'a> {
    rough: &'a Rough<'a>,
    /// The logarithm of each move's probability, and then the sharpness.
    point: Vec<f64>,
    start: Vec<f64>,
    tangent: Vec<f64>,
    stride: f64,
    steps: usize,
}

impl<'a> Path<'a> {
    fn new(rough: &'a Rough, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut start = Vec::new();
        for set in rough.graph.sets() {
            let spread = if seed == 0 { 0.0 } else { 3.0 };
            let weights = Vec::from_iter(set.moves().map(|_| (spread * random.fraction()).exp()));
            start.extend(weights.iter().map(|weight| (weight / weights.iter().sum::<f64>()).ln()));
        }
        let tangent = [&vec![0.0; start.len()][..], &[1.0]].concat();
        Self { rough, point: [&start[..], &[0.0]].concat(), start, tangent, stride: 0.1, steps: 0 }
    }

    /// Returns false if the path is lost first.
    fn advance_to(&mut self, sharpness: f64) -> Solved<bool> {
        if self.steps == 0 {
            let Some(tangent) = unit_tangent(&self.slopes(&self.point)?) else { return Ok(false) };
            self.tangent = tangent;
        }
        while (0.0..sharpness).contains(&self.point[self.start.len()]) {
            if self.stride < SHORTEST_STRIDE || self.steps == MOST_STEPS {
                return Ok(false);
            }
            self.steps += 1;
            self.stride *= if self.step()? { 1.4 } else { 0.5 };
        }
        Ok(self.point[self.start.len()] >= sharpness)
    }

    /// Moves on, unless the stride is so long that it might land on another branch.
    fn step(&mut self) -> Solved<bool> {
        let ahead =
            self.point.iter().zip(&self.tangent).map(|(at, along)| at + self.stride * along);
        let mut point = Vec::from_iter(ahead);
        let mut longest = (0.2 * self.stride).min(0.3 + 0.01 * self.stride);
        for _ in 0..CORRECTIONS {
            let slopes = self.slopes(&point)?;
            let residuals = self.residuals(&point, &point)?;
            let Some(correction) = floats::solve(&slopes, &residuals) else { break };
            let length = floats::norm(&correction);
            if length.is_nan() || length > longest {
                break;
            }
            point.iter_mut().zip(&correction).for_each(|(at, correction)| *at -= correction);
            if length < TOLERANCE * (1.0 + self.stride) {
                let mut logs = point.iter().zip(&self.point).take(self.start.len());
                let is_close =
                    logs.all(|(new, old)| (new.exp() - old.exp()).abs() < LARGEST_CHANGE);
                let is_aligned = |tangent: &Vec<f64>| {
                    tangent.iter().zip(&self.tangent).map(|(a, b)| a * b).sum::<f64>()
                        > LEAST_COSINE
                };
                let tangent = unit_tangent(&slopes).filter(|own| is_close && is_aligned(own));
                return Ok(tangent.map(|own| (self.point, self.tangent) = (point, own)).is_some());
            }
            longest = length / 2.0;
        }
        Ok(false)
    }

    /// Each move is compared with the one that is likeliest at `centre`, whose own equation adds
    /// the mix up to 1. The last entry is 0.
    fn residuals(&self, point: &[f64], centre: &[f64]) -> Solved<Vec<f64>> {
        let (logs, sharpness) = (&point[..self.start.len()], point[self.start.len()]);
        let earnings = self.rough.conditional(logs)?;
        let lean = |place: usize| logs[place] - self.start[place];
        let mut residuals = vec![0.0; point.len()];
        for moves in self.rough.graph.sets().iter().map(|set| set.moves()) {
            let anchor = moves.clone().max_by(|&a, &b| centre[a].total_cmp(&centre[b]));
            let anchor = anchor.unwrap_or(moves.start);
            for place in moves.clone() {
                let lead = earnings[place] - earnings[anchor];
                residuals[place] = lean(place) - lean(anchor) - sharpness * lead;
            }
            residuals[anchor] = logs[moves].iter().map(|log| log.exp()).sum::<f64>() - 1.0;
        }
        Ok(residuals)
    }

    /// The last row keeps a correction square to the tangent.
    fn slopes(&self, point: &[f64]) -> Solved<Matrix<f64>> {
        let size = point.len();
        self.rough.budget.charge(size.pow(3) / 8)?;
        let mut slopes = vec![0.0; size * size];
        let mut moved = point.to_vec();
        for column in 0..size {
            let nudge = if column == size - 1 { 1.0 } else { NUDGE };
            moved[column] = point[column] + nudge;
            let above = self.residuals(&moved, point)?;
            moved[column] = point[column] - nudge;
            for (row, below) in self.residuals(&moved, point)?.into_iter().enumerate() {
                slopes[row * size + column] = (above[row] - below) / (2.0 * nudge);
            }
            moved[column] = point[column];
        }
        slopes[(size - 1) * size..].copy_from_slice(&self.tangent);
        Ok(Matrix::new(size, size, slopes))
    }
}

/// The direction that changes no equation but the last, and raises that.
fn unit_tangent(slopes: &Matrix<f64>) -> Option<Vec<f64>> {
    let last = [&vec![0.0; slopes.rows() - 1][..], &[1.0]].concat();
    let direction = floats::solve(slopes, &last)?;
    let length = direction.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    Some(direction.iter().map(|entry| entry / length).collect())
}
