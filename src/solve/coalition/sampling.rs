//! The Shapley value estimated from random orders of arrival, at one worth per player per order.
//!
//! Marginal contributions are exact. Their means and variances are floats, kept by Welford's method
//! with only those operations that round alike on every platform.

use crate::math::random::Random;
use crate::math::{Budget, Rational, Stop};

/// Neither number is finite where a marginal contribution is beyond the range of a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
}

/// `worth` gets the growing prefixes of each order, unsorted. There must be at least two samples.
pub fn estimate_shapley<E: From<Stop>>(
    players: usize,
    samples: usize,
    seed: u64,
    mut worth: impl FnMut(&[usize]) -> Result<Rational, E>,
    budget: &Budget,
) -> Result<Vec<Estimate>, E> {
    let mut random = Random::new(seed);
    let mut order = Vec::from_iter(0..players);
    let mut moments = vec![Moments::NONE; players];
    for sample in 0..samples {
        budget.report("samples", sample as u64, Some(samples as u64))?;
        random.shuffle(&mut order);
        let mut before = Rational::ZERO;
        for (place, &player) in order.iter().enumerate() {
            budget.check()?;
            let after = worth(&order[..=place])?;
            moments[player].add((&after - before).to_f64());
            before = after;
        }
    }
    Ok(moments.iter().map(Moments::estimate).collect())
}

#[derive(Clone)]
struct Moments {
    count: f64,
    /// A power of two near the largest value. Counting in it keeps the squares within range.
    unit: f64,
    mean: f64,
    squared_deviations: f64,
}

impl Moments {
    const NONE: Self = Self { count: 0.0, unit: f64::MIN_POSITIVE, mean: 0.0, squared_deviations: 0.0 };

    fn add(&mut self, value: f64) {
        let magnitude = f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
        if magnitude > self.unit {
            let shrink = self.unit / magnitude;
            self.mean *= shrink;
            self.squared_deviations *= shrink * shrink;
            self.unit = magnitude;
        }
        let value = value / self.unit;
        let deviation = value - self.mean;
        self.count += 1.0;
        self.mean += deviation / self.count;
        self.squared_deviations += deviation * (value - self.mean);
    }

    fn estimate(&self) -> Estimate {
        let variance = self.squared_deviations / (self.count - 1.0);
        Estimate { mean: self.mean * self.unit, standard_error: (variance / self.count).sqrt() * self.unit }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Player 0 holds a left glove, 1 and 2 a right one each, and 3 brings a fixed amount.
    fn gloves(pair: &Rational, seed: u64) -> Vec<Estimate> {
        let worth = |coalition: &[usize]| {
            let has = |player| coalition.contains(&player);
            let units = i64::from(has(0) && (has(1) || has(2))) + 5 * i64::from(has(3));
            Ok::<_, Stop>(pair * Rational::whole(units))
        };
        estimate_shapley(4, 2000, seed, worth, &Budget::default()).unwrap()
    }

    #[test]
    fn estimates_lie_within_their_errors_at_any_scale() {
        let huge = Rational::whole(2).pow(900);
        for pair in [Rational::ONE, huge.recip(), -huge] {
            let (found, scale) = (gloves(&pair, 7), pair.to_f64());
            for (estimate, exact) in found.iter().zip([2.0 / 3.0, 1.0 / 6.0, 1.0 / 6.0]) {
                let error = estimate.standard_error / scale.abs();
                assert!((estimate.mean / scale - exact).abs() < 4.0 * error);
                assert!((error / (exact * (1.0 - exact) / 2000.0).sqrt() - 1.0).abs() < 0.1);
            }
            assert_eq!(found[3], Estimate { mean: 5.0 * scale, standard_error: 0.0 });
            assert_eq!(found, gloves(&pair, 7));
            assert_ne!(found, gloves(&pair, 8));
        }
    }
}
