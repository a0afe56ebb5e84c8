//! Keeps what was typed between runs.

use std::io;
use std::path::{Path, PathBuf};

use rustyline::history::{FileHistory, History};

use crate::cli::console::tell;

/// Without a path, history lasts only as long as the process.
pub struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    pub fn open(history: &mut FileHistory) -> Self {
        let usual = || {
            Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("saddle").join("history"))
        };
        let path = std::env::var_os("SADDLE_HISTORY").map(PathBuf::from).or_else(usual);
        // An empty name or a device such as /dev/null asks for no file.
        let is_usable = |path: &PathBuf| path.is_file() || path.is_dir() || !path.exists();
        let mut file = Self(path.filter(|path| !path.as_os_str().is_empty()).filter(is_usable));
        file.attempt(|path| if path.exists() { history.load(path) } else { Ok(()) });
        file
    }

    /// Writes at once, so that neither a killed process nor a second one loses an entry.
    pub fn add(&mut self, history: &mut FileHistory, entry: &str) {
        if history.add(entry).unwrap_or(false) {
            self.attempt(|path| {
                path.parent().map_or(io::Result::Ok(()), std::fs::create_dir_all)?;
                history.append(path)
            });
        }
    }

    /// The first failure is told, and the file is then left alone.
    fn attempt(&mut self, work: impl FnOnce(&Path) -> rustyline::Result<()>) {
        if let Some(path) = &self.0
            && let Err(failure) = work(path)
        {
            tell(&format!("warning: cannot keep history in {}: {failure}", path.display()));
            self.0 = None;
        }
    }
}
