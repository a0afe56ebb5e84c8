//! Intervals of floats. Each operation rounds outward, so its result holds every true result.

use std::ops::{Add, Mul, Sub};

use super::floats::power_of_two;
use super::{Integer, bit_length};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const ZERO: Self = Self::point(0.0);
    pub const ONE: Self = Self::point(1.0);

    #[inline]
    pub const fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    #[inline]
    fn outward(low: f64, high: f64) -> Self {
        Self { low: low.next_down(), high: high.next_up() }
    }

    pub fn around(centre: f64, radius: f64) -> Self {
        Self::outward(centre - radius, centre + radius)
    }

    /// Encloses `whole / 2^halvings`.
    pub fn scaled(whole: &Integer, halvings: i64) -> Self {
        let dropped = bit_length(whole).saturating_sub(52);
        let leading = i64::try_from(whole >> dropped).expect("53 bits at most") as f64;
        let doubt = f64::from(dropped > 0);
        match dropped as i64 - halvings {
            _ if whole.is_zero() => Self::ZERO,
            ..-1000 => Self::around(0.0, power_of_two(-940)),
            960.. => Self { low: f64::NEG_INFINITY, high: f64::INFINITY },
            exponent => {
                let unit = power_of_two(exponent);
                Self { low: (leading - doubt) * unit, high: (leading + doubt) * unit }
            }
        }
    }

    #[inline]
    pub fn middle(self) -> f64 {
        0.5 * (self.low + self.high)
    }

    /// Returns the largest absolute value.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    /// Both magnitudes must be at most 1e300, so that the sum does not overflow.
    #[inline]
    pub fn mean(self, other: Self) -> Self {
        Self::outward(0.5 * (self.low + other.low), 0.5 * (self.high + other.high))
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn is_apart_from(self, other: Self) -> bool {
        self.high < other.low || other.high < self.low
    }
}

impl Add for Interval {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::outward(self.low + other.low, self.high + other.high)
    }
}

impl Sub for Interval {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::outward(self.low - other.high, self.high - other.low)
    }
}

impl Mul for Interval {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let ends = [
            self.low * other.low,
            self.low * other.high,
            self.high * other.low,
            self.high * other.high,
        ];
        // Zero times infinity is NaN, which `min` and `max` ignore unless both operands are NaN.
        let low = ends[0].min(ends[1]).min(ends[2].min(ends[3]));
        let high = ends[0].max(ends[1]).max(ends[2].max(ends[3]));
        if low.is_nan() { Self::ZERO } else { Self::outward(low, high) }
    }
}

/// Lets one formula give a quick guess in floats or a proof in intervals.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(interval: Interval) -> Self;
}

impl Real for f64 {
    #[inline]
    fn of(interval: Interval) -> Self {
        interval.middle()
    }
}

impl Real for Interval {
    #[inline]
    fn of(interval: Interval) -> Self {
        interval
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rational;

    #[test]
    fn results_hold_the_exact_answer() {
        let mut random = fastrand::Rng::with_seed(1);
        let holds = |interval: Interval, exact: &Rational| {
            let end = |end| Rational::from_float(end).unwrap();
            assert!(
                end(interval.low) <= *exact && *exact <= end(interval.high),
                "{interval:?} {exact}"
            );
        };
        for _ in 0..2000 {
            let [(left, exact_left), (right, exact_right)] = [(); 2].map(|()| {
                let whole = Integer::from(random.i128(..) >> random.u32(..128));
                let halvings = random.usize(..1200);
                let interval = Interval::scaled(&whole, halvings as i64);
                (interval, Rational::from_integers(whole, Integer::ONE << halvings))
            });
            holds(left, &exact_left);
            holds(left + right, &(&exact_left + &exact_right));
            holds(left - right, &(&exact_left - &exact_right));
            holds(left * right, &(&exact_left * &exact_right));
            holds(left.mean(right), &((exact_left + exact_right) / Rational::whole(2)));
        }
    }
}
