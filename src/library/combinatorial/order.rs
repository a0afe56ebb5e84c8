//! `min`, `max` and `sort` among the values of games, which follow `<` although its order is only
//! partial.

use std::cmp::Ordering;

use crate::diagnostic::{Result, error};
use crate::eval::Value;
use crate::eval::value::Comparer;
use crate::math::Budget;

pub fn has_game_value(keys: &[Value]) -> bool {
    keys.iter().any(|key| matches!(key, Value::Form(_)))
}

fn order(left: &Value, right: &Value, budget: &Budget) -> Result<Ordering> {
    Comparer::new(budget).less_or_greater(left, right)?.ok_or_else(|| {
        error!(
            BadValue,
            "neither {} nor {} is the larger: they are confused",
            left.brief(),
            right.brief()
        )
        .help("the values of games are only partly ordered; `<` and `>` compare two of them")
    })
}

/// The place of the first key that is as far in the `wanted` direction as every other. There must
/// be a key.
pub fn extreme_game_value(keys: &[Value], wanted: Ordering, budget: &Budget) -> Result<usize> {
    let mut best = 0;
    for (place, key) in keys.iter().enumerate() {
        if Comparer::new(budget).less_or_greater(key, &keys[best])? == Some(wanted) {
            best = place;
        }
    }
    keys.iter().try_for_each(|key| order(&keys[best], key, budget).map(drop))?;
    Ok(best)
}

/// Sorts by binary insertion, which compares each key with both of its neighbours and so misses no
/// confusion.
pub fn sorted_by_game_value(items: &[Value], keys: &[Value], budget: &Budget) -> Result<Value> {
    let mut places: Vec<usize> = Vec::new();
    for (place, key) in keys.iter().enumerate() {
        let mut low = 0;
        let mut high = places.len();
        while low < high {
            let middle = low.midpoint(high);
            if order(&keys[places[middle]], key, budget)?.is_gt() {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        places.insert(low, place);
    }
    Ok(Value::list(places.into_iter().map(|place| &items[place])))
}
