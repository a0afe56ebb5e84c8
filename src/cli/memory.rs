//! How much memory the process uses and may use, and what happens where the system has no more.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::OnceLock;

use memory_stats::{MemoryStats, memory_stats};

use super::Status;
use crate::facade::return_freed_memory;
use crate::math::{Budget, Progress};

/// Tells the allocator how far the work had come.
pub static WATCHED: OnceLock<Budget> = OnceLock::new();

/// Gives the bytes that `ulimit -v` allows, if anything is set.
pub fn address_space_cap() -> Option<usize> {
    #[cfg(unix)]
    return rlimit::Resource::AS
        .get_soft()
        .ok()
        .filter(|&cap| cap != rlimit::INFINITY)
        .and_then(|cap| cap.try_into().ok());
    #[cfg(not(unix))]
    None
}

/// Watches the memory of one job.
#[derive(Default)]
pub struct Gauge {
    /// The first measurement. What an earlier job freed may not have gone back to the system, so
    /// only growth beyond this counts.
    first: Option<MemoryStats>,
}

impl Gauge {
    /// Says whether more than `limit` bytes are in use, or the address space is nine tenths full.
    pub fn exceeds(&mut self, limit: usize) -> bool {
        self.seems_to_exceed(limit) && {
            return_freed_memory();
            self.seems_to_exceed(limit)
        }
    }

    fn seems_to_exceed(&mut self, limit: usize) -> bool {
        const SLACK: usize = 8 << 20;
        let Some(now) = memory_stats() else { return false };
        let first = self.first.get_or_insert(now);
        let address_space = address_space_cap().map_or(usize::MAX, |cap| cap / 10 * 9);
        now.physical_mem > limit.max(first.physical_mem + SLACK)
            || now.virtual_mem > address_space.max(first.virtual_mem + SLACK)
    }
}

/// The system's allocator, which ends the process with a message where it would abort.
pub struct Allocator;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { refuse() } else { block }
}

#[cold]
fn refuse() -> ! {
    // Nothing here may allocate.
    let mut out = std::io::stderr();
    match WATCHED.get().and_then(Budget::progress) {
        Some(Progress { unit, done, .. }) => {
            writeln!(out, "error[E503]: the system's memory ran out after {done} {unit}")
        }
        None => writeln!(out, "error[E503]: the system's memory ran out"),
    }
    .ok();
    Status::Failure.exit()
}

// SAFETY: each method hands its arguments to `System`, and returns that answer or never returns.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
