//! Removes a letter by a linear equation, which leaves a search in fewer letters.
//!
//! The minors of a table often fall into factors once two of its cells are tied, and conditions on
//! different polynomials become conditions on one. Each substitution is worked out once.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Signs;
use super::covering::Found;
use super::ledger::Numbered;
use super::point::Point;
use super::polynomial::Letter;
use super::workshop::{Id, Worked, Workshop};

pub(super) struct Substitution {
    equation: Id,
    letter: Letter,
    others: BTreeSet<Letter>,
    /// They are in the order of their new polynomials.
    changes: Vec<Change>,
}

/// A condition, and the polynomial that it is now on.
struct Change {
    old: Numbered,
    new: Id,
    is_flipped: bool,
}

impl Change {
    /// Turns signs of the old polynomial into those of the new, and back.
    fn turned(&self, signs: Signs) -> Signs {
        if self.is_flipped { signs.flipped() } else { signs }
    }

    fn signs(&self) -> Signs {
        self.turned(self.old.1)
    }
}

impl Substitution {
    /// Gives `None` if no equation is linear. The letter that goes is the first of the order that can.
    pub fn new(
        conditions: &[Numbered],
        order: &[Letter],
        shop: &mut Workshop,
    ) -> Worked<Option<Self>> {
        let equations = conditions.iter().filter(|one| one.1 == Signs::ZERO).map(|one| one.0);
        let linear = equations.filter(|&id| shop.degree(id) == 1).collect_vec();
        let Some(equation) = linear.into_iter().min_by_key(|&id| shop.letters(id).len()) else {
            return Ok(None);
        };
        let own = order.iter().find(|letter| shop.letters(equation).contains(letter));
        let letter = *own.expect("a condition holds a free letter");
        Self::by(conditions, (equation, letter), false, order, shop).map(Some)
    }

    /// The conditions must say that the upright slope is positive, or else that it `is_negative`.
    pub fn by(
        conditions: &[Numbered],
        (equation, letter): (Id, Letter),
        is_negative: bool,
        order: &[Letter],
        shop: &mut Workshop,
    ) -> Worked<Self> {
        let mut changes = Vec::new();
        for &old in conditions.iter().filter(|one| one.0 != equation) {
            let (new, is_flipped) = shop.substituted(old.0, equation, letter)?;
            let is_turned = is_negative && shop.coefficients(old.0, letter).len().is_multiple_of(2);
            changes.push(Change { old, new, is_flipped: is_flipped != is_turned });
        }
        changes.sort_by_key(|change| change.new);
        let others = order.iter().copied().filter(|&other| other != letter).collect();
        Ok(Self { equation, letter, others, changes })
    }

    /// `find` gets the conditions that are left, and the other letters.
    pub fn solved(
        &self,
        start: &Point,
        shop: &mut Workshop,
        find: impl FnOnce(&[Numbered], &BTreeSet<Letter>, &mut Workshop) -> Worked<Found>,
    ) -> Worked<Found> {
        let mut left = Vec::new();
        for same in self.changes.chunk_by(|one, next| one.new == next.new) {
            let (id, signs) =
                (same[0].new, same.iter().fold(Signs::ANY, |all, one| all & one.signs()));
            if signs == Signs::NONE {
                return Ok(Err(self.origins(&[(id, signs)])));
            } else if !shop.letters(id).is_disjoint(&self.others) {
                left.push((id, signs));
            } else if let sign = Signs::only(start.sign(&shop.polynomial(id), &mut shop.work)?)
                && !sign.is_within(signs)
            {
                return Ok(Err(self.origins(&[(id, !sign)])));
            }
        }
        Ok(match find(&left, &self.others, shop)? {
            Ok(point) => {
                let roots = shop.roots(self.equation, &point, self.letter)?.unwrap_or_default();
                Ok(point.with(self.letter, &roots[0]))
            }
            Err(conflict) => Err(self.origins(&conflict)),
        })
    }

    /// The old conditions that the conflicting ones follow from.
    fn origins(&self, conflict: &[Numbered]) -> Vec<Numbered> {
        let (mut origins, mut has_changed) = (Vec::new(), false);
        for &(id, signs) in conflict {
            let same = || self.changes.iter().filter(|change| change.new == id);
            let enough = same().filter(|one| one.signs().is_within(signs));
            let count = origins.len();
            match enough.min_by_key(|one| one.old.0 != id) {
                Some(one) => origins.push((one.old.0, one.turned(signs))),
                None => origins.extend(same().map(|one| one.old)),
            }
            has_changed |= origins[count..].iter().any(|one| one.0 != id);
        }
        origins.extend(has_changed.then_some((self.equation, Signs::ZERO)));
        origins
    }
}
