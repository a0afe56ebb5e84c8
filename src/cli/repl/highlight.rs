//! Colours an entry as it is typed.

use super::commands;
use crate::library;
use crate::syntax::tokens::{CLAUSE_WORDS, RESERVED, STEP_WORDS, Token, TokenKind, tokens, tokens_from};

// The terminal's own palette, so that they suit a light or a dark background.
pub const STRONG: &str = "1";
pub const FAINT: &str = "2";
const TEXT: &str = "32";
const NUMBER: &str = "33";
const KEYWORD: &str = "35";
const FUNCTION: &str = "36";

/// Keywords that stand between two operands.
pub const JOINING_WORDS: [&str; 6] = ["beats", "by", "chooses", "seen", "secretly", "as"];

pub fn painted(colour: &str, text: &str) -> String {
    format!("\x1b[{colour}m{text}\x1b[0m")
}

pub fn highlighted(text: &str) -> String {
    let (mut coloured, mut depth) = (String::new(), 0);
    for line in text.split_inclusive('\n') {
        let (word, _) = commands::split(line);
        if commands::named(word).is_some() {
            coloured += &line.replacen(word, &painted(KEYWORD, word), 1);
        } else {
            colour_line(line, &mut depth, &mut coloured);
        }
    }
    coloured
}

/// `depth` counts the open braces, since clauses are keywords only in a body.
fn colour_line(line: &str, depth: &mut usize, coloured: &mut String) {
    let is_row = tokens(line).next().is_some_and(|token| token.kind == TokenKind::Row);
    let (mut copied, mut previous) = (0, None);
    for token in tokens_from(line, 0) {
        let colour = match token.kind {
            TokenKind::Symbol if is_row && token.text == "|" => Some(FAINT),
            TokenKind::Number => Some(NUMBER),
            // A header is raw text, whatever it looks like.
            _ if is_row => None,
            TokenKind::Comment => Some(FAINT),
            TokenKind::Text | TokenKind::BrokenText => Some(TEXT),
            TokenKind::Word => {
                word_colour(token.text, previous.as_ref(), &line[token.range.end..], *depth > 0)
            }
            _ => None,
        };
        match token.text {
            "{" if !is_row => *depth += 1,
            "}" if !is_row => *depth = depth.saturating_sub(1),
            _ => {}
        }
        if let Some(colour) = colour {
            *coloured += &line[copied..token.range.start];
            *coloured += &painted(colour, token.text);
            copied = token.range.end;
        }
        previous = Some(token);
    }
    *coloured += &line[copied..];
}

fn word_colour(word: &str, previous: Option<&Token>, rest: &str, is_in_body: bool) -> Option<&'static str> {
    let starts_clause =
        previous.is_none_or(|token| matches!(token.text, "{" | ";" | "zero_sum" | "symmetric"));
    let follows_operand = previous.is_some_and(|token| {
        matches!(token.kind, TokenKind::Word | TokenKind::Number | TokenKind::Text | TokenKind::Close)
            && !RESERVED.contains(&token.text)
    });
    let is_clause = is_in_body && starts_clause && !rest.starts_with(':');
    if previous.is_some_and(|token| token.text == ".") {
        None
    } else if RESERVED.contains(&word)
        || is_clause && (CLAUSE_WORDS.contains(&word) || STEP_WORDS.contains(&word))
        || follows_operand && JOINING_WORDS.contains(&word)
    {
        Some(KEYWORD)
    } else {
        let is_builtin =
            rest.starts_with('(') && library::builtins().iter().any(|builtin| builtin.name() == word);
        is_builtin.then_some(FUNCTION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_changes_no_character() {
        let text = " :load a b\ngame é { moves end # \"\n\t| C# | 1, 2 |\n} len(\"a{1}\") + \"open";
        let coloured = highlighted(text);
        let plain = [FAINT, TEXT, NUMBER, KEYWORD, FUNCTION, "0"]
            .iter()
            .fold(coloured.clone(), |text, colour| text.replace(&format!("\x1b[{colour}m"), ""));
        assert_eq!(plain, text);
        assert!(coloured.contains(&painted(KEYWORD, "moves")) && coloured.contains(" end "));
    }
}
