//! Saddle: a small language for game theory, with exact and verified answers.

mod cli;
mod diagnostic;
mod document;
mod eval;
mod formats;
mod library;
mod math;
mod model;
mod render;
mod solve;
mod syntax;

/// The `saddle` command. It is public only so that the binary can call it.
#[doc(hidden)]
pub use cli::command_line;
