//! Solvers for sequential games. They take every node of a graph to lie below its root.

pub mod alpha_beta;
pub mod backward_induction;
pub mod beliefs;
mod best_reply;
mod check;

pub mod equilibrium;
mod excerpt;
pub mod expectation;
mod lemke;
pub mod letters;
pub mod listing;
pub mod loops;
pub mod many_players;
mod numbers;
pub mod properties;
pub mod reduced_form;
#[cfg(test)]
pub(super) mod samples;
pub mod sequence_form;
pub mod signalling;
pub mod size;
pub mod subgame_perfect;
pub mod subgames;
pub mod unfold;
mod walk;

pub mod zero_sum;
