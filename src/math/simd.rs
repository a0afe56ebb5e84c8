//! Chooses vector instructions at run time.
//!
//! Fused multiply-add is left out on purpose: it rounds differently, and a simplex that rounds
//! differently on another processor can end at another of several equally good answers.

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
