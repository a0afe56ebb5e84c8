//! The solvers: a folder for each kind of game and a file for each algorithm. They do no I/O.

pub mod balance;
mod checked;
pub mod coalition;
pub mod combinatorial;
pub mod evolution;
pub mod repeated;
pub mod sequential;
pub mod strategic;

pub use checked::{Checked, Claim};

pub type Solved<T> = Result<T, Failure>;

/// Each part of a report may take this many steps, which is a few seconds of work.
pub const REPORT_STEPS: u64 = 1_000_000_000;
/// The longest list of equilibria, profiles or cycles that a solver builds.
pub const MAX_RESULTS: usize = 1_000_000;
use crate::math::Failure;
