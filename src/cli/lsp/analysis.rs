//! Checks one open buffer as `saddle check` would, and keeps what the editor will ask about.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::positions::{range, uri_of};
use crate::cli::watch::Watch;
use crate::diagnostic::{Code, Diagnostic, Result, Source, Sources, Span};
use crate::eval::{Host, Mode, Session, Value, read_ordinary_file};
use crate::library;

const MOST_DIAGNOSTICS: usize = 200;

/// Writes nothing to disk. A file that is open in the editor is read from there.
struct Sandbox {
    files: RefCell<HashMap<PathBuf, Vec<u8>>>,
    found: RefCell<Vec<Diagnostic>>,
}

impl Host for Sandbox {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.borrow().get(&identity(path)).cloned().map_or_else(|| read_ordinary_file(path), Ok)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.files.borrow_mut().insert(identity(path), contents.into());
        Ok(())
    }

    fn show(&self, _: &Value) -> Result<()> {
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, _: &Sources) {
        self.found.borrow_mut().push(diagnostic.clone());
    }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub struct Definition {
    pub uri: String,
    pub source: Rc<Source>,
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct Analysis {
    pub diagnostics: Vec<Json>,
    /// Each use of a name in the buffer, and its definition.
    pub uses: Vec<(Range<usize>, Definition)>,
    /// What the buffer defines and imports.
    pub names: Vec<String>,
}

/// `buffers` holds the path and the text of each open file.
pub fn analyse<'a>(
    uri: &str,
    (path, text): (&Path, &str),
    buffers: impl Iterator<Item = (&'a Path, &'a str)>,
    watch: &Watch,
) -> Analysis {
    let files = RefCell::new(buffers.map(|(path, text)| (identity(path), text.into())).collect());
    let sandbox = Rc::new(Sandbox { files, found: RefCell::default() });
    let mut session = Session::new(library::builtins(), sandbox.clone(), watch.budget.clone());
    let outcome = watch.timing_entry(|| session.run_text(path, text.as_bytes(), Mode::Check));
    let sources = session.sources();
    let is_own = |span: Span| sources.holding(span).base == 0;
    let uri_at =
        |span: Span| if is_own(span) { uri.into() } else { uri_of(Path::new(&sources.holding(span).name)) };
    let range_of = |span: Span| range(&sources.holding(span).text, sources.holding(span).range(span));
    let publish = |diagnostic: &Diagnostic| {
        // A fault in another file is shown where this one leads to it.
        let places = diagnostic.span.into_iter().chain(diagnostic.related.iter().map(|label| label.span));
        let import = |span: Span| {
            outcome
                .trace
                .as_ref()?
                .imported
                .iter()
                .find(|(path, _)| sources.holding(span).name.ends_with(sources.text(*path).trim_matches('"')))
                .map(|(path, _)| *path)
        };
        let place = places.clone().find(|&span| is_own(span)).or_else(|| diagnostic.span.and_then(import));
        let elsewhere =
            diagnostic.span.filter(|&span| !is_own(span)).map(|span| (span, diagnostic.message.as_str()));
        let related = elsewhere
            .into_iter()
            .chain(diagnostic.related.iter().map(|label| (label.span, label.text.as_str())));
        let lead =
            elsewhere.map_or(String::new(), |(span, _)| format!("in {}: ", sources.holding(span).name));
        let (severity, message) = match diagnostic.code {
            Code::Stopped => (
                3,
                format!(
                    "not checked from here on, because {}; `saddle check` runs it all",
                    diagnostic.message
                ),
            ),
            code => {
                let notes = [
                    diagnostic.message.as_str(),
                    &diagnostic.remark,
                    diagnostic.help.as_deref().unwrap_or(""),
                ];
                (
                    if code.is_warning() { 2 } else { 1 },
                    lead + &Vec::from_iter(notes.into_iter().filter(|note| !note.is_empty())).join("\n"),
                )
            }
        };
        json!({
            "range": place.map_or_else(|| range("", 0..0), range_of),
            "severity": severity,
            "code": diagnostic.code.id(),
            "source": "saddle",
            "message": message,
            "relatedInformation": Vec::from_iter(related.map(|(span, text)| json!({"location": {"uri": uri_at(span), "range": range_of(span)}, "message": text}))),
        })
    };
    let references =
        outcome.trace.iter().flat_map(|trace| trace.references.iter().chain(&trace.local_references));
    let uses = references.filter_map(|reference| {
        let (span, source) = (reference.definition?, sources.holding(reference.definition?));
        Some((
            sources.holding(reference.place).range(reference.place),
            Definition { uri: uri_at(span), source: source.clone(), range: source.range(span) },
        ))
    });
    Analysis {
        diagnostics: sandbox.found.borrow().iter().take(MOST_DIAGNOSTICS).map(publish).collect(),
        uses: uses.collect(),
        names: session.definitions().into_iter().map(|(name, _)| name).collect(),
    }
}
