//! Functions that fold, flatten, turn and group lists.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::collections::items_or_characters;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Result, error};
use crate::eval::limits::{MAX_TEXT_BYTES, check_items, text_too_long};
use crate::eval::value::Comparer;
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("fold(xs, start, f)", fold)
            .reusing_arguments()
            .about("Combines the items in order: `f(f(start, xs[1]), xs[2])` and so on.")
            .example("assert fold([1, 2, 3], 10, (left, x) => left - x) == 4"),
        Builtin::new("flatten(xss)", flatten)
            .about("The items of each item, as one list. It removes one level only.")
            .example("assert flatten([[1], [], [2, 3]]) == [1, 2, 3]"),
        Builtin::new("transpose(rows)", transpose)
            .about("The columns of a list of rows, which must all be as long.")
            .example("assert transpose([[1, 2], [3, 4], [5, 6]]) == [[1, 3, 5], [2, 4, 6]]"),
        Builtin::new("enumerate(xs)", enumerate)
            .about("Each item as a pair of its place, from 1, and itself.")
            .example("assert enumerate([\"a\", \"b\"]) == [(1, \"a\"), (2, \"b\")]"),
        Builtin::new("repeat(xs, n)", repeat)
            .about("A list or a text, `n` times over.")
            .example("assert repeat([0], 3) == [0, 0, 0] and repeat(\"ab\", 2) == \"abab\""),
        Builtin::new("index(xs, item)", index)
            .about("The first place of the item, from 1, or `none`. In a text it finds a piece.")
            .example("assert index([5, 7, 5], 7) == 2 and index([5], 6) == none"),
        Builtin::new("group(xs, by:)", group)
            .about(
                "`{key: [items]}`, where `by` gives an item's key, in order of first appearance.",
            )
            .example("assert group(1..4, by: n => n mod 2) == {1: [1, 3], 0: [2, 4]}"),
    ]
}

fn fold(call: &mut Call) -> Result<Value> {
    let function = call.get("f", Value::function)?.clone();
    let items = items_or_characters(call)?.into_owned();
    let start = call.take("start");
    items.into_iter().try_fold(start, |so_far, item| {
        call.budget().check()?;
        call.machine.call(&function, [so_far, item], call.span)
    })
}

fn flatten(call: &mut Call) -> Result<Value> {
    call.get("xss", |lists, role| {
        let mut flat = Vec::new();
        for list in lists.items(role)?.iter() {
            let items = list.items(format_args!("each item of {role}"))?;
            check_items(flat.len() + items.len())?;
            flat.extend_from_slice(&items);
        }
        Ok(Value::from_items(flat))
    })
}

fn transpose(call: &mut Call) -> Result<Value> {
    call.get("rows", |table, role| {
        let Value::List(rows) = table else { return Err(table.mismatch(role, "a list of rows")) };
        let cells = rows.iter().map(|row| match row {
            Value::List(_) | Value::Text(_) => row.items_or_characters("a row"),
            _ => Err(row.mismatch("each row", "a list")),
        });
        check_items(rows.iter().filter_map(Value::length).sum())?;
        let rows: Vec<_> = cells.try_collect()?;
        let width = rows.first().map_or(0, |first| first.len());
        if let Some((place, row)) = rows.iter().find_position(|row| row.len() != width) {
            let items = counted(row.len(), "item");
            return Err(error!(
                TableShape,
                "row {} has {items}, but the first row has {width}",
                place + 1
            ));
        }
        Ok(Value::list((0..width).map(|column| Value::list(rows.iter().map(|row| &row[column])))))
    })
}

fn enumerate(call: &mut Call) -> Result<Value> {
    let pair = |(item, place): (&Value, usize)| Value::list([place.into(), item.clone()]);
    Ok(Value::list(items_or_characters(call)?.iter().zip(1..).map(pair)))
}

fn repeat(call: &mut Call) -> Result<Value> {
    let times = call.get("n", Value::count)?;
    call.get("xs", |value, role| match value {
        Value::Text(text) if text.len().saturating_mul(times) > MAX_TEXT_BYTES => {
            Err(text_too_long())
        }
        Value::Text(text) => Ok(text.repeat(times).into()),
        Value::List(items) => {
            let length = items.len().saturating_mul(times);
            check_items(length).map(|()| Value::list(items.iter().cycle().take(length)))
        }
        _ => Err(value.mismatch(role, "a list or a text").help("to repeat one item, write `[x]`")),
    })
}

fn index(call: &mut Call) -> Result<Value> {
    if let (Value::Text(text), Value::Text(piece)) = (call.value("xs"), call.value("item")) {
        let place = text.find(piece.as_str()).map(|start| text[..start].chars().count() + 1);
        return Ok(place.map_or(Value::Nothing, Value::from));
    }
    for (item, place) in items_or_characters(call)?.iter().zip(1usize..) {
        if Comparer::new(call.budget()).equals(item, call.value("item"))? {
            return Ok(place.into());
        }
    }
    Ok(Value::Nothing)
}

fn group(call: &mut Call) -> Result<Value> {
    let by = call.optional("by", Value::function)?.cloned();
    let mut groups = IndexMap::<Value, Vec<Value>, FxBuildHasher>::default();
    for item in items_or_characters(call)?.into_owned() {
        let key = match &by {
            Some(by) => call.machine.call(by, [item.clone()], call.span)?,
            None => item.clone(),
        };
        key.check_key("a key").map_err(|error| call.blame("by", error))?;
        groups.entry(key).or_default().push(item);
    }
    Ok(Value::map(groups.into_iter().map(|(key, items)| (key, Value::from_items(items)))))
}
