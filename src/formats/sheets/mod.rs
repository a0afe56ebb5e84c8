//! Spreadsheets as people save them: bytes to a sheet of cells, and a sheet to a chart or a table.

pub mod chart;
mod delimited;
mod encoding;
mod fault;
mod merges;
mod numbers;
mod ods;
pub mod payoffs;
#[cfg(test)]
mod samples;
pub mod table;
#[cfg(test)]
mod tests;
mod words;
mod workbook;
pub mod write;
mod xlsx;

use std::path::Path;

pub use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

pub use fault::{Cause, Fault};
use merges::Cover;
pub use numbers::MOST_PLACES;
use numbers::Notation;
pub use workbook::Choice;

use crate::math::{Budget, Rational};

/// The sheets that are read from one file may hold this many filled cells in all.
const MAX_CELLS: usize = 2_000_000;

type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Workbook,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "xlsx" | "ods" => Some(Self::Workbook),
            _ => None,
        }
    }
}

/// What a program says about a file that the file cannot.
#[derive(Default)]
pub struct Hints {
    pub sheet: Option<Choice>,
    pub encoding: Option<&'static Encoding>,
}

/// What a cell means to a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Datum {
    Blank,
    Number(Rational),
    Text(String),
    Pair(Box<[Rational; 2]>),
}

/// Only the cells that hold something are kept, so distance costs nothing.
#[derive(Debug)]
pub struct Sheet {
    origin: Origin,
    rows: Vec<Row>,
}

#[derive(Debug)]
enum Origin {
    Text {
        text: String,
        separator: u8,
        /// The rows beyond `MAX_CELLS` start here. They are not kept, so only a reader that needs
        /// each row once can use such a file.
        overflow: Option<delimited::Cursor>,
    },
    Workbook {
        name: String,
    },
    Program,
}

#[derive(Debug)]
struct Row {
    /// There is at least one cell, and they are in the order of their columns.
    cells: Vec<Cell>,
    /// In a text file, the number of fields on the line, blank ones included.
    fields: Option<usize>,
    /// The merged cells that reach into this row, in the order of their columns.
    covers: Box<[Cover]>,
}

#[derive(Clone, Debug)]
struct Cell {
    /// Rows and columns count from 0.
    row: usize,
    column: usize,
    text: String,
    kind: CellKind,
    /// A cell of a text file has these bytes of the decoded text.
    range: std::ops::Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum CellKind {
    /// Typed characters, which may spell a number.
    Typed,
    /// A cell that is marked as text, whatever it spells.
    Literal,
    Number(Rational),
    /// A number that is shown as a percentage.
    Share(Rational),
    /// A date or a time.
    Date,
    /// An error value, such as `#DIV/0!`.
    Error,
    /// A formula whose result the file does not hold.
    Uncomputed,
}

impl CellKind {
    /// The number that the file stores as one.
    fn number(&self) -> Option<&Rational> {
        if let Self::Number(number) | Self::Share(number) = self { Some(number) } else { None }
    }
}

impl Cell {
    fn place(&self) -> (usize, usize) {
        (self.row, self.column)
    }

    /// Cells that spell one name have the same key.
    fn key(&self) -> String {
        words::folded(&self.text)
    }

    /// Gives `None` for a number that has two readings.
    fn datum(&self, notation: Notation) -> Option<Datum> {
        // `007` is a code, and would lose its zeros.
        let is_code = numbers::is_padded(&self.text);
        let number = match &self.kind {
            CellKind::Typed if !is_code => notation.number(&self.text).ok()?,
            kind => kind.number().cloned(),
        };
        Some(number.map_or_else(|| self.as_text(), Datum::Number))
    }

    /// Whether the cell holds a word such as `Total` or `Mean`, and is not marked as a name.
    fn is_called_total(&self) -> bool {
        self.kind == CellKind::Typed && words::is_total(&self.text)
    }

    fn as_text(&self) -> Datum {
        Datum::Text(self.text.nfc().collect())
    }
}

impl Row {
    fn new(cells: Vec<Cell>, fields: Option<usize>) -> Self {
        Self { cells, fields, covers: Box::default() }
    }

    fn index(&self) -> usize {
        self.cells[0].row
    }

    /// The cell that is written in this place. `holding` also knows of merged cells.
    fn at(&self, column: usize) -> Option<&Cell> {
        self.cells
            .binary_search_by_key(&column, |cell| cell.column)
            .ok()
            .map(|place| &self.cells[place])
    }

    fn key_at(&self, column: usize) -> Option<String> {
        self.holding(column).map(Cell::key)
    }

    /// The columns in which something is written.
    fn columns(&self) -> impl Iterator<Item = usize> {
        self.cells.iter().map(|cell| cell.column)
    }

    fn right_of(&self, column: usize) -> &[Cell] {
        &self.cells[self.cells.partition_point(|cell| cell.column <= column)..]
    }
}

/// Cuts the rows wherever a blank one lies between two.
fn blocks(rows: &[Row]) -> impl DoubleEndedIterator<Item = &[Row]> {
    rows.chunk_by(|above, below| above.index() + 1 == below.index())
}

impl Sheet {
    /// The contents decide between text and workbook, since files are often renamed.
    pub fn read(bytes: &[u8], format: Format, hints: &Hints, budget: &Budget) -> Result<Self> {
        let choice = hints.sheet.as_ref();
        match bytes {
            [b'P', b'K', 3, 4, ..] if hints.encoding.is_some() => {
                Err(Fault::new("a workbook states its own encoding")
                    .help("leave out `encoding:`, which is for `.csv` and `.tsv`"))
            }
            [b'P', b'K', 3, 4, ..] => workbook::read(bytes, choice, budget),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                Err(Fault::new("the file is an old `.xls` workbook, or is protected by a password")
                    .help("save it as `.xlsx` or `.csv`, without a password"))
            }
            [] => Err(Fault::new("the file is empty")),
            _ if format == Format::Workbook => {
                Err(Fault::new("the file is not a workbook, despite its name")
                    .help("if it is text, rename it to `.csv`; otherwise save it again as `.xlsx`"))
            }
            _ if choice.is_some() => Err(Fault::new("a text file has no sheets to choose from")
                .help("leave out `sheet:`, which is for `.xlsx` and `.ods`")),
            _ => delimited::read(encoding::decode(bytes, hints.encoding)?, format, budget),
        }
    }

    /// Makes a sheet of a table that a program holds.
    pub fn of_data(rows: Vec<Vec<Datum>>) -> Self {
        let cell = |row: usize, (column, datum): (usize, Datum)| {
            let (text, kind) = match datum {
                Datum::Blank => return None,
                Datum::Number(number) => (numbers::shown(&number), CellKind::Number(number)),
                Datum::Text(text) if words::is_changed_by_spreadsheets(&text) => {
                    (text, CellKind::Literal)
                }
                Datum::Text(text) => (text, CellKind::Typed),
                Datum::Pair(pair) => (payoffs::written(&pair), CellKind::Typed),
            };
            Some(Cell { row, column, text, kind, range: 0..0 })
        };
        let rows = rows.into_iter().enumerate().map(|(row, data)| {
            let cells = data.into_iter().enumerate().filter_map(|datum| cell(row, datum));
            Row::new(cells.collect(), None)
        });
        Self { origin: Origin::Program, rows: rows.filter(|row| !row.cells.is_empty()).collect() }
    }

    /// Visits the rows from the place `first` on, even those that there was no room to keep.
    fn each_row(
        &self,
        first: usize,
        budget: &Budget,
        mut visit: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        for row in &self.rows[first..] {
            budget.check()?;
            visit(row)?;
        }
        if let Origin::Text { text, separator, overflow: Some(cursor) } = &self.origin {
            let mut lines = delimited::Lines::new(text, *separator, *cursor);
            while let Some(row) = lines.next_row(budget)? {
                visit(&row)?;
            }
        }
        Ok(())
    }

    /// Fails unless every row was kept.
    fn check_whole(&self) -> Result<()> {
        match self.origin {
            Origin::Text { overflow: Some(_), .. } => Err(Fault::too_many_cells(MAX_CELLS)),
            _ => Ok(()),
        }
    }

    fn first_cell(&self) -> Result<&Cell> {
        self.rows.first().map(|row| &row.cells[0]).ok_or_else(|| Fault::new("every cell is empty"))
    }

    /// A line that is longer than the header has a separator too many, which moves its cells.
    fn check_length(&self, row: &Row, header: &Row) -> Result<()> {
        let Some(fields) = header.fields else { return Ok(()) };
        let is_side_note =
            |cell: &&Cell| cell.column > fields && cell.text.starts_with(char::is_alphabetic);
        let Some(extra) = row.right_of(fields - 1).iter().find(|cell| !is_side_note(cell)) else {
            return Ok(());
        };
        Err(self.fault("this row has more cells than the header", extra).help(
            "put quotes around a name or a number that holds the separator; and give the header a \
             cell, even an empty one, above the rows' names",
        ))
    }

    fn check_computed(&self, cell: &Cell) -> Result<()> {
        match cell.kind {
            CellKind::Error => Err(self
                .fault(format!("the cell holds the error {cell}"), cell)
                .help("correct its formula, or clear it")),
            CellKind::Uncomputed => Err(self
                .fault("the cell holds a formula that was saved without its result", cell)
                .help("open the file in a spreadsheet program, and save it again")),
            _ => Ok(()),
        }
    }

    /// `noun` is "row" or "column".
    fn repeated(&self, noun: &str, again: &Cell, first: &Cell) -> Fault {
        let message = format!("there are two {noun}s named {again}");
        self.fault_among(message, &[(again, "the second"), (first, "the first")])
    }
}
