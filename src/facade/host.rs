//! The caller's side of a session.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::{Output, Problem};
use crate::eval::Files;

/// All that a program can reach outside its [`Session`](super::Session).
///
/// Every method has a default that does nothing, so `()` is the host without files.
/// [`Disk`](super::Disk) is the host with the computer's own. To look at your host after a run,
/// give the session an [`Rc`] of it.
///
/// ```
/// use std::cell::RefCell;
/// use std::io;
/// use std::path::Path;
/// use std::rc::Rc;
///
/// use saddlepoint::{Host, Output, Session};
///
/// #[derive(Default)]
/// struct Page(RefCell<String>);
///
/// impl Host for Page {
///     fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
///         if path == "prices.game" {
///             Ok("let cost = 5".into())
///         } else {
///             Err(io::ErrorKind::NotFound.into())
///         }
///     }
///
///     fn show(&self, output: &Output) {
///         self.0.borrow_mut().push_str(&output.html());
///     }
/// }
///
/// let page = Rc::new(Page::default());
/// Session::new(page.clone()).run("import \"prices.game\"\nsolve([[cost, 1], [1, 2]])")?;
/// assert!(page.0.borrow().contains("<table>"));
/// # Ok::<(), saddlepoint::Error>(())
/// ```
pub trait Host {
    /// Gives the contents of a file to `import`, `load` or `matchups`. The path has been joined to
    /// the folder of the source that names it.
    fn read(&self, _path: &Path) -> io::Result<Vec<u8>> {
        Err(ErrorKind::NotFound.into())
    }

    /// Stores what `save` writes.
    fn write(&self, _path: &Path, _contents: &[u8]) -> io::Result<()> {
        Err(io::Error::other("files cannot be saved here"))
    }

    /// Gives the same answer for every path to one file, so that a file is imported once and a
    /// cycle of imports is noticed. The default only resolves `.` and `..`.
    fn identity(&self, path: &Path) -> PathBuf {
        without_dots(path)
    }

    /// Says whether writing to one path would change the file at the other. The default compares
    /// their identities.
    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        self.identity(first) == self.identity(second)
    }

    /// Copies a loaded file that `save` is about to replace. If `backup` is taken, it must fail
    /// with [`ErrorKind::AlreadyExists`]. The default reads and writes.
    fn back_up(&self, path: &Path, backup: &Path) -> io::Result<()> {
        if self.read(backup).is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.write(backup, &self.read(path)?)
    }

    /// Receives each value at the moment that it is printed.
    fn show(&self, _output: &Output) {}

    /// Receives each error and warning at the moment that it is found.
    fn report(&self, _problem: &Problem) {}
}

/// Resolves `.` and `..` by the path's text alone.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

impl Host for () {}

impl<H: Host + ?Sized> Host for Rc<H> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        H::read(self, path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        H::write(self, path, contents)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        H::identity(self, path)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        H::is_same_file(self, first, second)
    }

    fn back_up(&self, path: &Path, backup: &Path) -> io::Result<()> {
        H::back_up(self, path, backup)
    }

    fn show(&self, output: &Output) {
        H::show(self, output);
    }

    fn report(&self, problem: &Problem) {
        H::report(self, problem);
    }
}

impl<H: Host> Files for H {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Host::read(self, path)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        Host::write(self, path, contents)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Host::identity(self, path)
    }

    fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        Host::is_same_file(self, first, second)
    }

    fn back_up(&self, path: &Path, backup: &Path) -> io::Result<()> {
        Host::back_up(self, path, backup)
    }
}
