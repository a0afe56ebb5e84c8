//! Numbers as people write them: `12`, `-3/4`, `.5`, `1.5E-3`.

use super::{Integer, Rational};

/// A user's input may produce a numerator or a denominator of this many bits, or 315,000 digits.
pub const MAX_BITS: usize = 1 << 20;
pub const MAX_DIGITS: usize = 315_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFault {
    Malformed,
    ZeroDenominator,
    TooLarge,
}

/// Reads a decimal, with an optional sign and exponent, or a fraction of two of them.
pub fn parse_number(text: &str) -> Result<Rational, NumberFault> {
    if let Ok(whole) = text.parse::<i64>() {
        return Ok(whole.into());
    }
    let Some((top, bottom)) = text.split_once('/') else {
        return parse_decimal(text);
    };
    let (top, bottom) = (parse_decimal(top)?, parse_decimal(bottom)?);
    if bottom.is_zero() { Err(NumberFault::ZeroDenominator) } else { Ok(top / bottom) }
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn all_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_decimal(text: &str) -> Result<Rational, NumberFault> {
    let (negative, text) = split_sign(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if !all_digits(&digits) || !all_digits(split_sign(exponent).1) {
        return Err(NumberFault::Malformed);
    }
    let exponent = exponent.parse::<i32>().map_err(|_| NumberFault::TooLarge)?;
    let shift = i64::from(exponent) - fraction.len() as i64;
    if digits.len() as i64 + shift.max(0) > MAX_DIGITS as i64 || -shift > MAX_DIGITS as i64 {
        return Err(NumberFault::TooLarge);
    }
    let size: Integer = digits.parse().map_err(|_| NumberFault::Malformed)?;
    let value = Rational::from(if negative { -size } else { size });
    Ok(value * power_of_ten(shift))
}

pub fn power_of_ten(exponent: i64) -> Rational {
    let power = Rational::whole(10).pow(exponent.unsigned_abs() as usize);
    if exponent < 0 { power.recip() } else { power }
}

/// Whether the number fits a machine word, and has at most four decimal places.
pub fn is_short_decimal(number: &Rational) -> bool {
    number.bits() <= 64 && (number * Rational::whole(10_000)).is_integer()
}

/// Whether numbers of unknown origin were written as decimals. Halves and quarters alone may as well
/// have been fractions.
pub fn look_decimal<'a>(mut numbers: impl Iterator<Item = &'a Rational> + Clone) -> bool {
    let has_tenths =
        |number: &Rational| number.as_words().is_some_and(|(_, bottom)| bottom % 5 == 0);
    numbers.clone().any(has_tenths) && numbers.all(is_short_decimal)
}

/// Returns the exponent of a power of ten within a factor of ten of a positive number.
pub fn magnitude(number: &Rational) -> i64 {
    log10(number).round() as i64
}

fn log10(number: &Rational) -> f64 {
    let (mantissa, twos) = number.to_scaled_f64();
    mantissa.abs().log10() + twos as f64 * std::f64::consts::LOG10_2
}

/// Writes the number rounded to exactly `places` decimal places, with halves away from zero.
pub fn fixed(number: &Rational, places: usize) -> String {
    let scaled = (number * power_of_ten(places as i64)).round();
    let digits = scaled.abs().to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if scaled.is_negative() { "-" } else { "" };
    if places == 0 { format!("{sign}{whole}") } else { format!("{sign}{whole}.{fraction}") }
}

/// Writes the number to `digits` significant digits, with an exponent where it is very large or
/// small.
pub fn significant(number: &Rational, digits: usize) -> String {
    if number.is_zero() {
        return "0".into();
    }
    // The margin keeps a power of ten from being rounded down to the one below.
    let magnitude = (log10(number) + 1e-11).floor() as i64;
    let trimmed = |text: String| {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.').to_string()
        } else {
            text
        }
    };
    if (-5..15).contains(&magnitude) {
        trimmed(fixed(number, (digits as i64 - 1 - magnitude).max(0) as usize))
    } else {
        format!("{}e{magnitude}", trimmed(fixed(&(number * power_of_ten(-magnitude)), digits - 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_written_form() {
        for (text, expected) in [
            ("+1", "1"),
            (".5", "1/2"),
            ("1.", "1"),
            ("1.5E-3", "3/2000"),
            ("-6/8", "-3/4"),
            ("1e+5", "100000"),
        ] {
            assert_eq!(parse_number(text).unwrap().to_string(), expected);
        }
        for text in ["", ".", "1e", "1_0", "--1", "1/2/3", "0x1"] {
            assert_eq!(parse_number(text), Err(NumberFault::Malformed), "{text}");
        }
        assert_eq!(parse_number("1/0"), Err(NumberFault::ZeroDenominator));
        assert_eq!(parse_number("1e999999999999"), Err(NumberFault::TooLarge));
    }

    #[test]
    fn writes_decimals() {
        assert_eq!(fixed(&Rational::new(-1, 8), 2), "-0.13");
        assert_eq!(significant(&Rational::new(110, 399), 4), "0.2757");
        assert_eq!(significant(&power_of_ten(-25), 4), "1e-25");
    }
}
