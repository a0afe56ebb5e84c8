//! The figure of a sequential game.

mod plot;
mod signals;
mod tree;

pub use plot::{draw, draw_policy};
pub use tree::Tree;
