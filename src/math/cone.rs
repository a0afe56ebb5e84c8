//! Guesses which vectors have a target among their sums with positive weights.
//!
//! This is non-negative least squares (Lawson and Hanson, 1974) in floats. The vector that points most
//! nearly along what is left of the target joins the fit, and one whose weight would turn negative
//! leaves it. There are about as many rounds as coordinates, however degenerate the vectors are, which
//! is where a simplex stalls. A round passes once over the vectors and over a QR factorisation.

use super::floats::{dot, highest, subtract_multiple};
use super::linear::sparse::{Entry, Lines};
use super::{Allowance, Failure};

/// A weight, or what is left of the target, counts as zero below this.
const NEGLIGIBLE: f64 = 1e-10;
/// A vector must have this cosine with what is left, or it is taken to be of no help.
const LEAST_COSINE: f64 = 1e-7;
/// A vector is short below this square of its length.
const SHORT: f64 = 0.01;
const ROUNDS_PER_COORDINATE: usize = 5;

/// Independent vectors, as an orthonormal basis of their span and the heights of each above it.
#[derive(Default)]
struct Fit {
    members: Vec<usize>,
    weights: Vec<f64>,
    basis: Vec<Vec<f64>>,
    heights: Vec<Vec<f64>>,
}

/// The target is the first axis, and each vector has the length 1. A weight may also be negative if
/// its vector `is_free`. This gives the places of the vectors that are used.
pub fn spanning_first_axis(
    vectors: &Lines<f64>,
    coordinates: usize,
    is_free: impl Fn(usize) -> bool,
    work: &mut Allowance,
) -> Result<Option<Vec<usize>>, Failure> {
    let (mut fit, mut left) = (Fit::default(), vec![0.0; coordinates]);
    for _ in 0..ROUNDS_PER_COORDINATE * coordinates {
        work.spend(4 * (vectors.entry_count() + 2 * fit.basis.len() * coordinates))?;
        left.fill(0.0);
        left[0] = 1.0;
        fit.basis.iter().for_each(|axis| subtract_multiple(&mut left, axis[0], axis));
        let distance = dot(&left, &left).sqrt();
        if distance < NEGLIGIBLE {
            let used = fit.members.iter().zip(&fit.weights);
            return Ok(Some(
                used.filter(|one| one.1.abs() > NEGLIGIBLE).map(|one| *one.0).collect(),
            ));
        }
        let pull = |place: usize| {
            let pull = sparse_dot(vectors.line(place), &left);
            (place, if is_free(place) { pull.abs() } else { pull })
        };
        let least = LEAST_COSINE * distance + 64.0 * f64::EPSILON;
        let Some(best) = highest((0..vectors.count()).map(pull), least) else { break };
        fit.add(best, vectors.line(best), coordinates);
        while let Some(spent) = fit.move_weights(&is_free) {
            fit.remove(spent);
        }
    }
    Ok(None)
}

#[inline]
fn sparse_dot(entries: &[Entry<f64>], vector: &[f64]) -> f64 {
    entries.iter().map(|&(at, entry)| entry * vector[at as usize]).sum()
}

impl Fit {
    fn add(&mut self, member: usize, entries: &[Entry<f64>], coordinates: usize) {
        let mut vector = vec![0.0; coordinates];
        entries.iter().for_each(|&(at, entry)| vector[at as usize] = entry);
        let mut heights = Vec::from_iter(self.basis.iter().map(|axis| sparse_dot(entries, axis)));
        for (axis, &height) in self.basis.iter().zip(&heights) {
            subtract_multiple(&mut vector, height, axis);
        }
        // Much of a short remainder is rounding, which a second pass takes away.
        if dot(&vector, &vector) < SHORT {
            for (axis, height) in self.basis.iter().zip(&mut heights) {
                let share = dot(axis, &vector);
                subtract_multiple(&mut vector, share, axis);
                *height += share;
            }
        }
        let length = dot(&vector, &vector).sqrt();
        vector.iter_mut().for_each(|entry| *entry /= length);
        heights.push(length);
        self.members.push(member);
        self.weights.push(0.0);
        self.basis.push(vector);
        self.heights.push(heights);
    }

    /// Moves towards the weights of the best fit, and tells whose weight reaches zero on the way.
    fn move_weights(&mut self, is_free: impl Fn(usize) -> bool) -> Option<usize> {
        let mut best: Vec<f64> = self.basis.iter().map(|axis| axis[0]).collect();
        for (place, heights) in self.heights.iter().enumerate().rev() {
            let weight = best[place] / heights[place];
            subtract_multiple(&mut best[..place], weight, heights);
            best[place] = weight;
        }
        let falling = (0..best.len()).filter(|&at| best[at] < 0.0 && !is_free(self.members[at]));
        let shares = falling.map(|at| (at, self.weights[at] / (self.weights[at] - best[at])));
        let first = shares.min_by(|one, other| one.1.total_cmp(&other.1));
        let share = first.map_or(1.0, |(_, share)| share);
        self.weights.iter_mut().zip(best).for_each(|(own, best)| *own += share * (best - *own));
        first.map(|(at, _)| at)
    }

    /// Givens rotations make the heights of the later members triangular again.
    fn remove(&mut self, place: usize) {
        self.members.remove(place);
        self.weights.remove(place);
        self.heights.remove(place);
        for at in place..self.heights.len() {
            let (one, next) = (self.heights[at][at], self.heights[at][at + 1]);
            let length = (one * one + next * next).sqrt();
            let (cosine, sine) = (one / length, next / length);
            let turned = |one, next| (cosine * one + sine * next, cosine * next - sine * one);
            for heights in &mut self.heights[at..] {
                (heights[at], heights[at + 1]) = turned(heights[at], heights[at + 1]);
            }
            self.heights[at].pop();
            let (earlier, later) = self.basis.split_at_mut(at + 1);
            for (one, next) in earlier[at].iter_mut().zip(&mut later[0]) {
                (*one, *next) = turned(*one, *next);
            }
        }
        self.basis.pop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::lp::{Domain, Outcome, Program, Relation};
    use crate::math::{Budget, Rational};

    #[test]
    fn the_exact_program_agrees_on_whether_there_is_a_sum_and_on_its_vectors() {
        const COORDINATES: usize = 8;
        let (mut random, budget, mut outcomes) =
            (fastrand::Rng::with_seed(1), Budget::default(), [0, 0]);
        for _ in 0..300 {
            let mut vector = || [(); COORDINATES].map(|()| random.i64(-3..=3));
            let all = Vec::from_iter((0..14).map(|_| vector()));
            let is_free = |place: usize| place < 2;
            let has_sum = |places: &[usize]| {
                let domain =
                    |&place| if is_free(place) { Domain::Free } else { Domain::NonNegative };
                let mut program = Program::new(places.iter().map(domain));
                for (at, target) in (0..COORDINATES).map(|at| (at, i64::from(at == 0))) {
                    let row = places.iter().map(|&place| Rational::whole(all[place][at]));
                    program.constrain(row.enumerate(), Relation::Equal, Rational::whole(target));
                }
                let outcome = program.maximise(&vec![Rational::ZERO; places.len()], &budget);
                matches!(outcome, Ok(Outcome::Optimal(_)))
            };
            let unit = |vector: &[i64; COORDINATES]| {
                let vector = vector.map(|entry| entry as f64);
                (0..).zip(vector.map(|entry| entry / dot(&vector, &vector).sqrt()))
            };
            let (vectors, mut work) =
                (all.iter().map(unit).collect(), budget.allowance("the test"));
            let found = spanning_first_axis(&vectors, COORDINATES, is_free, &mut work).unwrap();
            assert_eq!(found.is_some(), has_sum(&Vec::from_iter(0..all.len())));
            assert!(found.as_ref().is_none_or(|used| has_sum(used)));
            outcomes[usize::from(found.is_some())] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
    }
}
