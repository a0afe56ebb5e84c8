//! Runs one file for its diagnostics alone.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use crate::cli::arguments::Options;
use crate::cli::run::Input;
use crate::diagnostic::{Diagnostic, Result, Sources, Span};
use crate::eval::{Host, Mode, Session, Value, read_ordinary_file};
use crate::library;
use crate::math::Budget;
use crate::render::diagnostics::{Assertion, Located, human};
use crate::render::terminal::Style;

/// When a file was last changed, and its size; `None` where it cannot be read.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Plain data, so that it can leave the thread that made it.
pub struct Inspection {
    /// In the order of their lines, each with its drawing for a person if that was asked for.
    pub found: Vec<(Located, String)>,
    /// Each `assert` that ran.
    pub assertions: Vec<Assertion>,
    /// How often they ran in all.
    pub asserts: usize,
    /// What it imported or loaded, or tried to.
    pub read: Vec<(PathBuf, Stamp)>,
    pub has_wrong_setting: bool,
    pub was_stopped: bool,
}

/// Prints nothing and writes nothing. What a file saves is kept in memory, so that it can load it again.
#[derive(Default)]
struct Inspector {
    file: String,
    style: Option<Style>,
    saved: RefCell<HashMap<PathBuf, Vec<u8>>>,
    read: RefCell<BTreeMap<PathBuf, Stamp>>,
    found: RefCell<Vec<(Located, String)>>,
    assertions: RefCell<BTreeMap<Span, Assertion>>,
}

impl Host for Inspector {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read.borrow_mut().entry(path.into()).or_insert_with(|| stamp(path));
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

    fn asserted(&self, condition: Span, failure: Option<&Diagnostic>, sources: &Sources) {
        let mut assertions = self.assertions.borrow_mut();
        let assertion = assertions.entry(condition).or_insert_with(|| Assertion::new(condition, sources));
        assertion.failures.extend(failure.map(|failure| Located::new(failure, sources, &self.file)));
    }
}

/// `style` is set where diagnostics are drawn for a person.
pub fn inspect(input: &Input, style: Option<Style>, options: &Options, budget: &Budget) -> Inspection {
    let inspector =
        Rc::new(Inspector { file: input.path.display().to_string(), style, ..Inspector::default() });
    let outcome = input.run(
        &mut Session::new(library::builtins(), inspector.clone(), budget.clone()),
        Mode::Check,
        options,
    );
    let mut found = inspector.found.take();
    found.sort_by_cached_key(|(located, _)| (located.place.file.clone(), located.place.start.line));
    Inspection {
        found,
        assertions: inspector.assertions.take().into_values().collect(),
        asserts: outcome.asserts,
        read: inspector.read.take().into_iter().collect(),
        has_wrong_setting: outcome.wrong_setting,
        was_stopped: outcome.was_stopped,
    }
}
