//! Strategic games with letters or intervals, and plain ones that are asked about with letters.

mod arguments;
mod equilibria;
pub mod explain;
pub mod figures;
pub mod layout;
mod members;
mod replies;
mod report;
mod tables;

pub use arguments::{Table, game, two_player_table};
pub use equilibria::{ess, nash, pure_nash, symmetric_nash};
pub use replies::{best_responses, payoffs, regret, responses};
pub use report::{facts, report};
pub use tables::{
    dominant, dominated, maximin, minmax, moves, optimal, pareto, plainest, reduce, restrict,
    usage, value, viable,
};
