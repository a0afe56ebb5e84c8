//! Remembers which files a session has read, so that `save` destroys none of them by accident.

use std::hash::BuildHasher;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::host::{Files, read_error, write_error};
use crate::diagnostic::{Diagnostic, Result, error, warning};

const MOST_BACKUPS: usize = 10_000;

/// What a file was read as. Of two readings, the later variant counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Data,
    Import,
    Program,
}

/// Files are known by their identity.
#[derive(Default)]
pub struct Ledger {
    read: FxHashSet<PathBuf>,
    /// The files that were read and still hold what someone else wrote.
    guarded: FxHashMap<PathBuf, Reading>,
    /// A hash of what was last written to each file.
    written: FxHashMap<PathBuf, u64>,
}

impl Ledger {
    pub fn note_read(&mut self, file: PathBuf, contents: &[u8], reading: Reading) {
        // Between two entries of the REPL, someone may have edited what the session wrote.
        if self.written.get(&file).is_none_or(|&hash| hash != FxBuildHasher.hash_one(contents)) {
            let known = self.guarded.entry(file.clone()).or_insert(reading);
            *known = reading.max(*known);
        }
        self.read.insert(file);
    }

    pub fn note_written(&mut self, file: PathBuf, contents: &[u8]) {
        self.guarded.remove(&file);
        self.written.insert(file, FxBuildHasher.hash_one(contents));
    }

    pub fn has_read(&self, path: &Path, files: &dyn Files) -> bool {
        self.read.iter().any(|read| files.is_same_file(path, read))
    }

    /// Readies a file for being replaced: source is refused, and data is backed up with a warning.
    pub fn protect(&self, path: &Path, files: &dyn Files) -> Result<Option<Diagnostic>> {
        let name = path.display();
        let refusal = |what| {
            error!(WouldReplaceSource, "`save` would replace {name}, which is {what}")
                .help("choose another path, or add `overwrite: true`")
        };
        let same = self.guarded.iter().filter(|(read, _)| files.is_same_file(path, read));
        match same.map(|(_, reading)| reading).max() {
            None => Ok(None),
            Some(Reading::Program) => Err(refusal("the running program")),
            Some(Reading::Import) => Err(refusal("imported by the running program")),
            Some(Reading::Data) => Ok(back_up(path, files)?.map(|backup| {
                warning!(
                    ReplacesData,
                    "`save` replaces {name}, which was loaded, so its old contents go to {}",
                    backup.display()
                )
                .help("choose another path, or add `overwrite: true` to keep no backup")
            })),
        }
    }
}

/// Gives the backup that holds the file's contents, or `None` if the file has gone.
fn back_up(path: &Path, files: &dyn Files) -> Result<Option<PathBuf>> {
    let contents = match files.read(path) {
        Err(failure) if failure.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|failure| read_error(path, &failure))?,
    };
    for number in 1..=MOST_BACKUPS {
        let ending = if number == 1 { "bak".into() } else { format!("{number}.bak") };
        let backup = path.with_added_extension(ending);
        match files.back_up(path, &backup) {
            Ok(()) => return Ok(Some(backup)),
            Err(failure) if failure.kind() != ErrorKind::AlreadyExists => {
                return Err(write_error(path, &failure));
            }
            Err(_) if files.read(&backup).is_ok_and(|kept| kept == contents) => {
                return Ok(Some(backup));
            }
            Err(_) => {}
        }
    }
    Err(write_error(path, &io::Error::other("every name for its backup is taken")))
}
