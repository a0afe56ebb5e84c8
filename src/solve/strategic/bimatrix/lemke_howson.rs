//! Some extreme equilibria, by the paths of Lemke and Howson (1964).
//!
//! From the origins or from an equilibrium, give up one label and pivot in the two polytopes by
//! turns until it is back. Lexicographic ties make each path unique and finite in degenerate games
//! too. A path can be exponentially long, but lengths differ widely between labels, so all are tried
//! under a cap on pivots that grows (after Codenotti, De Rossi and Pagan, 2008). Not every
//! equilibrium lies on such paths.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::polytopes::{Pair, Polytopes};
use crate::math::Budget;
use crate::math::polytope::{BitSet, Dictionary, Place};
use crate::solve::{SolveError, Solved};

const FIRST_CAP: usize = 16;
/// Paths followed side by side. It is fixed, so that the answer does not depend on the threads.
const BATCH: usize = 8;

/// Ordered so that the cheapest attempts come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Attempt {
    cap: usize,
    start: usize,
    label: usize,
}

/// Where a path ends in each polytope.
struct End {
    nonbasic: [BitSet; 2],
    vertices: [BitSet; 2],
}

impl End {
    fn at(dictionaries: &[Dictionary; 2]) -> Self {
        let nonbasic = |own: &Dictionary| BitSet::of(own.variables(), own.nonbasic().iter().copied());
        let both = dictionaries.each_ref();
        Self { nonbasic: both.map(nonbasic), vertices: both.map(Dictionary::zeros) }
    }
}

/// Adds to `found` until it holds `most` equilibria, or the paths lead to no more. They lead to one at least.
pub fn extend(found: &mut IndexSet<Pair>, polytopes: &Polytopes, most: usize, budget: &Budget) -> Solved<()> {
    let origins = [0, 1].map(|player| polytopes.origin(player));
    let attempts_from =
        |start| (0..polytopes.labels()).map(move |label| Attempt { cap: FIRST_CAP, start, label });
    let mut starts = vec![End::at(&origins)];
    let mut seen = FxHashSet::from_iter([starts[0].vertices.clone()]);
    let mut attempts: BTreeSet<Attempt> = attempts_from(0).collect();
    let mut done = 0;
    while found.len() < most && !attempts.is_empty() {
        budget.report("paths", done, None)?;
        let batch: Vec<Attempt> = std::iter::from_fn(|| attempts.pop_first()).take(BATCH).collect();
        let ends = batch
            .par_iter()
            .map(|attempt| follow(polytopes, &origins, &starts[attempt.start], *attempt, budget));
        let ends = ends.collect::<Solved<Vec<_>>>()?;
        for (attempt, end) in batch.into_iter().zip(ends) {
            done += 1;
            match end {
                None => attempts.extend([Attempt { cap: attempt.cap * 2, ..attempt }]),
                Some(end) if found.len() < most && seen.insert(end.vertices.clone()) => {
                    let mix = |player: usize| polytopes.mix(player, &end.vertices[player], budget);
                    found.insert([mix(0)?, mix(1)?]);
                    attempts.extend(attempts_from(starts.len()));
                    starts.push(end);
                }
                Some(_) => {}
            }
        }
    }
    Ok(())
}

/// The other end of the path, unless it lies beyond the cap.
fn follow(
    polytopes: &Polytopes,
    origins: &[Dictionary; 2],
    start: &End,
    attempt: Attempt,
    budget: &Budget,
) -> Solved<Option<End>> {
    let mut dictionaries = origins.clone();
    for (dictionary, nonbasic) in dictionaries.iter_mut().zip(&start.nonbasic) {
        dictionary.move_to(nonbasic, budget)?;
    }
    let (mut entering, mut player) = (attempt.label, usize::from(start.nonbasic[1].contains(attempt.label)));
    for _ in 0..attempt.cap {
        let dictionary = &mut dictionaries[player];
        let step = match dictionary.place(entering) {
            Place::Column(column) => {
                dictionary.lexicographic_row(column, polytopes.moves(1 - player)).zip(Some(column))
            }
            _ => None,
        };
        let (row, column) = step.ok_or(SolveError::Unverified("a Lemke-Howson path broke off"))?;
        (entering, player) = (dictionary.basic()[row], 1 - player);
        dictionary.pivot(row, column, budget)?;
        if entering == attempt.label {
            return Ok(Some(End::at(&dictionaries)));
        }
    }
    Ok(None)
}
