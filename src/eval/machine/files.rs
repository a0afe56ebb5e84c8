//! Reads and writes the files that a program names.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};

use super::Machine;
use crate::diagnostic::{Result, Source, Span, error};
use crate::eval::host::{read_error, write_error};
use crate::eval::ledger::Reading;
use crate::formats::text::decode_as;

impl Machine {
    /// Resolves a path as seen from the file in which `named_at` lies.
    pub fn path(&self, path: &str, named_at: Span) -> PathBuf {
        self.sources.holding(named_at).folder.join(path)
    }

    /// Reads a data file.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.read_as(path, Reading::Data)
    }

    pub(in crate::eval) fn read_as(&mut self, path: &Path, reading: Reading) -> Result<Vec<u8>> {
        let contents = self.files.read(path).map_err(|failure| read_error(path, &failure))?;
        self.ledger.note_read(self.files.identity(path), &contents, reading);
        Ok(contents)
    }

    /// Refuses to let source be replaced, and backs up a loaded file with a warning at `span`.
    pub fn protect(&mut self, path: &Path, span: Span) -> Result<()> {
        if !self.is_muted
            && let Some(warning) = self.ledger.protect(path, &*self.files)?
        {
            self.report(&warning.at(span));
        }
        Ok(())
    }

    pub fn write(&mut self, path: &Path, contents: &[u8]) -> Result<()> {
        self.tally.effects += 1;
        if !self.is_muted {
            self.files.write(path, contents).map_err(|failure| write_error(path, &failure))?;
            self.ledger.note_written(self.files.identity(path), contents);
        }
        Ok(())
    }

    pub fn add_source(&mut self, name: &str, folder: &Path, text: String) -> Result<Rc<Source>> {
        self.add_part(name, folder, text, 0)
    }

    /// Adds a text that has `lines_above` it in the input that `name` stands for.
    pub fn add_part(
        &mut self,
        name: &str,
        folder: &Path,
        text: String,
        lines_above: usize,
    ) -> Result<Rc<Source>> {
        self.sources
            .add(name.into(), folder.into(), text, lines_above)
            .ok_or_else(|| error!(TooLarge, "more than 4 GB of text has been read"))
    }

    /// Decodes the text of the file at `path`, and keeps it for diagnostics to point into.
    pub fn add_file(&mut self, path: &Path, bytes: &[u8]) -> Result<Rc<Source>> {
        self.add_encoded(path, bytes, UTF_8)
    }

    pub fn add_encoded(
        &mut self,
        path: &Path,
        bytes: &[u8],
        encoding: &'static Encoding,
    ) -> Result<Rc<Source>> {
        let name = path.display().to_string();
        let folder = path.parent().unwrap_or(Path::new(""));
        match decode_as(encoding, bytes) {
            Ok(text) => self.add_source(&name, folder, text),
            Err(failure) => {
                let readable: String = String::from_utf8_lossy(bytes)
                    .split_inclusive('\n')
                    .take(failure.line)
                    .collect();
                let start =
                    readable.trim_end_matches('\n').rfind('\n').map_or(0, |newline| newline + 1);
                let place =
                    readable[start..].find('\u{FFFD}').map_or(start, |offset| start + offset);
                let source = self.add_source(&name, folder, readable)?;
                Err(error!(Encoding, "{}", failure.message)
                    .at(Span::new(source.base, place..place)))
            }
        }
    }
}
