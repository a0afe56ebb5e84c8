//! The probabilities of one draw of chance, which must sum to 1.
//!
//! Where they do not, each long decimal is taken for the first convergent of its continued fraction
//! that agrees with it to the last place, and the sum must then be exactly 1.

use std::ops::Range;

use crate::formats::FormatError;
use crate::formats::gambit::{Parsed, Reader};
use crate::math::Rational;
use crate::math::continued_fraction::convergents;
use crate::math::decimal::{MAX_BITS, significant};

/// A shorter decimal, such as 0.3, is meant as it stands.
const FEWEST_PLACES: i64 = 3;

/// Digits after these are the noise of floating point.
const TRUSTED_PLACES: i64 = 15;

/// A probability as the file has it.
pub struct Written {
    pub value: Rational,
    /// The number of decimal places, once the exponent is applied. A fraction has none.
    places: i64,
}

pub fn read_probability(reader: &mut Reader) -> Parsed<Written> {
    let value = reader.number("the move's probability")?;
    if value.is_negative() {
        return Err(reader.error("a probability cannot be negative"));
    }
    let word = &reader.text()[reader.last_range()];
    let (digits, exponent) = word.split_once(['e', 'E']).unwrap_or((word, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64);
    Ok(Written { value, places: decimals.saturating_sub(exponent.parse().unwrap_or(0)) })
}

pub fn values(written: &[Written]) -> Vec<Rational> {
    written.iter().map(|probability| probability.value.clone()).collect()
}

/// The fractions that the probabilities were rounded from, or `None` if they sum to 1 as they are.
pub fn recovered(written: &[Written], range: Range<usize>) -> Parsed<Option<Vec<Rational>>> {
    let Some(total) = sum(values(written)) else {
        return Err(FormatError::new("the sum of these probabilities has too many digits", range));
    };
    if total.is_one() {
        return Ok(None);
    }
    let fractions: Vec<Rational> = written
        .iter()
        .map(|probability| {
            simple_fraction(probability).unwrap_or_else(|| probability.value.clone())
        })
        .collect();
    if sum(fractions.clone()).is_some_and(|total| total.is_one()) {
        return Ok(Some(fractions));
    }
    let excess = &total - &Rational::ONE;
    let message = match total.as_words() {
        Some(_) => format!("these probabilities sum to {total}, not 1"),
        None => format!(
            "these probabilities sum to about {} {} than 1",
            significant(&excess.abs(), 3),
            if excess.is_positive() { "more" } else { "less" }
        ),
    };
    Err(FormatError::new(message, range)
        .with_help("a probability can be an exact fraction, such as 1/3"))
}

/// Adds in pairs, since a running total of unlike fractions would take quadratic time.
fn sum(mut terms: Vec<Rational>) -> Option<Rational> {
    while terms.len() > 1 {
        let pairs = terms.chunks(2).map(|pair| pair.iter().sum::<Rational>());
        terms = pairs
            .map(|total| (total.bits() <= 2 * MAX_BITS).then_some(total))
            .collect::<Option<_>>()?;
    }
    terms.pop()
}

fn simple_fraction(probability: &Written) -> Option<Rational> {
    const SCALE: i128 = 10i128.pow(18);
    if probability.places < FEWEST_PLACES {
        return None;
    }
    let precision = 10i128.pow(probability.places.min(TRUSTED_PLACES) as u32);
    let scaled =
        i128::from((&probability.value * &Rational::whole(SCALE as i64)).round().as_i64()?);
    // Any number has a fraction this close with a larger denominator, so that would prove nothing.
    convergents(scaled, SCALE)
        .take_while(|near| near.denominator.pow(2) <= precision)
        .find(|near| near.numerator > 0 && near.error < near.denominator * SCALE / precision)
        .map(|near| Rational::from_wide(near.numerator, near.denominator))
}
