//! Equality, order and hashing. These traits serve keys and cannot fail. Operators use `Comparer`.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::sets::compare_bits;
use super::{Map, Value};

impl Value {
    fn rank(&self) -> u8 {
        match self {
            Self::Unset | Self::Nothing | Self::Memo(_) => 0,
            Self::Truth(_) => 1,
            Self::Number(_) | Self::Approximate(_) => 2,
            Self::Text(_) => 3,
            Self::List(_) => 4,
            Self::SmallSet(_) | Self::Cells(_) | Self::Set(_) => 5,
            Self::Map(_) => 6,
            Self::Position(_) => 7,
            Self::Form(_) => 8,
            Self::Closure(_) => 9,
            Self::Builtin(_) => 10,
            Self::Behaviour(_) => 11,
            Self::Automaton(_) => 12,
            Self::Game(_) => 13,
            Self::Formula(_) => 14,
            Self::Interval(_) => 15,
            Self::Strategy(_) => 16,
            Self::Policy(_) => 17,
        }
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left == right,
            (Self::Text(left), Self::Text(right)) => left == right,
            (Self::SmallSet(left), Self::SmallSet(right))
            | (Self::Cells(left), Self::Cells(right)) => left == right,
            (Self::List(left), Self::List(right)) | (Self::Set(left), Self::Set(right)) => {
                Rc::ptr_eq(left, right) || left == right
            }
            (Self::Truth(left), Self::Truth(right)) => left == right,
            _ => compound_eq(self, other),
        }
    }
}

fn compound_eq(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Nothing, Value::Nothing) | (Value::Unset, Value::Unset) => true,
        (Value::Approximate(left), Value::Approximate(right)) => left.compare(right).answer.is_eq(),
        (Value::Formula(left), Value::Formula(right)) => left.formula == right.formula,
        (Value::Interval(left), Value::Interval(right)) => left == right,
        (Value::Strategy(left), Value::Strategy(right)) => left.table == right.table,
        (Value::Policy(left), Value::Policy(right)) => left == right,
        // What a function remembers does not change what it is.
        (Value::Memo(_), Value::Memo(_)) => true,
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
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => left.cmp(right),
            (Self::List(left), Self::List(right))
                if let Some((left, right)) = left.spelling().zip(right.spelling()) =>
            {
                left.cmp(&right)
            }
            _ => self.compound_cmp(other),
        }
    }
}

impl Value {
    fn compound_cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::List(left), Self::List(right)) | (Self::Set(left), Self::Set(right)) => {
                if Rc::ptr_eq(left, right) {
                    Ordering::Equal
                } else {
                    left[..].cmp(&right[..])
                }
            }
            (Self::SmallSet(left), Self::SmallSet(right))
            | (Self::Cells(left), Self::Cells(right)) => compare_bits(*left, *right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Truth(left), Self::Truth(right)) => left.cmp(right),
            (Self::Map(left), Self::Map(right)) => sorted_entries(left).cmp(&sorted_entries(right)),
            (Self::Position(left), Self::Position(right)) => left.position.cmp(&right.position),
            (Self::Form(left), Self::Form(right)) => left.form.cmp(&right.form),
            (Self::Formula(left), Self::Formula(right)) => left.formula.cmp(&right.formula),
            (Self::Interval(left), Self::Interval(right)) => left.cmp(right),
            // These are never keys, but they may be a position's arguments.
            (Self::Closure(left), Self::Closure(right)) => left.cmp(right),
            (Self::Builtin(left), Self::Builtin(right)) => left.name().cmp(right.name()),
            (Self::Game(left), Self::Game(right)) => left.name().cmp(right.name()),
            _ if self.rank() != other.rank() => self.rank().cmp(&other.rank()),
            _ if let Some((left, right)) = self.as_real().zip(other.as_real()) => {
                left.compare(&right).answer
            }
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
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(match self {
            _ if let Some(word) = self.as_i64() => word as u64,
            // A board's last cells are its high bits, which a multiplying hasher would not spread.
            Self::SmallSet(bits) | Self::Cells(bits) => bits ^ bits >> 32,
            Self::List(list) | Self::Set(list) => list.fingerprint(),
            _ => self.rare_hash(),
        });
    }
}

impl Value {
    fn rare_hash(&self) -> u64 {
        match self {
            Self::Number(number) => FxBuildHasher.hash_one(number),
            Self::Text(text) => FxBuildHasher.hash_one(text),
            Self::Truth(truth) => u64::from(*truth),
            // A sum, because equal maps may differ in order.
            Self::Map(map) => {
                map.iter().fold(0u64, |sum, entry| sum.wrapping_add(FxBuildHasher.hash_one(entry)))
            }
            Self::Position(sum) => FxBuildHasher.hash_one(&sum.position),
            Self::Form(value) => FxBuildHasher.hash_one(&value.form),
            // Captured collections are left out, since a map takes long to hash.
            Self::Closure(closure) => {
                let captured = closure.captures.iter().filter_map(Self::as_i64);
                captured
                    .fold(closure.member as u64, |hash, word| FxBuildHasher.hash_one((hash, word)))
            }
            _ => self.rank().into(),
        }
    }
}
