//! Says where the two sides of a failed `==` differ.

use rustc_hash::FxHashSet;

use crate::diagnostic::wording::{clipped, counted, listed};
use crate::eval::value::{Comparer, SetOp, Value};
use crate::math::decimal::significant;
use crate::syntax::is_name;

pub(super) fn with_decimal(value: &Value) -> String {
    match value {
        Value::Number(number) if !number.is_integer() => {
            format!("{} (about {})", value.brief(), significant(number, 6))
        }
        _ => value.with_bound(),
    }
}

pub(super) fn first_difference(
    left: &Value,
    right: &Value,
    path: String,
    comparer: &Comparer,
) -> Option<String> {
    let differ = |left: &Value, right: &Value| comparer.equals(left, right) == Ok(false);
    let place =
        if path.is_empty() { String::new() } else { format!(" at `{}`", clipped(&path, 100)) };
    let only = |side: &str, what: &str, item: &Value| {
        format!("the first difference{place}: only the {side} side has the {what} {}", item.brief())
    };
    if let Some(names) = missing_and_extra(left, right) {
        return Some(if place.is_empty() {
            names
        } else {
            format!("{}: {names}", place.trim_start())
        });
    }
    match (left, right) {
        (Value::List(left), Value::List(right)) => {
            match left.iter().zip(right.iter()).position(|(left, right)| differ(left, right)) {
                Some(index) => first_difference(
                    &left[index],
                    &right[index],
                    format!("{path}[{}]", index + 1),
                    comparer,
                ),
                None => Some(format!(
                    "the first difference{place}: the left side has {} and the right side {}",
                    counted(left.len(), "item"),
                    right.len()
                )),
            }
        }
        (Value::Map(left), Value::Map(right)) => {
            let from_left = left.iter().find_map(|(key, value)| match right.get(key) {
                None => Some(only("left", "key", key)),
                Some(other) if differ(value, other) => {
                    let step = if is_name(&key.label()) {
                        format!(".{}", key.label())
                    } else {
                        format!("[{}]", key.brief())
                    };
                    first_difference(value, other, format!("{path}{step}"), comparer)
                }
                Some(_) => None,
            });
            from_left.or_else(|| {
                right
                    .keys()
                    .find(|key| !left.contains_key(*key))
                    .map(|key| only("right", "key", key))
            })
        }
        _ if left.is_set() && right.is_set() => [("left", left, right), ("right", right, left)]
            .into_iter()
            .find_map(|(side, this, other)| {
                Some(only(
                    side,
                    "member",
                    this.clone()
                        .combine_sets(SetOp::Difference, other.clone())
                        .as_items()?
                        .first()?,
                ))
            }),
        _ if !path.is_empty() => Some(format!(
            "the first difference is{place}: {} on the left, {} on the right",
            with_decimal(left),
            with_decimal(right)
        )),
        _ => (left.kind() != right.kind()).then(|| {
            format!("the left side is {} and the right side {}", left.kind(), right.kind())
        }),
    }
}

/// Compares two lists or two sets of names, taking the right side as what was expected.
fn missing_and_extra(left: &Value, right: &Value) -> Option<String> {
    let are_alike = left.kind() == right.kind() && !matches!(left, Value::Map(_));
    let (left, right) = (left.as_items().filter(|_| are_alike)?, right.as_items()?);
    if !left.iter().chain(right.iter()).all(|item| matches!(item, Value::Text(_))) {
        return None;
    }
    let beyond = |names: &[Value], others: &[Value], what: &str| {
        let mut seen = FxHashSet::from_iter(others);
        let names = Vec::from_iter(names.iter().filter(|name| seen.insert(name)).map(Value::brief));
        (!names.is_empty()).then(|| format!("{what}: {}", listed(names, "and")))
    };
    let parts =
        [beyond(&right, &left, "missing on the left"), beyond(&left, &right, "extra on the left")];
    let parts = Vec::from_iter(parts.into_iter().flatten());
    (!parts.is_empty()).then(|| parts.join("; "))
}
