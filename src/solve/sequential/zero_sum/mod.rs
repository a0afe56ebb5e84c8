//! Games of two players and constant sum, with perfect recall. The caller checks those, so only the
//! first player's payoffs count.
//!
//! Both solvers take the blocks from the endings up, and put the value of each in place of its
//! subgame.

mod estimate;
mod exact;
mod levels;
mod shape;
mod sound;
#[cfg(test)]
mod tests;

pub use estimate::{EpsilonEquilibrium, approximate};
pub use exact::{Optimum, solve};
pub use sound::sound;
