//! Solves with the LU factors of a sparse matrix, or with their transposes.
//!
//! Both triangles are kept by rows and by columns, so a solve visits only the lines where the
//! solution is not zero.

use super::elimination::{Elimination, Limits};
use super::{Entry, Lines, Scalar, Scatter};
use crate::math::linear::Side;
use crate::math::{Budget, Stop};

const NO_PIVOT: u32 = u32::MAX;

/// The factors belong to an invertible part of the matrix that is as large as could be found.
pub struct SparseFactors<N> {
    /// Each pivot is at `[row, column]`.
    places: Vec<[u32; 2]>,
    /// These give the number of the pivot in each row, and in each column.
    steps: [Vec<u32>; 2],
    inverse_pivots: Vec<N>,
    /// These are the columns of the lower and of the upper triangle, for each `Side`.
    forward: [Lines<N>; 2],
    back: [Lines<N>; 2],
    /// Counts the entries that were visited in factoring.
    pub work: usize,
}

impl<N: Scalar> SparseFactors<N> {
    /// Returns `None` beyond the limits.
    pub fn new(
        rows: &Lines<N>,
        width: usize,
        limits: Limits,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let Some(done) = Elimination::new(rows, width, limits, budget)? else { return Ok(None) };
        let Elimination { places, inverse_pivots, triangles: mut forward, work, .. } = done;
        let mut steps = [vec![NO_PIVOT; rows.count()], vec![NO_PIVOT; width]];
        for (side, (steps, lines)) in steps.iter_mut().zip(&mut forward).enumerate() {
            (0..).zip(&places).for_each(|(step, place)| steps[place[side] as usize] = step);
            lines.entries.iter_mut().for_each(|(index, _)| *index = steps[*index as usize]);
            if places.len() < steps.len() {
                *lines = lines
                    .iter()
                    .map(|line| line.iter().filter(|entry| entry.0 != NO_PIVOT).cloned())
                    .collect();
            }
        }
        let back = [1, 0].map(|side| forward[side].transposed(places.len()));
        Ok(Some(Self { places, steps, inverse_pivots, forward, back, work }))
    }

    pub fn rank(&self) -> usize {
        self.places.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<N>> {
        self.forward.iter().chain(&self.back).flat_map(|lines| &lines.entries)
    }

    /// Returns the rows and the columns that hold the pivots, in rising order.
    pub fn pivots(&self) -> [Vec<usize>; 2] {
        self.steps
            .each_ref()
            .map(|steps| (0..steps.len()).filter(|&at| steps[at] != NO_PIVOT).collect())
    }

    /// Replaces `vector` with the solution for it. The matrix must be invertible. `spare` is zero
    /// before and after.
    pub fn solve<E>(
        &self,
        side: Side,
        vector: &mut Scatter<N>,
        spare: &mut Scatter<N>,
        meter: &mut impl FnMut(&N, &[Entry<N>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let side = side as usize;
        vector.drain(|index, number| *spare.get_mut(self.steps[side][index] as usize) = number);
        spare.sweep_forward(&self.forward[side], &self.inverse_pivots, meter)?;
        spare.sweep_back(&self.back[side], meter, |step, number| {
            *vector.get_mut(self.places[step][1 - side] as usize) = number;
        })
    }
}
