//! The state of a REPL, and what each request does to it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::commands::{self, Command};
use super::completion::Definitions;
use super::reader::Request;
use super::script::{self, Record};
use crate::cli::Status;
use crate::cli::arguments::Options;
use crate::cli::console::{Console, complain, emit, style, write_atomically};
use crate::cli::play::Seated;
use crate::cli::run::Input;
use crate::cli::watch::Watch;
use crate::diagnostic::wording::{counted, listed};
use crate::eval::{Mode, Outcome, Session, file_error, read_ordinary_file};
use crate::library;
use crate::math::Stop;
use crate::render::one_line;
use crate::syntax::continuation::Entry;

pub struct Workspace<'a> {
    options: &'a Options,
    watch: &'a Watch,
    is_interactive: bool,
    console: Rc<Console>,
    session: Session,
    /// The entries that succeeded and the files that were loaded, in order.
    records: Vec<Record>,
    loaded: Vec<LoadedFile>,
    /// What `:save` last wrote to each file. One that still holds it may be replaced unasked.
    saved: FxHashMap<PathBuf, String>,
    /// The game that `:play` has started, which takes the lines until it ends.
    seated: Option<Seated>,
    entries: usize,
    status: Status,
    was_interrupted: bool,
    has_quit: bool,
}

struct LoadedFile {
    path: PathBuf,
    /// Its latest place in `records`.
    record: Option<usize>,
}

impl<'a> Workspace<'a> {
    pub fn new(options: &'a Options, watch: &'a Watch, is_interactive: bool) -> Self {
        let console = Rc::new(Console::new(options, watch));
        Self {
            options,
            watch,
            is_interactive,
            session: Session::new(library::builtins(), console.clone(), watch.budget.clone()),
            console,
            records: Vec::new(),
            loaded: Vec::new(),
            saved: FxHashMap::default(),
            seated: None,
            entries: 0,
            status: Status::Success,
            was_interrupted: false,
            has_quit: false,
        }
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn has_wrong_setting(&self) -> bool {
        self.status == Status::WrongCall
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.was_interrupted && !self.is_interactive
    }

    pub fn definitions(&self) -> Definitions {
        self.session.definitions()
    }

    /// A remark for a person, which a pipe is spared.
    pub fn tell(&self, remark: &str) {
        if self.is_interactive {
            complain(&(one_line(remark) + "\n"));
        }
    }

    pub fn fail(&mut self, message: &str) {
        complain(&format!("error: {}\n", one_line(message)));
        self.status = Status::Failure;
    }

    pub fn is_playing(&self) -> bool {
        self.seated.is_some()
    }

    /// Gives a line to the game that is being played.
    pub fn play(&mut self, line: &str) {
        let Some(mut seated) = self.seated.take() else { return };
        match seated.answer(line, &mut self.session) {
            Ok(()) => self.seated = Some(seated).filter(|seated| !seated.is_over()),
            Err(status) => self.status = status,
        }
    }

    /// Ctrl-C drops the rest of them.
    pub fn serve(&mut self, requests: impl IntoIterator<Item = Request>) {
        self.was_interrupted &= !self.is_interactive;
        for request in requests {
            if self.has_quit || self.was_interrupted {
                return;
            }
            match request {
                Request::Entry(entry) => self.enter(&entry),
                Request::Command { text, line } => {
                    match Command::parse(&text).and_then(|command| self.obey(command)) {
                        Ok(()) => {}
                        Err(message) if self.is_interactive => self.fail(&message),
                        Err(message) => self.fail(&format!("<stdin>:{line}: {message}")),
                    }
                }
            }
        }
    }

    fn run(&mut self, work: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
        let budget = &self.watch.budget;
        let outcome = if self.is_interactive {
            self.console.start_afresh();
            self.watch.timing_entry(|| work(&mut self.session))
        } else {
            // Each entry has its own time, but a Ctrl-C between two of them must not be lost.
            if budget.check() != Err(Stop::Interrupted) {
                budget.resume();
            }
            self.watch.timing(|| work(&mut self.session))
        };
        self.was_interrupted = outcome.was_stopped && budget.check() == Err(Stop::Interrupted);
        if outcome.errors > 0 {
            self.status = crate::cli::run::status(&outcome);
        }
        outcome
    }

    fn enter(&mut self, entry: &Entry) {
        self.entries += 1;
        let (name, lines_above) = match self.is_interactive {
            true => (format!("<entry {}>", self.entries), 0),
            false => ("<stdin>".into(), entry.lines_above),
        };
        let outcome = self.run(|session| session.enter(&name, lines_above, &entry.text));
        if let Outcome { errors: 0, trace: Some(trace), last, .. } = outcome {
            self.records.push(Record { trace, last, is_file: false });
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::Load(path) => self.load_all(&[Input::read(&path)?]),
            Command::Reload if self.loaded.is_empty() => {
                return Err("no file has been loaded; start with `:load FILE`".into());
            }
            Command::Reload => {
                let inputs = self.loaded.iter().map(|file| Input::read(&file.path)).collect::<Vec<_>>();
                inputs.iter().filter_map(|input| input.as_ref().err()).for_each(|message| self.fail(message));
                self.load_all(&Vec::from_iter(inputs.into_iter().flatten()));
            }
            Command::Save { path, replaces } => self.save(path, replaces)?,
            Command::Help(topic) => {
                let document = commands::help(topic.as_deref())?;
                emit(&style(self.options, &std::io::stdout()).set(&document), self.status);
            }
            Command::Play(expression, seat) => {
                match Seated::start(&expression, &seat, &mut self.session, self.options, self.watch) {
                    Ok(seated) => self.seated = Some(seated).filter(|seated| !seated.is_over()),
                    Err(status) => self.status = status,
                }
            }
            Command::Quit => self.has_quit = true,
        }
        Ok(())
    }

    pub fn load_all(&mut self, inputs: &[Input]) {
        for input in inputs {
            if !self.was_interrupted && !self.has_wrong_setting() {
                self.load(input);
            }
        }
    }

    fn load(&mut self, input: &Input) {
        let known = self.loaded.iter().position(|file| identity(&file.path) == identity(&input.path));
        let place = known.unwrap_or_else(|| {
            self.loaded.push(LoadedFile { path: input.path.clone(), record: None });
            self.loaded.len() - 1
        });
        // Otherwise a definition that was deleted from the file would live on, and hide the errors that follow.
        if let Some(record) = self.loaded[place].record.take() {
            self.session.forget(&self.records[record].trace);
        }
        let options = self.options;
        let outcome = self.run(|session| input.run(session, Mode::Plain, options));
        let Some(trace) = outcome.trace else { return };
        let errors = if outcome.errors > 0 {
            format!(", with {}", counted(outcome.errors, "error"))
        } else {
            String::new()
        };
        let names = listed(trace.definitions.iter().map(|name| &name.text), "and");
        self.tell(&format!("Loaded {}{errors}. It defines {names}.", input.path.display()));
        self.loaded[place].record = Some(self.records.len());
        self.records.push(Record { trace, last: None, is_file: true });
    }

    fn save(&mut self, mut path: PathBuf, replaces: bool) -> Result<(), String> {
        if path.is_dir() {
            return Err(format!("{} is a folder; add the name of a file", path.display()));
        }
        if path.extension().is_none() {
            path.set_extension("game");
        }
        let name = path.display();
        if crate::formats::is_data_file(&path) {
            return Err(format!(
                "`:save` writes a `.game` file; write one game with `save(game, \"{name}\")`"
            ));
        }
        let script = script::write(&self.records, &self.session, path.parent().unwrap_or(Path::new("")));
        if script.text.is_empty() {
            return Err("there is nothing to save yet".into());
        }
        if script.reads.iter().any(|read| identity(read) == identity(&path)) {
            return Err(format!("the session imports {name}, so it must be saved under another name"));
        }
        let is_ours = |text: &String| read_ordinary_file(&path).is_ok_and(|bytes| bytes == text.as_bytes());
        if path.exists() && !replaces && !self.saved.get(&identity(&path)).is_some_and(is_ours) {
            return Err(format!(
                "{name} exists, and holds what this session did not write; `:save! {name}` replaces it"
            ));
        }
        write_atomically(&path, script.text.as_bytes())
            .map_err(|failure| file_error("write", &path, &failure).message.clone())?;
        self.tell(&format!("Saved {} to {name}.", counted(script.text.lines().count(), "line")));
        if script.left_out > 0 {
            let statements = counted(script.left_out, "statement");
            complain(&format!("warning: left out {statements} that would not run in a file\n"));
        }
        self.saved.insert(identity(&path), script.text);
        Ok(())
    }
}

/// The same for every path to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
