//! The built-ins that belong to no kind of game.

pub mod collections;
pub mod combinatorics;
pub mod files;
pub mod numbers;
mod tables;
pub mod texts;
