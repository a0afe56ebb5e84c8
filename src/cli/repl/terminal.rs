//! The REPL at a terminal: the loop around the line editor.

use std::io::{self, ErrorKind, IsTerminal};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};

use super::editor::Assistant;
use super::history::HistoryFile;
use super::paste::join_forward_uses;
use super::reader::Reader;
use super::workspace::Workspace;
use crate::cli::{Status, play};

const PROMPT: &str = "> ";
const HISTORY_ENTRIES: usize = 2_000;

/// A failed entry has been seen by whoever typed it, so it does not change the exit status.
pub(super) fn converse(workspace: &mut Workspace) -> Status {
    match read_and_serve(workspace) {
        Ok(()) => Status::Success,
        Err(failure) => {
            workspace.fail(&format!("cannot read from the terminal: {failure}"));
            Status::Failure
        }
    }
}

fn read_and_serve(workspace: &mut Workspace) -> rustyline::Result<()> {
    let config = Config::builder()
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(if workspace.context.style(&io::stdin()).has_colour {
            ColorMode::Forced
        } else {
            ColorMode::Disabled
        })
        // Where results go to a file, the prompt must not go with them.
        .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm })
        .build();
    let mut editor: Editor<Assistant, FileHistory> = Editor::with_config(config)?;
    let mut history = HistoryFile::open(editor.history_mut());
    while !workspace.is_over() {
        if workspace.is_playing() {
            editor.set_helper(None);
            workspace.play(&editor.readline(play::PROMPT).unwrap_or_else(|_| ":quit".into()));
            continue;
        }
        editor.set_helper(Some(Assistant { definitions: workspace.definitions() }));
        match editor.readline(PROMPT) {
            Ok(text) => {
                history.add(editor.history_mut(), text.trim_end());
                let (mut reader, mut requests) = Reader::over(&text);
                requests.extend(reader.finish());
                workspace.serve(join_forward_uses(requests));
            }
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(ReadlineError::Io(failure)) if failure.kind() == ErrorKind::InvalidData => {
                workspace.fail("the terminal sent text that is not UTF-8");
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}
