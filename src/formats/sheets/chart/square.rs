//! The usual layout: the same names across the top and down the side, with anything around them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Layout;
use super::rates::{Reading, is_rate};
use crate::formats::sheets::words::{folded, is_remark, is_total};
use crate::formats::sheets::{Cell, Fault, Kind, Result, Row, Sheet};
use crate::math::{Budget, Rational};

/// The rows that are tried as the header.
const MOST_TITLE_ROWS: usize = 100;
/// A row's name is one of its first cells; a rank or a tier may come before it.
const LEADING_CELLS: usize = 4;

/// Where the header meets the column of names.
pub struct Corner {
    /// A place among the sheet's rows.
    header: usize,
    column: usize,
    pub shared_names: usize,
}

impl Corner {
    /// The row and the column below it that share the most names.
    pub fn find(sheet: &Sheet, budget: &Budget) -> Result<Option<Self>> {
        let mut last_rows: FxHashMap<String, BTreeMap<usize, usize>> = FxHashMap::default();
        for (place, row) in sheet.rows.iter().enumerate() {
            budget.check()?;
            for cell in row.cells.iter().take(LEADING_CELLS) {
                last_rows.entry(folded(&cell.text)).or_default().insert(cell.column, place);
            }
        }
        let (mut best, mut best_counts) = (None, (0, 0));
        for (header, row) in sheet.rows.iter().enumerate().take(MOST_TITLE_ROWS) {
            let (mut seen, mut counts) = (FxHashSet::default(), BTreeMap::<usize, (usize, usize)>::new());
            for cell in &row.cells {
                budget.check()?;
                let Some((name, columns)) = last_rows.get_key_value(&folded(&cell.text)) else { continue };
                let mut below = columns.range(..cell.column).filter(|(_, last)| **last > header).peekable();
                if below.peek().is_none() || !seen.insert(name) {
                    continue;
                }
                let reading = Reading::of(cell);
                for (&column, _) in below.filter(|_| reading != Reading::Filler) {
                    let (words, all) = counts.entry(column).or_default();
                    (*words, *all) = (*words + usize::from(reading == Reading::Text), *all + 1);
                }
            }
            for (column, counts) in counts {
                // Rates recur by chance, so numbers are names only in the top row, and if all of them recur.
                let numbers = || row.right_of(column).iter().filter(|cell| is_rate(cell));
                let are_names = || counts.1 > 1 && numbers().take(counts.1 + 1).count() == counts.1;
                let is_top =
                    || sheet.rows[..header].iter().all(|above| above.right_of(column).len() < counts.1);
                if counts > best_counts && (counts.0 > 0 || are_names() && is_top()) {
                    (best, best_counts) = (Some(Self { header, column, shared_names: counts.1 }), counts);
                }
            }
        }
        Ok(best)
    }
}

/// A row or a column, by the cell that names it.
struct Line<'a> {
    name: &'a Cell,
    key: String,
    /// `None` for a column.
    row: Option<&'a Row>,
}

impl<'a> Line<'a> {
    fn new(name: &'a Cell, row: Option<&'a Row>) -> Self {
        Self { name, key: folded(&name.text), row }
    }

    fn is_total(&self) -> bool {
        self.name.kind == Kind::Typed && is_total(&self.name.text)
    }

    /// Its cells where it crosses `others`.
    fn cells(&self, others: &[Line<'a>]) -> impl Iterator<Item = &'a Cell> {
        others.iter().filter_map(|other| self.crossing(other))
    }

    fn crossing(&self, other: &Line<'a>) -> Option<&'a Cell> {
        match self.row {
            Some(row) => row.at(other.name.column),
            None => other.row?.at(self.name.column),
        }
    }

    fn noun(&self) -> &'static str {
        if self.row.is_some() { "row" } else { "column" }
    }
}

pub fn layout<'a>(sheet: &'a Sheet, corner: &Corner, budget: &Budget) -> Result<Layout<'a>> {
    let header = &sheet.rows[corner.header];
    let mut columns: Vec<Line> =
        header.right_of(corner.column).iter().map(|name| Line::new(name, None)).collect();
    let below = sheet.rows[corner.header + 1..].iter();
    let mut rows: Vec<Line> =
        below.filter_map(|row| Some(Line::new(row.at(corner.column)?, Some(row)))).collect();
    // Totals stand at the edges, and may have both a row and a column.
    columns.truncate(columns.iter().rposition(|column| !column.is_total()).map_or(0, |last| last + 1));
    columns.drain(..columns.iter().take_while(|column| column.is_total()).count());

    let keys = |lines: &[Line]| lines.iter().map(|line| line.key.clone()).collect::<FxHashSet<_>>();
    let (row_keys, column_keys) = (keys(&rows), keys(&columns));
    let lone_rows: Vec<Line> = rows.extract_if(.., |row| !column_keys.contains(&row.key)).collect();
    let lone_columns: Vec<Line> = columns.extract_if(.., |column| !row_keys.contains(&column.key)).collect();
    rows.iter().filter_map(|line| line.row).try_for_each(|row| sheet.check_length(row, header))?;
    let rows = distinct(sheet, rows, &columns, budget)?;
    let columns = distinct(sheet, columns, &rows, budget)?;

    let lone_row = first_pick(&lone_rows, &columns, &rows, budget)?;
    let lone_column = first_pick(&lone_columns, &rows, &columns, budget)?;
    match (lone_row, lone_column) {
        (Some(line), other) | (other @ None, Some(line)) => return Err(unmatched(sheet, line, other)),
        (None, None) if rows.is_empty() => {
            return Err(sheet.fault("the chart has only totals", &header.cells[0]));
        }
        (None, None) => {}
    }
    let picks: FxHashMap<&str, usize> = rows.iter().map(|row| row.key.as_str()).zip(0..).collect();
    let opponents: FxHashMap<usize, usize> =
        columns.iter().map(|column| (column.name.column, picks[column.key.as_str()])).collect();
    let mut cells = Vec::new();
    for (pick, row) in rows.iter().filter_map(|line| line.row).enumerate() {
        cells.extend(row.cells.iter().filter_map(|cell| Some(([pick, *opponents.get(&cell.column)?], cell))));
    }
    Ok(Layout { picks: rows.iter().map(|row| row.name).collect(), cells })
}

/// A later line of the same name that holds no rates is a note about that pick.
fn distinct<'a>(
    sheet: &Sheet,
    lines: Vec<Line<'a>>,
    across: &[Line<'a>],
    budget: &Budget,
) -> Result<Vec<Line<'a>>> {
    let (mut kept, mut firsts) = (Vec::new(), FxHashMap::default());
    for line in lines {
        budget.check()?;
        match firsts.get(&line.key) {
            None => {
                firsts.insert(line.key.clone(), line.name);
                kept.push(line);
            }
            Some(first) if line.cells(across).any(is_rate) => {
                return Err(sheet
                    .repeated(line.noun(), line.name, first)
                    .help("rename one of them; case and spaces do not tell names apart, and a sheet holds one chart"));
            }
            Some(_) => {}
        }
    }
    Ok(kept)
}

/// The first of the `lone` lines that seems to be a pick, and neither a note nor a total.
/// They cross the picks `across`, and lie beside the picks `along`.
fn first_pick<'l, 'a>(
    lone: &'l [Line<'a>],
    across: &[Line<'a>],
    along: &[Line<'a>],
    budget: &Budget,
) -> Result<Option<&'l Line<'a>>> {
    let last_row = along.last().map_or(0, |last| last.name.row);
    let mut totals = None;
    for line in lone.iter().filter(|line| !is_remark(&line.name.text)) {
        budget.check()?;
        let rates = line.cells(across).filter(|cell| is_rate(cell)).count();
        let is_note = match line.row {
            // As in "Patch, 1.4".
            Some(_) if line.name.row > last_row + 1 => rates < 2 || 2 * rates < across.len(),
            Some(_) => rates == 0,
            None => 2 * rates < line.cells(across).count(),
        };
        if !is_note && !sums_up(line, across, totals.get_or_insert_with(|| line_totals(across, along))) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

fn number(cell: &Cell) -> Option<Rational> {
    if let Reading::Rate(rate) = Reading::of(cell) { Some(rate.number().clone()) } else { None }
}

/// For each of `lines`, what a total might be: the sum or the mean, with or without the mirror match.
/// They only tell a total from a pick, so floats will do.
fn line_totals<'a>(lines: &[Line<'a>], across: &[Line<'a>]) -> Vec<[f64; 4]> {
    let totals = |line: &Line<'a>| {
        let sum_and_mean = |has_mirror: bool| {
            let others = across.iter().filter(|other| has_mirror || other.key != line.key);
            let numbers: Vec<f64> =
                others.filter_map(|other| Some(number(line.crossing(other)?)?.to_f64())).collect();
            let sum: f64 = numbers.iter().sum();
            (sum, sum / numbers.len() as f64)
        };
        let (with, without) = (sum_and_mean(true), sum_and_mean(false));
        [with.0, with.1, without.0, without.1]
    };
    lines.iter().map(totals).collect()
}

/// Whether the line holds one kind of total, as a spreadsheet would round it, for each of `across`.
fn sums_up<'a>(line: &Line<'a>, across: &[Line<'a>], totals: &[[f64; 4]]) -> bool {
    let holds = |kind: usize, (other, totals): (&Line<'a>, &[f64; 4])| {
        let written = line.crossing(other).and_then(number);
        written.is_some_and(|written| (written.to_f64() - totals[kind]).abs() <= totals[kind] / 80.0)
    };
    // A pick that is even with all the others is also their mean, in a chart that is even throughout.
    let varies = |kind: usize| totals.iter().any(|other| other[kind] != totals[0][kind]);
    (0..4).any(|kind| {
        (kind % 2 == 0 || varies(kind)) && across.iter().zip(totals).all(|pair| holds(kind, pair))
    })
}

fn unmatched(sheet: &Sheet, line: &Line, other: Option<&Line>) -> Fault {
    let lacking = if line.row.is_some() { "column" } else { "row" };
    let message = format!("{} has a {} but no {lacking}", line.name.quoted(), line.noun());
    match other {
        Some(other) => sheet
            .fault_among(
                format!("{message}, and {} has a column but no row", other.name.quoted()),
                &[(line.name, "only a row"), (other.name, "only a column")],
            )
            .help("if they are one pick, spell them alike; otherwise give each a row and a column, even a blank one"),
        None => sheet.fault(message, line.name).help(format!(
            "add its {lacking}, even a blank one; if it is not a pick, delete it or call it `Total` or `Notes`"
        )),
    }
}
