//! Finds, reads and runs the files that a command is given.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::arguments::Options;
use crate::diagnostic::Span;
use crate::diagnostic::wording::did_you_mean;
use crate::eval::value::quoted;
use crate::eval::{Interpreter, Mode, Outcome, read_error};
use crate::facade::{Disk, Host, Session};
use crate::formats::sheets::chart::holds_payoffs;
use crate::formats::sheets::{Format, Hints, Sheet};
use crate::formats::{is_data_file, text};
use crate::syntax::{is_name, normalized, top_level_lets};

const STANDARD_INPUT: &str = "<stdin>";

pub struct Input {
    pub path: PathBuf,
    /// This is `None` for a data file, which `load` or `matchups` reads later.
    pub source: Option<Vec<u8>>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, String> {
        let (path, source) = if path == "-" {
            (Path::new(STANDARD_INPUT), Disk::read_stream(&mut std::io::stdin()).map(Some))
        } else if is_data_file(path) {
            (path, fs::metadata(path).map(|_| None))
        } else {
            (path, Disk.read(path).map(Some))
        };
        let source = source.map_err(|failure| read_error(path, &failure).message.clone())?;
        Ok(Self { path: path.into(), source })
    }

    /// Reads the files, and checks that each `--set` names a `let` in one of them.
    pub fn read_all(paths: &[PathBuf], options: &Options) -> Result<Vec<Self>, String> {
        let inputs: Vec<Self> = paths.iter().map(|path| Self::read(path)).try_collect()?;
        if options.settings.is_empty() {
            return Ok(inputs);
        }
        let texts = inputs.iter().filter_map(|input| text::decode(input.source.as_ref()?).ok());
        let lets = texts.flat_map(|text| top_level_lets(&text)).collect_vec();
        match options.settings.iter().find(|(name, _)| !lets.contains(&normalized(name))) {
            None => Ok(inputs),
            Some((name, _)) => {
                let hint =
                    did_you_mean(name, &lets).map_or(String::new(), |hint| format!("; {hint}"));
                Err(format!("--set names `{name}`, but there is no top-level `let {name}`{hint}"))
            }
        }
    }

    pub fn is_piped(&self) -> bool {
        self.path == Path::new(STANDARD_INPUT)
    }

    pub fn run(&self, session: &mut Session, mode: Mode, options: &Options) -> Outcome {
        session.interpret(|interpreter| match &self.source {
            Some(source) => {
                interpreter.set(options.settings.clone());
                interpreter.run_text(&self.path, source, mode)
            }
            None => {
                let loader = self.loader(mode, interpreter);
                interpreter.run_text(Path::new("<command line>"), loader.as_bytes(), mode)
            }
        })
    }

    /// A sheet is taken for a chart unless it clearly holds payoffs. If it cannot be read,
    /// `matchups` will say why.
    fn is_chart(&self, interpreter: &mut Interpreter) -> bool {
        let Some(format) = Format::of(&self.path) else { return false };
        let holds_payoffs = interpreter.with_machine(Span::default(), |machine| {
            let bytes = machine.read(&self.path).unwrap_or_default();
            let sheet = Sheet::read(&bytes, format, &Hints::default(), &machine.budget);
            Ok(sheet.is_ok_and(|sheet| holds_payoffs(&sheet, &machine.budget)))
        });
        holds_payoffs != Some(true)
    }

    /// Writes the program that solves a data file, or else defines it under the name of its file.
    fn loader(&self, mode: Mode, interpreter: &mut Interpreter) -> String {
        let path = quoted(&self.path.to_string_lossy());
        let game = match (self.is_chart(interpreter), mode) {
            // Only the report tells of the pairs that never met.
            (true, Mode::Run) => format!("matchups({path}, unplayed: 50%)"),
            (true, _) => format!("matchups({path})"),
            (false, _) => format!("load({path})"),
        };
        let stem = normalized(&self.path.file_stem().unwrap_or_default().to_string_lossy());
        let name = if is_name(&stem) { &stem } else { "loaded" };
        if mode == Mode::Run { format!("solve({game})") } else { format!("let {name} = {game}") }
    }
}

pub fn is_game_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("game"))
}

/// Gives the root of the Git repository that a folder lies in.
pub fn repository_of(folder: &Path) -> Option<PathBuf> {
    Disk.identity(folder).ancestors().find(|folder| folder.join(".git").exists()).map(Into::into)
}

/// Goes through a folder in a fixed order, and passes over what is hidden or ignored by Git.
pub fn walk(folder: &Path) -> ignore::Walk {
    ignore::WalkBuilder::new(folder)
        // Only with this does a repository's root end the search for `.gitignore` files.
        .require_git(repository_of(folder).is_some())
        .ignore(false)
        .sort_by_file_name(Ord::cmp)
        .build()
}

/// Lists the files that are named, and the `.game` files in the folders that are named.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in walk(path) {
            let path = entry.map_err(|failure| failure.to_string())?.into_path();
            if is_game_file(&path) && path.is_file() {
                files.push(path.strip_prefix(".").unwrap_or(&path).into());
            }
        }
    }
    if files.is_empty() {
        return Err("found no .game file".into());
    }
    Ok(files.into_iter().unique_by(|file| Disk.identity(file)).collect())
}
