//! The one handle through which long work is stopped, reports its progress and learns its limits.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU8, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use super::Rational;

/// The memory of a run, unless the user sets another limit. 32 bits cannot count to 4 GB.
pub const DEFAULT_MEMORY: usize = if usize::BITS > 32 { 4 << 30 } else { 2 << 30 };
/// A step is a few machine operations, so this is in the order of half a minute.
const MAX_STEPS: u64 = 4_000_000_000;
/// The work between two checks counts as at least this many steps.
const STEPS_PER_CHECK: usize = 8;
const STEPS_PER_REPORT: u64 = 1 << 22;
/// A watcher may read a clock, which costs about as much as this many checks.
const CHECKS_PER_POLL: u32 = 64;

/// Why work was stopped from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupted = 1,
    OutOfTime = 2,
    OutOfMemory = 3,
}

/// Why a computation has no answer. Each `what` is only ever printed, and never compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Stopped(Stop),
    /// The work needs more than `limit` of something. `what` is a plural, such as "vertices".
    TooLarge {
        what: &'static str,
        limit: usize,
    },
    /// `what`, such as "the list of vertices", would outgrow the allowance of `limit` bytes.
    NeedsMemory {
        what: &'static str,
        limit: usize,
    },
    /// A checker rejected a solver's answer. That is a bug, and no answer is given.
    Unverified(&'static str),
}

impl Failure {
    /// Whether the problem is too large, so that a smaller one or another method may succeed.
    pub fn is_too_large(self) -> bool {
        matches!(self, Self::TooLarge { .. } | Self::NeedsMemory { .. })
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What `done` counts, in the plural: "pivots", "vertices".
    pub unit: &'static str,
    pub done: u64,
    pub total: Option<u64>,
}

/// Workers call `check`. Another thread stops them with `stop`, or a watcher does when polled.
/// Clones share one state.
#[derive(Clone, Default)]
pub struct Budget(Arc<Shared>);

type Watcher = Box<dyn Fn() -> Option<Stop> + Send + Sync>;

struct Shared {
    /// `RUNNING`, `POLLING` or a `Stop`.
    state: AtomicU8,
    memory: AtomicUsize,
    progress: Mutex<Option<Progress>>,
    watcher: Option<Watcher>,
    /// Only the budget of an `attempt` counts steps.
    steps_left: Option<AtomicI64>,
}

const RUNNING: u8 = 0;
const POLLING: u8 = 4;

impl Default for Shared {
    fn default() -> Self {
        Self {
            state: RUNNING.into(),
            memory: DEFAULT_MEMORY.into(),
            progress: Mutex::default(),
            watcher: None,
            steps_left: None,
        }
    }
}

impl Budget {
    /// A budget that asks `watcher` now and then whether to stop, which needs no second thread.
    pub fn polling(watcher: impl Fn() -> Option<Stop> + Send + Sync + 'static) -> Self {
        let watcher: Option<Watcher> = Some(Box::new(watcher));
        Self(Arc::new(Shared { state: POLLING.into(), watcher, ..Shared::default() }))
    }

    /// Runs `work` for at most `steps`, and gives `None` if they run out. It counts steps and not
    /// time, so that every run ends alike.
    pub fn attempt<T, E>(
        &self,
        steps: u64,
        work: impl FnOnce(&Self) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let (outcome, taken) = self.counted(steps, work);
        match outcome {
            Err(_) if taken > steps && self.check().is_ok() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Runs `work` with a budget that stops after `steps`, and says how many it took.
    fn counted<T>(&self, steps: u64, work: impl FnOnce(&Self) -> T) -> (T, u64) {
        let (outer, steps) = (self.clone(), i64::try_from(steps).unwrap_or(i64::MAX));
        let inner = Self(Arc::new(Shared {
            state: POLLING.into(),
            memory: self.0.memory.load(Relaxed).into(),
            progress: Mutex::default(),
            watcher: Some(Box::new(move || outer.check().err())),
            steps_left: Some(steps.into()),
        }));
        let outcome = work(&inner);
        // An answer may keep the budget, to lay itself out later.
        let left = inner.0.steps_left.as_ref().map_or(0, |left| left.swap(i64::MAX, Relaxed));
        (outcome, steps.abs_diff(left))
    }

    /// Without a watcher this is one relaxed load, cheap enough for an inner loop.
    #[inline]
    pub fn check(&self) -> Result<(), Stop> {
        self.charge(0)
    }

    /// Checks, and counts the steps that a kernel is about to take against any `attempt`.
    #[inline]
    pub fn charge(&self, steps: usize) -> Result<(), Stop> {
        if self.0.state.load(Relaxed) == RUNNING { Ok(()) } else { self.charge_slowly(steps) }
    }

    #[cold]
    fn charge_slowly(&self, steps: usize) -> Result<(), Stop> {
        let steps = steps.clamp(STEPS_PER_CHECK, 1 << 30) as i64;
        if self.0.steps_left.as_ref().is_some_and(|left| left.fetch_sub(steps, Relaxed) < steps) {
            self.stop(Stop::OutOfTime);
        }
        thread_local!(static CHECKS: Cell<u32> = const { Cell::new(0) });
        if CHECKS.replace(CHECKS.get().wrapping_add(1)).is_multiple_of(CHECKS_PER_POLL) {
            self.poll();
        }
        let state = self.0.state.load(Relaxed);
        let reasons = [Stop::Interrupted, Stop::OutOfTime, Stop::OutOfMemory];
        reasons.into_iter().find(|&reason| reason as u8 == state).map_or(Ok(()), Err)
    }

    fn poll(&self) {
        if let Some(reason) = self.0.watcher.as_ref().and_then(|watcher| watcher()) {
            self.stop(reason);
        }
    }

    /// Records progress and checks. It takes a lock, so it belongs in an outer loop.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) -> Result<(), Stop> {
        self.set_progress(Some(Progress { unit, done, total }));
        self.poll();
        self.check()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.0.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn clear_progress(&self) {
        self.set_progress(None);
    }

    fn set_progress(&self, progress: Option<Progress>) {
        *self.0.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }

    pub fn stop(&self, reason: Stop) {
        self.0.state.store(reason as u8, Relaxed);
    }

    /// Lets work go on after a stop, as the REPL does for each entry.
    pub fn resume(&self) {
        self.0.state.store(if self.0.watcher.is_some() { POLLING } else { RUNNING }, Relaxed);
    }

    /// Sets the memory of the whole run, in bytes.
    pub fn limit_memory(&self, bytes: usize) {
        self.0.memory.store(bytes, Relaxed);
    }

    /// The bytes that one computation may hold. The other half of the run's memory is left for the
    /// problem, for growing a table, and for the answer as a value.
    pub fn memory_allowance(&self) -> usize {
        self.0.memory.load(Relaxed) / 2
    }

    /// Refuses `what`, such as "the list of vertices", if `bytes` exceed the allowance.
    pub fn afford(&self, what: &'static str, bytes: usize) -> Result<(), Failure> {
        let limit = self.memory_allowance();
        if bytes <= limit { Ok(()) } else { Err(Failure::NeedsMemory { what, limit }) }
    }

    /// Opens the account of one computation, which `what` names if it runs out of memory.
    pub fn allowance(&self, what: &'static str) -> Allowance {
        Allowance { budget: self.clone(), what, bytes: 0, steps: 0, max_steps: MAX_STEPS }
    }
}

/// The memory and the steps of one computation whose needs cannot be foreseen. It counts steps and
/// not time, so that every run ends alike.
#[derive(Clone)]
pub struct Allowance {
    budget: Budget,
    what: &'static str,
    bytes: usize,
    steps: u64,
    max_steps: u64,
}

impl Allowance {
    pub fn with_max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Allows only this many more steps, until the function that it gives is called. Steps that were
    /// refused meanwhile do not count.
    pub fn tighten(&mut self, steps: u64) -> impl FnOnce(&mut Self) + use<> {
        let most = self.max_steps;
        self.max_steps = most.min(self.steps.saturating_add(steps));
        move |own| {
            own.steps = own.steps.min(own.max_steps.saturating_add(1));
            own.max_steps = most;
        }
    }

    /// Counts steps, and checks the budget.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        let reports = self.steps / STEPS_PER_REPORT;
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps > self.max_steps {
            let limit = self.max_steps.try_into().unwrap_or(usize::MAX);
            return Err(Failure::TooLarge { what: "steps of search", limit });
        }
        if self.steps / STEPS_PER_REPORT > reports {
            self.budget.report("steps of search", self.steps, None)?;
        }
        Ok(self.budget.charge(steps)?)
    }

    /// Runs a kernel that takes only a budget, and counts the steps that it charges.
    pub fn metered<T>(
        &mut self,
        kernel: impl FnOnce(&Budget) -> Result<T, Stop>,
    ) -> Result<T, Failure> {
        let (outcome, taken) =
            self.budget.counted(self.max_steps.saturating_sub(self.steps), kernel);
        self.spend(taken.try_into().unwrap_or(usize::MAX))?;
        Ok(outcome?)
    }

    #[inline]
    pub fn hold(&mut self, bytes: usize) -> Result<(), Failure> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.budget.afford(self.what, self.bytes)
    }

    /// Counts only what a long number keeps on the heap.
    #[inline]
    pub fn hold_digits(&mut self, number: &Rational) -> Result<(), Failure> {
        if number.as_words().is_some() { Ok(()) } else { self.hold(64 + number.bits() / 4) }
    }

    pub fn release(&mut self, bytes: usize) {
        self.bytes = self.bytes.saturating_sub(bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_ends_with_its_steps_or_with_the_run() {
        let budget = Budget::default();
        let work = |inner: &Budget| (0..1000).try_for_each(|_| inner.charge(100));
        assert_eq!(budget.attempt(100_000, work), Ok(Some(())));
        assert_eq!(budget.attempt(99_999, work), Ok(None));
        assert_eq!(budget.check(), Ok(()));
        budget.stop(Stop::Interrupted);
        assert_eq!(budget.attempt(100_000, work), Err(Stop::Interrupted));
    }

    #[test]
    fn a_watcher_stops_work_without_another_thread() {
        let polls = AtomicUsize::new(0);
        let budget =
            Budget::polling(move || (polls.fetch_add(1, Relaxed) == 2).then_some(Stop::OutOfTime));
        let stop = (0..3 * CHECKS_PER_POLL).find_map(|_| budget.check().err());
        assert_eq!(stop, Some(Stop::OutOfTime));
        budget.resume();
        assert_eq!(budget.report("steps", 1, None), Ok(()));
    }

    #[test]
    fn the_allowance_follows_the_limit_on_memory() {
        let budget = Budget::default();
        budget.limit_memory(2_000);
        let mut allowance = budget.allowance("a table").with_max_steps(10);
        assert_eq!(allowance.hold(1_000), Ok(()));
        assert_eq!(allowance.hold(1), Err(Failure::NeedsMemory { what: "a table", limit: 1_000 }));
        allowance.release(500);
        assert_eq!(allowance.hold(1), Ok(()));
        let kernel = |budget: &Budget| budget.charge(11);
        assert!(allowance.clone().metered(kernel).is_err_and(Failure::is_too_large));
        assert_eq!(allowance.metered(|budget| budget.charge(10)), Ok(()));
        assert!(allowance.spend(1).is_err_and(Failure::is_too_large));
    }
}
