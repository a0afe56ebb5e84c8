//! The files that the user has given to the page, under those that the program saves.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::bridge;
use crate::facade::Host;

#[derive(Default)]
pub struct Files {
    saved: RefCell<HashMap<PathBuf, Vec<u8>>>,
}

impl Host for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.identity(path);
        let saved = self.saved.borrow().get(&path).cloned();
        saved
            .or_else(|| bridge::read_file(&path.to_string_lossy()))
            .ok_or(ErrorKind::NotFound.into())
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let path = self.identity(path);
        bridge::offer_file(&path.to_string_lossy(), contents);
        self.saved.borrow_mut().insert(path, contents.into());
        Ok(())
    }

    /// The user's own file is never changed.
    fn back_up(&self, _: &Path, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
