//! A value as plain text: whole for `text`, and cut short for messages.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::Value;
use crate::diagnostic::Result;
use crate::diagnostic::wording::{clipped, grouped};
use crate::eval::games::sequential::Behaviour;
use crate::eval::limits::{MAX_TEXT_BYTES, text_too_long};
use crate::math::Rational;
use crate::math::algebra::Notation;
use crate::math::decimal::{is_short_decimal, parse_number, significant};
use crate::syntax::is_name;

const BRIEF_WIDTH: usize = 100;

/// A list or a map that carries this prints its short decimals as such.
pub struct InDecimals;

/// Writes a short decimal, or a short list of numbers with its decimals as such.
pub fn in_decimals(value: &Value) -> Option<String> {
    const LONGEST_LIST: usize = 12;
    const MOST_DIGITS: usize = 24;
    match value {
        Value::Number(number) if !number.is_integer() && is_short_decimal(number) => {
            Some(significant(number, MOST_DIGITS))
        }
        Value::List(items) if items.len() <= LONGEST_LIST && items.iter().all(Value::is_number) => {
            let mut texts =
                items.iter().map(|item| in_decimals(item).unwrap_or_else(|| item.label()));
            Some(format!("[{}]", texts.join(", ")))
        }
        _ => None,
    }
}

/// A buffer that fails once it is full, which ends the walk of a huge value.
pub(super) struct Writer {
    text: String,
    room: usize,
    shortens_numbers: bool,
}

impl Write for Writer {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.text.push_str(piece);
        if self.text.len() > self.room { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Value {
    /// What `text(x)` gives: a text as it is, and anything else as it would be written.
    pub fn to_text(&self) -> Result<String> {
        match self {
            Self::Text(text) => Ok(text.to_string()),
            _ => self.to_source(),
        }
    }

    pub fn to_source(&self) -> Result<String> {
        let mut writer =
            Writer { text: String::new(), room: MAX_TEXT_BYTES, shortens_numbers: false };
        writer.value(self).map_err(|_| text_too_long())?;
        Ok(writer.text)
    }

    /// The source of the value in at most about `width` characters, with long numbers shortened.
    pub fn abridged(&self, width: usize) -> String {
        let mut writer = Writer { text: String::new(), room: 4 * width, shortens_numbers: true };
        // A full buffer is what ends a long value.
        writer.value(self).ok();
        clipped(&writer.text, width)
    }

    /// The value in brief, and an approximate number's bound unless all twelve digits hold.
    pub fn with_bound(&self) -> String {
        const HALF_A_TWELFTH_DIGIT: f64 = 5e-13;
        match self {
            Self::Approximate(number)
                if let Some(bound) = number.known_bound()
                    && bound > HALF_A_TWELFTH_DIGIT * number.value.abs() =>
            {
                format!("{} (to within {})", self.brief(), rounded_up(bound))
            }
            _ => self.brief(),
        }
    }

    pub fn brief(&self) -> String {
        self.abridged(BRIEF_WIDTH)
    }

    pub fn has_decimals(&self) -> bool {
        self.attachment().is_some_and(|own| own.is::<InDecimals>())
    }

    /// A key or an item of this value in decimals, if it is to be printed so.
    pub fn decimal_part(&self, part: &Self) -> Option<String> {
        self.has_decimals().then(|| in_decimals(part)).flatten()
    }

    /// The value as the name of a player, a move or a header. A text loses its quotes.
    pub fn label(&self) -> String {
        match self {
            Self::Text(text) => clipped(text, BRIEF_WIDTH),
            _ => self.brief(),
        }
    }

    /// "the number 3", "the list [1, 2]".
    pub fn described(&self) -> String {
        let kind = self.kind().split_once(' ').map_or("", |(_, noun)| noun);
        match self {
            Self::Nothing | Self::Truth(_) => format!("`{}`", self.brief()),
            Self::Game(game) => format!("the game `{}`", game.name()),
            Self::Interval(_) => format!("`{}`", self.brief()),
            _ if self.is_function() => format!("the function `{}`", self.function_name()),
            _ => format!("the {kind} {}", self.abridged(60)),
        }
    }

    /// The name that a function or a stock automaton was defined with.
    pub fn own_name(&self) -> Option<String> {
        match self {
            Self::Automaton(automaton) => automaton.name().map(Into::into),
            _ => Some(self.function_name().to_string())
                .filter(|name| !name.is_empty() && name != "lambda"),
        }
    }

    fn function_name(&self) -> &str {
        match self {
            Self::Closure(closure) => &closure.function().signature.name,
            Self::Builtin(builtin) => builtin.name(),
            Self::Behaviour(_) | Self::Strategy(_) => &Behaviour::signature().name,
            _ => "",
        }
    }
}

impl Writer {
    pub(super) fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::Unset | Value::Nothing | Value::Memo(_) => self.write_str("none"),
            Value::Truth(truth) => write!(self, "{truth}"),
            Value::Number(number) if self.shortens_numbers => self.write_str(&short_number(number)),
            Value::Number(number) => write!(self, "{number}"),
            Value::Approximate(number) => {
                write!(self, "≈{}", significant(&number.supported_digits(), 12))
            }
            Value::Formula(own) => {
                let notation =
                    if self.shortens_numbers { Notation::Book } else { Notation::Source };
                self.write_str(&own.written(notation))
            }
            Value::Interval(ends) => self.series(
                ["interval(", ")"],
                ends.iter().filter(|end| end.is_number()),
                Self::value,
            ),
            Value::Text(text) => self.write_str(&quoted(text)),
            Value::List(items) => {
                self.series(["[", "]"], items.iter(), |writer, item| writer.member(value, item))
            }
            Value::SmallSet(_) | Value::Cells(_) | Value::Set(_) => {
                self.series(["{", "}"], value.as_items().unwrap_or_default().iter(), Self::value)
            }
            Value::Map(map) if map.is_empty() => self.write_str("{:}"),
            Value::Map(map) => self.series(["{", "}"], map.iter(), |writer, (key, item)| {
                match key {
                    Value::Text(text) => writer.write_str(&key_source(text))?,
                    _ => writer.member(value, key)?,
                }
                writer.write_str(": ")?;
                writer.member(value, item)
            }),
            Value::Closure(_) | Value::Builtin(_) | Value::Behaviour(_) | Value::Strategy(_) => {
                write!(self, "<fn {}>", value.function_name())
            }
            Value::Policy(_) => self.write_str("<policy>"),
            Value::Game(game) => write!(self, "<game {}>", game.name()),
            Value::Automaton(automaton) => {
                self.write_str(automaton.name().unwrap_or("<automaton>"))
            }
            Value::Position(sum) => self.position(&sum.position),
            Value::Form(value) => {
                let mut text = String::new();
                value.form.write(&mut text, self.room + 8);
                self.write_str(&text)
            }
        }
    }

    /// Only what is shown to a person has decimals, so `text` gives the same for equal values.
    fn member(&mut self, whole: &Value, part: &Value) -> fmt::Result {
        match self.shortens_numbers.then(|| whole.decimal_part(part)).flatten() {
            Some(decimals) => self.write_str(&decimals),
            None => self.value(part),
        }
    }

    pub(super) fn series<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        for (place, item) in items.enumerate() {
            self.write_str(if place == 0 { "" } else { ", " })?;
            write(self, item)?;
        }
        self.write_str(close)
    }
}

pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '{' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            '\t' => literal.push_str("\\t"),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

/// A text as a key or a label is written: bare where it is a name.
pub fn key_source(text: &str) -> String {
    if is_name(text) { text.into() } else { quoted(text) }
}

/// A very long whole number loses its middle, and a very long fraction becomes a decimal.
pub fn short_number(number: &Rational) -> String {
    const LONGEST_RUN: usize = 40;
    let text = number.to_string();
    match text.trim_start_matches('-').split('/').map(str::len).max().unwrap_or(0) {
        ..=LONGEST_RUN => text,
        _ if !number.is_integer() => decimal(number),
        length => {
            format!("{}…{} ({} digits)", &text[..10], &text[text.len() - 5..], grouped(length))
        }
    }
}

/// Six digits, with `…` if there are more.
pub fn decimal(number: &Rational) -> String {
    let text = significant(number, 6);
    if parse_number(&text).as_ref() == Ok(number) {
        return text;
    }
    // A number that only rounds to a short one keeps its zeros, lest `1…` be read as more than 1.
    let text = if text.contains('.') || text.len() > 5 && !text.contains('e') {
        text
    } else {
        text.split_once('e').map_or_else(
            || format!("{text}.000"),
            |(digits, exponent)| format!("{digits}.000e{exponent}"),
        )
    };
    text.split_once('e')
        .map_or_else(|| format!("{text}…"), |(digits, exponent)| format!("{digits}…e{exponent}"))
}

/// Two digits that are no smaller than the bound itself.
pub fn rounded_up(within: f64) -> String {
    let exact = Rational::from_float(within).unwrap_or_default();
    let text = significant(&exact, 2);
    if parse_number(&text).is_ok_and(|shown| shown >= exact) {
        text
    } else {
        significant(&(exact * Rational::new(21, 20)), 2)
    }
}
