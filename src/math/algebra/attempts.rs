//! Decides whether conditions can hold, by one attempt after another.
//!
//! Guesses and short searches for a point take turns with ever wider searches for an identity that
//! rules one out. What is left goes to coverings in every order of the letters, with more steps in
//! each round.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::{Itertools, chain};

use super::covering::{Found, search};
use super::guess::guess;
use super::identities::{Reach, conflict};
use super::ledger::Numbered;
use super::order::likely_order;
use super::point::Point;
use super::polynomial::Letter;
use super::workshop::{Worked, Workshop};

enum Turn {
    /// The first letters of the likely order are arranged so, and the search gets these steps.
    Search([usize; MOST_MOVED], u64),
    /// It tries the starting points with these numbers.
    Guess(Range<u64>),
    Identity(Reach),
}

/// A search that is long in one order is often short in another, so the turns vary it.
const TURNS: [Turn; 11] = [
    Turn::Search([0, 1, 2, 3], 300_000),
    Turn::Identity(Reach::Sums),
    Turn::Identity(Reach::Near),
    Turn::Guess(0..4),
    Turn::Search([1, 0, 3, 2], 1_000_000),
    Turn::Search([2, 0, 1, 3], 1_000_000),
    Turn::Identity(Reach::Far),
    Turn::Guess(4..24),
    Turn::Search([0, 1, 2, 3], 8_000_000),
    Turn::Search([3, 1, 2, 0], 4_000_000),
    Turn::Identity(Reach::Lemmas),
];
/// A guess has longer numbers than a search finds, and they may be shown as a counterexample.
const STEPS_BEFORE_GUESSING: u64 = 30_000_000;
const STEPS_FROM_A_GUESS: u64 = 2_000_000;
/// A search gets these steps in the first round after those turns.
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
    let (likely, mut hint) = (likely_order(conditions, letters, shop), Point::default());
    if likely.len() < 2 {
        return search(conditions, &likely, start, &hint, shop);
    }
    let attempt = |order: &[Letter], guess: &Point, steps: u64, shop: &mut Workshop| {
        let loosen = shop.work.tighten(steps);
        let outcome = search(conditions, order, start, guess, shop);
        loosen(&mut shop.work);
        match outcome {
            Err(failure) if failure.is_too_large() => shop.work.spend(0).map(|()| None),
            outcome => outcome.map(Some),
        }
    };
    conditions.iter().for_each(|&(id, _)| shop.note_border(id));
    let (moved, rest) = likely.split_at(likely.len().min(MOST_MOVED));
    for turn in TURNS {
        let found = match turn {
            Turn::Search(places, steps) => {
                let first = places.iter().filter_map(|&place| moved.get(place));
                attempt(&first.chain(rest).copied().collect_vec(), &hint, steps, shop)?
            }
            Turn::Guess(starts)
                if hint.0.is_empty() && shop.work.steps() >= STEPS_BEFORE_GUESSING =>
            {
                let Some(found) = guess(conditions, &likely, starts, shop)? else { continue };
                hint = found;
                attempt(&likely, &hint, STEPS_FROM_A_GUESS, shop)?
            }
            Turn::Guess(_) => None,
            Turn::Identity(reach) => conflict(conditions, reach, shop)?.map(Err),
        };
        if let Some(found) = found {
            return Ok(found);
        }
    }
    let mut steps = FIRST_STEPS;
    loop {
        let rescuers = shop.rescuers.iter().rev().filter(|own| own.iter().sorted().eq(letters));
        let rescuers = rescuers.cloned().collect_vec();
        let others =
            moved.iter().copied().permutations(moved.len()).map(|new| [&new[..], rest].concat());
        for (place, order) in chain!([likely.clone()], rescuers, others).unique().enumerate() {
            let steps = if place < FAVOURITES { steps } else { steps / 4 };
            if let Some(found) = attempt(&order, &hint, steps, shop)? {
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
