//! Lists what changing at most `k` heaps can leave, by choosing binary digits from the top down.
//!
//! Heaps and results are both kept largest first. Results that agree in the digits so far form a
//! group, and only the number of them that get a 1 next is chosen, so no multiset comes twice.
//! The digits so far can be reached if no result exceeds the heap of its rank, and at most `k`
//! heaps lack a result with the same digits. By Moore's argument such digits can always be
//! completed to a losing position (in misère play, unless all are 0). So each result takes about
//! heaps × digits steps.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::UBig;

use crate::math::{Budget, Integer, bit_length};
use crate::solve::Solved;

const MOVES_PER_REPORT: u64 = 4096;

#[derive(Clone, Copy)]
pub enum Goal {
    Any,
    Loss { misere: bool },
}

pub struct Walk<'a> {
    /// The smallest heap comes first, though ranks count from the largest.
    heaps: &'a [Integer],
    results: Vec<UBig>,
    /// There is a column for each digit under way, from the top.
    columns: Vec<Column>,
    group_count: usize,
    found: u64,
    modulus: usize,
    misere: bool,
}

/// The choices at one binary place.
struct Column {
    place: usize,
    groups: Vec<Group>,
    /// The number of ones in each group, as far as they are chosen.
    chosen: Vec<usize>,
    ones: usize,
    /// How many more heaps may change.
    spare: usize,
    /// Whether every higher digit of every result is 0.
    is_leading: bool,
}

struct Group {
    /// The ranks of the results, and of the heaps, that have these higher digits.
    results: Range<usize>,
    heaps: Range<usize>,
    /// The first of those heaps that has a 0 here.
    first_zero: usize,
    own: Ones,
    /// This is the sum over the groups after this one.
    later: Ones,
}

/// How many ones may be chosen. Each step outside the free range changes one more heap.
#[derive(Clone, Copy, Default)]
struct Ones {
    least_free: usize,
    most_free: usize,
    most: usize,
}

impl Ones {
    fn cost(self, ones: usize) -> usize {
        self.least_free.saturating_sub(ones) + ones.saturating_sub(self.most_free)
    }
}

impl<'a> Walk<'a> {
    /// The heaps are sorted and positive, and there is at least one.
    pub fn new(k: usize, heaps: &'a [Integer], goal: Goal) -> Self {
        let count = heaps.len();
        let k = k.min(count);
        let (modulus, misere) = match goal {
            Goal::Any => (1, false),
            Goal::Loss { misere } => (k + 1, misere),
        };
        let results = vec![UBig::ZERO; count];
        let mut walk =
            Self { heaps, results, columns: Vec::new(), group_count: 0, found: 0, modulus, misere };
        let top = bit_length(&heaps[count - 1]) - 1;
        walk.open(top, vec![walk.group(top, 0..count, 0..count)], k, true);
        walk
    }

    /// The next result, sorted and without zeros. The heaps themselves count, if they meet the
    /// goal.
    pub fn next(&mut self, budget: &Budget) -> Solved<Option<Vec<Integer>>> {
        while let Some(column) = self.columns.last_mut() {
            budget.check()?;
            let residue = usize::from(self.misere && column.is_leading && column.place == 0);
            if !column.advance(self.modulus, residue) {
                self.group_count -= column.groups.len();
                self.columns.pop();
                continue;
            }
            column.write(&mut self.results);
            if column.place == 0 {
                self.found += 1;
                if self.found.is_multiple_of(MOVES_PER_REPORT) {
                    budget.report("moves", self.found, None)?;
                }
                let left = &self.results[..self.results.partition_point(|heap| !heap.is_zero())];
                return Ok(Some(left.iter().rev().map(|heap| heap.clone().into()).collect()));
            }
            let bytes =
                self.group_count * size_of::<Group>() + self.columns.len() * size_of::<Column>();
            budget.afford("the binary digits of these heaps", bytes)?;
            self.descend();
        }
        Ok(None)
    }

    /// Splits each group by the digit just chosen.
    fn descend(&mut self) {
        let Some(column) = self.columns.last() else { return };
        let halves = column.groups.iter().zip(&column.chosen).flat_map(|(group, ones)| {
            let middle = group.results.start + ones;
            [
                (group.results.start..middle, group.heaps.start..group.first_zero),
                (middle..group.results.end, group.first_zero..group.heaps.end),
            ]
        });
        let place = column.place - 1;
        let groups =
            halves.filter(|half| !half.0.is_empty()).map(|half| self.group(place, half.0, half.1));
        self.open(place, groups.collect(), column.spare, column.is_leading && column.ones == 0);
    }

    fn group(&self, place: usize, results: Range<usize>, heaps: Range<usize>) -> Group {
        let count = self.heaps.len();
        let zeros = self.heaps[count - heaps.end..count - heaps.start]
            .partition_point(|heap| !heap.bit(place));
        let first_zero = heaps.end - zeros;
        let most = results.len().min(first_zero - results.start);
        let keeping_ones = results.len().min(first_zero - heaps.start);
        let keeping_zeros = results.len().saturating_sub(zeros);
        let own = Ones {
            least_free: keeping_ones.min(keeping_zeros),
            most_free: keeping_ones.max(keeping_zeros).min(most),
            most,
        };
        Group { results, heaps, first_zero, own, later: Ones::default() }
    }

    fn open(&mut self, place: usize, mut groups: Vec<Group>, spare: usize, is_leading: bool) {
        let mut later = Ones::default();
        for group in groups.iter_mut().rev() {
            group.later = later;
            later.least_free += group.own.least_free;
            later.most_free += group.own.most_free;
            later.most += group.own.most;
        }
        self.group_count += groups.len();
        let chosen = Vec::with_capacity(groups.len());
        self.columns.push(Column { place, groups, chosen, ones: 0, spare, is_leading });
    }
}

impl Column {
    /// Moves to the next choice whose ones add up to `residue` modulo `modulus`, if there is one.
    fn advance(&mut self, modulus: usize, residue: usize) -> bool {
        let mut least = self.undo().map_or(0, |ones| ones + 1);
        while let Some(group) = self.groups.get(self.chosen.len()) {
            // The totals that the later groups can make form an interval.
            let can_finish = |&ones: &usize| {
                self.spare.checked_sub(group.own.cost(ones)).is_some_and(|spare| {
                    let low = self.ones + ones + group.later.least_free.saturating_sub(spare);
                    let high =
                        self.ones + ones + group.later.most.min(group.later.most_free + spare);
                    low + (residue + modulus - low % modulus) % modulus <= high
                })
            };
            if let Some(ones) = (least..group.own.most + 1).find(can_finish) {
                self.spare -= group.own.cost(ones);
                self.ones += ones;
                self.chosen.push(ones);
                least = 0;
            } else if let Some(ones) = self.undo() {
                least = ones + 1;
            } else {
                return false;
            }
        }
        true
    }

    fn undo(&mut self) -> Option<usize> {
        let ones = self.chosen.pop()?;
        self.spare += self.groups[self.chosen.len()].own.cost(ones);
        self.ones -= ones;
        Some(ones)
    }

    fn write(&self, results: &mut [UBig]) {
        for (group, &ones) in self.groups.iter().zip(&self.chosen) {
            let (set, cleared) = results[group.results.clone()].split_at_mut(ones);
            set.iter_mut().for_each(|result| result.set_bit(self.place));
            cleared.iter_mut().for_each(|result| result.clear_bit(self.place));
        }
    }
}
