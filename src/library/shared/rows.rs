//! A value as the rows of a spreadsheet.

use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::Value;
use crate::eval::games::{Grid, Labels, Strategic};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long};
use crate::formats::sheets::Datum;
use crate::math::decimal::parse_number;
use crate::math::{Budget, Rational};
use crate::render::numbers::{value_cell, writer_for};

/// A header and the rows below it, all of one length.
pub struct Rows(Vec<Vec<Value>>);

impl Rows {
    pub fn headed(
        header: impl IntoIterator<Item = Value>,
        rows: impl Iterator<Item = Vec<Value>>,
    ) -> Self {
        Self([header.into_iter().collect()].into_iter().chain(rows).collect())
    }

    /// Takes a map of maps, a list of maps, or a list of lists, whose rows and columns get numbers.
    pub fn of_table(table: &Value) -> Result<Option<Self>> {
        let (names, rows): (Vec<&Value>, Vec<&Value>) = match table {
            Value::Map(rows) => rows.iter().unzip(),
            Value::List(rows) if matches!(rows.first(), Some(Value::List(_))) => {
                let grid = Grid::new(table)?;
                return Self::of_grid(&grid.headers, |row, column| grid.cell(row, column).clone())
                    .map(Some);
            }
            Value::List(rows) => (Vec::new(), rows.iter().collect()),
            _ => return Ok(None),
        };
        let rows: Option<Vec<_>> = rows.iter().map(|row| row.entries("a row").ok()).collect();
        let Some(rows) = rows.filter(|rows| rows.iter().any(|cells| !cells.is_empty())) else {
            return Ok(None);
        };
        check_items(rows.iter().map(|cells| cells.len()).sum())?;
        let columns: Labels = rows.iter().flat_map(|cells| cells.keys().cloned()).collect();
        check_items(rows.len().saturating_mul(columns.len()))?;
        let line = |row: usize| {
            let cells =
                columns.iter().map(|column| rows[row].get(column).unwrap_or(&Value::Nothing));
            names.get(row).copied().into_iter().chain(cells).cloned().collect()
        };
        let corner = names.first().map(|_| Value::Nothing);
        Ok(Some(Self::headed(
            corner.into_iter().chain(columns.iter().cloned()),
            (0..rows.len()).map(line),
        )))
    }

    fn of_grid(headers: &[Labels], cell: impl Fn(usize, usize) -> Value) -> Result<Self> {
        let (rows, columns) = (&headers[0], &headers[1]);
        check_items(rows.len() * columns.len())?;
        let line = |row: usize| {
            [rows[row].clone()]
                .into_iter()
                .chain((0..columns.len()).map(|column| cell(row, column)))
                .collect()
        };
        Ok(Self::headed(
            [Value::Nothing].into_iter().chain(columns.iter().cloned()),
            (0..rows.len()).map(line),
        ))
    }

    /// A cell is a win rate in a chart, the first player's gain in a zero-sum game, and otherwise
    /// a pair of payoffs.
    pub fn of_game(game: &Strategic) -> Result<Self> {
        if game.players.len() != 2 {
            return Err(error!(NotApplicable, "only a game of two players fits in a table")
                .help("save it as `.game` or `.nfg`"));
        }
        let is_zero_sum = game.model.constant_sum().is_ok_and(|total| total.is_zero());
        Self::of_grid(&game.moves, |row, column| {
            let payoff = |player| game.model.payoff(player, &[row, column]);
            match (game.is_chart(), is_zero_sum) {
                (true, _) => (payoff(0) + Rational::new(1, 2)).into(),
                (false, true) => payoff(0).into(),
                (false, false) => Value::list([payoff(0), payoff(1)]),
            }
        })
    }

    /// Whatever is not a number, a pair of numbers or `none` becomes its text.
    pub fn data(&self, budget: &Budget) -> Result<Vec<Vec<Datum>>> {
        let mut bytes = 0;
        let mut datum = |value: &Value| {
            budget.check()?;
            let datum = match value {
                Value::Nothing => Datum::Blank,
                Value::Number(number) => Datum::Number(number.clone()),
                Value::Approximate(number) => {
                    parse_number(&format!("{:e}", number.value)).map_or(Datum::Blank, Datum::Number)
                }
                Value::List(pair)
                    if let [Value::Number(first), Value::Number(second)] = &pair[..] =>
                {
                    Datum::Pair([first.clone(), second.clone()].into())
                }
                _ => Datum::Text(value.to_text()?),
            };
            bytes += match &datum {
                Datum::Blank => 0,
                Datum::Number(number) => number.bits() / 4,
                Datum::Pair(pair) => (pair[0].bits() + pair[1].bits()) / 4,
                Datum::Text(text) => text.len(),
            };
            if bytes > MAX_TEXT_BYTES { Err(text_too_long()) } else { Ok(datum) }
        };
        self.0.iter().map(|row| row.iter().map(&mut datum).collect()).collect()
    }

    pub fn document(&self) -> Document {
        let header = &self.0[0];
        let rows = &self.0[1..];
        let numbers = rows.iter().flatten().filter(|value| matches!(value, Value::Number(_)));
        let write = writer_for(numbers.filter_map(|value| value.exact("").ok()));
        let cell = |value: &Value| match value {
            Value::Nothing => Cell::default(),
            Value::Number(number) => Cell::number(write(number)),
            Value::Text(text) => Cell::text(text.as_str()),
            _ => value_cell(value),
        };
        let titles = header.iter().map(|title| cell(title).text);
        Document::default().table(titles, rows.iter().map(|row| row.iter().map(cell).collect()))
    }
}
