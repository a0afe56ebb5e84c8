//! The host with the computer's own files.
#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "this is the way to the disk"
)]

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Host;
use crate::eval::limits::MAX_FILE_BYTES;

const NOT_ORDINARY: &str = "it is not an ordinary file";

/// The [`Host`] that reads and writes any file that the process may, as the command does.
///
/// It refuses to read devices and pipes, which could block, and files above 64 MB. It refuses
/// to write a read-only file. It replaces a file in one step, so that a failure leaves the old one
/// whole, and writes in place only where a new file would lose its owner or its hard links.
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

    /// Writes a file that does not exist yet. A failure leaves nothing behind.
    #[cfg(feature = "cli")]
    pub(crate) fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
        filled(draft_beside(path)?, contents)?.persist_noclobber(path)?;
        Ok(())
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
        let (file, old) = match open_to_replace(&path) {
            Ok(opened) => opened,
            Err(failure) if failure.kind() != ErrorKind::NotFound => return Err(failure),
            // The link leads to a file that is yet to be made.
            Err(_) if path.is_symlink() => return fs::write(path, contents),
            Err(_) => return replace(&path, draft_beside(&path)?, contents),
        };
        match draft_beside(&path) {
            Ok(draft) if can_stand_in(draft.as_file(), &old) => {
                drop(file);
                draft.as_file().set_permissions(old.permissions())?;
                replace(&path, draft, contents)
            }
            _ => write_in_place(file, old.len(), contents),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
    }

    #[cfg(unix)]
    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        let inode = |path| fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
        inode(first).is_some_and(|first| Some(first) == inode(second))
    }

    fn back_up(&self, path: &Path, backup: &Path) -> io::Result<()> {
        // A file that cannot be replaced needs no backup.
        let (_, old) = open_to_replace(path)?;
        if backup.symlink_metadata().is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let draft = draft_beside(backup)?;
        draft.as_file().set_permissions(old.permissions())?;
        filled(draft, &self.read(path)?)?.persist_noclobber(backup)?;
        Ok(())
    }
}

fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// Renaming a draft over a file asks only the folder's permission, so the file's is asked here.
fn open_to_replace(path: &Path) -> io::Result<(File, Metadata)> {
    match fs::metadata(path)? {
        old if !old.is_file() => Err(io::Error::other(NOT_ORDINARY)),
        old if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        old => Ok((File::options().write(true).open(path)?, old)),
    }
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    // `create_new` gives the usual permissions, where `tempfile` would make a private file.
    tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))
}

fn filled(mut draft: NamedTempFile, contents: &[u8]) -> io::Result<NamedTempFile> {
    draft.as_file_mut().write_all(contents)?;
    Ok(draft)
}

fn replace(path: &Path, draft: NamedTempFile, contents: &[u8]) -> io::Result<()> {
    filled(draft, contents)?.persist(path)?;
    Ok(())
}

/// Gives the draft the old file's owner, and says whether it can then take that file's place.
#[cfg(unix)]
fn can_stand_in(draft: &File, old: &Metadata) -> bool {
    old.nlink() == 1 && fchown(draft, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_draft: &File, _old: &Metadata) -> bool {
    true
}

/// The file grows first, so that a full disk is met while the old contents are still whole.
fn write_in_place(mut file: File, old_length: u64, contents: &[u8]) -> io::Result<()> {
    let (head, growth) = contents.split_at(old_length.min(contents.len() as u64) as usize);
    file.seek(SeekFrom::Start(old_length))?;
    file.write_all(growth).inspect_err(|_| _ = file.set_len(old_length))?;
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(contents.len() as u64)
}
