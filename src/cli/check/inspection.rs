//! Runs one file for its diagnostics alone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::cli::Context;
use crate::cli::input::Input;
use crate::cli::overlay::{Overlay, Stamps};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::eval::{Listener, Mode, Outcome};
use crate::math::Stop;
use crate::render::diagnostics::{Assertion, Located, human};
use crate::render::terminal::Style;

/// The result holds only plain data, so that it can leave the thread that made it.
pub struct Inspection {
    /// The diagnostics in the order of their lines, each with its drawing if that was asked for.
    pub found: Vec<(Located, String)>,
    /// Each `assert` that ran is here once, however often it ran.
    pub assertions: Vec<Assertion>,
    pub asserts_run: usize,
    /// What the file imported or loaded, or tried to.
    pub stamps: Stamps,
    pub has_wrong_setting: bool,
    /// An earlier file used up the time or the memory, so this one has not run.
    pub was_skipped: bool,
}

#[derive(Default)]
struct Inspector {
    file: String,
    style: Option<Style>,
    found: RefCell<Vec<(Located, String)>>,
    assertions: RefCell<BTreeMap<Span, Assertion>>,
}

impl Listener for Inspector {
    fn report(&self, diagnostic: &Diagnostic, sources: &Sources) {
        let drawn =
            self.style.map_or_else(String::new, |style| human(diagnostic, sources, style) + "\n");
        self.found.borrow_mut().push((Located::new(diagnostic, sources, &self.file), drawn));
    }

    fn asserted(&self, condition: Span, failure: Option<&Diagnostic>, sources: &Sources) {
        let mut assertions = self.assertions.borrow_mut();
        let assertion =
            assertions.entry(condition).or_insert_with(|| Assertion::new(condition, sources));
        assertion
            .failures
            .extend(failure.map(|failure| Located::new(failure, sources, &self.file)));
    }
}

/// `style` is set where diagnostics are drawn for a person.
pub fn inspect(input: &Input, style: Option<Style>, context: &Context) -> Inspection {
    let overlay = Rc::new(Overlay::default());
    let inspector = Rc::new(Inspector {
        file: input.path.display().to_string(),
        style,
        ..Inspector::default()
    });
    let stop = context.supervisor.budget.check().err();
    let outcome = if let Some(stop) = stop {
        let mut skipped = Diagnostic::from(stop);
        skipped.message = format!("{} was not checked: {}", inspector.file, skipped.message);
        // Whoever presses Ctrl-C wants the prompt back, and the counts say what was left.
        if stop != Stop::Interrupted {
            inspector.report(&skipped, &Sources::default());
        }
        Outcome::default()
    } else {
        let mut session = context.session(overlay.clone(), inspector.clone());
        input.run(&mut session, Mode::Check, &context.options)
    };
    let mut found = inspector.found.take();
    found.sort_by_cached_key(|(located, _)| (located.place.file.clone(), located.place.start.line));
    Inspection {
        found,
        assertions: inspector.assertions.take().into_values().collect(),
        asserts_run: outcome.asserts,
        stamps: overlay.stamps.take(),
        has_wrong_setting: outcome.has_wrong_setting,
        was_skipped: stop.is_some(),
    }
}
