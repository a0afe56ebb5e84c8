//! The worked steps behind the answers for positions.

mod grundy;
mod heaps;
mod partisan;
mod positions;

pub use positions::{grundy, value, winner, winning_moves};
