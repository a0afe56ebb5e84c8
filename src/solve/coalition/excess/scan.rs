//! Questions about all 2^n excesses at once, at about a nanosecond for each coalition.
//!
//! Floats with a bound on their error set aside the coalitions that are clearly out of the
//! question, and the rest are judged exactly. Where floats overflow the bound is infinite, and
//! nothing is set aside.

use std::cmp::Reverse;

use super::{Direction, Excesses, Membership, SubsetSums};
use crate::math::{Budget, Rational, Stop};
use crate::model::coalition::{Allocation, WorthTable};

/// A scan adds this many constraints for each player at most, to keep the linear programs small.
const CUTS_PER_PLAYER: usize = 2;

/// A bound on the error of an estimated excess, where the shares and the level that it is compared
/// with come to `size`. A worth far beyond `size` has a larger error, but not one that changes the
/// comparison.
fn error_bound(size: f64) -> f64 {
    if size < 1e300 { size * 1e-13 + 1e-290 } else { f64::INFINITY }
}

/// Hashes a mask to a number from 0 to 1, so that ties are broken evenly.
fn scatter(mask: usize) -> f64 {
    let mixed = (mask as u32).wrapping_mul(0x9E37_79B9);
    f64::from((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B)) / f64::from(u32::MAX)
}

pub struct Scanner<'a> {
    pub table: &'a WorthTable,
    estimates: Vec<f64>,
    /// Estimates are in units of this power of two.
    exponent: i64,
}

impl<'a> Scanner<'a> {
    pub fn new(table: &'a WorthTable, budget: &Budget) -> Result<Self, Stop> {
        let exponent = table.worths()[table.everyone()].to_scaled_f64().1;
        let mut scanner =
            Self { table, estimates: Vec::with_capacity(table.worths().len()), exponent };
        for worth in table.worths() {
            budget.check()?;
            scanner.estimates.push(scanner.estimate(worth));
        }
        Ok(scanner)
    }

    #[inline]
    fn estimate(&self, number: &Rational) -> f64 {
        if self.exponent == 0 {
            return number.to_f64();
        }
        let (mantissa, exponent) = number.to_scaled_f64();
        let exponent = (exponent - self.exponent).clamp(-2000, 2000) as i32;
        mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
    }

    pub fn at<'b>(&'b self, allocation: &'b [Rational]) -> Scan<'b> {
        let shares = Vec::from_iter(allocation.iter().map(|share| self.estimate(share)));
        Scan {
            scanner: self,
            allocation,
            exact: Excesses::new(self.table, allocation),
            shares: SubsetSums::new(&shares),
            size: shares.iter().map(|share| share.abs()).sum(),
        }
    }
}

/// The excesses at one allocation.
pub struct Scan<'a> {
    scanner: &'a Scanner<'a>,
    allocation: &'a [Rational],
    exact: Excesses<'a>,
    shares: SubsetSums<f64>,
    size: f64,
}

impl Scan<'_> {
    /// Visits each mask, with its estimated excess, unless that is below `floor`. A visit may raise
    /// the floor for the rest of its block.
    fn sweep(
        &self,
        floor: f64,
        budget: &Budget,
        mut visit: impl FnMut(usize, f64, &mut f64),
    ) -> Result<(), Stop> {
        let SubsetSums { low, high } = &self.shares;
        for (block, (worths, high)) in
            self.scanner.estimates.chunks(low.len()).zip(high).enumerate()
        {
            budget.check()?;
            let mut floor = floor;
            for (place, (worth, share)) in worths.iter().zip(low).enumerate() {
                let estimate = worth - share - high;
                if estimate < floor {
                    continue;
                }
                budget.check()?;
                visit(block * low.len() + place, estimate, &mut floor);
            }
        }
        Ok(())
    }

    /// Some coalitions outside `settled` whose excess is above `level`, and none only if there are
    /// none. They are the worst of their blocks, since the very worst are too alike to make good
    /// constraints.
    pub fn above(
        &self,
        level: &Rational,
        settled: &Membership,
        budget: &Budget,
    ) -> Result<Vec<usize>, Stop> {
        let block = self.shares.low.len();
        let most = CUTS_PER_PLAYER * self.allocation.len();
        let rough_level = self.scanner.estimate(level);
        let error = error_bound(self.size + rough_level.abs());
        if error.is_finite() {
            let mut worst = vec![(f64::NEG_INFINITY, 0); self.shares.high.len()];
            self.sweep(rough_level + error, budget, |mask, estimate, floor| {
                let rank = estimate + error * scatter(mask);
                let worst = &mut worst[mask / block];
                if rank > worst.0 && !settled.contains(mask) {
                    *worst = (rank, mask);
                    *floor = floor.max(estimate - error);
                }
            })?;
            worst.retain(|&(_, mask)| mask != 0);
            worst.sort_by(|a, b| b.0.total_cmp(&a.0));
            if !worst.is_empty() {
                return Ok(worst.iter().take(most).map(|&(_, mask)| mask).collect());
            }
        }
        let mut worst = vec![(level * &self.exact.scale, 0); self.shares.high.len()];
        self.sweep(rough_level - error, budget, |mask, _, _| {
            if !settled.contains(mask) {
                let excess = self.exact.scaled(mask);
                let worst = &mut worst[mask / block];
                if excess > worst.0 {
                    *worst = (excess, mask);
                }
            }
        })?;
        worst.retain(|&(_, mask)| mask != 0);
        worst.sort_by(|a, b| b.0.cmp(&a.0));
        Ok(worst.iter().take(most).map(|&(_, mask)| mask).collect())
    }

    /// The coalition with the largest positive excess; of several, the smallest and then the first.
    pub fn most_aggrieved(&self, budget: &Budget) -> Result<Option<usize>, Stop> {
        let mut worst = (Rational::ZERO, Reverse(0), Reverse(0));
        self.sweep(-error_bound(self.size), budget, |mask, _, _| {
            let candidate = (self.exact.scaled(mask), Reverse(mask.count_ones()), Reverse(mask));
            if candidate > worst {
                worst = candidate;
            }
        })?;
        Ok(worst.0.is_positive().then_some(worst.2.0))
    }

    /// The coalitions outside `settled` that get exactly their worth.
    pub fn tight(&self, settled: &Membership, budget: &Budget) -> Result<Vec<usize>, Stop> {
        let mut tight = Vec::new();
        self.sweep(-error_bound(self.size), budget, |mask, _, _| {
            if !settled.contains(mask) && self.exact.scaled(mask).is_zero() {
                tight.push(mask);
            }
        })?;
        Ok(tight)
    }

    /// Moves from within the core along `direction` to its boundary, and gives a coalition that
    /// bars the way there. The direction must add up to zero, and not be zero.
    pub fn advance(
        &self,
        direction: &Direction,
        budget: &Budget,
    ) -> Result<(Allocation, usize), Stop> {
        let direction = &direction[..self.allocation.len()];
        let rates = SubsetSums::new(direction);
        let scaled_step = |mask: usize| self.exact.scaled(mask) / Rational::whole(rates.of(mask));
        let losers =
            (0..direction.len()).map(|player| 1 << player).filter(|&mask| rates.of(mask) < 0);
        let (mut shortest, mut barrier) =
            losers.map(|mask| (scaled_step(mask), mask)).min().unwrap_or_default();
        let mut step = self.scanner.estimate(&(&shortest / &self.exact.scale));
        let floor = -error_bound(
            self.size + step * direction.iter().map(|rate| rate.abs()).sum::<i64>() as f64,
        );
        let low = &self.shares.low;
        for (block, worths) in self.scanner.estimates.chunks(low.len()).enumerate() {
            budget.check()?;
            let (high_share, high_rate) = (self.shares.high[block], rates.high[block]);
            for (place, ((worth, share), rate)) in
                worths.iter().zip(low).zip(&rates.low).enumerate()
            {
                let rate = rate + high_rate;
                if worth - share - high_share - step * (rate as f64) < floor || rate >= 0 {
                    continue;
                }
                budget.check()?;
                let mask = block * low.len() + place;
                if self.exact.scaled(mask) > &shortest * Rational::whole(rate) {
                    (shortest, barrier) = (scaled_step(mask), mask);
                    step = self.scanner.estimate(&(&shortest / &self.exact.scale));
                }
            }
        }
        let step = shortest / &self.exact.scale;
        let moved = |(share, &rate): (&Rational, &i64)| share + &step * Rational::whole(rate);
        Ok((self.allocation.iter().zip(direction).map(moved).collect(), barrier))
    }
}
