//! What makes two states, or two offers, the same.
//!
//! `==` ignores the order of a map's keys, but `keys`, `values` and `for` show it. So equal values
//! may stand for each other in play only if their maps are in the same order too.

use std::borrow::Cow;

use crate::eval::value::Value;

/// Gives the values, and after them the keys of each map that they hold, if there is any.
#[inline(always)]
pub fn identity(values: &[Value]) -> Cow<'_, [Value]> {
    let is_flat = |value: &Value| matches!(value, Value::Number(_) | Value::Text(_));
    if values.iter().all(is_flat) { values.into() } else { with_orders(values) }
}

fn with_orders(values: &[Value]) -> Cow<'_, [Value]> {
    let mut orders = Vec::new();
    values.iter().for_each(|value| add_orders(value, &mut orders));
    // No program can write `Unset`, so the result never equals other values that hold no map.
    if orders.is_empty() {
        values.into()
    } else {
        [values, &[Value::Unset], &orders].concat().into()
    }
}

pub fn identity_of(value: &Value) -> Value {
    match identity(std::slice::from_ref(value)) {
        Cow::Borrowed(_) => value.clone(),
        Cow::Owned(extended) => Value::list(extended),
    }
}

/// Recurses no deeper than hashing the value does.
fn add_orders(value: &Value, orders: &mut Vec<Value>) {
    match value {
        Value::List(items) | Value::Set(items) => {
            items.iter().for_each(|item| add_orders(item, orders))
        }
        Value::Map(map) => {
            orders.push(Value::list(map.keys()));
            map.keys().chain(map.values()).for_each(|part| add_orders(part, orders));
        }
        // Functions within functions are shared, and could take exponentially long to walk.
        Value::Closure(closure) => closure
            .captures
            .iter()
            .filter(|captured| !captured.summary().has_opaque)
            .for_each(|captured| add_orders(captured, orders)),
        _ => {}
    }
}
