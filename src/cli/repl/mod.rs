//! The REPL. `terminal` and `piped` read lines, `reader` cuts them into requests, and `workspace`
//! carries those out.

mod commands;
mod completion;
mod editor;
mod highlight;
mod history;
mod paste;
mod piped;
mod reader;
mod script;
mod terminal;
mod workspace;

use std::io::IsTerminal;
use std::path::PathBuf;

use super::Status;
use super::arguments::Options;
use super::run::read_inputs;
use super::watch::Watch;
use workspace::Workspace;

pub(super) fn repl(files: &[PathBuf], options: &Options, watch: &Watch) -> Status {
    let inputs = match read_inputs(files, options) {
        Ok(inputs) => inputs,
        Err(status) => return status,
    };
    let is_interactive = std::io::stdin().is_terminal();
    // Never dropped: the process is about to end, and freeing a large game takes time.
    let workspace = Box::leak(Box::new(Workspace::new(options, watch, is_interactive)));
    workspace
        .tell(&format!("Saddle {}. Type :help for help, and Ctrl-D to leave.", env!("CARGO_PKG_VERSION")));
    workspace.load_all(&inputs);
    if workspace.has_wrong_setting() {
        Status::WrongCall
    } else if is_interactive {
        terminal::converse(workspace, options)
    } else {
        piped::consume(workspace, &watch.budget)
    }
}
