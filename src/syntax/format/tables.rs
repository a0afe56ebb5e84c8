//! Lines up the columns of a table by display width.

use unicode_width::UnicodeWidthStr;

use super::roles::Roles;
use super::spaced;
use crate::syntax::reader::Rule;
use crate::syntax::tables::{is_rule_line, plain_numbers, split_row};
use crate::syntax::tokens::{is_blank, tokens_from};

enum Line<'a> {
    Comment(&'a str),
    Rule,
    /// The cells, and the comment after them, which may be empty.
    Cells(Vec<String>, &'a str),
}

fn value_text(cell: &str) -> String {
    // Most cells hold only numbers, and a large table would be slow through the grammar.
    if plain_numbers(cell).is_some() {
        return Vec::from_iter(cell.split(',').map(|part| part.trim_matches(is_blank))).join(", ");
    }
    spaced(cell, &Vec::from_iter(tokens_from(cell, 0)), &Roles::of(Rule::cell, cell))
}

/// Each of `texts` is a row or a comment.
pub(super) fn aligned<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut widths = Vec::<usize>::new();
    for text in texts {
        lines.push(match text {
            _ if text.starts_with('#') => Line::Comment(text),
            _ if is_rule_line(text) => Line::Rule,
            _ => {
                let raw = if widths.is_empty() { usize::MAX } else { 1 };
                let (ranges, end) = split_row(text, raw);
                let cells =
                    ranges.into_iter().map(|range| text[range].trim_matches(is_blank)).enumerate();
                let cells = Vec::from_iter(cells.map(|(column, cell)| {
                    if column < raw { cell.into() } else { value_text(cell) }
                }));
                widths.resize(widths.len().max(cells.len()), 0);
                widths
                    .iter_mut()
                    .zip(&cells)
                    .for_each(|(width, cell)| *width = cell.width().max(*width));
                Line::Cells(cells, &text[end..])
            }
        });
    }
    let write = |line: Line| match line {
        Line::Comment(text) => text.into(),
        Line::Rule => {
            String::from_iter(widths.iter().map(|width| format!("|{}", "-".repeat(width + 2))))
                + "|"
        }
        Line::Cells(cells, comment) => {
            let padded = cells
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("| {cell}{} ", " ".repeat(width - cell.width())));
            format!("{}|  {comment}", String::from_iter(padded))
        }
    };
    lines.into_iter().map(write).collect()
}
