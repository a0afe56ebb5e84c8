//! Checks one open buffer as `saddle check` would, and keeps what the editor will ask about.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString};

use super::buffers::Buffer;
use super::positions::{range, uri_of};
use crate::assist::analysis::{Analysis, Finding, MOST_DIAGNOSTICS, Place};
use crate::cli::Context;
use crate::cli::overlay::Overlay;
use crate::diagnostic::{Code, Diagnostic, Sources};
use crate::eval::{Listener, Mode};

impl Listener for RefCell<Vec<Diagnostic>> {
    fn report(&self, diagnostic: &Diagnostic, _: &Sources) {
        self.borrow_mut().push(diagnostic.clone());
    }
}

fn lines(place: &Place) -> lsp_types::Range {
    range(&place.source.text, place.range.clone())
}

/// The buffer keeps the URI by which the editor knows it.
pub fn location(place: &Place, buffer: &Buffer) -> Option<Location> {
    let own = buffer.uri.parse().ok().filter(|_| place.is_in_buffer());
    Some(Location::new(own.or_else(|| uri_of(Path::new(&place.source.name)))?, lines(place)))
}

/// `open` holds the editor's text of each open file.
pub fn analyse(
    buffer: &Buffer,
    open: Rc<Overlay>,
    context: &Context,
) -> (Analysis, Vec<lsp_types::Diagnostic>) {
    let found = Rc::new(RefCell::new(Vec::<Diagnostic>::new()));
    context.session(open, found.clone()).interpret(|interpreter| {
        let check = || interpreter.run_text(&buffer.path, buffer.text.as_bytes(), Mode::Check);
        let trace = context.supervisor.timing_entry(check).trace;
        let diagnostics = found.take().into_iter().take(MOST_DIAGNOSTICS).map(|diagnostic| {
            let finding = Finding::new(&diagnostic, trace.as_ref(), interpreter.sources());
            published(&diagnostic, finding, buffer)
        });
        (Analysis::new(trace.as_ref(), interpreter), diagnostics.collect())
    })
}

fn published(diagnostic: &Diagnostic, finding: Finding, buffer: &Buffer) -> lsp_types::Diagnostic {
    let related = finding.related.into_iter().filter_map(|(place, message)| {
        Some(DiagnosticRelatedInformation { location: location(&place, buffer)?, message })
    });
    let (severity, message) = if diagnostic.code == Code::Stopped {
        let why = &diagnostic.message;
        let message = format!("checked only up to here ({why}); `saddle check` runs it all");
        (DiagnosticSeverity::INFORMATION, message)
    } else if diagnostic.is_error() {
        (DiagnosticSeverity::ERROR, finding.message)
    } else {
        (DiagnosticSeverity::WARNING, finding.message)
    };
    lsp_types::Diagnostic {
        range: finding.place.as_ref().map(lines).unwrap_or_default(),
        severity: Some(severity),
        code: Some(NumberOrString::String(diagnostic.code.id().into())),
        source: Some("saddle".into()),
        message,
        related_information: Some(related.collect()),
        ..Default::default()
    }
}
