//! A coarse split into tokens, for work that comes before parsing or needs no tree: balancing
//! brackets, wording errors, highlighting.

use std::ops::Range;

use super::MAX_BRACKET_DEPTH;

const LONG_SYMBOLS: [&str; 22] = [
    "...", "..=", "===", "!==", "..", "==", "!=", "<=", ">=", "=>", "->", "&&", "||", "**", "//",
    "<>", "=<", ":=", "+=", "-=", "/*", "::",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    /// A text whose quote or insert is not closed. It runs to the end of its line.
    BrokenText,
    Comment,
    /// A whole line of a table.
    Row,
    Open,
    Close,
    LineBreak,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub range: Range<usize>,
}

pub struct Tokens<'a> {
    text: &'a str,
    position: usize,
    at_line_start: bool,
}

pub fn tokens(text: &str) -> Tokens<'_> {
    Tokens { text, position: 0, at_line_start: true }
}

/// The tokens from `position` on, which is taken not to start a line.
pub fn tokens_from(text: &str, position: usize) -> Tokens<'_> {
    Tokens { text, position, at_line_start: false }
}

pub fn is_blank(character: char) -> bool {
    character != '\n' && (character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}'))
}

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && pest::unicode::XID_CONTINUE(character)
}

/// Splits at every character that cannot be part of a word, even inside texts and comments.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word_character(character)).filter(|word| !word.is_empty())
}

pub fn closer_of(opener: u8) -> u8 {
    match opener {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.text[self.position..].trim_start_matches(is_blank);
        let start = self.text.len() - rest.len();
        let line = || rest.find('\n').unwrap_or(rest.len());
        let (kind, length) = match rest.chars().next()? {
            '\n' => (TokenKind::LineBreak, 1),
            '#' => (TokenKind::Comment, line()),
            '|' if self.at_line_start => (TokenKind::Row, line()),
            '"' => match text_length(rest) {
                Some(length) => (TokenKind::Text, length),
                None => (TokenKind::BrokenText, line()),
            },
            '(' | '[' | '{' => (TokenKind::Open, 1),
            ')' | ']' | '}' => (TokenKind::Close, 1),
            '0'..='9' => (TokenKind::Number, number_length(rest.as_bytes())),
            first if is_word_character(first) => {
                (TokenKind::Word, rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()))
            }
            ',' => (TokenKind::Symbol, 1),
            first => {
                let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                (TokenKind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
            }
        };
        self.position = start + length;
        self.at_line_start = kind == TokenKind::LineBreak;
        Some(Token { kind, text: &rest[..length], range: start..self.position })
    }
}

fn number_length(bytes: &[u8]) -> usize {
    let is_digit = |place: usize| bytes.get(place).is_some_and(u8::is_ascii_digit);
    let is_exponent = |place: usize| matches!(bytes.get(place), Some(b'e' | b'E'));
    let mut length = 0;
    loop {
        let sign = ["-", "+", "−"]
            .iter()
            .find(|sign| is_exponent(length) && bytes[length + 1..].starts_with(sign.as_bytes()));
        length += match sign {
            Some(sign) if is_digit(length + 1 + sign.len()) => 1 + sign.len(),
            _ if is_digit(length) => 1,
            _ if (is_exponent(length) || matches!(bytes.get(length), Some(b'_' | b'.')))
                && is_digit(length + 1) =>
            {
                1
            }
            _ => break,
        };
    }
    length + usize::from(bytes.get(length) == Some(&b'%'))
}

/// The length of the text literal that `rest` starts with, if it and its inserts close on this
/// line.
pub fn text_length(rest: &str) -> Option<usize> {
    let mut awaited = vec![b'"'];
    let mut bytes = rest.bytes().enumerate().skip(1);
    while let Some((place, byte)) = bytes.next() {
        let innermost = *awaited.last()?;
        match (innermost == b'"', byte) {
            (_, b'\n') => return None,
            _ if byte == innermost => drop(awaited.pop()),
            (true, b'\\') => drop(bytes.next().filter(|(_, escaped)| *escaped != b'\n')?),
            (_, b'{') | (false, b'(' | b'[') => awaited.push(closer_of(byte)),
            (false, b'"') => awaited.push(b'"'),
            (false, b')' | b']' | b'}' | b'|' | b'#') => return None,
            _ => {}
        }
        if awaited.is_empty() {
            return Some(place + 1);
        }
        if awaited.len() > MAX_BRACKET_DEPTH {
            return None;
        }
    }
    None
}
