//! Builds a Markdown-style table: splits its rows into cells, and reads each on its own.

use std::ops::Range;

use super::ast::{BinaryOp, Expr, ExprKind, Label, LabelKind, TableLiteral, UnaryOp};
use super::balance::balance;
use super::literals::written_number;
use super::reader::{Pair, Reader, Rule};
use super::tokens::{is_blank, text_length, tokens_from};
use super::{is_name, normalized, thousands};
use crate::diagnostic::wording::{counted, listed};
use crate::diagnostic::{Result, error};
use crate::math::Rational;

impl Reader<'_> {
    pub(super) fn table(&mut self, pair: Pair) -> Result<TableLiteral> {
        let span = self.span(&pair);
        let mut lines = pair.into_inner().filter(|row| !is_rule_line(row.as_str()));
        let header = lines.next().map_or_else(Vec::new, |row| self.split(&row, usize::MAX));
        let columns = header
            .iter()
            .skip(1)
            .map(|cell| self.header(cell, "column"))
            .collect::<Result<Vec<_>>>()?;
        let column_name = |cell| format!("`{}`", &self.text[self.trimmed(cell)]);
        let column_names: Vec<String> = header.iter().skip(1).map(column_name).collect();
        let mut rows = Vec::new();
        let mut with_commas = Vec::new();
        for row in lines {
            let cells = self.split(&row, 1);
            let Some((first, cells)) = cells.split_first() else {
                return Err(error!(TableShape, "this row is empty").at(self.span(&row)));
            };
            let label = self.header(first, "row")?;
            let name = &self.text[self.trimmed(first)];
            let whole = self.place(row.as_span().start()..cells.last().unwrap_or(first).end);
            if cells.len() < columns.len() {
                let missing = listed(&column_names[cells.len()..], "and");
                let short =
                    error!(TableShape, "the row `{name}` has no cell under {missing}").at(whole);
                return Err(short.related(columns[cells.len()].span, "this column"));
            }
            if let Some(extra) = cells.get(columns.len()) {
                let long = error!(
                    TableShape,
                    "the row `{name}` has {}, but there are {}",
                    counted(cells.len(), "cell"),
                    counted(columns.len(), "column")
                );
                return Err(long.at(self.place(extra.clone())).help(
                    "the first line starts with a corner cell, which may be empty: `| | left | \
                     right |`",
                ));
            }
            let mut values = Vec::with_capacity(cells.len());
            for (cell, column) in cells.iter().zip(&column_names) {
                let written = self.trimmed(cell);
                if written.is_empty() {
                    return Err(error!(TableShape, "the cell of `{name}` under {column} is empty")
                        .at(self.place(cell.clone()))
                        .help("write a value, or `none`"));
                }
                if self.text[written.clone()].contains(',') {
                    with_commas.push(written.clone());
                }
                values.push(self.cell(written)?);
            }
            rows.push((label, values));
        }
        if rows.is_empty() || columns.is_empty() {
            return Err(error!(
                TableShape,
                "a table needs a line of column headers and at least one row"
            )
            .at(span)
            .help("its lines must follow each other without a blank one"));
        }
        self.check_commas(&with_commas);
        Ok(TableLiteral { columns, rows })
    }

    /// `1,500` is taken for a pair without a word only in a table that has pairs such as `2,5` too.
    fn check_commas(&mut self, cells: &[Range<usize>]) {
        let text = |cell: &Range<usize>| &self.text[cell.clone()];
        let is_tight_pair = |cell| !thousands::is_grouped(cell) && !cell.contains(", ");
        let has_tight_pairs = cells.iter().map(text).any(is_tight_pair);
        let is_suspect = |cell: &&Range<usize>| {
            let cell = text(cell);
            let splits = |(comma, _)| {
                thousands::splits_a_number(&cell[..=comma], cell[comma + 1..].trim_start())
            };
            !has_tight_pairs && thousands::is_grouped(cell) || cell.match_indices(',').any(splits)
        };
        if let Some(cell) = cells.iter().find(is_suspect) {
            self.diagnostics.push(thousands::warning(self.place(cell.clone())));
        }
    }

    fn split(&self, row: &Pair, raw: usize) -> Vec<Range<usize>> {
        let offset = row.as_span().start();
        split_row(row.as_str(), raw)
            .0
            .into_iter()
            .map(|cell| offset + cell.start..offset + cell.end)
            .collect()
    }

    fn trimmed(&self, cell: &Range<usize>) -> Range<usize> {
        let rest = self.text[cell.clone()].trim_start_matches(is_blank);
        let start = cell.end - rest.len();
        start..start + rest.trim_end_matches(is_blank).len()
    }

    fn header(&self, cell: &Range<usize>, noun: &str) -> Result<Label> {
        let range = self.trimmed(cell);
        let text = normalized(&self.text[range.clone()]).replace(['\u{A0}', '\u{202F}'], " ");
        if text.is_empty() {
            return Err(
                error!(TableShape, "this {noun} has no header").at(self.place(cell.clone()))
            );
        }
        let is_fraction = text.contains('/');
        let kind = match plain_number(&text) {
            Some(number) => LabelKind::Number(number),
            None if is_name(&text) => LabelKind::Name(text),
            None => LabelKind::Text(text),
        };
        Ok(Label { kind, span: self.place(range), is_fraction })
    }

    fn cell(&mut self, range: Range<usize>) -> Result<Expr> {
        let text = &self.text[range.clone()];
        let span = self.place(range);
        // Most cells hold only numbers, and a large table would be slow through the grammar.
        let mut items = match plain_numbers(text) {
            Some(numbers) if numbers.iter().all(Rational::is_integer) => Vec::from_iter(
                numbers.into_iter().map(|number| Expr { kind: ExprKind::Number(number), span }),
            ),
            Some(numbers) => {
                let parts = numbers.into_iter().zip(text.split(','));
                parts.map(|(number, text)| Expr { kind: folded(number, text), span }).collect()
            }
            None => Reader {
                text,
                base: span.start,
                diagnostics: Vec::new(),
                faults: Vec::new(),
                depth: self.depth,
            }
            .cell_items()?,
        };
        Ok(if items.len() == 1 {
            items.remove(0)
        } else {
            Expr { kind: ExprKind::List(items), span }
        })
    }

    fn cell_items(&mut self) -> Result<Vec<Expr>> {
        let mut balanced = balance(self.text, tokens_from(self.text, 0), self.base)?;
        if let Some(semicolon) = tokens_from(self.text, 0).find(|token| token.text == ";") {
            return Err(error!(Syntax, "the values in a cell are separated by commas")
                .at(self.place(semicolon.range)));
        }
        balanced.faults.pop().map_or(Ok(()), Err)?;
        let mut parts = self.parts_of(self.run(Rule::cell, &balanced.text)?, Rule::cell, 0);
        let mut items = Vec::new();
        while let Some(pair) = parts.next()? {
            if pair.as_rule() == Rule::expression {
                let (text, item) = (pair.as_str(), self.expression(pair)?);
                items.push(match constant(&item) {
                    Some(number) => Expr { kind: folded(number, text), ..item },
                    None => item,
                });
            }
        }
        Ok(items)
    }
}

/// The number that the text of a cell's item comes to.
fn folded(number: Rational, text: &str) -> ExprKind {
    let is_fraction = !number.is_integer() && text.contains('/') && !text.contains(['.', '%']);
    if is_fraction { ExprKind::Fraction(number) } else { ExprKind::Number(number) }
}

/// Folds a sign or a fraction, so that `- 9` gets the same tree as `plain_numbers` gives `-9`.
fn constant(expression: &Expr) -> Option<Rational> {
    match &expression.kind {
        ExprKind::Number(number) => Some(number.clone()),
        ExprKind::Unary(UnaryOp::Plus, operand) => constant(operand),
        ExprKind::Unary(UnaryOp::Minus, operand) => Some(-constant(operand)?),
        ExprKind::Binary(BinaryOp::Divide, sides)
            if !matches!(sides[0].kind, ExprKind::Binary(..)) =>
        {
            Some(constant(&sides[0])? / constant(&sides[1]).filter(|divisor| !divisor.is_zero())?)
        }
        _ => None,
    }
}

/// The cells between the bars, and where the row's comment starts. The first `raw` cells are
/// headers, in which `"` and `#` are plain.
pub(super) fn split_row(line: &str, raw: usize) -> (Vec<Range<usize>>, usize) {
    let mut cells = Vec::new();
    let mut start = 1;
    let mut place = 1;
    while place < line.len() {
        match line.as_bytes()[place] {
            b'|' => {
                cells.push(start..place);
                start = place + 1;
            }
            b'"' if cells.len() >= raw => {
                place += text_length(&line[place..]).map_or(0, |length| length - 1)
            }
            b'#' if cells.len() >= raw || !cells.is_empty() && starts_comment(&line[start..]) => {
                break;
            }
            _ => {}
        }
        place += 1;
    }
    if !line[start..place].chars().all(is_blank) {
        cells.push(start..place);
    }
    (cells, place)
}

/// `|---|:--:|`
pub(super) fn is_rule_line(line: &str) -> bool {
    line.contains('-')
        && line
            .chars()
            .all(|character| matches!(character, '|' | '-' | ':' | '+') || is_blank(character))
}

/// In the line of headers, `#1` before another bar is a header, and `# note` is a comment.
fn starts_comment(cell_onward: &str) -> bool {
    let Some(rest) = cell_onward.trim_start_matches(is_blank).strip_prefix('#') else {
        return false;
    };
    !rest.contains('|') || rest.starts_with(' ') && !rest.trim_end().ends_with('|')
}

/// The numbers of a cell that holds nothing else.
pub(super) fn plain_numbers(cell: &str) -> Option<Vec<Rational>> {
    cell.split(',').map(|part| plain_number(part.trim_matches(is_blank))).collect()
}

/// The number, if all of `text` is one with an optional sign, or a fraction of two whole ones.
fn plain_number(text: &str) -> Option<Rational> {
    let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text).as_bytes();
    let is_digit = |place: usize| unsigned.get(place).is_some_and(u8::is_ascii_digit);
    let is_in_place = |(place, byte): (usize, &u8)| match byte {
        b'.' | b'_' | b'/' => is_digit(place - 1) && is_digit(place + 1),
        b'%' => !unsigned.contains(&b'/'),
        _ => true,
    };
    (is_digit(0) && unsigned.iter().enumerate().all(is_in_place))
        .then(|| written_number(text).ok())?
}
