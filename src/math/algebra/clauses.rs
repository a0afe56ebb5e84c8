//! Shortens clauses one by one. That takes a search for each condition, and no cases around them.

use super::{Condition, Decided, Letters, Region, Signs};

const STEPS_PER_CONDITION: usize = 2_000;
/// A search costs the square of its conditions, and with this many it is still an easy one.
const MOST_AT_ONCE: usize = 16;

impl Letters {
    /// The union of the clauses, without the conditions and the clauses that are plainly idle. A clause
    /// that is too hard to decide stays, so this also tells whether some value is known to lie in it.
    pub fn union_of(
        &self,
        clauses: impl IntoIterator<Item = Vec<Condition>>,
    ) -> Decided<(Region, bool)> {
        let (mut kept, mut is_met) = (Vec::new(), false);
        for mut clause in clauses {
            self.spend(STEPS_PER_CONDITION * clause.len(), "how all the conditions combine")?;
            // Numbers come first, since they settle a clause without any factoring.
            clause.sort_by_key(|one| !one.polynomial.is_constant());
            let Some(clause) = self.reduced(&clause)? else { continue };
            if clause.is_empty() {
                return Ok((Region { clauses: vec![clause] }, true));
            }
            let Some(clause) = self.reduced(&self.by_its_equations(clause))? else { continue };
            let can_hold = self.if_easy(|| self.can_hold(&clause).map(Some), None)?;
            if can_hold != Some(false) {
                is_met |= can_hold.is_some();
                kept.push(self.shortened(&clause)?);
            }
        }
        if kept.len() > 1 && self.is_plainly_covered(Vec::new(), &kept)? {
            kept = vec![Vec::new()];
        }
        Ok((Region { clauses: self.without_covered(kept, |clause| clause)? }, is_met))
    }

    /// Leaves out each item whose clause the others plainly cover, the last first.
    pub(super) fn without_covered<T>(
        &self,
        mut items: Vec<T>,
        clause: fn(&T) -> &Vec<Condition>,
    ) -> Decided<Vec<T>> {
        for place in (0..items.len()).rev() {
            let own = items.remove(place);
            if items.is_empty()
                || !self.is_plainly_covered(clause(&own).clone(), items.iter().map(clause))?
            {
                items.insert(place, own);
            }
        }
        Ok(items)
    }

    /// A long clause is shortened by halves first, so that each search stays small.
    fn shortened(&self, clause: &[Condition]) -> Decided<Vec<Condition>> {
        let clause = if clause.len() > MOST_AT_ONCE {
            let (front, back) = clause.split_at(clause.len() / 2);
            [self.shortened(front)?, self.shortened(back)?].concat()
        } else {
            clause.into()
        };
        self.if_easy(|| self.without_redundant(&clause), clause.clone())
    }

    /// Rewrites each condition that the equations before it make shorter.
    fn by_its_equations(&self, mut clause: Vec<Condition>) -> Vec<Condition> {
        clause.sort_by_key(|one| (one.signs != Signs::ZERO, one.polynomial.size()));
        let mut eliminations = Vec::new();
        for place in 1..clause.len() {
            if clause[place - 1].signs == Signs::ZERO {
                eliminations = self.eliminations(&clause[..place]);
            }
            let rest = clause[place].clone().without(&eliminations);
            if rest.polynomial.size() < clause[place].polynomial.size() {
                clause[place] = rest;
            }
        }
        clause
    }

    /// Leaves out the conditions that follow from the others.
    pub fn without_redundant(&self, conditions: &[Condition]) -> Decided<Vec<Condition>> {
        let Some(mut kept) = self.reduced(conditions)? else { return Ok(conditions.into()) };
        kept.sort_by_key(|condition| condition.polynomial.size());
        for place in (0..kept.len()).rev() {
            let mut otherwise = kept.clone();
            otherwise[place] = kept[place].negated();
            if !self.can_hold(&otherwise)? {
                kept.remove(place);
            }
        }
        Ok(kept)
    }
}
