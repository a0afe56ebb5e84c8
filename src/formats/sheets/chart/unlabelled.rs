//! Squares whose columns do not repeat the rows' names, and go by the order of the rows instead.

use itertools::Itertools;

use super::corner::{Corner, LEADING_CELLS, NameColumn, Shared};
use super::entries::Cells;
use super::layout::{MOST_TITLE_ROWS, sample};
use super::rates::{Reading, is_rate};
use crate::formats::sheets::words::{folded, is_remark};
use crate::formats::sheets::{Cell, CellKind, Result, Row, Sheet, blocks};
use crate::math::Budget;

/// An abbreviation may start inside a word, as `Gief` does, if it has this many letters in a row.
const SHORTEST_PIECE: usize = 3;

/// Finds a header in which each heading stands for the row at its place, and not all are in full.
pub fn abbreviated(sheet: &Sheet, budget: &Budget) -> Result<Option<Corner>> {
    for (header, rows) in sheet.rows.windows(2).enumerate().take(MOST_TITLE_ROWS) {
        for column in rows[1].columns().take(LEADING_CELLS) {
            budget.check()?;
            let headings = rows[0].right_of(column);
            let below = sample(&sheet.rows[header + 1..]);
            let lines = headings.iter().zip(below.iter().filter_map(|row| row.at(column)));
            let lines = Vec::from_iter(lines.take_while(|(heading, name)| {
                is_short_for(&heading.text, &name.text) || is_short_for(&name.text, &heading.text)
            }));
            if lines.len() < 2 || !headings[lines.len()..].iter().all(|rest| is_remark(&rest.text))
            {
                continue;
            }
            let names = Vec::from_iter(lines.iter().map(|(_, name)| name.key()));
            let differing = lines.iter().zip(&names).filter_map(|((heading, name), key)| {
                Some(heading.key()).filter(|own| own != key && !is_remark(&name.text))
            });
            let differing = Vec::from_iter(differing);
            let has_rates = below.iter().any(|row| row.at(headings[0].column).is_some_and(is_rate))
                || rows[1].at(headings[1].column).is_some_and(is_rate);
            // A heading that is another row's name in full means that row.
            if has_rates && !differing.is_empty() && !differing.iter().any(|it| names.contains(it))
            {
                let names = NameColumn { column, is_on_right: false };
                return Ok(Some(Corner {
                    header,
                    names,
                    shared: Shared::default(),
                    abbreviated: lines.len(),
                }));
            }
        }
    }
    Ok(None)
}

/// Whether the letters of `short` come in `long` in order, from the start of one of its words.
fn is_short_for(short: &str, long: &str) -> bool {
    let letters = |text: &str| folded(text).replace(|sign: char| !sign.is_alphanumeric(), "");
    let (wanted, offered) = (letters(short), letters(long));
    if !wanted.contains(char::is_alphabetic) {
        return folded(short) == folded(long);
    }
    let words = long.split(|sign: char| !sign.is_alphanumeric());
    let starts_a_word = words.map(letters).any(|word| word.chars().next() == wanted.chars().next());
    let mut rest = offered.chars();
    starts_a_word && wanted.chars().all(|letter| rest.contains(&letter))
        || wanted.chars().count() >= SHORTEST_PIECE && offered.contains(&wanted)
}

/// Finds a square with names down the side only, or with no names at all.
pub fn headerless<'a>(sheet: &'a Sheet, budget: &Budget) -> Result<Option<Cells<'a>>> {
    let is_rated = |row: &Row| {
        row.cells.len() > 1 && row.cells[1..].iter().all(|cell| Reading::of(cell) != Reading::Text)
    };
    // A title or a note that holds a number is set apart by a blank row.
    let largest = blocks(&sheet.rows)
        .max_by_key(|block| block.iter().map(|row| row.cells.len()).sum::<usize>());
    for rows in [&sheet.rows[..]].into_iter().chain(largest) {
        budget.check()?;
        let Some(first) = rows.iter().position(is_rated) else { continue };
        let end = first + rows[first..].iter().take_while(|row| is_rated(row)).count();
        // A row of words above would be a header, and more rates below would be more picks.
        if rows[..first].last().is_some_and(|above| {
            above.cells.len() > 2 || end - first == 2 && above.cells.len() == 2
        }) || rows[end..]
            .iter()
            .any(|row| row.cells.iter().filter(|cell| is_rate(cell)).count() > 1)
        {
            continue;
        }
        // In half a chart, the first or the last pick may have nothing but its name.
        let spans =
            [Some(first..end), Some(first..end + 1), first.checked_sub(1).map(|at| at..end)];
        let mut squares = spans.into_iter().flatten().filter_map(|span| rows.get(span));
        if let Some(cells) = squares.find_map(square) {
            return Ok(Some(cells));
        }
    }
    Ok(None)
}

/// Gives `None` unless the rows have room for each other and no more, and an even diagonal.
fn square(rows: &[Row]) -> Option<Cells<'_>> {
    let left = rows.iter().map(|row| row.cells[0].column).min()?;
    let has_names =
        rows.iter().any(|row| row.at(left).is_some_and(|name| Reading::of(name) == Reading::Text));
    let start = left + usize::from(has_names);
    let mut cells = Vec::new();
    let mut picks = Vec::new();
    for (pick, row) in rows.iter().enumerate() {
        let rates = row.filled().filter(|(column, _)| *column >= start);
        cells.extend(rates.map(|(column, cell)| ([pick, column - start], cell)));
        picks.push(if has_names {
            row.at(left)?.clone()
        } else {
            let kind = CellKind::Number((pick + 1).into());
            Cell { text: (pick + 1).to_string(), kind, ..row.cells[0].clone() }
        });
    }
    let width = cells.iter().map(|([_, opponent], _)| opponent + 1).max()?;
    let mirrors = cells.iter().filter(|([pick, opponent], _)| pick == opponent);
    let mirrors = Vec::from_iter(mirrors.filter(|(_, cell)| is_rate(cell)));
    // The first rates of a lower half would pass for a diagonal, if the first pick were missed.
    let has_pairs = cells.iter().any(|([pick, opponent], _)| pick != opponent);
    let is_even = mirrors.iter().map(|(_, cell)| Reading::of(cell)).all_equal()
        && (mirrors.is_empty() || mirrors.len() == rows.len());
    // Without names, a blank corner means that the first row and column are the names.
    let has_corner = has_names || rows[0].cells[0].column == left;
    let is_square = width == rows.len()
        || width + 1 == rows.len() && mirrors.is_empty() && rows[0].cells.len() == 1;
    (is_square && has_pairs && is_even && has_corner).then_some(Cells {
        picks,
        cells,
        counts: None,
    })
}
