//! `saddle lsp`: a language server on the standard streams.
//!
//! One loop serves everything. A buffer is checked only when no message waits, and under a time
//! limit, so typing is never more than one check behind.
//!
//! Only the fields that are needed are read from a message, so an editor may leave out the others.

mod analysis;
mod answers;
mod buffers;
mod positions;
mod transport;

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _,
};
use lsp_types::request::{
    Completion, Formatting, GotoDefinition, HoverRequest, Initialize, Request as _, Shutdown,
};
use lsp_types::{MarkupKind, Position, TextDocumentSyncKind};
use serde_json::{Value as Json, json};

use super::{Context, Status};
use buffers::Buffers;
use transport::{Answer, Refusal, respond};

/// Each check of a buffer may take this long, unless `--timeout` is given.
pub const TIME_LIMIT: Duration = Duration::from_secs(1);
const PAUSE_IN_TYPING: Duration = Duration::from_millis(60);
/// Not every editor can watch files, so an idle server looks at them itself, this often.
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server<'a> {
    context: &'a Context,
    phase: Phase,
    hover_format: MarkupKind,
    buffers: Buffers,
}

pub(super) fn serve(context: &Context) -> Status {
    let bodies = transport::bodies();
    let mut server = Server {
        context,
        phase: Phase::Starting,
        hover_format: MarkupKind::PlainText,
        buffers: Buffers::default(),
    };
    loop {
        let pause = if server.buffers.has_stale() { PAUSE_IN_TYPING } else { PAUSE_BETWEEN_LOOKS };
        match bodies.recv_timeout(pause).map(|body| serde_json::from_slice::<Json>(&body)) {
            Ok(Ok(message)) if message["method"] == Exit::METHOD => break,
            Ok(Ok(message)) => server.receive(&message),
            Ok(Err(failure)) => {
                respond(&Json::Null, Err((Refusal::ParseError, format!("not JSON: {failure}"))));
            }
            Err(RecvTimeoutError::Timeout) => server.buffers.refresh_next(context),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    if server.phase == Phase::ShutDown { Status::Success } else { Status::Failure }
}

impl Server<'_> {
    fn receive(&mut self, message: &Json) {
        let parameters = &message["params"];
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => respond(id, self.answer(method, parameters)),
            (Some(method), None) if self.phase == Phase::Serving => self.note(method, parameters),
            (Some(_), None) => {}
            // A response is never answered.
            _ if message.get("result").or(message.get("error")).is_some() => {}
            _ => {
                let refusal = (Refusal::InvalidRequest, "the message names no method".into());
                respond(&message["id"], Err(refusal));
            }
        }
    }

    fn note(&mut self, method: &str, parameters: &Json) {
        let document = &parameters["textDocument"];
        let Some(uri) = document["uri"].as_str() else { return };
        let text = match method {
            DidOpenTextDocument::METHOD => document["text"].as_str(),
            DidChangeTextDocument::METHOD => parameters["contentChanges"]
                .as_array()
                .and_then(|changes| changes.last()?["text"].as_str()),
            DidCloseTextDocument::METHOD => return self.buffers.close(uri),
            _ => None,
        };
        if let Some(text) = text {
            self.buffers.edit(uri, text, document["version"].as_i64());
        }
    }

    fn answer(&mut self, method: &str, parameters: &Json) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, Initialize::METHOD) => {
                Ok(self.initialize(&parameters["capabilities"]))
            }
            (Phase::Starting, _) => {
                Err((Refusal::ServerNotInitialized, "`initialize` must come first".into()))
            }
            (Phase::Serving, Initialize::METHOD) => {
                Err((Refusal::InvalidRequest, "the server has started already".into()))
            }
            (Phase::Serving, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                self.buffers = Buffers::default();
                Ok(Json::Null)
            }
            (Phase::Serving, _) => self.answer_about_buffer(method, parameters),
            (Phase::ShutDown, _) => {
                Err((Refusal::InvalidRequest, "the server has been shut down".into()))
            }
        }
    }

    fn initialize(&mut self, editor: &Json) -> Json {
        self.phase = Phase::Serving;
        // The editor lists the formats that it can show, with its favourite first.
        let formats = editor["textDocument"]["hover"]["contentFormat"].as_array();
        let known = |format: &Json| serde_json::from_value(format.clone()).ok();
        self.hover_format =
            formats.into_iter().flatten().find_map(known).unwrap_or(MarkupKind::PlainText);
        json!({
            "capabilities": {
                "textDocumentSync": {"openClose": true, "change": TextDocumentSyncKind::FULL},
                "hoverProvider": true,
                "completionProvider": {"triggerCharacters": ["."]},
                "definitionProvider": true,
                "documentFormattingProvider": true,
            },
            "serverInfo": {"name": "saddle", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    fn answer_about_buffer(&mut self, method: &str, parameters: &Json) -> Answer {
        let Self { context, buffers, hover_format, .. } = self;
        let uri = parameters["textDocument"]["uri"].as_str().unwrap_or("");
        let position = || {
            serde_json::from_value::<Position>(parameters["position"].clone())
                .map_err(|failure| (Refusal::InvalidParams, format!("bad position: {failure}")))
        };
        Ok(match method {
            HoverRequest::METHOD => {
                let position = position()?;
                buffers.refresh(uri, context);
                json!(buffers.get(uri).and_then(|buffer| buffer.hover(position, hover_format)))
            }
            GotoDefinition::METHOD => {
                let position = position()?;
                buffers.refresh(uri, context);
                json!(buffers.get(uri).and_then(|buffer| buffer.definition(position)))
            }
            Completion::METHOD => {
                let position = position()?;
                // Completion comes at every key, and can do with the names from the last check.
                if buffers.get(uri).is_some_and(|buffer| buffer.analysis.names.is_empty()) {
                    buffers.refresh(uri, context);
                }
                json!(buffers.get(uri).map(|buffer| buffer.completion(position)))
            }
            Formatting::METHOD => json!(buffers.get(uri).map(|buffer| buffer.formatting())),
            _ => return Err((Refusal::MethodNotFound, format!("`{method}` is not supported"))),
        })
    }
}
