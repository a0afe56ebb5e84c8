//! What a run of a buffer tells an editor. The buffer is the first text of its session.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Source, Sources, Span};
use crate::eval::{Interpreter, Trace};

pub const MOST_DIAGNOSTICS: usize = 200;

/// A place in the buffer, or in a file that the buffer imports.
pub struct Place {
    pub source: Rc<Source>,
    pub range: Range<usize>,
}

impl Place {
    fn of(span: Span, sources: &Sources) -> Self {
        let source = sources.holding(span).clone();
        Self { range: source.range(span), source }
    }

    pub fn is_in_buffer(&self) -> bool {
        self.source.base == 0
    }
}

#[derive(Default)]
pub struct Analysis {
    /// Each use of a name in the buffer, and its definition.
    pub uses: Vec<(Range<usize>, Place)>,
    /// What the buffer defines and imports.
    pub names: Vec<String>,
}

impl Analysis {
    pub fn new(trace: Option<&Trace>, interpreter: &Interpreter) -> Self {
        let place = |span| Place::of(span, interpreter.sources());
        let references =
            trace.iter().flat_map(|trace| trace.references.iter().chain(&trace.local_references));
        let uses = references.filter_map(|reference| {
            Some((place(reference.place).range, place(reference.definition?)))
        });
        let names = interpreter.definitions().into_iter().map(|(name, _)| name);
        Self { uses: uses.collect(), names: names.collect() }
    }
}

/// A diagnostic as it is marked in the buffer.
pub struct Finding {
    pub place: Option<Place>,
    pub message: String,
    pub related: Vec<(Place, String)>,
}

impl Finding {
    pub fn new(diagnostic: &Diagnostic, trace: Option<&Trace>, sources: &Sources) -> Self {
        let place = |span| Place::of(span, sources);
        let elsewhere = diagnostic.span.filter(|&span| !place(span).is_in_buffer());
        let file = elsewhere.map(|span| &sources.holding(span).name);
        // A fault in another file is shown where the buffer leads to it, or else at the import.
        let import = || {
            let mut paths = trace?.imported.iter().map(|(path, _)| *path);
            paths.find(|&path| {
                file.is_some_and(|file| file.ends_with(sources.text(path).trim_matches('"')))
            })
        };
        let labels = diagnostic.related.iter().map(|label| (label.span, &label.text));
        let mut spans = diagnostic.span.into_iter().chain(labels.clone().map(|(span, _)| span));
        let shown_at = spans.find(|&span| place(span).is_in_buffer()).or_else(import);
        let related = elsewhere.map(|span| (span, &diagnostic.message)).into_iter().chain(labels);
        let lead = file.map_or(String::new(), |file| format!("in {file}: "));
        let notes = [&diagnostic.message, &diagnostic.remark].into_iter().chain(&diagnostic.help);
        Self {
            place: shown_at.map(place),
            message: lead + &notes.filter(|note| !note.is_empty()).join("\n"),
            related: related.map(|(span, text)| (place(span), text.clone())).collect(),
        }
    }
}
