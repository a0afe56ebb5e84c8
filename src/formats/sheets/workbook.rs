//! What `.xlsx` and `.ods` share: the archive, the limits, and the choice of a sheet.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use itertools::Itertools;
use zip::ZipArchive;

use super::fault::quoted;
use super::merges::{self, Area};
use super::{
    Cause, Cell, CellKind, Fault, MAX_CELLS, Origin, Result, Row, Sheet, numbers, ods, words, xlsx,
};
use crate::diagnostic::wording::{abridged, clipped};
use crate::math::{Budget, Rational};

/// This guards against a zip bomb. It bounds the archive's parts together, and again the text of
/// its cells, which can repeat.
pub const MAX_UNPACKED_BYTES: usize = 100 << 20;
/// A tag of a few bytes can take many more in memory, and one for a style takes hundreds.
const MAX_TAGS: usize = 10_000_000;
const STYLE_WEIGHT: usize = 20;
const LONGEST_REASON: usize = 200;
const MAX_ROWS: usize = 1 << 20;
const MAX_COLUMNS: usize = 1 << 14;

pub enum Choice {
    Name(String),
    /// Sheets are numbered from 1.
    Number(usize),
}

/// Collects the cells of a workbook's sheets, within the limits.
pub struct Collector<'a> {
    choice: Option<&'a Choice>,
    pub budget: &'a Budget,
    sheets: Vec<(String, Vec<Cell>)>,
    /// Each merged area comes with the place of its sheet.
    merged: Vec<(usize, Area)>,
    cells: usize,
    bytes: usize,
}

pub fn damaged(reason: impl Display) -> Fault {
    let reason = clipped(&reason.to_string(), LONGEST_REASON);
    Fault::new(format!("the workbook is damaged, or is not `.xlsx` or `.ods`: {reason}"))
        .help("open it in a spreadsheet program, and save it again")
}

pub fn too_large() -> Fault {
    Fault::new(format!("the workbook unpacks to more than {} MB", MAX_UNPACKED_BYTES >> 20))
        .because(Cause::TooLarge)
        .help("save the one sheet that is needed in a file of its own")
}

pub fn read(bytes: &[u8], choice: Option<&Choice>, budget: &Budget) -> Result<Sheet> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_unpacked_size(&mut archive, budget)?;
    let mut collector =
        Collector { choice, budget, sheets: Vec::new(), merged: Vec::new(), cells: 0, bytes: 0 };
    let mut part = |name| archive.by_name(name).ok().map(io::read_to_string).transpose();
    match part("content.xml").map_err(damaged)? {
        Some(contents) => ods::read(&contents, &mut collector)?,
        None => {
            let settings = part("xl/workbook.xml").ok().flatten().unwrap_or_default();
            xlsx::read(bytes, &settings, &mut collector)?;
        }
    }
    collector.chosen()
}

/// Unpacks everything once, since the sizes that an archive declares may be false.
fn check_unpacked_size(archive: &mut ZipArchive<Cursor<&[u8]>>, budget: &Budget) -> Result<()> {
    let mut bytes = 0;
    let mut tags = 0;
    let mut buffer = vec![0; 1 << 16];
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let weight = if name.contains("styles") { STYLE_WEIGHT } else { 1 };
        while let length @ 1.. = part.read(&mut buffer).map_err(damaged)? {
            budget.check()?;
            bytes += length;
            tags += weight * buffer[..length].iter().filter(|&&byte| byte == b'<').count();
            if bytes > MAX_UNPACKED_BYTES {
                return Err(too_large());
            }
            if tags > MAX_TAGS {
                return Err(Fault {
                    message: "the workbook has too many cells or styles".into(),
                    ..too_large()
                });
            }
        }
    }
    Ok(())
}

pub fn number(float: f64, is_percentage: bool) -> (String, CellKind) {
    match numbers::of_float(float) {
        Some(share) if is_percentage => (
            format!("{}%", numbers::shown(&(&share * Rational::whole(100)))),
            CellKind::Share(share),
        ),
        Some(number) => (numbers::shown(&number), CellKind::Number(number)),
        None => ("#NUM!".into(), CellKind::Error),
    }
}

pub fn uncomputed() -> (String, CellKind) {
    ("=…".into(), CellKind::Uncomputed)
}

/// The apostrophes of a saved CSV file are still there once it has become a workbook.
pub fn text(contents: &str) -> (String, CellKind) {
    match words::unguarded(contents) {
        Some(text) => (text.into(), CellKind::Literal),
        None => (words::trimmed(contents).into(), CellKind::Typed),
    }
}

impl Choice {
    fn fits(&self, place: usize, name: &str) -> bool {
        match self {
            Self::Name(wanted) => words::folded(wanted) == words::folded(name),
            Self::Number(number) => *number == place + 1,
        }
    }
}

impl Collector<'_> {
    /// Starts a sheet, and says whether its cells are needed.
    pub fn begin(&mut self, name: &str) -> bool {
        self.sheets.push((name.into(), Vec::new()));
        self.choice.is_none_or(|choice| choice.fits(self.sheets.len() - 1, name))
    }

    pub fn add(
        &mut self,
        row: usize,
        column: usize,
        (text, kind): (String, CellKind),
    ) -> Result<()> {
        self.budget.check()?;
        if text.is_empty() && kind == CellKind::Typed {
            return Ok(());
        }
        // A float such as 1e300 is short to write and long to hold.
        let digits = kind.number().map_or(0, |number| number.bits() / 8);
        self.cells += 1;
        self.bytes += text.len() + digits;
        if self.cells > MAX_CELLS {
            return Err(Fault::too_many_cells(MAX_CELLS));
        }
        if !self.has_room(0) {
            return Err(too_large());
        }
        match self.sheets.last_mut() {
            Some((_, cells)) if row < MAX_ROWS && column < MAX_COLUMNS => {
                cells.push(Cell { row, column, text, kind, range: 0..0 });
                Ok(())
            }
            _ => Err(damaged("a cell lies outside its sheet")),
        }
    }

    pub fn merge(&mut self, area: Area) {
        self.merged.push((self.sheets.len().saturating_sub(1), area));
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        self.bytes.saturating_add(bytes) <= MAX_UNPACKED_BYTES
    }

    fn chosen(mut self) -> Result<Sheet> {
        let places = 0..self.sheets.len();
        let mut fitting = Vec::from_iter(places.clone().filter(|&place| match self.choice {
            Some(choice) => choice.fits(place, &self.sheets[place].0),
            None => !self.sheets[place].1.is_empty(),
        }));
        let is_likely = |place: &usize| match (self.choice, &self.sheets[*place]) {
            (Some(Choice::Name(wanted)), (name, _)) => wanted == name,
            (_, (_, cells)) => !is_prose(cells),
        };
        if fitting.iter().any(is_likely) {
            fitting.retain(is_likely);
        }
        let fault = match (&fitting[..], self.choice) {
            ([place], _) => {
                let (name, cells) = self.sheets.swap_remove(*place);
                let mut rows = in_rows(cells);
                let merged = self.merged.iter().filter(|(sheet, _)| sheet == place);
                merges::spread(&mut rows, merged.map(|(_, area)| area), self.budget)?;
                return Ok(Sheet { origin: Origin::Workbook { name }, rows });
            }
            ([], None) => return Err(Fault::new("every cell is empty")),
            ([], Some(choice)) => Fault::new(match choice {
                Choice::Name(name) => format!("the workbook has no sheet {}", quoted(name)),
                Choice::Number(number) => format!("the workbook has no sheet {number}"),
            })
            .help(format!(
                "its sheets, counted from 1, are {}",
                self.names(&Vec::from_iter(places))
            )),
            ([first, ..], _) => {
                Fault::new(format!("the workbook has several sheets: {}", self.names(&fitting)))
                    .help(format!("say which to read, as in `sheet: {:?}`", self.sheets[*first].0))
            }
        };
        Err(fault.because(Cause::Choice))
    }

    fn names(&self, places: &[usize]) -> String {
        const SHOWN: usize = 12;
        abridged(places.iter().map(|&place| quoted(&self.sheets[place].0)), SHOWN)
    }
}

/// One column of text is a page of notes, and cannot be the table that is meant.
fn is_prose(cells: &[Cell]) -> bool {
    cells.iter().all(|cell| cell.column == cells[0].column && cell.kind == CellKind::Typed)
}

/// A place that is given twice keeps the cell that was added last.
fn in_rows(mut cells: Vec<Cell>) -> Vec<Row> {
    cells.reverse();
    cells.sort_by_key(Cell::place);
    cells.dedup_by_key(|cell| cell.place());
    let lengths =
        cells.chunk_by(|left, right| left.row == right.row).map(<[Cell]>::len).collect_vec();
    let mut cells = cells.into_iter();
    let row = |length| Row::new(cells.by_ref().take(length).collect(), None);
    lengths.into_iter().map(row).collect()
}
