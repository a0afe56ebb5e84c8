//! The REPL on a pipe or a file: no prompts, and each entry is answered as soon as it is whole.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use super::reader::Reader;
use super::workspace::Workspace;
use crate::cli::Status;
use crate::eval::limits::MAX_FILE_BYTES;
use crate::formats::text::{EncodingError, decode};

/// How often the wait for input looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);
/// The reading thread waits when it is this far ahead of the answers.
const LINES_AHEAD: usize = 64;

/// One or more whole lines. The line of an error is counted from the first of them.
type Lines = Result<String, EncodingError>;

pub(super) fn consume(workspace: &mut Workspace) -> Status {
    // A read cannot be interrupted, so it gets a thread that can be left behind.
    let (sender, receiver) = sync_channel(LINES_AHEAD);
    if let Err(failure) = std::thread::Builder::new().spawn(move || send_lines(&sender)) {
        workspace.fail(&format!("cannot read standard input: {failure}"));
    }
    let mut reader = Reader::default();
    while !workspace.is_over() {
        if workspace.context.supervisor.is_interrupted() {
            workspace.fail("interrupted");
            break;
        }
        match receiver.recv_timeout(PATIENCE) {
            Ok(Ok(text)) => {
                for line in text.lines() {
                    if workspace.is_playing() {
                        // The line still counts, for the places of later errors.
                        reader.push("");
                        workspace.play(line);
                    } else {
                        workspace.serve(reader.push(line));
                    }
                }
            }
            Ok(Err(EncodingError { message, line })) => {
                workspace.fail(&format!("<stdin>:{}: {message}", reader.lines_read() + line));
                break;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                workspace.serve(reader.finish());
                break;
            }
        }
    }
    workspace.status
}

fn send_lines(sender: &SyncSender<Lines>) {
    let mut input = io::stdin().lock();
    // In UTF-16 a byte of any character can look like a line break, so it is read in one piece.
    let is_wide =
        input.fill_buf().is_ok_and(|start| matches!(start, [0xFE | 0xFF, ..]) || start.contains(&0));
    let unreadable = |message| Err(EncodingError { message, line: 1 });
    loop {
        let mut bytes = Vec::new();
        let mut limited = input.by_ref().take(MAX_FILE_BYTES + 1);
        let read =
            if is_wide { limited.read_to_end(&mut bytes) } else { limited.read_until(b'\n', &mut bytes) };
        let lines = match read {
            Ok(0) => return,
            Ok(length) if length as u64 > MAX_FILE_BYTES => {
                unreadable(format!("this is larger than {} MB", MAX_FILE_BYTES >> 20))
            }
            Ok(_) => decode(&bytes),
            Err(failure) => unreadable(format!("cannot read standard input: {failure}")),
        };
        let has_failed = lines.is_err();
        if sender.send(lines).is_err() || has_failed {
            return;
        }
    }
}
