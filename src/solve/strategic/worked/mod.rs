//! The sums that a teacher would do on the board, kept step by step. They suit small games.

pub mod envelope;
pub mod indifference;
pub mod removals;
#[cfg(test)]
mod tests;
