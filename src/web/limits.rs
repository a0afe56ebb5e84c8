//! Stops a request that takes too long or holds too much.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::bridge::now;
use crate::math::{Budget, Stop};

const MOST_BYTES: usize = 1 << 30;

static BYTES_IN_USE: AtomicUsize = AtomicUsize::new(0);
/// In the milliseconds of `now`.
static DEADLINE: AtomicU64 = AtomicU64::new(u64::MAX);

/// Starts the clock of a request.
pub fn allow(seconds: Option<f64>) {
    DEADLINE.store(seconds.map_or(u64::MAX, |seconds| (now() + seconds * 1e3) as u64), Relaxed);
}

pub fn exceeded() -> Option<Stop> {
    if BYTES_IN_USE.load(Relaxed) > MOST_BYTES {
        return Some(Stop::OutOfMemory);
    }
    (now() as u64 > DEADLINE.load(Relaxed)).then_some(Stop::OutOfTime)
}

pub fn budget() -> Budget {
    let budget = Budget::polling(exceeded);
    budget.limit_memory(MOST_BYTES);
    budget
}

/// WebAssembly's memory never shrinks, so only counting tells how much of it is in use.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn counted(block: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    if !block.is_null() {
        BYTES_IN_USE.fetch_add(new_size.wrapping_sub(old_size), Relaxed);
    }
    block
}

// SAFETY: each method hands its arguments to `System`, and returns that answer.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES_IN_USE.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}
