//! Functions of lists, sets and maps.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::arithmetic::{binary, within_digits};
use crate::eval::limits::check_items;
use crate::eval::value::Comparer;
use crate::eval::{Builtin, Call, Shortcut, Value};
use crate::library::combinatorial::{extreme_game_value, has_game_value, sorted_by_game_value};
use crate::math::{Approximate, Budget, Rational};
use crate::syntax::ast::BinaryOp;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("min(...items, by:, default:)", |call| extreme(call, Ordering::Less))
            .shortcut(Shortcut::Two(i64::min, |a, b| Some(a.as_exact()?.min(b.as_exact()?).into())))
            .about(
                "The least of one collection or of several arguments, or the first whose `by` is \
                 least. An empty collection gives `default`.",
            )
            .example("assert min(3, 1, 2) == 1 and min([-3, 2], by: abs) == 2"),
        Builtin::new("max(...items, by:, default:)", |call| extreme(call, Ordering::Greater))
            .shortcut(Shortcut::Two(i64::max, |a, b| Some(a.as_exact()?.max(b.as_exact()?).into())))
            .about(
                "The greatest of one collection or of several arguments, or the first whose `by` \
                 is greatest. An empty collection gives `default`.",
            )
            .example("assert max([\"imp\", \"ogre\"], by: len) == \"ogre\""),
        Builtin::new("sum(xs)", |call| combined(call, BinaryOp::Add, 0))
            .shortcut(Shortcut::One(sum_of_words))
            .about("The items joined by `+`, or 0 if there are none.")
            .example("assert sum(1..4) == 10 and sum([[1], [2, 3]]) == [1, 2, 3]"),
        Builtin::new("product(xs)", |call| combined(call, BinaryOp::Multiply, 1))
            .about("The items multiplied, or 1 if there are none.")
            .example("assert product(1..5) == 120"),
        Builtin::new("len(xs)", |call| {
            call.get("xs", |value, role| {
                len(value).ok_or_else(|| value.mismatch(role, "a list, a set or a map"))
            })
        })
        .shortcut(Shortcut::One(len))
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
            .shortcut(Shortcut::One(|items| Some((!among_truths(items, false)?).into())))
            .about("Whether every item is true.")
            .example("assert all([x > 0 for x in 1..3])"),
        Builtin::new("any(xs)", |call| Ok(holds_truth(call, true)?.into()))
            .shortcut(Shortcut::One(|items| among_truths(items, true).map(Value::from)))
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
            .reusing_arguments()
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

pub(super) fn items_or_characters<'a>(call: &'a Call) -> Result<Cow<'a, [Value]>> {
    call.get("xs", Value::items_or_characters)
}

/// A shortcut reads no more items than this, since it cannot be stopped.
const FEW: usize = 1000;

fn few_items(collection: &Value) -> Option<&[Value]> {
    let (Value::List(items) | Value::Set(items)) = collection else { return None };
    (items.len() <= FEW).then(|| &items[..])
}

fn sum_of_words(collection: &Value) -> Option<Value> {
    let sum = |items: &[Value]| {
        items.iter().try_fold(0i64, |total, item| total.checked_add(item.as_i64()?))
    };
    match collection {
        Value::SmallSet(_) | Value::Cells(_) => sum(&collection.as_items()?),
        _ => sum(few_items(collection)?),
    }
    .map(Value::from)
}

fn among_truths(collection: &Value, wanted: bool) -> Option<bool> {
    few_items(collection)?.iter().try_fold(false, |found, item| match item {
        Value::Truth(truth) => Some(found | (*truth == wanted)),
        _ => None,
    })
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
    // Asking only whether one is at least the others spares the cases in which two tie.
    if let Some(letters) = keys.iter().find_map(Value::letters)
        && let Some(formulas) = keys.iter().map(Value::as_formula).collect::<Option<Vec<_>>>()
    {
        let turned = formulas.into_iter().map(|own| if wanted.is_lt() { -&own } else { own });
        return Ok((letters.greatest(&Vec::from_iter(turned))?, None));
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
        let Value::Unset = call.value("default") else { return Ok(call.value("default").clone()) };
        let error =
            error!(BadValue, "`{}` needs at least one item, but there are none", call.name());
        return Err(error.help("say what to give in that case: `default: 0`"));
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

fn combined(call: &mut Call, op: BinaryOp, empty: i64) -> Result<Value> {
    let items = call.get("xs", |value, role| match value {
        Value::Map(_) => Err(value
            .mismatch(role, "a list or a set")
            .help("say which is meant: `values(m)` or `keys(m)`")),
        _ => value.items(role),
    })?;
    if items.is_empty() {
        return Ok(empty.into());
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
        match (total.as_exact(), item.as_exact(), op) {
            (Some(total), Some(item), BinaryOp::Add) => within_digits(total + item),
            _ => binary(op, total, item.clone()),
        }
    })
}

fn len(collection: &Value) -> Option<Value> {
    collection.length().map(Value::from)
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
    match call.take("xs") {
        Value::List(mut items) => {
            let place = call.get("index", |index, _| index.place_among(items.len()))?;
            items.replace(place, call.take("item"));
            Ok(Value::List(items))
        }
        Value::Map(mut map) if map.contains_key(call.value("index")) => {
            map.put(call.take("index"), call.take("item"));
            Ok(Value::Map(map))
        }
        Value::Map(_) => Err(call.blame(
            "index",
            error!(Missing, "this map has no key {}", call.value("index").brief())
                .help("add a key with `m + {key: value}`"),
        )),
        other => call.get("xs", |_, role| Err(other.mismatch(role, "a list or a map"))),
    }
}
