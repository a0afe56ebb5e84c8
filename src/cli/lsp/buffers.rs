//! The editor's open files, and which of them must be checked again.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use lsp_types::Diagnostic;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use serde_json::json;

use super::analysis::analyse;
use super::positions::path_of;
use super::transport::send;
use crate::assist::analysis::Analysis;
use crate::cli::Context;
use crate::cli::overlay::{Overlay, Stamps, has_changed};
use crate::facade::{Disk, Host};
use crate::formats::text::with_line_feeds;

pub struct Buffer {
    /// The URI is kept as the editor wrote it, because some editors compare it as text.
    pub uri: String,
    pub path: PathBuf,
    /// The text as the editor sent it, with its own line breaks and any byte-order mark.
    pub original: String,
    /// Every line break is a line feed, which leaves every line and column as it was.
    pub text: String,
    version: Option<i64>,
    pub analysis: Analysis,
    /// The files that the last check imported or loaded, or tried to.
    stamps: Stamps,
}

#[derive(Default)]
pub struct Buffers {
    open: BTreeMap<String, Buffer>,
    /// The buffers to check, the one being edited first.
    stale: VecDeque<String>,
}

impl Buffers {
    pub fn get(&self, uri: &str) -> Option<&Buffer> {
        self.open.get(uri)
    }

    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    pub fn edit(&mut self, uri: &str, text: &str, version: Option<i64>) {
        let (analysis, stamps) =
            self.take(uri).map(|old| (old.analysis, old.stamps)).unwrap_or_default();
        let buffer = Buffer {
            uri: uri.into(),
            path: path_of(uri),
            original: text.into(),
            text: with_line_feeds(text.trim_start_matches('\u{FEFF}').into()),
            version,
            analysis,
            stamps,
        };
        self.open.insert(uri.into(), buffer);
        self.stale.push_front(uri.into());
    }

    pub fn close(&mut self, uri: &str) {
        self.take(uri);
        publish(uri, None, &[]);
    }

    /// Removes a buffer, which leaves stale those that read its file.
    fn take(&mut self, uri: &str) -> Option<Buffer> {
        let buffer = self.open.remove(uri);
        self.stale.retain(|stale| stale != uri);
        let file = Disk.identity(&path_of(uri));
        self.mark_stale(|stamps| stamps.keys().any(|read| Disk.identity(read) == file));
        buffer
    }

    fn mark_stale(&mut self, is_stale: impl Fn(&Stamps) -> bool) {
        for (uri, buffer) in &self.open {
            if !self.stale.contains(uri) && is_stale(&buffer.stamps) {
                self.stale.push_back(uri.clone());
            }
        }
    }

    /// Checks one stale buffer, if there is any.
    pub fn refresh_next(&mut self, context: &Context) {
        self.mark_stale(has_changed);
        if let Some(uri) = self.stale.front().cloned() {
            self.refresh(&uri, context);
        }
    }

    /// Checks this buffer, if it is stale.
    pub fn refresh(&mut self, uri: &str, context: &Context) {
        self.mark_stale(has_changed);
        let Some(place) = self.stale.iter().position(|stale| stale == uri) else { return };
        self.stale.remove(place);
        let overlay = Rc::new(Overlay::default());
        self.open.values().for_each(|open| overlay.insert(&open.path, open.text.as_bytes()));
        let Some(buffer) = self.open.get_mut(uri) else { return };
        let (analysis, diagnostics) = analyse(buffer, overlay.clone(), context);
        (buffer.analysis, buffer.stamps) = (analysis, overlay.stamps.take());
        publish(uri, buffer.version, &diagnostics);
    }
}

fn publish(uri: &str, version: Option<i64>, diagnostics: &[Diagnostic]) {
    let mut parameters = json!({"uri": uri, "diagnostics": diagnostics});
    if let Some(version) = version {
        parameters["version"] = json!(version);
    }
    send(json!({"method": PublishDiagnostics::METHOD, "params": parameters}));
}
