//! The Grundy values of an octal game, heap by heap, by the sparse-space method.
//!
//! A mask makes a value common if they share an odd number of bits, and otherwise rare. Two common
//! heaps add up to a rare value, so the few splits with a rare heap give every common value among
//! the options. A rare value is sought by a vectorised scan of the splits, which mostly ends early.
//! If all splitting takes have one parity, the mask may also include the parity of the heap.
//!
//! A heap then costs about as many steps as there are rare heaps. Where no mask makes them few,
//! every value is sought by the scan, and the cost grows with the heap. The mask never affects a
//! value.

use super::code::{LEAVES_NOTHING, LEAVES_ONE_HEAP, LEAVES_TWO_HEAPS, takes};
use crate::math::vectorised;

const MAX_HEAPS: usize = 1 << 25;
/// A table stops growing after some seconds of work. A step marks one option, or scans
/// `SCANNED_PER_STEP` splits.
const MAX_STEPS: u64 = 1 << 33;
const SCANNED_PER_STEP: usize = 8;
/// This many splits are compared at once.
const BLOCK: usize = 32;
const VALUE_COUNT: usize = 1 << u16::BITS;

pub struct GrundyTable {
    emptying_takes: Vec<usize>,
    shrinking_takes: Vec<usize>,
    splitting_takes: Vec<usize>,
    /// The parity of the splitting takes, if they share it.
    parity: Option<usize>,
    values: Vec<u16>,
    /// A power of two above every value, and so above every option's.
    bound: usize,
    /// How many heaps have each `key`.
    counts: Vec<i64>,
    /// The mask applies to keys. It is 0 where there is no sparse space, and then `rare` is empty.
    mask: usize,
    /// The rare heaps with their values, smallest first.
    rare: Vec<(u32, u16)>,
    seen: Box<[bool; VALUE_COUNT]>,
    steps_left: u64,
}

impl GrundyTable {
    pub fn new(code: &[u8]) -> Self {
        let splitting_takes = Vec::from_iter(takes(code, LEAVES_TWO_HEAPS));
        Self {
            emptying_takes: takes(code, LEAVES_NOTHING).collect(),
            shrinking_takes: takes(code, LEAVES_ONE_HEAP).collect(),
            parity: (0..2).find(|&parity| splitting_takes.iter().all(|take| take % 2 == parity)),
            splitting_takes,
            values: vec![0],
            bound: 1,
            counts: vec![0; 2],
            mask: 0,
            rare: Vec::new(),
            seen: Box::new([false; VALUE_COUNT]),
            steps_left: MAX_STEPS,
        }
    }

    #[cfg(test)]
    pub fn limit_steps(&mut self, steps: u64) {
        self.steps_left = steps;
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    pub fn is_full(&self) -> bool {
        self.values.len() >= MAX_HEAPS || self.steps_left == 0 || self.bound == VALUE_COUNT
    }

    /// Adds the next heap to a table that is not full.
    pub fn grow(&mut self) {
        let heap = self.values.len();
        let mut steps = self.mark_options(heap);
        let value = vectorised(
            #[inline(always)]
            || self.mex(heap, &mut steps),
        );
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
        self.values.push(value);
        if usize::from(value) == self.bound {
            self.bound *= 2;
            self.counts.resize(2 * self.bound, 0);
        }
        let key = self.key(heap, value);
        self.counts[key] += 1;
        if self.mask != 0 && !self.is_common(heap, value) {
            self.rare.push((heap as u32, value));
        }
    }

    /// Picks the mask that leaves the fewest rare heaps so far, if they are few enough to pay.
    pub fn choose_mask(&mut self) {
        // The Walsh-Hadamard transform gives, for every mask, the rare heaps less the common ones.
        let mut excess = self.counts.clone();
        for width in (0..excess.len().ilog2()).map(|place| 1 << place) {
            for (low, high) in excess.chunks_mut(2 * width).map(|pair| pair.split_at_mut(width)) {
                for (low, high) in low.iter_mut().zip(high) {
                    (*low, *high) = (*low + *high, *low - *high);
                }
            }
        }
        let best = (0..excess.len()).min_by_key(|&mask| excess[mask]).unwrap_or(0);
        let rare_count = (excess[0] + excess[best]) as usize / 2;
        let mask = if rare_count * SCANNED_PER_STEP < self.values.len() / 2 { best } else { 0 };
        if mask != self.mask {
            self.mask = mask;
            let heaps = (0_u32..).zip(self.values.iter().copied()).skip(1);
            self.rare = heaps
                .filter(|&(heap, value)| mask != 0 && !self.is_common(heap as usize, value))
                .collect();
        }
    }

    /// The value, with a last bit for the parity of the heap.
    #[inline(always)]
    fn key(&self, heap: usize, value: u16) -> usize {
        2 * usize::from(value) + self.parity.map_or(0, |parity| (heap + parity) % 2)
    }

    #[inline(always)]
    fn is_common(&self, heap: usize, value: u16) -> bool {
        (self.key(heap, value) & self.mask).count_ones() % 2 == 1
    }

    /// Marks the values of the options with at most one heap, or with a rare one. Returns the steps
    /// taken.
    fn mark_options(&mut self, heap: usize) -> usize {
        let values = &self.values[..];
        let seen = &mut *self.seen;
        seen[..self.bound].fill(false);
        seen[0] = self.emptying_takes.contains(&heap);
        for take in self.shrinking_takes.iter().filter(|&&take| take < heap) {
            seen[usize::from(values[heap - take])] = true;
        }
        let mut steps = self.bound + self.shrinking_takes.len();
        // Where values are many, marking a sample of the splits saves most of the scans.
        let sample = (self.bound / 16) * (self.bound / 8) / self.splitting_takes.len().max(1);
        for total in totals(&self.splitting_takes, heap) {
            let rare = &self.rare[..self.rare.partition_point(|rare| (rare.0 as usize) < total)];
            for &(part, value) in rare {
                seen[usize::from(value ^ values[total - part as usize])] = true;
            }
            let (smaller, larger) = halves(values, total);
            for (smaller, larger) in smaller.iter().rev().zip(larger).take(sample) {
                seen[usize::from(smaller ^ larger)] = true;
            }
            steps += 8 + rare.len() + sample.min(smaller.len());
        }
        steps
    }

    #[inline(always)]
    fn mex(&self, heap: usize, steps: &mut usize) -> u16 {
        'values: for value in 0..self.bound as u16 {
            if self.seen[usize::from(value)] {
                continue;
            }
            if !self.is_common(heap, value) {
                for total in totals(&self.splitting_takes, heap) {
                    if has_split(halves(&self.values, total), value, steps) {
                        continue 'values;
                    }
                }
            }
            return value;
        }
        self.bound as u16
    }
}

/// How many counters each split of the heap leaves.
#[inline(always)]
fn totals(splitting_takes: &[usize], heap: usize) -> impl Iterator<Item = usize> {
    splitting_takes.iter().take_while(move |&take| take + 2 <= heap).map(move |take| heap - take)
}

/// The values of the smaller and of the larger heaps in the splits of `total`. They pair in
/// opposite orders.
#[inline(always)]
fn halves(values: &[u16], total: usize) -> (&[u16], &[u16]) {
    (&values[1..total / 2 + 1], &values[total - total / 2..total])
}

#[inline(always)]
fn has_split((smaller, larger): (&[u16], &[u16]), value: u16, steps: &mut usize) -> bool {
    let (smaller_blocks, smaller_rest) = smaller.as_chunks::<BLOCK>();
    let (larger_rest, larger_blocks) = larger.as_rchunks::<BLOCK>();
    *steps += BLOCK;
    for (smaller, larger) in smaller_blocks.iter().zip(larger_blocks.iter().rev()) {
        *steps += BLOCK / SCANNED_PER_STEP;
        // A minimum stays in 16-bit lanes, whereas the compiler widens comparisons to 64 bits.
        let mut nearest = u16::MAX;
        for lane in 0..BLOCK {
            nearest = nearest.min(smaller[lane] ^ larger[BLOCK - 1 - lane] ^ value);
        }
        if nearest == 0 {
            return true;
        }
    }
    smaller_rest
        .iter()
        .zip(larger_rest.iter().rev())
        .any(|(smaller, larger)| smaller ^ larger == value)
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::super::tests::plain_values;
    use super::*;

    #[test]
    fn sparse_spaces_are_found_and_change_no_value() {
        let mut kinds = [0; 3];
        for text in [
            "0.16", "0.56", "0.127", "0.104", "0.106", "0.354", "0.6", "0.007", "4.045", "0.77",
            "4.0",
        ] {
            let code = parse(text).unwrap();
            let mut table = GrundyTable::new(&code);
            for heap in 1..4000 {
                table.grow();
                if heap % 50 == 0 {
                    table.choose_mask();
                }
            }
            assert!(
                table.values.iter().map(|&value| usize::from(value)).eq(plain_values(&code, 4000)),
                "{text}"
            );
            kinds[if table.mask == 0 { 2 } else { table.mask % 2 }] += 1;
        }
        assert!(
            kinds.iter().all(|&games| games > 0),
            "by value, by parity too, and plain: {kinds:?}"
        );
    }
}
