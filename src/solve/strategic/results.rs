//! How long a list of results may grow.

use crate::math::{Budget, require_at_most};
use crate::solve::{MAX_RESULTS, Solved};

/// A result is soon made into a value of the language, which takes about this many times its size.
const GROWTH: usize = 4;

/// Refuses a list of `length` results that take `bytes` each. `what` is their plural.
pub fn admit(what: &'static str, length: usize, bytes: usize, budget: &Budget) -> Solved<()> {
    require_at_most(length, MAX_RESULTS, what)?;
    budget.afford("the list of answers", length.saturating_mul(GROWTH * bytes))
}

/// How many results to look for: `wanted`, or just enough to show that `admit` refuses them.
pub fn sought(wanted: usize, bytes: usize, budget: &Budget) -> usize {
    let most = MAX_RESULTS.min(budget.memory_allowance() / (GROWTH * bytes));
    wanted.min(most + 1)
}
