//! Checks one open buffer as `saddle check` would, and keeps what the editor will ask about.

use std::cell::RefCell;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use itertools::Itertools;
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString};

use super::buffers::Buffer;
use super::positions::{range, uri_of};
use crate::cli::Context;
use crate::cli::overlay::{Overlay, Stamps};
use crate::diagnostic::{Code, Diagnostic, Source, Sources, Span};
use crate::eval::{Listener, Mode, Trace};

const MOST_DIAGNOSTICS: usize = 200;

impl Listener for RefCell<Vec<Diagnostic>> {
    fn report(&self, diagnostic: &Diagnostic, _: &Sources) {
        self.borrow_mut().push(diagnostic.clone());
    }
}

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

    /// The buffer is the first text of its session.
    fn is_in_buffer(&self) -> bool {
        self.source.base == 0
    }

    fn lines(&self) -> lsp_types::Range {
        range(&self.source.text, self.range.clone())
    }

    /// The buffer keeps the URI by which the editor knows it.
    pub fn location(&self, buffer: &Buffer) -> Option<Location> {
        let own = buffer.uri.parse().ok().filter(|_| self.is_in_buffer());
        Some(Location::new(own.or_else(|| uri_of(Path::new(&self.source.name)))?, self.lines()))
    }
}

#[derive(Default)]
pub struct Analysis {
    /// Each use of a name in the buffer, and its definition.
    pub uses: Vec<(Range<usize>, Place)>,
    /// What the buffer defines and imports.
    pub names: Vec<String>,
    /// The files that the check imported or loaded, or tried to.
    pub stamps: Stamps,
}

/// `open` holds the editor's text of each open file.
pub fn analyse(
    buffer: &Buffer,
    open: Overlay,
    context: &Context,
) -> (Analysis, Vec<lsp_types::Diagnostic>) {
    let found = Rc::new(RefCell::new(Vec::<Diagnostic>::new()));
    let open = Rc::new(open);
    context.session(open.clone(), found.clone()).interpret(|interpreter| {
        let check = || interpreter.run_text(&buffer.path, buffer.text.as_bytes(), Mode::Check);
        let trace = context.supervisor.timing_entry(check).trace;
        let sources = interpreter.sources();
        let references =
            trace.iter().flat_map(|trace| trace.references.iter().chain(&trace.local_references));
        let uses = references.filter_map(|reference| {
            Some((
                Place::of(reference.place, sources).range,
                Place::of(reference.definition?, sources),
            ))
        });
        let names = interpreter.definitions().into_iter().map(|(name, _)| name).collect();
        let found = found.take().into_iter().take(MOST_DIAGNOSTICS);
        let diagnostics =
            found.map(|diagnostic| published(&diagnostic, buffer, trace.as_ref(), sources));
        (
            Analysis { uses: uses.collect(), names, stamps: open.stamps.take() },
            diagnostics.collect(),
        )
    })
}

fn published(
    diagnostic: &Diagnostic,
    buffer: &Buffer,
    trace: Option<&Trace>,
    sources: &Sources,
) -> lsp_types::Diagnostic {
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
    let related = related.filter_map(|(span, text)| {
        Some(DiagnosticRelatedInformation {
            location: place(span).location(buffer)?,
            message: text.clone(),
        })
    });
    let (severity, message) = if diagnostic.code == Code::Stopped {
        let why = &diagnostic.message;
        let message = format!("checked only up to here ({why}); `saddle check` runs it all");
        (DiagnosticSeverity::INFORMATION, message)
    } else {
        let lead = file.map_or(String::new(), |file| format!("in {file}: "));
        let notes = [&diagnostic.message, &diagnostic.remark].into_iter().chain(&diagnostic.help);
        let severity = if diagnostic.is_error() {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        };
        (severity, lead + &notes.filter(|note| !note.is_empty()).join("\n"))
    };
    lsp_types::Diagnostic {
        range: shown_at.map(|span| place(span).lines()).unwrap_or_default(),
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code.id().into())),
        source: Some("saddle".into()),
        message,
        related_information: Some(related.collect()),
        ..Default::default()
    }
}
