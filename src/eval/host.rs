//! All that the interpreter knows of the world outside: files, and someone who hears of its work.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::value::Value;
use crate::diagnostic::{Diagnostic, Result, Sources, Span, error};

/// The facade implements this for every `Host`, whose methods are documented there.
pub trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()>;

    fn identity(&self, path: &Path) -> PathBuf;

    fn is_same_file(&self, first: &Path, second: &Path) -> bool;

    fn back_up(&self, path: &Path, backup: &Path) -> io::Result<()>;
}

/// Receives the results and the diagnostics of a run.
pub trait Listener {
    /// The program prints a value.
    fn show(&self, _value: &Value) -> Result<()> {
        Ok(())
    }

    /// Whether it uses the data of a printed value, and not at most its layout.
    fn reads_values(&self) -> bool {
        false
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources);

    /// An assert with this condition has run.
    fn asserted(&self, _condition: Span, _failure: Option<&Diagnostic>, _sources: &Sources) {}

    /// A statement at the top of the file has run, and with it this many asserts.
    fn ran(&self, _statement: Span, _asserts: usize) {}

    /// Large values have just been built, so the limits should not wait for the budget's next poll.
    fn allocated(&self) {}
}

pub fn read_error(path: &Path, failure: &io::Error) -> Diagnostic {
    error!(File, "cannot read {}: {}", path.display(), reason(failure, "file"))
}

pub fn write_error(path: &Path, failure: &io::Error) -> Diagnostic {
    error!(File, "cannot write {}: {}", path.display(), reason(failure, "folder"))
}

fn reason(failure: &io::Error, missing: &str) -> String {
    match failure.kind() {
        ErrorKind::NotFound => format!("there is no such {missing}"),
        ErrorKind::PermissionDenied => "permission is denied".into(),
        _ => failure.to_string(),
    }
}
