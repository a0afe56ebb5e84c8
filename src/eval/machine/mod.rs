//! The machine that runs bytecode. Its registers and its frames live on the heap.
//!
//! `quick` runs instructions on words and small collections. It leaves the rest to `operations` and
//! `calls`, so every other kind of number, and every comparison that may be in doubt, passes through
//! `Machine::binary` and `Machine::compare`.

mod access;
mod allocation;
mod arguments;
pub mod arithmetic;
mod arranging;
mod asserts;
mod by_member;
mod calls;
mod cases;
mod differences;
mod files;
mod formulas;
mod fragments;
mod frames;
mod generators;
mod givens;
mod merging;
mod names;
mod operations;
mod quick;
mod registers;
mod rules;
mod short_lists;
mod statements;
pub(super) mod turns;

use std::rc::Rc;

use rustc_hash::FxHashSet;

pub use arranging::Cases;
pub(super) use by_member::Printing;
use cases::{Across, CaseMemory, Held};
use frames::Activation;
pub(super) use generators::{Calls, Generator};
pub use merging::Likeness;
pub(super) use rules::QuickRule;

use super::builtin::Builtin;
use super::code::{Closure, Function};
use super::games::Game;
use super::host::{Files, Listener};
use super::ledger::Ledger;
use super::value::{GameCall, Value};
use crate::diagnostic::{Code, Diagnostic, Result, Sources, Span, error};
use crate::eval::value::{GRID_HINT, SET_HINT};
use crate::math::Budget;
use crate::math::algebra::{Case, Letters, Region};
use crate::solve::combinatorial::search::Arena;

pub struct Machine {
    pub budget: Budget,
    pub letters: Rc<Letters>,
    /// Each is a `given` that allows several ranges, and so cannot simply be assumed.
    pub(super) alternatives: Vec<Region>,
    /// While a statement runs in one of its cases, what it prints and reports waits here.
    held: Option<Held>,
    /// Each letter has the name that it was given, and the alias of the import that brought it.
    spellings: Vec<(String, Option<String>)>,
    case_memory: CaseMemory,
    across: Across,
    printing: Option<Printing>,
    pub sources: Sources,
    pub builtins: &'static [Builtin],
    prepare_game: Preparer,
    pub(super) files: Box<dyn Files>,
    pub(super) ledger: Ledger,
    pub(super) listener: Rc<dyn Listener>,
    pub(super) stack: Vec<Value>,
    pub(super) globals: Vec<Global>,
    pub(super) tally: Tally,
    /// While an imported file runs, nothing is printed or saved.
    pub(super) is_muted: bool,
    /// What searches have learnt of positions.
    pub(super) positions: Option<Box<(Arena<Rc<GameCall>>, Calls)>>,
    warned: FxHashSet<Span>,
    /// Statements with letters have reported these during this run.
    faults: Vec<Diagnostic>,
    /// The functions that wait for a call to return, or for a search to want another option.
    waiting: Vec<Activation>,
    /// The items of the list comprehensions in progress.
    pending: Vec<Value>,
    /// The number of calls in progress.
    depth: usize,
    nested_runs: usize,
    /// The rough size of the values built since the listener last heard of any.
    bytes_built: usize,
}

/// The library does this work before it lays out a game.
pub type Preparer = fn(&Game, &mut Machine) -> Result<()>;

#[derive(Clone)]
pub(super) enum Global {
    /// A `let` whose line has not run.
    Unset,
    Ready(Value),
    /// A `let` whose value depends on the letters.
    Cases(Rc<[Case<Value>]>),
    /// The value of this statement, which has printed only its members.
    Deferred(Rc<Closure>),
    /// A game without parameters, built when first needed.
    Lazy(Rc<Closure>),
    Building,
    Failed,
}

/// What has happened so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub errors: usize,
    pub asserts: usize,
    /// Values printed and files saved.
    pub effects: usize,
    pub was_stopped: bool,
}

/// The slots of a function, for running parts of it one at a time.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub base: usize,
    /// Any closure of the function's group: they share their captures.
    pub closure: &'a Rc<Closure>,
    pub member: usize,
}

impl<'a> Frame<'a> {
    #[inline]
    pub fn function(&self) -> &'a Function {
        &self.closure.group.members[self.member]
    }
}

impl Machine {
    pub(super) fn new(
        builtins: &'static [Builtin],
        prepare_game: Preparer,
        files: Box<dyn Files>,
        listener: Rc<dyn Listener>,
        budget: Budget,
    ) -> Self {
        Self {
            letters: Rc::new(Letters::new(budget.clone())),
            alternatives: Vec::new(),
            held: None,
            spellings: Vec::new(),
            across: Across::default(),
            printing: None,
            case_memory: CaseMemory::default(),
            budget,
            builtins,
            prepare_game,
            sources: Sources::default(),
            files,
            ledger: Ledger::default(),
            listener,
            stack: Vec::new(),
            globals: Vec::new(),
            tally: Tally::default(),
            is_muted: false,
            positions: None,
            warned: FxHashSet::default(),
            faults: Vec::new(),
            waiting: Vec::new(),
            pending: Vec::new(),
            depth: 0,
            nested_runs: 0,
            bytes_built: 0,
        }
    }

    /// Each run has a tally of its own.
    pub(super) fn start_run(&mut self) {
        self.tally = Tally::default();
        self.faults.clear();
    }

    pub fn report(&mut self, diagnostic: &Diagnostic) {
        if let Some(held) = &mut self.held {
            return held.diagnostics.push(diagnostic.clone());
        }
        // An echo is shown only where its cause was not, as when the cause lay in an earlier entry
        // of the REPL.
        if diagnostic.is_echo && self.tally.errors > 0 || self.tally.was_stopped {
            return;
        }
        self.tally.was_stopped = diagnostic.code == Code::Stopped;
        self.tally.errors += usize::from(diagnostic.is_error());
        let hints_at_letters = diagnostic.help.as_ref().is_some_and(|help| help.contains(SET_HINT));
        match hints_at_letters && self.letters.declared().is_empty() {
            true => self.listener.report(&diagnostic.clone().help(GRID_HINT), &self.sources),
            false => self.listener.report(diagnostic, &self.sources),
        }
    }

    /// Reports a warning about a result, but only the first at each place, since loops repeat it.
    #[inline]
    pub fn warn(&mut self, warning: Option<Diagnostic>, span: Span) {
        if let Some(warning) = warning
            && self.warned.insert(span)
        {
            self.report(&warning.at(span));
        }
    }

    pub fn show(&mut self, value: &Value) -> Result<()> {
        self.tally.effects += 1;
        if self.is_muted {
            return Ok(());
        }
        self.prepare_layout(value)?;
        let Some(held) = &mut self.held else { return self.listener.show(value) };
        held.shown.push(cases::simplified(value, &self.letters));
        Ok(())
    }

    /// A layout has no budget, so the long work that it needs is done here first.
    pub fn prepare_layout(&mut self, value: &Value) -> Result<()> {
        let (Value::Game(game), prepare) = (value, self.prepare_game) else { return Ok(()) };
        if self.held.is_some() || self.letters.declared().is_empty() {
            return prepare(game, self);
        }
        // Outside a statement, a question about letters would narrow them for good.
        self.explore_within(&[], |machine| prepare(game, machine)).map(drop)
    }

    #[inline]
    pub(super) fn global(&mut self, global: usize, span: Span) -> Result<Value> {
        match &self.globals[global] {
            Global::Ready(value) => Ok(value.clone()),
            _ => self.force(global, span),
        }
    }

    #[cold]
    fn force(&mut self, global: usize, span: Span) -> Result<Value> {
        let game = match &self.globals[global] {
            Global::Ready(value) => return Ok(value.clone()),
            Global::Cases(cases) => return self.in_this_case(cases),
            Global::Deferred(unit) => return self.deferred(&unit.clone()),
            Global::Lazy(game) => game.clone(),
            Global::Failed => return Err(Diagnostic::echo().at(span)),
            Global::Unset => return Err(self.too_early(span)),
            Global::Building => {
                let error = error!(
                    UsedTooEarly,
                    "the game `{}` is built from itself",
                    self.sources.text(span)
                )
                .at(span);
                return Err(error.help(
                    "a game that uses itself needs a parameter, and a case in which it stops",
                ));
            }
        };
        if let Some(built) = self.case_memory().games.get(&global).cloned() {
            self.letters.note_dependence();
            return Ok(built);
        }
        self.globals[global] = Global::Building;
        let questions = self.letters.questions();
        let built = self.call(&Value::Closure(game.clone()), [], span);
        self.globals[global] = match &built {
            // It may be another game in another case.
            _ if self.letters.questions() != questions => {
                self.case_memory().games.extend(built.iter().map(|value| (global, value.clone())));
                Global::Lazy(game)
            }
            Ok(value) => Global::Ready(value.clone()),
            // These depend on when the game is asked for, and a later use may succeed.
            Err(error)
                if matches!(error.code, Code::Stopped | Code::UsedTooEarly | Code::Undecided)
                    && !error.is_echo =>
            {
                Global::Lazy(game)
            }
            Err(_) => Global::Failed,
        };
        built
    }

    #[cold]
    fn too_early(&self, span: Span) -> Diagnostic {
        let name = self.sources.text(span);
        error!(UsedTooEarly, "`{name}` is needed before its `let` has run")
            .at(span)
            .help(format!("move `let {name}` above the first use of this function or game"))
    }
}
