//! Finds the parts of a text to colour, in the REPL and on a page. The text may be unfinished.

use std::ops::Range;

use super::keywords::{CLAUSE_WORDS, GIVEN, JOINING_WORDS, MEMO, RESERVED, STEP_WORDS};
use super::tokens::{Token, TokenKind, tokens, tokens_from};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shade {
    Keyword,
    Number,
    Text,
    /// A comment, or the bar of a table.
    Faint,
    /// A name that is called.
    Callee,
}

/// The ranges come in the order of the text.
pub fn shades(text: &str) -> Vec<(Range<usize>, Shade)> {
    // Clauses are keywords only in a body, so the open braces are counted.
    let mut shades = Vec::new();
    let mut depth = 0usize;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let is_row = tokens(line).next().is_some_and(|token| token.kind == TokenKind::Row);
        let mut previous = None;
        for token in tokens_from(line, 0) {
            let shade = match token.kind {
                TokenKind::Symbol if is_row && token.text == "|" => Some(Shade::Faint),
                TokenKind::Number => Some(Shade::Number),
                // A header is raw text, whatever it looks like.
                _ if is_row => None,
                TokenKind::Comment => Some(Shade::Faint),
                TokenKind::Text | TokenKind::BrokenText => Some(Shade::Text),
                TokenKind::Word => {
                    word_shade(token.text, previous.as_ref(), &line[token.range.end..], depth > 0)
                }
                _ => None,
            };
            match token.text {
                "{" if !is_row => depth += 1,
                "}" if !is_row => depth = depth.saturating_sub(1),
                _ => {}
            }
            shades.extend(
                shade.map(|shade| (start + token.range.start..start + token.range.end, shade)),
            );
            previous = Some(token);
        }
        start += line.len();
    }
    shades
}

fn starts_condition(token: Token) -> bool {
    token.kind == TokenKind::Number || super::is_name(token.text)
}

fn word_shade(word: &str, previous: Option<&Token>, rest: &str, is_in_body: bool) -> Option<Shade> {
    let starts_clause =
        previous.is_none_or(|token| matches!(token.text, "{" | ";" | "zero_sum" | "symmetric"));
    let follows_operand = previous.is_some_and(|token| {
        matches!(
            token.kind,
            TokenKind::Word | TokenKind::Number | TokenKind::Text | TokenKind::Close
        ) && !RESERVED.contains(&token.text)
    });
    let is_clause = is_in_body && starts_clause && !rest.starts_with(':');
    if previous.is_some_and(|token| token.text == ".") {
        None
    } else if RESERVED.contains(&word)
        || is_clause && (CLAUSE_WORDS.contains(&word) || STEP_WORDS.contains(&word))
        || word == MEMO && tokens(rest).next().is_some_and(|next| next.text == "fn")
        || word == GIVEN
            && starts_clause
            && !is_in_body
            && tokens(rest).next().is_some_and(starts_condition)
        || follows_operand && JOINING_WORDS.contains(&word)
    {
        Some(Shade::Keyword)
    } else {
        rest.starts_with('(').then_some(Shade::Callee)
    }
}
