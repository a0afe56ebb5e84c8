//! Equality, order and hashing. These traits serve keys and cannot fail. Operators use `Comparer`.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::{Map, Value};

impl Value {
    fn rank(&self) -> u8 {
        match self {
            Self::Unset | Self::Nothing => 0,
            Self::Truth(_) => 1,
            Self::Number(_) | Self::Approximate(_) => 2,
            Self::Text(_) => 3,
            Self::List(_) => 4,
            Self::SmallSet(_) | Self::Set(_) => 5,
            Self::Map(_) => 6,
            Self::Position(_) => 7,
            Self::Form(_) => 8,
            Self::Closure(_) => 9,
            Self::Builtin(_) => 10,
            Self::Behaviour(_) => 11,
            Self::Automaton(_) => 12,
            Self::Game(_) => 13,
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left == right,
            (Self::Text(left), Self::Text(right)) => left == right,
            (Self::SmallSet(left), Self::SmallSet(right)) => left == right,
            (Self::Truth(left), Self::Truth(right)) => left == right,
            _ => compound_eq(self, other),
        }
    }
}

fn compound_eq(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Nothing, Value::Nothing) | (Value::Unset, Value::Unset) => true,
        (Value::Approximate(left), Value::Approximate(right)) => left.compare(right).answer.is_eq(),
        (Value::List(left), Value::List(right)) | (Value::Set(left), Value::Set(right)) => {
            Rc::ptr_eq(left, right) || ***left == ***right
        }
        (Value::Map(left), Value::Map(right)) => Rc::ptr_eq(left, right) || ***left == ***right,
        (Value::Closure(left), Value::Closure(right)) => left == right,
        (Value::Builtin(left), Value::Builtin(right)) => std::ptr::eq(*left, *right),
        (Value::Behaviour(left), Value::Behaviour(right)) => left == right,
        (Value::Game(left), Value::Game(right)) => Rc::ptr_eq(left, right) || left == right,
        (Value::Automaton(left), Value::Automaton(right)) => left == right,
        (Value::Position(left), Value::Position(right)) => left.position == right.position,
        (Value::Form(left), Value::Form(right)) => left.form == right.form,
        _ => false,
    }
}

impl Eq for Value {}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Truth(left), Self::Truth(right)) => left.cmp(right),
            (Self::Map(left), Self::Map(right)) => sorted_entries(left).cmp(&sorted_entries(right)),
            (Self::Position(left), Self::Position(right)) => left.position.cmp(&right.position),
            (Self::Form(left), Self::Form(right)) => left.form.cmp(&right.form),
            // These are never keys, but they may be a position's arguments.
            (Self::Closure(left), Self::Closure(right)) => left.cmp(right),
            (Self::Builtin(left), Self::Builtin(right)) => left.name().cmp(right.name()),
            (Self::Game(left), Self::Game(right)) => left.name().cmp(right.name()),
            _ if self.rank() != other.rank() => self.rank().cmp(&other.rank()),
            _ if let Some((left, right)) = self.as_real().zip(other.as_real()) => {
                left.compare(&right).answer
            }
            (Self::List(left), Self::List(right)) if Rc::ptr_eq(left, right) => Ordering::Equal,
            _ => self.as_items().cmp(&other.as_items()),
        }
    }
}

pub(super) fn sorted_entries(map: &Map) -> Vec<(&Value, &Value)> {
    let mut entries: Vec<_> = map.iter().collect();
    entries.sort_by_key(|(key, _)| *key);
    entries
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Number(number) => number.hash(state),
            Self::Text(text) => text.hash(state),
            Self::Truth(truth) => truth.hash(state),
            Self::SmallSet(bits) => bits.hash(state),
            Self::List(list) | Self::Set(list) => list.hash(state),
            // A sum, because equal maps may differ in order.
            Self::Map(map) => map
                .iter()
                .fold(0u64, |sum, entry| sum.wrapping_add(FxBuildHasher.hash_one(entry)))
                .hash(state),
            Self::Position(sum) => sum.position.hash(state),
            Self::Form(value) => value.form.hash(state),
            _ => self.rank().hash(state),
        }
    }
}
