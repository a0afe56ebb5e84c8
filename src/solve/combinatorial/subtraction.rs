//! Subtraction games by a table that grows on demand, at one step for each heap and take.
//!
//! A heap's value depends only on as many values before it as the largest take. So once a window
//! of that length recurs, the table repeats for ever, and answers for heaps of any size.

use num_integer::Integer as _;

use super::period::{HEAPS_PER_REPORT, Period, next_review, recurrence};
use crate::math::{Budget, Failure, Integer};
use crate::model::combinatorial::Takes;
use crate::solve::Solved;

const MAX_HEAPS: usize = 1 << 25;
/// A table stops growing after some seconds of work.
const MAX_STEPS: u64 = 1 << 32;

pub struct Subtraction {
    /// The greatest common divisor of the takes. The tables count counters in bundles of this
    /// size.
    unit: usize,
    /// The takes that a table can reach, in bundles.
    takes: Vec<usize>,
    /// The least of the other takes. The tables hold only for heaps below it.
    horizon: Option<Integer>,
    normal: ValueTable,
    /// This holds 1 where the mover wins, and 0 elsewhere.
    misere: ValueTable,
}

#[derive(Default)]
struct ValueTable {
    values: Vec<u32>,
    period: Option<Period>,
    next_review: usize,
    steps: u64,
}

/// Whether the values of the heaps below `samples`, which show this period, prove it for ever.
pub fn proves_period(takes: &[usize], period: Period, samples: usize) -> bool {
    let largest = takes.last().copied().unwrap_or(0);
    samples.checked_sub(largest).is_some_and(|room| room >= period.start + period.length)
}

impl Subtraction {
    pub fn new(takes: Takes) -> Self {
        let unit = takes.iter().fold(0, |unit: usize, take| unit.gcd(take)).max(1);
        let (near, far): (Vec<_>, Vec<_>) =
            takes.iter().map(|take| take / unit).partition(|&take| take < MAX_HEAPS);
        let horizon = far.first().map(|&take| take.into());
        Self {
            unit,
            takes: near,
            horizon,
            normal: ValueTable::default(),
            misere: ValueTable::default(),
        }
    }

    pub fn grundy(&mut self, heap: &Integer, budget: &Budget) -> Solved<usize> {
        // Each value is stamped with the last heap that had it among its options.
        let mut seen_at = Vec::new();
        let mex = |values: &[u32], takes: &[usize]| {
            let heap = values.len();
            // A value is at most the number of its options, which never falls.
            seen_at.resize(takes.len() + 1, usize::MAX);
            for take in takes {
                seen_at[values[heap - take] as usize] = heap;
            }
            seen_at.iter().take_while(|&&seen| seen == heap).count() as u32
        };
        Ok(self.value(heap, false, mex, budget)? as usize)
    }

    /// Misère outcomes do not add, so this holds only for a heap on its own.
    pub fn misere_mover_wins(&mut self, heap: &Integer, budget: &Budget) -> Solved<bool> {
        let outcome = |values: &[u32], takes: &[usize]| {
            u32::from(takes.is_empty() || takes.iter().any(|take| values[values.len() - take] == 0))
        };
        Ok(self.value(heap, true, outcome, budget)? == 1)
    }

    /// `next` gives a heap's value from those before it and the takes that fit.
    fn value(
        &mut self,
        heap: &Integer,
        misere: bool,
        mut next: impl FnMut(&[u32], &[usize]) -> u32,
        budget: &Budget,
    ) -> Solved<u32> {
        let refusal = |limit| Failure::TooLarge { what: "heap sizes without a period", limit };
        let heap = heap / self.unit;
        if self.horizon.as_ref().is_some_and(|horizon| heap >= *horizon) {
            return Err(refusal(MAX_HEAPS.saturating_mul(self.unit)));
        }
        let table = if misere { &mut self.misere } else { &mut self.normal };
        let index = usize::try_from(&heap).unwrap_or(usize::MAX);
        loop {
            if let Some(&value) = table.values.get(index) {
                return Ok(value);
            }
            if let Some(period) = table.period {
                return Ok(table.values[period.reduce(&heap)]);
            }
            let count = table.values.len();
            if table.is_full() {
                return Err(refusal(count.saturating_mul(self.unit)));
            }
            budget.check()?;
            if (count + 1).is_multiple_of(HEAPS_PER_REPORT) {
                budget.report("heap sizes", count as u64, None)?;
            }
            let fitting = &self.takes[..self.takes.partition_point(|&take| take <= count)];
            table.values.push(next(&table.values, fitting));
            table.steps += fitting.len() as u64;
            if count >= table.next_review || table.is_full() {
                table.period = recurrence(&table.values, self.takes.last().copied().unwrap_or(0));
                table.next_review = next_review(count);
            }
        }
    }
}

impl ValueTable {
    fn is_full(&self) -> bool {
        self.values.len() >= MAX_HEAPS || self.steps >= MAX_STEPS
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::brute_force::{BruteForce, power_of_ten};
    use super::super::period::least_period;
    use super::*;
    use crate::math::Stop;

    #[test]
    fn tables_and_proofs_agree_with_search() {
        let mut random = fastrand::Rng::with_seed(2);
        let budget = Budget::default();
        let mut proofs = 0;
        for _ in 0..150 {
            let unit = random.usize(1..3);
            let takes =
                BTreeSet::from_iter((0..random.usize(1..5)).map(|_| unit * random.usize(1..14)));
            let takes = Takes::from_iter(takes);
            let mut search = BruteForce::new(|heaps| {
                takes.iter().filter_map(|&take| Some(vec![heaps[0].checked_sub(take)?])).collect()
            });
            let values = Vec::from_iter((0..600).map(|heap| search.grundy(&[heap])));
            let mut game = Subtraction::new(takes.clone());
            for heap in (0..50).chain((50..600).rev()) {
                assert_eq!(
                    game.grundy(&heap.into(), &budget),
                    Ok(values[heap]),
                    "{takes:?} {heap}"
                );
                let wins = search.mover_wins(&[heap], true);
                assert_eq!(
                    game.misere_mover_wins(&heap.into(), &budget),
                    Ok(wins),
                    "{takes:?} {heap}"
                );
            }
            for samples in 0..100 {
                let period = least_period(&values[..samples]);
                if let Some(period) =
                    period.filter(|&period| proves_period(&takes, period, samples))
                {
                    assert!((0..600).all(|heap| values[heap] == values[period.reduce_small(heap)]));
                    proofs += 1;
                }
            }
        }
        assert!(proofs > 1000);
    }

    #[test]
    fn a_proof_needs_one_whole_window_again() {
        let period = Period { start: 0, length: 7 };
        assert!(proves_period(&[1, 3, 4], period, 11) && !proves_period(&[1, 3, 4], period, 10));
        assert!(!proves_period(&[usize::MAX], period, 100));
    }

    #[test]
    fn takes_may_be_many_or_large() {
        let budget = Budget::default();
        let huge = power_of_ten(30);
        let grundy =
            |takes: &[usize], heap: &Integer| Subtraction::new(takes.into()).grundy(heap, &budget);
        assert_eq!(grundy(&Vec::from_iter(1..=1000), &(&huge * 1001 + 777)), Ok(777));
        assert_eq!(grundy(&[1, 1_000_000], &(&huge * 1_000_001 + 1_000_000)), Ok(2));
        assert_eq!(grundy(&[1 << 30], &((&huge + 1_u8) << 30_usize)), Ok(1));
        assert_eq!(grundy(&[1, 2, 1 << 30], &((1 << 30) - 2).into()), Ok(2));
        assert_eq!(grundy(&[1 << 30, (1 << 30) + 1], &(1 << 29).into()), Ok(0));
        assert!(matches!(grundy(&[1, 2, 1 << 30], &huge), Err(Failure::TooLarge { .. })));
    }

    #[test]
    fn the_table_grows_only_on_demand_and_survives_a_stop() {
        let mut game = Subtraction::new([1, 1_000_000].into());
        let budget = Budget::default();
        assert_eq!(game.grundy(&101.into(), &budget), Ok(1));
        assert_eq!(game.normal.values.len(), 102);
        budget.stop(Stop::Interrupted);
        assert_eq!(game.grundy(&500.into(), &budget), Err(Stop::Interrupted.into()));
        budget.resume();
        assert_eq!(game.grundy(&500.into(), &budget), Ok(0));
    }
}
