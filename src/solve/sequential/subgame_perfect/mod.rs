//! Subgame-perfect equilibria of general-sum games, block by block from the endings up.
//! Recall must be perfect.

mod assembly;
mod continuations;
mod incentives;
mod mixed;
mod payoff_set;
mod pure;
mod search;
mod splitting;
mod stage;
mod table;
#[cfg(test)]
mod tests;

pub use mixed::mixed;
pub use pure::pure;
