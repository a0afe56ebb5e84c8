//! The worked steps behind the answers for positions.

mod grundy;
mod heaps;
mod partisan;
mod positions;

pub use positions::{grundy, remoteness, value, winner, winning_moves};
