//! What the crate offers to Rust programs. Everything else is private, so that it can change.

#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod game;
mod program;

use std::fmt;

pub use game::{Equilibrium, Game};
pub use num_rational::BigRational;
pub use program::{Data, Program};

use crate::diagnostic::Diagnostic;
use crate::render::diagnostics::Located;

/// Why there is no answer: one [`Problem`] or several.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// In the order in which they were found. There is at least one.
    pub problems: Vec<Problem>,
}

/// One error, as `saddle check` would report it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The stable code, such as `E201`.
    pub code: &'static str,
    /// What is wrong. The wording may change between releases.
    pub message: String,
    /// What to try, where something helps.
    pub help: Option<String>,
    /// The line and the column in the source, from 1 and in characters, where it has a place.
    pub place: Option<(usize, usize)>,
}

impl From<Located> for Problem {
    fn from(located: Located) -> Self {
        let place = Some((located.place.start.line, located.place.start.column));
        Self { code: located.code.id(), message: located.message, help: located.help, place }
    }
}

impl Error {
    fn of(diagnostic: impl Into<Diagnostic>) -> Self {
        let diagnostic = diagnostic.into();
        let (message, help) = (diagnostic.message.clone(), diagnostic.help.clone());
        Self { problems: vec![Problem { code: diagnostic.code.id(), message, help, place: None }] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |problem: &Problem| {
            let place = problem.place.map_or(String::new(), |(line, column)| format!("{line}:{column}: "));
            format!("{place}error[{}]: {}", problem.code, problem.message)
        };
        out.write_str(&Vec::from_iter(self.problems.iter().map(line)).join("\n"))
    }
}

impl std::error::Error for Error {}
