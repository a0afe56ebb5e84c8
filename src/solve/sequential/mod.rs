//! Solvers for sequential games. They take every node of a graph to lie below its root.

mod best_reply;

pub mod equilibrium;
pub mod expectation;
mod lemke;
mod numbers;
pub mod properties;
pub mod reduced_form;
#[cfg(test)]
pub(super) mod samples;
pub mod sequence_form;
pub mod size;
pub mod subgame_perfect;
pub mod subgames;
pub mod unfold;
mod walk;
pub mod worked;
pub mod zero_sum;
