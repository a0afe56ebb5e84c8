//! The state of a REPL, and what each request does to it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::commands::{self, Command, Replaces};
use super::completion::Definitions;
use super::reader::Request;
use super::script::{self, Record};
use crate::cli::console::{Console, emit, tell, tell_error};
use crate::cli::input::{Input, write_file};
use crate::cli::play::{OpenGame, Turn};
use crate::cli::{Context, Status};
use crate::diagnostic::wording::{counted, listed};
use crate::eval::{Mode, Outcome};
use crate::facade::{Disk, Host, Session};
use crate::syntax::continuation::Entry;

pub(super) struct Workspace {
    pub context: &'static Context,
    pub is_interactive: bool,
    pub status: Status,
    console: Rc<Console>,
    session: Session,
    /// The entries that succeeded and the files that were loaded, in order.
    records: Vec<Record>,
    /// The loaded files by their identity, in the order in which they were first loaded.
    loaded: IndexMap<PathBuf, LoadedFile>,
    /// What `:save` last wrote to each file. One that still holds it may be replaced unasked.
    saved: FxHashMap<PathBuf, String>,
    /// The game that `:play` has started, which takes the lines until it ends.
    game: Option<OpenGame>,
    entries: usize,
    was_interrupted: bool,
    has_quit: bool,
}

struct LoadedFile {
    path: PathBuf,
    /// Its latest place in `records`.
    record: Option<usize>,
}

impl Workspace {
    pub fn new(context: &'static Context) -> Self {
        let console = Rc::new(Console::new(context));
        Self {
            context,
            is_interactive: io::stdin().is_terminal(),
            status: Status::Success,
            session: context.session(Rc::new(Disk), console.clone()),
            console,
            records: Vec::new(),
            loaded: IndexMap::new(),
            saved: FxHashMap::default(),
            game: None,
            entries: 0,
            was_interrupted: false,
            has_quit: false,
        }
    }

    pub fn is_over(&self) -> bool {
        self.has_quit || self.was_interrupted && !self.is_interactive
    }

    pub fn definitions(&mut self) -> Definitions {
        self.session.interpret(|interpreter| interpreter.definitions())
    }

    /// Tells a person something that a pipe is spared.
    pub fn remark(&self, remark: &str) {
        if self.is_interactive {
            tell(remark);
        }
    }

    pub fn fail(&mut self, message: &str) {
        tell_error(message);
        self.status = Status::Failure;
    }

    pub fn is_playing(&self) -> bool {
        self.game.is_some()
    }

    /// Gives a line to the game that is being played.
    pub fn play(&mut self, line: &str) {
        let Some(game) = self.game.take() else { return };
        let turn = game.answer(line, &mut self.session, self.context);
        self.end_turn(turn);
    }

    fn end_turn(&mut self, turn: Turn) {
        match turn {
            Ok(game) => self.game = game,
            Err(status) => self.status = status,
        }
    }

    /// Carries out the requests in order. Ctrl-C drops those that are left.
    pub fn serve(&mut self, requests: impl IntoIterator<Item = Request>) {
        self.was_interrupted &= !self.is_interactive;
        for request in requests {
            if self.has_quit || self.was_interrupted {
                return;
            }
            match request {
                Request::Entry(entry) => self.enter(&entry),
                Request::Command { text, line } => match self.obey(&text) {
                    Ok(()) => {}
                    Err(message) if self.is_interactive => self.fail(&message),
                    Err(message) => self.fail(&format!("<stdin>:{line}: {message}")),
                },
            }
        }
    }

    fn run(&mut self, work: impl FnOnce(&mut Session) -> Outcome) -> Outcome {
        let supervisor = &self.context.supervisor;
        let outcome = if self.is_interactive {
            self.console.start_afresh();
            supervisor.timing_entry(|| work(&mut self.session))
        } else {
            // Each entry has its own time, but a Ctrl-C between two of them must not be lost.
            if !supervisor.is_interrupted() {
                supervisor.budget.resume();
            }
            supervisor.timing(|| work(&mut self.session))
        };
        self.was_interrupted = outcome.was_stopped && supervisor.is_interrupted();
        if outcome.errors > 0 {
            self.status = Status::of(&outcome);
        }
        outcome
    }

    fn enter(&mut self, entry: &Entry) {
        self.entries += 1;
        let (name, lines_above) = if self.is_interactive {
            (format!("<entry {}>", self.entries), 0)
        } else {
            ("<stdin>".into(), entry.lines_above)
        };
        let outcome = self.run(|session| {
            session.interpret(|interpreter| interpreter.enter(&name, lines_above, &entry.text))
        });
        if let Outcome { errors: 0, trace: Some(trace), last, .. } = outcome {
            self.records.push(Record { trace, last, is_file: false });
        }
    }

    fn obey(&mut self, line: &str) -> Result<(), String> {
        let command @ Command { name, argument } = Command::parse(line)?;
        match name {
            ":load" => self.load_all(&[Input::read(&command.path()?)?]),
            ":save" => self.save(command.path()?, Replaces::OwnFile)?,
            ":save!" => self.save(command.path()?, Replaces::AnyFile)?,
            ":help" => emit(
                &self.context.style(&io::stdout()).set(&commands::help(argument)?),
                self.status,
            ),
            ":play" => {
                let (expression, seat) = commands::game_and_seat(argument)?;
                let turn = OpenGame::start(expression, &seat, &mut self.session, self.context);
                self.end_turn(turn);
            }
            _ if !argument.is_empty() => return Err(format!("`{name}` takes nothing after it")),
            ":reload" if self.loaded.is_empty() => {
                return Err("no file has been loaded; start with `:load FILE`".into());
            }
            ":reload" => {
                let (inputs, failures): (Vec<_>, Vec<_>) =
                    self.loaded.values().map(|file| Input::read(&file.path)).partition_result();
                failures.iter().for_each(|message| self.fail(message));
                self.load_all(&inputs);
            }
            _ => self.has_quit = true,
        }
        Ok(())
    }

    pub fn load_all(&mut self, inputs: &[Input]) {
        for input in inputs {
            if !self.was_interrupted && self.status != Status::WrongCall {
                self.load(input);
            }
        }
    }

    fn load(&mut self, input: &Input) {
        let identity = Disk.identity(&input.path);
        let unknown = LoadedFile { path: input.path.clone(), record: None };
        // A definition that was deleted from the file must not live on and hide errors.
        if let Some(record) = self.loaded.entry(identity.clone()).or_insert(unknown).record.take() {
            self.session.interpret(|interpreter| interpreter.forget(&self.records[record].trace));
        }
        let options = &self.context.options;
        let outcome = self.run(|session| input.run(session, Mode::Plain, options));
        let Some(trace) = outcome.trace else { return };
        let errors = if outcome.errors > 0 {
            format!(", with {}", counted(outcome.errors, "error"))
        } else {
            String::new()
        };
        let names = listed(trace.definitions.iter().map(|name| &name.text), "and");
        self.remark(&format!("Loaded {}{errors}. It defines {names}.", input.path.display()));
        self.loaded[&identity].record = Some(self.records.len());
        self.records.push(Record { trace, last: None, is_file: true });
    }

    fn save(&mut self, mut path: PathBuf, replaces: Replaces) -> Result<(), String> {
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
        let folder = path.parent().unwrap_or(Path::new(""));
        let script =
            self.session.interpret(|interpreter| script::write(&self.records, interpreter, folder));
        if script.text.is_empty() {
            return Err("there is nothing to save yet".into());
        }
        let identity = Disk.identity(&path);
        if script.reads.iter().any(|read| Disk.is_same_file(read, &path)) {
            return Err(format!("the session imports {name}, so save it under another name"));
        }
        let is_unchanged =
            |text: &String| Disk.read(&path).is_ok_and(|bytes| bytes == text.as_bytes());
        if path.exists()
            && replaces == Replaces::OwnFile
            && !self.saved.get(&identity).is_some_and(is_unchanged)
        {
            return Err(format!(
                "{name} exists, with text that this session did not write; `:save! {name}` \
                 replaces it"
            ));
        }
        write_file(&path, script.text.as_bytes())?;
        self.remark(&format!("Saved {} to {name}.", counted(script.text.lines().count(), "line")));
        if script.left_out > 0 {
            let statements = counted(script.left_out, "statement");
            tell(&format!("warning: left out {statements} that would not run in a file"));
        }
        // The file exists only now, and so its identity may have changed.
        self.saved.insert(Disk.identity(&path), script.text);
        Ok(())
    }
}
