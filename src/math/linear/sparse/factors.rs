//! Solves with the LU factors of a sparse matrix, or with their transposes.
//!
//! Both triangles are kept by rows and by columns, so a solve visits only the lines where the solution is
//! not zero.

use super::elimination::{Elimination, Limits};
use super::{Field, Lines, Scatter};
use crate::math::{Budget, Stop};

const NO_PIVOT: u32 = u32::MAX;

/// They are those of an invertible part that is as large as could be found.
pub struct SparseFactors<F: Field> {
    /// The row and the column of each pivot.
    places: Vec<[u32; 2]>,
    /// For each row, and for each column, the number of its pivot.
    steps: [Vec<u32>; 2],
    inverse_pivots: Vec<F::Number>,
    /// For the matrix and for its transpose, the columns of the lower triangle and those of the upper.
    forward: [Lines<F::Number>; 2],
    back: [Lines<F::Number>; 2],
    work: usize,
}

impl<F: Field> SparseFactors<F> {
    /// `None` beyond the limits.
    pub fn new(
        field: F,
        rows: &Lines<F::Number>,
        width: usize,
        limits: Limits,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let Some(done) = Elimination::new(field, rows, width, limits, budget)? else { return Ok(None) };
        let Elimination { places, inverse_pivots, triangles: mut forward, work, .. } = done;
        let mut steps = [vec![NO_PIVOT; rows.count()], vec![NO_PIVOT; width]];
        for (side, (steps, lines)) in steps.iter_mut().zip(&mut forward).enumerate() {
            (0..).zip(&places).for_each(|(step, place)| steps[place[side] as usize] = step);
            lines.entries.iter_mut().for_each(|(index, _)| *index = steps[*index as usize]);
            if places.len() < steps.len() {
                *lines =
                    lines.iter().map(|line| line.iter().copied().filter(|&(at, _)| at != NO_PIVOT)).collect();
            }
        }
        let back = [1, 0].map(|side| forward[side].transposed(places.len()));
        Ok(Some(Self { places, steps, inverse_pivots, forward, back, work }))
    }

    pub fn rank(&self) -> usize {
        self.places.len()
    }

    /// How many entries were visited in factoring.
    pub fn work(&self) -> usize {
        self.work
    }

    /// The rows and the columns that hold the pivots, in rising order.
    pub fn pivots(&self) -> [Vec<usize>; 2] {
        self.steps.each_ref().map(|steps| (0..steps.len()).filter(|&at| steps[at] != NO_PIVOT).collect())
    }

    /// Replaces `vector` with the x for which `A x`, or else `x A`, equals it. A must be invertible.
    /// `spare` is zero before and after.
    pub fn solve(&self, is_transposed: bool, vector: &mut Scatter<F>, spare: &mut Scatter<F>) {
        let side = usize::from(is_transposed);
        vector.drain(|index, number| spare.set(self.steps[side][index] as usize, number));
        spare.sweep_forward(&self.forward[side]);
        spare.sweep_back(&self.inverse_pivots, &self.back[side], |step, number| {
            vector.set(self.places[step][1 - side] as usize, number);
        });
    }
}
