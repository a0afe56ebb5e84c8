//! Runs a statement once for each case of its letters, and then tells what happened in all of them.

use std::any::Any;
use std::cell::RefCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Cases, Global, Machine, Printing};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Result, Span, error};
use crate::eval::code::Closure;
use crate::eval::value::{Entries, Value};
use crate::math::algebra::{Case, Condition, Formula, Letters, Notation};

/// What one run of a statement would have told the listener.
#[derive(Default)]
pub(super) struct Held {
    pub shown: Vec<Value>,
    pub diagnostics: Vec<Diagnostic>,
    pub asserts: Vec<(Span, Option<Diagnostic>)>,
    defined: Vec<Global>,
    last: Option<Value>,
    /// The run has offered this many values to `Machine::gather`.
    offers: usize,
}

/// What the runs of one statement know of each other.
#[derive(Default)]
pub(super) struct Across {
    gathered: Vec<Vec<Case<Option<Value>>>>,
    is_complete: bool,
    lines: Vec<(Box<dyn Any>, Vec<String>)>,
    saved: FxHashMap<PathBuf, Vec<Case<Option<Value>>>>,
}

type Memo = Rc<RefCell<Entries>>;

/// Results that hold only in the case that is running.
#[derive(Default)]
pub(super) struct CaseMemory {
    epoch: u64,
    pub games: FxHashMap<usize, Value>,
    /// A `memo fn` goes by the address of its table, which is kept alive here.
    results: FxHashMap<usize, (Memo, Entries)>,
}

/// Uses the equations of the case to shorten formulas. An analysis has done so for its answer.
pub(super) fn simplified(value: &Value, letters: &Rc<Letters>) -> Value {
    let is_plainest = |formula: &Formula| letters.plainest(formula) == *formula;
    if value.attachment().is_some() || value.held_formulas().into_iter().all(is_plainest) {
        return value.clone();
    }
    value.map_formulas(&mut |formula| Value::of_formula(letters.plainest(formula), letters))
}

/// The layout of an analysis of plain numbers may show any part of its game, which may differ by case.
#[cold]
pub(super) fn showing_arguments(answer: Value, arguments: &[Value]) -> Value {
    let is_plain_game = |own: &Value| {
        matches!(own, Value::Game(_) | Value::List(_)) && own.held_formulas().is_empty()
    };
    match answer.attachment().is_some()
        && answer.shown_facts().is_none()
        && arguments.first().is_some_and(is_plain_game)
    {
        true => answer.showing(Value::list([Value::list(arguments)])),
        false => answer,
    }
}

fn picked<T>(cases: &[Case<Held>], pick: impl Fn(&Held) -> T) -> Vec<Case<T>> {
    let case = |Case { conditions, witness, result }: &Case<Held>| Case {
        conditions: conditions.clone(),
        witness: witness.clone(),
        result: pick(result),
    };
    cases.iter().map(case).collect()
}

impl Machine {
    /// Runs a statement of a file. It gives the last value printed, as it is shown and as it is kept.
    pub(in crate::eval) fn run_unit(
        &mut self,
        unit: &Rc<Closure>,
        defines: Range<usize>,
    ) -> Option<(Value, Global)> {
        let span = unit.function().body.span;
        self.run_in_cases(span, Printing::of(unit), defines, &mut |machine| machine.run_top(unit))
    }

    /// Does the same for any work that reports its own errors.
    pub(in crate::eval) fn run_in_cases(
        &mut self,
        span: Span,
        printing: Option<Printing>,
        defines: Range<usize>,
        work: &mut dyn FnMut(&mut Self) -> Option<Value>,
    ) -> Option<(Value, Global)> {
        let letters = self.letters.clone();
        if letters.questions() > 0 {
            letters.refresh();
        }
        if letters.declared().is_empty() {
            return work(self).map(|value| (value.clone(), Global::Ready(value)));
        }
        self.printing = printing.filter(|_| !self.is_muted && !self.listener.reads_values());
        let (asserts, mut warnings) = (self.tally.asserts, Vec::new());
        let mut run = |machine: &mut Self| {
            machine.held = Some(Held::default());
            let last = work(machine);
            let taken = |global: &mut Global| std::mem::replace(global, Global::Unset);
            let defined = machine.globals[defines.clone()].iter_mut().map(taken).collect();
            let held = Held { last, defined, ..machine.held.take().unwrap_or_default() };
            warnings.extend(held.diagnostics.iter().filter(|own| !own.is_error()).cloned());
            // These would only be met again in every other case.
            let ends_all = |error: &&Diagnostic| {
                error.code == Code::Stopped
                    || letters.is_exhausted()
                    || machine.turns_to_members_at(error)
            };
            held.diagnostics.iter().find(ends_all).cloned().map_or(Ok(held), Err)
        };
        let mut cases = self.explore_across(&mut run);
        if cases.as_ref().is_err_and(|error| self.turns_to_members_at(error)) {
            self.turn_to_members();
            cases = self.explore_across(&mut run);
        }
        // A warning comes only once, and that may have been in a run that was started again.
        if let Ok([first, ..]) = cases.as_deref_mut() {
            first.result.diagnostics.extend(warnings);
        }
        self.tally.asserts = asserts;
        let deferred = self.printing.take().and_then(Printing::deferred);
        let told = cases.and_then(|cases| self.tell(&cases, defines));
        let (shown, kept) = told.map_err(|error| self.report(&error.at(span))).ok()??;
        Some((shown, deferred.unwrap_or(kept)))
    }

    /// Finds the cases of a statement, and does so again if its runs need to know of each other.
    fn explore_across(
        &mut self,
        mut run: impl FnMut(&mut Self) -> Result<Held>,
    ) -> Result<Vec<Case<Held>>> {
        let mut cases = self.explore(&mut run);
        if cases.is_ok() && !(self.across.gathered.is_empty() && self.across.saved.is_empty()) {
            self.across.is_complete = true;
            cases = self.explore(&mut run);
        }
        self.across = Across::default();
        self.letters.renew_allowance();
        cases
    }

    /// Runs `work` in each case within the bounds that the `given`s allow.
    pub fn explore_within<T>(
        &mut self,
        bounds: &[Condition],
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<Case<T>>> {
        let (letters, alternatives) = (self.letters.clone(), self.alternatives.clone());
        let cases = letters.explore(bounds, || {
            for region in &alternatives {
                if !letters.is_within(region)? {
                    return Ok(None);
                }
            }
            work(self).map(Some)
        })?;
        Ok(cases.into_iter().filter_map(Case::transposed).collect())
    }

    /// Finds the cases of a statement, whose conditions must be ones that can be printed.
    pub(super) fn explore<T>(
        &mut self,
        work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<Case<T>>> {
        let cases = self.explore_within(&[], work)?;
        if cases
            .iter()
            .flat_map(|case| &case.conditions)
            .flat_map(|one| one.letters())
            .any(Letters::is_constant)
        {
            return Err(error!(
                Irrational,
                "the cases of this answer lie at irrational multiples of its letters"
            ));
        }
        Ok(cases)
    }

    fn tell(
        &mut self,
        cases: &[Case<Held>],
        defines: Range<usize>,
    ) -> Result<Option<(Value, Global)>> {
        let mut printed = Vec::new();
        for place in 0..cases.iter().map(|case| case.result.shown.len()).max().unwrap_or(0) {
            let shown = self.printable(&picked(cases, |held| held.shown.get(place).cloned()))?;
            self.listener.show(&shown)?;
            printed.push(shown);
        }
        let failures = self.report_all(cases)?;
        let counts =
            cases.iter().map(|case| case.result.asserts.iter().map(|(span, _)| *span).counts());
        let counts = counts.flatten().into_grouping_map().max();
        for (span, count) in counts.into_iter().sorted() {
            let all = cases.iter().flat_map(|case| &case.result.asserts);
            let own = all
                .filter(|(own, _)| *own == span)
                .filter_map(|(_, failure)| failure.as_ref()?.span)
                .collect_vec();
            let mut failed =
                failures.iter().filter(|failure| failure.span.is_some_and(|at| own.contains(&at)));
            (0..count).for_each(|_| self.listener.asserted(span, failed.next(), &self.sources));
            self.tally.asserts += count;
        }
        for (place, global) in defines.enumerate() {
            let value = |held: &Held| {
                if let Global::Ready(value) = &held.defined[place] {
                    Some(value.clone())
                } else {
                    None
                }
            };
            self.globals[global] = self.kept(picked(cases, value))?;
        }
        let last = picked(cases, |held| held.last.clone());
        if last.iter().any(|case| case.result.is_none()) {
            return Ok(None);
        }
        // Joining cases is costly, and a statement that has printed one value has joined these.
        let shown = printed.into_iter().exactly_one().or_else(|_| self.printable(&last))?;
        let kept = match shown.attachment().is_some_and(|own| own.is::<Cases>()) {
            true => Global::in_cases(last),
            false => self.kept(last)?,
        };
        Ok(Some((shown, kept)))
    }

    /// Reports each fault once, however many cases it spoils.
    fn report_all(&mut self, cases: &[Case<Held>]) -> Result<Vec<Diagnostic>> {
        // A loop may fail at one place several times, and its labels tell the turns apart.
        let key = |one: &Diagnostic| {
            let turns = one
                .related
                .iter()
                .filter(|label| one.span.is_none_or(|span| !span.contains(label.span)));
            (
                one.code.id(),
                one.span,
                turns
                    .filter(|_| one.code == Code::AssertFailed)
                    .map(|label| label.text.clone())
                    .collect_vec(),
            )
        };
        let all = cases.iter().flat_map(|case| &case.result.diagnostics);
        let mut told = Vec::new();
        for first in all.unique_by(|one| key(one)) {
            let own = picked(cases, |held| {
                held.diagnostics.iter().find(|one| key(one) == key(first)).cloned()
            });
            told.push(if first.is_error() && !first.is_echo {
                self.with_cases(&own)?
            } else {
                first.clone()
            });
        }
        for mut diagnostic in told.clone() {
            // A game that fails in some cases is built again for each statement that uses it.
            diagnostic.is_echo |= diagnostic.is_error() && self.faults.contains(&diagnostic);
            self.report(&diagnostic);
            self.faults.extend((!diagnostic.is_echo).then_some(diagnostic));
        }
        Ok(told)
    }

    /// Says where a fault occurs, and for a failed assert gives the plainest counterexample.
    fn with_cases(&self, cases: &[Case<Option<Diagnostic>>]) -> Result<Diagnostic> {
        let letters = &self.letters;
        let asked = letters.asked();
        let length = |case: &Case<_>| {
            let bits =
                asked.iter().map(|&letter| case.witness.number(letter).map(|number| number.bits()));
            bits.sum::<Option<usize>>().unwrap_or(usize::MAX)
        };
        let spoiled = cases.iter().filter_map(|case| Some((case, case.result.clone()?)));
        let (example, mut error) =
            spoiled.min_by_key(|(case, _)| length(case)).expect("one case is spoiled");
        let is_alike = |own: &Diagnostic| own.message == error.message;
        if error.code != Code::AssertFailed
            && error.remark.is_empty()
            && !cases.iter().flat_map(|case| &case.result).all(is_alike)
        {
            let own = letters
                .region(cases, |place| cases[place].result.as_ref().is_some_and(is_alike))?;
            error.remark = format!(
                "the details above are for {}",
                letters.write_region(&own, Notation::Book)?
            );
        }
        let region = letters.region(cases, |place| cases[place].result.is_some())?;
        if !region.is_everything() {
            error.message += &format!(", where {}", letters.write_region(&region, Notation::Book)?);
        }
        if error.code == Code::AssertFailed && !asked.is_empty() {
            let value = |&letter| match example.witness.number(letter) {
                Some(number) => Ok(format!("{} = {number}", letters.name(letter))),
                None => letters.nearby(&example.witness, &Formula::letter(letter)).map(|near| {
                    format!(
                        "{} ≈ {}",
                        letters.name(letter),
                        crate::math::decimal::significant(&near, 12)
                    )
                }),
            };
            let values: Vec<String> = asked.iter().map(value).try_collect()?;
            let more = error.help.take().map_or(String::new(), |help| format!("; {help}"));
            error = error.help(format!("a counterexample is {}{more}", listed(values, "and")));
        }
        Ok(error)
    }

    /// Gives what this value is in every case of the statement. The statement first runs in all of
    /// them, and gets `None` here. Then it runs again.
    pub fn gather(&mut self, value: &Value) -> Option<Vec<Case<Option<Value>>>> {
        let own = self.this_case(value);
        let Some(held) = &mut self.held else { return Some(vec![own]) };
        held.offers += 1;
        let gathered = &mut self.across.gathered;
        gathered.resize_with(gathered.len().max(held.offers), Vec::new);
        if self.across.is_complete {
            return Some(gathered[held.offers - 1].clone());
        }
        gathered[held.offers - 1].push(own);
        None
    }

    /// Gives the lines about a topic for all the allowed values, so that a report can show them once.
    /// The work must not split a case.
    pub fn throughout<C: AsMut<Self>, T: PartialEq + 'static>(
        context: &mut C,
        topic: T,
        mut work: impl FnMut(&mut C) -> Result<Vec<String>>,
    ) -> Result<Vec<String>> {
        let is_topic = |own: &dyn Any| own.downcast_ref() == Some(&topic);
        if let Some((_, lines)) =
            context.as_mut().across.lines.iter().find(|known| is_topic(&*known.0))
        {
            return Ok(lines.clone());
        }
        let restore = context.as_mut().letters.enter_givens();
        let (lines, machine) = (work(context), context.as_mut());
        restore(&machine.letters);
        if machine.held.is_some() {
            machine.across.lines.push((Box::new(topic), lines.clone()?));
        }
        lines
    }

    fn this_case(&self, value: &Value) -> Case<Option<Value>> {
        let (conditions, witness) = (self.letters.conditions(), self.letters.witness());
        Case { conditions, witness, result: Some(value.clone()) }
    }

    /// Gives what to write to a file: the value, or its cases if it differs between them. As in
    /// `gather`, a statement that has split first gets `None` in each case.
    pub fn saved_in_all_cases(&mut self, path: &Path, value: Value) -> Result<Option<Value>> {
        let is_alone = !self.letters.has_split() && self.across.gathered.is_empty();
        if self.held.is_none() || is_alone {
            return Ok(Some(value));
        }
        let own = self.this_case(&value);
        let cases = self.across.saved.entry(path.into()).or_default();
        if !self.across.is_complete {
            cases.pop_if(|earlier| own.conditions.starts_with(&earlier.conditions));
            cases.push(own);
            return Ok(None);
        } else if cases.iter().map(|case| &case.result).all_equal() {
            return Ok(Some(value));
        }
        let cases = cases.clone();
        self.letters.under_givens(|| self.printable(&cases)).map(Some)
    }

    /// The value that a `let` with cases has in the case that is running.
    pub(super) fn in_this_case(&self, cases: &[Case<Value>]) -> Result<Value> {
        for case in cases {
            if self.letters.peek(|| self.letters.all_hold(&case.conditions))? {
                self.letters.all_hold(&case.conditions)?;
                return Ok(case.result.clone());
            }
        }
        // The `let` failed at the witness, but other parts of this case may have a value.
        self.letters.which_hold(&cases.iter().map(|case| &case.conditions[..]).collect_vec())?;
        Err(Diagnostic::echo())
    }

    pub(super) fn case_memory(&mut self) -> &mut CaseMemory {
        if self.case_memory.epoch != self.letters.epoch() {
            self.case_memory = CaseMemory { epoch: self.letters.epoch(), ..CaseMemory::default() };
        }
        &mut self.case_memory
    }

    pub(super) fn recall(&mut self, memo: &Memo, arguments: &Value) -> Option<Value> {
        let lasting = memo.borrow().get(arguments).cloned();
        lasting.or_else(|| {
            let known = self
                .case_memory()
                .results
                .get(&(Rc::as_ptr(memo) as usize))?
                .1
                .get(arguments)
                .cloned()?;
            self.letters.note_dependence();
            Some(known)
        })
    }

    /// Once a letter has been asked about, a result is trusted only in its own case.
    pub(super) fn remember(&mut self, memo: &Memo, arguments: Value, result: Value) {
        if self.letters.questions() == 0 {
            memo.borrow_mut().insert(arguments, result);
        } else {
            let own = self.case_memory().results.entry(Rc::as_ptr(memo) as usize);
            own.or_insert_with(|| (memo.clone(), Entries::default())).1.insert(arguments, result);
        }
    }
}

impl AsMut<Machine> for Machine {
    fn as_mut(&mut self) -> &mut Machine {
        self
    }
}
