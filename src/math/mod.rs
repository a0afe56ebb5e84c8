//! Numbers, linear algebra and linear programming. Nothing here knows of games.

pub mod algebra;
mod approximate;
mod budget;
mod cone;
pub mod continued_fraction;
pub mod decimal;
pub mod floats;
mod fractions;
pub mod graph;
mod interval;
mod limit;
pub mod linear;
pub mod lp;
mod matrix;
pub mod modular;
pub mod parallel;
pub mod polytope;
mod radical;
pub mod random;
mod rational;
mod real_number;
pub mod roots;
mod simd;
pub mod simplest;
pub mod statistics;
mod surd;

pub use approximate::Approximate;
pub use budget::{Allowance, Budget, DEFAULT_MEMORY, Failure, Progress, Stop};
pub use fractions::{
    Fractions, ProductSum, bit_length, over_common_denominator, sign_of, without_common_factor,
};
pub use interval::{Interval, Real};
pub use limit::require_at_most;
pub use matrix::Matrix;
pub use rational::{Integer, Rational};
pub use real_number::RealNumber;
pub use simd::vectorised;
pub use surd::Surd;
