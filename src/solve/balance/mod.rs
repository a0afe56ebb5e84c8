//! A designer's questions about a zero-sum game: who is viable, and which numbers change that.

pub mod cycles;
pub mod thresholds;
pub mod tiers;
pub mod tune;
