//! Lists and maps, with what each knows of its contents and of how it should print.

use std::any::Any;
use std::borrow::Cow;
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Value;
use super::sets::small_members;
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::limits::{MAX_NESTED_ITEMS, MAX_VALUE_DEPTH};

pub type Entries = IndexMap<Value, Value, FxBuildHasher>;

#[derive(Clone)]
pub struct Collection<T> {
    contents: T,
    summary: Summary,
    /// The typed answer that the library made the contents from. Equality ignores it.
    attachment: Option<Rc<dyn Any>>,
}

pub type List = Collection<Vec<Value>>;
pub type Map = Collection<Entries>;

impl<T> Deref for Collection<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.contents
    }
}

/// Facts about all that a value holds, kept so that no check has to walk it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Summary {
    depth: u16,
    items: u32,
    pub has_approximate: bool,
    /// It holds a function or a game.
    pub has_opaque: bool,
}

impl Summary {
    pub fn around<'a>(contents: impl Iterator<Item = &'a Value>) -> Self {
        let mut whole = Self::default();
        for part in contents.map(Value::summary) {
            whole.depth = whole.depth.max(part.depth);
            whole.items = whole.items.saturating_add(part.items).saturating_add(1);
            whole.has_approximate |= part.has_approximate;
            whole.has_opaque |= part.has_opaque;
        }
        Self { depth: whole.depth.saturating_add(1), ..whole }
    }

    /// The summary of a value that holds the contents of both.
    pub fn beside(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            items: self.items.saturating_add(other.items),
            has_approximate: self.has_approximate || other.has_approximate,
            has_opaque: self.has_opaque || other.has_opaque,
        }
    }

    /// Estimates the memory of the items as if none were shared, without their texts and digits.
    pub fn bytes(self) -> usize {
        (self.items as usize).saturating_mul(size_of::<Value>())
    }

    /// Whether the value is exact, and small enough to be compared in an instant.
    #[inline]
    pub fn is_plain(self) -> bool {
        const MOST_ITEMS: u32 = 1_000;
        !self.has_approximate && self.items <= MOST_ITEMS
    }

    pub fn depth_only(self) -> Self {
        Self { depth: self.depth, ..Self::default() }
    }

    /// The summary of a function or a game. Only dropping it goes into its `contents`.
    pub fn opaque<'a>(contents: impl Iterator<Item = &'a Value>) -> Self {
        Self { depth: Self::around(contents).depth, has_opaque: true, ..Self::default() }
    }
}

impl List {
    pub(super) fn new(items: Vec<Value>) -> Rc<Self> {
        Rc::new(Self { summary: Summary::around(items.iter()), contents: items, attachment: None })
    }
}

impl Value {
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(List::new(items.into_iter().map(Into::into).collect()))
    }

    /// The keys must have passed `check_key`.
    pub fn map<K: Into<Value>, V: Into<Value>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        Self::from_entries(
            entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
        )
    }

    pub fn from_entries(entries: Entries) -> Self {
        let summary = Summary::around(entries.keys().chain(entries.values()));
        Self::Map(Rc::new(Map { contents: entries, summary, attachment: None }))
    }

    #[inline]
    pub fn summary(&self) -> Summary {
        match self {
            Self::List(list) | Self::Set(list) => list.summary,
            Self::Map(map) => map.summary,
            Self::Closure(closure) => closure.summary,
            Self::Automaton(automaton) => automaton.summary(),
            Self::Game(game) => game.summary(),
            Self::Position(sum) => sum.summary,
            Self::Builtin(_) | Self::Behaviour(_) => {
                Summary { has_opaque: true, ..Summary::default() }
            }
            Self::Approximate(_) => Summary { has_approximate: true, ..Summary::default() },
            _ => Summary::default(),
        }
    }

    /// Refuses a value that is too deep or too large to compare, print or drop.
    #[inline]
    pub fn within_limits(self) -> Result<Self> {
        let summary = self.summary();
        if summary.depth > MAX_VALUE_DEPTH || summary.items > MAX_NESTED_ITEMS {
            Err(beyond_limits(summary))
        } else {
            Ok(self)
        }
    }

    /// Whether it can be a set's member, a map's key or a move.
    #[inline]
    pub fn check_key(&self, role: &str) -> Result<()> {
        let summary = self.summary();
        if summary.has_approximate {
            return Err(error!(Approximate, "an approximate number cannot be {role}")
                .help("make it exact with `round(x, digits: 6)`"));
        }
        if summary.has_opaque {
            return Err(error!(
                WrongType,
                "a function or a game cannot be {role}, nor part of one"
            ));
        }
        Ok(())
    }

    /// What `for` goes through: a list's items, a set's members or a map's keys.
    pub fn as_items(&self) -> Option<Cow<'_, [Value]>> {
        match self {
            Self::List(list) | Self::Set(list) => Some(Cow::Borrowed(list)),
            Self::SmallSet(bits) => Some(small_members(*bits).collect()),
            Self::Map(map) => Some(map.keys().cloned().collect()),
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        match self {
            Self::Map(map) => map.get(&Self::from(name)),
            _ => None,
        }
    }

    /// Only a list or a map can carry an attachment.
    pub fn attach(mut self, attachment: Rc<dyn Any>) -> Self {
        match &mut self {
            Self::List(list) => Rc::make_mut(list).attachment = Some(attachment),
            Self::Map(map) => Rc::make_mut(map).attachment = Some(attachment),
            _ => {}
        }
        self
    }

    pub fn attachment(&self) -> Option<&dyn Any> {
        match self {
            Self::List(list) => list.attachment.as_deref(),
            Self::Map(map) => map.attachment.as_deref(),
            _ => None,
        }
    }
}

#[cold]
fn beyond_limits(summary: Summary) -> Diagnostic {
    if summary.depth > MAX_VALUE_DEPTH {
        error!(TooDeep, "this value is nested more than {} deep", grouped(MAX_VALUE_DEPTH))
    } else {
        error!(TooLarge, "this value holds more than {} items in all", grouped(MAX_NESTED_ITEMS))
    }
}
