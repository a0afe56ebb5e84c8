//! What the kinds of game have in common. Nothing here imports a kind.

pub mod answers;
pub mod arguments;
pub mod claims;
pub mod files;
pub mod letters;
pub mod lines;
pub mod menu;
pub mod pictures;
pub mod play;
pub mod refinements;
pub mod request;
pub mod rows;
pub mod series;
pub mod source;
pub mod steps;
pub mod wording;
