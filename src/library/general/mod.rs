//! The built-ins that belong to no kind of game.

pub mod chance;
pub mod collections;
pub mod combinatorics;
mod dice;
mod documents;
pub mod files;
pub mod numbers;
pub mod reshaping;
mod tables;
pub mod texts;
pub mod whole_numbers;
