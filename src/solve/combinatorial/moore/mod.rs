//! Moore's Nim, where a move takes from between 1 and `k` heaps.
//!
//! The mover loses when, at every binary place, the number of heaps with a 1 is a multiple of
//! `k + 1`. Misère play differs only where no heap exceeds 1, and there the mover loses when the
//! number of heaps is 1 modulo `k + 1`.

#[cfg(test)]
mod tests;
mod walk;

use super::columns::Columns;

use self::walk::{Goal, Walk};
use super::listing::{TOO_MANY_MOVES, list};
use crate::math::{Budget, Integer};
use crate::solve::{MAX_RESULTS, Solved};

pub fn mover_wins(k: usize, heaps: &[Integer], misere: bool) -> bool {
    Columns::new(heaps, k).mover_wins(misere)
}

/// Lists up to `limit` distinct results of winning moves, each sorted and without zeros.
pub fn winning_moves(
    k: usize,
    heaps: &[Integer],
    misere: bool,
    limit: usize,
    budget: &Budget,
) -> Solved<Vec<Vec<Integer>>> {
    moves(k, heaps, Goal::Loss { misere }, limit, budget)
}

/// The distinct results of all moves, each sorted and without zeros.
pub fn options(k: usize, heaps: &[Integer], budget: &Budget) -> Solved<Vec<Vec<Integer>>> {
    if heaps.iter().any(|heap| *heap > Integer::from(MAX_RESULTS)) {
        return Err(TOO_MANY_MOVES);
    }
    moves(k, heaps, Goal::Any, usize::MAX, budget)
}

fn moves(
    k: usize,
    heaps: &[Integer],
    goal: Goal,
    limit: usize,
    budget: &Budget,
) -> Solved<Vec<Vec<Integer>>> {
    let mut heaps = Vec::from_iter(heaps.iter().filter(|heap| !heap.is_zero()).cloned());
    heaps.sort();
    let Some(largest) = heaps.last() else { return Ok(Vec::new()) };
    let mut walk = Walk::new(k, &heaps, goal);
    let results = std::iter::from_fn(|| walk.next(budget).transpose());
    list(
        results.filter(|result| result.as_ref() != Ok(&heaps)).take(limit),
        heaps.len(),
        largest,
        budget,
    )
}
