//! `saddle run` and `saddle eval`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::CommandFactory;

use super::arguments::Arguments;
use super::console::Console;
use super::input::Input;
use super::{Context, Exit, Status};
use crate::diagnostic::wording::did_you_mean;
use crate::eval::Mode;
use crate::facade::{Disk, Session};

/// Runs files in a session that prints to the console, and stops at the first one that fails.
pub(super) fn run_files(
    files: &[PathBuf],
    mode: Mode,
    context: &'static Context,
) -> Result<(&'static mut Session, Status), String> {
    let inputs = Input::read_all(files, &context.options)?;
    // The session is never dropped: the process is about to end, and freeing a game takes time.
    let session =
        Box::leak(Box::new(context.session(Rc::new(Disk), Rc::new(Console::new(context)))));
    let mut statuses =
        inputs.iter().map(|input| Status::of(&input.run(session, mode, &context.options)));
    let status = statuses.find(|&status| status != Status::Success).unwrap_or(Status::Success);
    Ok((session, status))
}

pub(super) fn run(file: &Path, context: &'static Context) -> Exit {
    let name = file.to_string_lossy();
    if file.is_dir() {
        return Err(format!("{name} is a folder; `saddle check` takes folders"));
    }
    if !file.exists()
        && let Some(hint) =
            did_you_mean(&name, Arguments::command().get_subcommands().map(clap::Command::get_name))
    {
        return Err(format!("there is no file or command `{name}`; {hint}"));
    }
    run_files(&[file.into()], Mode::Run, context).map(|(_, status)| status)
}

pub(super) fn eval(expression: &str, files: &[PathBuf], context: &'static Context) -> Exit {
    let (session, status) = run_files(files, Mode::Definitions, context)?;
    if status != Status::Success {
        return Ok(status);
    }
    Ok(Status::of(&session.interpret(|interpreter| {
        interpreter.run_text(Path::new("<expression>"), expression.as_bytes(), Mode::Plain)
    })))
}
