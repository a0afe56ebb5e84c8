//! The one handle through which long work is stopped and reports its progress.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Why work was stopped from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupted = 1,
    OutOfTime = 2,
    OutOfMemory = 3,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What `done` counts, in the plural: "pivots", "payoffs".
    pub unit: &'static str,
    pub done: u64,
    pub total: Option<u64>,
}

/// Clones share one state. Whoever watches the clock, the memory or the keyboard calls `stop`; workers poll `check`.
#[derive(Clone, Default)]
pub struct Budget(Arc<Shared>);

#[derive(Default)]
struct Shared {
    stop: AtomicU8,
    progress: Mutex<Option<Progress>>,
}

impl Budget {
    /// One relaxed load, cheap enough for an inner loop.
    #[inline]
    pub fn check(&self) -> Result<(), Stop> {
        match self.0.stop.load(Relaxed) {
            0 => Ok(()),
            1 => Err(Stop::Interrupted),
            2 => Err(Stop::OutOfTime),
            _ => Err(Stop::OutOfMemory),
        }
    }

    /// Records progress and checks. It takes a lock, so it belongs in an outer loop.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>) -> Result<(), Stop> {
        self.set_progress(Some(Progress { unit, done, total }));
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
        self.0.stop.store(reason as u8, Relaxed);
    }

    /// Lets work go on after a stop, as the REPL does for each entry.
    pub fn resume(&self) {
        self.0.stop.store(0, Relaxed);
    }
}
