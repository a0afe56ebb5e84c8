//! Work runs on a thread with a large stack, while the main thread watches the clock, the memory
//! and Ctrl-C, and draws progress.
//!
//! A session's own `Limits` need no second thread. But one keeps the checks in the solvers' inner
//! loops at their cheapest, and it can end a process that is blocked on a read.

use std::io::IsTerminal;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::tell_error;
use super::memory::{Gauge, WATCHED, address_space_cap};
use super::{Exit, Status, interrupt};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::wording::grouped;
use crate::eval::limits::STACK_BYTES;
use crate::facade::return_freed_memory;
use crate::math::{Budget, Progress, Stop};

const TICK: Duration = Duration::from_millis(25);
const QUIET_BEFORE_PROGRESS: Duration = Duration::from_secs(1);
/// How long stopped work may take to notice, as when it waits for input, before the process ends.
const GRACE: Duration = Duration::from_secs(1);

pub struct Supervisor {
    pub budget: Budget,
    timeout: Option<Duration>,
    max_memory: usize,
    job: Mutex<Option<Job>>,
    is_waiting: AtomicBool,
}

struct Job {
    started: Instant,
    /// This is `None` while the job prints.
    last_output: Option<Instant>,
    stopped: Option<Instant>,
    /// The process ends if the job takes longer than this to stop.
    grace: Duration,
    memory: Gauge,
    /// Dropping the bar clears it from the screen.
    bar: Option<ProgressBar>,
}

impl Supervisor {
    pub fn new(timeout: Option<Duration>, max_memory: usize) -> Self {
        let budget = Budget::default();
        budget.limit_memory(address_space_cap().map_or(max_memory, |cap| cap.min(max_memory)));
        Self {
            budget,
            timeout,
            max_memory,
            job: Mutex::default(),
            is_waiting: AtomicBool::default(),
        }
    }

    fn job(&self) -> MutexGuard<'_, Option<Job>> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_interrupted(&self) -> bool {
        interrupt::must_end() || self.budget.check() == Err(Stop::Interrupted)
    }

    pub(super) fn supervise(&self, work: impl FnOnce() -> Exit + Send) -> Exit {
        WATCHED.get_or_init(|| self.budget.clone());
        let (sender, receiver) = channel();
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(failure) = worker.spawn_scoped(scope, move || sender.send(work())) {
                let megabytes = STACK_BYTES >> 20;
                tell_error(&format!("cannot reserve {megabytes} MB for the stack: {failure}"));
            }
            loop {
                match receiver.recv_timeout(TICK) {
                    Ok(exit) => return exit,
                    Err(RecvTimeoutError::Timeout) => self.tick(),
                    Err(RecvTimeoutError::Disconnected) => return Ok(Status::Failure),
                }
            }
        })
    }

    /// Runs all the work of a command under the limits.
    pub fn timing<T>(&self, work: impl FnOnce() -> T) -> T {
        self.run_job(GRACE, work)
    }

    /// Runs one of many jobs, such as an entry of the REPL, whatever stopped the one before.
    pub fn timing_entry<T>(&self, work: impl FnOnce() -> T) -> T {
        self.budget.resume();
        if interrupt::must_end() {
            self.budget.stop(Stop::Interrupted);
        }
        self.run_job(Duration::MAX, work)
    }

    /// Waits for input, with no time limit and no progress shown. Ctrl-C ends the process.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_waiting.store(true, Relaxed);
        let result = wait();
        self.is_waiting.store(false, Relaxed);
        result
    }

    fn run_job<T>(&self, grace: Duration, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let memory = Gauge::default();
        *self.job() = Some(Job {
            started,
            last_output: Some(started),
            stopped: None,
            grace,
            memory,
            bar: None,
        });
        let result = work();
        *self.job() = None;
        if self.budget.check().is_err() {
            return_freed_memory();
        }
        result
    }

    /// Keeps the progress bar off the screen while `print` runs.
    pub fn printing(&self, print: impl FnOnce()) {
        let note_output = |time| {
            if let Some(job) = self.job().as_mut() {
                job.bar = None;
                job.last_output = time;
            }
        };
        note_output(None);
        print();
        note_output(Some(Instant::now()));
    }

    fn tick(&self) {
        if self.is_waiting.load(Relaxed) && self.is_interrupted() {
            tell_error("interrupted");
            Status::Failure.exit();
        }
        let mut guard = self.job();
        let Some(job) = guard.as_mut() else { return };
        let grace = if interrupt::must_end() { GRACE } else { job.grace };
        match self.budget.check() {
            Ok(()) if self.timeout.is_some_and(|timeout| job.started.elapsed() >= timeout) => {
                self.budget.stop(Stop::OutOfTime);
            }
            Ok(()) if job.memory.exceeds(self.max_memory) => self.budget.stop(Stop::OutOfMemory),
            Err(stop) if job.stopped.get_or_insert_with(Instant::now).elapsed() > grace => {
                job.bar = None;
                tell_error(&Diagnostic::from(stop).message);
                Status::Failure.exit();
            }
            _ => {}
        }
        let is_quiet = job.last_output.is_some_and(|time| time.elapsed() >= QUIET_BEFORE_PROGRESS);
        if is_quiet && std::io::stderr().is_terminal() {
            let new_bar = || ProgressBar::no_length().with_elapsed(job.started.elapsed());
            draw(job.bar.get_or_insert_with(new_bar), self.budget.progress());
        }
    }
}

fn draw(bar: &ProgressBar, progress: Option<Progress>) {
    let (gauge, message) = match progress {
        Some(Progress { unit, done, total: Some(total) }) => {
            bar.set_length(total);
            bar.set_position(done);
            ("[{bar:24}] ", format!("{} of {} {unit}", grouped(done), grouped(total)))
        }
        Some(Progress { unit, done, total: None }) => ("", format!("{} {unit}", grouped(done))),
        None => ("", "working".into()),
    };
    let style =
        ProgressStyle::with_template(&["{spinner} {elapsed} ", gauge, "{wide_msg}"].concat());
    bar.set_style(style.expect("the template is valid").progress_chars("=> "));
    bar.set_message(message + "; Ctrl-C stops");
    bar.tick();
}
