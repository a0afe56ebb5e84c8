//! Numbers, linear algebra and linear programming. Nothing here knows of games.

mod approximate;
mod budget;
pub mod decimal;
mod fractions;
mod interval;
pub mod linear;
pub mod lp;
mod matrix;
pub mod parallel;
pub mod polytope;
pub mod random;
mod rational;
pub mod roots;
mod simd;
pub mod simplest;
pub mod statistics;
mod surd;

pub use approximate::Approximate;
pub use budget::{Allowance, Budget, Failure, Progress, Stop};
pub use fractions::{Fractions, ProductSum, bit_length, sign_of};
pub use interval::{Interval, Real};
pub use matrix::Matrix;
pub use rational::{Integer, Rational, over_common_denominator};
pub use simd::vectorised;
pub use surd::{Surd, nearby_fraction};
