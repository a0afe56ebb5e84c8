//! Diagnostics as plain data that outlives its session.

use std::fmt;

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Sources};
use crate::render::diagnostics::plain;

/// Why there is no answer: one [`Problem`] or several.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The errors in the order in which they were found. There is at least one.
    pub problems: Vec<Problem>,
}

/// One error or warning, as `saddle check` would report it.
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
    /// The name of the source that `place` lies in, which may be an imported file.
    pub file: Option<String>,
    /// A warning does not fail a run. Only [`Host::report`](super::Host::report) hears of it.
    pub is_warning: bool,
    /// The whole diagnostic as the command draws it, with the lines of source that it points at.
    pub rendered: String,
}

impl Problem {
    pub(super) fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let location = diagnostic.span.map(|span| sources.holding(span).locate(span.start));
        Self {
            code: diagnostic.code.id(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            place: location.map(|location| (location.line, location.column)),
            file: diagnostic.span.map(|span| sources.holding(span).name.clone()),
            is_warning: !diagnostic.is_error(),
            rendered: plain(diagnostic, sources),
        }
    }
}

impl Error {
    /// Wraps a failure that lies in no source.
    pub(super) fn of(failure: impl Into<Diagnostic>) -> Self {
        let mut diagnostic = failure.into();
        diagnostic.span = None;
        Self { problems: vec![Problem::new(&diagnostic, &Sources::default())] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |Problem { code, message, place, .. }: &Problem| match place {
            Some((line, column)) => format!("{line}:{column}: error[{code}]: {message}"),
            None => format!("error[{code}]: {message}"),
        };
        out.write_str(&self.problems.iter().map(line).join("\n"))
    }
}

impl std::error::Error for Error {}
