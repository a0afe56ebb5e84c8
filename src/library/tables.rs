//! Tables to and from files: the spreadsheets of `load` and `matchups`, and the CSV and Markdown of `save`.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result, Span, error};
use crate::document::{Cell, Document};
use crate::eval::games::{Grid, Labels, Strategic};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long};
use crate::eval::{Call, Value};
use crate::formats::sheets::{Cause, Choice, Datum, Fault, Format, Sheet, table, write};
use crate::math::decimal::parse_number;
use crate::math::{Budget, Rational};
use crate::render::markdown::markdown;
use crate::render::numbers::{value_cell, writer_for};
use crate::render::values::layout;

impl From<Datum> for Value {
    fn from(datum: Datum) -> Self {
        match datum {
            Datum::Blank => Self::Nothing,
            Datum::Number(number) => number.into(),
            Datum::Text(text) => text.into(),
        }
    }
}

/// The path is the first argument, and `choice` is the place of the parameter `sheet:`.
pub fn read_sheet(call: &mut Call, path: &Path, format: Format, choice: usize) -> Result<Sheet> {
    let chosen = call.optional(choice, |value, role| match value {
        Value::Text(name) => Ok(Choice::Name(name.to_string())),
        Value::Number(_) => value.count(role).map(Choice::Number),
        _ => Err(value.mismatch(role, "a name or a number")),
    })?;
    let bytes = call.machine.read(path).map_err(|error| call.blame(0, error))?;
    Sheet::read(&bytes, format, chosen.as_ref(), call.budget()).map_err(|fault| match fault.cause {
        Cause::Choice if chosen.is_some() => {
            call.blame(choice, error!(BadValue, "{}", fault.message).maybe_help(fault.help))
        }
        _ => fault_error(call, Some(path), fault),
    })
}

/// Points into the file at `path` if the fault has a place there, and otherwise at the first argument.
pub fn fault_error(call: &mut Call, path: Option<&Path>, fault: Fault) -> Diagnostic {
    let error = match fault.cause {
        Cause::Stopped(stop) => return stop.into(),
        Cause::TooLarge => error!(TooLarge, "{}", fault.message),
        Cause::Encoding => error!(Encoding, "{}", fault.message),
        Cause::Contents | Cause::Choice if path.is_some() => error!(Format, "{}", fault.message),
        Cause::Contents | Cause::Choice => error!(BadValue, "{}", fault.message),
    }
    .maybe_help(fault.help);
    let mut marks = fault.marks.into_iter();
    let (Some(path), Some((place, remark))) = (path, marks.next()) else { return call.blame(0, error) };
    match call.machine.add_source(&path.display().to_string(), Path::new(""), fault.text) {
        Ok(source) => marks
            .fold(error.at(Span::new(source.base, place)).remark(remark), |error, (place, remark)| {
                error.related(Span::new(source.base, place), remark)
            })
            .related(call.span, "loaded here"),
        Err(error) => error,
    }
}

/// `load(path, sheet:, rows:)` for a spreadsheet.
pub fn load(call: &mut Call, path: &Path, format: Format) -> Result<Value> {
    let is_keyed = !call.get(2, Value::truth)?;
    let sheet = read_sheet(call, path, format, 1)?;
    let table =
        table::read(&sheet, is_keyed, call.budget()).map_err(|fault| fault_error(call, Some(path), fault))?;
    drop(sheet);
    let header: Vec<Value> = table.header.into_iter().map(Value::from).collect();
    let rows = table.rows.into_iter().map(|row| header.iter().zip(row));
    Ok(if is_keyed {
        Value::map(rows.filter_map(|mut cells| Some((cells.next()?.1, Value::map(cells)))))
    } else {
        Value::list(rows.map(Value::map))
    })
}

/// Refuses the arguments of `load` that only a spreadsheet takes.
pub fn refuse_sheet_options(call: &Call) -> Result<()> {
    let parameter = match (call.is_absent(1), call.get(2, Value::truth)?) {
        (true, false) => return Ok(()),
        (false, _) => 1,
        (true, true) => 2,
    };
    Err(call.blame(parameter, error!(NotApplicable, "`sheet` and `rows` apply only to a spreadsheet")))
}

/// `save(x, path)` for `.csv` and `.tsv`.
pub fn delimited(call: &Call, format: Format) -> Result<String> {
    let rows = match call.value(0) {
        Value::Game(_) => {
            Rows::of_game(&*super::strategic::game(call)?).map_err(|error| call.blame(0, error))?
        }
        _ => call.get(0, |value, role| match (Rows::of_table(value)?, value) {
            (Some(rows), _) => Ok(rows),
            (None, Value::Map(entries)) => Ok(Rows::headed(
                ["key", "value"].map(Value::from),
                entries.iter().map(|(key, value)| vec![key.clone(), value.clone()]),
            )),
            _ => Err(value
                .mismatch(role, "a table, a list of maps, a map or a two-player game")
                .help("`.json` and `.md` take any value")),
        })?,
    };
    let data = rows.data(call.budget()).map_err(|error| call.blame(0, error))?;
    Ok(write::delimited(&data, format))
}

/// `save(x, path)` for `.md`: what the value prints as, but a plain table with all its rows and columns.
pub fn as_markdown(value: &Value) -> Result<String> {
    let has_maps = matches!(value, Value::List(rows) if matches!(rows.first(), Some(Value::Map(_))));
    let is_plain = value.note().is_none() && (has_maps || matches!(value, Value::Map(_)));
    let rows = if is_plain { Rows::of_table(value)? } else { None };
    Ok(markdown(&rows.map_or_else(|| layout(value), |rows| rows.document())))
}

/// A header and the rows below it, all of one length.
pub struct Rows(Vec<Vec<Value>>);

impl Rows {
    fn headed(header: impl IntoIterator<Item = Value>, rows: impl Iterator<Item = Vec<Value>>) -> Self {
        Self([header.into_iter().collect()].into_iter().chain(rows).collect())
    }

    /// Of a map of maps, a list of maps, or a list of lists, whose rows and columns are numbered.
    pub fn of_table(table: &Value) -> Result<Option<Self>> {
        let (names, rows): (Vec<&Value>, Vec<&Value>) = match table {
            Value::Map(rows) => rows.iter().unzip(),
            Value::List(rows) if matches!(rows.first(), Some(Value::List(_))) => {
                let grid = Grid::new(table)?;
                return Self::of_grid(&grid.headers, |row, column| grid.cell(row, column).clone()).map(Some);
            }
            Value::List(rows) => (Vec::new(), rows.iter().collect()),
            _ => return Ok(None),
        };
        let rows: Option<Vec<_>> =
            rows.iter().map(|row| if let Value::Map(cells) = row { Some(cells) } else { None }).collect();
        let Some(rows) = rows.filter(|rows| rows.iter().any(|cells| !cells.is_empty())) else {
            return Ok(None);
        };
        check_items(rows.iter().map(|cells| cells.len()).sum())?;
        let columns: Labels = rows.iter().flat_map(|cells| cells.keys().cloned()).collect();
        check_items(rows.len().saturating_mul(columns.len()))?;
        let line = |row: usize| {
            let cells = columns.iter().map(|column| rows[row].get(column).unwrap_or(&Value::Nothing));
            names.get(row).copied().into_iter().chain(cells).cloned().collect()
        };
        let corner = names.first().map(|_| Value::Nothing);
        Ok(Some(Self::headed(corner.into_iter().chain(columns.iter().cloned()), (0..rows.len()).map(line))))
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

    /// The win rates of a chart, the first player's gains in a zero-sum game, and otherwise pairs of payoffs.
    fn of_game(game: &Strategic) -> Result<Self> {
        if game.players.len() != 2 {
            return Err(error!(NotApplicable, "only a game of two players fits in a table")
                .help("save it as `.game` or `.nfg`"));
        }
        let is_zero_sum = game.model.constant_sum().is_ok_and(|total| total.is_zero());
        Self::of_grid(&game.moves, |row, column| {
            let payoff = |player| game.model.payoff(player, &[row, column]);
            match (game.is_chart, is_zero_sum) {
                (true, _) => (payoff(0) + Rational::new(1, 2)).into(),
                (false, true) => payoff(0).into(),
                (false, false) => Value::list([payoff(0), payoff(1)]),
            }
        })
    }

    /// Whatever is neither a number nor `none` becomes its text.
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
                _ => Datum::Text(value.to_text()?),
            };
            bytes += match &datum {
                Datum::Blank => 0,
                Datum::Number(number) => number.bits() / 4,
                Datum::Text(text) => text.len(),
            };
            if bytes > MAX_TEXT_BYTES { Err(text_too_long()) } else { Ok(datum) }
        };
        self.0.iter().map(|row| row.iter().map(&mut datum).collect()).collect()
    }

    fn document(&self) -> Document {
        let (header, rows) = (&self.0[0], &self.0[1..]);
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
