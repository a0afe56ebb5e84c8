//! Lends a large stack to the interpreter, on the caller's own thread.

use std::hint::black_box;

pub use crate::eval::limits::STACK_BYTES;

/// A stack that was made with `bytes` still counts as that large when a little of it is in use.
fn least(bytes: usize) -> usize {
    bytes - bytes / 16
}

/// Runs `work` with about `bytes` of stack. Only the pages that it touches take memory.
pub fn with_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(least(bytes), bytes, work)
}

/// `with_stack` panics where the address space is too full, and this tells beforehand.
pub fn is_available(bytes: usize) -> bool {
    stacker::remaining_stack().is_some_and(|left| left >= least(bytes))
        || black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

/// Drops what may hold deeply nested values. Without the stack for that, it is leaked.
pub fn drop_nested<T>(values: T) {
    if is_available(STACK_BYTES) {
        with_stack(STACK_BYTES, || drop(values));
    } else {
        std::mem::forget(values);
    }
}
