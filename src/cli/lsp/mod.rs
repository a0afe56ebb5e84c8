//! `saddle lsp`: a language server on the standard streams.
//!
//! One loop serves everything. A buffer is checked only when no message waits, and under a time
//! limit, so typing is never more than one check behind.
//!
//! Only the fields that are needed are read from a message, so an editor may leave out the others.

mod analysis;
mod answers;
mod positions;

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit,
    Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    Completion, Formatting, GotoDefinition, HoverRequest, Request as _, Shutdown,
};
use lsp_types::{Diagnostic, TextDocumentSyncKind};
use serde_json::{Value as Json, json};

use super::console::tell_error;
use super::overlay::Overlay;
use super::{Context, Status};
use analysis::{Analysis, analyse};

/// Each check of a buffer may take this long, unless `--timeout` is given.
pub const TIME_LIMIT: Duration = Duration::from_secs(1);
const PAUSE_IN_TYPING: Duration = Duration::from_millis(60);

struct Buffer {
    /// The URI is kept as the editor wrote it, because some editors compare it as text.
    uri: String,
    path: PathBuf,
    /// Every line break is a line feed, which leaves every line and column as it was.
    text: String,
    version: Json,
    analysis: Analysis,
}

struct Server<'a> {
    connection: &'a Connection,
    context: &'a Context,
    buffers: BTreeMap<String, Buffer>,
    /// The buffers to check, the one being edited first.
    stale: VecDeque<String>,
}

pub(super) fn serve(context: &Context) -> Status {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::FULL, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["."]},
        "definitionProvider": true,
        "documentFormattingProvider": true,
    });
    if let Err(failure) = connection.initialize(capabilities) {
        tell_error(&format!("the editor did not start the protocol: {failure}"));
        return Status::Failure;
    }
    let status = Server {
        connection: &connection,
        context,
        buffers: BTreeMap::new(),
        stale: VecDeque::new(),
    }
    .run();
    drop(connection);
    // The last answers are written by another thread.
    threads.join().map_or(Status::Failure, |()| status)
}

impl Server<'_> {
    fn run(&mut self) -> Status {
        let mut status = Status::Failure;
        loop {
            let message = match self.stale.front().cloned() {
                None => self.connection.receiver.recv().ok(),
                Some(uri) => match self.connection.receiver.recv_timeout(PAUSE_IN_TYPING) {
                    Err(failure) if failure.is_timeout() => {
                        self.refresh(&uri);
                        continue;
                    }
                    received => received.ok(),
                },
            };
            match message {
                None => return status,
                Some(Message::Notification(notice)) if notice.method == Exit::METHOD => {
                    return status;
                }
                Some(Message::Notification(notice)) => self.note(&notice),
                Some(Message::Request(request)) if request.method == Shutdown::METHOD => {
                    status = Status::Success;
                    self.stale.clear();
                    self.send(Response::new_ok(request.id, ()));
                }
                Some(Message::Request(request)) => {
                    let response = self.answer(request);
                    self.send(response);
                }
                Some(Message::Response(_)) => {}
            }
        }
    }

    /// If the editor has gone, the loop ends at its next read.
    fn send(&self, message: impl Into<Message>) {
        self.connection.sender.send(message.into()).ok();
    }

    fn publish(&self, uri: &str, version: Option<&Json>, diagnostics: &[Diagnostic]) {
        let mut parameters = json!({"uri": uri, "diagnostics": diagnostics});
        if let Some(version) = version {
            parameters["version"] = version.clone();
        }
        self.send(Notification::new(PublishDiagnostics::METHOD.into(), parameters));
    }

    fn note(&mut self, notice: &Notification) {
        let document = &notice.params["textDocument"];
        let Some(uri) = document["uri"].as_str() else { return };
        let text = match notice.method.as_str() {
            DidOpenTextDocument::METHOD => document["text"].as_str(),
            DidChangeTextDocument::METHOD => notice.params["contentChanges"]
                .as_array()
                .and_then(|changes| changes.last()?["text"].as_str()),
            DidCloseTextDocument::METHOD => {
                self.buffers.remove(uri);
                self.publish(uri, None, &[]);
                None
            }
            DidSaveTextDocument::METHOD => None,
            _ => return,
        };
        if let Some(text) = text {
            let analysis =
                self.buffers.remove(uri).map(|buffer| buffer.analysis).unwrap_or_default();
            let text =
                text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
            self.buffers.insert(
                uri.into(),
                Buffer {
                    uri: uri.into(),
                    path: positions::path_of(uri),
                    text,
                    version: document["version"].clone(),
                    analysis,
                },
            );
        }
        let is_affected = |(other, buffer): &(&String, &Buffer)| {
            *other != uri && (buffer.text.contains("import") || self.stale.contains(other))
        };
        let importers = self.buffers.iter().filter(is_affected).map(|(other, _)| other.clone());
        self.stale = self
            .buffers
            .contains_key(uri)
            .then(|| uri.into())
            .into_iter()
            .chain(importers)
            .collect();
    }

    fn refresh(&mut self, uri: &str) {
        let Some(place) = self.stale.iter().position(|stale| stale == uri) else { return };
        self.stale.remove(place);
        let Some(buffer) = self.buffers.get(uri) else { return };
        let open = Overlay::default();
        self.buffers.values().for_each(|buffer| open.insert(&buffer.path, buffer.text.as_bytes()));
        let (analysis, diagnostics) = analyse(buffer, open, self.context);
        self.publish(uri, Some(&buffer.version), &diagnostics);
        self.buffers.entry(uri.into()).and_modify(|buffer| buffer.analysis = analysis);
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let ask: fn(&Buffer, usize) -> Json = match method.as_str() {
            HoverRequest::METHOD => |buffer, offset| json!(buffer.hover(offset)),
            GotoDefinition::METHOD => |buffer, offset| json!(buffer.definition(offset)),
            Completion::METHOD => |buffer, offset| json!(buffer.completion(offset)),
            Formatting::METHOD => |buffer, _| json!(buffer.formatting()),
            _ => {
                let message = format!("`{method}` is not supported");
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
            }
        };
        let uri = params["textDocument"]["uri"].as_str().unwrap_or("");
        // Completion comes at every key, and can do with the names from the last check.
        let is_first = self.buffers.get(uri).is_some_and(|buffer| buffer.analysis.names.is_empty());
        if is_first || matches!(method.as_str(), HoverRequest::METHOD | GotoDefinition::METHOD) {
            self.refresh(uri);
        }
        let position = serde_json::from_value(params["position"].clone()).unwrap_or_default();
        let answer = self
            .buffers
            .get(uri)
            .map(|buffer| ask(buffer, positions::offset(&buffer.text, position)));
        Response::new_ok(id, answer)
    }
}
