//! Tells the listener when large values have been built.
//!
//! A polling budget looks at the clock and the memory only once in many steps, yet one step can
//! build a list of millions. So the steps that can do that add up roughly what they have built.

use super::Machine;
use crate::diagnostic::Result;
use crate::eval::value::Value;

/// Building this much takes far longer than a look at the limits.
const BYTES_PER_NOTICE: usize = 1 << 20;

/// Estimates the memory that the value alone holds.
#[inline(always)]
pub(super) fn bytes_of(value: &Value) -> usize {
    match value {
        Value::Number(number) if number.as_words().is_none() => number.bits() / 8,
        _ => value.unshared_bytes(),
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn note_built(&mut self, bytes: usize) -> Result<()> {
        self.bytes_built = self.bytes_built.saturating_add(bytes);
        if self.bytes_built >= BYTES_PER_NOTICE {
            self.bytes_built = 0;
            self.listener.allocated();
            self.budget.check()?;
        }
        Ok(())
    }
}
