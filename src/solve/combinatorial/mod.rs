//! Solvers for combinatorial games.

#[cfg(test)]
mod brute_force;
pub mod columns;
pub mod forms;
pub mod hackenbush;
mod listing;
pub mod moore;
pub mod nim;
pub mod octal;
pub mod period;
pub mod search;
pub mod subtraction;

pub mod wythoff;
