//! Solvers for sequential games. They take every node of a graph to lie below its root.

pub mod expectation;
mod numbers;
pub mod properties;
#[cfg(test)]
mod samples;
pub mod sequence_form;
pub mod size;
pub mod subgames;
pub mod unfold;
mod walk;
pub mod zero_sum;
