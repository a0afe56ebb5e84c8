//! Numbers as spreadsheets show and store them: `6,5`, `1 234,5`, `60%`, `0 1/3`, and floats.

use std::borrow::Cow;

use super::{Cell, CellKind, Origin, Sheet};
use crate::math::Rational;
use crate::math::continued_fraction::convergents;
use crate::math::decimal::{fixed, parse_number, significant};

/// A number with more decimal places is written as a fraction.
pub const MOST_PLACES: usize = 30;

/// How to read `1,234` and `1.234`, the only forms that have two readings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    DecimalPoint,
    DecimalComma,
    /// Either mark is a decimal one, as among win rates.
    NoThousands,
    /// A point is a decimal one, as in a file with commas between its cells, but a comma could be
    /// either.
    PointsOnly,
    Unknown,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ambiguous;

impl Notation {
    /// Infers the notation from those of `cells` that have only one reading.
    pub fn of<'a>(sheet: &Sheet, cells: impl Iterator<Item = &'a Cell>) -> Self {
        let (mut has_point, mut has_comma) = (false, false);
        for cell in
            cells.filter(|cell| cell.kind == CellKind::Typed && cell.text.contains(['.', ',']))
        {
            let text = in_ascii(&cell.text);
            let [point, comma] =
                ['.', ','].map(|mark| plain(text.trim_end_matches(['%', ' ']), mark).is_some());
            has_point |= point && !comma;
            has_comma |= comma && !point;
        }
        match (has_point, has_comma, &sheet.origin) {
            (true, false, _) => Self::DecimalPoint,
            (false, true, _) => Self::DecimalComma,
            (false, false, Origin::Text { separator: b',', .. }) => Self::PointsOnly,
            _ => Self::Unknown,
        }
    }

    /// Reads a decimal, a percentage, a fraction or a mixed number. Any other text gives `None`.
    pub fn number(self, text: &str) -> Result<Option<Rational>, Ambiguous> {
        if let Some(number) = short_decimal(text) {
            return Ok(Some(number));
        }
        let text = in_ascii(text);
        if let Some(percent) = text.strip_suffix('%') {
            return Ok(self
                .decimal(percent.trim_end())?
                .map(|percent| percent / Rational::whole(100)));
        }
        if text.contains('/') { Ok(fraction(&text)) } else { self.decimal(&text) }
    }

    fn decimal(self, text: &str) -> Result<Option<Rational>, Ambiguous> {
        let digits = match (plain(text, '.'), plain(text, ',')) {
            (Some(point), Some(comma)) if point != comma => match self {
                Self::DecimalPoint => point,
                Self::DecimalComma => comma,
                Self::NoThousands | Self::PointsOnly if text.contains('.') => point,
                Self::NoThousands => comma,
                Self::PointsOnly | Self::Unknown => return Err(Ambiguous),
            },
            (Some(digits), _) | (_, Some(digits)) => digits,
            (None, None) => return Ok(None),
        };
        Ok(parse_number(&digits).ok())
    }
}

/// This is the fast path for most cells: a few digits, and at most one mark that cannot be between
/// thousands.
fn short_decimal(text: &str) -> Option<Rational> {
    let mut digits = 0;
    let mut mark = None;
    for (place, byte) in text.bytes().enumerate() {
        match byte {
            b'0'..=b'9' if place < 18 => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' | b',' if mark.is_none() && place + 1 < text.len() => mark = Some(place),
            _ => return None,
        }
    }
    let places = mark.map_or(0, |mark| text.len() - mark - 1);
    let is_clear = !text.is_empty() && (places != 3 || digits < 1000);
    is_clear.then(|| Rational::new(digits, 10i64.pow(places as u32)))
}

/// Replaces full-width digits, typeset dashes and fixed spaces by their plain forms.
pub fn in_ascii(text: &str) -> Cow<'_, str> {
    let simple = |character: char| match character {
        '！'..='～' => char::from_u32(character as u32 - 0xFEE0).unwrap_or(character),
        '−' | '‐'..='―' => '-',
        '’' => '\'',
        _ if character.is_whitespace() => ' ',
        _ => character,
    };
    if text.is_ascii() { text.into() } else { text.chars().map(simple).collect() }
}

/// Whether a whole number is written with a zero in front, as codes and dates are.
pub fn is_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

/// The decimal as `parse_number` takes it, if it is well formed with this decimal mark.
fn plain(text: &str, mark: char) -> Option<Cow<'_, str>> {
    let (mantissa, exponent) =
        unsigned(text).split_once(['e', 'E']).unwrap_or((unsigned(text), "0"));
    let (whole, decimals) = mantissa.split_once(mark).unwrap_or((mantissa, "0"));
    // A longer exponent would let a few bytes cost a lot of memory.
    if !is_digits(decimals) || !is_digits(unsigned(exponent)) || unsigned(exponent).len() > 3 {
        return None;
    }
    let digits = match whole.chars().find(|character| !character.is_ascii_digit()) {
        None if mantissa.is_empty() => return None,
        None => Cow::from(text),
        Some(spacer @ ('.' | ',' | ' ' | '\'')) => {
            let (first, rest) = whole.split_once(spacer)?;
            let is_grouped = (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.split(spacer).all(|group| group.len() == 3 && is_digits(group));
            is_grouped.then(|| text.replace(spacer, ""))?.into()
        }
        Some(_) => return None,
    };
    Some(if digits.contains(',') { digits.replace(',', ".").into() } else { digits })
}

/// Reads `3/5` or `-1 2/3`.
fn fraction(text: &str) -> Option<Rational> {
    let (before, bottom) = unsigned(text).split_once('/')?;
    let (whole, top) = before.trim_end().split_once(' ').unwrap_or(("0", before.trim_end()));
    let [whole, top, bottom] = [whole, top, bottom.trim_start()]
        .map(|part| is_digits(part).then(|| parse_number(part).ok())?);
    let size = whole? + top? / bottom.filter(|bottom| !bottom.is_zero())?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// The number that a workbook's float stands for: the short decimal that it shows as, or else the
/// small fraction that it is within rounding of, or else its 15 digits, as many as a spreadsheet
/// keeps.
pub fn of_float(float: f64) -> Option<Rational> {
    const LARGEST_DENOMINATOR: i128 = 100_000;
    // Any float that is large enough to match a fraction is a whole number of these units.
    const UNITS: i128 = 1 << 80;
    if float.fract() == 0.0 && float.abs() < 9e15 {
        return Some(Rational::whole(float as i64));
    }
    let digits = format!("{float:.14e}");
    if !digits.contains("000e") && float.abs() < 1e4 {
        let found = convergents((float * UNITS as f64) as i128, UNITS)
            .take_while(|near| near.denominator <= LARGEST_DENOMINATOR)
            .find(|near| {
                (near.numerator as f64 / near.denominator as f64 - float).abs()
                    <= 5e-15 * float.abs()
            });
        if let Some(near) = found {
            return Some(Rational::from_wide(near.numerator, near.denominator));
        }
    }
    parse_number(&digits).ok()
}

/// Writes a number as a decimal, if that loses nothing and is no harder to read than a fraction.
pub fn exact_decimal(number: &Rational) -> Option<String> {
    if number.is_integer() {
        return Some(number.to_string());
    }
    let mut shifted = number.clone();
    let places = (1..=MOST_PLACES).find(|_| {
        shifted *= Rational::whole(10);
        shifted.is_integer()
    })?;
    Some(fixed(number, places))
}

/// Writes a number as a message shows it.
pub fn shown(number: &Rational) -> String {
    significant(number, 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_convention() {
        let read = |text| {
            Notation::Unknown.number(text).map(|number| number.map(|number| number.to_string()))
        };
        for (text, expected) in [
            ("6,5", "13/2"),
            ("0,125", "1/8"),
            ("-1,234.5", "-2469/2"),
            ("1.234,5", "2469/2"),
            ("1\u{a0}234,5", "2469/2"),
            ("1'234", "1234"),
            ("1.234.567", "1234567"),
            ("12,5 %", "1/8"),
            ("−6,5E-01", "-13/20"),
            ("１２", "12"),
            ("-0 1/3", "-1/3"),
            ("3 / 5", "3/5"),
        ] {
            assert_eq!(read(text), Ok(Some(expected.into())), "{text}");
        }
        for text in [
            "", "-", "%", "e5", "1,2,3", "12 34", "1.2.2025", "1/0", "1/2/3", "1e9999", "2²", "NaN",
        ] {
            assert_eq!(read(text), Ok(None), "{text}");
        }
        assert_eq!([read("1,234"), read("12.345")], [Err(Ambiguous), Err(Ambiguous)]);
    }

    #[test]
    fn floats_are_what_was_typed_or_computed() {
        assert_eq!(of_float(0.1 + 0.2), Some(Rational::new(3, 10)));
        assert_eq!(of_float(std::f64::consts::PI), parse_number("3.14159265358979").ok());
        assert_eq!([of_float(f64::NAN), of_float(f64::INFINITY)], [None, None]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let top = random.i64(-999_999_999..999_999_999);
            let power = 10i64.pow(random.u32(..12));
            assert_eq!(of_float(top as f64 / power as f64), Some(Rational::new(top, power)));
        }
        for games in 1..200 {
            for wins in 0..games {
                assert_eq!(of_float(wins as f64 / games as f64), Some(Rational::new(wins, games)));
            }
        }
    }
}
