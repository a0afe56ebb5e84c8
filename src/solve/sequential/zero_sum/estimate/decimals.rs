//! Mixes as whole numbers of tenths, hundredths and so on.

use std::ops::Range;

use crate::math::Rational;
use crate::solve::sequential::zero_sum::levels::Shares;

/// Floats count this many digits exactly.
const MOST_DIGITS: u32 = 15;

#[derive(Clone, Copy)]
pub struct Decimals {
    /// This many units make 1.
    whole: f64,
}

impl Decimals {
    pub fn from_the_shortest() -> impl Iterator<Item = Self> {
        (1..=MOST_DIGITS).map(|digits| Self { whole: 10i64.pow(digits) as f64 })
    }

    /// Writes the floats nearest to decimals that add up to exactly 1, and lie close to `mix`.
    #[inline]
    pub fn round(self, mix: &[f64], rounded: &mut [f64]) {
        let (mut left, mut largest) = (self.whole, 0);
        for (index, &share) in mix.iter().enumerate() {
            let units = (self.units(share) as f64).min(left);
            left -= units;
            rounded[index] = units;
            if share > mix[largest] {
                largest = index;
            }
        }
        rounded[largest] += left;
        rounded.iter_mut().for_each(|units| *units /= self.whole);
    }

    /// Files the decimals that `round` chose.
    #[inline]
    pub fn write(self, places: Range<usize>, rounded: &[f64], shares: &mut Shares) {
        let exact = |share: f64| match share {
            1.0 => Rational::ONE,
            _ => Rational::new(self.units(share), self.whole as i64),
        };
        let played = places.zip(rounded).filter(|&(_, &share)| share > 0.0);
        shares.extend(played.map(|(place, &share)| (place, exact(share))));
    }

    #[inline]
    fn units(self, share: f64) -> i64 {
        ((share * self.whole + 0.5) as i64).max(0)
    }
}
