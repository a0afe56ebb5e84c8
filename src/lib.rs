//! Saddle: a small language for game theory, with exact and verified answers.
//!
//! Most people use the `saddle` command. From Rust, a [`Program`] runs source in the language and gives
//! plain [`Data`], and a [`Game`] solves a two-player table of numbers.
//!
//! ```
//! let value = saddlepoint::Program::new("let duel = [[4, 1], [1, 2]]").eval("value(duel)")?;
//! assert_eq!(value.as_number().unwrap().to_string(), "7/4");
//! # Ok::<(), saddlepoint::Error>(())
//! ```
#![warn(missing_docs)]

mod cli;
mod diagnostic;
mod document;
mod eval;
mod facade;
mod formats;
mod library;
mod math;
mod model;
mod render;
mod solve;
mod syntax;

/// The `saddle` command. These are public only for the binary, and may change.
#[doc(hidden)]
pub use cli::{Allocator, command_line};
pub use facade::{BigRational, Data, Equilibrium, Error, Game, Problem, Program};

/// For `tests/fuzz` alone, and may change.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use facade::fuzzing;
