//! Comparing values, and looking into collections.

use std::cmp::Ordering;
use std::ops::Range;

use super::arithmetic::{binary, range_extent};
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::value::{Comparer, Entries, Value};
use crate::math::Integer;
use crate::math::algebra::Signs;
use crate::syntax::ast::{BinaryOp, Comparison};

pub(super) fn compare(
    op: Comparison,
    left: &Value,
    right: &Value,
    comparer: &mut Comparer,
) -> Result<bool> {
    if let Some(signs) = signs_of(op)
        && let Some(([one, other], letters)) = left.formulas(right)?
    {
        return Ok(letters.is(&(one - other), signs)?);
    }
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

/// One question about a formula splits its case less often than asking for the order would.
fn signs_of(op: Comparison) -> Option<Signs> {
    match op {
        Comparison::Less => Some(Signs::NEGATIVE),
        Comparison::AtMost => Some(Signs::AT_MOST_ZERO),
        Comparison::Greater => Some(Signs::POSITIVE),
        Comparison::AtLeast => Some(Signs::AT_LEAST_ZERO),
        _ => None,
    }
}

/// Answers `in` where that can neither fail nor take long.
#[inline(always)]
pub(super) fn holds_plainly(collection: &Value, item: &Value) -> Option<bool> {
    match collection {
        _ if !item.summary().is_plain() => None,
        Value::List(items) => collection.summary().is_plain().then(|| items.contains(item)),
        Value::Map(map) => Some(map.contains_key(item)),
        _ => collection.has_member(item),
    }
}

fn contains(collection: &Value, item: &Value, comparer: &mut Comparer) -> Result<bool> {
    match (collection, item) {
        (Value::Interval(ends), _) => Ok(item.is_number()
            && compare(Comparison::AtLeast, item, &ends[0], comparer)?
            && (!ends[1].is_number() || compare(Comparison::AtMost, item, &ends[1], comparer)?)),
        (Value::Text(text), Value::Text(part)) => Ok(text.contains(part.as_str())),
        _ if item.summary().has_approximate || matches!(collection, Value::List(_)) => collection
            .items("what follows `in`")?
            .iter()
            .try_fold(false, |found, member| Ok(found || comparer.equals(member, item)?)),
        (Value::Map(map), _) => Ok(map.contains_key(item)),
        _ => collection
            .has_member(item)
            .ok_or_else(|| collection.mismatch("what follows `in`", "a list, a set or a map")),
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
        Value::Formula(_) => binary(BinaryOp::Range, from.clone(), to.clone())?
            .items("a range")?
            .iter()
            .try_fold(false, |found, member| Ok(found || comparer.equals(member, item)?)),
        _ => comparer.equals(item, from),
    }
}

/// Gives `None` where `index` would fail.
#[inline(always)]
pub(super) fn item(base: &Value, key: &Value) -> Option<Value> {
    let place = |length: usize| match key.as_i64()? {
        index @ 1.. => Some(index as usize - 1).filter(|&place| place < length),
        index => length.checked_sub(index.unsigned_abs() as usize).filter(|_| index != 0),
    };
    match base {
        Value::List(items) => Some(items[place(items.len())?].copied()),
        Value::Text(text) => {
            Value::returned(place(text.length()).map(|place| text.part(place..place + 1)))
        }
        Value::Map(map) if key.is_key() => Some(map.get(key)?.copied()),
        _ => None,
    }
}

pub(super) fn index(base: &Value, key: &Value) -> Result<Value> {
    item(base, key).ok_or_else(|| match base {
        Value::Map(map) => key.check_key("a key").err().unwrap_or_else(|| missing_key(map, key)),
        Value::List(_) | Value::Text(_)
            if key.is_number()
                && let Err(error) = key.place_among(base.length().unwrap_or(0)) =>
        {
            error
        }
        _ => no_parts(base, key),
    })
}

pub(super) fn slice(base: &Value, from: &Value, to: &Value) -> Result<Value> {
    match base {
        Value::List(items) => Ok(Value::List(items.slice(places(from, to, items.len())?))),
        Value::Text(text) => Ok(text.part(places(from, to, text.length())?)),
        _ => index(base, &binary(BinaryOp::Range, from.clone(), to.clone())?),
    }
}

fn places(from: &Value, to: &Value, length: usize) -> Result<Range<usize>> {
    let counted_from_one = |end: &Value| {
        let end = match end.as_i64() {
            Some(word) => word,
            None if end.integer("an end of a slice")? < Integer::ZERO => i64::MIN,
            None => i64::MAX,
        };
        Ok::<_, Diagnostic>(if end < 0 { end + length as i64 + 1 } else { end })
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
