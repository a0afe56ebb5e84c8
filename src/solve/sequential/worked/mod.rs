//! The sums that a teacher would do on the board, kept step by step. They suit small games.

pub mod roll_back;
#[cfg(test)]
mod tests;
