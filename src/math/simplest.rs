//! The simplest number in an interval. Both ends count, and `low` must not exceed `high`.

use super::continued_fraction::convergents;
use super::decimal::{magnitude, power_of_ten};
use super::{Integer, Rational};

/// Returns the fraction with the least denominator. It lies on the way from one convergent of
/// `low` to the next but one, which is the first convergent within the interval.
pub fn simplest_fraction(low: &Rational, high: &Rational) -> Rational {
    if high.is_negative() {
        return -simplest_fraction(&-high, &-low);
    }
    let low = low.clone().max(Rational::ZERO);
    let (top, bottom) = (high.numerator(), high.denominator());
    let room =
        |numerator: &Integer, denominator: &Integer| &top * denominator - &bottom * numerator;
    let mut previous = (Integer::ONE, Integer::ZERO);
    for (index, near) in convergents(low.numerator(), low.denominator()).enumerate() {
        let is_below = index % 2 == 0 && !near.error.is_zero();
        let spare = room(&near.numerator, &near.denominator);
        if !is_below && spare >= Integer::ZERO {
            let back = (spare / room(&previous.0, &previous.1)).max(Integer::ZERO);
            return Rational::from_integers(
                near.numerator - &back * previous.0,
                near.denominator - back * previous.1,
            );
        }
        previous = (near.numerator, near.denominator);
    }
    low
}

/// Returns the decimal with the fewest digits, and of those the nearest to `aim`.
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
                (&low * Rational::whole(*denominator)).ceil()
                    <= &high * Rational::whole(*denominator)
            };
            assert!(low <= found && found <= high);
            assert_eq!(found.denominator(), (1..).find(fits).unwrap().into());
        }
    }

    #[test]
    fn decimals_are_as_short_as_they_can_be() {
        let shortest = |low, high, aim| {
            shortest_decimal(
                &Rational::new(low, 1000),
                &Rational::new(high, 1000),
                &Rational::new(aim, 1000),
            )
        };
        assert_eq!(shortest(61_234, 78_000, 77_000), Rational::whole(70));
        assert_eq!(shortest(-1_270, -1_210, -1_262), Rational::new(-126, 100));
        assert_eq!(shortest(110_000_000, 900_000_000, 123_456_000), Rational::whole(200_000));
    }
}
