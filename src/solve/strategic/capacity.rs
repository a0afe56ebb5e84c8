//! How long a list a solver may build.

use crate::math::Failure;
use crate::solve::{MAX_RESULTS, Solved};

/// The memory that one list may take, roughly.
pub const MAX_BYTES: usize = 500_000_000;

#[derive(Clone, Copy)]
pub struct Capacity {
    what: &'static str,
    limit: usize,
}

impl Capacity {
    /// For a list of `what`, a plural, whose items take `item_bytes` each.
    pub fn new(what: &'static str, item_bytes: usize) -> Self {
        Self { what, limit: MAX_RESULTS.min(MAX_BYTES / item_bytes.max(1)) }
    }

    pub fn admit(self, length: usize) -> Solved<()> {
        if length <= self.limit {
            return Ok(());
        }
        Err(Failure::TooLarge { what: self.what, limit: self.limit })
    }

    /// How many items to look for: `wanted`, or just enough to prove that there are too many.
    pub fn clamp(self, wanted: usize) -> usize {
        wanted.min(self.limit + 1)
    }
}
