//! The REPL on a pipe or a file: no prompts, and each entry is answered as soon as it is whole.

use std::io::{self, BufRead, Read};

use super::reader::Reader;
use super::workspace::Workspace;
use crate::cli::Status;
use crate::eval::limits::MAX_FILE_BYTES;
use crate::formats::text::{EncodingError, decode};

pub(super) fn consume(workspace: &mut Workspace) -> Status {
    let supervisor = &workspace.context.supervisor;
    let mut input = io::stdin().lock();
    // In UTF-16 a byte of any character can look like a line break, so it is read in one piece.
    let is_wide = |start: &[u8]| matches!(start, [0xFE | 0xFF, ..]) || start.contains(&0);
    let is_wide =
        !workspace.is_over() && supervisor.waiting(|| input.fill_buf().is_ok_and(is_wide));
    let delimiter = (!is_wide).then_some(b'\n');
    let mut reader = Reader::default();
    while !workspace.is_over() {
        match supervisor.waiting(|| read_lines(&mut input, delimiter)) {
            _ if supervisor.is_interrupted() => {
                workspace.fail("interrupted");
                break;
            }
            Ok(Some(text)) => {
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
            Ok(None) => {
                workspace.serve(reader.finish());
                break;
            }
            Err(EncodingError { message, line }) => {
                let line = reader.splitter.lines_read + line;
                workspace.fail(&format!("<stdin>:{line}: {message}"));
                break;
            }
        }
    }
    workspace.status
}

/// Reads up to the delimiter, or without one to the end. It gives `None` when nothing is left.
fn read_lines(
    input: &mut dyn BufRead,
    delimiter: Option<u8>,
) -> Result<Option<String>, EncodingError> {
    let unreadable = |message| Err(EncodingError { message, line: 1 });
    let mut bytes = Vec::new();
    let mut limited = input.take(MAX_FILE_BYTES + 1);
    let read = match delimiter {
        Some(delimiter) => limited.read_until(delimiter, &mut bytes),
        None => limited.read_to_end(&mut bytes),
    };
    match read {
        Ok(0) => Ok(None),
        Ok(length) if length as u64 > MAX_FILE_BYTES => {
            unreadable(format!("this is larger than {} MB", MAX_FILE_BYTES >> 20))
        }
        Ok(_) => decode(&bytes).map(Some),
        Err(failure) => unreadable(format!("cannot read standard input: {failure}")),
    }
}
