//! Refuses work that is too large before it starts.

use super::Failure;

/// `what` is the plural of what `count` counts, as in `Failure::TooLarge`.
#[inline]
pub fn require_at_most(count: usize, limit: usize, what: &'static str) -> Result<(), Failure> {
    if count <= limit { Ok(()) } else { Err(Failure::TooLarge { what, limit }) }
}
