//! One equilibrium, from the end of the logit path (McKelvey and Palfrey, 1995; Turocy, 2005).
//!
//! On the path, each move's probability is in proportion to `exp(sharpness * payoff)`. It is
//! followed in floats, by length, with a step along the tangent and Newton's method back. Each time
//! the sharpness has doubled, the likely moves are taken for a support, in which a solution is
//! polished and proved. A step costs the size of the table times the players. Nothing guarantees
//! that a path is followed to its end.

use crate::solve::strategic::equilibrium::Support;
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

use super::Profile;
use super::arena::Arena;

use crate::math::random::Random;
use crate::math::roots::{self, Basis};
use crate::math::{Budget, Interval, Matrix, floats};
use crate::solve::Solved;

const MOST_STEPS: usize = 3_000;
const MOST_MOVES: usize = 400;
const CORRECTIONS: usize = 5;
/// Newton's method has converged when a correction is this small beside the stride.
const TOLERANCE: f64 = 1e-7;
/// A stride grows by this factor after a good step, and is halved after a bad one.
const STRIDE_GROWTH: f64 = 1.4;
const SHORTEST_STRIDE: f64 = 1e-9;
/// A step that changes a probability by more may have jumped to another branch.
const LARGEST_CHANGE: f64 = 0.1;
/// A step may also have jumped if the cosine between its two tangents is smaller than this.
const LEAST_COSINE: f64 = 0.95;
/// The powers of 2 at which a support is guessed, for payoffs between 0 and 1.
const SHARPNESSES: Range<i32> = 5..26;

/// Seed 0 starts from even mixes, and any other from uneven ones, which break ties.
pub fn equilibrium(arena: &Arena, seed: u64, budget: &Budget) -> Solved<Option<Profile>> {
    let Some(mut path) = Path::new(arena, seed, budget)? else { return Ok(None) };
    for sharpness in SHARPNESSES.map(|power| 2f64.powi(power)) {
        if !path.advance_to(sharpness, budget)? {
            break;
        }
        let mixes = path.mixes();
        // A worse move fades exponentially, but one that ties only as a power of the sharpness.
        let likely = |least: f64| -> Support {
            let used = |mix: &Vec<f64>| {
                (0..mix.len()).filter(|&choice| mix[choice] >= least * floats::norm(mix)).collect()
            };
            mixes.iter().map(used).collect()
        };
        let mut supports = Vec::from(
            [sharpness.powi(-2), sharpness.recip(), sharpness.cbrt().recip()].map(likely),
        );
        supports.dedup();
        for support in supports {
            let mixers = support.iter().zip(&mixes).filter(|(used, _)| used.len() > 1);
            let guess: Vec<f64> =
                mixers.flat_map(|(used, mix)| used.iter().map(|&choice| mix[choice])).collect();
            if guess.is_empty() {
                continue;
            }
            let system = match arena.system(&support, budget) {
                Err(failure) if failure.is_too_large() => continue,
                system => system?,
            };
            if let Some(root) = roots::polish(&system, &guess, budget)? {
                return Ok(Some(arena.profile(&support, root)));
            }
        }
    }
    Ok(None)
}

struct Side {
    /// The side's moves, and those of its rivals, are given as places in a point.
    own: Range<usize>,
    rivals: Vec<usize>,
    basis: Arc<Basis>,
    payoffs: Matrix<Interval>,
}

struct Path {
    sides: Vec<Side>,
    /// The logarithm of each move's probability, and then the sharpness.
    point: Vec<f64>,
    start: Vec<f64>,
    tangent: Vec<f64>,
    stride: f64,
    steps: usize,
}

impl Path {
    /// A game that is too large has no path.
    fn new(arena: &Arena, seed: u64, budget: &Budget) -> Solved<Option<Self>> {
        let shape = arena.shape();
        if shape.iter().sum::<usize>() > MOST_MOVES {
            return Ok(None);
        }
        let whole: Support = shape.iter().map(|&moves| (0..moves).collect()).collect();
        let places = |side: usize| shape[..side].iter().sum::<usize>()..shape[..=side].iter().sum();
        let mut sides = Vec::new();
        let mut point = Vec::new();
        let mut random = Random::new(seed);
        for (side, &moves) in shape.iter().enumerate() {
            let view = arena.view(side);
            let rivals = arena.rivals(side).collect_vec();
            let basis = match arena.basis(&rivals, &whole, budget) {
                Err(failure) if failure.is_too_large() => return Ok(None),
                basis => basis?,
            };
            let columns = arena.columns_of_terms(side, &basis, &rivals, &whole);
            // Only what a move gains on the first one matters.
            let gains = Matrix::from_fn(moves, columns.len(), |own, term| {
                &view[(own, columns[term])] - &view[(0, columns[term])]
            });
            let unit =
                gains.cells().iter().map(|gain| gain.abs()).max().filter(|unit| unit.is_positive());
            let payoffs = gains.map(|gain| {
                Interval::point(unit.as_ref().map_or(0.0, |unit| (gain / unit).to_f64()))
            });
            sides.push(Side {
                own: places(side),
                rivals: rivals.into_iter().flat_map(places).collect(),
                basis,
                payoffs,
            });
            let spread = if seed == 0 { 1 } else { 1000 };
            let weights: Vec<f64> =
                (0..moves).map(|_| (random.below(spread) as f64 / 250.0).exp()).collect();
            point.extend(weights.iter().map(|weight| (weight / weights.iter().sum::<f64>()).ln()));
        }
        let mut tangent = vec![0.0; point.len()];
        tangent.push(1.0);
        point.push(0.0);
        let mut path = Self { sides, start: point.clone(), point, tangent, stride: 0.5, steps: 0 };
        let Some(tangent) = unit_tangent(&path.linearised(&path.point).1) else { return Ok(None) };
        path.tangent = tangent;
        Ok(Some(path))
    }

    fn mixes(&self) -> Vec<Vec<f64>> {
        self.sides
            .iter()
            .map(|side| self.point[side.own.clone()].iter().map(|log| log.exp()).collect())
            .collect()
    }

    /// Returns false if the path is lost first.
    fn advance_to(&mut self, sharpness: f64, budget: &Budget) -> Solved<bool> {
        loop {
            let reached = self.point[self.point.len() - 1];
            if reached >= sharpness {
                return Ok(true);
            }
            if reached < 0.0 || self.stride < SHORTEST_STRIDE || self.steps == MOST_STEPS {
                return Ok(false);
            }
            budget.report("steps along the logit path", self.steps as u64, None)?;
            self.steps += 1;
            match self.step(budget)? {
                Some((point, tangent)) => {
                    (self.point, self.tangent) = (point, tangent);
                    self.stride *= STRIDE_GROWTH;
                }
                None => self.stride /= 2.0,
            }
        }
    }

    /// The next point and its tangent, unless the stride is so long that it might land on another
    /// branch.
    fn step(&self, budget: &Budget) -> Solved<Option<(Vec<f64>, Vec<f64>)>> {
        let mut point: Vec<f64> = self
            .point
            .iter()
            .zip(&self.tangent)
            .map(|(at, along)| at + self.stride * along)
            .collect();
        let mut longest = (0.2 * self.stride).min(0.3 + 0.01 * self.stride);
        for _ in 0..CORRECTIONS {
            budget.check()?;
            let (residuals, slopes) = self.linearised(&point);
            let Some(correction) = floats::solve(&slopes, &residuals) else { break };
            let length = floats::norm(&correction);
            if length > longest {
                break;
            }
            point.iter_mut().zip(&correction).for_each(|(at, correction)| *at -= correction);
            if length < TOLERANCE * (1.0 + self.stride) {
                let logs = point.iter().zip(&self.point).take(point.len() - 1);
                let is_close = logs
                    .map(|(new, old)| (new.exp() - old.exp()).abs())
                    .all(|change| change < LARGEST_CHANGE);
                let is_aligned = |tangent: &Vec<f64>| {
                    tangent.iter().zip(&self.tangent).map(|(a, b)| a * b).sum::<f64>()
                        > LEAST_COSINE
                };
                return Ok(unit_tangent(&slopes)
                    .filter(|tangent| is_close && is_aligned(tangent))
                    .map(|tangent| (point, tangent)));
            }
            longest = length / 2.0;
        }
        Ok(None)
    }

    /// An equation for each move, with its slopes, and a last one that keeps a correction square to
    /// the tangent.
    fn linearised(&self, point: &[f64]) -> (Vec<f64>, Matrix<f64>) {
        let size = point.len();
        let sharpness = point[point.len() - 1];
        let mut residuals = vec![0.0; size];
        let mut slopes = vec![0.0; size * size];
        for side in &self.sides {
            let shares: Vec<f64> = side.rivals.iter().map(|&place| point[place].exp()).collect();
            let (earnings, rates) = side.basis.evaluate(&side.payoffs, 0..side.own.len(), &shares);
            // Each move is compared with the likeliest, whose own equation adds the mix up to 1.
            let anchor = side
                .own
                .clone()
                .max_by(|&a, &b| point[a].total_cmp(&point[b]))
                .unwrap_or(side.own.start);
            let best = anchor - side.own.start;
            residuals[anchor] = -1.0;
            for (choice, place) in side.own.clone().enumerate() {
                residuals[anchor] += point[place].exp();
                slopes[anchor * size + place] = point[place].exp();
                if place == anchor {
                    continue;
                }
                let row = &mut slopes[place * size..][..size];
                let lead = earnings[choice] - earnings[best];
                residuals[place] = point[place] - self.start[place] - point[anchor]
                    + self.start[anchor]
                    - sharpness * lead;
                (row[place], row[anchor], row[size - 1]) = (1.0, -1.0, -lead);
                for (variable, &rival) in side.rivals.iter().enumerate() {
                    row[rival] -= sharpness
                        * shares[variable]
                        * (rates[(choice, variable)] - rates[(best, variable)]);
                }
            }
        }
        slopes[(size - 1) * size..].copy_from_slice(&self.tangent);
        (residuals, Matrix::new(size, size, slopes))
    }
}

/// The direction that changes no equation but the last, and raises that.
fn unit_tangent(slopes: &Matrix<f64>) -> Option<Vec<f64>> {
    let last: Vec<f64> =
        (1..=slopes.rows()).map(|row| f64::from(u8::from(row == slopes.rows()))).collect();
    let direction = floats::solve(slopes, &last)?;
    let length = direction.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    Some(direction.iter().map(|entry| entry / length).collect())
}
