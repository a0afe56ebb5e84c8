//! The plainest number in an interval. Both ends count, and `low` must not exceed `high`.

use super::Rational;
use super::decimal::{magnitude, power_of_ten};

/// The one with the least denominator, from the terms that the ends' continued fractions share.
pub fn simplest_fraction(low: &Rational, high: &Rational) -> Rational {
    if high.is_negative() {
        return -simplest_fraction(&-high, &-low);
    }
    let (mut low, mut high, mut terms) = (low.clone().max(Rational::ZERO), high.clone(), Vec::new());
    while low.ceil() > high {
        let whole = low.floor();
        (low, high) = ((high - &whole).recip(), (low - &whole).recip());
        terms.push(whole);
    }
    terms.into_iter().rev().fold(low.ceil(), |rest, whole| whole + rest.recip())
}

/// The decimal with the fewest digits, and of those the nearest to `aim`, which lies in the interval.
pub fn shortest_decimal(low: &Rational, high: &Rational, aim: &Rational) -> Rational {
    if low == high {
        return low.clone();
    }
    let mut unit = power_of_ten(magnitude(&(high - low)) + 2);
    loop {
        let (first, last) = ((low / &unit).ceil(), (high / &unit).floor());
        if first <= last {
            return (aim / &unit).round().clamp(first, last) * unit;
        }
        unit = unit / Rational::whole(10);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_smaller_denominator_fits() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..500 {
            let low = Rational::new(random.i64(-500..500), random.i64(1..90));
            let high = &low + Rational::new(random.i64(0..3), random.i64(1..400));
            let found = simplest_fraction(&low, &high);
            let fits = |denominator: &i64| {
                (&low * Rational::whole(*denominator)).ceil() <= &high * Rational::whole(*denominator)
            };
            assert!(low <= found && found <= high);
            assert_eq!(found.denominator(), (1..).find(fits).unwrap().into());
        }
    }

    #[test]
    fn decimals_are_as_short_as_they_can_be() {
        let shortest = |low, high, aim| {
            shortest_decimal(&Rational::new(low, 1000), &Rational::new(high, 1000), &Rational::new(aim, 1000))
        };
        assert_eq!(shortest(61_234, 78_000, 77_000), Rational::whole(70));
        assert_eq!(shortest(-1_270, -1_210, -1_262), Rational::new(-126, 100));
        assert_eq!(shortest(110_000_000, 900_000_000, 123_456_000), Rational::whole(200_000));
    }
}
