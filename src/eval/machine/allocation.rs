//! Tells the listener when large values have been built.
//!
//! A polling budget looks at the clock and the memory only once in many steps, yet one step can
//! build a list of millions. So the steps that can do that add up roughly what they have built.

use std::rc::Rc;

use super::Machine;
use crate::diagnostic::Result;
use crate::eval::value::Value;

/// Building this much takes far longer than a look at the limits.
const BYTES_PER_NOTICE: usize = 1 << 20;

impl Machine {
    /// Passes on the result of a step that may have built a large value.
    #[inline]
    pub(super) fn built(&mut self, value: Value) -> Result<Value> {
        let bytes = match &value {
            Value::Number(number) if number.as_words().is_none() => number.bits() / 8,
            Value::Text(text) if Rc::strong_count(text) == 1 => text.len(),
            Value::List(list) | Value::Set(list) if Rc::strong_count(list) == 1 => {
                value.summary().bytes()
            }
            Value::Map(map) if Rc::strong_count(map) == 1 => value.summary().bytes(),
            _ => return Ok(value),
        };
        self.bytes_built = self.bytes_built.saturating_add(bytes);
        if self.bytes_built >= BYTES_PER_NOTICE {
            self.bytes_built = 0;
            self.listener.allocated();
            self.budget.check()?;
        }
        Ok(value)
    }
}
