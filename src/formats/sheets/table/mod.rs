//! A sheet as a table: a header, and a row for each thing.
//!
//! `layout` finds where the table is and whether it has a header. Then the cells of its body settle
//! how numbers are written and whether they are pairs, and each is read.

mod layout;
mod totals;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::numbers::Notation;
use super::{Cell, CellKind, Datum, Fault, MAX_CELLS, Origin, Result, Row, Sheet, payoffs};
use crate::math::{Budget, Rational};
use layout::{Layout, is_number};

/// Blank cells count too, since the table holds them.
const MAX_AREA: usize = 2 * MAX_CELLS;
/// What the first column is called where the header leaves it blank.
const CORNER: &str = "name";

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub shape: Shape,
    /// Whether the first row is a header. Without this, the sheet's cells decide.
    pub header: Option<bool>,
    /// Whether a cell such as `3,2` is a pair. Without this, the sheet's cells decide.
    pub pairs: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// The first column gives each row a name of its own.
    #[default]
    Keyed,
    List,
}

#[derive(Debug, PartialEq, Eq)]
pub struct DataTable {
    /// A matrix of numbers has no header, and no names for its rows.
    pub header: Option<Vec<Datum>>,
    /// The rows are all of one length, which is the header's.
    pub rows: Vec<Vec<Datum>>,
}

/// Gives the table, and the doubts that its reading leaves.
pub fn read(sheet: &Sheet, options: Options, budget: &Budget) -> Result<(DataTable, Vec<Fault>)> {
    sheet.check_whole()?;
    let layout = Layout::find(sheet, options, budget)?;
    if layout.body.len().saturating_mul(layout.columns.len()) > MAX_AREA {
        return Err(Fault::too_many_cells(MAX_AREA));
    }
    let (has_pairs, pair_doubt) = match options.pairs {
        Some(has_pairs) => (has_pairs, None),
        None => find_pairs(sheet, &layout),
    };
    let cells = layout.body.iter().flat_map(|row| &row.cells);
    let notation = Notation::of(sheet, cells.filter(|cell| !has_pairs || pair(cell).is_none()));
    let reader = Reader { sheet, layout: &layout, notation, has_pairs };
    let table = DataTable { header: reader.header()?, rows: reader.rows(budget)? };
    Ok((table, layout.doubt.into_iter().chain(pair_doubt).collect()))
}

fn pair(cell: &Cell) -> Option<[Rational; 2]> {
    matches!(cell.kind, CellKind::Typed | CellKind::Literal).then(|| payoffs::pair(&cell.text))?
}

/// Cells are pairs if all of them could be, and they cannot all be decimals. Cells that all have
/// brackets or spaces stay texts, which stand for pairs wherever a game is needed.
fn find_pairs(sheet: &Sheet, layout: &Layout) -> (bool, Option<Fault>) {
    let has_names =
        layout.body.iter().any(|row| row.at(layout.columns[0]).and_then(pair).is_none());
    let columns = &layout.columns[usize::from(layout.is_keyed || has_names)..];
    let cells =
        || layout.body.iter().flat_map(|row| columns.iter().filter_map(|&column| row.at(column)));
    if !cells().all(|cell| cell.kind == CellKind::Typed && pair(cell).is_some()) {
        return (false, None);
    }
    let Some(first) = cells().find(|cell| payoffs::is_tight(&cell.text)) else {
        return (false, None);
    };
    if !cells().all(is_number) {
        return (true, None);
    }
    let has_decimal_commas = matches!(sheet.origin, Origin::Text { separator: b';', .. });
    let message = format!(
        "{first} is read as the number {}, but every cell could be a pair of payoffs",
        first.text.replace(',', ".")
    );
    let doubt = (!has_decimal_commas).then(|| {
        let help =
            "give `load` the argument `pairs: true` for pairs, or `pairs: false` for decimals";
        sheet.fault(message, first).help(help)
    });
    (false, doubt)
}

struct Reader<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout<'a>,
    notation: Notation,
    has_pairs: bool,
}

impl Reader<'_> {
    fn header(&self) -> Result<Option<Vec<Datum>>> {
        let Layout { header, columns, is_keyed, is_matrix, .. } = self.layout;
        let Some(header) = header else {
            let numbers = (usize::from(!is_keyed)..).take(columns.len());
            let titles = numbers.map(|number| Datum::Number(number.into()));
            return Ok((!is_matrix).then(|| titles.collect()));
        };
        let corner = (columns.len() > header.cells.len()).then(|| Datum::Text(CORNER.into()));
        let titles: Vec<Datum> = header.cells.iter().map(|cell| self.datum(cell)).try_collect()?;
        let named = titles.iter().zip(&header.cells);
        let help = if header.cells.iter().any(is_number) {
            "if this row is data, give `load` the argument `header: false`"
        } else {
            "give each column a name of its own"
        };
        let named = named.skip(usize::from(*is_keyed && corner.is_none()));
        self.check_distinct(named, "column").map_err(|fault| fault.help(help))?;
        match titles.iter().position(|title| Some(title) == corner.as_ref()) {
            Some(place) if !is_keyed => Err(self
                .sheet
                .fault("the first column has no name", &header.cells[place])
                .help("name it")),
            _ => Ok(Some(corner.into_iter().chain(titles).collect())),
        }
    }

    fn rows(&self, budget: &Budget) -> Result<Vec<Vec<Datum>>> {
        let Layout { header, body, is_keyed, .. } = self.layout;
        let mut rows = Vec::with_capacity(body.len());
        for row in *body {
            budget.check()?;
            self.sheet.check_length(row, header.unwrap_or(&body[0]))?;
            rows.push(self.row(row)?);
        }
        if *is_keyed {
            rows.iter_mut().zip(self.keys()?).for_each(|(row, key)| row[0] = key);
        }
        Ok(rows)
    }

    /// A cell that is merged from above the body is part of the header.
    fn cell<'r>(&self, row: &'r Row, column: usize) -> Option<&'r Cell> {
        row.holding(column).filter(|cell| cell.row >= self.layout.body[0].index())
    }

    fn row(&self, row: &Row) -> Result<Vec<Datum>> {
        let columns = &self.layout.columns;
        let is_stray = |cell: &&Cell| match columns.binary_search(&cell.column) {
            Ok(_) => false,
            Err(0) => is_number(cell),
            Err(_) => cell.column <= columns[columns.len() - 1] + 1 || is_number(cell),
        };
        if let Some(cell) = row.cells.iter().find(is_stray) {
            return Err(self
                .sheet
                .fault(format!("{cell} is in a column that has no name"), cell)
                .help("name the column in the header, or clear the cell"));
        }
        let value = |(place, &column): (usize, &usize)| {
            let is_key = place == 0 && self.layout.is_keyed;
            let Some(cell) = self.cell(row, column).filter(|_| !is_key) else {
                return Ok(Datum::Blank);
            };
            match self.has_pairs.then(|| pair(cell)).flatten() {
                Some(pair) => Ok(Datum::Pair(pair.into())),
                None => self.datum(cell),
            }
        };
        columns.iter().enumerate().map(value).collect()
    }

    fn keys(&self) -> Result<Vec<Datum>> {
        let name = |row| {
            self.cell(row, self.layout.columns[0]).ok_or_else(|| {
                self.sheet
                    .fault("this row has no name in the first column", &row.cells[0])
                    .help("name it, or read a list of rows with `rows: true`")
            })
        };
        let cells: Vec<&Cell> = self.layout.body.iter().map(name).try_collect()?;
        let distinct = |keys: Vec<Datum>| {
            self.check_distinct(keys.iter().zip(cells.iter().copied()), "row")?;
            Ok(keys)
        };
        let mut keys = distinct(cells.iter().map(|cell| self.datum(cell)).try_collect()?);
        // A workbook tells text from numbers, so there `1.1` and `1.10` are two names.
        if keys.is_err() && matches!(self.sheet.origin, Origin::Workbook { .. }) {
            keys = distinct(cells.iter().map(|cell| cell.as_text()).collect());
        }
        let help = if self.layout.header.is_some_and(|header| header.cells.iter().all(is_number)) {
            "if the file holds only data, give `load` the argument `header: false`"
        } else {
            "rename one, or read a list of rows with `rows: true`"
        };
        keys.map_err(|fault: Fault| fault.help(help))
    }

    fn datum(&self, cell: &Cell) -> Result<Datum> {
        self.sheet.check_computed(cell)?;
        cell.datum(self.notation).ok_or_else(|| {
            let [thousands, decimal] = ["", "."].map(|mark| cell.text.replace(['.', ','], mark));
            let message = format!("{cell} could be {thousands} or {decimal}");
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
    ) -> Result<()> {
        let mut seen = FxHashMap::default();
        for (name, cell) in names {
            if let Some(first) = seen.insert(name, cell) {
                return Err(self.sheet.repeated(noun, cell, first));
            }
        }
        Ok(())
    }
}
