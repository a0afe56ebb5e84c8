//! Tells a last row of totals from a row that is only called `Total` or `Mean`, by its numbers.
//!
//! Floats will do, since they decide only which rows are data.

use crate::formats::sheets::numbers::Notation;
use crate::formats::sheets::{Cell, Datum, Result, Row, Sheet};
use crate::math::Budget;

/// A weighted total is sought with each of this many columns as the weights.
const MOST_WEIGHTS: usize = 30;
/// Each row of totals costs a pass over the table, so only this many are looked for.
const MOST_TOTALS: usize = 10;
/// The floats of a spreadsheet's formulas are right to this share.
const NOISE: f64 = 1e-9;

/// A number, and how far it may have been rounded.
#[derive(Clone, Copy)]
struct Rounded {
    number: f64,
    rounding: f64,
}

pub fn without_totals<'a>(
    sheet: &Sheet,
    mut body: &'a [Row],
    columns: &[usize],
    budget: &Budget,
) -> Result<&'a [Row]> {
    let is_called_total = |row: &Row| row.at(columns[0]).is_some_and(Cell::is_called_total);
    if !body.last().is_some_and(is_called_total) {
        return Ok(body);
    }
    let notation = Notation::of(sheet, body.iter().flat_map(|row| &row.cells));
    let table = Table { columns: &columns[1..], notation, budget };
    for _ in 0..MOST_TOTALS {
        let [above @ .., last] = body else { break };
        // Other totals above it may be subtotals or data.
        let plain = Vec::from_iter(above.iter().filter(|row| !is_called_total(row)));
        let is_total = is_called_total(last)
            && (table.is_total(last, &plain)? || table.is_total(last, &Vec::from_iter(above))?);
        if !is_total {
            break;
        }
        body = above;
    }
    Ok(body)
}

struct Table<'a> {
    columns: &'a [usize],
    notation: Notation,
    budget: &'a Budget,
}

impl Table<'_> {
    /// Whether most of the row's numbers are totals of the `others`.
    fn is_total(&self, row: &Row, others: &[&Row]) -> Result<bool> {
        let column = |&column: &usize| {
            Vec::from_iter(others.iter().map(|row| self.rounded(row.holding(column)?)))
        };
        let ones = vec![Some(Rounded { number: 1.0, rounding: 0.0 }); others.len()];
        let weights = Vec::from_iter(self.columns.iter().take(MOST_WEIGHTS).map(column));
        let mut numbers = 0;
        let mut totals = 0;
        for (place, index) in self.columns.iter().enumerate() {
            self.budget.check()?;
            let Some(written) = row.at(*index).and_then(|cell| self.rounded(cell)) else {
                continue;
            };
            let values = column(index);
            let others = weights.iter().enumerate().filter(|(other, _)| *other != place);
            let mut weights = [&ones].into_iter().chain(others.map(|(_, weights)| weights));
            numbers += 1;
            totals += usize::from(weights.any(|weights| is_sum_or_mean(written, &values, weights)));
        }
        Ok(2 * totals > numbers)
    }

    fn rounded(&self, cell: &Cell) -> Option<Rounded> {
        let Datum::Number(number) = cell.datum(self.notation)? else { return None };
        let number = number.to_f64();
        let unit = if cell.text.ends_with('%') { 0.01 } else { 1.0 };
        let is_whole = |places: &i32| {
            let shifted = number / unit * 10f64.powi(*places);
            (shifted - shifted.round()).abs() <= NOISE * shifted.abs()
        };
        let places = (0..f64::DIGITS as i32).find(is_whole);
        Some(Rounded {
            number,
            rounding: places.map_or(0.0, |places| unit / 2.0 / 10f64.powi(places)),
        })
    }
}

fn is_sum_or_mean(
    written: Rounded,
    values: &[Option<Rounded>],
    weights: &[Option<Rounded>],
) -> bool {
    let mut sum = 0.0;
    let mut mass = 0.0;
    let mut rounding = 0.0;
    for (value, weight) in values.iter().zip(weights) {
        let (Some(value), Some(weight)) = (value, weight) else { continue };
        sum += value.number * weight.number;
        mass += weight.number;
        // A whole number is taken to be a count, which was not rounded.
        if value.number.fract() != 0.0 {
            rounding += value.rounding * weight.number.abs();
        }
    }
    let is_near = |divisor: f64| {
        let slack = written.rounding + rounding / divisor + NOISE * written.number.abs();
        (written.number - sum / divisor).abs() <= slack
    };
    mass > 0.0 && (is_near(1.0) || is_near(mass))
}
