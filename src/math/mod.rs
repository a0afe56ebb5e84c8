//! Numbers, linear algebra and linear programming. Nothing here knows of games.

mod budget;
pub mod decimal;
mod matrix;
mod rational;

pub use budget::{Budget, Progress, Stop};
pub use matrix::Matrix;
pub use rational::{Integer, Rational, over_common_denominator};
