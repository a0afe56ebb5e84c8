//! Chooses vector instructions at run time.
//!
//! Fused multiply-add is left out on purpose: it rounds differently, and a simplex that rounds
//! differently on another processor can end at another of several equally good answers.

use std::ops::{Deref, DerefMut};

/// Runs `work` compiled for AVX2 where the processor has it. Only inlined code benefits, so mark
/// the closure and the loops that it calls `#[inline(always)]`.
#[inline]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just reported that it supports AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Floats that start on a cache line, so that no vector of them straddles two.
#[derive(Default)]
pub struct Aligned {
    buffer: Vec<f64>,
    start: usize,
}

impl Aligned {
    pub fn filled(value: f64, count: usize) -> Self {
        const PER_LINE: usize = 8;
        let mut buffer = vec![value; count + PER_LINE];
        let start = PER_LINE - buffer.as_ptr().addr() / size_of::<f64>() % PER_LINE;
        buffer.truncate(start + count);
        Self { buffer, start }
    }
}

impl Deref for Aligned {
    type Target = [f64];
    #[inline]
    fn deref(&self) -> &[f64] {
        &self.buffer[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.buffer[self.start..]
    }
}
