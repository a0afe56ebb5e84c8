//! `saddle run` and `saddle eval`, and how any command runs a file that it is given.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::CommandFactory;

use super::Status;
use super::arguments::{Arguments, Options};
use super::console::{Console, wrong_call};
use super::watch::Watch;
use crate::diagnostic::wording::did_you_mean;
use crate::eval::limits::MAX_FILE_BYTES;
use crate::eval::value::quoted;
use crate::eval::{Mode, Outcome, Session, file_error, read_ordinary_file};
use crate::formats::sheets::Format;
use crate::library;
use crate::syntax::{normalized, top_level_lets};

const STANDARD_INPUT: &str = "<stdin>";

/// A file named on the command line, read.
pub struct Input {
    pub path: PathBuf,
    /// `None` for a data file, which `load` or `matchups` reads.
    source: Option<Vec<u8>>,
}

impl Input {
    /// Gives the message where it cannot be read.
    pub fn read(path: &Path) -> Result<Self, String> {
        let unreadable = |failure: std::io::Error| file_error("read", path, &failure).message.clone();
        if path == Path::new("-") {
            let mut bytes = Vec::new();
            std::io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
            if bytes.len() as u64 > MAX_FILE_BYTES {
                return Err(format!("standard input is larger than {} MB", MAX_FILE_BYTES >> 20));
            }
            return Ok(Self { path: STANDARD_INPUT.into(), source: Some(bytes) });
        }
        let source = match crate::formats::is_data_file(path) {
            true => std::fs::metadata(path).map(|_| None),
            false => read_ordinary_file(path).map(Some),
        };
        Ok(Self { path: path.into(), source: source.map_err(unreadable)? })
    }

    pub fn is_piped(&self) -> bool {
        self.path == Path::new(STANDARD_INPUT)
    }

    /// `None` for a data file.
    pub fn source(&self) -> Option<&[u8]> {
        self.source.as_deref()
    }

    fn lets(&self) -> Vec<String> {
        self.source
            .as_deref()
            .and_then(|bytes| crate::formats::text::decode(bytes).ok())
            .map_or_else(Vec::new, |text| top_level_lets(&text))
    }

    /// A data file is solved when it is run, and otherwise defined under the name of its file.
    pub fn run(&self, session: &mut Session, mode: Mode, options: &Options) -> Outcome {
        if let Some(source) = &self.source {
            session.set(options.settings.clone());
            return session.run_text(&self.path, source, mode);
        }
        let (path, stem) = (
            quoted(&self.path.to_string_lossy()),
            self.path.file_stem().unwrap_or_default().to_string_lossy(),
        );
        let name = Some(normalized(&stem))
            .filter(|name| crate::syntax::is_name(name))
            .unwrap_or_else(|| "loaded".into());
        let reader = if Format::of(&self.path).is_some() { "matchups" } else { "load" };
        let program = if mode == Mode::Run {
            format!("solve({reader}({path}))")
        } else {
            format!("let {name} = {reader}({path})")
        };
        session.run_text(Path::new("<command line>"), program.as_bytes(), mode)
    }
}

/// Reads the files, and checks that each `--set` names a `let` in one of them.
pub(super) fn read_inputs(paths: &[PathBuf], options: &Options) -> Result<Vec<Input>, Status> {
    let inputs = paths
        .iter()
        .map(|path| Input::read(path))
        .collect::<Result<Vec<_>, _>>()
        .map_err(|message| wrong_call(&message))?;
    let lets: Vec<String> =
        inputs.iter().filter(|_| !options.settings.is_empty()).flat_map(Input::lets).collect();
    match options.settings.iter().find(|(name, _)| !lets.contains(&normalized(name))) {
        None => Ok(inputs),
        Some((name, _)) => {
            let hint = did_you_mean(name, &lets).map_or(String::new(), |hint| format!("; {hint}"));
            Err(wrong_call(&format!("--set names `{name}`, but there is no top-level `let {name}`{hint}")))
        }
    }
}

pub(super) fn status(outcome: &Outcome) -> Status {
    match outcome {
        Outcome { wrong_setting: true, .. } => Status::WrongCall,
        Outcome { errors: 0, .. } => Status::Success,
        _ => Status::Failure,
    }
}

/// The session is never dropped: the process is about to end, and freeing a large game takes time.
fn session(options: &Options, watch: &Watch) -> &'static mut Session {
    Box::leak(Box::new(Session::new(
        library::builtins(),
        Rc::new(Console::new(options, watch)),
        watch.budget.clone(),
    )))
}

pub(super) fn run(file: &Path, options: &Options, watch: &Watch) -> Status {
    if file.is_dir() {
        return wrong_call(&format!("{} is a folder; `saddle check` takes folders", file.display()));
    }
    if !file.exists()
        && let Some(hint) = did_you_mean(
            &file.to_string_lossy(),
            Arguments::command().get_subcommands().map(|command| command.get_name()),
        )
    {
        return wrong_call(&format!("there is no file or command `{}`; {hint}", file.display()));
    }
    read_inputs(&[file.into()], options).map_or_else(
        |status| status,
        |inputs| status(&inputs[0].run(session(options, watch), Mode::Run, options)),
    )
}

/// A session that holds the definitions of the files.
pub(super) fn session_with(
    files: &[PathBuf],
    options: &Options,
    watch: &Watch,
) -> Result<&'static mut Session, Status> {
    let (inputs, session) = (read_inputs(files, options)?, session(options, watch));
    let mut statuses = inputs.iter().map(|input| status(&input.run(session, Mode::Definitions, options)));
    statuses.find(|status| *status != Status::Success).map_or(Ok(session), Err)
}

pub(super) fn eval(expression: &str, files: &[PathBuf], options: &Options, watch: &Watch) -> Status {
    match session_with(files, options, watch) {
        Ok(session) => {
            status(&session.run_text(Path::new("<expression>"), expression.as_bytes(), Mode::Plain))
        }
        Err(status) => status,
    }
}
