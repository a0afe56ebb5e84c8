//! A session cannot change threads, so it has its own. The caller waits without holding Python.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use saddlepoint::{Disk, Host, Limits, Output, Problem, Session};

const TEXT_WIDTH: usize = 100;
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// Data is converted and dropped by recursion, outside the session's own stack.
const STACK_BYTES: usize = 16 << 20;

pub enum Event {
    Value { html: String, text: String },
    Problem(Problem),
}

/// The disk, and a record of what happens during one job.
#[derive(Default)]
struct Recorder {
    lays_out: Cell<bool>,
    events: RefCell<Vec<Event>>,
}

impl Host for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        Disk.write(path, contents)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        Disk.is_same_file(first, second)
    }

    fn back_up(&self, path: &Path, backup: &Path) -> io::Result<()> {
        Disk.back_up(path, backup)
    }

    fn show(&self, output: &Output) {
        if self.lays_out.get() {
            let value = Event::Value { html: output.html(), text: output.text(TEXT_WIDTH) };
            self.events.borrow_mut().push(value);
        }
    }

    fn report(&self, problem: &Problem) {
        self.events.borrow_mut().push(Event::Problem(problem.clone()));
    }
}

type Job = Box<dyn FnOnce(&mut Session, &Recorder) + Send>;
type Flag = Arc<AtomicBool>;

pub struct Worker {
    jobs: Sender<Job>,
    /// Each job has its own flag, so that Ctrl-C never stops the job of another thread.
    running: Arc<Mutex<Flag>>,
    process: u32,
}

impl Worker {
    pub fn start(limits: Limits) -> io::Result<Self> {
        let (jobs, queue) = channel::<Job>();
        let running = Arc::<Mutex<Flag>>::default();
        let watched = running.clone();
        let limits =
            limits.stop_when(move || watched.try_lock().is_ok_and(|flag| flag.load(Relaxed)));
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let recorder = Rc::new(Recorder::default());
            let mut session = Session::with_limits(recorder.clone(), limits);
            queue.into_iter().for_each(|job| job(&mut session, &recorder));
        })?;
        Ok(Self { jobs, running, process: std::process::id() })
    }

    /// If a signal's handler raises, the work is told to stop and the exception is passed on.
    pub fn perform<T: Send + 'static>(
        &self,
        py: Python<'_>,
        lays_out: bool,
        work: impl FnOnce(&mut Session) -> T + Send + 'static,
    ) -> PyResult<(T, Vec<Event>)> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "a session does not survive a fork; start another",
            ));
        }
        let (sender, receiver) = channel();
        let is_abandoned = Flag::default();
        let (flag, running) = (is_abandoned.clone(), self.running.clone());
        let job = move |session: &mut Session, recorder: &Recorder| {
            *running.lock().unwrap_or_else(PoisonError::into_inner) = flag;
            recorder.lays_out.set(lays_out);
            sender.send((work(session), recorder.events.take())).ok();
        };
        // A job that cannot be sent is dropped, which the receiver notices.
        self.jobs.send(Box::new(job)).ok();
        py.detach(move || {
            loop {
                match receiver.recv_timeout(PAUSE_BETWEEN_LOOKS) {
                    Ok(outcome) => return Ok(outcome),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| is_abandoned.store(true, Relaxed))?,
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyRuntimeError::new_err(
                            "a fault in Saddle ended this session",
                        ));
                    }
                }
            }
        })
    }
}
