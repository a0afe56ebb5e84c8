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

use std::path::PathBuf;

use super::input::Input;
use super::{Context, Exit, Status};
use workspace::Workspace;

pub(super) fn repl(files: &[PathBuf], context: &'static Context) -> Exit {
    let inputs = Input::read_all(files, &context.options)?;
    // The workspace is never dropped: the process is about to end, and freeing a game takes time.
    let workspace = Box::leak(Box::new(Workspace::new(context)));
    let version = env!("CARGO_PKG_VERSION");
    workspace.remark(&format!("Saddle {version}. Type :help for help, and Ctrl-D to leave."));
    workspace.load_all(&inputs);
    Ok(if workspace.status == Status::WrongCall {
        Status::WrongCall
    } else if workspace.is_interactive {
        terminal::converse(workspace)
    } else {
        piped::consume(workspace)
    })
}
