//! Solvers for combinatorial games.

#[cfg(test)]
mod brute_force;
mod listing;
pub mod moore;
pub mod nim;
pub mod octal;
pub mod period;
pub mod subtraction;
pub mod wythoff;
