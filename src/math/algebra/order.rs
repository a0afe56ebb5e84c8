//! The order in which a search gives the letters their values. Its time varies a thousandfold with it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::Signs;
use super::ledger::Numbered;
use super::polynomial::Letter;
use super::workshop::Workshop;

/// A letter of high degree costs most to eliminate, so it comes first (Brown, 2004).
pub(super) fn likely_order(
    conditions: &[Numbered],
    letters: &BTreeSet<Letter>,
    shop: &mut Workshop,
) -> Vec<Letter> {
    let mut order = tightest_first(conditions, letters.iter().copied().collect(), shop);
    order.sort_by_cached_key(|&letter| {
        let count = |&(id, _): &Numbered| match shop.letters(id).contains(&letter) {
            true => shop.coefficients(id, letter).len(),
            false => 1,
        };
        Reverse(conditions.iter().map(count).max())
    });
    order
}

/// Each letter is the one that brings the conditions nearest to being settled. An equation counts as
/// if it had one open letter less. The open letters are in rising order.
fn tightest_first(conditions: &[Numbered], mut open: Vec<Letter>, shop: &Workshop) -> Vec<Letter> {
    let mut order = Vec::new();
    loop {
        let mut pulls = vec![0u64; open.len()];
        for &(id, signs) in conditions {
            let own = || shop.letters(id).iter().filter_map(|one| open.binary_search(one).ok());
            let distance = own().count() + usize::from(signs != Signs::ZERO);
            own().for_each(|place| pulls[place] += 1 << 40usize.saturating_sub(2 * distance));
        }
        match pulls.iter().map(Reverse).position_min() {
            Some(place) => order.push(open.remove(place)),
            None => return order,
        }
    }
}
