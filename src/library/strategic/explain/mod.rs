//! The worked steps behind the answers for strategic games.

mod decisions;
mod dominance;
mod earnings;
mod equations;
mod equilibria;
mod graph;
mod loops;
mod programs;
mod wording;
mod zero_sum;

pub use decisions::decide;
pub use dominance::reduce;
pub use equilibria::{nash, regret};
pub use loops::loops;
pub use zero_sum::{METHODS, steps as value};
