//! Running the command, and finding the files that drive the tests.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs};

use assert_cmd::Command;
use tempfile::TempDir;

/// Only there so that a hang fails the test.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file in a folder and its subfolders, relative to it and sorted.
fn all_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if name == Path::new("node_modules") || name == Path::new("target") {
            continue;
        }
        if entry.path().is_dir() {
            files.extend(all_files(&entry.path()).iter().map(|file| name.join(file)));
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}

/// The names of the files with this extension under a folder of the repository, relative to it.
pub fn files_in(folder: &str, extension: &str) -> Vec<String> {
    let names: Vec<_> = all_files(&repository().join(folder))
        .iter()
        .filter(|file| file.extension().is_some_and(|found| found == extension))
        .map(|file| file.to_str().unwrap().replace('\\', "/"))
        .collect();
    assert!(!names.is_empty(), "no .{extension} file in {folder}");
    names
}

/// Fails with every fault at once, so that one run shows them all.
#[track_caller]
pub fn assert_no_faults(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
}

/// A temporary folder for the command to run in.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Holds a copy of a folder of the repository.
    pub fn copy_of(folder: &str) -> Self {
        let source = repository().join(folder);
        all_files(&source).iter().fold(Self::new(), |sandbox, file| {
            sandbox.with(file, fs::read(source.join(file)).unwrap())
        })
    }

    pub fn with(self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path().join(file)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_saddle"));
        command.args(arguments).current_dir(self.path()).env_remove("GITHUB_WORKSPACE");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn saddle(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments), "")
    }
}

/// Runs a program as the file `main.game`, alone in its folder.
pub fn run_program(source: impl AsRef<[u8]>) -> Run {
    Sandbox::new().with("main.game", source).saddle(&["main.game"])
}

#[derive(PartialEq, Eq)]
pub struct Run {
    /// `None` where a signal ended the process.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: std::process::Command, input: &str) -> Self {
        let output =
            Command::from_std(command).timeout(PATIENCE).write_stdin(input).output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Succeeded without a warning.
    pub fn is_clean(&self) -> bool {
        self.status == Some(0) && self.stderr.is_empty()
    }

    /// The output of a clean run.
    #[track_caller]
    pub fn printed(&self) -> &str {
        assert!(self.is_clean(), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    pub fn assert_ends(&self, status: i32, complaint: &str) {
        assert!(self.status == Some(status) && self.stderr.contains(complaint), "{self:?}");
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|failure| panic!("{failure}: {self:?}"))
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "exit status {:?}\n{}{}", self.status, self.stdout, self.stderr)
    }
}
