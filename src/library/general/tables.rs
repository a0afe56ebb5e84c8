//! Tables to and from files: the spreadsheets of `load`, and the CSV and Markdown of `save`.

use std::path::Path;

use crate::diagnostic::{Result, error};
use crate::eval::{Call, Value};
use crate::formats::sheets::table::{self, Shape};
use crate::formats::sheets::{Datum, Format, write};
use crate::library::any_game::layout;
use crate::library::shared::answers::Answered;
use crate::library::shared::files::{fault_error, read_sheet};
use crate::library::shared::rows::Rows;
use crate::library::strategic;
use crate::render::markdown::markdown;

impl From<Datum> for Value {
    fn from(datum: Datum) -> Self {
        match datum {
            Datum::Blank => Self::Nothing,
            Datum::Number(number) => number.into(),
            Datum::Text(text) => text.into(),
        }
    }
}

/// This is `load` for a spreadsheet.
pub fn load(call: &mut Call, path: &Path, format: Format) -> Result<Value> {
    let shape = if call.get("rows", Value::truth)? { Shape::List } else { Shape::Keyed };
    let sheet = read_sheet(call, path, format)?;
    let table = table::read(&sheet, shape, call.budget())
        .map_err(|fault| fault_error(call, Some(path), fault))?;
    drop(sheet);
    let header: Vec<Value> = table.header.into_iter().map(Value::from).collect();
    let rows = table.rows.into_iter().map(|row| header.iter().zip(row));
    Ok(if shape == Shape::Keyed {
        Value::map(rows.filter_map(|mut cells| Some((cells.next()?.1, Value::map(cells)))))
    } else {
        Value::list(rows.map(Value::map))
    })
}

/// Refuses the arguments of `load` that only a spreadsheet takes.
pub fn refuse_sheet_options(call: &Call) -> Result<()> {
    let has_rows = call.get("rows", Value::truth)?;
    if call.is_absent("sheet") && !has_rows {
        return Ok(());
    }
    let parameter = if call.is_absent("sheet") { "rows" } else { "sheet" };
    Err(call
        .blame(parameter, error!(NotApplicable, "`sheet` and `rows` apply only to a spreadsheet")))
}

/// The text that `save` writes to a `.csv` or `.tsv` file.
pub fn delimited(call: &Call, format: Format) -> Result<String> {
    let rows = match call.value("x") {
        Value::Game(_) => {
            Rows::of_game(&*strategic::game(call)?).map_err(|error| call.blame("x", error))?
        }
        _ => call.get("x", |value, role| match (Rows::of_table(value)?, value) {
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
    let data = rows.data(call.budget()).map_err(|error| call.blame("x", error))?;
    Ok(write::delimited(&data, format))
}

/// Lays the value out as it prints, except that a plain table keeps all its rows and columns.
pub fn as_markdown(value: &Value) -> Result<String> {
    let has_maps =
        matches!(value, Value::List(rows) if matches!(rows.first(), Some(Value::Map(_))));
    let is_plain = value.any_answer().is_none() && (has_maps || matches!(value, Value::Map(_)));
    let rows = if is_plain { Rows::of_table(value)? } else { None };
    Ok(markdown(&rows.map_or_else(|| layout(value), |rows| rows.document())))
}
