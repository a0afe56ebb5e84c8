//! The players of a game, or the moves of one: distinct values in a fixed order.

use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Result, Span, error};
use crate::eval::value::{InDecimals, Value, in_decimals};
use crate::math::decimal::is_short_decimal;

type Distinct = IndexSet<Value, FxBuildHasher>;

/// The truth value says whether their game is written in decimals, and so is printed in them.
#[derive(Clone)]
pub struct Labels(Rc<Distinct>, bool);

/// A label and where it is written.
pub struct Placed {
    pub value: Value,
    pub span: Span,
}

impl Labels {
    /// Reads a user's list, set or map, which must have items and no repeats.
    pub fn of(collection: &Value, noun: &str) -> Result<Self> {
        let hint = collection.as_i64().map(|count| format!("to number them, write `1..{count}`"));
        let items = collection
            .items(format_args!("the {noun}s"))
            .map_err(|error| error.maybe_help(hint))?;
        if !matches!(collection, Value::Map(_)) {
            collection.check_key(&format!("a {noun}"))?;
        }
        let mut labels = Distinct::with_capacity_and_hasher(items.len(), FxBuildHasher);
        if let Some(repeat) = items.iter().find(|&item| !labels.insert(item.clone())) {
            return Err(error!(DefinedTwice, "the {noun} `{}` is listed twice", repeat.label()));
        }
        if labels.is_empty() {
            Err(error!(BadValue, "there must be at least one {noun}, but this is empty"))
        } else {
            Ok(Self(Rc::new(labels), false))
        }
    }

    pub fn unnamed_players() -> Self {
        ["row", "column"].into_iter().map(Value::from).collect()
    }

    pub fn numbered(count: usize) -> Self {
        (1..=count).map(Value::from).collect()
    }

    #[inline]
    pub fn find(&self, label: &Value, noun: &str) -> Result<usize> {
        self.0.get_index_of(label).ok_or_else(|| self.unknown(label, noun))
    }

    /// `noun` may say whose it is: "move of `alice`".
    #[cold]
    fn unknown(&self, label: &Value, noun: &str) -> Diagnostic {
        let hint = label.hint_among(self.iter(), "choices");
        error!(UnknownLabel, "`{}` is not a {noun}", label.label()).help(hint)
    }

    /// Among thirds, a half stays a fraction.
    pub fn with_decimals(self, has_decimals: bool) -> Self {
        let has_decimals = has_decimals
            && self.iter().all(|label| label.exact("").ok().is_none_or(is_short_decimal));
        Self(self.0, has_decimals)
    }

    pub fn has_decimals(&self) -> bool {
        self.1
    }

    /// Any label of the same game, as it is printed.
    pub fn written(&self, label: &Value) -> String {
        self.1.then(|| in_decimals(label)).flatten().unwrap_or_else(|| label.label())
    }

    pub fn name(&self, place: usize) -> String {
        self.written(&self[place])
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.iter().map(|label| self.written(label))
    }

    /// The labels at these places, to be printed as these are.
    pub fn part(&self, places: &[usize]) -> Self {
        Self::from_iter(places.iter().map(|&place| self[place].clone())).with_decimals(self.1)
    }

    /// The map from each label to its value.
    pub fn paired<T: Into<Value>>(&self, values: impl IntoIterator<Item = T>) -> Value {
        self.marked(Value::map(self.iter().zip(values)))
    }

    /// The list of the labels at these places.
    pub fn picked(&self, places: &[usize]) -> Value {
        self.marked(Value::list(places.iter().map(|&place| &self[place])))
    }

    pub fn listed(&self) -> Value {
        self.marked(Value::list(self.iter()))
    }

    /// Lets a plain list or map of their game print in decimals, if the game is written in them.
    pub fn marked(&self, value: Value) -> Value {
        if self.1 { value.attach(Rc::new(InDecimals)) } else { value }
    }
}

impl Deref for Labels {
    type Target = Distinct;
    fn deref(&self) -> &Distinct {
        &self.0
    }
}

/// Repeats are dropped.
impl FromIterator<Value> for Labels {
    fn from_iter<I: IntoIterator<Item = Value>>(labels: I) -> Self {
        Self(Rc::new(labels.into_iter().collect()), false)
    }
}

/// The same labels in another order are not equal.
impl PartialEq for Labels {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.iter().eq(other.iter())
    }
}
