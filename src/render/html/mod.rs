//! A document as HTML. All text in it is escaped.

#[cfg(any(feature = "cli", feature = "web"))]
pub mod page;
#[cfg(any(feature = "cli", feature = "web"))]
mod prose;
#[cfg(feature = "cli")]
pub mod sheet;
#[cfg(any(feature = "cli", feature = "web"))]
mod source;

use itertools::Itertools;

use crate::document::{Block, Cell, Document, Table, Tone};
use crate::render::escaped;

pub const STYLE: &str = include_str!("page.css");

pub fn section(document: &Document) -> String {
    let block = |block: &Block| match block {
        Block::Heading(text) => format!("<h3>{}</h3>\n", escaped(text)),
        Block::Paragraph(text) => format!("<p>{}</p>\n", with_code(text)),
        Block::Caption(text) => format!("<p class=\"caption\">{}</p>\n", with_code(text)),
        Block::Verbatim(text) => format!("<pre>{}</pre>\n", escaped(text)),
        Block::Bullets(items) => format!(
            "<ul>\n{}</ul>\n",
            String::from_iter(items.iter().map(|item| format!("<li>{}</li>\n", with_code(item))))
        ),
        Block::Table(cells) => table(cells),
        Block::Figure { svg, .. } => format!("<figure>\n{svg}</figure>\n"),
    };
    format!(
        "<section class=\"result\">\n{}</section>\n",
        document.blocks.iter().map(block).join("")
    )
}

/// Escapes text in which a pair of backticks marks code.
fn with_code(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return escaped(text);
    }
    let piece = |(place, piece): (usize, &str)| {
        if place % 2 == 1 { format!("<code>{}</code>", escaped(piece)) } else { escaped(piece) }
    };
    text.split('`').enumerate().map(piece).collect()
}

fn table(table: &Table) -> String {
    let is_numeric = |column: usize| {
        table
            .rows
            .iter()
            .filter_map(|row| row.get(column))
            .all(|cell| cell.is_numeric || cell.text.is_empty())
    };
    let element = |tag: &str, text: &str, is_numeric: bool, tone: Tone| {
        let classes = [
            (is_numeric, "number"),
            (tone == Tone::Strong, "strong"),
            (tone == Tone::Faint, "faint"),
        ];
        let class =
            classes.into_iter().filter_map(|(applies, class)| applies.then_some(class)).join(" ");
        let attribute = if class.is_empty() { class } else { format!(" class=\"{class}\"") };
        format!("<{tag}{attribute}>{}</{tag}>", escaped(text))
    };
    let titles = table
        .header
        .iter()
        .enumerate()
        .map(|(column, title)| element("th", title, is_numeric(column), Tone::Plain));
    let head = if table.header.is_empty() {
        String::new()
    } else {
        format!("<thead><tr>{}</tr></thead>\n", String::from_iter(titles))
    };
    let row = |row: &Vec<Cell>| {
        format!(
            "<tr>{}</tr>\n",
            String::from_iter(row.iter().map(|cell| element(
                "td",
                &cell.text,
                cell.is_numeric,
                cell.tone
            )))
        )
    };
    format!(
        "<div class=\"wide\"><table>\n{head}<tbody>\n{}</tbody></table></div>\n",
        String::from_iter(table.rows.iter().map(row))
    )
}
