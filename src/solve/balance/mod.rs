//! A designer's questions about a zero-sum game: who is viable, and which numbers change that.

mod check;
pub mod confidence;
pub mod cycles;
pub mod strengths;
pub mod thresholds;
pub mod tiers;
pub mod tune;
