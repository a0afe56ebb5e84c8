//! Saddle: a small language for game theory, with exact and verified answers.

mod diagnostic;
mod document;
mod eval;
mod formats;
mod math;
mod model;
mod solve;
mod syntax;
