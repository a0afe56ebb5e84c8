//! The values that a session hands over: as plain data, as text, as HTML and as JSON.

use std::fmt;

use itertools::Itertools;

use super::stack::{STACK_BYTES, drop_nested, with_stack};
use super::{BigRational, Error};
use crate::diagnostic::{self, error};
use crate::eval::Value;
use crate::eval::limits::check_items;
use crate::library;
use crate::render::terminal::Style;
use crate::render::{html, json};
use crate::syntax::normalized;

/// Data is dropped on the caller's stack, which may be small.
const MAX_DEPTH: usize = 500;
const NARROWEST_WIDTH: usize = 40;

/// A value that a [`Session`](super::Session) has printed or evaluated.
///
/// Text and HTML are for people: long tables are cut short, and the layout may change between
/// releases. Data and JSON are whole, and the session's limits do not cover making them.
#[derive(Clone)]
pub struct Output(pub(super) Value);

impl Output {
    /// The style sheet of `saddle report`, which covers the classes in [`html`](Self::html).
    pub const CSS: &str = html::STYLE;

    /// Gives the value as plain data. It fails for one that is nested more than 500 deep.
    pub fn data(&self) -> Result<Data, Error> {
        self.convert(|value| Data::of(value, 0)).map_err(Error::of)
    }

    /// Gives the lines that the command would print in a terminal of `width` columns, at least 40.
    pub fn text(&self, width: usize) -> String {
        let style = Style { has_colour: false, width: width.max(NARROWEST_WIDTH) };
        self.convert(|value| style.set(&library::layout(value)))
    }

    /// Gives one `<section>` element, with figures as SVG. All text in it is escaped.
    pub fn html(&self) -> String {
        self.convert(|value| html::section(&library::layout(value)))
    }

    /// Gives the line that `--json` prints.
    pub fn json(&self) -> Result<String, Error> {
        self.convert(|value| json::json(value).map(|json| json.to_string())).map_err(Error::of)
    }

    fn convert<T>(&self, convert: impl FnOnce(&Value) -> T) -> T {
        with_stack(STACK_BYTES, || convert(&self.0))
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Output").field(&self.convert(Value::brief)).finish()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        drop_nested(std::mem::take(&mut self.0));
    }
}

/// A value of the language.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `none`
    None,
    /// `true` or `false`
    Truth(bool),
    /// An exact number.
    Number(BigRational),
    /// A number that is printed with `≈`.
    Approximate(f64),
    /// A text.
    Text(String),
    /// A list, or the members of a set in order.
    List(Vec<Data>),
    /// The keys and values of a map, in order.
    Map(Vec<(Data, Data)>),
    /// A function, a game, a position or the like, as `text` writes it.
    Other(String),
    /// A set for [`Session::call`](super::Session::call). A set that comes out is a `List`.
    Set(Vec<Data>),
}

impl Data {
    /// Gives what a map holds under this text.
    pub fn get(&self, key: &str) -> Option<&Data> {
        let Self::Map(entries) = self else { return None };
        entries
            .iter()
            .find(|(own, _)| matches!(own, Self::Text(text) if text == key))
            .map(|(_, value)| value)
    }

    /// Gives the number, if this is an exact one.
    pub fn as_number(&self) -> Option<&BigRational> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub(super) fn to_value(&self, depth: usize) -> diagnostic::Result<Value> {
        if depth > MAX_DEPTH {
            return Err(error!(TooDeep, "this value is nested more than {MAX_DEPTH} deep"));
        }
        let inner = |data: &Self| data.to_value(depth + 1);
        let key = |data: &Self, role| inner(data).and_then(|key| key.check_key(role).map(|()| key));
        let value = match self {
            Self::None => Value::Nothing,
            Self::Truth(truth) => Value::Truth(*truth),
            Self::Number(number) => Value::Number(number.into()),
            Self::Approximate(number) => Value::approximate(*number)?,
            Self::Text(text) => normalized(text).into(),
            Self::List(items) => Value::from_items(items.iter().map(inner).try_collect()?),
            Self::Set(members) => {
                Value::set(members.iter().map(|data| key(data, "a member of a set")).try_collect()?)
            }
            Self::Map(entries) => {
                let entry = |(own, value): &(Self, Self)| Ok((key(own, "a key")?, inner(value)?));
                Value::map(entries.iter().map(entry).collect::<diagnostic::Result<Vec<_>>>()?)
            }
            Self::Other(text) => {
                return Err(error!(NotApplicable, "`{text}` only describes a value"));
            }
        };
        check_items(value.length().unwrap_or(0))?;
        value.within_limits()
    }

    fn of(value: &Value, depth: usize) -> diagnostic::Result<Self> {
        if depth > MAX_DEPTH {
            return Err(error!(TooDeep, "this value is nested more than {MAX_DEPTH} deep"));
        }
        let inner = |value: &Value| Self::of(value, depth + 1);
        Ok(match value {
            Value::Nothing => Self::None,
            Value::Truth(truth) => Self::Truth(*truth),
            Value::Number(number) => Self::Number(BigRational::from(number)),
            Value::Approximate(number) => Self::Approximate(number.value),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Map(map) => Self::Map(
                map.iter()
                    .map(|(key, value)| Ok((inner(key)?, inner(value)?)))
                    .collect::<diagnostic::Result<_>>()?,
            ),
            _ => match value.as_items() {
                Some(items) => {
                    Self::List(items.iter().map(inner).collect::<diagnostic::Result<_>>()?)
                }
                None => Self::Other(value.to_text()?),
            },
        })
    }
}
