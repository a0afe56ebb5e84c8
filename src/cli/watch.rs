//! Work runs on a thread with a large stack, while the main thread watches the clock, the memory and
//! Ctrl-C, and draws progress.

use std::io::IsTerminal;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Status;
use super::console::complain;
use super::memory::{Gauge, WATCHED, address_space_cap};
use crate::diagnostic::wording::grouped;
use crate::eval::limits::STACK_BYTES;
use crate::math::{Budget, Progress, Stop};

const TICK: Duration = Duration::from_millis(25);
const QUIET_BEFORE_PROGRESS: Duration = Duration::from_secs(1);
/// How long stopped work may take to notice, as when it waits for input, before the process ends.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Watch {
    pub budget: Budget,
    timeout: Option<Duration>,
    max_memory: usize,
    job: Arc<Mutex<Option<Job>>>,
    is_waiting: Arc<AtomicBool>,
}

struct Job {
    started: Instant,
    last_output: Instant,
    stopped: Option<Instant>,
    memory: Gauge,
    /// Whether the process ends if the job will not stop.
    is_whole_run: bool,
    bar: Option<ProgressBar>,
}

impl Job {
    fn clear_bar(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Watch {
    pub fn new(timeout: Option<Duration>, max_memory: usize) -> Self {
        let budget = Budget::default();
        budget.limit_memory(address_space_cap().map_or(max_memory, |cap| cap.min(max_memory)));
        Self { budget, timeout, max_memory, job: Arc::default(), is_waiting: Arc::default() }
    }

    fn job(&self) -> MutexGuard<'_, Option<Job>> {
        self.job.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn supervise(&self, work: impl FnOnce() -> Status + Send) -> Status {
        let budget = WATCHED.get_or_init(|| self.budget.clone());
        // Without a handler Ctrl-C ends the process, which is a fair fallback.
        ctrlc::set_handler(move || budget.stop(Stop::Interrupted)).ok();
        let (sender, receiver) = channel();
        std::thread::scope(|scope| {
            if let Err(failure) = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || sender.send(work()))
            {
                complain(&format!(
                    "error: cannot reserve {} MB for the interpreter's stack: {failure}\n",
                    STACK_BYTES >> 20
                ));
                return Status::Failure;
            }
            loop {
                match receiver.recv_timeout(TICK) {
                    Ok(status) => return status,
                    Err(RecvTimeoutError::Timeout) => self.tick(),
                    Err(RecvTimeoutError::Disconnected) => return Status::Failure,
                }
            }
        })
    }

    /// Runs all the work of a command under the time limit.
    pub fn timing<T>(&self, work: impl FnOnce() -> T) -> T {
        self.watching(true, work)
    }

    /// Runs one entry of the REPL under the time limit, whatever stopped the one before.
    pub fn timing_entry<T>(&self, work: impl FnOnce() -> T) -> T {
        self.budget.resume();
        self.watching(false, work)
    }

    /// Waits for input, with no time limit and no progress shown. Ctrl-C ends the process.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_waiting.store(true, Relaxed);
        let result = wait();
        self.is_waiting.store(false, Relaxed);
        result
    }

    fn watching<T>(&self, is_whole_run: bool, work: impl FnOnce() -> T) -> T {
        let now = Instant::now();
        *self.job() = Some(Job {
            started: now,
            last_output: now,
            stopped: None,
            memory: Gauge::default(),
            is_whole_run,
            bar: None,
        });
        let result = work();
        self.job().take().iter_mut().for_each(Job::clear_bar);
        result
    }

    /// Keeps the progress bar off the screen while `print` runs.
    pub fn printing<T>(&self, print: impl FnOnce() -> T) -> T {
        let quieten = |until: Instant| {
            if let Some(job) = self.job().as_mut() {
                job.clear_bar();
                job.last_output = until;
            }
        };
        quieten(Instant::now() + Duration::from_secs(3600));
        let result = print();
        quieten(Instant::now());
        result
    }

    fn tick(&self) {
        if self.is_waiting.load(Relaxed) && self.budget.check() == Err(Stop::Interrupted) {
            std::process::exit(Status::Failure as i32);
        }
        let mut guard = self.job();
        let Some(job) = guard.as_mut() else { return };
        if self.timeout.is_some_and(|timeout| job.started.elapsed() >= timeout) && self.budget.check().is_ok()
        {
            self.budget.stop(Stop::OutOfTime);
        }
        if job.memory.exceeds(self.max_memory) && self.budget.check().is_ok() {
            self.budget.stop(Stop::OutOfMemory);
        }
        if let Err(stop) = self.budget.check()
            && job.is_whole_run
            && job.stopped.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            job.clear_bar();
            complain(&format!("error: {}\n", crate::diagnostic::Diagnostic::from(stop).message));
            std::process::exit(Status::Failure as i32);
        }
        if job.last_output.elapsed() >= QUIET_BEFORE_PROGRESS && std::io::stderr().is_terminal() {
            draw(
                job.bar.get_or_insert_with(|| ProgressBar::no_length().with_elapsed(job.started.elapsed())),
                self.budget.progress(),
            );
        }
    }
}

fn draw(bar: &ProgressBar, progress: Option<Progress>) {
    let total = progress.as_ref().and_then(|progress| progress.total);
    let template = if total.is_some() {
        "{spinner} {elapsed} [{bar:24}] {wide_msg}"
    } else {
        "{spinner} {elapsed} {wide_msg}"
    };
    bar.set_style(
        ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_spinner())
            .progress_chars("=> "),
    );
    bar.set_length(total.unwrap_or(0));
    bar.set_position(progress.as_ref().map_or(0, |progress| progress.done));
    bar.set_message(match progress {
        Some(Progress { unit, done, total: Some(total) }) => {
            format!("{} of {} {unit}; Ctrl-C stops", grouped(done), grouped(total))
        }
        Some(Progress { unit, done, total: None }) => format!("{} {unit}; Ctrl-C stops", grouped(done)),
        None => "working; Ctrl-C stops".into(),
    });
    bar.tick();
}
