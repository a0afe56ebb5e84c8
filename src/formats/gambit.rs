//! What Gambit's file formats share: braces, quoted labels, exact numbers and the header.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::FormatError;
use crate::diagnostic::wording::{clipped, counted};
use crate::math::Rational;
use crate::math::decimal::{MAX_DIGITS, NumberFault, parse_number};

pub type Parsed<T> = Result<T, FormatError>;

/// Building a game costs each payoff a step for each player.
pub const MAX_PLAYERS: usize = 100;

/// Exponents let a short file spell numbers that fill the memory. This many bits are allowed
/// beyond what the length of the file accounts for.
const SPARE_BITS: usize = 1 << 28;

/// A message shows this many characters of an unexpected token.
const LONGEST_TOKEN: usize = 24;

pub struct Header {
    pub title: String,
    pub players: Vec<String>,
}

/// Reads tokens from left to right. Between calls it rests on the first byte of a token.
pub struct Reader<'a> {
    text: &'a str,
    place: usize,
    /// The bytes of the last token read.
    last: Range<usize>,
    bits_left: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let bits_left = text.len().saturating_mul(64).saturating_add(SPARE_BITS);
        let mut reader = Self { text, place: 0, last: 0..0, bits_left };
        reader.advance_to(0);
        reader
    }

    /// Where the next token starts.
    pub fn place(&self) -> usize {
        self.place
    }

    /// The bytes from `start` to the end of the last token read.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.last.end
    }

    pub fn last_range(&self) -> Range<usize> {
        self.last.clone()
    }

    /// An error about the last token read.
    pub fn error(&self, message: impl Into<String>) -> FormatError {
        self.error_since(self.last.start, message)
    }

    /// An error about all that has been read since `start`.
    pub fn error_since(&self, start: usize, message: impl Into<String>) -> FormatError {
        FormatError::new(message, self.since(start))
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.place
    }

    #[inline]
    pub fn is_at(&self, symbol: u8) -> bool {
        self.text.as_bytes().get(self.place) == Some(&symbol)
    }

    /// Passes a brace or a comma if it comes next.
    #[inline]
    pub fn accept(&mut self, symbol: u8) -> bool {
        let found = self.is_at(symbol);
        if found {
            self.advance_to(self.place + 1);
        }
        found
    }

    pub fn accept_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.advance_to(self.place + word.len());
        }
        found
    }

    /// Passes the brace that opens `what`.
    pub fn open(&mut self, what: &str) -> Parsed<()> {
        if self.accept(b'{') { Ok(()) } else { Err(self.expected(&format!("`{{` to open {what}"))) }
    }

    /// The next token, or the end of the last one where the file has no more.
    fn next_range(&self) -> Range<usize> {
        match self.text.as_bytes().get(self.place) {
            None => self.since(self.last.end),
            Some(b'"') => self.place..self.closing_quote().unwrap_or(self.place) + 1,
            Some(_) => self.place..self.place + self.word().len().max(1),
        }
    }

    /// An error about the next token.
    pub fn error_ahead(&self, message: impl Into<String>) -> FormatError {
        FormatError::new(message, self.next_range())
    }

    pub fn expected(&self, what: &str) -> FormatError {
        let token = &self.text[self.next_range()];
        let found = match token.chars().next() {
            None => "the file ends".into(),
            Some('"') => "found quoted text".into(),
            Some(_) => {
                let shown = clipped(token, LONGEST_TOKEN);
                format!("found `{}`", shown.chars().map(char::escape_debug).format(""))
            }
        };
        self.error_ahead(format!("expected {what}, but {found}"))
    }

    /// Reads a header such as `NFG 1 R "title" { "player"… }`.
    pub fn header(&mut self, format: &str, version: &str) -> Parsed<Header> {
        let example = format!(r#"`{format} {version} R "Title" {{ "Ann" "Bob" }}`"#);
        for (allowed, what) in [
            (&[format][..], format!("`{format}`")),
            (&[version], format!("version `{version}` of the format")),
            (&["R", "D"], "`R` or `D`".into()),
        ] {
            if !allowed.iter().any(|word| self.accept_word(word)) {
                return Err(self
                    .expected(&what)
                    .with_help(format!("such a file starts like {example}")));
            }
        }
        let title = self.label("the game's title in quotes")?;
        let start = self.place;
        let players = self.labels("player")?;
        if players.len() > MAX_PLAYERS {
            let message = format!(
                "the game has {} players, and at most {MAX_PLAYERS} can be read",
                players.len()
            );
            return Err(self.error_since(start, message));
        }
        Ok(Header { title, players })
    }

    /// Passes the comment that may follow the header.
    pub fn skip_comment(&mut self) -> Parsed<()> {
        if self.is_at(b'"') {
            self.label("a comment")?;
        }
        Ok(())
    }

    pub fn label(&mut self, what: &str) -> Parsed<String> {
        if !self.is_at(b'"') {
            return Err(self.expected(what));
        }
        let Some(end) = self.closing_quote() else {
            let help = "a quote after a backslash is part of the text, and does not close it";
            return Err(self.error_ahead("this quote is never closed").with_help(help));
        };
        let mut label = self.text[self.place + 1..end].replace("\\\"", "\"");
        if ends_in_backslash(&label) {
            label.pop();
        }
        self.advance_to(end + 1);
        Ok(label)
    }

    /// Reads one or more names in braces, and makes them distinct. `kind` says what they name.
    pub fn labels(&mut self, kind: &str) -> Parsed<Vec<String>> {
        let start = self.place;
        self.open(&format!("the list of {kind}s"))?;
        let mut labels = Vec::new();
        let what = format!("a {kind}'s name in quotes or `}}`");
        while !self.accept(b'}') {
            labels.push(self.label(&what)?);
        }
        if labels.is_empty() {
            return Err(self.error_since(start, format!("there must be at least one {kind}")));
        }
        Ok(made_distinct(labels))
    }

    /// Reads the payoffs and the closing brace of the outcome that begins at `start`.
    pub fn payoffs(&mut self, players: usize, start: usize) -> Parsed<Vec<Rational>> {
        let mut payoffs = Vec::with_capacity(players);
        while !self.accept(b'}') {
            payoffs.push(self.number("a payoff or `}`")?);
            self.accept(b',');
        }
        if payoffs.len() != players {
            let given = counted(payoffs.len(), "payoff");
            let needed = counted(players, "player");
            let message = format!("this outcome has {given}, but the game has {needed}");
            return Err(self.error_since(start, message));
        }
        Ok(payoffs)
    }

    /// Reads a whole number from 0 up. One too large for a machine word becomes `usize::MAX`.
    pub fn count(&mut self, what: &str) -> Parsed<usize> {
        let word = self.word();
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.expected(what));
        }
        self.advance_to(self.place + word.len());
        Ok(word.parse().unwrap_or(usize::MAX))
    }

    #[inline]
    pub fn number(&mut self, what: &str) -> Parsed<Rational> {
        let Some((number, length)) = short_decimal(&self.text.as_bytes()[self.place..]) else {
            return self.long_number(what);
        };
        self.advance_to(self.place + length);
        Ok(number)
    }

    fn long_number(&mut self, what: &str) -> Parsed<Rational> {
        let word = self.word();
        let number = parse_number(word).map_err(|fault| match fault {
            NumberFault::Malformed => {
                self.expected(what).with_help("numbers look like 3, -0.5, 3/4 or 1.5E-3")
            }
            NumberFault::ZeroDenominator => self.error_ahead("this fraction divides by zero"),
            NumberFault::TooLarge => {
                self.error_ahead(format!("this number has more than {MAX_DIGITS} digits"))
            }
        })?;
        if number.bits() > self.bits_left {
            return Err(self.error_ahead("the numbers up to here have too many digits in all"));
        }
        self.bits_left -= number.bits();
        self.advance_to(self.place + word.len());
        Ok(number)
    }

    fn word(&self) -> &'a str {
        let rest = &self.text[self.place..];
        &rest[..rest.bytes().position(ends_word).unwrap_or(rest.len())]
    }

    fn closing_quote(&self) -> Option<usize> {
        let mut pairs = self.text.as_bytes()[self.place..].windows(2);
        pairs
            .position(|pair| pair[1] == b'"' && pair[0] != b'\\')
            .map(|offset| self.place + offset + 1)
    }

    #[inline]
    fn advance_to(&mut self, end: usize) {
        self.last = self.place..end;
        self.place = self.text.len() - self.text.as_bytes()[end..].trim_ascii_start().len();
    }
}

#[inline]
fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'{' | b'}' | b',' | b'"')
}

/// The leading number and its length, if it is a decimal that fits a machine word, as most do.
#[inline]
fn short_decimal(bytes: &[u8]) -> Option<(Rational, usize)> {
    let negative = bytes.first() == Some(&b'-');
    let mut length = usize::from(negative);
    let mut value = 0i64;
    let mut digits = 0u32;
    let mut point = None;
    while let Some(&byte) = bytes.get(length) {
        match byte {
            b'0'..=b'9' if digits < 18 => {
                (value, digits) = (value * 10 + i64::from(byte - b'0'), digits + 1)
            }
            b'.' if point.is_none() => point = Some(digits),
            _ if ends_word(byte) => break,
            _ => return None,
        }
        length += 1;
    }
    let value = if negative { -value } else { value };
    let number = point
        .map_or(Rational::whole(value), |point| Rational::new(value, 10i64.pow(digits - point)));
    (digits > 0).then_some((number, length))
}

/// An empty label becomes its position, and a repeat gets `_2`, `_3`, …. The others stay.
pub fn made_distinct(mut labels: Vec<String>) -> Vec<String> {
    let mut taken: FxHashSet<String> = labels.iter().cloned().collect();
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for (place, label) in labels.iter_mut().enumerate() {
        if label.is_empty() {
            *label = (place + 1).to_string();
            if taken.insert(label.clone()) {
                continue;
            }
        } else if !uses.contains_key(label) {
            uses.insert(label.clone(), 1);
            continue;
        }
        let mut unused = 1;
        let suffix = uses.get_mut(label).unwrap_or(&mut unused);
        *label = loop {
            *suffix += 1;
            let renamed = format!("{label}_{suffix}");
            if taken.insert(renamed.clone()) {
                break renamed;
            }
        };
    }
    labels
}

/// The format cannot end a label with a backslash, which would escape the closing quote. Such a
/// label is written with one more space after it, and reading takes that space off again.
fn ends_in_backslash(label: &str) -> bool {
    label.trim_end_matches(' ').ends_with('\\')
}

pub fn quoted(label: &str) -> String {
    format!("\"{}{}\"", label.replace('"', "\\\""), if ends_in_backslash(label) { " " } else { "" })
}

/// Writes labels as `{ "a" "b" }`.
pub fn quoted_list(labels: &[String]) -> String {
    format!("{{ {} }}", labels.iter().map(|label| quoted(label)).join(" "))
}

/// Whether Gambit itself accepts the label.
pub fn is_portable(label: &str) -> bool {
    label.is_empty()
        || label
            .split(' ')
            .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic()))
}
