//! Stops a session's runs: at a deadline, when the memory has grown too much, or on request.
//!
//! No second thread is needed, because the budget polls the watcher from within the work.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is the way to the clock"
)]

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::math::{Budget, Stop};

/// Asking the system for the memory in use costs about as much as a hundred looks at the clock.
const POLLS_PER_MEASUREMENT: u32 = 256;
/// A run may always grow by this much, so that a full session still answers small questions.
const SLACK_BYTES: usize = 8 << 20;

/// What a [`Session`](super::Session) may use. The default sets no limit, and reads no clock.
///
/// A run that reaches a limit ends with the code `E503`, and the session can go on.
///
/// ```
/// use std::time::Duration;
///
/// use saddlepoint::{Limits, Session};
///
/// let mut hasty = Session::with_limits((), Limits::default().time(Duration::from_millis(50)));
/// let failure = hasty.run("for n in 1..10^15 { let m = n }").unwrap_err();
/// assert_eq!(failure.problems[0].message, "the time ran out");
///
/// let mut frugal = Session::with_limits((), Limits::default().memory(100 << 20));
/// let failure = frugal.run("let hoard = [list(1..1_000_000) for _ in 1..900]").unwrap_err();
/// assert_eq!(failure.problems[0].message, "the memory ran out");
/// assert_eq!(frugal.eval("1 + 1")?.text(80), "2\n");
/// # Ok::<(), saddlepoint::Error>(())
/// ```
#[derive(Default)]
pub struct Limits {
    time: Option<Duration>,
    memory: Option<usize>,
    gauge: Option<fn() -> usize>,
    should_stop: Option<Box<dyn Fn() -> bool + Send + Sync>>,
}

impl Limits {
    /// Stops each run after this long. Where the standard library has no clock, as in a browser,
    /// use [`stop_when`](Self::stop_when).
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Limits the bytes that the session holds, the definitions of earlier runs included.
    ///
    /// A solver refuses, with `E501`, work that would need more than half of this. Beyond that, the
    /// session counts by how much the whole process grows during its runs, so what other threads
    /// allocate meanwhile counts too. It notices only after the fact, and so can overshoot by the
    /// size of one value.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Replaces the measure behind [`memory`](Self::memory) by one that gives the bytes in use, as
    /// a counting allocator can. The built-in one knows Linux, macOS, Windows and FreeBSD only.
    pub fn measure_memory_with(self, gauge: fn() -> usize) -> Self {
        Self { gauge: Some(gauge), ..self }
    }

    /// Interrupts a run once `should_stop` says so. It is asked very often, and by any thread that
    /// works for the run, so it must be quick.
    pub fn stop_when(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { should_stop: Some(Box::new(should_stop)), ..self }
    }

    /// The measure is taken only where there is a limit to hold it against.
    fn bytes_in_use(&self) -> Option<usize> {
        self.memory?;
        self.gauge.map(|gauge| gauge()).or_else(|| Some(memory_stats::memory_stats()?.physical_mem))
    }
}

/// glibc keeps small freed blocks for later, and they would count as memory in use.
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and locks what it works on.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Interrupts the runs of one [`Session`](super::Session), from any thread.
///
/// ```
/// use std::sync::mpsc::{RecvTimeoutError, channel};
/// use std::time::Duration;
///
/// let mut session = saddlepoint::Session::new(());
/// let handle = session.cancel_handle();
/// let (running, ended) = channel::<()>();
/// std::thread::spawn(move || {
///     while ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
///         handle.cancel();
///     }
/// });
/// let failure = session.run("for n in 1..10^15 { let m = n }").unwrap_err();
/// drop(running);
/// assert_eq!(failure.problems[0].code, "E503");
/// ```
#[derive(Clone)]
pub struct CancelHandle(pub(super) Budget);

impl CancelHandle {
    /// Ends the run in progress with the code `E503`. A run that starts later is not affected.
    pub fn cancel(&self) {
        self.0.stop(Stop::Interrupted);
    }
}

/// Holds a session's runs against its limits.
#[derive(Default)]
pub(super) struct Watcher {
    limits: Limits,
    /// This is `None` between runs.
    run: Mutex<Option<Run>>,
}

struct Run {
    deadline: Option<Instant>,
    /// The bytes that the process may have in use.
    ceiling: usize,
    polls: u32,
}

impl Watcher {
    /// Gives the watcher, and a budget that polls it if there is anything to watch.
    pub fn with_budget(limits: Limits) -> (Arc<Self>, Budget) {
        let watcher = Arc::new(Self { limits, ..Self::default() });
        let polled = watcher.clone();
        let budget = match watcher.limits {
            Limits { time: None, memory: None, should_stop: None, .. } => Budget::default(),
            _ => Budget::polling(move || polled.poll()),
        };
        if let Some(bytes) = watcher.limits.memory {
            budget.limit_memory(bytes);
        }
        (watcher, budget)
    }

    fn run(&self) -> MutexGuard<'_, Option<Run>> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does one run, and updates `held`, the bytes by which all runs so far have grown the process.
    pub fn watch(&self, held: &mut usize, work: impl FnOnce()) {
        let before = self.limits.bytes_in_use().unwrap_or(0);
        let room = self.limits.memory.unwrap_or(usize::MAX).saturating_sub(*held).max(SLACK_BYTES);
        let deadline = self.limits.time.and_then(|time| Instant::now().checked_add(time));
        *self.run() = Some(Run { deadline, ceiling: before.saturating_add(room), polls: 0 });
        work();
        *self.run() = None;
        if self.limits.bytes_in_use().is_some_and(|bytes| bytes > before + SLACK_BYTES) {
            return_freed_memory();
        }
        *held = held.saturating_add(self.limits.bytes_in_use().unwrap_or(0)).saturating_sub(before);
    }

    /// Looks at every limit now, the memory included.
    pub fn poll_fully(&self) -> Option<Stop> {
        self.run().as_mut()?.polls = 0;
        self.poll()
    }

    fn poll(&self) -> Option<Stop> {
        let mut guard = self.run();
        let run = guard.as_mut()?;
        let measures = run.polls == 0;
        run.polls = (run.polls + 1) % POLLS_PER_MEASUREMENT;
        let Run { deadline, ceiling, .. } = *run;
        drop(guard);
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some(Stop::OutOfTime)
        } else if measures && self.limits.bytes_in_use().is_some_and(|bytes| bytes > ceiling) {
            Some(Stop::OutOfMemory)
        } else {
            self.limits.should_stop.as_ref()?().then_some(Stop::Interrupted)
        }
    }
}
