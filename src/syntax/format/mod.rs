//! The formatter. It keeps every token and line break, and sets only the white space between them:
//! indentation, single spaces, at most one blank line, and the columns of tables.

mod roles;
mod tables;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::ast::Statement;
use super::reader::{Rule, read_program};
use super::tokens::{Token, TokenKind, is_blank, tokens};
use crate::diagnostic::{Diagnostic, Span, error};
use roles::{Role, Roles};

const INDENT: &str = "  ";

/// Fails with the syntax errors, if there are any. Their places count from the start of `original`.
pub fn formatted(original: &str) -> Result<String, Vec<Diagnostic>> {
    let before = tree(original)?;
    let text = lay_out(original);
    if text == original || tree(&text).is_ok_and(|after| after == before) {
        return Ok(text);
    }
    let error =
        error!(Unverified, "formatting would change what this file means, so it is left alone");
    Err(vec![
        error.at(Span::default()).help("this is a bug in Saddle; please report it with the file"),
    ])
}

fn tree(text: &str) -> Result<Vec<Statement>, Vec<Diagnostic>> {
    let (statements, mut diagnostics) = read_program(text, 0);
    diagnostics.retain(Diagnostic::is_error);
    if diagnostics.is_empty() { Ok(statements) } else { Err(diagnostics) }
}

/// A bracket that is open.
struct Opened {
    /// The indentation of the line on which the bracket opens.
    level: usize,
    is_block: bool,
}

fn lay_out(text: &str) -> String {
    let roles = Roles::of(Rule::program, text);
    let all = Vec::from_iter(tokens(text));
    let lines = Vec::from_iter(all.split(|token| token.kind == TokenKind::LineBreak));
    let mut out = String::new();
    let mut open = Vec::<Opened>::new();
    let mut place = 0;
    let mut follows_block = false;
    let mut is_after_gap = false;
    let mut may_have_gap = false;
    while let Some(&line) = lines.get(place) {
        let Some(first) = line.first() else {
            (is_after_gap, place) = (true, place + 1);
            continue;
        };
        // A comment lines up with the code below it.
        let code = lines[place..]
            .iter()
            .filter_map(|line| line.first())
            .find(|token| token.kind != TokenKind::Comment);
        let inner = open.last().map_or(0, |opened| opened.level + 1);
        let mut level = match code {
            _ if first.kind == TokenKind::Close => inner.saturating_sub(1),
            Some(code) if open.last().is_none_or(|opened| opened.is_block) => {
                let is_joined = code.kind == TokenKind::Close
                    || roles.is_block_brace(code)
                    || follows_block && code.text == "else";
                inner + usize::from(!is_joined && !roles.has(code, Role::StartsStatement))
            }
            _ => inner,
        };
        out +=
            if is_after_gap && may_have_gap && first.kind != TokenKind::Close { "\n" } else { "" };
        let run = &lines[place..][..run_length(&lines[place..])];
        let texts = match first.kind {
            TokenKind::Row | TokenKind::Comment => {
                tables::aligned(run.iter().map(|line| line[0].text))
            }
            _ => vec![spaced(text, line, &roles)],
        };
        out.extend(
            texts.iter().map(|text| {
                format!("{}{}\n", INDENT.repeat(level), text.trim_end_matches(is_blank))
            }),
        );
        for token in line.iter().take_while(|token| token.text != "|") {
            match token.kind {
                TokenKind::Open => {
                    open.push(Opened { level, is_block: roles.is_block_brace(token) })
                }
                // What opens after a long bracket has closed hangs from the line on which that one
                // opened.
                TokenKind::Close => {
                    level = open.pop().map_or(level, |opened| opened.level.min(level))
                }
                _ => {}
            }
        }
        let last = line.iter().rfind(|token| token.kind != TokenKind::Comment);
        follows_block = last.map_or(follows_block, |last| {
            last.kind == TokenKind::Close && roles.is_block_brace(last)
        });
        (is_after_gap, may_have_gap) =
            (false, last.is_none_or(|last| last.kind != TokenKind::Open));
        place += run.len();
    }
    out
}

/// How many of the first lines are set together: a table with the comments inside it, a run of
/// comments, or one other line.
fn run_length(lines: &[&[Token]]) -> usize {
    let kinds = lines.iter().map_while(|line| Some(line.first()?.kind));
    match lines[0][0].kind {
        TokenKind::Row => kinds
            .take_while(|kind| matches!(kind, TokenKind::Row | TokenKind::Comment))
            .positions(|kind| kind == TokenKind::Row)
            .last()
            .map_or(1, |last| last + 1),
        TokenKind::Comment => kinds.take_while(|&kind| kind == TokenKind::Comment).count(),
        _ => 1,
    }
}

/// The tokens of one line, with one space or none between each two.
fn spaced(text: &str, line: &[Token], roles: &Roles) -> String {
    let mut out = String::new();
    for (place, token) in line.iter().enumerate() {
        out += match place.checked_sub(1).map(|before| &line[before]) {
            None => "",
            Some(_) if token.kind == TokenKind::Comment => "  ",
            Some(before)
                if is_tight(before, token, roles)
                    || is_in_fraction(line, place)
                    || is_in_fraction(line, place - 1) =>
            {
                ""
            }
            Some(_) => " ",
        };
        // A table that starts in mid-line has raw headers, so it stays as it is.
        if token.text == "|" {
            return out + &text[token.range.start..line[line.len() - 1].range.end];
        }
        out += token.text;
    }
    out
}

/// A bar between two numbers, written without spaces, is a fraction such as `1/3`.
fn is_in_fraction(line: &[Token], place: usize) -> bool {
    let Some([above, bar, below]) =
        place.checked_sub(1).and_then(|first| line.get(first..first + 3))
    else {
        return false;
    };
    bar.text == "/"
        && [above, below].iter().all(|token| token.kind == TokenKind::Number)
        && (above.range.end, bar.range.end) == (bar.range.start, below.range.start)
}

fn is_tight(left: &Token, right: &Token, roles: &Roles) -> bool {
    match (left.kind, right.kind) {
        (TokenKind::Open, TokenKind::Close) => true,
        (TokenKind::Open, _) => !roles.is_block_brace(left),
        (_, TokenKind::Close) => !roles.is_block_brace(right),
        _ => {
            matches!(right.text, "," | ";" | ":" | "." | ".." | "^")
                || matches!(left.text, "." | ".." | "^" | "..." | "…")
                || roles.has(left, Role::Sign)
                || roles.has(right, Role::Attached)
        }
    }
}
