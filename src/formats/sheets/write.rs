//! Rows as CSV or TSV that a spreadsheet, and our own reader, take for what they are.

use itertools::Itertools;

use super::delimited::SEPARATORS;
use super::numbers::Notation;
use super::{Datum, Format, words};
use crate::math::Rational;
use crate::math::decimal::fixed;

/// Beyond this a decimal is no easier to read than a fraction.
const MOST_PLACES: usize = 30;

/// The first row is the header.
pub fn delimited(rows: &[Vec<Datum>], format: Format) -> String {
    let mut file = String::new();
    for (place, row) in rows.iter().enumerate() {
        let field = |(column, datum): (usize, &Datum)| match datum {
            Datum::Blank => String::new(),
            Datum::Number(number) => number_field(number, format),
            Datum::Text(text) => text_field(text, place > 0 && column == 0),
        };
        file +=
            &row.iter().enumerate().map(field).join(if format == Format::Tsv { "\t" } else { "," });
        file.push('\n');
    }
    // Without a byte-order mark Excel assumes a Windows code page.
    if file.is_ascii() { file } else { format!("\u{FEFF}{file}") }
}

/// A spreadsheet takes `1/3` for a date, and `0 1/3` for the number.
fn number_field(number: &Rational, format: Format) -> String {
    if number.is_integer() {
        return number.to_string();
    }
    let mut shifted = number.clone();
    for places in 1..=MOST_PLACES {
        shifted *= Rational::whole(10);
        if shifted.is_integer() {
            let decimal = fixed(number, places);
            let may_be_thousands =
                format == Format::Tsv && Notation::Unknown.number(&decimal).is_err();
            return if may_be_thousands { decimal + "0" } else { decimal };
        }
    }
    let whole = number.abs().floor();
    format!("{}{whole} {}", if number.is_negative() { "-" } else { "" }, number.abs() - &whole)
}

fn text_field(text: &str, names_row: bool) -> String {
    let needs_guard = words::is_changed_by_spreadsheets(text)
        || words::unguarded(text).is_some()
        || names_row && words::is_total(text);
    let field = if needs_guard { format!("'{text}") } else { text.into() };
    let needs_quotes =
        field.bytes().any(|byte| SEPARATORS.contains(&byte) || b"\"\n\r".contains(&byte))
            || field.ends_with(char::is_whitespace);
    if needs_quotes { format!("\"{}\"", field.replace('"', "\"\"")) } else { field }
}
