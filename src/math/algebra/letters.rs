//! The letters, the conditions on them, and the cases into which a question splits them.
//!
//! Work runs in one case at a time, and a case has a *witness*: a point that meets its conditions. A
//! question is answered as at the witness. If the other answer is possible too, that part is set aside
//! as a new case, in which `explore` will run the work again from its start.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::condition::merged;
use super::covering::{Workshop, find_point};
use super::factors::Factors;
use super::polynomial::{Letter, Polynomial};
use super::{Condition, Decided, Fault, Formula, Notation, Point, Signs};
use crate::math::{Budget, Failure, Rational};

/// Declared letters come first, then the unknowns of a computation, then irrational numbers.
const FIRST_UNKNOWN: Letter = 1 << 20;
const FIRST_CONSTANT: Letter = 1 << 21;
const MAX_CASES: usize = 5_000;
/// One statement may take this many steps, which is in the order of ten seconds.
const MAX_STEPS: u64 = 6_000_000_000;
const NEARBY_BITS: i64 = 200;

#[derive(Clone, Default)]
struct State {
    conditions: Vec<Condition>,
    /// The signs that factors can still have, whether assumed or proved.
    known: FxHashMap<Polynomial, Signs>,
    witness: Point,
}

/// One part of the allowed values, and what the work gave there.
#[derive(Clone)]
pub struct Case<T> {
    pub conditions: Vec<Condition>,
    pub witness: Point,
    pub result: T,
}

pub struct Letters {
    budget: Budget,
    names: RefCell<FxHashMap<Letter, String>>,
    declared: Cell<Letter>,
    unknowns: Cell<Letter>,
    state: RefCell<State>,
    /// Each exploration in progress has the state that it started from, and the cases still to run.
    explorations: RefCell<Vec<(State, Vec<State>)>>,
    is_peeking: Cell<bool>,
    questions: Cell<u64>,
    epoch: Cell<u64>,
    constants: RefCell<Point>,
    shop: RefCell<Workshop>,
    memory: RefCell<Memory>,
}

/// What has been worked out during one statement.
#[derive(Default)]
struct Memory {
    asked: BTreeSet<Letter>,
    points: FxHashMap<Vec<Condition>, Option<Point>>,
    roots: FxHashMap<Polynomial, Vec<Formula>>,
    results: FxHashMap<(&'static str, Vec<Formula>), Rc<dyn Any>>,
}

/// A condition is true, false, or rests on factors whose signs are open.
pub(super) enum Reduced {
    Settled(bool),
    Open(Vec<(Polynomial, usize)>, Signs),
}

fn workshop(budget: &Budget) -> Workshop {
    Workshop::new(budget.allowance("the algebra").with_max_steps(MAX_STEPS))
}

impl Letters {
    pub fn new(budget: Budget) -> Self {
        Self {
            shop: workshop(&budget).into(),
            budget,
            names: RefCell::default(),
            declared: 0.into(),
            unknowns: FIRST_UNKNOWN.into(),
            state: RefCell::default(),
            explorations: RefCell::default(),
            is_peeking: false.into(),
            questions: 0.into(),
            epoch: 0.into(),
            constants: RefCell::default(),
            memory: RefCell::default(),
        }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Starts a statement, with a new allowance of work.
    pub fn refresh(&self) {
        *self.shop.borrow_mut() = workshop(&self.budget);
        self.memory.take();
        self.constants.take();
    }

    pub fn renew_allowance(&self) {
        self.shop.borrow_mut().work = workshop(&self.budget).work;
    }

    pub fn is_exhausted(&self) -> bool {
        self.shop.borrow().work.steps() > MAX_STEPS
    }

    pub fn declare(&self, name: &str) -> Letter {
        let letter = self.declared.replace(self.declared.get() + 1);
        self.names.borrow_mut().insert(letter, name.into());
        letter
    }

    pub fn declared(&self) -> std::ops::Range<Letter> {
        0..self.declared.get()
    }

    pub fn name(&self, letter: Letter) -> String {
        self.names.borrow().get(&letter).cloned().unwrap_or_default()
    }

    /// Lends new letters, of which nothing is known, to `work`.
    pub fn with_unknowns<T>(&self, names: &[String], work: impl FnOnce(&[Letter]) -> T) -> T {
        let first = self.unknowns.replace(self.unknowns.get() + names.len() as Letter);
        let unknowns = (first..self.unknowns.get()).collect_vec();
        self.names.borrow_mut().extend(unknowns.iter().copied().zip(names.iter().cloned()));
        let result = work(&unknowns);
        self.unknowns.set(first);
        result
    }

    /// How many questions have been asked. A result that came without one holds in every case.
    pub fn questions(&self) -> u64 {
        self.questions.get()
    }

    /// Counts the use of a result that holds only in this case as a question.
    pub fn note_dependence(&self) {
        self.questions.set(self.questions.get() + 1);
    }

    /// This changes whenever the work goes on in another case.
    pub fn epoch(&self) -> u64 {
        self.epoch.get()
    }

    pub fn conditions(&self) -> Vec<Condition> {
        self.state.borrow().conditions.clone()
    }

    /// Whether the outermost exploration has split into cases.
    pub fn has_split(&self) -> bool {
        let count = self.state.borrow().conditions.len();
        self.explorations.borrow().first().is_some_and(|(start, _)| start.conditions.len() < count)
    }

    pub fn witness(&self) -> Point {
        self.with_constants(&self.state.borrow().witness)
    }

    fn with_constants(&self, point: &Point) -> Point {
        let own = point.0.iter().filter(|(letter, _)| *letter < FIRST_CONSTANT);
        Point(self.constants.borrow().0.iter().chain(own).cloned().collect())
    }

    /// Gives a function that takes back whatever is assumed from now on.
    pub fn checkpoint(&self) -> impl FnOnce(&Self) + use<> {
        let state = self.state.borrow().clone();
        move |letters: &Self| letters.enter(state)
    }

    /// Leaves every case for the time being, and gives the function that returns.
    pub fn enter_givens(&self) -> impl FnOnce(&Self) + use<> {
        let restore = self.checkpoint();
        let start = self.explorations.borrow().first().map(|(start, _)| start.clone());
        start.into_iter().for_each(|start| self.enter(start));
        restore
    }

    fn enter(&self, state: State) {
        *self.state.borrow_mut() = state;
        self.epoch.set(self.epoch.get() + 1);
    }

    /// Runs work in the workshop. If that is too much, the error names the conditions that it is about.
    pub(super) fn work<T>(
        &self,
        about: &[Condition],
        work: impl FnOnce(&mut Workshop) -> Result<T, Failure>,
    ) -> Decided<T> {
        let outcome = work(&mut self.shop.borrow_mut());
        outcome.map_err(
            |failure| if failure.is_too_large() { self.undecided(about) } else { failure.into() },
        )
    }

    pub(super) fn undecided(&self, about: &[Condition]) -> Fault {
        let parts = about.iter().map(|condition| self.write_plainly(condition, Notation::Book));
        Fault::Undecided(format!("whether {}", parts.format(" and ")))
    }

    /// Counts work that is done outside.
    pub fn spend(&self, steps: usize, on: &str) -> Decided<()> {
        self.shop.borrow_mut().work.spend(steps).map_err(|failure| match failure {
            Failure::Stopped(_) => failure.into(),
            _ => Fault::Undecided(on.into()),
        })
    }

    pub(super) fn factors(&self, polynomial: &Polynomial) -> Decided<Rc<Factors>> {
        let about = [Condition::on(polynomial.clone(), Signs::POSITIVE)];
        self.work(&about, |shop| shop.factors(polynomial))
    }

    pub fn is_met_at(&self, point: &Point, condition: &Condition) -> Decided<bool> {
        let sign = |shop: &mut Workshop| point.sign(&condition.polynomial, &mut shop.work);
        Ok(condition.signs.has(self.work(std::slice::from_ref(condition), sign)?))
    }

    fn sign_at_witness(&self, polynomial: &Polynomial) -> Decided<i8> {
        let about = [Condition::on(polynomial.clone(), Signs::POSITIVE)];
        self.work(&about, |shop| self.witness().sign(polynomial, &mut shop.work))
    }

    fn known(&self, factor: &Polynomial) -> Decided<Signs> {
        if factor.letters().first() >= Some(&FIRST_CONSTANT) {
            return self.sign_at_witness(factor).map(Signs::only);
        }
        Ok(self.state.borrow().known.get(factor).copied().unwrap_or(Signs::ANY))
    }

    fn learn(&self, Condition { polynomial, signs }: &Condition) {
        let mut state = self.state.borrow_mut();
        let known = state.known.entry(polynomial.clone()).or_insert(Signs::ANY);
        *known = *known & *signs;
    }

    /// Strips a condition of the factors whose signs are known, or can be proved.
    pub(super) fn reduce(&self, condition: &Condition) -> Decided<Reduced> {
        if let Some(number) = condition.polynomial.as_constant() {
            return Ok(Reduced::Settled(condition.signs.has(crate::math::sign_of(number))));
        }
        let factors = self.factors(&condition.polynomial)?;
        let (mut sign, mut open) = (crate::math::sign_of(&factors.constant), Vec::new());
        for (factor, power) in &factors.powers {
            if factors.powers.len() > 1 && self.known(factor)?.as_one().is_none() {
                let same =
                    Condition::on(factor.clone(), Signs::only(self.sign_at_witness(factor)?));
                if self.find(&[same.negated()])?.is_none() {
                    self.learn(&same);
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

    /// A point of this case that meets the conditions too.
    pub fn find(&self, conditions: &[Condition]) -> Decided<Option<Point>> {
        let witness = self.witness();
        if self.first_unmet(&witness, conditions)?.is_none() {
            return Ok(Some(witness));
        }
        let Some(asked) = self.reduced(conditions)? else { return Ok(None) };
        let free = |condition: &Condition| {
            condition.letters().into_iter().filter(|&letter| letter < FIRST_CONSTANT)
        };
        let mut letters: BTreeSet<Letter> = asked.iter().flat_map(free).collect();
        let (mut linked, mut others) = (asked.clone(), self.conditions());
        while let Some(next) =
            others.iter().position(|other| letters.iter().any(|&letter| other.has(letter)))
        {
            letters.extend(free(&others[next]));
            linked.push(others.swap_remove(next));
        }
        let linked = merged(linked.into_iter().sorted());
        let known = self.memory.borrow().points.get(&linked).cloned();
        let found = match known {
            Some(found) => found,
            None => {
                // The search compares the roots of the conditions in pairs.
                self.work(&asked, |shop| shop.work.spend(300 * linked.len().pow(2)))?;
                let start = self.constants.borrow();
                let found =
                    self.work(&asked, |shop| find_point(&linked, letters.clone(), &start, shop))?;
                self.memory.borrow_mut().points.insert(linked, found.clone());
                found
            }
        };
        let unmoved = witness.0.into_iter().filter(|(letter, _)| !letters.contains(letter));
        Ok(found.map(|found| self.with_constants(&Point(unmoved.chain(found.0).collect()))))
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
        Ok(self.find(conditions)?.is_some())
    }

    fn note(&self, conditions: &[Condition]) {
        for condition in conditions.iter().filter(|one| !one.polynomial.is_constant()) {
            self.note_dependence();
            self.memory.borrow_mut().asked.extend(condition.letters().range(..FIRST_UNKNOWN));
        }
    }

    /// The declared letters that this statement has asked about.
    pub fn asked(&self) -> BTreeSet<Letter> {
        self.memory.borrow().asked.clone()
    }

    /// Narrows this case to where the conditions hold, unless that is nowhere.
    pub fn assume(&self, conditions: &[Condition]) -> Decided<bool> {
        let Some(witness) = self.find(conditions)? else { return Ok(false) };
        let conditions = self.reduced(conditions)?.unwrap_or_default();
        conditions.iter().for_each(|condition| self.learn(condition));
        let mut state = self.state.borrow_mut();
        state.conditions.extend(conditions);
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

    fn split(&self, factor: &Polynomial, signs: Signs) -> Decided<bool> {
        let truth = signs.has(self.sign_at_witness(factor)?);
        let own = Condition::on(factor.clone(), if truth { signs } else { !signs });
        if let Some(witness) = self.find(&[own.negated()])? {
            let mut other = State { witness, ..self.state.borrow().clone() };
            other.known.insert(factor.clone(), self.known(factor)? & !own.signs);
            other.conditions.push(own.negated());
            match self.explorations.borrow_mut().last_mut() {
                Some((_, pending)) => pending.push(other),
                None => return Err(Fault::Undecided("which case is meant".into())),
            }
            self.state.borrow_mut().conditions.push(own.clone());
        }
        self.learn(&own);
        Ok(truth)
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
            if self.find(&[if truth { condition.negated() } else { condition.clone() }])?.is_none()
            {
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

    /// Runs `work` with each question answered at the witness alone. That may guide a search, but
    /// proves nothing for the rest of the case.
    pub fn peek<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_peeking = self.is_peeking.replace(true);
        let result = work();
        self.is_peeking.set(was_peeking);
        result
    }

    /// Runs `work` in each case, where the conditions hold, that its questions tell apart.
    pub fn explore<T, E: From<Fault>>(
        &self,
        conditions: &[Condition],
        mut work: impl FnMut() -> Result<T, E>,
    ) -> Result<Vec<Case<T>>, E> {
        let start = self.state.borrow().clone();
        let count = start.conditions.len();
        if !self.assume(conditions)? {
            return Ok(Vec::new());
        }
        let was_peeking = self.is_peeking.replace(false);
        let first = self.state.borrow().clone();
        self.explorations.borrow_mut().push((start, vec![first]));
        let next = || self.explorations.borrow_mut().last_mut()?.1.pop();
        let cases = std::iter::from_fn(next).enumerate().map(|(done, state)| {
            if done == MAX_CASES {
                return Err(Fault::Undecided(format!("all of more than {MAX_CASES} cases")).into());
            }
            self.enter(state);
            let result = work()?;
            let conditions = merged(self.state.borrow().conditions[count..].iter().cloned());
            Ok(Case { conditions, witness: self.witness(), result })
        });
        let cases = cases.collect();
        let (start, _) = self.explorations.borrow_mut().pop().expect("this exploration is open");
        self.enter(start);
        self.is_peeking.set(was_peeking);
        cases
    }

    /// Does work once for all the cases of a statement. It must not split a case, and its result must
    /// depend only on the key.
    pub fn once<T: 'static>(
        &self,
        key: (&'static str, Vec<Formula>),
        work: impl FnOnce() -> Decided<T>,
    ) -> Decided<Rc<T>> {
        self.note_dependence();
        if let Some(known) = self.memory.borrow().results.get(&key) {
            return Ok(known.clone().downcast().expect("a key has one type of result"));
        }
        let restore = self.enter_givens();
        let result = work().map(Rc::new);
        restore(self);
        self.memory.borrow_mut().results.insert(key, result.clone()?);
        result
    }

    pub fn is_constant(letter: Letter) -> bool {
        letter >= FIRST_CONSTANT
    }

    /// The real roots of a polynomial in one letter and irrational numbers. Each irrational root is a
    /// new letter with a fixed value.
    pub(super) fn constant_roots(
        &self,
        polynomial: &Polynomial,
        letter: Letter,
    ) -> Decided<Vec<Formula>> {
        let renamed = |to| Polynomial::from_coefficients(to, polynomial.coefficients(letter));
        if let Some(known) = self.memory.borrow().roots.get(&renamed(0)) {
            return Ok(known.clone());
        }
        let mut formulas = Vec::new();
        for place in 0.. {
            let point = self.constants.borrow().clone();
            let new = FIRST_CONSTANT + point.0.len() as Letter;
            let about = [Condition::on(polynomial.clone(), Signs::ZERO)];
            let roots =
                self.work(&about, |shop| point.roots(&renamed(new), new, &mut shop.work))?;
            let Some(root) = roots.iter().flatten().nth(place) else { break };
            *self.constants.borrow_mut() = point.with(new, root);
            let near = self.nearby(&self.witness(), &Formula::letter(new))?;
            self.names
                .borrow_mut()
                .insert(new, format!("{}…", crate::math::decimal::significant(&near, 6)));
            formulas.push(root.as_exact().map_or(Formula::letter(new), |exact| (&exact).into()));
        }
        self.memory.borrow_mut().roots.insert(renamed(0), formulas.clone());
        Ok(formulas)
    }

    /// The formula's value at the point, to 200 bits.
    pub fn nearby(&self, point: &Point, formula: &Formula) -> Decided<Rational> {
        let about = [Condition::new(formula, Signs::ZERO)];
        self.work(&about, |shop| point.nearby(formula, NEARBY_BITS, &mut shop.work))
    }

    /// Removes the letters that equations of this case give in terms of earlier ones.
    pub fn simplified(&self, formula: &Formula) -> Formula {
        self.eliminations(&self.conditions()).iter().fold(formula.clone(), |formula, one| {
            formula.substituted(std::slice::from_ref(one)).unwrap_or(formula)
        })
    }

    pub(super) fn eliminations(&self, conditions: &[Condition]) -> Vec<(Letter, Formula)> {
        let mut found = Vec::<(Letter, Formula)>::new();
        for condition in merged(conditions.iter().cloned()) {
            let known = self.state.borrow().known.get(&condition.polynomial).copied();
            if condition.signs & known.unwrap_or(Signs::ANY) != Signs::ZERO {
                continue;
            }
            let equation = found
                .iter()
                .fold(condition, |rest, one| rest.substituted(std::slice::from_ref(one)));
            let solved = |letter: Letter| match &equation.polynomial.coefficients(letter)[..] {
                [rest, slope] if slope.is_constant() => Some((letter, Formula::new(&-rest, slope))),
                _ => None,
            };
            found
                .extend(equation.letters().range(..FIRST_CONSTANT).rev().copied().find_map(solved));
        }
        found
    }
}
