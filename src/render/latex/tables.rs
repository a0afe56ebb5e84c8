//! Tables in LaTeX. A table of payoffs is boxed, with the players beside it, as in a textbook.

use std::ops::Range;

use itertools::Itertools;

use super::formulas::{Formulas, Place};
use super::text::escaped;
use crate::document::{Cell, Table, Tone};

/// A larger table is set in pieces, since a `tabular` cannot break across pages.
const MOST_ROWS: usize = 32;
const MOST_COLUMNS: usize = 28;
/// A column with a longer text is wrapped.
const LONGEST_LINE: usize = 60;

pub fn table(table: &Table, formulas: Formulas) -> String {
    let count = table.rows.iter().map(Vec::len).max().unwrap_or(0).max(table.header.len());
    let pieces = |length: usize, most: usize| {
        (0..length).step_by(most).map(move |first| first..length.min(first + most))
    };
    let players = table.header.first().and_then(|corner| corner.split_once(" \\ "));
    let piece = |(columns, rows): (Range<usize>, Range<usize>)| {
        let rows = &table.rows[rows.start..rows.end.min(table.rows.len())];
        let body = match players {
            Some(players) if (2..=MOST_COLUMNS).contains(&count) => {
                matrix(players, &table.header[1..], rows, formulas)
            }
            _ => plain(&table.header, rows, columns, formulas),
        };
        format!("\\saddlefit{{\\renewcommand{{\\arraystretch}}{{1.35}}%\n{body}}}\n")
    };
    let rows = pieces(table.rows.len().max(1), MOST_ROWS);
    pieces(count, MOST_COLUMNS).cartesian_product(rows).map(piece).collect()
}

fn cell(cell: Option<&Cell>, column: usize, formulas: Formulas) -> String {
    let Some(cell) = cell else { return String::new() };
    let place = match column {
        _ if cell.is_numeric => Place::Number,
        0 => Place::Name,
        _ => Place::Cell,
    };
    let text = formulas.set(&cell.text.split_whitespace().join(" "), place);
    if cell.tone == Tone::Strong { format!("{{\\bfseries\\boldmath {text}}}") } else { text }
}

fn plain(
    header: &[String],
    rows: &[Vec<Cell>],
    columns: Range<usize>,
    formulas: Formulas,
) -> String {
    let alignment = |column: usize| {
        let mut cells = rows.iter().filter_map(|row| row.get(column));
        if cells.clone().all(|cell| cell.is_numeric || cell.text.is_empty()) {
            "r"
        } else if cells.any(|cell| cell.text.chars().count() > LONGEST_LINE) {
            "p{9cm}"
        } else {
            "l"
        }
    };
    let alignments = columns.clone().map(alignment).join("");
    let mut set = format!("\\begin{{tabular}}[b]{{{alignments}}}\n");
    if !header.is_empty() {
        let title =
            |column| formulas.set(header.get(column).map_or("", String::as_str), Place::Name);
        set += &format!("{} \\\\ \\hline\n", columns.clone().map(title).join(" & "));
    }
    for row in rows {
        let mut cells = columns.clone().map(|column| cell(row.get(column), column, formulas));
        set += &format!("{} \\\\\n", cells.join(" & "));
    }
    set + "\\end{tabular}"
}

fn matrix(
    (first, second): (&str, &str),
    moves: &[String],
    rows: &[Vec<Cell>],
    formulas: Formulas,
) -> String {
    let count = moves.len();
    let rule = format!("\\\\ \\cline{{3-{}}}\n", count + 2);
    let unboxed =
        |span: usize, text: &str| format!("\\multicolumn{{{span}}}{{c}}{{{}}}", escaped(text));
    let corner = unboxed(2, "");
    let mut set = format!(
        "\\begin{{tabular}}[b]{{rr|{}}}\n{corner} & {} \\\\\n{corner} & {} {rule}",
        "c|".repeat(count),
        unboxed(count, second),
        moves.iter().map(|name| unboxed(1, name)).join(" & ")
    );
    for (place, row) in rows.iter().enumerate() {
        let player = if place == (rows.len() - 1) / 2 { escaped(first) } else { String::new() };
        let mut cells = (0..=count).map(|column| cell(row.get(column), column, formulas));
        set += &format!("{player} & {} {rule}", cells.join(" & "));
    }
    set + "\\end{tabular}"
}
