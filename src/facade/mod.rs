//! What the crate offers to Rust programs. Everything else is private, so that it can change.

mod disk;
mod error;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod game;
mod host;
mod limits;
mod output;
mod program;
mod session;
mod stack;

pub use disk::Disk;
pub use error::{Error, Problem};
pub use game::{Equilibrium, Game};
pub use host::Host;
pub use limits::{CancelHandle, Limits};
pub use num_rational::BigRational;
pub use output::{Data, Output};
pub use program::Program;
pub use session::Session;
#[cfg(all(feature = "web", target_family = "wasm"))]
pub(crate) use stack::with_stack;
#[cfg(feature = "cli")]
pub(crate) use {host::without_dots, limits::return_freed_memory};
