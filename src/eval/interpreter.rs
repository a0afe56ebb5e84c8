//! Takes files and entries from text to values, one after another, and keeps their definitions.
//! A run needs `limits::STACK_BYTES` of stack, which the facade's `Session` provides.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builtin::Builtin;
use super::games;
use super::host::{Files, Listener};
use super::ledger::Reading;
use super::limits::MAX_IMPORT_DEPTH;
use super::machine::{Global, Machine, Preparer, Printing, Tally};
use super::resolve::{Binding, Meaning, Names, Origin, Override, Program, Resolver};
use super::trace::Trace;
use super::value::Value;
use crate::diagnostic::{At, Diagnostic, Result, Source, Sources, Span, error, warning};
use crate::math::Budget;
use crate::syntax::ast::{Name, Statement, StatementKind};
use crate::syntax::{Outline, normalized, parse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Runs everything, and solves the games of a file that prints and asserts nothing.
    Run,
    /// Runs everything, and builds each game that needs no arguments.
    Check,
    /// Runs everything, and no more.
    Plain,
    /// Runs everything, and keeps the last value without printing it.
    Quiet,
    /// Leaves out asserts and prints, as `import` does.
    Definitions,
}

#[derive(Clone, Default)]
pub struct Outcome {
    pub errors: usize,
    pub asserts: usize,
    pub was_stopped: bool,
    /// The last value printed by a bare expression, and the statement that printed it.
    pub last: Option<(Span, Value)>,
    /// This is `None` where nothing could be run.
    pub trace: Option<Trace>,
    /// A replacement for a `let` is not an expression, so nothing has run.
    pub has_wrong_setting: bool,
}

pub struct Interpreter {
    machine: Machine,
    names: Names,
    /// The own definitions of each file imported during this run.
    imported: FxHashMap<PathBuf, Rc<Names>>,
    /// The files being read, outermost first.
    reading: Vec<PathBuf>,
    /// The names and expressions that `--set` gives to the next file.
    settings: Vec<(String, String)>,
    outcome: Outcome,
    /// This is the last value printed, as a name would keep it.
    last_kept: Option<Global>,
}

impl Interpreter {
    pub fn new(
        library: &'static [Builtin],
        prepare_game: Preparer,
        files: Box<dyn Files>,
        listener: Rc<dyn Listener>,
        budget: Budget,
    ) -> Self {
        Self {
            machine: Machine::new(library, prepare_game, files, listener, budget),
            names: Names::default(),
            imported: FxHashMap::default(),
            reading: Vec::new(),
            settings: Vec::new(),
            outcome: Outcome::default(),
            last_kept: None,
        }
    }

    /// Replaces top-level `let`s, each by the expression beside its name, in whatever runs next.
    pub fn set(&mut self, settings: Vec<(String, String)>) {
        self.settings = settings;
    }

    /// `path` names the text in diagnostics, and the text's own paths start from its folder.
    /// The definitions that work are kept, whatever else fails.
    pub fn run_text(&mut self, path: &Path, text: &[u8], mode: Mode) -> Outcome {
        let identity = self.machine.files.identity(path);
        self.machine.ledger.note_read(identity.clone(), text, Reading::Program);
        self.reading = vec![identity];
        let source = self.machine.add_file(path, text);
        let (outcome, defined) = self.attempt(source, mode);
        self.names.extend(defined);
        outcome
    }

    /// Runs an entry of the REPL. An error undoes all of it, and `_` is the last value printed.
    pub fn enter(&mut self, name: &str, lines_above: usize, text: &str) -> Outcome {
        self.reading.clear();
        let (globals, alternatives) =
            (self.machine.globals.clone(), self.machine.alternatives.len());
        let restore = self.machine.letters.checkpoint();
        let source = self.machine.add_part(name, Path::new(""), text.into(), lines_above);
        let (outcome, defined) = self.attempt(source, Mode::Plain);
        if outcome.errors > 0 {
            self.machine.globals = globals;
            self.machine.alternatives.truncate(alternatives);
            restore(&self.machine.letters);
            return outcome;
        }
        self.names.extend(defined);
        if let (Some(&(span, _)), Some(last)) = (outcome.last.as_ref(), self.last_kept.take()) {
            let meaning = Meaning::Global(self.machine.globals.len());
            self.machine.globals.push(last);
            self.names.insert(
                "_".into(),
                Binding { meaning, origin: Origin::Let, span, signature: None },
            );
        }
        outcome
    }

    /// Runs an expression for `Outcome::last`, and keeps nothing.
    pub fn evaluate(&mut self, expression: &str) -> Outcome {
        self.reading.clear();
        let source = self.machine.add_source("<expression>", Path::new(""), expression.into());
        let whole = source.as_ref().ok().map(|source| whole(source));
        let (mut outcome, _) = self.attempt(source, Mode::Quiet);
        if let (None, 0, Some(span)) = (&outcome.last, outcome.errors, whole) {
            self.machine.report(&error!(Syntax, "an expression is needed here").at(span));
            outcome.errors += 1;
        }
        outcome
    }

    /// Defines a name as `let` would, for a value that the host has built.
    pub fn define(&mut self, name: &str, value: Value) -> Result<()> {
        let source = self.machine.add_source("<host>", Path::new(""), name.into())?;
        let meaning = Meaning::Global(self.machine.globals.len());
        self.machine.globals.push(Global::Ready(value));
        let binding =
            Binding { meaning, origin: Origin::Let, span: whole(&source), signature: None };
        self.names.insert(name.into(), binding);
        Ok(())
    }

    /// Runs an expression as `evaluate` does, with names that last only for that.
    pub fn evaluate_with(
        &mut self,
        expression: &str,
        values: Vec<(String, Value)>,
    ) -> Result<Outcome> {
        let (names, first) = (self.names.clone(), self.machine.globals.len());
        let defined = values.into_iter().try_for_each(|(name, value)| self.define(&name, value));
        let own = first..self.machine.globals.len();
        let outcome = defined.map(|()| self.evaluate(expression));
        self.machine.globals[own].fill(Global::Failed);
        self.names = names;
        outcome
    }

    /// Does work outside any statement. An error is reported, at `span` if it has no place.
    pub fn with_machine<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Machine) -> Result<T>,
    ) -> Option<T> {
        self.machine.start_run();
        work(&mut self.machine).map_err(|error| self.machine.report(&error.at(span))).ok()
    }

    /// Runs a text, and gives those of its definitions that work.
    fn attempt(&mut self, source: Result<Rc<Source>>, mode: Mode) -> (Outcome, Names) {
        self.machine.start_run();
        self.imported.clear();
        let earlier = std::mem::take(&mut self.names);
        let (mut defined, mut trace) = match source {
            Ok(source) => match self.overrides() {
                Some(overrides) => {
                    self.run_source(&source, &earlier, mode, &overrides.iter().collect_vec())
                }
                None => (Names::default(), None),
            },
            Err(error) => {
                self.machine.report(&error);
                (Names::default(), None)
            }
        };
        self.names = earlier;
        defined.retain(|_, binding| match binding.meaning {
            Meaning::Global(global) => !matches!(self.machine.globals[global], Global::Failed),
            Meaning::Broken => false,
            _ => true,
        });
        if let Some(trace) = &mut trace {
            trace.definitions = places(&defined);
        }
        let Tally { errors, asserts, was_stopped, .. } = self.machine.tally;
        (
            Outcome { errors, asserts, was_stopped, trace, ..std::mem::take(&mut self.outcome) },
            defined,
        )
    }

    /// Drops the names that are still defined as `trace` left them.
    pub fn forget(&mut self, trace: &Trace) {
        let places: FxHashSet<Span> = trace.definitions.iter().map(|name| name.span).collect();
        self.names.retain(|_, binding| !places.contains(&binding.span));
    }

    /// Lists each name in scope with the place of its definition.
    pub fn names(&self) -> Vec<Name> {
        places(&self.names)
    }

    /// Says whether the file has been run, imported or loaded.
    pub fn has_read(&self, path: &Path) -> bool {
        self.machine.ledger.has_read(path, &*self.machine.files)
    }

    pub fn sources(&self) -> &Sources {
        &self.machine.sources
    }

    /// Lists what has been defined, with each value that is built already. A name from an import
    /// with `as` is written `file.name`.
    pub fn definitions(&self) -> Vec<(String, Option<Value>)> {
        let value = |binding: &Binding| match binding.meaning {
            Meaning::Global(global) if let Global::Ready(value) = &self.machine.globals[global] => {
                Some(value.clone())
            }
            _ => None,
        };
        let mut definitions = Vec::new();
        for (name, binding) in &self.names {
            match &binding.meaning {
                Meaning::File(names) => definitions.extend(
                    names
                        .iter()
                        .map(|(inner, binding)| (format!("{name}.{inner}"), value(binding))),
                ),
                _ => definitions.push((name.clone(), value(binding))),
            }
        }
        definitions
    }

    fn run_source(
        &mut self,
        source: &Rc<Source>,
        earlier: &Names,
        mode: Mode,
        overrides: &[&Override],
    ) -> (Names, Option<Trace>) {
        let (statements, mut diagnostics) = parse(source);
        let onward = other_than_lets(overrides, &statements);
        let mut imports = Vec::new();
        let mut imported = Vec::new();
        for statement in &statements {
            if let StatementKind::Import(path, alias) = &statement.kind {
                let first = self.machine.letters.declared().end;
                let names =
                    self.import(path, &onward).map_err(|error| diagnostics.push(error)).ok();
                alias.iter().for_each(|alias| self.machine.note_alias(first, &alias.text));
                imported.extend(names.as_deref().map(|names| (path.span, places(names))));
                imports.push((names, alias.as_ref(), path.span));
            }
        }
        // Imported files have added their globals by now.
        let mut resolver = Resolver::new(
            self.machine.builtins,
            earlier,
            whole(source),
            self.machine.globals.len(),
        );
        for (names, alias, place) in imports {
            resolver.import(names, alias, place);
        }
        let mut program = resolver.file(&statements, overrides, mode == Mode::Definitions);
        let is_silent = !statements.iter().any(|statement| {
            matches!(
                statement.kind,
                StatementKind::Expression(_) | StatementKind::Assert(..) | StatementKind::For(..)
            )
        });
        drop(statements);

        diagnostics.append(&mut program.diagnostics);
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error() || mode != Mode::Definitions)
            .for_each(|diagnostic| self.machine.report(diagnostic));
        let was_muted = std::mem::replace(
            &mut self.machine.is_muted,
            matches!(mode, Mode::Definitions | Mode::Quiet),
        );
        self.execute(&mut program);
        self.machine.is_muted = was_muted;
        if mode != Mode::Definitions {
            self.finish_games(&program.games, mode, is_silent);
        }
        let settings =
            overrides.iter().map(|setting| (setting.name.clone(), setting.value.span)).collect();
        let trace = Trace {
            source: source.clone(),
            definitions: Vec::new(),
            references: program.references,
            local_references: program.local_references,
            imported,
            settings,
        };
        (program.names, Some(trace))
    }

    fn execute(&mut self, program: &mut Program) {
        self.machine.globals.append(&mut program.globals);
        for unit in &program.units {
            let Tally { errors, asserts, .. } = self.machine.tally;
            if !self.machine.tally.was_stopped {
                if let Some(letters) = &unit.letters {
                    self.machine.run_given(&unit.code, letters);
                } else if let Some((shown, kept)) =
                    self.machine.run_unit(&unit.code, unit.defines.clone())
                {
                    (self.outcome.last, self.last_kept) = (Some((unit.span, shown)), Some(kept));
                }
                if !self.machine.is_muted {
                    self.machine.listener.ran(unit.span, self.machine.tally.asserts - asserts);
                }
            }
            let defined = &mut self.machine.globals[unit.defines.clone()];
            if self.machine.tally.errors > errors
                || defined.iter().any(|global| matches!(global, Global::Unset))
            {
                // A `let` that failed in some cases keeps the others.
                let lost = defined.iter_mut().filter(|own| !matches!(own, Global::Cases(_)));
                lost.for_each(|global| *global = Global::Failed);
            }
        }
    }

    /// Builds the games that nothing has used, so that their errors show, and solves them if that
    /// is all there is to do.
    fn finish_games(&mut self, games: &[(Name, usize)], mode: Mode, is_silent: bool) {
        let solves = mode == Mode::Run && is_silent;
        let solve = self.machine.builtins.iter().find(|own| solves && own.name() == "solve");
        let effects = self.machine.tally.effects;
        for (name, global) in games {
            if self.machine.tally.was_stopped {
                return;
            }
            let printing = solve.map(|solve| Printing::new(solve, name.span));
            self.machine.run_in_cases(name.span, printing, 0..0, &mut |machine| {
                if let Err(error) = finish_game(machine, name, *global, mode, solve) {
                    machine.report(&error.at(name.span));
                }
                None
            });
            self.machine.listener.ran(name.span, 0);
        }
        if let Some((name, _)) = games.first()
            && solves
            && (self.machine.tally.effects, self.machine.tally.errors) == (effects, 0)
        {
            let game = &name.text;
            let idle =
                warning!(NothingToShow, "nothing is solved, because `{game}` needs arguments");
            self.machine
                .report(&idle.at(name.span).help(format!("add a line: `solve({game}(…))`")));
        }
    }

    fn import(&mut self, path: &Name, overrides: &[&Override]) -> Result<Rc<Names>> {
        let span = path.span;
        let file = self.machine.path(&path.text, span);
        let key = self.machine.files.identity(&file);
        if let Some(names) = self.imported.get(&key) {
            return Ok(names.clone());
        }
        if let Some(start) = self.reading.iter().position(|open| *open == key) {
            let files = self.reading[start..].iter().chain([&key]);
            let cycle =
                files.map(|file| file.file_name().unwrap_or_default().display()).join(" → ");
            return Err(error!(ImportCycle, "these imports form a cycle: {cycle}")
                .at(span)
                .help("move what they share into a third file"));
        }
        if self.reading.len() >= MAX_IMPORT_DEPTH {
            return Err(
                error!(TooDeep, "imports are nested more than {MAX_IMPORT_DEPTH} deep").at(span)
            );
        }
        if crate::formats::is_data_file(&file) {
            return Err(error!(File, "`import` is for `.game` files")
                .at(span)
                .help("read this one with `let name = load(…)`"));
        }
        let source = self
            .machine
            .read_as(&file, Reading::Import)
            .and_then(|bytes| self.machine.add_file(&file, &bytes))
            .at(span)?;
        self.reading.push(key.clone());
        let overrides = match overrides {
            [] => Vec::new(),
            _ => other_than_lets(overrides, &parse(&source).0),
        };
        let (mut names, _) =
            self.run_source(&source, &Names::default(), Mode::Definitions, &overrides);
        self.reading.pop();
        names.retain(|_, binding| {
            whole(&source).contains(binding.span) && !matches!(binding.meaning, Meaning::File(_))
        });
        Ok(self.imported.entry(key).or_insert(Rc::new(names)).clone())
    }

    /// Parses the settings. It gives `None` where one is wrong, which has then been reported.
    fn overrides(&mut self) -> Option<Vec<Override>> {
        let settings = std::mem::take(&mut self.settings);
        let overrides =
            settings.into_iter().map(|(name, text)| self.override_of(normalized(&name), text));
        let overrides: Result<Vec<Override>> = overrides.collect();
        self.outcome.has_wrong_setting |= overrides.is_err();
        overrides.inspect_err(|error| self.machine.report(error)).ok()
    }

    fn override_of(&mut self, name: String, text: String) -> Result<Override> {
        let source = self.machine.add_source(&format!("--set {name}"), Path::new(""), text)?;
        let (mut statements, diagnostics) = parse(&source);
        diagnostics.into_iter().find(Diagnostic::is_error).map_or(Ok(()), Err)?;
        match statements.pop() {
            Some(Statement { kind: StatementKind::Expression(value), .. })
                if statements.is_empty() =>
            {
                Ok(Override { name, value })
            }
            _ => {
                Err(error!(Syntax, "`--set` takes one expression after `{name}=`")
                    .at(whole(&source)))
            }
        }
    }
}

/// A setting replaces a `let` only in the file that is run, but a letter in any file that it
/// imports.
fn other_than_lets<'a>(overrides: &[&'a Override], statements: &[Statement]) -> Vec<&'a Override> {
    let lets = Outline::of(statements).lets;
    overrides.iter().copied().filter(|own| !lets.contains(&own.name)).collect()
}

fn finish_game(
    machine: &mut Machine,
    name: &Name,
    global: usize,
    mode: Mode,
    solve: Option<&'static Builtin>,
) -> Result<()> {
    let mut game = machine.global(global, name.span)?;
    if let Value::Closure(closure) = &game
        && !closure.function().signature.needs_arguments()
        && (solve.is_some() || mode == Mode::Check)
    {
        game = machine.call(&game, [], name.span)?;
    }
    match solve.filter(|_| !game.is_function()) {
        Some(solve) => {
            let report = machine.call(&Value::Builtin(solve), [game], name.span)?;
            machine.show(&report)
        }
        None if mode == Mode::Check => games::build_fully(&game, machine),
        None => Ok(()),
    }
}

fn places(names: &Names) -> Vec<Name> {
    names.iter().map(|(name, binding)| Name { text: name.clone(), span: binding.span }).collect()
}

fn whole(source: &Source) -> Span {
    Span::new(source.base, 0..source.text.len())
}
