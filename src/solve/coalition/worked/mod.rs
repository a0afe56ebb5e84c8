//! The sums that a teacher would do on the board, kept step by step. They suit small games.

pub mod comparisons;
pub mod excesses;
pub mod marginals;
#[cfg(test)]
mod tests;
