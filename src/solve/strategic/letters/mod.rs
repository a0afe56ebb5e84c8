//! Strategic games with letters, or with moves on intervals.
//!
//! These solvers are the plain ones of a textbook, since such games are small. Each comparison asks
//! `Letters`, so an answer holds throughout the case in which it was found.

mod corners;
pub mod equilibria;
pub mod found;
pub mod intervals;
pub mod members;
pub mod pure;
mod saddles;
pub mod zero_sum;

use crate::math::algebra::Formula;

/// Each move has a share.
pub type Shares = Vec<Formula>;
