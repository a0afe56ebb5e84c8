//! Exact algebra with letters that stand for real numbers.
//!
//! `Letters` knows the conditions on the letters, and answers questions about signs. Where the answer
//! differs from one value to another, the work is run again for each case.

mod attempts;
mod clauses;
mod condition;
mod conjugates;
mod covering;
mod curves;
mod dictionary;
mod division;
mod equality;
mod factors;
mod floats;
mod formula;
mod guess;
mod identities;
mod ledger;
mod letters;
mod line;
pub mod linear;
mod minors;
mod order;
mod parts;
mod point;
mod polynomial;
mod products;
pub mod program;
mod regions;
mod relations;
mod sign_table;
mod substitution;
mod systems;
#[cfg(test)]
mod tests;
mod workshop;
mod writing;

pub use condition::{Condition, Signs};
pub use formula::Formula;
pub use letters::{Case, Letters};
pub use line::{Piece, Supremum};
pub use point::Point;
pub use polynomial::Letter;
pub use regions::Region;
pub use systems::{Family, Solutions};
pub use writing::Notation;

use super::{Failure, Stop};

/// Why a question about letters has no answer. Each text is only ever printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Failed(Failure),
    /// This question is beyond the methods, or beyond the work that is allowed.
    Undecided(String),
    /// The answer is no quotient of polynomials. It solves the equation, in which `side` is 0.
    Irrational {
        equation: String,
        side: Formula,
    },
}

pub type Decided<T> = Result<T, Fault>;

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::Failed(stop.into())
    }
}
