//! How sequential games and their answers are printed. Nothing here solves anything.

mod plans;
mod strategies;
mod tree;

pub use plans::{mix_in_brief, profile_in_brief};
pub use strategies::{
    MOST_EQUILIBRIA, behaviour, behaviours, equilibrium, equilibrium_table, gains, not_reached,
    outcomes, payoffs_in_words,
};
pub use tree::{MOST_HISTORIES, game, tree};
