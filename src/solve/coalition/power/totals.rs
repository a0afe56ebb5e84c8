//! Power by counting the coalitions that reach each total below the limit, modulo enough primes.
//!
//! Banzhaf multiplies out the product of (1 + x^weight) and divides one factor out again for each
//! class: players × limit steps for each prime.
//!
//! Shapley needs the counts by size as well, and keeps only one size at a time. Of the coalitions
//! of size k and total t, let `holding[c][t]` contain a given member of class c. Summed over all
//! the players, that counts each coalition k times, which gives their number. Taking `holding[c]`
//! from it leaves those without the member, and these, moved up by the member's weight, are
//! `holding[c]` for size k + 1. That is at most classes × players × limit steps for each prime.

use std::iter::repeat_n;
use std::ops::Range;

use super::Index;
use super::residues::{Prime, Remainders};
use super::threshold::{Cost, Prize, Threshold};
use crate::math::parallel::prelude::*;
use crate::math::{Budget, Integer, Stop, parallel, vectorised};

/// This many totals are worked on together, to stay in the cache.
const BLOCK: usize = 1024;

/// Counts and totals are multiplied as 32-bit words.
const MAX_LIMIT: usize = 1 << 30;

/// A `Threshold` in machine words.
struct Counting {
    prize: Prize,
    index: Index,
    /// Each class is a weight and a number of members. The lightest comes first.
    classes: Vec<(usize, usize)>,
    limit: usize,
    /// The coalitions of each rank have their totals in one band below the limit.
    bands: Vec<Range<usize>>,
    primes: usize,
}

/// There is no forecast where the limit is far too large to count up to.
pub fn cost(game: &Threshold, index: Index) -> Option<Cost> {
    let counting = Counting::new(game, index)?;
    let classes = counting.classes.len() as f64;
    let primes = counting.primes as f64;
    let cells: f64 = counting.bands.iter().map(|band| band.len() as f64).sum();
    let passes = if index == Index::Shapley { classes + 8.0 } else { game.players() as f64 + 30.0 };
    let residues = classes * counting.bands.len() as f64 * primes;
    Some(Cost {
        nanoseconds: primes * (cells * passes / 4.0 + 1e5) + residues * (50.0 + primes / 2.0),
        bytes: counting.bytes_per_prime() + 4.0 * (residues + primes * primes),
    })
}

/// Sums the marginal contributions of one member of each class, weighted by their `chances`.
pub fn count(
    game: &Threshold,
    index: Index,
    chances: &[Integer],
    budget: &Budget,
) -> Result<Vec<Integer>, Stop> {
    let counting = Counting::new(game, index).expect("the method has a cost");
    let primes = Vec::from_iter(Prime::largest_first().take(counting.primes));
    let at_once = (budget.memory_allowance() as f64 / 2.0 / counting.bytes_per_prime()) as usize;
    let mut residues = Vec::new();
    for batch in primes.chunks(at_once.clamp(1, parallel::current_num_threads())) {
        budget.report("passes", residues.len() as u64, Some(primes.len() as u64))?;
        let pass = |&prime: &Prime| {
            vectorised(
                #[inline(always)]
                || match index {
                    Index::Shapley => counting.by_size(prime, budget),
                    Index::Banzhaf => counting.of_any_size(prime, budget),
                },
            )
        };
        residues.extend(batch.par_iter().map(pass).collect::<Result<Vec<_>, _>>()?);
    }
    let remainders = Remainders::new(&primes, budget)?;
    let classes = game.classes.len();
    let numerator = |class: usize| {
        let term = |rank: usize| {
            let contributions = residues.iter().map(|pass| pass[rank * classes + class]);
            budget.check().map(|()| remainders.rebuild(contributions) * &chances[rank])
        };
        (0..counting.bands.len()).map(term).sum()
    };
    (0..classes).into_par_iter().map(numerator).collect()
}

impl Counting {
    fn new(game: &Threshold, index: Index) -> Option<Self> {
        let limit = usize::try_from(&game.limit).ok().filter(|&limit| limit < MAX_LIMIT)?;
        let classes = game
            .classes
            .iter()
            .map(|class| Some((usize::try_from(&class.weight).ok()?, class.members.len())));
        let classes: Vec<_> = classes.collect::<Option<_>>()?;
        let weights = classes.iter().flat_map(|&(weight, members)| repeat_n(weight, members));
        let mut bands = Vec::new();
        let mut band = if index == Index::Shapley { 0..1 } else { 0..limit };
        for (light, heavy) in
            weights.clone().zip(weights.rev()).take(index.rank(game.players() - 1) + 1)
        {
            bands.push(band.clone());
            band = band.start + light..limit.min(band.end + heavy);
            if band.is_empty() {
                break;
            }
        }
        let largest_contribution = if game.prize == Prize::Vote { 1 } else { limit };
        let primes = Prime::needed(game.players() + largest_contribution.ilog2() as usize);
        Some(Self { prize: game.prize, index, classes, limit, bands, primes })
    }

    fn bytes_per_prime(&self) -> f64 {
        let rows = if self.index == Index::Shapley { self.classes.len() } else { 2 };
        4.0 * rows as f64 * self.limit as f64
    }

    /// Sums the marginal contributions of one member of each class over all coalitions.
    #[inline(always)]
    fn of_any_size(&self, prime: Prime, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let (mut counts, mut next) = (vec![0; self.limit], vec![0; self.limit]);
        counts[0] = 1;
        let mut end = 1;
        for weight in self.classes.iter().flat_map(|&(weight, members)| repeat_n(weight, members)) {
            budget.check()?;
            end = self.limit.min(end + weight);
            next[..weight].copy_from_slice(&counts[..weight]);
            for ((sum, &without), &with) in
                next[weight..end].iter_mut().zip(&counts[weight..]).zip(&counts)
            {
                *sum = prime.add(without, with);
            }
            std::mem::swap(&mut counts, &mut next);
        }
        // Summing once counts the coalitions below each limit, and twice what they leave of it.
        for _ in 0..if self.prize == Prize::Vote { 1 } else { 2 } {
            budget.check()?;
            (1..self.limit)
                .for_each(|total| counts[total] = prime.add(counts[total], counts[total - 1]));
        }
        let contributions = |&(weight, _): &(usize, usize)| {
            let (mut deficit, mut after_joining) = (0, 0);
            for &count in counts[(self.limit - 1) % weight..].iter().step_by(weight) {
                (deficit, after_joining) = (prime.subtract(count, deficit), deficit);
            }
            budget.check().map(|()| prime.subtract(deficit, after_joining))
        };
        self.classes.iter().map(contributions).collect()
    }

    /// Sums a member's marginal contributions for each size of coalition, and within it each class.
    #[inline(always)]
    fn by_size(&self, prime: Prime, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut holding = Vec::from_iter(self.classes.iter().map(|_| Row::new(self.limit)));
        let mut held = vec![0; self.classes.len()];
        let mut contributions = Vec::with_capacity(self.bands.len() * self.classes.len());
        let (mut sums, mut counts) = ([0u64; BLOCK], [0u32; BLOCK]);
        for (size, band) in self.bands.iter().enumerate() {
            let reciprocal = prime.reciprocal(size.max(1) as u32);
            let mut coalitions = 0;
            for start in band.clone().step_by(BLOCK) {
                budget.check()?;
                let block = start..band.end.min(start + BLOCK);
                let (sums, counts) = (&mut sums[..block.len()], &mut counts[..block.len()]);
                sums.fill(u64::from(size == 0));
                for (row, &(_, members)) in holding.iter_mut().zip(&self.classes) {
                    for (skipped, cells) in row.pieces(&block) {
                        for (sum, &mut cell) in sums[skipped..].iter_mut().zip(cells) {
                            *sum = sum.wrapping_add(u64::from(members as u32) * u64::from(cell));
                        }
                    }
                }
                for (count, &mut sum) in counts.iter_mut().zip(sums) {
                    *count = prime.divide(sum, reciprocal);
                    coalitions += u64::from(*count);
                }
                for row in &mut holding {
                    for (skipped, cells) in row.pieces(&block) {
                        for (cell, &count) in cells.iter_mut().zip(&counts[skipped..]) {
                            *cell = prime.subtract(count, *cell);
                        }
                    }
                }
            }
            for ((row, held), &(weight, _)) in holding.iter_mut().zip(&mut held).zip(&self.classes)
            {
                budget.check()?;
                let (swings, left) = row.move_up(weight, band, prime);
                *held = prime.subtract(prime.reduce(coalitions), prime.add(*held, swings));
                contributions.push(match self.prize {
                    Prize::Vote => swings,
                    Prize::Claim => prime.add(left, prime.multiply(*held, weight as u32)),
                });
            }
        }
        Ok(contributions)
    }
}

/// A count for each total below the limit, in a ring so that moving them all up costs nothing.
struct Row {
    cells: Vec<u32>,
    origin: usize,
}

impl Row {
    fn new(limit: usize) -> Self {
        Self { cells: vec![0; limit], origin: 0 }
    }

    /// The cells of `totals`, in two pieces, each with the number of totals before it.
    #[inline(always)]
    fn pieces(&mut self, totals: &Range<usize>) -> [(usize, &mut [u32]); 2] {
        let start = (self.origin + totals.start) % self.cells.len();
        let (wrapped, straight) = self.cells.split_at_mut(start);
        let length = totals.len().min(straight.len());
        [(0, &mut straight[..length]), (length, &mut wrapped[..totals.len() - length])]
    }

    /// Adds `weight` to every total, all of which are in `band`. Gives the number of coalitions
    /// that reach the limit and drop out, and the sum of what they had left of it.
    #[inline(always)]
    fn move_up(&mut self, weight: usize, band: &Range<usize>, prime: Prime) -> (u32, u32) {
        let limit = self.cells.len();
        let reaching = band.start.max(limit - weight)..band.end;
        let (mut swings, mut left) = (0, 0u128);
        for (skipped, cells) in self.pieces(&reaching) {
            for (cell, total) in cells.iter_mut().zip(reaching.start + skipped..) {
                let count = u64::from(std::mem::take(cell));
                swings += count;
                left += u128::from(count * (limit - total) as u64);
            }
        }
        self.origin = (self.origin + limit - weight) % limit;
        (prime.reduce(swings), (left % u128::from(prime.value)) as u32)
    }
}
