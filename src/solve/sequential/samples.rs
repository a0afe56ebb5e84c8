//! Games for the tests, and brute force to hold the solvers against.

mod brute_force;
mod builder;
mod known;
mod random;

pub use brute_force::*;
pub use builder::{Branch, Builder};
pub use known::*;
pub use random::*;
