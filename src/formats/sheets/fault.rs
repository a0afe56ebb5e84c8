//! What is wrong with a spreadsheet, and the cells that show it.

use std::fmt;
use std::ops::Range;

use super::{Cell, Origin, Sheet};
use crate::diagnostic::wording;
use crate::math::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Contents,
    Encoding,
    /// The sheet that was asked for does not exist, or one must be asked for.
    Choice,
    TooLarge,
    Stopped(Stop),
}

/// A reader refuses a file with one of these, or reads it and returns one as a doubt.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub message: String,
    pub help: Option<String>,
    /// The marks point into this: a text file, or a drawing of a sheet with a line for each row.
    pub text: String,
    /// Each mark is a range of `text` and a remark. The first is the place of the fault.
    pub marks: Vec<(Range<usize>, String)>,
}

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { cause: Cause::Contents, message, help: None, text: String::new(), marks: Vec::new() }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub(super) fn is_stop(&self) -> bool {
        matches!(self.cause, Cause::Stopped(_))
    }

    pub(super) fn within(self, text: &str, range: Range<usize>) -> Self {
        Self { text: text.into(), marks: vec![(range, String::new())], ..self }
    }

    pub(super) fn too_many_cells(limit: usize) -> Self {
        Self::new(format!("the file holds more than {} million cells", limit / 1_000_000))
            .because(Cause::TooLarge)
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::new("stopped").because(Cause::Stopped(stop))
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", clipped(text))
}

fn clipped(text: &str) -> String {
    const LONGEST: usize = 60;
    wording::clipped(text, LONGEST).replace('\n', " ")
}

/// A message quotes a cell's text.
impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&quoted(&self.text))
    }
}

impl Cell {
    /// An address looks like "Sheet1!C7".
    fn address(&self, sheet: &str) -> String {
        let mut letters = String::new();
        let mut rest = self.column + 1;
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        let quote = if sheet.chars().all(char::is_alphanumeric) { "" } else { "'" };
        format!("{quote}{}{quote}!{letters}{}", clipped(sheet), self.row + 1)
    }
}

impl Sheet {
    pub(super) fn fault(&self, message: impl Into<String>, cell: &Cell) -> Fault {
        self.fault_among(message, &[(cell, "")])
    }

    /// The first of `cells` is the place of the fault.
    pub(super) fn fault_among(&self, message: impl Into<String>, cells: &[(&Cell, &str)]) -> Fault {
        let fault = Fault::new(message);
        match &self.origin {
            Origin::Program => fault,
            Origin::Text { text, .. } => Fault {
                text: text.clone(),
                marks: cells
                    .iter()
                    .map(|(cell, remark)| (cell.range.clone(), remark.to_string()))
                    .collect(),
                ..fault
            },
            Origin::Workbook { name } => {
                let (text, ranges) = self.drawing(cells);
                let remarks = cells.iter().map(|(cell, remark)| match *remark {
                    "" => cell.address(name),
                    _ => format!("{}: {remark}", cell.address(name)),
                });
                let message = format!("in {}, {}", cells[0].0.address(name), fault.message);
                Fault { message, text, marks: ranges.into_iter().zip(remarks).collect(), ..fault }
            }
        }
    }

    /// Draws the rows around the `marked` cells, each on the line of its number, and finds the
    /// cells.
    fn drawing(&self, marked: &[(&Cell, &str)]) -> (String, Vec<Range<usize>>) {
        let mut text = String::new();
        let mut ranges = vec![0..0; marked.len()];
        let mut line = 0;
        for row in &self.rows {
            if marked.iter().all(|(cell, _)| cell.row.abs_diff(row.index()) > 1) {
                continue;
            }
            text += &"\n".repeat(row.index() - line);
            line = row.index();
            let mut column = 0;
            for cell in &row.cells {
                text += &" | ".repeat(cell.column - column);
                column = cell.column;
                let start = text.len();
                text += &clipped(&cell.text);
                for (range, (mark, _)) in ranges.iter_mut().zip(marked) {
                    if mark.place() == cell.place() {
                        *range = start..text.len();
                    }
                }
            }
        }
        (text, ranges)
    }
}
