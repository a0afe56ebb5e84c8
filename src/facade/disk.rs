//! The host with the computer's own files.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is the way to the disk"
)]

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Host;
use crate::eval::limits::MAX_FILE_BYTES;

const NOT_ORDINARY: &str = "it is not an ordinary file";

/// The [`Host`] that reads and writes any file that the process may, as the command does.
///
/// It refuses to read devices and pipes, which could block, and files above 64 MB. It replaces a
/// file in one step, so that a failure leaves the old one whole.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// Reads a stream to its end, unless it is longer than a file may be.
    pub(crate) fn read_stream(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
        }
        Ok(bytes)
    }
}

impl Host for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match fs::metadata(path)? {
            found if found.is_file() => Self::read_stream(&mut File::open(path)?),
            found if found.is_dir() => Err(io::Error::other("it is a folder")),
            _ => Err(io::Error::other(NOT_ORDINARY)),
        }
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let path = self.identity(path);
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other(NOT_ORDINARY));
        }
        // `create_new` gives the usual permissions, where `tempfile` would make a private file.
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file_mut().write_all(contents)?;
        draft.persist(&path)?;
        Ok(())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }
}
