//! Saddle: a small language for game theory, with exact and verified answers.

mod diagnostic;
mod formats;
mod math;
mod model;
mod solve;
mod syntax;
