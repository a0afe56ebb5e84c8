//! Functions of lists, sets and maps.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::arithmetic::binary;
use crate::eval::limits::check_items;
use crate::eval::value::Comparer;
use crate::eval::{Builtin, Call, Value};
use crate::library::combinatorial::{extreme_game_value, has_game_value, sorted_by_game_value};
use crate::math::{Approximate, Budget, Rational};
use crate::syntax::ast::BinaryOp;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("min(...items, by:)", |call| extreme(call, Ordering::Less))
            .about(
                "The least of one collection or of several arguments, or the first whose `by` is \
                 least.",
            )
            .example("assert min(3, 1, 2) == 1 and min([-3, 2], by: abs) == 2"),
        Builtin::new("max(...items, by:)", |call| extreme(call, Ordering::Greater))
            .about(
                "The greatest of one collection or of several arguments, or the first whose `by` \
                 is greatest.",
            )
            .example("assert max([\"imp\", \"ogre\"], by: len) == \"ogre\""),
        Builtin::new("sum(xs)", |call| fold(call, BinaryOp::Add, 0))
            .about("The items joined by `+`, or 0 if there are none.")
            .example("assert sum(1..4) == 10 and sum([[1], [2, 3]]) == [1, 2, 3]"),
        Builtin::new("product(xs)", |call| fold(call, BinaryOp::Multiply, 1))
            .about("The items multiplied, or 1 if there are none.")
            .example("assert product(1..5) == 120"),
        Builtin::new("len(xs)", len)
            .about("The number of items in a collection, or of characters in a text.")
            .example("assert len({1, 2, 2}) == 2"),
        Builtin::new("sort(xs, by:)", sort)
            .about("The items as a rising list. Ties under `by` keep their order.")
            .example("assert sort([1, 3, 2], by: x => -x) == [3, 2, 1]"),
        Builtin::new("reverse(xs)", reverse)
            .about("The items as a list, last first; or a text backwards.")
            .example("assert reverse(1..3) == [3, 2, 1]"),
        Builtin::new("zip(...lists)", zip)
            .about(
                "The first items together, then the second, and so on to the end of the shortest \
                 list.",
            )
            .example("assert zip([1, 2], [\"a\", \"b\"]) == [(1, \"a\"), (2, \"b\")]"),
        Builtin::new("all(xs)", |call| Ok((!holds_truth(call, false)?).into()))
            .about("Whether every item is true.")
            .example("assert all([x > 0 for x in 1..3])"),
        Builtin::new("any(xs)", |call| Ok(holds_truth(call, true)?.into()))
            .about("Whether some item is true.")
            .example("assert any([x > 2 for x in 1..3])"),
        Builtin::new("count(xs, item)", count)
            .about("How many of the items equal `item`.")
            .example("assert count([1, 2, 1], 1) == 2"),
        Builtin::new("keys(map)", |call| Ok(Value::list(call.get("map", Value::entries)?.keys())))
            .about("A map's keys, in its order.")
            .example("assert keys({rock: 1, paper: 2}) == [\"rock\", \"paper\"]"),
        Builtin::new("values(map)", |call| {
            Ok(Value::list(call.get("map", Value::entries)?.values()))
        })
        .about("A map's values, in its order.")
        .example("assert values({rock: 1, paper: 2}) == [1, 2]"),
        Builtin::new("list(xs)", |call| Ok(Value::list(items_or_characters(call)?.into_owned())))
            .about("A set's members in order, a map's keys, or a text's characters.")
            .example("assert list({3, 1}) == [1, 3]"),
        Builtin::new("set(xs)", set)
            .about("The set of the items.")
            .example("assert set([2, 1, 2]) == {1, 2}"),
        Builtin::new("range(from, to, step?)", range)
            .about(
                "The numbers from `from` up to and including `to`, `step` apart (1 if left out). \
                 A negative step counts down.",
            )
            .example("assert range(0, 1, 1/2) == [0, 1/2, 1]"),
        Builtin::new("replace(xs, index, item)", replace)
            .about(
                "A copy of a list with the item at `index` changed, or of a map with the value at \
                 that key.",
            )
            .example("assert replace([5, 6, 7], 2, 0) == [5, 0, 7]"),
    ]
}

/// One collection's items, or else the arguments themselves.
pub(super) fn operands<'a>(call: &'a Call) -> Cow<'a, [Value]> {
    match call.rest() {
        [only] => only.as_items().unwrap_or(Cow::Borrowed(call.rest())),
        several => Cow::Borrowed(several),
    }
}

fn items_or_characters<'a>(call: &'a Call) -> Result<Cow<'a, [Value]>> {
    match call.value("xs") {
        Value::Text(text) => check_items(text.chars().count())
            .map(|()| text.chars().map(|character| character.to_string().into()).collect()),
        _ => call.get("xs", Value::items),
    }
}

fn check_sortable(keys: &[Value]) -> Result<()> {
    keys.iter().find(|key| key.summary().has_opaque).map_or(Ok(()), |key| {
        Err(error!(WrongType, "{} has no place in an order", key.described()))
    })
}

/// Applies the argument `by` to each item.
fn sort_keys(call: &mut Call, items: &[Value]) -> Result<Vec<Value>> {
    let by = call.get("by", Value::function)?.clone();
    let keys = items
        .iter()
        .map(|item| call.machine.call(&by, [item.clone()], call.span))
        .collect::<Result<Vec<_>>>()?;
    check_sortable(&keys).map(|()| keys)
}

/// The place of the first key that is farthest in the `wanted` direction, and any doubt about it.
fn farthest(
    keys: &[Value],
    wanted: Ordering,
    budget: &Budget,
) -> Result<(usize, Option<Diagnostic>)> {
    if has_game_value(keys) {
        return Ok((extreme_game_value(keys, wanted, budget)?, None));
    }
    let mut best = 0;
    for (place, key) in keys.iter().enumerate().skip(1) {
        if Comparer::new(budget).order(key, &keys[best])? == wanted {
            best = place;
        }
    }
    // A close call between two keys that both lose does not matter.
    let mut comparer = Comparer::new(budget);
    if keys.iter().any(|key| key.summary().has_approximate) {
        keys.iter().try_for_each(|key| comparer.order(key, &keys[best]).map(drop))?;
    }
    Ok((best, comparer.doubt))
}

fn extreme(call: &mut Call, wanted: Ordering) -> Result<Value> {
    if operands(call).is_empty() {
        return Err(error!(
            BadValue,
            "`{}` needs at least one item, but there are none",
            call.name()
        ));
    }
    let (best, doubt) = if call.is_absent("by") {
        let items = operands(call);
        check_sortable(&items)?;
        let (place, doubt) = farthest(&items, wanted, call.budget())?;
        if let Some(best) = items[place].as_real().filter(|_| doubt.is_some()) {
            // Whichever number is truly the extreme, it is within the largest of the bounds.
            let bounds = items.iter().filter_map(|item| item.as_real()?.known_bound());
            return Approximate::within(best.value, bounds.fold(0.0, f64::max)).try_into();
        }
        (items[place].clone(), doubt)
    } else {
        let mut items = operands(call).into_owned();
        let (place, doubt) = farthest(&sort_keys(call, &items)?, wanted, call.budget())?;
        (items.swap_remove(place), doubt)
    };
    call.machine.warn(doubt, call.span);
    Ok(best)
}

fn sort(call: &mut Call) -> Result<Value> {
    let items = call.get("xs", Value::items)?.into_owned();
    let keys = if call.is_absent("by") { None } else { Some(sort_keys(call, &items)?) };
    let order = keys.as_ref().unwrap_or(&items);
    check_sortable(order)?;
    if has_game_value(order) {
        return sorted_by_game_value(&items, order, call.budget());
    }
    let mut comparer = Comparer::new(&call.machine.budget);
    let sorted = match keys {
        None => Value::list(comparer.sort(items, |item| item)?),
        Some(keys) => {
            let pairs = comparer.sort(keys.into_iter().zip(items).collect(), |(key, _)| key)?;
            Value::list(pairs.into_iter().map(|(_, item)| item))
        }
    };
    call.machine.warn(comparer.doubt, call.span);
    Ok(sorted)
}

fn fold(call: &mut Call, op: BinaryOp, empty: i64) -> Result<Value> {
    let items = call.get("xs", |value, role| match value {
        Value::Map(_) => Err(value
            .mismatch(role, "a list or a set")
            .help("say which is meant: `values(m)` or `keys(m)`")),
        _ => value.items(role),
    })?;
    let on_words = |total: i64, item: &Value| {
        if op == BinaryOp::Add {
            total.checked_add(item.as_i64()?)
        } else {
            total.checked_mul(item.as_i64()?)
        }
    };
    if let Some(total) = items.iter().try_fold(empty, on_words) {
        return Ok(total.into());
    }
    // A lone item meets the empty value, so that a truth value is refused as it would be among
    // others.
    let (start, rest) = if matches!(items[0], Value::Truth(_) | Value::Nothing) {
        (empty.into(), &items[..])
    } else {
        (items[0].clone(), &items[1..])
    };
    rest.iter().try_fold(start, |total, item| {
        call.budget().check()?;
        binary(op, &total, item)
    })
}

fn len(call: &mut Call) -> Result<Value> {
    Ok(match call.value("xs") {
        Value::SmallSet(bits) => bits.count_ones() as usize,
        Value::Map(map) => map.len(),
        Value::Text(text) => text.chars().count(),
        _ => call.get("xs", Value::items)?.len(),
    }
    .into())
}

fn reverse(call: &mut Call) -> Result<Value> {
    match call.value("xs") {
        Value::Text(text) => Ok(text.chars().rev().collect::<String>().into()),
        _ => Ok(Value::list(call.get("xs", Value::items)?.iter().rev())),
    }
}

fn zip(call: &mut Call) -> Result<Value> {
    let lists = call
        .rest()
        .iter()
        .map(|list| list.items("each argument of `zip`"))
        .collect::<Result<Vec<_>>>()?;
    let length = lists.iter().map(|list| list.len()).min().unwrap_or(0);
    check_items(length.saturating_mul(lists.len()))?;
    Ok(Value::list((0..length).map(|place| Value::list(lists.iter().map(|list| &list[place])))))
}

fn holds_truth(call: &Call, wanted: bool) -> Result<bool> {
    call.get("xs", |value, role| {
        value.items(role)?.iter().try_fold(false, |found, item| {
            Ok(found | (item.truth(format_args!("each item of {role}"))? == wanted))
        })
    })
}

fn count(call: &mut Call) -> Result<Value> {
    if call.value("item").is_function() {
        return Err(call.blame(
            "item",
            error!(WrongType, "`count` looks for an item, not for a condition")
                .help("write `len([x for x in xs if …])`"),
        ));
    }
    let matches = items_or_characters(call)?
        .iter()
        .map(|item| Comparer::new(call.budget()).equals(item, call.value("item")).map(usize::from))
        .sum::<Result<usize>>()?;
    Ok(matches.into())
}

fn set(call: &mut Call) -> Result<Value> {
    let members = items_or_characters(call)?.into_owned();
    members.iter().try_for_each(|member| member.check_key("a member of a set"))?;
    Ok(Value::set(members))
}

fn range(call: &mut Call) -> Result<Value> {
    let (from, to) = (call.get("from", Value::exact)?, call.get("to", Value::exact)?);
    let step = call.optional("step", Value::exact)?.cloned().unwrap_or(Rational::ONE);
    if step.is_zero() {
        return Err(
            call.blame("step", error!(BadValue, "a step of 0 never reaches the end of the range"))
        );
    }
    let count = (((to - from) / &step).floor() + Rational::ONE)
        .max(Rational::ZERO)
        .as_usize()
        .unwrap_or(usize::MAX);
    check_items(count.saturating_mul(1 + from.bits().max(step.bits()) / 64))?;
    Ok(Value::list((0..count).map(|steps| from + &step * Rational::from(steps))))
}

fn replace(call: &mut Call) -> Result<Value> {
    match call.value("xs") {
        Value::List(items) => {
            let mut items = items.to_vec();
            let place = call.get("index", |index, _| index.place_among(items.len()))?;
            items[place] = call.value("item").clone();
            Ok(Value::list(items))
        }
        Value::Map(map) if map.contains_key(call.value("index")) => {
            Ok(Value::map(map.iter().chain([(call.value("index"), call.value("item"))])))
        }
        Value::Map(_) => Err(call.blame(
            "index",
            error!(Missing, "this map has no key {}", call.value("index").brief())
                .help("add a key with `m + {key: value}`"),
        )),
        _ => call.get("xs", |value, role| Err(value.mismatch(role, "a list or a map"))),
    }
}
