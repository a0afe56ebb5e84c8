//! Text with commas, semicolons or tabs between its cells.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::{Cell, CellKind, Fault, Format, MAX_CELLS, Origin, Result, Row, Sheet, words};
use crate::math::Budget;

/// A tie goes to the later one, which is the less likely to be part of a cell.
pub const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const SAMPLE_LINES: usize = 1000;

/// Every line break in `text` is LF.
pub fn read(text: String, format: Format, budget: &Budget) -> Result<Sheet> {
    let (separator, start) = match declared_separator(&text) {
        Some(declared) => declared,
        None if format == Format::Tsv && text.contains('\t') => (b'\t', 0),
        None => (likeliest_separator(text.as_bytes()), 0),
    };
    let mut lines = Lines::new(&text, separator, Cursor { place: start, row: 0 });
    let mut rows = Vec::new();
    let mut cells = 0;
    let overflow = loop {
        let cursor = lines.cursor;
        let Some(row) = lines.next_row(budget)? else { break None };
        cells += row.cells.len();
        if cells > MAX_CELLS {
            break Some(cursor);
        }
        rows.push(row);
    };
    Ok(Sheet { origin: Origin::Text { text, separator, overflow }, rows })
}

/// Reads a first line such as `sep=;`, and gives the separator and the length of that line.
fn declared_separator(text: &str) -> Option<(u8, usize)> {
    let line = text.split('\n').next()?;
    let unquoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line);
    let (start, rest) = unquoted.split_at_checked(4)?;
    let &separator = rest.as_bytes().first()?;
    let is_declaration = start.eq_ignore_ascii_case("sep=")
        && (separator.is_ascii_punctuation() || separator == b'\t')
        && rest.bytes().all(|byte| byte == separator || byte == b' ');
    is_declaration.then_some((separator, line.len()))
}

/// Finds the separator that divides the most lines. A comma between digits may be a decimal comma,
/// so it counts only on a line that has no other separator.
fn likeliest_separator(text: &[u8]) -> u8 {
    let mut lines_divided = [0; 3];
    let mut lines = 0;
    let mut is_seen = [false; 3];
    let mut has_comma = false;
    let mut is_quoted = false;
    let mut may_open_quote = true;
    for (place, &byte) in text.iter().chain(b"\n").enumerate() {
        let separator = SEPARATORS.iter().position(|&separator| separator == byte);
        match (byte, separator) {
            (b'"', _) if is_quoted || may_open_quote => is_quoted = !is_quoted,
            _ if is_quoted => {}
            (b'\n', _) => {
                is_seen[0] |= has_comma && is_seen == [false; 3];
                lines_divided
                    .iter_mut()
                    .zip(is_seen)
                    .for_each(|(count, seen)| *count += usize::from(seen));
                is_seen = [false; 3];
                has_comma = false;
                may_open_quote = true;
                lines += 1;
                if lines == SAMPLE_LINES {
                    break;
                }
            }
            (_, Some(separator)) => {
                let is_digit = |place: usize| text.get(place).is_some_and(u8::is_ascii_digit);
                let may_be_decimal =
                    byte == b',' && is_digit(place.wrapping_sub(1)) && is_digit(place + 1);
                has_comma |= may_be_decimal;
                is_seen[separator] |= !may_be_decimal;
                may_open_quote = true;
            }
            _ => may_open_quote &= byte == b' ',
        }
    }
    let counts = SEPARATORS.into_iter().zip(lines_divided).filter(|(_, count)| *count > 0);
    counts.max_by_key(|(_, count)| *count).map_or(b',', |(separator, _)| separator)
}

/// A byte of the text, and the row that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    place: usize,
    row: usize,
}

/// Splits a text into rows, one at a time.
pub struct Lines<'a> {
    text: &'a str,
    cursor: Cursor,
    reader: Reader,
    field: Vec<u8>,
}

impl<'a> Lines<'a> {
    /// The cursor is at the start of a line.
    pub fn new(text: &'a str, separator: u8, cursor: Cursor) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { text, cursor, reader, field: vec![0; text.len() + 1] }
    }

    /// Gives the next row that is not blank.
    pub(super) fn next_row(&mut self, budget: &Budget) -> Result<Option<Row>> {
        let mut cells = Vec::new();
        let mut column = 0;
        loop {
            budget.check()?;
            let Some((cell, ends_row)) = self.next_field(column)? else { return Ok(None) };
            cells.extend(cell);
            if cells.len() > MAX_CELLS {
                return Err(Fault::too_many_cells(MAX_CELLS));
            }
            column += 1;
            if ends_row {
                self.cursor.row += 1;
                if !cells.is_empty() {
                    cells.shrink_to_fit();
                    return Ok(Some(Row::new(cells, Some(column))));
                }
                column = 0;
            }
        }
    }

    /// Gives the field's cell unless it is blank, and whether it is the last of its row.
    fn next_field(&mut self, column: usize) -> Result<Option<(Option<Cell>, bool)>> {
        let Self { text, cursor: Cursor { place, row }, reader, field } = self;
        let bytes = text.as_bytes();
        // The reader would pass over blank lines unseen, and would take a quote after a space as
        // text.
        while let Some(&byte) =
            bytes.get(*place).filter(|&&byte| byte == b' ' || byte == b'\n' && column == 0)
        {
            *place += 1;
            *row += usize::from(byte == b'\n');
        }
        let start = *place;
        let (mut outcome, read, length) = reader.read_field(&bytes[start..], field);
        *place += read;
        let end =
            *place - usize::from(matches!(outcome, ReadFieldResult::Field { .. }) && read > 0);
        if outcome == ReadFieldResult::InputEmpty {
            outcome = reader.read_field(&[], &mut field[length..]).0;
        }
        let ReadFieldResult::Field { record_end } = outcome else { return Ok(None) };
        let written = text[start..end].trim_end();
        let is_quoted = written.starts_with('"');
        // A quote that is left open runs on to the end of the file, or to the next cell in quotes.
        let has_odd_quotes = || written.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
        if is_quoted && (has_odd_quotes() || written.contains('\n') && !written.ends_with('"')) {
            return Err(Fault::new("this quote is never closed")
                .within(text, start..start + 1)
                .help("close it at the end of the cell; a quote inside a cell is written twice"));
        }
        let contents = String::from_utf8_lossy(&field[..length]);
        let contents = if is_quoted { &contents } else { contents.trim_end() };
        let cell = classified(contents).map(|(text, kind)| Cell {
            row: *row,
            column,
            text: text.into(),
            kind,
            range: start..start + written.len(),
        });
        Ok(Some((cell, record_end)))
    }
}

/// Gives `None` for a blank cell, or for the fence of a block that was copied from Markdown.
fn classified(contents: &str) -> Option<(&str, CellKind)> {
    if let Some(text) = words::unguarded(contents) {
        return Some((text, CellKind::Literal));
    }
    let text = words::trimmed(contents);
    let kind = if words::is_error(text) { CellKind::Error } else { CellKind::Typed };
    (!text.is_empty() && !text.starts_with("```")).then_some((text, kind))
}
