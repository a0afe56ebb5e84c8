//! The solvers: a folder for each kind of game and a file for each algorithm. They do no I/O.

pub mod balance;
pub mod coalition;
pub mod combinatorial;
pub mod evolution;
pub mod repeated;
pub mod sequential;
pub mod strategic;
pub mod worked;

use crate::math::Stop;

/// Why a solver has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SolveError {
    Stopped(Stop),
    /// The work needs more than `limit` of something; `what` is a plural such as "equilibria".
    TooLarge {
        what: &'static str,
        limit: usize,
    },
    /// The independent check rejected a solver's answer. That is a bug, and no answer is given.
    Unverified(&'static str),
}

impl From<Stop> for SolveError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub type Solved<T> = Result<T, SolveError>;

/// The longest list of equilibria, profiles or cycles that a solver builds.
pub const MAX_RESULTS: usize = 1_000_000;
