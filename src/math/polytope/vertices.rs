//! The vertices of a face, by walking its edges depth first.
//!
//! Each vertex is visited once however many bases it has, for about a pivot and a ratio test along
//! each edge. At a degenerate vertex some edges are easy to find and the full set is costly, so
//! that waits until the easy edges lead nowhere new: a caller who wants a few vertices seldom pays
//! for it.

use rustc_hash::FxHashSet;

use super::cone::{self, Ray};
use super::{BitSet, Dictionary, Face};
use crate::math::{Allowance, Budget, Failure, Integer};

/// Lists the zeros of the first `most` vertices that are `wanted`, in a fixed order.
/// `most` must be at least 1.
pub fn vertices(
    face: &Face,
    most: usize,
    wanted: impl Fn(&BitSet) -> bool,
    budget: &Budget,
) -> Result<Vec<BitSet>, Failure> {
    let mut dictionary = face.dictionary().clone();
    let mut walk = Walk {
        pending: Vec::new(),
        seen: FxHashSet::default(),
        memory: budget.allowance("the list of a polytope's vertices"),
    };
    walk.reach(dictionary.zeros())?;
    let mut found = Vec::new();
    let mut unfinished = Vec::new();
    let mut last_degree = 0usize;
    let mut all_seen = false;
    loop {
        while let Some(vertex) = walk.pending.pop() {
            budget.check()?;
            let mut zeros = vertex.clone();
            zeros.extend(face.tight().iter());
            found.extend(Some(zeros).filter(&wanted));
            if found.len() == most {
                return Ok(found);
            }
            if !all_seen {
                dictionary.move_to(&vertex, budget)?;
                if !walk.follow_easy_edges(&mut dictionary, budget)? {
                    unfinished.push(vertex);
                }
            }
        }
        let Some(vertex) = unfinished.pop().filter(|_| !all_seen) else {
            return Ok(found);
        };
        dictionary.move_to(&vertex, budget)?;
        // Rays cost about the square of their number, so one large cone can beat many smaller ones.
        all_seen = last_degree.saturating_pow(2).saturating_mul(unfinished.len())
            > walk.seen.len().saturating_pow(2);
        if all_seen {
            cone::all_vertices(&dictionary, budget)?
                .into_iter()
                .try_for_each(|vertex| walk.reach(vertex))?;
            continue;
        }
        let edges = cone::edges(&dictionary, budget)?;
        last_degree = edges.len();
        for edge in edges {
            budget.check()?;
            walk.reach(far_end(&dictionary, edge))?;
        }
    }
}

struct Walk {
    pending: Vec<BitSet>,
    seen: FxHashSet<BitSet>,
    memory: Allowance,
}

impl Walk {
    fn reach(&mut self, vertex: BitSet) -> Result<(), Failure> {
        if self.seen.contains(&vertex) {
            return Ok(());
        }
        // A vertex may be seen, pending and found at once.
        self.memory.hold(3 * vertex.bytes())?;
        self.seen.insert(vertex.clone());
        self.pending.push(vertex);
        Ok(())
    }

    /// Follows the columns that are edges, and an edge that lifts each row at zero. Returns whether
    /// those are all the edges.
    fn follow_easy_edges(
        &mut self,
        dictionary: &mut Dictionary,
        budget: &Budget,
    ) -> Result<bool, Failure> {
        let end = |at: &Dictionary, column| at.zeros_after_step(column, &at.blocking_rows(column));
        let mut is_simple = true;
        for column in 0..dictionary.nonbasic().len() {
            budget.check()?;
            match dictionary.stalling_rows(column).next() {
                Some(_) => is_simple = false,
                None => self.reach(end(dictionary, column))?,
            }
        }
        for row in (0..dictionary.basic().len()).filter(|_| !is_simple) {
            if dictionary.is_zero(row)
                && let Some(column) = dictionary.column_that_raises(row, budget)?
            {
                self.reach(end(dictionary, column))?;
            }
        }
        Ok(is_simple)
    }
}

fn far_end(dictionary: &Dictionary, mut ray: Ray) -> BitSet {
    // The step starts out infinite, as one over zero.
    let mut distance = Integer::ONE;
    let mut speed = Integer::ZERO;
    let mut blocking = Vec::new();
    for (row, rate) in
        ray.direction.into_iter().enumerate().filter(|(_, rate)| *rate > Integer::ZERO)
    {
        let value = dictionary.value(row);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Matrix;

    /// Tries every set of as many variables as there are dimensions.
    fn by_brute_force(origin: &Dictionary, budget: &Budget) -> FxHashSet<BitSet> {
        let variables = origin.variables();
        let choices = (0..1usize << variables)
            .filter(|bits| bits.count_ones() as usize == origin.nonbasic().len());
        let vertex = |bits: usize| {
            let mut dictionary = origin.clone();
            let chosen = BitSet::of(variables, (0..variables).filter(|at| bits >> at & 1 == 1));
            dictionary.move_to(&chosen, budget).unwrap();
            (0..origin.basic().len())
                .all(|row| dictionary.value(row) >= Integer::ZERO)
                .then(|| dictionary.zeros())
        };
        choices.filter_map(vertex).collect()
    }

    #[test]
    fn the_walk_and_the_double_description_find_each_vertex_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let budget = Budget::default();
        for _ in 0..300 {
            let dimension = random.usize(1..7);
            let rows = random.usize(1..7);
            // The first row bounds the polytope, and the others often pass through its corners.
            let constraints =
                Matrix::from_fn(rows, dimension + 1, |row, column| match (row, column) {
                    (0, _) => Integer::ONE,
                    (_, 0) => random.i8(0..2).into(),
                    _ => random.i8(-2..3).into(),
                });
            let variables = dimension + rows;
            let origin = Dictionary::new(
                &constraints,
                (dimension..variables).collect(),
                (0..dimension).collect(),
                variables,
            );
            let expected = by_brute_force(&origin, &budget);
            let described = cone::all_vertices(&origin, &budget).unwrap();
            let mut face = Face::new(origin);
            face.find_all_tight(&budget).unwrap();
            for variable in 0..variables {
                assert_eq!(
                    face.tight().contains(variable),
                    expected.iter().all(|zeros| zeros.contains(variable))
                );
            }
            for found in [described, vertices(&face, usize::MAX, |_| true, &budget).unwrap()] {
                assert_eq!(found.len(), expected.len());
                assert_eq!(FxHashSet::from_iter(found), expected);
            }
        }
    }
}
