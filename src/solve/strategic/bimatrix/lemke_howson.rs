//! Some extreme equilibria, by the paths of Lemke and Howson (1964).
//!
//! From the origins or from an equilibrium, give up one label and pivot in the two polytopes by
//! turns until it is back. Lexicographic ties make each path unique and finite in degenerate games
//! too. A path can be exponentially long, but lengths differ widely between labels, so all are
//! tried under a cap on pivots that grows (after Codenotti, De Rossi and Pagan, 2008). In case all
//! are long, one path also runs on without restarts. Not every equilibrium lies on such paths.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::polytopes::{Pair, Polytopes};
use crate::math::parallel::prelude::*;
use crate::math::polytope::{BitSet, Dictionary, Place};
use crate::math::{Budget, Failure, parallel};
use crate::solve::Solved;

const FIRST_CAP: usize = 16;
/// This many paths run side by side. It is fixed, so that threads change no answer.
const BATCH: usize = 8;

/// The order of the fields puts the cheapest attempts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Attempt {
    cap: usize,
    start: usize,
    label: usize,
}

/// A path ends at one vertex of each polytope.
struct End {
    nonbasic: [BitSet; 2],
    vertices: [BitSet; 2],
}

impl End {
    fn at(dictionaries: &[Dictionary; 2]) -> Self {
        let nonbasic =
            |own: &Dictionary| BitSet::of(own.variables(), own.nonbasic().iter().copied());
        let both = dictionaries.each_ref();
        Self { nonbasic: both.map(nonbasic), vertices: both.map(Dictionary::zeros) }
    }
}

/// Adds to `found` until it holds `most` equilibria, or the paths lead to no more. They lead to
/// one at least.
pub fn extend(
    found: &mut IndexSet<Pair>,
    polytopes: &Polytopes,
    most: usize,
    budget: &Budget,
) -> Solved<()> {
    let origins = [0, 1].map(|player| polytopes.origin(player));
    let attempts_from =
        |start| (0..polytopes.labels()).map(move |label| Attempt { cap: FIRST_CAP, start, label });
    let mut starts = vec![End::at(&origins)];
    let mut seen = FxHashSet::from_iter([starts[0].vertices.clone()]);
    let mut attempts: BTreeSet<Attempt> = attempts_from(0).collect();
    let mut long_path = Some(Path::new(&origins, &starts[0], 0, budget)?);
    let mut done = 0;
    while found.len() < most
        && let Some(&Attempt { cap, .. }) = attempts.first()
    {
        budget.report("paths", done, None)?;
        let batch: Vec<Attempt> = std::iter::from_fn(|| attempts.pop_first()).take(BATCH).collect();
        done += batch.len() as u64;
        let try_out = |attempt: &Attempt| {
            Path::new(&origins, &starts[attempt.start], attempt.label, budget)?.follow(
                polytopes,
                attempt.cap,
                budget,
            )
        };
        let (ends, long_end) = parallel::join(
            || batch.par_iter().map(try_out).collect::<Solved<Vec<_>>>(),
            || match &mut long_path {
                Some(path) if cap > FIRST_CAP => path.follow(polytopes, cap * BATCH, budget),
                _ => Ok(None),
            },
        );
        let (ends, long_end) = (ends?, long_end?);
        long_path = long_path.filter(|_| long_end.is_none());
        let cut_short = batch.into_iter().zip(&ends).filter(|(_, end)| end.is_none());
        attempts.extend(cut_short.map(|(attempt, _)| Attempt { cap: attempt.cap * 2, ..attempt }));
        for end in ends.into_iter().flatten().chain(long_end) {
            if found.len() < most && seen.insert(end.vertices.clone()) {
                let mix = |player: usize| polytopes.mix(player, &end.vertices[player], budget);
                found.insert([mix(0)?, mix(1)?]);
                attempts.extend(attempts_from(starts.len()));
                starts.push(end);
            }
        }
    }
    Ok(())
}

struct Path {
    dictionaries: [Dictionary; 2],
    missing: usize,
    /// The label to give up next, and whose polytope gives it up.
    entering: usize,
    player: usize,
}

impl Path {
    fn new(origins: &[Dictionary; 2], start: &End, label: usize, budget: &Budget) -> Solved<Self> {
        let mut dictionaries = origins.clone();
        for (dictionary, nonbasic) in dictionaries.iter_mut().zip(&start.nonbasic) {
            dictionary.move_to(nonbasic, budget)?;
        }
        Ok(Self {
            dictionaries,
            missing: label,
            entering: label,
            player: start.nonbasic[1].contains(label).into(),
        })
    }

    /// The end of the path, if it comes within `pivots` more steps.
    fn follow(
        &mut self,
        polytopes: &Polytopes,
        pivots: usize,
        budget: &Budget,
    ) -> Solved<Option<End>> {
        let broken = || Failure::Unverified("a Lemke-Howson path broke off");
        for _ in 0..pivots {
            let dictionary = &mut self.dictionaries[self.player];
            let opponent = 1 - self.player;
            let Place::Column(column) = dictionary.place(self.entering) else {
                return Err(broken());
            };
            let row = dictionary
                .lexicographic_row(column, polytopes.moves(opponent))
                .ok_or_else(broken)?;
            (self.entering, self.player) = (dictionary.basic()[row], opponent);
            dictionary.pivot(row, column, budget)?;
            if self.entering == self.missing {
                return Ok(Some(End::at(&self.dictionaries)));
            }
        }
        Ok(None)
    }
}
