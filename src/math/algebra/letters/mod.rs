//! The letters, the conditions on them, and the cases into which a question splits them.
//!
//! Work runs in one case at a time, and a case has a *witness*: a point that meets its conditions. A
//! question is answered as at the witness. If the other answer is possible too, that part is set aside
//! as a new case, in which `explore` will run the work again from its start.

mod constants;
mod pieces;
mod questions;
mod rewriting;
mod searches;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::condition::merged;
use super::ledger::{Ledger, Numbered};
use super::polynomial::{Letter, Polynomial};
use super::workshop::Workshop;
use super::writing::Texts;
use super::{Condition, Decided, Fault, Formula, Notation, Point, Signs};
use crate::math::{Budget, Failure};
pub(super) use questions::Reduced;
pub(super) use searches::Wanted;

/// Declared letters come first, then the unknowns of a computation, then irrational numbers.
const FIRST_UNKNOWN: Letter = 1 << 20;
const FIRST_CONSTANT: Letter = 1 << 21;
const MOST_PARTITIONS: usize = 1_000;
/// An error lists no more conditions than this.
const MOST_TOLD: usize = 3;
const MAX_CASES: usize = 5_000;
/// One statement may take this many steps, which is in the order of ten seconds.
const MAX_STEPS: u64 = 15_000_000_000;
/// This is about a fifth of a second, which leaves time for another way to the answer.
const STEPS_IN_A_HURRY: u64 = 300_000_000;
/// A question that only makes an answer plainer gets a share of what is left of these steps.
const STEPS_FOR_PLAINNESS: u64 = 600_000_000;
const LEAST_STEPS_FOR_PLAINNESS: u64 = 2_000_000;

/// A kind of question, and the formulas that it is about.
type Key = (&'static str, Vec<Formula>);

#[derive(Clone, Default)]
struct State {
    conditions: Vec<Condition>,
    /// The signs that factors can still have, whether assumed or proved.
    known: FxHashMap<Polynomial, Signs>,
    witness: Point,
    /// These are worked out on demand, and forgotten when the conditions change.
    eliminations: OnceCell<Rc<[(Letter, Formula)]>>,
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
    pub(super) texts: RefCell<Texts>,
    /// These outlast a statement, since each answer in them holds wherever its conditions do.
    partitions: RefCell<FxHashMap<Key, Vec<pieces::Partition>>>,
}

/// What has been worked out during one statement.
#[derive(Default)]
struct Memory {
    asked: BTreeSet<Letter>,
    ledger: Ledger,
    points: FxHashMap<Vec<Numbered>, Point>,
    roots: FxHashMap<Polynomial, Vec<Formula>>,
    /// Each formula has what is left of it once a letter is replaced.
    removals: FxHashMap<(Formula, (Letter, Formula)), Formula>,
    results: FxHashMap<Key, Rc<dyn Any>>,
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
            texts: RefCell::default(),
            partitions: RefCell::default(),
        }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Starts a statement, with a new allowance of work.
    pub fn refresh(&self) {
        *self.shop.borrow_mut() = workshop(&self.budget);
        self.memory.take();
        self.texts.take();
        // The letters of irrational numbers will stand for others.
        if !self.constants.take().0.is_empty() || self.partitions.borrow().len() > MOST_PARTITIONS {
            self.partitions.take();
        }
    }

    pub fn renew_allowance(&self) {
        self.shop.borrow_mut().work = workshop(&self.budget).work;
    }

    /// Leaves the statement only a small part of its allowance, until that is renewed.
    pub fn hurry(&self) {
        drop(self.shop.borrow_mut().work.tighten(STEPS_IN_A_HURRY));
    }

    pub fn is_exhausted(&self) -> bool {
        self.shop.borrow().work.steps() > MAX_STEPS
    }

    pub fn has_steps_to_spare(&self) -> bool {
        self.shop.borrow().work.steps() < STEPS_FOR_PLAINNESS / 2
    }

    /// Does work that only makes an answer plainer, and gives `otherwise` if it is hard. The more of
    /// its allowance a statement has used, the sooner that is. The work must not split the case.
    pub fn if_easy<T>(&self, work: impl FnOnce() -> Decided<T>, otherwise: T) -> Decided<T> {
        self.if_done_with(16, work, otherwise)
    }

    /// The work gets one of this many parts of the steps that are left for plainness.
    fn if_done_with<T>(
        &self,
        parts: u64,
        work: impl FnOnce() -> Decided<T>,
        otherwise: T,
    ) -> Decided<T> {
        let loosen = {
            let allowance = &mut self.shop.borrow_mut().work;
            let spare = STEPS_FOR_PLAINNESS.saturating_sub(allowance.steps());
            allowance.tighten((spare / parts).max(LEAST_STEPS_FOR_PLAINNESS))
        };
        let outcome = work();
        loosen(&mut self.shop.borrow_mut().work);
        match outcome {
            Err(Fault::Undecided(_)) => Ok(otherwise),
            outcome => outcome,
        }
    }

    pub fn declare(&self, name: &str) -> Letter {
        let letter = self.declared.replace(self.declared.get() + 1);
        self.names.borrow_mut().insert(letter, name.into());
        letter
    }

    pub fn rename(&self, letter: Letter, name: String) {
        self.names.borrow_mut().insert(letter, name);
        self.texts.take();
    }

    pub fn declared(&self) -> std::ops::Range<Letter> {
        0..self.declared.get()
    }

    pub fn name(&self, letter: Letter) -> String {
        self.names.borrow().get(&letter).cloned().unwrap_or_default()
    }

    /// The names of the declared letters, and of the unknowns that were last lent.
    pub fn names(&self) -> Vec<String> {
        self.names.borrow().values().cloned().collect()
    }

    /// Lends new letters, of which nothing is known, to `work`.
    pub fn with_unknowns<T>(&self, names: &[String], work: impl FnOnce(&[Letter]) -> T) -> T {
        let first = self.unknowns.replace(self.unknowns.get() + names.len() as Letter);
        let unknowns = (first..self.unknowns.get()).collect_vec();
        self.names.borrow_mut().extend(unknowns.iter().copied().zip(names.iter().cloned()));
        self.texts.take();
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

    /// Does work outside every case.
    pub fn under_givens<T>(&self, work: impl FnOnce() -> T) -> T {
        let restore = self.enter_givens();
        let result = work();
        restore(self);
        result
    }

    fn enter(&self, state: State) {
        *self.state.borrow_mut() = state;
        self.epoch.set(self.epoch.get() + 1);
    }

    /// Leaves a part of this case for the exploration to run later.
    fn set_aside(&self, part: State) -> Decided<()> {
        let mut explorations = self.explorations.borrow_mut();
        let (_, pending) =
            explorations.last_mut().ok_or(Fault::Undecided("which case is meant".into()))?;
        pending.push(part);
        Ok(())
    }

    pub(super) fn workshop(&self) -> std::cell::RefMut<'_, Workshop> {
        self.shop.borrow_mut()
    }

    /// Runs work in the workshop. If that is too much, the error names the conditions that it is about.
    pub(super) fn work<T>(
        &self,
        about: &[Condition],
        work: impl FnOnce(&mut Workshop) -> Result<T, Failure>,
    ) -> Decided<T> {
        // A question is not to blame if others have left it little of the allowance.
        let about = if self.shop.borrow().work.steps() < MAX_STEPS / 2 { about } else { &[] };
        let outcome = work(&mut self.shop.borrow_mut());
        outcome.map_err(
            |failure| if failure.is_too_large() { self.undecided(about) } else { failure.into() },
        )
    }

    pub(super) fn undecided(&self, about: &[Condition]) -> Fault {
        let letters = BTreeSet::from_iter(about.iter().flat_map(Condition::letters));
        if letters.is_empty() {
            return Fault::Undecided("all the cases within the work that is allowed".into());
        } else if about.len() > MOST_TOLD {
            let names = letters.into_iter().map(|letter| self.name(letter));
            return Fault::Undecided(format!("how the answer depends on {}", names.format(", ")));
        }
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
    pub fn once<T: 'static, E: Clone>(
        &self,
        key: Key,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<Rc<T>, E> {
        self.note_dependence();
        if let Some(known) = self.memory.borrow().results.get(&key) {
            return Ok(known.clone().downcast().expect("a key has one type of result"));
        }
        let result = self.under_givens(work).map(Rc::new);
        self.memory.borrow_mut().results.insert(key, result.clone()?);
        result
    }
}
