//! `saddle lsp`: a language server on the standard streams.
//!
//! One loop serves everything. A buffer is checked only when no message waits, and under a time limit,
//! so typing is never more than one check behind.

mod analysis;
mod answers;
mod positions;

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use super::Status;
use super::console::complain;
use super::watch::Watch;
use analysis::{Analysis, analyse};

/// For each check of a buffer, unless `--timeout` is given.
pub const TIME_LIMIT: Duration = Duration::from_secs(1);
const PAUSE_IN_TYPING: Duration = Duration::from_millis(60);

struct Buffer {
    path: PathBuf,
    /// With line feeds alone, which leaves every line and column as it was.
    text: String,
    version: Json,
    analysis: Analysis,
}

struct Server<'a> {
    connection: &'a Connection,
    watch: &'a Watch,
    buffers: BTreeMap<String, Buffer>,
    /// The buffers to check, the one being edited first.
    stale: VecDeque<String>,
}

pub(super) fn serve(watch: &Watch) -> Status {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["."]},
        "definitionProvider": true,
        "documentFormattingProvider": true,
    });
    if let Err(failure) = connection.initialize(capabilities) {
        complain(&format!("error: the editor did not start the protocol: {failure}\n"));
        return Status::Failure;
    }
    let status =
        Server { connection: &connection, watch, buffers: BTreeMap::new(), stale: VecDeque::new() }.run();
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
                Some(Message::Notification(notice)) if notice.method == "exit" => return status,
                Some(Message::Notification(notice)) => self.note(&notice),
                Some(Message::Request(request)) if request.method == "shutdown" => {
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

    fn publish(&self, parameters: Json) {
        self.send(Notification::new("textDocument/publishDiagnostics".into(), parameters));
    }

    fn note(&mut self, notice: &Notification) {
        let document = &notice.params["textDocument"];
        let Some(uri) = document["uri"].as_str() else { return };
        let text = match notice.method.as_str() {
            "textDocument/didOpen" => document["text"].as_str(),
            "textDocument/didChange" => notice.params["contentChanges"]
                .as_array()
                .and_then(|changes| changes.last()?["text"].as_str()),
            "textDocument/didClose" => {
                self.buffers.remove(uri);
                self.publish(json!({"uri": uri, "diagnostics": []}));
                None
            }
            "textDocument/didSave" => None,
            _ => return,
        };
        if let Some(text) = text {
            let analysis = self.buffers.remove(uri).map(|buffer| buffer.analysis).unwrap_or_default();
            let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
            self.buffers.insert(
                uri.into(),
                Buffer {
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
        self.stale =
            self.buffers.contains_key(uri).then(|| uri.into()).into_iter().chain(importers).collect();
    }

    fn refresh(&mut self, uri: &str) {
        let Some(place) = self.stale.iter().position(|stale| stale == uri) else { return };
        self.stale.remove(place);
        let Some(buffer) = self.buffers.get(uri) else { return };
        let open = self.buffers.values().map(|buffer| (buffer.path.as_path(), buffer.text.as_str()));
        let mut analysis = analyse(uri, (&buffer.path, &buffer.text), open, self.watch);
        self.publish(json!({"uri": uri, "version": buffer.version, "diagnostics": std::mem::take(&mut analysis.diagnostics)}));
        self.buffers.entry(uri.into()).and_modify(|buffer| buffer.analysis = analysis);
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or("");
        let ask: fn(&Buffer, usize) -> Json = match method.as_str() {
            "textDocument/hover" => |buffer, offset| answers::hover(&buffer.text, &buffer.analysis, offset),
            "textDocument/definition" => |buffer, offset| answers::definition(&buffer.analysis, offset),
            "textDocument/completion" => {
                |buffer, offset| answers::completion(&buffer.text, &buffer.analysis, offset)
            }
            "textDocument/formatting" => |buffer, _| answers::formatting(&buffer.text),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("`{method}` is not supported"),
                );
            }
        };
        // Completion comes at every key, and can do with the names from the last check.
        let is_first = self.buffers.get(uri).is_some_and(|buffer| buffer.analysis.names.is_empty());
        if method.ends_with("hover") || method.ends_with("definition") || is_first {
            self.refresh(uri);
        }
        let answer = self
            .buffers
            .get(uri)
            .map(|buffer| ask(buffer, positions::offset(&buffer.text, &params["position"]).unwrap_or(0)));
        Response::new_ok(id, answer)
    }
}
