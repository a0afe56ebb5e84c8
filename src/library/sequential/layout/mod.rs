//! How sequential games and their answers are printed. Nothing here solves anything.

mod strategies;
mod tree;

pub use strategies::{
    MOST_EQUILIBRIA, behaviour, behaviours, equilibrium, equilibrium_table, gains, not_reached,
    outcomes,
};
pub use tree::game;
