//! `saddle check`: runs files for their diagnostics alone.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Status;
use super::arguments::{Check, Format, Options};
use super::console::{complain, emit, style, wrong_call};
use super::run::read_inputs;
use super::watch::Watch;
use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Result, Sources};
use crate::eval::{Host, Mode, Session, Value, read_ordinary_file};
use crate::library;
use crate::render::diagnostics::{Located, human};
use crate::render::terminal::Style;

/// Prints nothing and writes nothing. What a file saves is kept in memory, so that it can load it again.
struct Inspector {
    file: String,
    /// Set where diagnostics are drawn for a person.
    style: Option<Style>,
    saved: RefCell<HashMap<PathBuf, Vec<u8>>>,
    found: RefCell<Vec<(Located, String)>>,
}

impl Host for Inspector {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.saved.borrow().get(path).cloned().map_or_else(|| read_ordinary_file(path), Ok)
    }

    fn write(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        self.saved.borrow_mut().insert(path.into(), contents.into());
        Ok(())
    }

    fn show(&self, _: &Value) -> Result<()> {
        Ok(())
    }

    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let drawn = self.style.map_or_else(String::new, |style| human(diagnostic, sources, style) + "\n");
        self.found.borrow_mut().push((Located::new(diagnostic, sources, &self.file), drawn));
    }
}

/// The files named, and the `.game` files in the folders named, in a fixed order.
fn files_in(paths: &[PathBuf]) -> std::result::Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build() {
            let path = entry.map_err(|failure| failure.to_string())?.into_path();
            files.extend(
                (path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("game"))
                    && path.is_file())
                .then_some(path),
            );
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    if files.is_empty() { Err("found no .game file to check".into()) } else { Ok(files) }
}

pub(super) fn check(check: &Check, options: &Options, watch: &Watch) -> Status {
    let inputs = match files_in(&check.paths)
        .map_err(|message| wrong_call(&message))
        .and_then(|files| read_inputs(&files, options))
    {
        Ok(inputs) => inputs,
        Err(status) => return status,
    };
    let format = if options.json { Format::Json } else { check.format };
    let (mut all, mut files, mut asserts, mut status) = (Vec::<Located>::new(), 0, 0, Status::Success);
    for input in &inputs {
        let style = (format == Format::Human).then(|| style(options, &io::stderr()));
        let inspector = Rc::new(Inspector {
            file: input.path.display().to_string(),
            style,
            saved: RefCell::default(),
            found: RefCell::default(),
        });
        let outcome = input.run(
            &mut Session::new(library::builtins(), inspector.clone(), watch.budget.clone()),
            Mode::Check,
            options,
        );
        (files, asserts) = (files + 1, asserts + outcome.asserts);
        if outcome.errors > 0 || check.deny_warnings && outcome.warnings > 0 {
            status = if outcome.wrong_setting { Status::WrongCall } else { Status::Failure };
        }
        let mut found = inspector.found.take();
        // A file that several others import has its errors told once.
        found.retain(|(located, _)| !all.contains(located));
        found.sort_by_cached_key(|(located, _)| (located.place.file.clone(), located.place.start.line));
        for (located, drawn) in found {
            watch.printing(|| match format {
                Format::Human => complain(&drawn),
                Format::Short => emit(&(located.short() + "\n"), status),
                Format::Json => {}
            });
            all.push(located);
        }
        if outcome.was_stopped {
            break;
        }
    }
    let warnings = all.iter().filter(|located| located.code.is_warning()).count();
    let counts =
        [(files, "file"), (asserts, "assert"), (all.len() - warnings, "error"), (warnings, "warning")]
            .map(|(count, noun)| counted(count, noun));
    watch.printing(|| match format {
        Format::Json => {
            emit(&format!("{}\n", all.iter().map(Located::json).collect::<serde_json::Value>()), status)
        }
        _ => complain(&format!("Checked {}: {}.\n", counts[0], counts[1..].join(", "))),
    });
    status
}
