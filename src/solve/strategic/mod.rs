//! Solvers for games in strategic form.

pub mod bargaining;
pub mod commitment;
pub mod correlated;
pub mod dominance;
mod programs;
pub mod usage;
pub mod zero_sum;
