//! The mean of a sample and its standard error, by Welford's method: one pass and constant memory.
//!
//! It uses only operations that round alike on every platform, so a seed fixes the result.

use super::Approximate;

/// A summary of the values added so far. Its results are not finite if some value was not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    count: f64,
    /// A power of two near the largest value. Counting in it keeps the squares within range.
    unit: f64,
    mean: f64,
    squared_deviations: f64,
}

impl Sample {
    pub const EMPTY: Self =
        Self { count: 0.0, unit: f64::MIN_POSITIVE, mean: 0.0, squared_deviations: 0.0 };

    pub fn add(&mut self, value: f64) {
        // The bits of infinity are those of the exponent.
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

    /// A sample proves nothing about the true mean, so this has no bound.
    pub fn mean(&self) -> Approximate {
        Approximate::unbounded(self.mean * self.unit)
    }

    /// It takes two values to estimate an error.
    pub fn standard_error(&self) -> Option<Approximate> {
        let variance = self.squared_deviations / (self.count - 1.0);
        (self.count > 1.0)
            .then(|| Approximate::unbounded((variance / self.count).sqrt() * self.unit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_and_its_error_are_right_at_any_scale() {
        for scale in [1.0, 2_f64.powi(900), 2_f64.powi(-900)] {
            let mut sample = Sample::EMPTY;
            sample.add(scale);
            assert_eq!(sample.standard_error(), None);
            sample.add(5.0 * scale);
            assert_eq!(sample.mean(), Approximate::unbounded(3.0 * scale));
            assert_eq!(sample.standard_error(), Some(Approximate::unbounded(2.0 * scale)));
        }
    }
}
