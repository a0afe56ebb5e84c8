//! Ctrl-C first stops the work in hand, so that the place where it stood can be told.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::math::{Budget, Stop};

static MUST_END: AtomicBool = AtomicBool::new(false);

/// What Ctrl-C ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ends {
    Entry,
    Process,
}

pub fn catch(ends: Ends, budget: Budget) {
    let handler = move || {
        MUST_END.store(ends == Ends::Process, SeqCst);
        budget.stop(Stop::Interrupted);
    };
    // Without a handler Ctrl-C ends the process, which is a fair fallback.
    ctrlc::set_handler(handler).ok();
}

pub fn must_end() -> bool {
    MUST_END.load(SeqCst)
}

/// Dies of the signal. A shell takes any exit status to mean that the command has dealt with
/// Ctrl-C, and goes on with its loop or script.
pub fn end_process() -> ! {
    const SHELL_STATUS: i32 = 130;
    #[cfg(unix)]
    // SAFETY: neither call takes a pointer, and the default action runs no code of ours.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_DFL);
        libc::raise(libc::SIGINT);
    }
    std::process::exit(SHELL_STATUS)
}
