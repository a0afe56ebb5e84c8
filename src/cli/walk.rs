//! Finds the files that `check` and `fmt` work on.

use std::collections::HashSet;
use std::path::PathBuf;

/// The files named, and the `.game` files in the folders named, in a fixed order.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build() {
            let path = entry.map_err(|failure| failure.to_string())?.into_path();
            let is_game = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("game"));
            if is_game && path.is_file() {
                files.push(path.strip_prefix(".").map_or(path.clone(), PathBuf::from));
            }
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    if files.is_empty() { Err("found no .game file".into()) } else { Ok(files) }
}
