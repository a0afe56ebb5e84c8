//! The worked steps for sequential games.

mod deviation;
mod solutions;
mod table;

pub use deviation::regret;
pub use solutions::{nash, opening, subgame_perfect, value};
