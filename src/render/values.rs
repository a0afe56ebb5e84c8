//! The layout of plain data.

use super::numbers::{alone, share_cells, value_cell, writer_for};
use super::{MOST_ROWS, left_out};
use crate::document::{Cell, Document};
use crate::eval::Value;
use crate::eval::games::Labels;
use crate::eval::value::Entries;
use crate::math::Rational;
use crate::math::decimal::look_decimal;

const LINE_WIDTH: usize = 80;
const MOST_ITEMS: usize = 300;
const MOST_COLUMNS: usize = 40;

pub fn layout(value: &Value) -> Document {
    let document = Document::default();
    match value {
        Value::Text(text) => document.verbatim(text.as_str()),
        Value::Number(number) => document.verbatim(alone(number)),
        Value::Approximate(_) => document.verbatim(value.with_bound()),
        Value::Game(_) | Value::Behaviour(_) => document.verbatim(value.brief()),
        Value::Position(_) | Value::Form(_) | Value::Formula(_) => {
            document.verbatim(value.abridged(25 * LINE_WIDTH))
        }
        Value::Map(rows)
            if !rows.is_empty()
                && rows
                    .values()
                    .all(|row| matches!(row, Value::Map(cells) if !cells.is_empty())) =>
        {
            table(rows.iter())
        }
        Value::Map(entries) if is_mix(entries) => mix(value, entries),
        _ if fits_a_line(value) => document.verbatim(value.abridged(LINE_WIDTH)),
        Value::Map(entries) => {
            let cell =
                |item| value.decimal_part(item).map_or_else(|| value_cell(item), Cell::number);
            let rows = entries
                .iter()
                .take(MOST_ROWS)
                .map(|(key, item)| vec![key_cell(value, key), cell(item)]);
            left_out(document.table::<String>([], rows), entries.len(), MOST_ROWS, "entries")
        }
        Value::List(rows) if are_records(rows) => {
            let numbers: Vec<Value> = (1..=rows.len()).map(Value::from).collect();
            table(numbers.iter().zip(rows.iter()))
        }
        _ => sequence(value),
    }
}

fn fits_a_line(value: &Value) -> bool {
    value.abridged(LINE_WIDTH).chars().count() <= LINE_WIDTH
}

fn is_mix(entries: &Entries) -> bool {
    let is_share = |value: &Value| matches!(value, Value::Number(share) if !share.is_negative());
    entries.values().all(is_share)
        && entries.values().any(|value| value.as_i64().is_none())
        && entries.values().filter_map(Value::as_rational).sum::<Rational>().is_one()
}

fn key_cell(map: &Value, key: &Value) -> Cell {
    Cell::text(map.decimal_part(key).unwrap_or_else(|| key.label()))
}

fn mix(map: &Value, entries: &Entries) -> Document {
    let used =
        entries.iter().filter(|(_, share)| entries.len() <= MOST_ROWS || share.as_i64() != Some(0));
    let row = |(key, share): (&Value, &Value)| {
        [key_cell(map, key)]
            .into_iter()
            .chain(share_cells(&share.as_rational().unwrap_or_default()))
            .collect()
    };
    let rows: Vec<Vec<Cell>> = used.take(MOST_ROWS).map(row).collect();
    let shown = rows.len();
    left_out(Document::default().table::<String>([], rows), entries.len(), shown, "entries")
}

fn are_records(rows: &[Value]) -> bool {
    let Some(Value::Map(first)) = rows.first() else { return false };
    rows.iter().all(|row| matches!(row, Value::Map(row) if row.keys().eq(first.keys())))
}

/// Each row is a map. A cell that a row lacks stays blank.
fn table<'a>(rows: impl ExactSizeIterator<Item = (&'a Value, &'a Value)>) -> Document {
    let total = rows.len();
    let mut rows = rows.peekable();
    let is_marked = rows.peek().is_some_and(|(_, row)| row.has_decimals());
    let rows: Vec<(&Value, &Entries)> = rows
        .take(MOST_ROWS)
        .filter_map(|(name, row)| Some((name, row.entries("a row").ok()?)))
        .collect();
    let columns: Labels = rows.iter().flat_map(|(_, row)| row.keys().cloned()).collect();
    let headers = rows.iter().map(|(name, _)| *name).chain(columns.iter());
    let has_decimals = is_marked || look_decimal(headers.filter_map(Value::as_exact));
    let columns = columns.with_decimals(has_decimals);
    let mut cells: Vec<Vec<Cell>> =
        rows.iter().map(|(name, _)| vec![Cell::text(columns.written(name))]).collect();
    let numbers = rows
        .iter()
        .flat_map(|(_, row)| row.values().take(MOST_COLUMNS))
        .filter_map(|value| value.exact("").ok());
    let write = writer_for(numbers);
    for column in columns.iter().take(MOST_COLUMNS) {
        for (line, (_, row)) in cells.iter_mut().zip(&rows) {
            line.push(match row.get(column) {
                Some(Value::Number(number)) => Cell::number(write(number)),
                Some(value) => value_cell(value),
                None => Cell::default(),
            });
        }
    }
    let header = [String::new()].into_iter().chain(columns.names().take(MOST_COLUMNS));
    left_out(
        left_out(Document::default().table(header, cells), total, MOST_ROWS, "rows"),
        columns.len(),
        MOST_COLUMNS,
        "columns",
    )
}

/// A list or a set that needs several lines: short items fill them, and long ones get one each.
fn sequence(value: &Value) -> Document {
    let items = value.as_items().unwrap_or_default();
    let (open, close) = if value.is_set() { ('{', '}') } else { ('[', ']') };
    let is_nested = items.iter().take(MOST_ITEMS).any(|item| item.as_items().is_some());
    let shown = if is_nested { MOST_ROWS } else { MOST_ITEMS };
    let mut lines: Vec<String> = Vec::new();
    let written = |item| value.decimal_part(item).unwrap_or_else(|| item.abridged(4 * LINE_WIDTH));
    for item in items.iter().take(shown).map(written) {
        match lines.last_mut() {
            Some(line)
                if !is_nested && line.chars().count() + item.chars().count() + 2 <= LINE_WIDTH =>
            {
                *line += &format!(" {item},")
            }
            _ => lines.push(format!("  {item},")),
        }
    }
    let more = if items.len() > shown { "\n  …" } else { "" };
    left_out(
        Document::default().verbatim(format!("{open}\n{}{more}\n{close}", lines.join("\n"))),
        items.len(),
        shown,
        "items",
    )
}
