//! The worked steps behind the answers for strategic games.

mod decisions;
mod dominance;
mod earnings;
mod equations;
mod equilibria;
mod fictitious_play;
mod graph;
mod loops;
mod programs;
mod pure;
mod simplex;
mod symmetric;
mod wording;
mod zero_sum;

pub use decisions::decide;
pub use dominance::reduce;
pub use equilibria::{nash, regret};
pub use loops::loops;
pub use pure::{maximin, pure_nash};
pub use symmetric::symmetric_nash;
pub use zero_sum::{METHODS, steps as value};
