//! Rows as CSV or TSV that a spreadsheet, and our own reader, take for what they are.

use itertools::Itertools;

use super::delimited::SEPARATORS;
use super::numbers::{Notation, exact_decimal};
use super::{Datum, Format, payoffs, words};
use crate::math::Rational;
use crate::math::decimal::power_of_ten;

/// Excel takes a fraction with a larger denominator for text.
const LARGEST_DENOMINATOR: i64 = 32_767;

/// The first row is the header.
pub fn delimited(rows: &[Vec<Datum>], format: Format) -> String {
    let mut file = String::new();
    for (place, row) in rows.iter().enumerate() {
        let field = |(column, datum): (usize, &Datum)| match datum {
            Datum::Blank => String::new(),
            Datum::Number(number) => number_field(number, format),
            Datum::Text(text) => {
                let is_marker = if place == 0 { words::is_caption } else { words::marks_its_row };
                text_field(text, column == 0 && is_marker(text))
            }
            Datum::Pair(pair) => format!("\"{}\"", payoffs::written(pair)),
        };
        file +=
            &row.iter().enumerate().map(field).join(if format == Format::Tsv { "\t" } else { "," });
        file.push('\n');
    }
    // Without a byte-order mark Excel assumes a Windows code page.
    if file.is_ascii() { file } else { format!("\u{FEFF}{file}") }
}

/// The first number that would be written as a fraction that a spreadsheet cannot compute with.
pub fn first_too_long(rows: &[Vec<Datum>]) -> Option<&Rational> {
    rows.iter().flatten().find_map(|datum| match datum {
        Datum::Number(number) if number.denominator() > LARGEST_DENOMINATOR.into() => {
            exact_decimal(number).is_none().then_some(number)
        }
        _ => None,
    })
}

/// Rounds the numbers below the header.
pub fn round(rows: &mut [Vec<Datum>], places: usize) {
    let unit = power_of_ten(places as i64);
    let round = |number: &mut Rational| *number = (&*number * &unit).round() / &unit;
    for datum in rows.iter_mut().skip(1).flatten() {
        match datum {
            Datum::Number(number) => round(number),
            Datum::Pair(pair) => pair.iter_mut().for_each(round),
            Datum::Blank | Datum::Text(_) => {}
        }
    }
}

/// A spreadsheet takes `1/3` for a date, and `0 1/3` for the number.
fn number_field(number: &Rational, format: Format) -> String {
    if let Some(decimal) = exact_decimal(number) {
        let may_be_thousands = format == Format::Tsv && Notation::Unknown.number(&decimal).is_err();
        return if may_be_thousands { decimal + "0" } else { decimal };
    }
    let whole = number.abs().floor();
    format!("{}{whole} {}", if number.is_negative() { "-" } else { "" }, number.abs() - &whole)
}

fn text_field(text: &str, marks_its_row: bool) -> String {
    let needs_guard = words::is_changed_by_spreadsheets(text)
        || words::unguarded(text).is_some()
        || marks_its_row;
    let field = if needs_guard { format!("'{text}") } else { text.into() };
    let needs_quotes =
        field.bytes().any(|byte| SEPARATORS.contains(&byte) || b"\"\n\r".contains(&byte))
            || field.ends_with(char::is_whitespace);
    if needs_quotes { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}
