//! The sums that a teacher would do on the board, kept step by step. They suit small games.

pub mod envelope;
pub mod fictitious_play;
pub mod indifference;
pub mod removals;
pub mod simplex;
#[cfg(test)]
mod tests;
