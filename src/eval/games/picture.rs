//! What `show` gives: how a position or a stage looks.

use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::eval::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    Text(String),
    /// A row may be shorter than those above it, or longer, as the heaps of Chomp or Nim are.
    Grid(Vec<Vec<String>>),
}

impl Picture {
    pub fn new(shown: &Value) -> Result<Self> {
        let rows = match shown {
            Value::Text(text) => return Ok(Self::Text(text.to_string())),
            Value::List(rows) => rows,
            _ => return Err(shown.mismatch("a picture", "a text, or a list of rows of cells")),
        };
        let cell = |cell: &Value| match cell {
            Value::Nothing => Ok(String::new()),
            _ => cell.to_text(),
        };
        let row = |(number, row): (usize, &Value)| match row {
            Value::List(cells) => cells.iter().map(cell).collect(),
            Value::Text(text) if rows.iter().all(|row| matches!(row, Value::Text(_))) => {
                Ok(text.chars().map(String::from).collect())
            }
            _ => Err(error!(
                TableShape,
                "this picture has {}, but row {number} is {} and not a list of cells",
                counted(rows.len(), "row"),
                row.described()
            )
            .help("write each row as a list, and a picture of one row as `[[…]]`")),
        };
        (1..).zip(rows.iter()).map(row).collect::<Result<_>>().map(Self::Grid)
    }
}
