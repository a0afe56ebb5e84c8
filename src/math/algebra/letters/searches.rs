//! Looks for a point of the running case that meets more conditions.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{FIRST_CONSTANT, Letters};
use crate::math::algebra::attempts::find_point;
use crate::math::algebra::ledger::{Numbered, joined};
use crate::math::algebra::{Condition, Decided, Letter, Point, Signs};

/// A look into the ledger counts as this many steps for each condition.
const STEPS_PER_LOOK: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::math::algebra) enum Wanted {
    /// A witness should have small coordinates, and lie on no boundary that it can avoid.
    Witness,
    AnyPoint,
}

impl Letters {
    pub(in crate::math::algebra) fn find(
        &self,
        conditions: &[Condition],
        wanted: Wanted,
    ) -> Decided<Option<Point>> {
        if wanted == Wanted::Witness && self.first_unmet(&self.witness(), conditions)?.is_none() {
            return Ok(Some(self.witness()));
        }
        let mut all = self.factored(conditions)?;
        let count = all.len();
        all.extend(self.numbered(&self.state.borrow().conditions));
        let own = &all[count..];
        self.work(conditions, |shop| shop.work.spend(STEPS_PER_LOOK * all.len()))?;
        if self.memory.borrow_mut().ledger.has_conflict(&all) {
            return Ok(None);
        }
        let witness = self.witness();
        if wanted == Wanted::AnyPoint {
            let ledger = &mut self.memory.borrow_mut().ledger;
            if self.constants.borrow().0.is_empty()
                && let Some(point) = ledger.point_meeting(&all, &self.shop.borrow())
            {
                return Ok(Some(point.clone()));
            } else if self.first_unmet(&witness, conditions)?.is_none() {
                return Ok(Some(witness));
            }
        }
        let Some(asked) = self.reduced(conditions)? else { return Ok(None) };
        let (letters, linked) = self.linked(self.factored(&asked)?, own.into());
        let Some(found) = self.search(&asked, linked, &letters)? else { return Ok(None) };
        let unmoved = witness.0.into_iter().filter(|(letter, _)| !letters.contains(letter));
        let point = self.with_constants(&Point(unmoved.chain(found.0).collect()));
        self.memory.borrow_mut().ledger.add_point(&point);
        Ok(Some(point))
    }

    /// A product that is not zero says so of each factor, and more is known of those.
    fn factored(&self, conditions: &[Condition]) -> Decided<Vec<Numbered>> {
        let mut all = Vec::new();
        for (id, signs) in self.numbered(conditions) {
            if signs != Signs::NOT_ZERO || self.shop.borrow().letters(id).is_empty() {
                all.push((id, signs));
                continue;
            }
            for &factor in &*self.work(conditions, |shop| shop.factors(id))?.1 {
                self.memory.borrow_mut().ledger.make_room(factor);
                all.push((factor, signs));
            }
        }
        Ok(all)
    }

    fn numbered<'a>(&self, conditions: impl IntoIterator<Item = &'a Condition>) -> Vec<Numbered> {
        let shop = &mut self.shop.borrow_mut();
        let numbered = conditions.into_iter().map(|one| (shop.id(&one.polynomial), one.signs));
        let numbered = numbered.collect_vec();
        self.memory
            .borrow_mut()
            .ledger
            .make_room(numbered.iter().map(|one| one.0).max().unwrap_or(0));
        numbered
    }

    /// Adds those of the other conditions that share letters with the linked ones, however indirectly.
    fn linked(
        &self,
        mut linked: Vec<Numbered>,
        mut others: Vec<Numbered>,
    ) -> (BTreeSet<Letter>, Vec<Numbered>) {
        let shop = self.shop.borrow();
        let free = |&(id, _): &Numbered| shop.letters(id).range(..FIRST_CONSTANT);
        let mut letters: BTreeSet<Letter> = linked.iter().flat_map(free).copied().collect();
        while let Some(next) =
            others.iter().position(|other| free(other).any(|one| letters.contains(one)))
        {
            letters.extend(free(&others[next]));
            linked.push(others.swap_remove(next));
        }
        (letters, joined(linked))
    }

    fn search(
        &self,
        asked: &[Condition],
        key: Vec<Numbered>,
        letters: &BTreeSet<Letter>,
    ) -> Decided<Option<Point>> {
        let memory = &mut *self.memory.borrow_mut();
        if let Some(known) = memory.points.get(&key) {
            return Ok(Some(known.clone()));
        } else if memory.ledger.has_conflict(&key) {
            return Ok(None);
        }
        // The search compares the roots of the conditions in pairs.
        self.work(asked, |shop| shop.work.spend(300 * key.len().pow(2)))?;
        let start = self.constants.borrow();
        let found = self.work(asked, |shop| find_point(&key, letters, &start, shop))?;
        match &found {
            Ok(point) => drop(memory.points.insert(key, point.clone())),
            Err(conflict) => memory.ledger.add_conflict(conflict),
        }
        Ok(found.ok())
    }
}
