//! Maps, which keep their keys in the order given.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Summary, Value};

pub type Entries = IndexMap<Value, Value, FxBuildHasher>;

#[derive(Clone)]
pub struct Map {
    entries: Entries,
    pub(super) summary: Summary,
    /// The typed answer that the library made the entries from. Equality ignores it.
    pub(super) attachment: Option<Rc<dyn Any>>,
}

impl Deref for Map {
    type Target = Entries;
    fn deref(&self) -> &Entries {
        &self.entries
    }
}

impl Map {
    /// The key must have passed `check_key`. The entries are copied first if they are shared.
    pub fn put(self: &mut Rc<Self>, key: Value, value: Value) {
        let map = Rc::make_mut(self);
        map.attachment = None;
        map.summary = map.summary.with(&key).with(&value);
        if let (place, Some(old)) = map.entries.insert_full(key, value) {
            let gone = Summary::around([&map.entries.keys()[place], &old].into_iter());
            let kept = map.entries.iter().flat_map(<[_; 2]>::from);
            map.summary = map.summary.without(gone, kept);
        }
    }
}

impl Value {
    /// The keys must have passed `check_key`.
    pub fn map<K: Into<Value>, V: Into<Value>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        Self::from_entries(
            entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
        )
    }

    pub fn from_entries(entries: Entries) -> Self {
        let summary = Summary::around(entries.keys().chain(entries.values()));
        Self::Map(Rc::new(Map { entries, summary, attachment: None }))
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        match self {
            Self::Map(map) => map.get(&Self::from(name)),
            _ => None,
        }
    }
}
