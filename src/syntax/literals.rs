//! Builds numbers, texts, and whatever stands in brackets.

use super::ast::{Expr, ExprKind, Loop, Yield};
use super::reader::{Pair, Parts, Reader, Rule};
use super::{normalized, thousands};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Result, error};
use crate::math::Rational;
use crate::math::decimal::{MAX_DIGITS, NumberFault, parse_number};

/// A number as the language writes one, with `_`, `%` and `−`.
pub(super) fn written_number(text: &str) -> std::result::Result<Rational, NumberFault> {
    if let Ok(whole) = text.parse::<i64>() {
        return Ok(whole.into());
    }
    let digits = text.replace('_', "").replace('−', "-");
    match digits.strip_suffix('%') {
        Some(hundredths) => Ok(parse_number(hundredths)? / Rational::whole(100)),
        None => parse_number(&digits),
    }
}

impl Reader<'_> {
    pub(super) fn primary(&mut self, pair: Pair) -> Result<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => {
                if thousands::splits_a_number(&self.text[..pair.as_span().start()], pair.as_str()) {
                    self.diagnostics.push(thousands::warning(span));
                }
                ExprKind::Number(self.number(&pair)?)
            }
            Rule::name => ExprKind::Name(normalized(pair.as_str())),
            Rule::constant if pair.as_str() == "none" => ExprKind::Nothing,
            Rule::constant => ExprKind::Truth(pair.as_str() == "true"),
            Rule::text => self.text_literal(pair)?,
            Rule::table => ExprKind::Table(Box::new(self.table(pair)?)),
            Rule::braces => self.braces(pair)?,
            _ => self.sequence(pair)?,
        };
        Ok(Expr { kind, span })
    }

    pub(super) fn number(&self, pair: &Pair) -> Result<Rational> {
        written_number(pair.as_str()).map_err(|_| {
            error!(TooLarge, "this number has more than {} digits", grouped(MAX_DIGITS))
                .at(self.span(pair))
        })
    }

    fn text_literal(&mut self, pair: Pair) -> Result<ExprKind> {
        let span = self.span(&pair);
        let mut pieces = Vec::new();
        let mut run = String::new();
        for piece in pair.into_inner() {
            match (piece.as_rule(), piece.as_str()) {
                (Rule::characters, characters) => run.push_str(characters),
                (Rule::escape, "\\n") => run.push('\n'),
                (Rule::escape, "\\t") => run.push('\t'),
                (Rule::escape, escape @ ("\\\"" | "\\\\" | "\\{" | "\\}")) => {
                    run.push_str(&escape[1..])
                }
                (Rule::escape, escape) => {
                    let unknown =
                        error!(Syntax, "`{escape}` is not an escape").at(self.span(&piece));
                    return Err(unknown.help(
                        "write `\\\\` for a backslash; the other escapes are `\\n`, `\\t`, \
                         `\\\"`, `\\{` and `\\}`",
                    ));
                }
                _ => {
                    pieces.push(Expr {
                        kind: ExprKind::Text(normalized(&std::mem::take(&mut run))),
                        span,
                    });
                    let mut parts = self.parts(piece);
                    let inserted = self
                        .next_expression(&mut parts)
                        .and_then(|inserted| parts.finish().map(|()| inserted));
                    pieces.push(inserted.map_err(|error| {
                        error.help("`{…}` inserts a value; write `\\{` for the brace itself")
                    })?);
                }
            }
        }
        let last = ExprKind::Text(normalized(&run));
        if pieces.is_empty() {
            return Ok(last);
        }
        pieces.push(Expr { kind: last, span });
        Ok(ExprKind::Template(pieces))
    }

    /// A text that is read before anything runs: a label or a path.
    pub(super) fn plain_text(&mut self, pair: Pair) -> Result<String> {
        let span = self.span(&pair);
        match self.text_literal(pair)? {
            ExprKind::Text(text) => Ok(text),
            _ => Err(error!(Syntax, "a value cannot be inserted into this text")
                .at(span)
                .help("labels are computed after `=`; write `\\{` for the brace itself")),
        }
    }

    fn sequence(&mut self, pair: Pair) -> Result<ExprKind> {
        let is_round = pair.as_rule() == Rule::parentheses;
        let mut parts = self.parts(pair);
        let mut items = self.expressions(&mut parts)?;
        let is_group = is_round && items.len() == 1 && parts.peek() != Some(Rule::comma);
        Ok(match self.loops(parts, items.len())? {
            Some(loops) => ExprKind::Comprehension(Box::new(Yield::List(items.remove(0))), loops),
            None if is_group => ExprKind::Group(Box::new(items.remove(0))),
            None => ExprKind::List(items),
        })
    }

    fn braces(&mut self, pair: Pair) -> Result<ExprKind> {
        let mut parts = self.parts(pair);
        let mut members = Vec::new();
        let mut entries = Vec::new();
        let is_empty_map = parts.take_if(Rule::empty_map).is_some();
        while let Some(entry) = parts.take_if(Rule::entry) {
            let mut entry = self.parts(entry);
            let key = self.next_expression(&mut entry)?;
            match self.optional_expression(&mut entry)? {
                Some(value) => entries.push((key, value)),
                None => members.push(key),
            }
        }
        let loops = self.loops(parts, members.len() + entries.len())?;
        if let (Some(bare), Some((key, _))) = (members.first(), entries.first()) {
            let mixed = error!(Syntax, "this key has no value")
                .at(bare.span)
                .related(key.span, "this entry makes it a map");
            return Err(mixed.help(
                "every entry of a map is `key: value`; a decimal takes a point, not a comma",
            ));
        }
        Ok(match loops {
            Some(loops) => {
                let yielded = entries.pop().map_or_else(
                    || Yield::Set(members.remove(0)),
                    |(key, value)| Yield::Map(key, value),
                );
                ExprKind::Comprehension(Box::new(yielded), loops)
            }
            None if is_empty_map || !entries.is_empty() => ExprKind::Map(entries),
            None => ExprKind::Set(members),
        })
    }

    /// Reads what follows the `items` in a bracket: the loops of a comprehension, if it is one.
    fn loops(&mut self, mut parts: Parts, items: usize) -> Result<Option<Vec<Loop>>> {
        let mut loops = Vec::new();
        let depth = self.depth;
        while let Some(pair) = parts.next()? {
            let rule = pair.as_rule();
            let span = self.span(&pair);
            let mut inner = self.parts(pair);
            self.deepen(span)?;
            match rule {
                Rule::generator if items > 1 => {
                    return Err(error!(Syntax, "a comprehension makes one item at a time")
                        .at(span)
                        .help("put a pair in brackets: `[(a, b) for …]`"));
                }
                Rule::generator | Rule::local => {
                    let clause = if rule == Rule::local { Loop::Let } else { Loop::For };
                    let pattern = self.pattern(inner.take()?)?;
                    loops.push(clause(pattern, self.next_expression(&mut inner)?));
                }
                Rule::filter => loops.push(Loop::If(self.next_expression(&mut inner)?)),
                _ => {}
            }
        }
        self.depth = depth;
        Ok((!loops.is_empty()).then_some(loops))
    }
}
