//! Finds where a sequence starts to repeat, in linear time, by the Z-algorithm run from its end.

use crate::math::Integer;

pub(super) const HEAPS_PER_REPORT: usize = 1024;

/// The size at which a table of `count` values is next searched for a period. Each wait is a
/// quarter longer, so all the searches together take linear time.
pub(super) fn next_review(count: usize) -> usize {
    count + count / 4 + 16
}

/// From `start` on, each value equals the one `length` places later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: usize,
    pub length: usize,
}

impl Period {
    /// The first index that the period makes equal to `index`.
    pub(super) fn reduce(self, index: &Integer) -> usize {
        match usize::try_from(index) {
            Ok(index) => self.reduce_small(index),
            Err(_) => {
                let offset = (index - self.start) % Integer::from(self.length);
                self.start + usize::try_from(offset).expect("a remainder is below the length")
            }
        }
    }

    pub(super) fn reduce_small(self, index: usize) -> usize {
        if index < self.start + self.length {
            index
        } else {
            self.start + (index - self.start) % self.length
        }
    }
}

/// The period with the least `start + length`, among those that repeat at least twice and cover at
/// least half of the values.
pub fn least_period<T: Eq>(values: &[T]) -> Option<Period> {
    let is_convincing = |period: &Period| {
        let covered = values.len() - period.start;
        covered >= 2 * period.length && covered >= period.start
    };
    periods(values)
        .take(values.len() / 2)
        .filter(is_convincing)
        .min_by_key(|period| period.start + period.length)
}

/// The shortest period that shows the last `window` values to have occurred before.
pub(super) fn recurrence<T: Eq>(values: &[T], window: usize) -> Option<Period> {
    let room = values.len().checked_sub(window)?;
    periods(values).take(room).find(|period| period.start + period.length <= room)
}

/// Gives each length from 1 up with the earliest start from which it holds to the end.
fn periods<T: Eq>(values: &[T]) -> impl Iterator<Item = Period> {
    let count = values.len();
    let from_end = move |distance: usize| &values[count - 1 - distance];
    // This counts the matches at the end for each shift. 32 bits halve the memory of a long table.
    let mut matches = vec![0_u32];
    // The shift whose match reaches furthest from the end, and how far.
    let (mut best_shift, mut reach) = (0, 0);
    (1..=count).map(move |length| {
        let mut matched = if length < reach {
            (matches[length - best_shift] as usize).min(reach - length)
        } else {
            0
        };
        while length + matched < count && from_end(matched) == from_end(length + matched) {
            matched += 1;
        }
        if length + matched > reach {
            (best_shift, reach) = (length, length + matched);
        }
        matches.push(u32::try_from(matched).unwrap_or(u32::MAX));
        Period { start: count - length - matched, length }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_definition(values: &[u8]) -> Option<Period> {
        let count = values.len();
        let mut by_total = (1..=count).flat_map(|total| {
            (1..=total).map(move |length| Period { start: total - length, length })
        });
        by_total.find(|&Period { start, length }| {
            let repeats =
                (start..count - length).all(|index| values[index] == values[index + length]);
            repeats && count - start >= 2 * length && 2 * (count - start) >= count
        })
    }

    #[test]
    fn every_short_sequence_gets_the_period_of_the_definition() {
        for count in 0..=14 {
            for bits in 0..1_u32 << count {
                let values = Vec::from_iter((0..count).map(|place| (bits >> place & 1) as u8));
                assert_eq!(least_period(&values), by_definition(&values), "{values:?}");
            }
        }
    }

    #[test]
    fn a_long_run_that_breaks_at_the_start_is_no_slower() {
        let mut values = vec![0; 1_000_000];
        values[7] = 1;
        assert_eq!(least_period(&values), Some(Period { start: 8, length: 1 }));
    }

    #[test]
    fn a_window_recurs_only_where_all_of_it_does() {
        assert_eq!(recurrence(b"xabcab", 2), Some(Period { start: 1, length: 3 }));
        assert_eq!(recurrence(b"xabcab", 3), None);
        assert_eq!(recurrence(b"aa", 3), None);
    }
}
