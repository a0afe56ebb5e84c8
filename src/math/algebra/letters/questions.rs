//! Questions about signs. Each is settled by the factors whose signs are known, or else by a search
//! for a point with the other answer, which splits the case if there is one.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::{FIRST_CONSTANT, FIRST_UNKNOWN, Letters, State, Wanted};
use crate::math::algebra::condition::merged;
use crate::math::algebra::factors::Factors;
use crate::math::algebra::polynomial::Polynomial;
use crate::math::algebra::workshop::Workshop;
use crate::math::algebra::{Condition, Decided, Fault, Formula, Letter, Point, Signs};

/// A condition is true, false, or rests on factors whose signs are open.
pub(in crate::math::algebra) enum Reduced {
    Settled(bool),
    Open(Vec<(Polynomial, usize)>, Signs),
}

impl State {
    fn learn(&mut self, Condition { polynomial, signs }: &Condition) {
        let known = self.known.entry(polynomial.clone()).or_insert(Signs::ANY);
        *known = *known & *signs;
        self.eliminations.take();
    }

    fn narrow(&mut self, condition: Condition) {
        self.learn(&condition);
        self.conditions.push(condition);
    }
}

impl Letters {
    pub(in crate::math::algebra) fn factors(
        &self,
        polynomial: &Polynomial,
    ) -> Decided<Rc<Factors>> {
        let about = [Condition::on(polynomial.clone(), Signs::POSITIVE)];
        self.work(&about, |shop| {
            let id = shop.id(polynomial);
            Ok(shop.factors(id)?.0)
        })
    }

    pub fn is_product(&self, condition: &Condition) -> Decided<bool> {
        Ok(self.factors(&condition.polynomial)?.powers.len() > 1)
    }

    pub fn is_met_at(&self, point: &Point, condition: &Condition) -> Decided<bool> {
        let sign = |shop: &mut Workshop| point.sign(&condition.polynomial, &mut shop.work);
        Ok(condition.signs.has(self.work(std::slice::from_ref(condition), sign)?))
    }

    pub(super) fn sign_at_witness(&self, polynomial: &Polynomial) -> Decided<i8> {
        let about = [Condition::on(polynomial.clone(), Signs::POSITIVE)];
        self.work(&about, |shop| self.witness().sign(polynomial, &mut shop.work))
    }

    fn known(&self, factor: &Polynomial) -> Decided<Signs> {
        let is_constant = |letter: Option<Letter>| letter >= Some(FIRST_CONSTANT);
        if is_constant(factor.highest()) && is_constant(factor.letters().pop_first()) {
            return self.sign_at_witness(factor).map(Signs::only);
        }
        Ok(self.state.borrow().known.get(factor).copied().unwrap_or(Signs::ANY))
    }

    /// Strips a condition of the factors whose signs are known, or can be proved.
    pub(in crate::math::algebra) fn reduce(&self, condition: &Condition) -> Decided<Reduced> {
        if let Some(number) = condition.polynomial.as_constant() {
            return Ok(Reduced::Settled(condition.signs.has(crate::math::sign_of(number))));
        }
        let factors = self.factors(&condition.polynomial)?;
        let (mut sign, mut open) = (crate::math::sign_of(&factors.constant), Vec::new());
        for (factor, power) in &factors.powers {
            if factors.powers.len() > 1 && self.known(factor)?.as_one().is_none() {
                let same =
                    Condition::on(factor.clone(), Signs::only(self.sign_at_witness(factor)?));
                if self.find(&[same.negated()], Wanted::AnyPoint)?.is_none() {
                    self.state.borrow_mut().learn(&same);
                }
            }
            match self.known(factor)?.as_one() {
                Some(own) => sign *= own.pow(*power as u32),
                None => open.push((factor.clone(), *power)),
            }
        }
        let mut signs = Signs::such_that(|own| condition.signs.has(sign * own));
        let mut known = Signs::ANY;
        if let [(factor, power)] = &mut open[..] {
            signs = Signs::such_that(|own| signs.has(own.pow(*power as u32)));
            (*power, known) = (1, self.known(factor)?);
        }
        Ok(match signs & known {
            _ if open.is_empty() => Reduced::Settled(signs.has(1)),
            Signs::NONE => Reduced::Settled(false),
            both if both == known => Reduced::Settled(true),
            _ => Reduced::Open(open, signs),
        })
    }

    /// The same conditions in their plainest form, or `None` if one of them is false.
    pub fn reduced(&self, conditions: &[Condition]) -> Decided<Option<Vec<Condition>>> {
        let mut kept = Vec::new();
        for condition in conditions {
            match self.reduce(condition)? {
                Reduced::Settled(false) => return Ok(None),
                Reduced::Settled(true) => {}
                Reduced::Open(open, signs) => {
                    let is_even = signs == signs.flipped();
                    let power = |power: usize| if is_even { 1 } else { 2 - power % 2 };
                    let parts = open.iter().map(|(factor, own)| factor.pow(power(*own)));
                    let product = parts.fold(Polynomial::ONE, |product, part| &product * &part);
                    kept.push(Condition::on(product, signs));
                }
            }
        }
        let kept = merged(kept);
        Ok(kept.iter().all(|condition| condition.signs != Signs::NONE).then_some(kept))
    }

    pub fn first_unmet<'a>(
        &self,
        point: &Point,
        conditions: &'a [Condition],
    ) -> Decided<Option<&'a Condition>> {
        for condition in conditions {
            if !self.is_met_at(point, condition)? {
                return Ok(Some(condition));
            }
        }
        Ok(None)
    }

    /// Whether some values in this case meet all the conditions. This never splits the case.
    pub fn can_hold(&self, conditions: &[Condition]) -> Decided<bool> {
        self.note(conditions);
        Ok(self.find(conditions, Wanted::AnyPoint)?.is_some())
    }

    /// Whether it is easy to prove all the conditions throughout this case, which is never split.
    pub fn plainly_hold(&self, conditions: &[Condition]) -> Decided<bool> {
        let are_met = self.first_unmet(&self.witness(), conditions)?.is_none();
        conditions
            .iter()
            .try_fold(are_met, |all, own| Ok(all && !self.might_hold(&[own.negated()])?))
    }

    pub(super) fn note(&self, conditions: &[Condition]) {
        let (asked, shop) = (&mut self.memory.borrow_mut().asked, &mut self.shop.borrow_mut());
        for condition in conditions.iter().filter(|one| !one.polynomial.is_constant()) {
            self.note_dependence();
            if asked.len() < self.declared().len() {
                let id = shop.id(&condition.polynomial);
                asked.extend(shop.letters(id).range(..FIRST_UNKNOWN));
            }
        }
    }

    /// The declared letters that this statement has asked about.
    pub fn asked(&self) -> BTreeSet<Letter> {
        self.memory.borrow().asked.clone()
    }

    /// Narrows this case to where the conditions hold, unless that is nowhere.
    pub fn assume(&self, conditions: &[Condition]) -> Decided<bool> {
        let Some(witness) = self.find(conditions, Wanted::Witness)? else { return Ok(false) };
        let conditions = self.reduced(conditions)?.unwrap_or_default();
        let mut state = self.state.borrow_mut();
        conditions.into_iter().for_each(|condition| state.narrow(condition));
        state.witness = witness;
        Ok(true)
    }

    /// Runs `work` where the conditions hold. It must not split the case.
    pub fn assuming<T, E: From<Fault>>(
        &self,
        conditions: &[Condition],
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let restore = self.checkpoint();
        let result = self.assume(conditions).map_err(E::from).and_then(|_| work());
        restore(self);
        result
    }

    /// Does the same, but runs `work` in the whole case if it is hard to find a point in that part.
    pub fn assuming_if_easy<T, E: From<Fault>>(
        &self,
        conditions: &[Condition],
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.assuming(&[], || {
            self.if_easy(|| self.assume(conditions), false)?;
            work()
        })
    }

    fn split(&self, factor: &Polynomial, signs: Signs) -> Decided<bool> {
        let truth = signs.has(self.sign_at_witness(factor)?);
        let own = Condition::on(factor.clone(), if truth { signs } else { !signs });
        if let Some(witness) = self.find(&[own.negated()], Wanted::Witness)? {
            if let Some(sign) = self.sign_without_constants(factor)? {
                self.state.borrow_mut().learn(&own.with_signs(Signs::only(sign)));
                return Ok(truth);
            }
            let opposite = self.tightened(own.negated(), &witness)?;
            let own = self.tightened(own, &self.witness())?;
            let mut other = State { witness, ..self.state.borrow().clone() };
            other.narrow(opposite);
            self.set_aside(other)?;
            self.state.borrow_mut().narrow(own);
        } else {
            self.state.borrow_mut().learn(&own);
        }
        Ok(truth)
    }

    /// A weak inequality that can hold only on its border is an equation. The point must meet it.
    fn tightened(&self, condition: Condition, point: &Point) -> Decided<Condition> {
        let inside = condition.with_signs(condition.signs & Signs::NOT_ZERO);
        let is_thin = condition.is_weak()
            && !self.is_met_at(point, &inside)?
            && !self.might_hold(&[inside])?;
        Ok(if is_thin { condition.with_signs(Signs::ZERO) } else { condition })
    }

    /// Whether the condition holds. The case is split if that depends on the letters.
    pub fn holds(&self, condition: &Condition) -> Decided<bool> {
        self.note(std::slice::from_ref(condition));
        if self.is_peeking.get() {
            return self.is_met_at(&self.witness(), condition);
        }
        loop {
            let (open, signs) = match self.reduce(condition)? {
                Reduced::Settled(truth) => return Ok(truth),
                Reduced::Open(open, signs) => (open, signs),
            };
            if let [(factor, _)] = &open[..] {
                return self.split(factor, signs);
            }
            let truth = self.is_met_at(&self.witness(), condition)?;
            let otherwise = if truth { condition.negated() } else { condition.clone() };
            if self.find(&[otherwise], Wanted::AnyPoint)?.is_none() {
                return Ok(truth);
            }
            let (simplest, _) =
                open.iter().min_by_key(|(factor, _)| factor.size()).expect("two are open");
            if !self.split(simplest, Signs::ZERO)? {
                self.split(simplest, Signs::POSITIVE)?;
            }
        }
    }

    /// Splits the case less often than asking for each would.
    pub fn all_hold(&self, conditions: &[Condition]) -> Decided<bool> {
        match self.first_unmet(&self.witness(), conditions)? {
            Some(unmet) => {
                Ok(!self.is_peeking.get() && self.can_hold(conditions)? && self.holds(unmet)?)
            }
            None => {
                conditions.iter().try_fold(true, |all, condition| Ok(all && self.holds(condition)?))
            }
        }
    }

    /// The places of the clauses whose conditions all hold. This splits the case less often than
    /// asking for each would, since a question that rules out many clauses comes first.
    pub fn which_hold(&self, clauses: &[&[Condition]]) -> Decided<Vec<usize>> {
        self.note_dependence();
        let (witness, mut holding, mut others) = (self.witness(), Vec::new(), Vec::new());
        for (place, &clause) in clauses.iter().enumerate().filter(|(_, one)| !self.is_denied(one)) {
            match self.first_unmet(&witness, clause)? {
                None => holding.extend(self.all_hold(clause)?.then_some(place)),
                Some(_) => others.push(clause),
            }
        }
        let mut open = Vec::new();
        for clause in others {
            if !self.is_peeking.get() && self.can_hold(clause)? {
                let mut unmet = Vec::new();
                for condition in clause {
                    unmet.extend((!self.is_met_at(&witness, condition)?).then_some(condition));
                }
                open.push((clause, unmet));
            }
        }
        loop {
            let counts = open.iter().flat_map(|(_, unmet)| unmet).copied().counts();
            let rank = |&(one, count): &(&Condition, usize)| {
                (Reverse(count), one.polynomial.size(), one.clone())
            };
            let Some((best, _)) = counts.into_iter().min_by_key(rank) else { return Ok(holding) };
            self.holds(best)?;
            for (clause, unmet) in std::mem::take(&mut open) {
                let is_open = !self.is_denied(clause) && self.can_hold(clause)?;
                open.extend(is_open.then_some((clause, unmet)));
            }
        }
    }

    /// Whether all the conditions of some clause hold. One that holds at the witness is asked about first.
    pub fn any_holds(&self, clauses: &[&[Condition]]) -> Decided<bool> {
        match self.first_holding(&self.witness(), clauses)? {
            Some(place) => self.all_hold(clauses[place]),
            None => Ok(!self.which_hold(clauses)?.is_empty()),
        }
    }

    /// Whether one of the conditions goes against what is known of its polynomial.
    fn is_denied(&self, conditions: &[Condition]) -> bool {
        let known = &self.state.borrow().known;
        let is_denied = |one: &Condition| {
            known.get(&one.polynomial).is_some_and(|&signs| signs & one.signs == Signs::NONE)
        };
        conditions.iter().any(is_denied)
    }

    pub fn is(&self, formula: &Formula, signs: Signs) -> Decided<bool> {
        self.holds(&Condition::new(formula, signs))
    }

    pub fn sign(&self, formula: &Formula) -> Decided<i8> {
        Ok(match self.is(formula, Signs::POSITIVE)? {
            true => 1,
            false => -i8::from(self.is(formula, Signs::NEGATIVE)?),
        })
    }

    pub fn are_equal(&self, ones: &[Formula], others: &[Formula]) -> Decided<bool> {
        self.all_hold(
            &ones.iter().zip(others).map(|(one, other)| Condition::equal(one, other)).collect_vec(),
        )
    }

    pub fn all_are(&self, formulas: &[Formula], level: &Formula) -> Decided<bool> {
        self.all_hold(&formulas.iter().map(|one| Condition::equal(one, level)).collect_vec())
    }

    /// The place of a greatest one. There must be at least one.
    pub fn greatest(&self, formulas: &[Formula]) -> Decided<usize> {
        let better = |best: usize, next: usize| {
            Ok(if self.holds(&Condition::above(&formulas[next], &formulas[best]))? {
                next
            } else {
                best
            })
        };
        let best = self.peek(|| -> Decided<usize> { (1..formulas.len()).try_fold(0, better) })?;
        self.all_hold(
            &formulas.iter().map(|other| Condition::at_least(&formulas[best], other)).collect_vec(),
        )?;
        Ok(best)
    }
}
