//! The order in which a search gives the letters their values. Its time varies a thousandfold with it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::Signs;
use super::ledger::Numbered;
use super::polynomial::Letter;
use super::workshop::{Worked, Workshop};

/// A search that takes more steps than this is tried in other orders.
const FIRST_STEPS: u64 = 20_000_000;
/// This many orders get those steps, and the rest a quarter of them.
const FAVOURITES: usize = 3;
/// Other orders arrange this many of the first letters anew.
const MOST_MOVED: usize = 4;

/// Tries the search in one order after another, with more steps in each round, until one ends.
pub(super) fn in_some_order<T>(
    conditions: &[Numbered],
    letters: &BTreeSet<Letter>,
    shop: &mut Workshop,
    search: impl Fn(&[Letter], &mut Workshop) -> Worked<T>,
) -> Worked<T> {
    let likely = likely_order(conditions, letters, shop);
    if likely.len() < 2 {
        return search(&likely, shop);
    }
    let (moved, rest) = likely.split_at(likely.len().min(MOST_MOVED));
    let mut steps = FIRST_STEPS;
    loop {
        let rescuers = shop.rescuers.iter().rev().filter(|own| own.iter().sorted().eq(letters));
        let rescuers = rescuers.cloned().collect_vec();
        let others =
            moved.iter().copied().permutations(moved.len()).map(|new| [&new[..], rest].concat());
        for (place, order) in chain!([likely.clone()], rescuers, others).unique().enumerate() {
            let loosen = shop.work.tighten(if place < FAVOURITES { steps } else { steps / 4 });
            let outcome = search(&order, shop);
            loosen(&mut shop.work);
            match outcome {
                Err(failure) if failure.is_too_large() => shop.work.spend(0)?,
                outcome => {
                    if place > 0 {
                        shop.rescuers.retain(|own| *own != order);
                        shop.rescuers.push(order);
                    }
                    return outcome;
                }
            }
        }
        steps = steps.saturating_mul(3);
    }
}

/// A letter of high degree costs most to eliminate, so it comes first (Brown, 2004).
fn likely_order(
    conditions: &[Numbered],
    letters: &BTreeSet<Letter>,
    shop: &mut Workshop,
) -> Vec<Letter> {
    let mut order = tightest_first(conditions, letters.iter().copied().collect(), shop);
    order.sort_by_cached_key(|&letter| {
        Reverse(conditions.iter().map(|&(id, _)| shop.coefficients(id, letter).len()).max())
    });
    order
}

/// Each letter is the one that brings the conditions nearest to being settled. An equation counts as
/// if it had one open letter less.
fn tightest_first(conditions: &[Numbered], mut open: Vec<Letter>, shop: &Workshop) -> Vec<Letter> {
    let mut order = Vec::new();
    loop {
        let mut pulls = vec![0u64; open.len()];
        for &(id, signs) in conditions {
            let own = || open.iter().positions(|letter| shop.letters(id).contains(letter));
            let distance = own().count() + usize::from(signs != Signs::ZERO);
            own().for_each(|place| pulls[place] += 1 << 40usize.saturating_sub(2 * distance));
        }
        match pulls.iter().map(Reverse).position_min() {
            Some(place) => order.push(open.remove(place)),
            None => return order,
        }
    }
}
