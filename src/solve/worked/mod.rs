//! The sums that a teacher would do on the board, kept step by step. They suit small games, and
//! take from a solver's answer only what a teacher would guess, such as which moves are used.

pub mod columns;
pub mod comparisons;
pub mod complaints;
pub mod criteria;
pub mod envelope;
pub mod indifference;
pub mod marginals;
pub mod removals;
pub mod roll_back;
#[cfg(test)]
mod tests;
