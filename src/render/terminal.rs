//! Sets a document as text of a given width, aligned by display width.

use unicode_width::UnicodeWidthStr;

use super::{harmless, one_line};
use crate::diagnostic::wording::counted;
use crate::document::{Block, Cell, Document, Table, Tone};

const INDENT: &str = "  ";
const GAP: usize = 2;
/// Prose is easier to read in lines no longer than this.
const PROSE_WIDTH: usize = 100;
/// Text in a cell is not wrapped to less than this.
const NARROWEST_TEXT: usize = 24;

#[derive(Clone, Copy)]
pub struct Style {
    pub has_colour: bool,
    pub width: usize,
}

impl Style {
    fn paint(self, tone: Tone, text: &str) -> String {
        match tone {
            Tone::Strong if self.has_colour && !text.is_empty() => format!("\x1b[1m{text}\x1b[0m"),
            Tone::Faint if self.has_colour && !text.is_empty() => format!("\x1b[2m{text}\x1b[0m"),
            _ => text.into(),
        }
    }

    /// Ends with a line break, unless the document is empty.
    pub fn set(self, document: &Document) -> String {
        let mut text = String::new();
        let mut previous: Option<&Block> = None;
        for block in &document.blocks {
            let is_attached =
                matches!((previous, block), (None, _) | (_, Block::Caption(_) | Block::Bullets(_)));
            text += if is_attached { "" } else { "\n" };
            for line in self.lines(
                block,
                matches!(previous, Some(Block::Table(_) | Block::Caption(_) | Block::Bullets(_))),
            ) {
                text += line.trim_end_matches(' ');
                text.push('\n');
            }
            previous = Some(block);
        }
        text
    }

    fn lines(self, block: &Block, follows_table: bool) -> Vec<String> {
        let wrapped = |text: &str, [first, rest]: [&str; 2], tone: Tone| -> Vec<String> {
            let options =
                wrapping(self.width.min(PROSE_WIDTH)).initial_indent(first).subsequent_indent(rest);
            textwrap::wrap(&one_line(text), options)
                .iter()
                .map(|line| self.paint(tone, line))
                .collect()
        };
        match block {
            Block::Heading(text) => wrapped(text, ["", ""], Tone::Strong),
            Block::Paragraph(text) => wrapped(text, ["", ""], Tone::Plain),
            Block::Caption(text) => {
                wrapped(text, [if follows_table { INDENT } else { "" }; 2], Tone::Faint)
            }
            Block::Verbatim(text) => vec![harmless(text)],
            Block::Bullets(items) => {
                items.iter().flat_map(|item| wrapped(item, ["  - ", "    "], Tone::Plain)).collect()
            }
            Block::Table(table) => self.table(table),
            Block::Figure { stand_in, .. } => self.set(stand_in).lines().map(Into::into).collect(),
        }
    }

    fn table(self, table: &Table) -> Vec<String> {
        let count = table.rows.iter().map(Vec::len).max().unwrap_or(0).max(table.header.len());
        let cells_of = |column: usize| {
            table
                .rows
                .iter()
                .filter_map(move |row| row.get(column))
                .filter(|cell| !cell.text.is_empty())
        };
        let is_numeric: Vec<bool> =
            (0..count).map(|column| cells_of(column).all(|cell| cell.is_numeric)).collect();
        let width_of = |column: usize| {
            cells_of(column)
                .map(|cell| &cell.text)
                .chain(table.header.get(column))
                .map(|text| one_line(text).width())
                .max()
        };
        let widths =
            self.fit((0..count).map(|column| width_of(column).unwrap_or(0)).collect(), &is_numeric);

        let mut lines = Vec::new();
        if !table.header.is_empty() {
            let header: Vec<Cell> = table
                .header
                .iter()
                .map(|title| Cell::text(title).toned(Tone::Strong, true))
                .collect();
            lines = self.row(&header, &widths, &is_numeric);
            let rule =
                "─".repeat(widths.iter().sum::<usize>() + GAP * widths.len().saturating_sub(1));
            lines.push(format!("{INDENT}{}", self.paint(Tone::Faint, &rule)));
        }
        lines.extend(table.rows.iter().flat_map(|row| self.row(row, &widths, &is_numeric)));
        if widths.len() < count {
            lines.push(self.paint(
                Tone::Faint,
                &format!(
                    "{INDENT}… and {}, for which the terminal is too narrow.",
                    counted(count - widths.len(), "more column")
                ),
            ));
        }
        lines
    }

    /// Narrows the widest columns of text, and then drops columns from the right, until the table
    /// fits.
    fn fit(self, mut widths: Vec<usize>, is_numeric: &[bool]) -> Vec<usize> {
        let excess = |widths: &[usize]| {
            (widths.iter().sum::<usize>() + GAP * widths.len()).saturating_sub(self.width)
        };
        while excess(&widths) > 0 {
            match (0..widths.len())
                .filter(|&column| !is_numeric[column] && widths[column] > NARROWEST_TEXT)
                .max_by_key(|&column| widths[column])
            {
                Some(widest) => widths[widest] -= 1,
                None if widths.len() > 3 => drop(widths.pop()),
                None => break,
            }
        }
        widths
    }

    fn row(self, cells: &[Cell], widths: &[usize], is_numeric: &[bool]) -> Vec<String> {
        let wrap = |(cell, &width): (&Cell, &usize)| match one_line(&cell.text) {
            text if text.width() <= width => vec![text],
            text => wrap_cell(&text, width),
        };
        let pieces: Vec<Vec<String>> = cells.iter().zip(widths).map(wrap).collect();
        let line = |depth: usize| {
            let mut line = String::from(INDENT);
            for (column, cell) in pieces.iter().enumerate() {
                let text = cell.get(depth).map_or("", String::as_str);
                let painted = self.paint(cells[column].tone, text);
                let padding = " ".repeat(widths[column].saturating_sub(text.width()));
                line += &if is_numeric[column] { padding + &painted } else { painted + &padding };
                line += &" ".repeat(GAP);
            }
            line
        };
        (0..pieces.iter().map(Vec::len).max().unwrap_or(1)).map(line).collect()
    }
}

/// Breaks only at spaces, so that fractions and names stay whole.
fn wrapping<'a>(width: usize) -> textwrap::Options<'a> {
    textwrap::Options::new(width)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
}

/// Breaks after commas where it can, since most long cells are lists.
fn wrap_cell(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in text.split_inclusive(", ") {
        match lines.last_mut() {
            Some(line) if line.width() + item.trim_end().width() <= width => *line += item,
            _ => lines.push(item.into()),
        }
    }
    lines.iter().flat_map(|line| textwrap::wrap(line, wrapping(width))).map(Into::into).collect()
}
