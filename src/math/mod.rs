//! Numbers, linear algebra and linear programming. Nothing here knows of games.

mod budget;
pub mod decimal;
pub mod forms;
mod fractions;
pub mod linear;
pub mod lp;
mod matrix;
pub mod polytope;
pub mod random;
mod rational;
mod simd;
pub mod simplest;

pub use budget::{Budget, Progress, Stop};
pub use fractions::{Fractions, ProductSum, bit_length, sign_of};
pub use matrix::Matrix;
pub use rational::{Integer, Rational, over_common_denominator};
pub use simd::vectorised;
