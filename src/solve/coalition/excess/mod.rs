//! What the core and the nucleolus share. A coalition's *excess* at an allocation is its worth less
//! its members' shares: what it would gain by leaving.

#[cfg(test)]
pub mod samples;
mod scan;
mod span;
mod stages;
mod sums;

pub use scan::Scanner;
pub use span::{Direction, Membership, Span, cancel, rate};
pub use stages::{Among, Stage, Stages, optimum, terms};
pub use sums::{Excesses, SubsetSums};
