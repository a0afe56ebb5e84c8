//! JSON-RPC messages on the standard streams, each behind a header that gives its length.
//!
//! A body that is not JSON costs only that message. After a broken header the start of the next
//! message is unknown, so reading ends.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value as Json, json};

use crate::cli::Status;
use crate::cli::console::{emit, tell_error};

const LONGEST_HEADER_LINE: u64 = 1 << 10;

/// The codes of JSON-RPC and of the protocol.
#[derive(Clone, Copy)]
pub enum Refusal {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    ServerNotInitialized = -32002,
}

/// Reads the bodies of messages on a thread of its own, so that the server can tell when none waits.
pub fn bodies() -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let tell = |failure| tell_error(&format!("cannot read the editor's message: {failure}"));
        while let Ok(Some(body)) = read_body(&mut input).map_err(tell)
            && sender.send(body).is_ok()
        {}
    });
    receiver
}

/// Gives `None` where the input ends between two messages.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER_LINE).read_line(&mut line)? == 0 && length.is_none() {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse::<u64>().ok();
            }
            Some(_) => {}
            None => break,
        }
    }
    let length = length.ok_or_else(|| io::Error::other("its header gives no Content-Length"))?;
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Err(io::Error::other("it is shorter than its Content-Length"));
    }
    Ok(Some(body))
}

pub fn send(mut message: Json) {
    message["jsonrpc"] = json!("2.0");
    let body = message.to_string();
    emit(&format!("Content-Length: {}\r\n\r\n{body}", body.len()), Status::Failure);
}

pub type Answer = Result<Json, (Refusal, String)>;

pub fn respond(id: &Json, answer: Answer) {
    send(match answer {
        Ok(result) => json!({"id": id, "result": result}),
        Err((code, message)) => {
            json!({"id": id, "error": {"code": code as i32, "message": message}})
        }
    });
}
