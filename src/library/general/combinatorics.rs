//! Lists of subsets, orders and splits. Each is counted before it is built.

use itertools::Itertools;

use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Result, error};
use crate::eval::limits::MAX_ITEMS;
use crate::eval::{Builtin, Call, Value};
use crate::model::profiles::{multiset_count, next_combination};

/// All the results together may hold this many members.
const MAX_MEMBERS: usize = 4 * MAX_ITEMS;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("subsets(xs, size:)", subsets)
            .about("The list of all sets of the items, smallest first, or of those of one size.")
            .example("assert subsets(1..3, size: 2) == [{1, 2}, {1, 3}, {2, 3}]"),
        Builtin::new("permutations(xs)", permutations)
            .about("The list of all orders of the items.")
            .example("assert len(permutations(1..4)) == 24"),
        Builtin::new("compositions(total, parts)", compositions)
            .about("The list of all ways to split `total` into `parts` whole numbers from 0 up.")
            .example("assert compositions(2, 2) == [[0, 2], [1, 1], [2, 0]]"),
    ]
}

fn check_count(count: Option<usize>, length: usize, what: &str) -> Result<()> {
    match count {
        Some(count) if count <= MAX_ITEMS && count.saturating_mul(length) <= MAX_MEMBERS => Ok(()),
        Some(count) => {
            Err(error!(TooLarge, "there are {} {what}, too many to list", grouped(count)))
        }
        None => Err(error!(TooLarge, "there are more than 1e19 {what}, too many to list")),
    }
}

fn combinations(
    call: &Call,
    limit: usize,
    size: usize,
    mut each: impl FnMut(&[usize]),
) -> Result<()> {
    let mut places: Vec<usize> = (0..size).collect();
    loop {
        call.budget().check()?;
        each(&places);
        if !next_combination(&mut places, limit) {
            return Ok(());
        }
    }
}

fn subsets(call: &mut Call) -> Result<Value> {
    let items = call.get("xs", Value::items)?.into_owned();
    items.iter().try_for_each(|item| item.check_key("a member of a set"))?;
    let members = Value::set(items).as_items().unwrap_or_default().into_owned();
    let (count, sizes) = match call.optional("size", Value::count)? {
        Some(size) if size > members.len() => return Ok(Value::list::<Value>([])),
        Some(size) => (multiset_count(members.len() - size + 1, size), size..=size),
        None => (
            u32::try_from(members.len()).ok().and_then(|bits| 1usize.checked_shl(bits)),
            0..=members.len(),
        ),
    };
    check_count(count, (sizes.start() + sizes.end()) / 2, "subsets")?;
    let mut subsets = Vec::new();
    for size in sizes {
        combinations(call, members.len(), size, |places| {
            subsets.push(Value::sorted_set(
                places.iter().map(|&place| members[place].clone()).collect(),
            ))
        })?;
    }
    Ok(Value::list(subsets))
}

fn permutations(call: &mut Call) -> Result<Value> {
    let items = call.get("xs", Value::items)?;
    check_count(
        (1..=items.len()).try_fold(1usize, |count, factor| count.checked_mul(factor)),
        items.len(),
        "permutations",
    )?;
    let order = |order: Vec<&Value>| Ok(call.budget().check().map(|()| Value::list(order))?);
    Ok(Value::list(items.iter().permutations(items.len()).map(order).collect::<Result<Vec<_>>>()?))
}

/// Stars and bars: the bars are a choice of `parts - 1` places among `total + parts - 1`.
fn compositions(call: &mut Call) -> Result<Value> {
    let (total, parts) = (call.get("total", Value::count)?, call.get("parts", Value::count)?);
    if parts == 0 {
        return Ok(Value::list((total == 0).then(|| Value::list::<Value>([]))));
    }
    check_count(
        total.checked_add(parts).and_then(|_| multiset_count(parts, total)),
        parts,
        "compositions",
    )?;
    let end = total + parts - 1;
    let mut splits = Vec::new();
    combinations(call, end, parts - 1, |bars| {
        let starts = [0].into_iter().chain(bars.iter().map(|bar| bar + 1));
        splits.push(Value::list(
            bars.iter().chain([&end]).zip(starts).map(|(bar, start)| bar - start),
        ));
    })?;
    Ok(Value::list(splits))
}
