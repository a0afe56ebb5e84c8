//! Decides whether conditions can hold, by one attempt after another.
//!
//! Known identities come first, and a linear equation removes a letter. Then guesses, short
//! searches for a point and divisions by other equations take turns with ever wider searches for an
//! identity that rules a point out. What is left goes to divisions, and to coverings in every order
//! of the letters, with more steps in each round.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::{Itertools, chain};

use super::Signs;
use super::covering::{Found, search};
use super::division::{choices, divided};
use super::guess::guess;
use super::identities::{Reach, conflict};
use super::ledger::Numbered;
use super::minors::relate_minors;
use super::order::likely_order;
use super::point::Point;
use super::polynomial::Letter;
use super::relations::Lemmas;
use super::substitution::Substitution;
use super::workshop::{Worked, Workshop};

enum Turn {
    /// The first letters of the likely order are arranged so, and the search gets these steps.
    Search([usize; MOST_MOVED], u64),
    /// It tries the starting points with these numbers.
    Guess(Range<u64>),
    Identity(Reach),
    /// It takes the choice at this place, and gets these steps.
    Division(usize, u64),
}

const FIRST_TURNS: [Turn; 4] = [
    Turn::Search([0, 1, 2, 3], 300_000),
    Turn::Identity(Reach::Sums),
    Turn::Identity(Reach::Near),
    Turn::Guess(0..4),
];
/// A search that is long in one order is often short in another, so the turns vary it.
const LATER_TURNS: [Turn; 10] = [
    Turn::Division(0, 20_000_000),
    Turn::Search([1, 0, 3, 2], 1_000_000),
    Turn::Search([2, 0, 1, 3], 1_000_000),
    Turn::Division(1, 20_000_000),
    Turn::Identity(Reach::Far),
    Turn::Guess(4..24),
    Turn::Search([0, 1, 2, 3], 8_000_000),
    Turn::Search([3, 1, 2, 0], 4_000_000),
    Turn::Identity(Reach::Lemmas),
    Turn::Identity(Reach::Farthest),
];
/// A guess has longer numbers than a search finds, and they may be shown as a counterexample.
const STEPS_BEFORE_GUESSING: u64 = 30_000_000;
const STEPS_FROM_A_GUESS: u64 = 2_000_000;
/// A search gets these steps in the first round after those turns.
const FIRST_STEPS: u64 = 20_000_000;
/// This many orders get those steps, and the rest a quarter of them. As many divisions are tried.
const FAVOURITES: usize = 3;
/// Other orders arrange this many of the first letters anew.
const MOST_MOVED: usize = 4;
const MANY_LETTERS: usize = 12;

struct Attempts<'a> {
    asked: &'a [Numbered],
    /// These hold just where those do. They may be more, which helps a search but slows an identity.
    known: &'a [Numbered],
    letters: &'a BTreeSet<Letter>,
    likely: Vec<Letter>,
    start: &'a Point,
    hint: Point,
}

/// Extends `start` to the `letters`. Each condition must hold one of them.
pub(super) fn find_point(
    asked: &[Numbered],
    letters: &BTreeSet<Letter>,
    start: &Point,
    shop: &mut Workshop,
) -> Worked<Found> {
    if let Some(conflict) = shop.relations.conflict(asked, &mut shop.work)? {
        return Ok(Err(conflict));
    }
    // Ordering many letters anew for each that is removed would cost more than it saves.
    let is_linear = |&(id, signs): &Numbered| signs == Signs::ZERO && shop.degree(id) == 1;
    let likely = match letters.len() > MANY_LETTERS && asked.iter().any(is_linear) {
        true => letters.iter().rev().copied().collect(),
        false => likely_order(asked, letters, shop),
    };
    let hint = Point::default();
    if likely.len() < 2 {
        return search(asked, &likely, start, &hint, shop);
    }
    let mut attempts = Attempts { asked, known: asked, letters, likely, start, hint };
    if let Some(found) = attempts.take_turns(FIRST_TURNS, shop)? {
        return Ok(found);
    }
    relate_minors(shop)?;
    let lemmas = match Lemmas::new(asked, letters, shop)? {
        Ok(lemmas) => lemmas,
        Err(conflict) => return Ok(Err(conflict)),
    };
    attempts.known = &lemmas.known;
    attempts.likely = likely_order(&lemmas.known, letters, shop);
    let found =
        attempts.take_turns(LATER_TURNS, shop)?.map_or_else(|| attempts.in_rounds(shop), Ok)?;
    Ok(found.map_err(|conflict| lemmas.origins(&conflict)))
}

impl Attempts<'_> {
    fn take_turns(
        &mut self,
        turns: impl IntoIterator<Item = Turn>,
        shop: &mut Workshop,
    ) -> Worked<Option<Found>> {
        if let Some(substitution) = Substitution::new(self.known, &self.likely, shop)? {
            let find =
                |left: &_, others: &_, shop: &mut _| find_point(left, others, self.start, shop);
            return substitution.solved(self.start, shop, find).map(Some);
        }
        self.asked.iter().for_each(|&(id, _)| shop.note_border(id));
        for turn in turns {
            let found = match turn {
                Turn::Search(places, steps) => {
                    let (moved, rest) = self.movable();
                    let first = places.iter().filter_map(|&place| moved.get(place));
                    self.search(&first.chain(rest).copied().collect_vec(), steps, shop)?
                }
                Turn::Guess(starts)
                    if self.hint.0.is_empty() && shop.work.steps() >= STEPS_BEFORE_GUESSING =>
                {
                    let Some(found) = guess(self.known, &self.likely, starts, shop)? else {
                        continue;
                    };
                    self.hint = found;
                    self.search(&self.likely, STEPS_FROM_A_GUESS, shop)?
                }
                Turn::Guess(_) => None,
                Turn::Division(place, steps) => self.divide(place, steps, shop)?,
                Turn::Identity(reach @ Reach::Farthest) => {
                    conflict(self.known, reach, shop)?.map(Err)
                }
                Turn::Identity(reach) => conflict(self.asked, reach, shop)?.map(Err),
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn in_rounds(&self, shop: &mut Workshop) -> Worked<Found> {
        let ((moved, rest), mut steps) = (self.movable(), FIRST_STEPS);
        loop {
            for place in 0..FAVOURITES {
                if let Some(found) = self.divide(place, steps.saturating_mul(4), shop)? {
                    return Ok(found);
                }
            }
            let rescuers =
                shop.rescuers.iter().rev().filter(|own| own.iter().sorted().eq(self.letters));
            let rescuers = rescuers.cloned().collect_vec();
            let others = moved
                .iter()
                .copied()
                .permutations(moved.len())
                .map(|new| [&new[..], rest].concat());
            for (place, order) in
                chain!([self.likely.clone()], rescuers, others).unique().enumerate()
            {
                let steps = if place < FAVOURITES { steps } else { steps / 4 };
                if let Some(found) = self.search(&order, steps, shop)? {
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

    /// The letters that other orders arrange anew, and the rest.
    fn movable(&self) -> (&[Letter], &[Letter]) {
        self.likely.split_at(self.likely.len().min(MOST_MOVED))
    }

    fn divide(&self, place: usize, steps: u64, shop: &mut Workshop) -> Worked<Option<Found>> {
        let Some(&choice) = choices(self.known, &self.likely, shop).get(place) else {
            return Ok(None);
        };
        within(steps, shop, |shop| divided(self.known, choice, &self.likely, self.start, shop))
    }

    fn search(&self, order: &[Letter], steps: u64, shop: &mut Workshop) -> Worked<Option<Found>> {
        within(steps, shop, |shop| search(self.known, order, self.start, &self.hint, shop))
    }
}

/// Gives `None` if the steps are too few.
fn within(
    steps: u64,
    shop: &mut Workshop,
    attempt: impl FnOnce(&mut Workshop) -> Worked<Found>,
) -> Worked<Option<Found>> {
    let loosen = shop.work.tighten(steps);
    let outcome = attempt(shop);
    loosen(&mut shop.work);
    match outcome {
        Err(failure) if failure.is_too_large() => shop.work.spend(0).map(|()| None),
        outcome => outcome.map(Some),
    }
}
