//! Tables to and from files: the spreadsheets of `load`, and the CSV of `save`.

use std::path::Path;

use crate::diagnostic::{Result, error, warning};
use crate::eval::{Call, Role, Value};
use crate::formats::sheets::table::{self, Options, Shape};
use crate::formats::sheets::{Datum, Format, MOST_PLACES, write};
use crate::library::shared::files::{fault_error, read_sheet, refuse_given, warn_of};
use crate::library::shared::rows::Rows;
use crate::library::strategic;

impl From<Datum> for Value {
    fn from(datum: Datum) -> Self {
        match datum {
            Datum::Blank => Self::Nothing,
            Datum::Number(number) => number.into(),
            Datum::Text(text) => text.into(),
            Datum::Pair(pair) => Self::list(*pair),
        }
    }
}

/// This is `load` for a spreadsheet.
pub fn load(call: &mut Call, path: &Path, format: Format) -> Result<Value> {
    let shape = if call.get("rows", Value::truth)? { Shape::List } else { Shape::Keyed };
    let header = call.optional("header", Value::truth)?;
    let options = Options { shape, header, pairs: call.optional("pairs", Value::truth)? };
    let sheet = read_sheet(call, path, format)?;
    let (table, doubts) = table::read(&sheet, options, call.budget())
        .map_err(|fault| fault_error(call, Some(path), fault))?;
    drop(sheet);
    warn_of(call, Some(path), doubts);
    let Some(header) = table.header else {
        return Ok(Value::list(table.rows.into_iter().map(Value::list)));
    };
    let header = Vec::from_iter(header.into_iter().map(Value::from));
    let rows = table.rows.into_iter().map(|row| header.iter().zip(row));
    Ok(if shape == Shape::Keyed {
        Value::map(rows.filter_map(|mut cells| Some((cells.next()?.1, Value::map(cells)))))
    } else {
        Value::list(rows.map(Value::map))
    })
}

/// Refuses the arguments of `load` that only a spreadsheet takes.
pub fn refuse_sheet_options(call: &Call) -> Result<()> {
    let rows = call.get("rows", Value::truth)?.then_some("rows");
    let parameters = Vec::from_iter(["sheet", "header", "pairs"].into_iter().chain(rows));
    refuse_given(call, &parameters, "a spreadsheet")
}

/// The text that `save` writes to a `.csv` or `.tsv` file.
pub fn delimited(call: &mut Call, format: Format) -> Result<String> {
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
    let mut data = rows.data(call.budget()).map_err(|error| call.blame("x", error))?;
    if let Some(places) = call.optional("digits", places)? {
        write::round(&mut data, places);
    } else if let Some(long) = write::first_too_long(&data) {
        let shown = Value::from(long).brief();
        let warning =
            warning!(NotPortable, "a spreadsheet will take the fraction {shown} for text")
                .help("write rounded decimals with `save(…, digits: 6)`");
        call.machine.report(&call.blame("x", warning));
    }
    Ok(write::delimited(&data, format))
}

fn places(digits: &Value, role: Role) -> Result<usize> {
    match digits.count(role)? {
        places @ ..=MOST_PLACES => Ok(places),
        _ => Err(error!(BadValue, "{role} must be at most {MOST_PLACES}")),
    }
}
