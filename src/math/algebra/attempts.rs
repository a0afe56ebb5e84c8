//! Decides whether conditions can hold, by one attempt after another.
//!
//! Short searches for a point take turns with ever wider searches for an identity that rules one out.
//! What is left goes to coverings in other orders of the letters, with more steps in each round.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::covering::{Found, search};
use super::identities::{Reach, conflict};
use super::ledger::Numbered;
use super::order::likely_order;
use super::point::Point;
use super::polynomial::Letter;
use super::workshop::{Worked, Workshop};

/// A search gets these steps before an identity of this reach is looked for.
const TURNS: [(u64, Reach); 3] =
    [(300_000, Reach::Near), (2_000_000, Reach::Far), (FIRST_STEPS, Reach::Lemmas)];
/// A search that takes more steps than this is tried in other orders.
const FIRST_STEPS: u64 = 20_000_000;
/// This many orders get those steps, and the rest a quarter of them.
const FAVOURITES: usize = 3;
/// Other orders arrange this many of the first letters anew.
const MOST_MOVED: usize = 4;

/// Extends `start` to the `letters`. Each condition must hold one of them.
pub(super) fn find_point(
    conditions: &[Numbered],
    letters: &BTreeSet<Letter>,
    start: &Point,
    shop: &mut Workshop,
) -> Worked<Found> {
    let likely = likely_order(conditions, letters, shop);
    if likely.len() < 2 {
        return search(conditions, &likely, start, shop);
    }
    let attempt = |order: &[Letter], steps: u64, shop: &mut Workshop| {
        let loosen = shop.work.tighten(steps);
        let outcome = search(conditions, order, start, shop);
        loosen(&mut shop.work);
        match outcome {
            Err(failure) if failure.is_too_large() => shop.work.spend(0).map(|()| None),
            outcome => outcome.map(Some),
        }
    };
    conditions.iter().for_each(|&(id, _)| shop.note_border(id));
    for (steps, reach) in TURNS {
        if let Some(found) = attempt(&likely, steps, shop)? {
            return Ok(found);
        } else if let Some(conflict) = conflict(conditions, reach, shop)? {
            return Ok(Err(conflict));
        }
    }
    let (moved, rest) = likely.split_at(likely.len().min(MOST_MOVED));
    let mut steps = FIRST_STEPS;
    loop {
        let rescuers = shop.rescuers.iter().rev().filter(|own| own.iter().sorted().eq(letters));
        let rescuers = rescuers.cloned().collect_vec();
        let others =
            moved.iter().copied().permutations(moved.len()).map(|new| [&new[..], rest].concat());
        let orders = chain!([likely.clone()], rescuers, others).unique().enumerate();
        // The likely order has had its first steps.
        for (place, order) in orders.skip(usize::from(steps == FIRST_STEPS)) {
            let steps = if place < FAVOURITES { steps } else { steps / 4 };
            if let Some(found) = attempt(&order, steps, shop)? {
                if place > 0 {
                    shop.rescuers.retain(|own| *own != order);
                    shop.rescuers.push(order);
                }
                return Ok(found);
            }
        }
        steps = steps.saturating_mul(3);
    }
}
