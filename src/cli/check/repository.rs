//! Names files as a CI service knows them: by their path from the root of the repository.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::cli::input::repository_of;
use crate::facade::{Disk, Host};
use crate::render::diagnostics::Located;

pub struct Repository {
    root: PathBuf,
    names: HashMap<String, String>,
}

impl Repository {
    /// A checkout without Git has no `.git` to mark its root.
    pub fn around_working_directory() -> Self {
        let here = Disk.identity(Path::new("."));
        let workspace = || {
            let workspace = Disk.identity(std::env::var_os("GITHUB_WORKSPACE")?.as_ref());
            here.starts_with(&workspace).then_some(workspace)
        };
        let root = repository_of(&here).or_else(workspace).unwrap_or(here);
        Self { root, names: HashMap::new() }
    }

    /// A name that is no file, such as `<stdin>`, stays as it is.
    pub fn name(&mut self, file: &str) -> String {
        let from_root = |file: &String| match Path::new(file).canonicalize() {
            Err(_) => file.clone(),
            Ok(path) => match path.strip_prefix(&self.root) {
                Ok(inside) => inside.iter().map(|part| part.display()).join("/"),
                Err(_) => path.display().to_string(),
            },
        };
        self.names.entry(file.into()).or_insert_with_key(from_root).clone()
    }

    pub fn renamed(&mut self, mut located: Located) -> Located {
        let labels = located.labels.iter_mut().map(|(place, _)| place);
        for place in labels.chain([&mut located.place]) {
            place.file = self.name(&place.file);
        }
        located
    }
}
