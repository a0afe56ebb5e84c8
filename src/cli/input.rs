//! Finds, reads and runs the files that a command is given.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use itertools::Itertools;

use super::arguments::Options;
use crate::assist::loader::loader;
use crate::diagnostic::wording::did_you_mean;
use crate::eval::{Mode, Outcome, read_error, write_error};
use crate::facade::{Disk, Host, Session};
use crate::formats::{is_data_file, text};
use crate::syntax::{Outline, normalized};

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

    /// Reads the files, and checks that each `--set` names a `let` or a letter in one of them.
    pub fn read_all(paths: &[PathBuf], options: &Options) -> Result<Vec<Self>, String> {
        let inputs: Vec<Self> = paths.iter().map(|path| Self::read(path)).try_collect()?;
        if options.settings.is_empty() {
            return Ok(inputs);
        }
        let lets = inputs.iter().flat_map(Self::settable).collect_vec();
        match options.settings.iter().find(|(name, _)| !lets.contains(&normalized(name))) {
            None => Ok(inputs),
            Some((name, _)) => {
                let hint =
                    did_you_mean(name, &lets).map_or(String::new(), |hint| format!("; {hint}"));
                Err(format!(
                    "--set names `{name}`, but there is no top-level `let {name}`, nor a letter of that name{hint}"
                ))
            }
        }
    }

    /// Its own `let`s, and the letters of it and of all that it imports.
    fn settable(&self) -> Vec<String> {
        let (mut files, mut outlines) = (IndexSet::from([Disk.identity(&self.path)]), Vec::new());
        while let Some(path) = files.get_index(outlines.len()).cloned() {
            let (path, source) = match outlines.is_empty() {
                true => (self.path.clone(), self.source.clone()),
                false => (path.clone(), Disk.read(&path).ok()),
            };
            let text = source.as_deref().and_then(|bytes| text::decode(bytes).ok());
            let outline = Outline::read(&text.unwrap_or_default());
            let mut in_scope = vec![outlines.len()];
            for (import, is_named) in &outline.imports {
                let (place, _) = files.insert_full(Disk.identity(&path.with_file_name(import)));
                in_scope.extend((!is_named).then_some(place));
            }
            outlines.push((outline, in_scope));
        }
        let letters = outlines.iter().flat_map(|(outline, in_scope)| {
            let is_let = |name| in_scope.iter().any(|&place| outlines[place].0.lets.contains(name));
            outline.given.iter().filter(move |name| !is_let(name))
        });
        outlines[0].0.lets.iter().chain(letters).cloned().collect()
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
                let loader = loader(&self.path, mode, interpreter);
                interpreter.run_text(Path::new("<command line>"), loader.as_bytes(), mode)
            }
        })
    }
}

pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), String> {
    Disk.write(path, contents).map_err(|failure| write_error(path, &failure).message.clone())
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
