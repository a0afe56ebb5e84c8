//! Octal games: a table of Grundy values that grows on demand, until it proves a period.
//!
//! By the theorem of Guy and Smith, a period that starts at 1 or later holds for ever once it holds
//! for the heaps below `2 * (start + length) + t`, where `t` is the largest take.

mod code;
mod table;
#[cfg(test)]
mod tests;

use std::iter::successors;

pub use self::code::{CodeError, code_text, parse};
use self::code::{LEAVES_NOTHING, LEAVES_ONE_HEAP, LEAVES_TWO_HEAPS, takes};
use self::table::GrundyTable;
use super::listing::{TOO_MANY_MOVES, list};
use super::period::{HEAPS_PER_REPORT, Period, next_review, recurrence};
use crate::math::{Budget, Failure, Integer};
use crate::model::combinatorial::OctalCode;
use crate::solve::{MAX_RESULTS, Solved};

pub struct Octal {
    code: OctalCode,
    table: GrundyTable,
    /// It is proved, and starts at 1 or later.
    period: Option<Period>,
    next_review: usize,
}

/// Whether the values of the heaps below `samples`, which show this period, prove it for ever.
pub fn proves_period(code: &[u8], period: Period, samples: usize) -> bool {
    // The proof shortens one heap of a split by the period, and that heap must not vanish.
    // A split that takes nothing needs no more, as both its heaps are still smaller than the whole.
    samples >= 2 * (period.start.max(1) + period.length) + code.len().saturating_sub(1)
}

/// The distinct results of all moves, as the two heaps left: the smaller first, and 0 for none.
pub fn options(code: &[u8], heap: &Integer, budget: &Budget) -> Solved<Vec<[Integer; 2]>> {
    let count: Integer = split_totals(code, heap).map(|total| total >> 1).sum();
    if count > Integer::from(MAX_RESULTS) {
        return Err(TOO_MANY_MOVES);
    }
    let splits = split_totals(code, heap).flat_map(|total| {
        (1..=saturated(&total) / 2).map(move |smaller| [smaller.into(), &total - smaller])
    });
    list(
        unsplit(code, heap).map(|left| [Integer::ZERO, left]).chain(splits).map(Ok),
        2,
        heap,
        budget,
    )
}

pub fn has_move(code: &[u8], heap: &Integer) -> bool {
    let heap = saturated(heap);
    takes(code, LEAVES_ONE_HEAP).any(|take| heap > take)
        || takes(code, LEAVES_TWO_HEAPS).any(|take| heap > take + 1)
        || takes(code, LEAVES_NOTHING).any(|take| heap == take)
}

/// What the moves that split nothing leave.
fn unsplit(code: &[u8], heap: &Integer) -> impl Iterator<Item = Integer> {
    let size = saturated(heap);
    let whole = takes(code, LEAVES_NOTHING).filter(move |&take| take == size);
    takes(code, LEAVES_ONE_HEAP)
        .filter(move |&take| take < size)
        .chain(whole)
        .map(move |take| heap - take)
}

/// How many counters the moves that split the heap leave.
fn split_totals(code: &[u8], heap: &Integer) -> impl Iterator<Item = Integer> {
    takes(code, LEAVES_TWO_HEAPS).map(move |take| heap - take).filter(|total| *total > Integer::ONE)
}

fn saturated(heap: &Integer) -> usize {
    usize::try_from(heap).unwrap_or(usize::MAX)
}

impl Octal {
    pub fn new(code: OctalCode) -> Self {
        Self { table: GrundyTable::new(&code), code, period: None, next_review: 0 }
    }

    pub fn grundy(&mut self, heap: &Integer, budget: &Budget) -> Solved<usize> {
        self.reach(saturated(heap), budget)?;
        Ok(self.known(heap))
    }

    /// Lists up to `limit` distinct options with the Grundy value `target`, in the form that
    /// `options` has.
    pub fn moves_to(
        &mut self,
        heap: &Integer,
        target: usize,
        limit: usize,
        budget: &Budget,
    ) -> Solved<Vec<[Integer; 2]>> {
        self.reach(saturated(heap), budget)?;
        let unsplit = unsplit(&self.code, heap).filter(|left| self.known(left) == target);
        let splits =
            split_totals(&self.code, heap).flat_map(|total| self.splits_to(total, target, budget));
        let moves = unsplit.map(|left| [Integer::ZERO, left]).chain(splits).take(limit);
        let moves = list(moves.map(Ok), 2, heap, budget)?;
        // A stop cuts the splits short, and such a list must not pass for complete.
        budget.check()?;
        Ok(moves)
    }

    /// Grows the table until it holds the heap or proves a period.
    fn reach(&mut self, heap: usize, budget: &Budget) -> Solved<()> {
        while self.period.is_none() && self.table.values().len() <= heap {
            let count = self.table.values().len();
            if self.table.is_full() {
                return Err(Failure::TooLarge {
                    what: "heap sizes without a period",
                    limit: count,
                });
            }
            budget.check()?;
            if (count + 1).is_multiple_of(HEAPS_PER_REPORT) {
                budget.report("heap sizes", count as u64, None)?;
            }
            self.table.grow();
            if count >= self.next_review || self.table.is_full() {
                self.period = self.proved_period();
                self.table.choose_mask();
                self.next_review = next_review(count);
            }
        }
        Ok(())
    }

    fn proved_period(&self) -> Option<Period> {
        let values = self.table.values();
        let period = recurrence(values, (values.len() + self.code.len() - 1).div_ceil(2))?;
        let period = Period { start: period.start.max(1), ..period };
        proves_period(&self.code, period, values.len()).then_some(period)
    }

    /// The value of a heap that has been reached.
    fn known(&self, heap: &Integer) -> usize {
        self.table.values()
            [self.period.map_or_else(|| saturated(heap), |period| period.reduce(heap))]
        .into()
    }

    /// Only one period of smaller heaps is searched, and the splits found there recur.
    fn splits_to(
        &self,
        total: Integer,
        target: usize,
        budget: &Budget,
    ) -> impl Iterator<Item = [Integer; 2]> {
        let values = self.table.values();
        // Where there is no period, one that starts beyond the table changes nothing.
        let period = self.period.unwrap_or(Period { start: values.len(), length: 1 });
        let cycle_end = period.start + period.length;
        // A total whose larger heaps have the same values as those of the real one.
        let stand_in = Period { start: 2 * cycle_end, ..period }.reduce(&total);
        let half = saturated(&total) / 2;
        let firsts = (1..cycle_end.min(half + 1)).take_while(|_| budget.check().is_ok()).filter(
            move |&smaller| {
                usize::from(values[smaller] ^ values[period.reduce_small(stand_in - smaller)])
                    == target
            },
        );
        let recurring = move |first: usize| {
            successors(Some(first), move |smaller| {
                Some(smaller + period.length).filter(|&next| first >= period.start && next <= half)
            })
        };
        firsts.flat_map(recurring).map(move |smaller| [smaller.into(), &total - smaller])
    }
}
