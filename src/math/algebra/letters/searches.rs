//! Looks for a point of the running case that meets more conditions.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{FIRST_CONSTANT, Letters};
use crate::math::algebra::condition::merged;
use crate::math::algebra::covering::find_point;
use crate::math::algebra::ledger::Numbered;
use crate::math::algebra::{Condition, Decided, Letter, Point};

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
        let witness = self.witness();
        if wanted == Wanted::Witness && self.first_unmet(&witness, conditions)?.is_none() {
            return Ok(Some(witness));
        }
        let (given, own) = (self.numbered(conditions), self.numbered(&self.conditions()));
        let all = [&given[..], &own].concat();
        self.work(conditions, |shop| shop.work.spend(STEPS_PER_LOOK * all.len()))?;
        if self.memory.borrow().ledger.has_conflict(&given, &all) {
            return Ok(None);
        }
        if wanted == Wanted::AnyPoint {
            if self.constants.borrow().0.is_empty()
                && let Some(point) = self.memory.borrow_mut().ledger.point_meeting(&all)
            {
                return Ok(Some(point.clone()));
            } else if self.first_unmet(&witness, conditions)?.is_none() {
                return Ok(Some(witness));
            }
        }
        let Some(asked) = self.reduced(conditions)? else { return Ok(None) };
        let (letters, linked) = self.linked(&asked);
        let Some(found) = self.search(&asked, &linked, &letters)? else { return Ok(None) };
        let unmoved = witness.0.into_iter().filter(|(letter, _)| !letters.contains(letter));
        let point = self.with_constants(&Point(unmoved.chain(found.0).collect()));
        self.memory.borrow_mut().ledger.add_point(&point);
        Ok(Some(point))
    }

    fn numbered(&self, conditions: &[Condition]) -> Vec<Numbered> {
        let ledger = &mut self.memory.borrow_mut().ledger;
        conditions.iter().map(|condition| ledger.numbered(condition)).collect()
    }

    /// Adds the conditions of this case that share letters with these, however indirectly.
    fn linked(&self, asked: &[Condition]) -> (BTreeSet<Letter>, Vec<Condition>) {
        let own = self.conditions();
        let mut others = self.numbered(&own).into_iter().zip(own).collect_vec();
        let (first, ledger) = (self.numbered(asked), &self.memory.borrow().ledger);
        let free = |(number, _): Numbered| ledger.letters(number).range(..FIRST_CONSTANT);
        let mut letters: BTreeSet<Letter> = first.into_iter().flat_map(free).copied().collect();
        let mut linked = asked.to_vec();
        while let Some(next) =
            others.iter().position(|(other, _)| free(*other).any(|one| letters.contains(one)))
        {
            let (number, condition) = others.swap_remove(next);
            letters.extend(free(number));
            linked.push(condition);
        }
        (letters, merged(linked.into_iter().sorted()))
    }

    fn search(
        &self,
        asked: &[Condition],
        linked: &[Condition],
        letters: &BTreeSet<Letter>,
    ) -> Decided<Option<Point>> {
        let (new, key) = (self.numbered(asked), self.numbered(linked));
        let memory = &mut *self.memory.borrow_mut();
        if let Some(known) = memory.points.get(&key) {
            return Ok(Some(known.clone()));
        } else if memory.ledger.has_conflict(&new, &key) {
            return Ok(None);
        }
        // The search compares the roots of the conditions in pairs.
        self.work(asked, |shop| shop.work.spend(300 * linked.len().pow(2)))?;
        let start = self.constants.borrow();
        let found = self.work(asked, |shop| find_point(linked, letters.clone(), &start, shop))?;
        match &found {
            Ok(point) => drop(memory.points.insert(key, point.clone())),
            Err(places) => {
                memory.ledger.add_conflict(&places.iter().map(|&place| key[place]).collect_vec())
            }
        }
        Ok(found.ok())
    }
}
