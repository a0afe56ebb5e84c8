//! Bounds a search whose length cannot be foreseen. It counts steps, not time, so every run ends alike.

use crate::math::{Budget, Failure};
use crate::solve::Solved;

/// A step is a few machine operations, so this is in the order of half a minute.
const MAX_STEPS: u64 = 4_000_000_000;
const STEPS_PER_REPORT: u64 = 1 << 22;

/// What one operation on short rationals counts for.
pub const RATIONAL_STEPS: usize = 8;

pub struct Effort<'a> {
    pub budget: &'a Budget,
    steps: u64,
}

impl<'a> Effort<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, steps: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Solved<()> {
        let reports = self.steps / STEPS_PER_REPORT;
        self.steps += steps as u64;
        if self.steps > MAX_STEPS {
            return Err(Failure::TooLarge { what: "steps of search", limit: MAX_STEPS as usize });
        }
        if self.steps / STEPS_PER_REPORT > reports {
            self.budget.report("steps of search", self.steps, None)?;
        }
        Ok(self.budget.check()?)
    }
}
