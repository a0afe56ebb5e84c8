//! Diagnostics in each output format.

mod excerpt;
mod github;
mod human;
mod junit;

use itertools::{Itertools, chain};
use serde_json::{Value as Json, json};

pub use github::github;
pub use human::{human, plain};
pub use junit::{Assertion, Suite, junit};

use super::one_line;
use crate::diagnostic::{Code, Diagnostic, Location, Sources, Span};

/// A diagnostic with its places looked up, which outlives its session.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Located {
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
    pub place: Place,
    pub labels: Vec<(Place, String)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: String,
    pub start: Location,
    /// The end is just past the last character.
    pub end: Location,
}

impl Place {
    fn of(span: Span, sources: &Sources) -> Self {
        let source = sources.holding(span);
        Self {
            file: source.name.clone(),
            start: source.locate(span.start),
            end: source.locate(span.end),
        }
    }

    fn json(&self) -> Json {
        json!({
            "file": self.file,
            "line": self.start.line,
            "column": self.start.column,
            "end_line": self.end.line,
            "end_column": self.end.column,
        })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.start.line, self.start.column)
    }
}

pub fn severity(code: Code) -> &'static str {
    if code.is_warning() { "warning" } else { "error" }
}

impl Located {
    /// A diagnostic without a place is put at the start of `file`.
    pub fn new(diagnostic: &Diagnostic, sources: &Sources, file: &str) -> Self {
        let start = Location { line: 1, column: 1 };
        let place = diagnostic.span.map_or_else(
            || Place { file: file.into(), start, end: start },
            |span| Place::of(span, sources),
        );
        let own =
            (!diagnostic.remark.is_empty()).then(|| (place.clone(), diagnostic.remark.clone()));
        let related = diagnostic
            .related
            .iter()
            .map(|label| (Place::of(label.span, sources), label.text.clone()));
        Self {
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            labels: own.into_iter().chain(related).collect(),
            place,
        }
    }

    /// Gives the message, its labels and its hint, on a line each.
    pub fn details(&self) -> String {
        let labels = self.labels.iter().map(|(place, text)| format!("{place}: {text}"));
        let help = self.help.iter().map(|help| format!("help: {help}"));
        chain!([self.message.clone()], labels, help).join("\n")
    }

    pub fn short(&self) -> String {
        one_line(&format!(
            "{}: {}[{}]: {}",
            self.place,
            severity(self.code),
            self.code.id(),
            self.message
        ))
    }

    pub fn json(&self) -> Json {
        let label = |(place, text): &(Place, String)| {
            let mut label = place.json();
            label["message"] = json!(text);
            label
        };
        let mut object = self.place.json();
        object["severity"] = json!(severity(self.code));
        object["code"] = json!(self.code.id());
        object["message"] = json!(self.message);
        object["help"] = json!(self.help);
        object["labels"] = self.labels.iter().map(label).collect();
        object
    }
}
