//! The interpreter's limits, and the diagnostics for reaching any limit.

use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::math::decimal::MAX_DIGITS;
use crate::math::{Failure, Stop};
use crate::syntax::HAS_SMALL_STACK;

pub const MAX_FILE_BYTES: u64 = 64 << 20;
pub const MAX_TEXT_BYTES: usize = 64 << 20;
/// One list, set or map holds at most this many items.
pub const MAX_ITEMS: usize = 10_000_000;
/// A value holds at most this many items at all depths, counting each use of a shared part.
pub const MAX_NESTED_ITEMS: u32 = 1_000_000_000;
/// Bounds the recursion in comparing, printing and dropping a value.
pub const MAX_VALUE_DEPTH: u16 = if HAS_SMALL_STACK { 400 } else { 10_000 };
pub const MAX_CALL_DEPTH: usize = 100_000;
/// A call in tail position takes its caller's frame, at most this many times in a row.
pub const MAX_TAIL_CALLS: u32 = 20_000_000;
/// A built-in or a game runs the user's code on the native stack, so this is what bounds that stack.
pub const MAX_NESTED_RUNS: usize = if HAS_SMALL_STACK { 100 } else { 2_000 };
pub const MAX_IMPORT_DEPTH: usize = 100;
/// One `for` of asserts reports at most this many failures.
pub const MAX_FAILURES: usize = 1_000;

/// The stack for the nested runs, the deepest expression and the deepest value.
pub const STACK_BYTES: usize = 64 << 20;

pub fn check_items(count: usize) -> Result<()> {
    if count > MAX_ITEMS { Err(too_many_items()) } else { Ok(()) }
}

pub fn too_many_items() -> Diagnostic {
    error!(TooLarge, "this would hold more than {} items", grouped(MAX_ITEMS))
}

pub fn too_many_digits() -> Diagnostic {
    error!(TooLarge, "this number would have more than {} digits", grouped(MAX_DIGITS))
}

pub fn text_too_long() -> Diagnostic {
    error!(TooLarge, "this text would be longer than {} MB", MAX_TEXT_BYTES >> 20)
}

impl From<Stop> for Diagnostic {
    #[cold]
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Interrupted => error!(Stopped, "interrupted"),
            Stop::OutOfTime => {
                error!(Stopped, "the time ran out").help("allow more seconds with `--timeout`")
            }
            Stop::OutOfMemory => error!(Stopped, "the memory ran out")
                .help("allow more with `--max-memory`, if the system has it"),
        }
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Stopped(stop) => stop.into(),
            Failure::TooLarge { what, limit } => {
                error!(TooLarge, "the answer needs more than {} {what}", grouped(limit))
            }
            Failure::NeedsMemory { what, limit } => error!(
                TooLarge,
                "{what} would need more than {} MB of memory",
                grouped(limit >> 20)
            )
            .help(
                "one computation may use half of `--max-memory`; raise it, if the system has more",
            ),
            Failure::Unverified(what) => error!(Unverified, "an answer failed its check: {what}")
                .help("this is a bug in Saddle; please report it with the game"),
        }
    }
}
