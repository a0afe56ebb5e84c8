//! The sums that a teacher would do on the board, kept step by step. They suit small games.

pub mod columns;
#[cfg(test)]
mod tests;
