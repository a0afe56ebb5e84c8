//! How much memory the process uses and may use, and what happens where the system has no more.

use std::alloc::{GlobalAlloc, Layout, System};

use super::Status;
use super::console::complain;

/// What `ulimit -v` allows, if anything is set.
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

/// The system's allocator, which ends the process with a message and the usual status where it would abort.
pub struct Allocator;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { refuse() } else { block }
}

#[cold]
fn refuse() -> ! {
    complain("error[E503]: the memory ran out: the system has no more to give\n");
    std::process::exit(Status::Failure as i32)
}

// SAFETY: each method hands its arguments to `System`, and returns that answer or does not return.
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
