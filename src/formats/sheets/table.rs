//! A sheet as a table: a header, and a row for each thing. Titles above it, notes below or beside
//! it and a last row of totals are left out.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::numbers::Notation;
use super::{Cell, CellKind, Datum, Fault, MAX_CELLS, Result, Row, Sheet, words};
use crate::math::Budget;

/// Blank cells count too, since the table holds them.
const MAX_AREA: usize = 2 * MAX_CELLS;
/// What the first column is called where the header leaves it blank.
const CORNER: &str = "name";

#[derive(Debug, PartialEq, Eq)]
pub struct DataTable {
    pub header: Vec<Datum>,
    /// Each row is as long as the header.
    pub rows: Vec<Vec<Datum>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The first column gives each row a name of its own.
    Keyed,
    List,
}

pub fn read(sheet: &Sheet, shape: Shape, budget: &Budget) -> Result<DataTable> {
    let is_keyed = shape == Shape::Keyed;
    sheet.first_cell()?;
    let (header, below) =
        sheet.rows[header_place(&sheet.rows)..].split_first().expect("a row is found");
    let corner = column_left_of(header, below);
    let columns: Vec<usize> =
        corner.into_iter().chain(header.cells.iter().map(|cell| cell.column)).collect();
    if is_keyed && columns.len() == 1 {
        return Err(sheet
            .fault("the table has only one column", &header.cells[0])
            .help("divide cells by commas, semicolons or tabs, or read it with `rows: true`"));
    }
    let body = body(below, &columns, shape);
    if body.len().saturating_mul(columns.len()) > MAX_AREA {
        return Err(Fault::too_many_cells(MAX_AREA));
    }
    let notation = Notation::of(sheet, body.iter().flat_map(|row| &row.cells));
    let reader = Reader { sheet, notation };

    let titles = header.cells.iter().map(|cell| reader.datum(cell)).collect::<Result<Vec<_>>>()?;
    let named = titles.iter().zip(&header.cells).skip(usize::from(is_keyed && corner.is_none()));
    reader.check_distinct(named, "column", "give each column a name of its own")?;
    let corner = corner.map(|_| Datum::Text(CORNER.into()));
    if !is_keyed && let Some(place) = titles.iter().position(|title| Some(title) == corner.as_ref())
    {
        return Err(sheet
            .fault("the first column has no name", &header.cells[place])
            .help("name it"));
    }
    let mut rows = Vec::with_capacity(body.len());
    for row in body {
        budget.check()?;
        sheet.check_length(row, header)?;
        if is_keyed && row.at(columns[0]).is_none() {
            return Err(sheet
                .fault("this row has no name in the first column", &row.cells[0])
                .help("name it, or read a list of rows with `rows: true`"));
        }
        rows.push(reader.row(row, &columns)?);
    }
    if is_keyed {
        let keys =
            rows.iter().zip(body).filter_map(|(data, row)| Some((&data[0], row.at(columns[0])?)));
        reader.check_distinct(
            keys,
            "row",
            "rename one, or read a list of rows with `rows: true`",
        )?;
    }
    Ok(DataTable { header: corner.into_iter().chain(titles).collect(), rows })
}

fn is_number(cell: &Cell) -> bool {
    match cell.kind {
        CellKind::Number(_) | CellKind::Share(_) => true,
        CellKind::Typed => Notation::Unknown.number(&cell.text) != Ok(None),
        _ => false,
    }
}

fn has_number(row: &Row) -> bool {
    row.cells.iter().any(is_number)
}

/// The columns that at least half of the rows fill.
fn usual_columns<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    let mut total = 0;
    for row in rows {
        row.cells.iter().for_each(|cell| *counts.entry(cell.column).or_insert(0) += 1);
        total += 1;
    }
    counts.into_iter().filter(|(_, count)| 2 * count >= total).map(|(column, _)| column).collect()
}

/// The first row that reaches over most of the table, unless a better one comes before the numbers
/// do.
fn header_place(rows: &[Row]) -> usize {
    let usual = usual_columns(rows.iter().filter(|row| row.cells.len() > 1));
    let Some((_, needed)) = usual.split_first().filter(|(_, needed)| !needed.is_empty()) else {
        return 0;
    };
    let reach = |row: &Row| {
        row.cells.iter().filter(|cell| needed.binary_search(&cell.column).is_ok()).count()
    };
    let is_full = |row: &Row| reach(row) == needed.len();
    let mut header = rows.iter().position(|row| 2 * reach(row) > needed.len()).unwrap_or(0);
    for place in header + 1..rows.len() - 1 {
        let row = &rows[place];
        if !is_full(row) {
            continue;
        }
        if has_number(row) {
            break;
        }
        let follows_gap = rows[place - 1].index() + 1 < row.index();
        if has_number(&rows[place + 1]) && (follows_gap || !is_full(&rows[header])) {
            header = place;
        }
    }
    header
}

fn blocks(rows: &[Row]) -> impl DoubleEndedIterator<Item = &[Row]> {
    rows.chunk_by(|above, below| above.index() + 1 == below.index())
}

/// The column of the rows' names, where the header has no cell above it.
fn column_left_of(header: &Row, below: &[Row]) -> Option<usize> {
    let usual = usual_columns(blocks(below).next()?.iter());
    usual.into_iter().rfind(|&column| column < header.cells[0].column)
}

fn body<'a>(below: &'a [Row], columns: &[usize], shape: Shape) -> &'a [Row] {
    let has_numbers = below.iter().any(has_number);
    let is_note = |row: &Row| match row.cells.len() {
        filled if filled >= columns.len() => false,
        1 => true,
        _ => has_numbers && !has_number(row),
    };
    let notes = blocks(below)
        .rev()
        .take_while(|block| block.iter().all(is_note))
        .map(<[Row]>::len)
        .sum::<usize>();
    let mut body =
        &below[..(below.len() - notes).max(blocks(below).next().map_or(0, <[Row]>::len))];
    while let [rest @ .., last] = body
        && !rest.is_empty()
        && has_number(last)
        && last
            .at(columns[0])
            .is_some_and(|name| name.kind == CellKind::Typed && words::is_total(&name.text))
    {
        body = rest;
    }
    match body {
        [units, rest @ ..]
            if shape == Shape::Keyed
                && has_numbers
                && units.at(columns[0]).is_none()
                && !has_number(units) =>
        {
            rest
        }
        _ => body,
    }
}

struct Reader<'a> {
    sheet: &'a Sheet,
    notation: Notation,
}

impl Reader<'_> {
    fn row(&self, row: &Row, columns: &[usize]) -> Result<Vec<Datum>> {
        let mut data = vec![Datum::Blank; columns.len()];
        for cell in &row.cells {
            match columns.binary_search(&cell.column) {
                Ok(place) => data[place] = self.datum(cell)?,
                Err(0) if !is_number(cell) => {}
                Err(_) if cell.column > columns[columns.len() - 1] + 1 && !is_number(cell) => {}
                Err(_) => {
                    return Err(self
                        .sheet
                        .fault(format!("{} is in a column that has no name", cell.quoted()), cell)
                        .help("name the column in the header, or clear the cell"));
                }
            }
        }
        Ok(data)
    }

    fn datum(&self, cell: &Cell) -> Result<Datum> {
        self.sheet.check_computed(cell)?;
        cell.datum(self.notation).ok_or_else(|| {
            let [thousands, decimal] = ["", "."].map(|mark| cell.text.replace(['.', ','], mark));
            let message = format!("{} could be {thousands} or {decimal}", cell.quoted());
            self.sheet.fault(message, cell).help(
                "write thousands without a separator, or a decimal with a fourth place; an \
                 `.xlsx` or `.ods` file with number cells leaves no doubt",
            )
        })
    }

    fn check_distinct<'c>(
        &self,
        names: impl Iterator<Item = (&'c Datum, &'c Cell)>,
        noun: &str,
        help: &str,
    ) -> Result<()> {
        let mut seen = FxHashMap::default();
        for (name, cell) in names {
            if let Some(first) = seen.insert(name, cell) {
                return Err(self.sheet.repeated(noun, cell, first).help(help));
            }
        }
        Ok(())
    }
}
