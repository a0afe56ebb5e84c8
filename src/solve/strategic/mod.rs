//! Solvers for games in strategic form.

pub mod bargaining;
pub mod bimatrix;
mod check;
pub mod commitment;
pub mod correlated;
pub mod dominance;
pub mod equilibrium;
pub mod expectation;
pub mod feasible;
pub mod letters;
pub mod loops;
pub mod many_players;
pub mod nash;
pub mod nature;
pub mod optimal_set;
pub mod pareto;
pub mod perfect;
pub(super) mod programs;
pub mod pure;
mod results;
#[cfg(test)]
pub(super) mod samples;
pub mod survey;
pub mod swaps;
mod tally;
pub mod usage;
pub mod worked;
pub mod zero_sum;
