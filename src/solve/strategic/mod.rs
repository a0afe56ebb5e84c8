//! Solvers for games in strategic form.

pub mod bargaining;
pub mod bimatrix;
mod capacity;
mod check;
pub mod commitment;
pub mod correlated;
pub mod dominance;
pub mod expectation;
pub mod loops;
pub mod many_players;
pub mod nature;
pub mod optimal_set;
pub(super) mod programs;
pub mod pure;
#[cfg(test)]
pub(super) mod samples;
mod tally;
pub mod usage;
pub mod worked;
pub mod zero_sum;
