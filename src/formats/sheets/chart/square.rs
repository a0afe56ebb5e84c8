//! The usual layout: the same names across the top and down the side, with anything around them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::corner::Corner;
use super::entries::Cells;
use super::lines::{Line, Totals};
use super::rates::is_rate;
use crate::formats::sheets::words::is_remark;
use crate::formats::sheets::{CellKind, Fault, Result, Sheet};
use crate::math::Budget;

pub fn cells<'a>(sheet: &'a Sheet, corner: Corner, budget: &Budget) -> Result<Cells<'a>> {
    let header = &sheet.rows[corner.header];
    let mut columns: Vec<Line> =
        corner.names.beside(header).iter().map(|name| Line::new(name, None)).collect();
    let below = sheet.rows[corner.header + 1..].iter();
    let mut rows: Vec<Line> =
        below.filter_map(|row| Some(Line::new(row.at(corner.names.column)?, Some(row)))).collect();
    for (column, row) in columns.iter_mut().zip(&rows).take(corner.abbreviated) {
        column.key.clone_from(&row.key);
    }
    let totals = edge_totals(&mut columns, &rows);

    let keys = |lines: &[Line]| lines.iter().map(|line| line.key.clone()).collect::<FxHashSet<_>>();
    let row_keys = keys(&rows);
    let column_keys = keys(&columns);
    let lone_rows: Vec<Line> = rows.extract_if(.., |row| !column_keys.contains(&row.key)).collect();
    let lone_columns: Vec<Line> =
        columns.extract_if(.., |column| !row_keys.contains(&column.key)).collect();
    rows.iter().filter_map(|line| line.row).try_for_each(|row| sheet.check_length(row, header))?;
    let rows = distinct(sheet, rows, &columns, budget)?;
    let columns = distinct(sheet, columns, &rows, budget)?;

    check_totals(sheet, &totals, &lone_rows, [&rows, &columns], budget)?;
    let lone_row = first_pick(&lone_rows, &columns, &rows, budget)?;
    let lone_column = first_pick(&lone_columns, &rows, &columns, budget)?;
    if let (Some(line), other) | (other @ None, Some(line)) = (lone_row, lone_column) {
        return Err(unmatched(sheet, line, other));
    }
    if rows.is_empty() {
        return Err(sheet.fault("the chart has only totals", &header.cells[0]));
    }
    let picks: FxHashMap<&str, usize> = rows.iter().map(|row| row.key.as_str()).zip(0..).collect();
    let opponents: FxHashMap<usize, usize> =
        columns.iter().map(|column| (column.name.column, picks[column.key.as_str()])).collect();
    let mut cells = Vec::new();
    for (pick, row) in rows.iter().filter_map(|line| line.row).enumerate() {
        cells.extend(
            row.filled()
                .filter_map(|(column, cell)| Some(([pick, *opponents.get(&column)?], cell))),
        );
    }
    Ok(Cells { picks: rows.iter().map(|row| row.name.clone()).collect(), cells, counts: None })
}

/// A later line of the same name that holds no rates is a note about that pick.
fn distinct<'a>(
    sheet: &Sheet,
    lines: Vec<Line<'a>>,
    across: &[Line<'a>],
    budget: &Budget,
) -> Result<Vec<Line<'a>>> {
    let mut kept = Vec::new();
    let mut firsts = FxHashMap::default();
    for line in lines {
        budget.check()?;
        match firsts.get(&line.key) {
            None => {
                firsts.insert(line.key.clone(), line.name);
                kept.push(line);
            }
            Some(first) if line.cells(across).any(is_rate) => {
                return Err(sheet.repeated(line.noun(), line.name, first).help(
                    "rename one of them; case and spaces do not tell names apart, and a sheet \
                     holds one chart",
                ));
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
            // A note such as "Patch, 1.4" may hold one number.
            Some(_) if line.name.row > last_row + 1 => rates < 2 || 2 * rates < across.len(),
            Some(_) => rates == 0,
            None => 2 * rates < line.cells(across).count(),
        };
        if is_note {
            continue;
        }
        if totals.is_none() {
            totals = Some(Totals::new(across, along, budget)?);
        }
        if !totals.as_ref().is_some_and(|totals| totals.are_in(line)) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// Takes out the columns at either edge that are called totals, unless the row of that name is
/// marked as text.
fn edge_totals<'a>(columns: &mut Vec<Line<'a>>, rows: &[Line]) -> Vec<Line<'a>> {
    let marked: FxHashSet<&String> =
        rows.iter().filter(|row| row.name.kind == CellKind::Literal).map(|row| &row.key).collect();
    let is_total = |column: &Line| column.is_total() && !marked.contains(&column.key);
    let mut totals = columns
        .split_off(columns.iter().rposition(|column| !is_total(column)).map_or(0, |last| last + 1));
    totals.extend(columns.drain(..columns.iter().take_while(|column| is_total(column)).count()));
    totals
}

/// An `Average` with both a row and a column could be a pick, unless its numbers show otherwise.
fn check_totals<'a>(
    sheet: &Sheet,
    totals: &[Line<'a>],
    lone_rows: &[Line<'a>],
    [rows, columns]: [&[Line<'a>]; 2],
    budget: &Budget,
) -> Result<()> {
    let lone: FxHashSet<&String> = lone_rows.iter().map(|row| &row.key).collect();
    let mut doubtful = totals.iter().filter(|column| lone.contains(&column.key)).peekable();
    if doubtful.peek().is_none() {
        return Ok(());
    }
    let expected = Totals::new(rows, columns, budget)?;
    for column in doubtful {
        budget.check()?;
        if expected.could_be_rates(column) && !expected.are_in(column) {
            let message =
                format!("{} could be a pick, for it holds neither sums nor means", column.name);
            return Err(sheet
                .fault(message, column.name)
                .help("if it is a pick, rename it; if not, delete its row"));
        }
    }
    Ok(())
}

fn unmatched(sheet: &Sheet, line: &Line, other: Option<&Line>) -> Fault {
    let lacking = if line.row.is_some() { "column" } else { "row" };
    let message = format!("{} has a {} but no {lacking}", line.name, line.noun());
    match other {
        Some(other) => sheet
            .fault_among(
                format!("{message}, and {} has a column but no row", other.name),
                &[(line.name, "only a row"), (other.name, "only a column")],
            )
            .help(
                "if they are one pick, spell them alike; otherwise give each a row and a column, \
                 even a blank one",
            ),
        None => sheet.fault(message, line.name).help(format!(
            "add its {lacking}, even a blank one; if it is not a pick, delete it or call it \
             `Total` or `Notes`"
        )),
    }
}
