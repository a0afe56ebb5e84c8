//! The vertices of a face, by walking its edges depth first.
//!
//! Each vertex is visited once however many bases it has, for about a pivot and a ratio test along
//! each of its edges. The walk can stop as soon as it has enough.

use rustc_hash::FxHashSet;

use super::cone::{Ray, edge_directions};
use super::face::zeros_after_step;
use super::{BitSet, Dictionary, Face};
use crate::math::{Budget, Integer, Stop};

/// The memory that a walk may take, roughly.
pub(super) const MAX_BYTES: usize = 250_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkError {
    Stopped(Stop),
    TooLarge { what: &'static str, limit: usize },
}

impl From<Stop> for WalkError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// The zeros of the first `most` vertices that are `wanted`, in a fixed order. `most` is at least 1.
pub fn vertices(
    face: &Face,
    most: usize,
    wanted: impl Fn(&BitSet) -> bool,
    budget: &Budget,
) -> Result<Vec<BitSet>, WalkError> {
    let mut dictionary = face.dictionary().clone();
    let limit = MAX_BYTES / (3 * face.tight().bytes());
    let mut pending = vec![dictionary.zeros()];
    let mut seen: FxHashSet<BitSet> = pending.iter().cloned().collect();
    let mut found = Vec::new();
    while let Some(vertex) = pending.pop() {
        let mut zeros = vertex.clone();
        zeros.extend(face.tight().iter());
        if wanted(&zeros) {
            found.push(zeros);
            if found.len() == most {
                break;
            }
        }
        dictionary.move_to(&vertex, budget)?;
        visit_neighbours(&dictionary, budget, |neighbour| {
            if seen.insert(neighbour.clone()) {
                pending.push(neighbour);
            }
            if seen.len() > limit { Err(WalkError::TooLarge { what: "vertices", limit }) } else { Ok(()) }
        })?;
    }
    Ok(found)
}

fn visit_neighbours(
    dictionary: &Dictionary,
    budget: &Budget,
    mut visit: impl FnMut(BitSet) -> Result<(), WalkError>,
) -> Result<(), WalkError> {
    let columns = 0..dictionary.nonbasic().len();
    // A row at zero that nothing lowers blocks no edge.
    if dictionary
        .zero_rows()
        .all(|row| columns.clone().all(|column| dictionary.rate_sign(row, column).is_le()))
    {
        for column in columns {
            budget.check()?;
            visit(zeros_after_step(dictionary, column, &dictionary.blocking_rows(column)))?;
        }
    } else {
        for ray in edge_directions(dictionary, budget)? {
            budget.check()?;
            visit(far_end(dictionary, ray))?;
        }
    }
    Ok(())
}

fn far_end(dictionary: &Dictionary, mut ray: Ray) -> BitSet {
    // The step so far is endless: one over zero.
    let (mut distance, mut speed, mut blocking) = (Integer::ONE, Integer::ZERO, Vec::new());
    for row in (0..dictionary.basic().len()).filter(|&row| !dictionary.is_zero(row)) {
        let (value, rate) = (dictionary.value(row), ray.rate(dictionary, row));
        if rate <= Integer::ZERO {
            continue;
        }
        let order = (&value * &speed).cmp(&(&distance * &rate));
        if order.is_lt() {
            (distance, speed) = (value, rate);
            blocking.clear();
        }
        if order.is_le() {
            blocking.push(dictionary.basic()[row]);
        }
    }
    ray.zeros.extend(blocking);
    ray.zeros
}
