//! The host of `check` and of the language server, which must leave the disk as it is.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::facade::{Disk, Host};

/// When a file was last changed, and its size. It is `None` where the file cannot be reached.
pub type Stamp = Option<(SystemTime, u64)>;
pub type Stamps = HashMap<PathBuf, Stamp>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub fn has_changed(stamps: &Stamps) -> bool {
    stamps.iter().any(|(file, known)| stamp(file) != *known)
}

/// Keeps what is written in memory, where it hides the file on the disk from later reads.
#[derive(Default)]
pub struct Overlay {
    written: RefCell<HashMap<PathBuf, Vec<u8>>>,
    /// Each file that was asked for, as it was at that moment.
    pub stamps: RefCell<Stamps>,
}

impl Overlay {
    pub fn insert(&self, path: &Path, contents: &[u8]) {
        self.written.borrow_mut().insert(Disk.identity(path), contents.into());
    }
}

impl Host for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.stamps.borrow_mut().entry(path.into()).or_insert_with(|| stamp(path));
        self.written.borrow().get(&Disk.identity(path)).cloned().map_or_else(|| Disk.read(path), Ok)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.insert(path, contents);
        Ok(())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        Disk.is_same_file(first, second)
    }
}
