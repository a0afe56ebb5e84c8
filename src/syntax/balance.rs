//! The scan before parsing. It reports unbalanced brackets and quotes, and blots them out of a
//! copy of the text, because the grammar's recovery counts on balance. An unclosed bracket is
//! taken to end where the indentation returns to that of its own line.

use std::ops::Range;

use super::MAX_BRACKET_DEPTH;
use super::tokens::{Token, TokenKind, Tokens, closer_of};
use crate::diagnostic::{Diagnostic, Result, Span, error};

pub struct Balanced {
    /// This copy is as long as the original, and has `?` over each fault.
    pub text: String,
    pub faults: Vec<Diagnostic>,
}

struct Opened {
    place: usize,
    span: Span,
    bracket: u8,
    indent: usize,
    /// The first line break after which a line is indented no further than the bracket's own.
    likely_end: Option<usize>,
}

#[derive(Default)]
struct Scan {
    bytes: Vec<u8>,
    base: u32,
    open: Vec<Opened>,
    faults: Vec<Diagnostic>,
    line_start: usize,
    indent: Option<usize>,
}

/// Fails only where brackets nest too deeply to go on.
pub fn balance(text: &str, tokens: Tokens, base: u32) -> Result<Balanced> {
    let mut scan = Scan { bytes: text.into(), base, ..Scan::default() };
    for token in tokens {
        scan.take(&token)?;
    }
    scan.abandon(0, text.trim_end().len());
    let text = String::from_utf8(scan.bytes).expect("only whole characters are blotted");
    Ok(Balanced { text, faults: scan.faults })
}

impl Scan {
    fn take(&mut self, token: &Token) -> Result<()> {
        let span = Span::new(self.base, token.range.clone());
        match token.kind {
            TokenKind::LineBreak => (self.line_start, self.indent) = (token.range.end, None),
            TokenKind::Comment => {}
            _ if self.indent.is_none() => self.start_line(token),
            _ => {}
        }
        match token.kind {
            TokenKind::Open if self.open.len() == MAX_BRACKET_DEPTH => {
                return Err(error!(
                    TooDeep,
                    "brackets are nested more than {MAX_BRACKET_DEPTH} deep"
                )
                .at(span));
            }
            TokenKind::Open => self.open.push(Opened {
                place: token.range.start,
                span,
                bracket: token.text.as_bytes()[0],
                indent: self.indent.unwrap_or(0),
                likely_end: None,
            }),
            TokenKind::Close => self.close(token, span),
            TokenKind::BrokenText => self.broken_text(token, span),
            // The grammar would take these for a row; the parser words the error from the original.
            TokenKind::Symbol if token.text.starts_with('|') => self.blot(token.range.clone()),
            _ => {}
        }
        Ok(())
    }

    fn start_line(&mut self, first: &Token) {
        let indent = first.range.start - self.line_start;
        self.indent = Some(indent);
        if let Some(innermost) = self.open.last_mut()
            && indent <= innermost.indent
            && !matches!(first.kind, TokenKind::Close | TokenKind::Row)
        {
            innermost.likely_end.get_or_insert(self.line_start - 1);
        }
    }

    fn close(&mut self, token: &Token, span: Span) {
        let closer = token.text.as_bytes()[0];
        let partner = self.open.iter().rposition(|opened| closer_of(opened.bracket) == closer);
        let starts_line = self.indent == Some(token.range.start - self.line_start);
        match (partner, self.open.last()) {
            (Some(partner), _)
                if partner + 1 == self.open.len()
                    || starts_line
                    || self.open[partner].place >= self.line_start =>
            {
                self.abandon(
                    partner + 1,
                    if starts_line { self.line_start.saturating_sub(1) } else { token.range.start },
                );
                self.open.pop();
            }
            (_, Some(innermost))
                if innermost.bracket != b'{' || innermost.place >= self.line_start =>
            {
                let opener = innermost.bracket as char;
                let expected = closer_of(innermost.bracket);
                let fault = error!(
                    Unclosed,
                    "this `{}` does not match the `{opener}` before it", token.text
                )
                .at(span)
                .remark(format!("expected `{}`", expected as char))
                .related(innermost.span, "opened here");
                self.faults.push(fault);
                self.bytes[token.range.start] = expected;
                self.open.pop();
            }
            _ => {
                self.faults.push(
                    error!(Unclosed, "this `{}` closes nothing", token.text)
                        .at(span)
                        .help("remove it, or add the bracket that it should close"),
                );
                self.blot(token.range.clone());
            }
        }
    }

    /// Reports the brackets above `depth` as unclosed. They end at `limit` at the latest.
    fn abandon(&mut self, depth: usize, mut limit: usize) {
        let mut inner_end = None;
        while self.open.len() > depth {
            let opened = self.open.pop().expect("above the depth");
            let same_statement =
                inner_end.filter(|(indent, _)| *indent <= opened.indent).map(|(_, end)| end);
            let end = opened.likely_end.or(same_statement).unwrap_or(limit).max(opened.place + 1);
            if same_statement != Some(end) {
                let opener = opened.bracket as char;
                let closer = closer_of(opened.bracket) as char;
                let fault = error!(Unclosed, "this `{opener}` is never closed")
                    .at(opened.span)
                    .help(format!("add the missing `{closer}`"));
                self.faults.push(fault);
            }
            self.blot(opened.place..end);
            (inner_end, limit) = (Some((opened.indent, end)), limit.max(end));
        }
    }

    fn broken_text(&mut self, token: &Token, span: Span) {
        let fault = if token.text.contains('{') && token.text[1..].contains('"') {
            error!(Unclosed, "this text has a `{{` that does not hold a value")
                .help("`{…}` inserts a value; write `\\{` for the brace itself")
        } else {
            error!(Unclosed, "this text is never closed")
                .help("add the missing `\"`; write `\\n` for a line break")
        };
        self.faults.push(fault.at(span));
        // The text has swallowed the closers of whatever this line opened.
        let mut start = token.range.start;
        while let Some(opened) = self.open.pop_if(|opened| {
            opened.place >= self.line_start && (opened.bracket != b'{' || token.text.contains('}'))
        }) {
            start = opened.place;
        }
        self.blot(start..token.range.end);
    }

    fn blot(&mut self, range: Range<usize>) {
        self.bytes[range].fill(b'?');
    }
}
