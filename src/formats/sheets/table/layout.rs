//! Decides where a table is on its sheet, and what its first row is. Titles above it, notes below
//! or beside it and rows of totals are left out.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Options, Shape, pair, totals};
use crate::formats::sheets::numbers::Notation;
use crate::formats::sheets::{Cell, CellKind, Datum, Fault, Result, Row, Sheet, blocks, words};
use crate::math::Budget;

/// A lone number heads a column only if it is a year, or starts a count.
const LONE_HEADINGS: [std::ops::RangeInclusive<i64>; 2] = [0..=1, 1900..=2100];
/// People write these in a column of numbers, so they do not make a row a header.
const UNKNOWNS: &str = "tbd tba unknown none null missing x";

pub struct Layout<'a> {
    pub header: Option<&'a Row>,
    pub columns: Vec<usize>,
    pub body: &'a [Row],
    /// Whether the first column names the rows.
    pub is_keyed: bool,
    /// Whether there is nothing but numbers, with no header.
    pub is_matrix: bool,
    pub doubt: Option<Fault>,
}

impl<'a> Layout<'a> {
    pub fn find(sheet: &'a Sheet, options: Options, budget: &Budget) -> Result<Self> {
        sheet.first_cell()?;
        let rows = below_captions(&sheet.rows);
        let rows = &rows[top_place(rows, options)..];
        let (top, below) = rows.split_first().expect("a row is found");
        let corner = column_left_of(top, below);
        let mut columns = Vec::from_iter(corner.into_iter().chain(top.columns()));
        let body = without_notes(below, columns.len());
        let contents = if corner.is_some() { Contents::Headings } else { Contents::of(top, body) };
        let (has_header, doubt) = match options.header {
            Some(has_header) => (has_header, None),
            None => contents.weigh(sheet, top),
        };
        let is_matrix = !has_header && contents == Contents::Numbers;
        let is_keyed = options.shape == Shape::Keyed && !is_matrix;
        let mut body = if has_header { body } else { &rows[..=body.len()] };
        if !has_header {
            let usual = usual_columns(body);
            columns = columns.into_iter().merge(usual).dedup().collect();
        }
        if is_keyed && columns.len() == 1 {
            return Err(sheet
                .fault("the table has only one column", &top.cells[0])
                .help("divide cells by commas, semicolons or tabs, or read it with `rows: true`"));
        }
        check_one_table(sheet, top, body)?;
        body = totals::without_totals(sheet, body, &columns, budget)?;
        if let [units, rest @ ..] = body
            && is_keyed
            && units.at(columns[0]).is_none()
            && !has_number(units)
            && rest.iter().any(has_number)
        {
            body = rest;
        }
        Ok(Self { header: has_header.then_some(top), columns, body, is_keyed, is_matrix, doubt })
    }
}

/// What a table's first row holds, beside the rows below it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// Every row has only numbers.
    Numbers,
    /// The first row has a name and then numbers, as most others do.
    NameAndNumbers,
    Headings,
}

impl Contents {
    fn of(top: &Row, below: &[Row]) -> Self {
        let are_values = |cells: &[Cell]| {
            cells.iter().all(|cell| {
                is_value(cell) || cell.kind == CellKind::Typed && words::is_placeholder(&cell.text)
            })
        };
        let is_alike = |row: &&Row| are_values(&row.cells[1..]);
        if !top.cells.iter().any(is_value) || !is_alike(&top) {
            Self::Headings
        } else if is_value(&top.cells[0]) && below.iter().all(|row| are_values(&row.cells)) {
            Self::Numbers
        } else if top.cells.len() > 1 && 2 * below.iter().filter(is_alike).count() >= below.len() {
            Self::NameAndNumbers
        } else {
            Self::Headings
        }
    }

    /// Says whether the first row is a header, with a doubt if it could as well be data.
    fn weigh(self, sheet: &Sheet, top: &Row) -> (bool, Option<Fault>) {
        let is_doubtful = match self {
            Self::Numbers if !are_counting(&top.cells) => return (false, None),
            Self::Numbers => true,
            Self::NameAndNumbers => !are_counting(&top.cells[1..]),
            Self::Headings => false,
        };
        let doubt = is_doubtful.then(|| {
            let message = "this row is read as the header, but it looks like the rows below it";
            sheet.fault(message, &top.cells[0]).help(
                "give `load` the argument `header: true` if it names the columns, or `header: \
                 false` if it is data",
            )
        });
        (true, doubt)
    }
}

/// Whether the cells are whole and rising, as levels, years and the numbers of columns are.
fn are_counting(cells: &[Cell]) -> bool {
    let whole = |cell: &Cell| match cell.datum(Notation::Unknown)? {
        Datum::Number(number) => number.as_i64(),
        _ => None,
    };
    match cells.iter().map(whole).collect::<Option<Vec<_>>>().as_deref() {
        Some([lone]) => LONE_HEADINGS.iter().any(|range| range.contains(lone)),
        Some(numbers) => numbers.is_sorted_by(|left, right| left < right),
        None => false,
    }
}

pub fn is_number(cell: &Cell) -> bool {
    match cell.kind {
        CellKind::Typed => Notation::Unknown.number(&cell.text) != Ok(None),
        _ => cell.kind.number().is_some(),
    }
}

fn is_value(cell: &Cell) -> bool {
    is_number(cell) || pair(cell).is_some()
}

fn has_number(row: &Row) -> bool {
    row.cells.iter().any(is_number)
}

fn is_word(cell: &Cell) -> bool {
    matches!(cell.kind, CellKind::Typed | CellKind::Literal)
        && !is_value(cell)
        && !words::is_placeholder(&cell.text)
        && !words::is_among(&cell.text.to_lowercase(), UNKNOWNS)
}

/// The columns that at least half of the rows fill.
fn usual_columns<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    let mut total = 0;
    for row in rows {
        row.columns().for_each(|column| *counts.entry(column).or_insert(0) += 1);
        total += 1;
    }
    counts.into_iter().filter(|(_, count)| 2 * count >= total).map(|(column, _)| column).collect()
}

/// Leaves out lines such as `Patch:,1.2`, if a header follows them.
fn below_captions(rows: &[Row]) -> &[Row] {
    let is_caption = |cell: &Cell| cell.kind == CellKind::Typed && words::is_caption(&cell.text);
    // In `Name:,Role:` the colons belong to the headings.
    let is_title = |row: &&Row| match &row.cells[..] {
        [first, second, ..] => is_caption(first) && !is_caption(second),
        _ => true,
    };
    let (titles, rest) = rows.split_at(rows.iter().take_while(is_title).count());
    let width = rest.first().map_or(0, |header| header.cells.len());
    let are_narrower = titles.iter().all(|title| title.cells.len() < width);
    let has_captions = titles.iter().any(|title| is_caption(&title.cells[0]));
    // A header that is no wider than the titles must prove itself, by words above numbers.
    let is_evident = |header: &Row, next: &Row| {
        header.cells.iter().all(is_word)
            && has_number(next)
            && titles.iter().all(|title| title.cells.len() <= width)
    };
    match rest {
        [header, next, ..] if has_captions && (are_narrower || is_evident(header, next)) => rest,
        _ => rows,
    }
}

/// The first row that reaches over most of the table, unless a better header comes before the
/// numbers do.
fn top_place(rows: &[Row], options: Options) -> usize {
    let usual = usual_columns(rows.iter().filter(|row| row.cells.len() > 1));
    let Some((_, needed)) = usual.split_first().filter(|(_, needed)| !needed.is_empty()) else {
        return 0;
    };
    let reach =
        |row: &Row| row.columns().filter(|column| needed.binary_search(column).is_ok()).count();
    let is_full = |row: &Row| reach(row) == needed.len();
    let mut top = rows.iter().position(|row| 2 * reach(row) > needed.len()).unwrap_or(0);
    if options.header == Some(false) {
        return top;
    }
    for place in top + 1..rows.len() - 1 {
        let row = &rows[place];
        if !is_full(row) {
            continue;
        }
        if row.cells.iter().any(is_value) {
            break;
        }
        let follows_gap = rows[place - 1].index() + 1 < row.index();
        if rows[place + 1].cells.iter().any(is_value) && (follows_gap || !is_full(&rows[top])) {
            top = place;
        }
    }
    top
}

/// The column of the rows' names, where the header has no cell above it.
fn column_left_of(header: &Row, below: &[Row]) -> Option<usize> {
    let usual = usual_columns(blocks(below).next()?);
    usual.into_iter().rfind(|&column| column < header.cells[0].column)
}

fn without_notes(rows: &[Row], width: usize) -> &[Row] {
    let has_numbers = rows.iter().any(has_number);
    let is_note = |row: &Row| match row.cells.len() {
        filled if filled >= width => false,
        1 => true,
        _ => has_numbers && !has_number(row),
    };
    let notes = blocks(rows).rev().take_while(|block| block.iter().all(is_note));
    let count = rows.len() - notes.map(<[Row]>::len).sum::<usize>();
    &rows[..count.max(blocks(rows).next().map_or(0, <[Row]>::len))]
}

/// Rows below a blank one continue the table, unless they start with a header of their own: a copy
/// of the first, or words with numbers below them.
fn check_one_table(sheet: &Sheet, top: &Row, body: &[Row]) -> Result<()> {
    for block in blocks(body).skip(1) {
        let mut rows = block.iter().skip_while(|title| title.cells.len() == 1);
        let (Some(header), Some(next)) = (rows.next(), rows.next()) else { continue };
        let heads_number = |cell: &Cell| next.at(cell.column).is_some_and(is_value);
        let is_copy =
            header.cells.iter().map(|cell| &cell.text).eq(top.cells.iter().map(|cell| &cell.text));
        let is_new = header.cells.iter().all(is_word) && header.cells[1..].iter().any(heads_number);
        if is_new || is_copy && header.cells.iter().any(is_word) {
            let cells = [(&header.cells[0], "the second header"), (&top.cells[0], "the first")];
            return Err(sheet.fault_among("a second table starts here", &cells).help(
                "give each table a file or a sheet of its own; if these rows continue the first \
                 table, delete their header",
            ));
        }
    }
    Ok(())
}
