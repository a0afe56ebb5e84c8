//! Solvers for combinatorial games.

#[cfg(test)]
mod brute_force;
pub mod hackenbush;
mod listing;
pub mod moore;
pub mod nim;
pub mod octal;
pub mod period;
pub mod search;
pub mod subtraction;
pub mod wythoff;

use super::SolveError;
use crate::math::forms::FormFailure;

impl From<FormFailure> for SolveError {
    fn from(failure: FormFailure) -> Self {
        match failure {
            FormFailure::Stopped(stop) => Self::Stopped(stop),
            FormFailure::TooLarge { what, limit } => Self::TooLarge { what, limit },
        }
    }
}
