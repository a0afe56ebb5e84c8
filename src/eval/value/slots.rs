//! Moves values between slots at the speed of the machine's inner loop.
//!
//! A value is written as a tag and a word. Copying all its bytes at once soon afterwards stalls the
//! processor, which halves the speed of a rule. So these functions go field by field, and keep the
//! value in hand out of memory: no call writes it, and no unwinding drops it.

use std::hint::cold_path;
use std::mem::{ManuallyDrop, forget, replace, take};

use super::Value;

impl Value {
    /// Whether it owns nothing, so that it needs no dropping.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        if self.as_i64().is_some() {
            return true;
        }
        // Without this hint the test above joins the slower one below.
        cold_path();
        match self {
            Self::Number(number) => number.as_words().is_some(),
            _ => matches!(
                self,
                Self::Unset | Self::Nothing | Self::Truth(_) | Self::SmallSet(_) | Self::Cells(_)
            ),
        }
    }

    #[inline(always)]
    pub fn as_i64_mut(&mut self) -> Option<&mut i64> {
        if let Self::Number(number) = self { number.as_i64_mut() } else { None }
    }

    /// Clones it.
    #[inline(always)]
    pub fn copied(&self) -> Self {
        match self {
            _ if let Some(word) = self.as_i64() => word.into(),
            Self::List(list) => Self::List(list.clone()),
            Self::Cells(bits) => Self::Cells(*bits),
            Self::SmallSet(bits) => Self::SmallSet(*bits),
            Self::Text(text) => Self::Text(text.clone()),
            _ => self.cloned_aside().0,
        }
    }

    /// The spare word keeps the compiler from letting this call write the value in hand.
    #[inline(never)]
    fn cloned_aside(&self) -> (Self, usize) {
        (self.clone(), 0)
    }

    /// Takes it, and leaves something that needs no dropping.
    #[inline(always)]
    pub fn moved(&mut self) -> Self {
        match *self {
            _ if let Some(word) = self.as_i64() => word.into(),
            Self::Cells(bits) => Self::Cells(bits),
            Self::SmallSet(bits) => Self::SmallSet(bits),
            _ => take(self),
        }
    }

    /// Takes what a function has just returned.
    #[inline(always)]
    pub fn returned(result: Option<Self>) -> Option<Self> {
        let Some(word) = result.as_ref()?.as_i64() else { return result };
        forget(result);
        Some(word.into())
    }

    /// Assigns to the slot that `find` gives.
    #[inline(always)]
    pub fn put_in<'a>(self, find: impl FnOnce() -> &'a mut Self) {
        let value = ManuallyDrop::new(self);
        let slot = find();
        slot.clear();
        forget(replace(slot, ManuallyDrop::into_inner(value)));
    }

    #[inline(always)]
    pub fn push_onto(self, values: &mut Vec<Self>) {
        let value = ManuallyDrop::new(self);
        values.reserve(1);
        if values.len() < values.capacity() {
            values.push(ManuallyDrop::into_inner(value));
        }
    }

    /// Lets go of what it owns, if anything.
    #[inline(always)]
    pub fn clear(&mut self) {
        if !self.is_inline() {
            self.release();
        }
    }

    #[inline(never)]
    fn release(&mut self) {
        *self = Self::Unset;
    }

    #[inline(never)]
    pub fn become_word(&mut self, word: i64) {
        self.clear();
        forget(replace(self, word.into()));
    }

    /// Drops the values from `length` on.
    #[inline(always)]
    pub fn truncate(values: &mut Vec<Self>, length: usize) {
        while values.len() > length
            && let Some(last) = values.last_mut()
        {
            last.clear();
            forget(values.pop());
        }
    }
}
