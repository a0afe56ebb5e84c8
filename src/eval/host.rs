//! All that a session needs of the world outside.

use std::io::{self, Read};
use std::path::Path;

use super::limits::MAX_FILE_BYTES;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result, Sources, Span, error};

pub trait Host {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_ordinary_file(path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()>;

    /// Prints a value.
    fn show(&self, value: &Value) -> Result<()>;

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources);

    /// An assert with this condition has run.
    fn asserted(&self, _condition: Span, _failure: Option<&Diagnostic>, _sources: &Sources) {}

    /// A statement at the top of the file has run, and with it this many asserts.
    fn ran(&self, _statement: Span, _asserts: usize) {}
}

/// Refuses folders, devices and pipes, which could be endless or block.
pub fn read_ordinary_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other(if metadata.is_dir() {
            "it is a folder"
        } else {
            "it is not an ordinary file"
        }));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(MAX_FILE_BYTES) as usize + 1);
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// `verb` is "read" or "write".
pub fn file_error(verb: &str, path: &Path, failure: &io::Error) -> Diagnostic {
    let reason = match failure.kind() {
        io::ErrorKind::NotFound if verb == "read" => "there is no such file".into(),
        io::ErrorKind::NotFound => "there is no such folder".into(),
        io::ErrorKind::PermissionDenied => "permission is denied".into(),
        _ => failure.to_string(),
    };
    error!(File, "cannot {verb} {}: {reason}", path.display())
}
