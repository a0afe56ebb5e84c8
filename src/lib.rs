//! Saddle: a small language for game theory, with exact and verified answers.
//!
//! Most people use the `saddle` command. From Rust there are three ways in:
//!
//! - A [`Game`] solves a two-player table of numbers.
//! - A [`Program`] runs source in the language, and gives plain [`Data`].
//! - A [`Session`] keeps its definitions between runs. It takes a [`Host`] for its files and
//!   [`Limits`] on time and memory, and gives each [`Output`] as data, text, HTML or JSON.
//!
//! ```
//! let value = saddlepoint::Program::new("let duel = [[4, 1], [1, 2]]").eval("value(duel)")?;
//! assert_eq!(value.as_number().unwrap().to_string(), "7/4");
//! # Ok::<(), saddlepoint::Error>(())
//! ```
//!
//! # Features
//!
//! Both are on by default. A program that embeds the crate needs at most `parallel`.
//!
//! - `cli` is the `saddle` command, with its terminal and editor support. It implies `parallel`.
//! - `parallel` lets solvers use every core. Without it the crate starts no thread.
#![warn(missing_docs)]
// The formatter, the playing of games and the like have no caller but the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod assist;
#[cfg(feature = "cli")]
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
#[cfg(all(feature = "web", target_family = "wasm"))]
mod web;

/// The `saddle` command. These are public only for the binary and the Python package, and may change.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator, command_line, command_line_of};
pub use facade::{
    BigRational, CancelHandle, Data, Disk, Equilibrium, Error, Game, Host, Limits, Output, Problem,
    Program, Session,
};

/// This is public only for `tests/fuzz`, and may change.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use facade::fuzzing;
