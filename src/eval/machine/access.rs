//! Comparing values, and looking into collections.

use std::cmp::Ordering;
use std::ops::Range;

use super::arithmetic::{binary, range_extent};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::value::{Comparer, Entries, Value};
use crate::syntax::ast::{BinaryOp, Comparison};

#[inline(always)]
pub(super) fn compare_words(op: Comparison, left: i64, right: i64) -> Option<bool> {
    Some(match op {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
        Comparison::In | Comparison::NotIn => return None,
    })
}

pub(super) fn compare(
    op: Comparison,
    left: &Value,
    right: &Value,
    comparer: &mut Comparer,
) -> Result<bool> {
    Ok(match op {
        Comparison::Equal => comparer.equals(left, right)?,
        Comparison::NotEqual => !comparer.equals(left, right)?,
        Comparison::Less => comparer.less_or_greater(left, right)?.is_some_and(Ordering::is_lt),
        Comparison::AtMost => comparer.less_or_greater(left, right)?.is_some_and(Ordering::is_le),
        Comparison::Greater => comparer.less_or_greater(left, right)?.is_some_and(Ordering::is_gt),
        Comparison::AtLeast => comparer.less_or_greater(left, right)?.is_some_and(Ordering::is_ge),
        Comparison::In => contains(right, left, comparer)?,
        Comparison::NotIn => !contains(right, left, comparer)?,
    })
}

fn contains(collection: &Value, item: &Value, comparer: &Comparer) -> Result<bool> {
    match (collection, item) {
        (Value::Text(text), Value::Text(part)) => Ok(text.contains(part.as_str())),
        _ if item.summary().has_approximate || matches!(collection, Value::List(_)) => collection
            .items("what follows `in`")?
            .iter()
            .try_fold(false, |found, member| Ok(found || comparer.equals(member, item)?)),
        (Value::SmallSet(bits), _) => Ok(item.small_bit().is_some_and(|bit| bits & bit != 0)),
        (Value::Set(members), _) => Ok(members.binary_search(item).is_ok()),
        (Value::Map(map), _) => Ok(map.contains_key(item)),
        _ => Err(collection.mismatch("what follows `in`", "a list, a set or a map")),
    }
}

pub(super) fn is_in_range(
    item: &Value,
    [from, to]: &[Value; 2],
    comparer: &Comparer,
) -> Result<bool> {
    range_extent(from, to)?;
    match item {
        Value::Number(number) => Ok(number.is_integer() && from <= item && item <= to),
        _ => comparer.equals(item, from),
    }
}

pub(super) fn index(base: &Value, key: &Value) -> Result<Value> {
    match base {
        Value::Map(map) => {
            key.check_key("a key")?;
            map.get(key).cloned().ok_or_else(|| missing_key(map, key))
        }
        Value::List(items) if key.is_number() => Ok(items[key.place_among(items.len())?].clone()),
        Value::Text(text) if key.is_number() => {
            let place = key.place_among(text.chars().count())?;
            Ok(text.chars().skip(place).take(1).collect::<String>().into())
        }
        _ => Err(no_parts(base, key)),
    }
}

pub(super) fn slice(base: &Value, from: &Value, to: &Value) -> Result<Value> {
    match base {
        Value::List(items) => Ok(Value::list(&items[places(from, to, items.len())?])),
        Value::Text(text) => {
            let places = places(from, to, text.chars().count())?;
            Ok(text.chars().skip(places.start).take(places.len()).collect::<String>().into())
        }
        _ => index(base, &binary(BinaryOp::Range, from, to)?),
    }
}

fn places(from: &Value, to: &Value, length: usize) -> Result<Range<usize>> {
    let counted_from_one = |end: &Value| {
        let end = end.integer("an end of a slice")?;
        Ok::<_, Diagnostic>(if end < 0.into() { end + length + 1 } else { end })
    };
    if counted_from_one(from)? > counted_from_one(to)? && from.as_i64() != Some(0) {
        return Ok(0..0);
    }
    Ok(from.place_among(length)?..to.place_among(length)? + 1)
}

impl Value {
    /// The place, from 0, that this index names among `length` items.
    pub fn place_among(&self, length: usize) -> Result<usize> {
        let index = match self.as_i64() {
            Some(index) => index,
            None => self.integer("an index").map(|_| i64::MAX)?,
        };
        match usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX) {
            0 => Err(error!(Missing, "there is no item 0: the first item is number 1")
                .help("`xs[1]` is the first item and `xs[-1]` the last")),
            steps if steps > length => Err(error!(
                Missing,
                "there is no item {} among {}",
                self.brief(),
                counted(length, "item")
            )),
            steps => Ok(if index > 0 { steps - 1 } else { length - steps }),
        }
    }
}

#[cold]
fn missing_key(map: &Entries, key: &Value) -> Diagnostic {
    let hint =
        if map.is_empty() { "the map is empty".into() } else { key.hint_among(map.keys(), "keys") };
    error!(Missing, "this map has no key {}", key.brief()).help(hint)
}

#[cold]
fn no_parts(base: &Value, key: &Value) -> Diagnostic {
    let hint = match base {
        Value::List(items)
            if items.first().is_some_and(|first| first.field(&key.label()).is_some()) =>
        {
            format!("pick an item first: `[1].{}`", key.label())
        }
        _ if base.is_set() && key.is_number() => {
            "a set has no order of its own; `list(s)` gives its members sorted".into()
        }
        _ if base.is_function() => "call the function first, with `( )`".into(),
        _ if matches!(key, Value::Text(_)) => {
            format!("only a map has fields; a function is called as `{}(x)`", key.label())
        }
        _ => "only a list, a text or a map can be indexed".into(),
    };
    error!(WrongType, "cannot look up {} in {}", key.brief(), base.described()).help(hint)
}
