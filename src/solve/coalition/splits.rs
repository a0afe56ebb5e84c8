//! Searches of a table that take far more steps than it has worths: in machine words where the
//! worths fit them, on all cores, and through small coalitions first.

use std::ops::Add;

use num_integer::Integer as _;

use crate::math::parallel::prelude::*;
use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::WorthTable;

/// Bits left free in a word, for the sum over a partition and for a count of its coalitions.
const HEADROOM: u32 = 12;

/// Fewer coalitions than this are not worth handing to another thread.
const MASKS_PER_TASK: usize = 16;

pub trait Worth: Clone + Ord + Send + Sync + Add<Output = Self> {
    #[inline(always)]
    fn plus(&self, other: &Self) -> Self {
        self.clone() + other.clone()
    }
}

impl<T: Clone + Ord + Send + Sync + Add<Output = T>> Worth for T {}

/// A table's worths times one positive number.
pub enum Scaled<'a> {
    Narrow(Vec<i64>),
    Wide(Vec<i128>),
    Exact(&'a [Rational]),
}

impl<'a> Scaled<'a> {
    pub fn new(table: &'a WorthTable, budget: &Budget) -> Result<Self, Stop> {
        let worths = table.worths();
        let mut common = 1i128;
        for worth in worths.iter().filter(|worth| !worth.is_integer()) {
            budget.check()?;
            let multiple = parts(worth).and_then(|(_, bottom)| match common % bottom {
                0 => Some(common),
                rest => common.checked_mul(bottom / bottom.gcd(&rest)),
            });
            let Some(multiple) = multiple else { return Ok(Self::Exact(worths)) };
            common = multiple;
        }
        if let Some(narrow) = in_words(worths, common, budget)? {
            return Ok(Self::Narrow(narrow));
        }
        Ok(in_words(worths, common, budget)?.map_or(Self::Exact(worths), Self::Wide))
    }
}

fn parts(number: &Rational) -> Option<(i128, i128)> {
    match number.as_words() {
        Some((top, bottom)) => Some((top.into(), bottom.into())),
        None => Some((number.numerator().try_into().ok()?, number.denominator().try_into().ok()?)),
    }
}

fn in_words<T: TryFrom<i128>>(
    worths: &[Rational],
    common: i128,
    budget: &Budget,
) -> Result<Option<Vec<T>>, Stop> {
    let word = |worth: &Rational| {
        let (top, bottom) = parts(worth)?;
        let scaled = top.checked_mul(if bottom == 1 { common } else { common / bottom })?;
        T::try_from(scaled.checked_mul(1 << HEADROOM)?).and(T::try_from(scaled)).ok()
    };
    worths.iter().map(|worth| budget.check().map(|()| word(worth))).collect()
}

/// The coalitions of `size` out of `players`, as rising masks.
pub fn masks_of_size(players: usize, size: usize) -> Vec<usize> {
    let next = |&mask: &usize| {
        let carried = mask + (mask & mask.wrapping_neg());
        (mask != 0).then(|| carried | (mask ^ carried) >> (mask.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << size) - 1), next)
        .take_while(|&mask| mask < 1 << players)
        .collect()
}

/// What `find` gives for the first coalition, by size and then by mask, for which it gives
/// anything.
pub fn find_smallest<T: Send>(
    players: usize,
    find: impl Fn(usize) -> Result<Option<T>, Stop> + Sync,
    budget: &Budget,
) -> Result<Option<T>, Stop> {
    let mut done = 0;
    for size in 0..=players {
        budget.report("coalitions", done, Some(1 << players))?;
        let masks = masks_of_size(players, size);
        let look = |&mask: &usize| budget.check().and_then(|()| find(mask)).transpose();
        if let Some(found) = masks.par_iter().with_min_len(MASKS_PER_TASK).find_map_first(look) {
            return found.map(Some);
        }
        done += masks.len() as u64;
    }
    Ok(None)
}

/// Lists every subset of `mask`, rising from none of it to all.
#[inline(always)]
fn submasks(mask: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), move |&part: &usize| {
        (part != mask).then(|| part.wrapping_sub(mask) & mask)
    })
}

/// The most that `mask` is worth whole or in two parts. The empty coalition must be worth nothing.
pub fn best_split<T: Worth>(worths: &[T], mask: usize, budget: &Budget) -> Result<T, Stop> {
    let mut best = worths[mask].clone();
    // The last member stays on one side, so that no split is seen twice.
    let mut free = mask.checked_ilog2().map_or(0, |last| mask ^ 1 << last);
    if free.count_ones() < 3 {
        return Ok(submasks(free)
            .map(|part| worths[part].plus(&worths[mask ^ part]))
            .fold(best, T::max));
    }
    // The first three members are dealt out in an unrolled loop over neighbouring worths.
    let [a, b, c] = [(); 3].map(|()| {
        let first = free & free.wrapping_neg();
        free ^= first;
        first
    });
    for part in submasks(free) {
        budget.check()?;
        let split = |low: usize| worths[part | low].plus(&worths[mask ^ part ^ low]);
        let pair = |low: usize| split(low).max(split(low | a));
        best = best.max(pair(0).max(pair(b)).max(pair(c).max(pair(b | c))));
    }
    Ok(best)
}

/// The first proper part of `mask` that, with the rest, makes `total`.
pub fn split_worth<T: Worth>(
    worths: &[T],
    mask: usize,
    total: &T,
    budget: &Budget,
) -> Result<Option<usize>, Stop> {
    for part in submasks(mask).filter(|&part| part != 0 && part != mask) {
        budget.check()?;
        if worths[part].plus(&worths[mask ^ part]) == *total {
            return Ok(Some(part));
        }
    }
    Ok(None)
}
