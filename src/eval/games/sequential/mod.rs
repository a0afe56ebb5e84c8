//! A sequential game with its names. Its graph is built on first need, so that `at` can start far
//! into a game that is too large to build whole.

mod arena;
mod behaviour;
mod faults;
mod growth;
mod identity;
mod instructions;
mod knowledge;
mod lowering;
mod offers;
mod payments;
mod replay;
pub(in crate::eval) mod script;
mod steps;
mod walker;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

pub use arena::{Arena, assignments, first_paths};
pub use behaviour::{Behaviour, Play, Strategy};
pub use replay::{Named, Replay};

use super::{Game, Labels, Lowering};
use crate::diagnostic::wording::{did_you_mean, listed};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, error};
use crate::eval::code::Closure;
use crate::eval::machine::Machine;
use crate::eval::value::{Summary, Value, needs_numbers};
use crate::math::Rational;
use crate::solve::sequential::properties::Overview;
use itertools::Itertools;
use script::{Script, SequentialCode};

const WIDEST_ARGUMENT: usize = 40;

pub struct Sequential {
    pub name: String,
    pub players: Labels,
    /// A game from a file has no start, since its graph is there already.
    start: Option<Start>,
    arena: OnceCell<Rc<Arena>>,
    overview: OnceCell<Overview>,
    searched: OnceCell<Option<Rational>>,
    progress: Cell<Progress>,
}

#[derive(Clone)]
struct Start {
    /// Play starts in `play`, or in the stage that `at` names.
    stage: Rc<Closure>,
    arguments: Vec<Value>,
    script: Rc<Script>,
    /// This is the span of the game's name.
    span: Span,
}

#[derive(Clone, Copy, Default)]
enum Progress {
    #[default]
    Idle,
    Building,
    Failed,
}

impl Sequential {
    pub fn from_arena(name: String, players: Labels, arena: Arena) -> Self {
        Self { arena: Rc::new(arena).into(), ..Self::unbuilt(name, players, None) }
    }

    fn unbuilt(name: String, players: Labels, start: Option<Start>) -> Self {
        Self {
            name,
            players,
            start,
            arena: OnceCell::new(),
            overview: OnceCell::new(),
            searched: OnceCell::new(),
            progress: Cell::default(),
        }
    }

    pub(super) fn summary(&self) -> Summary {
        let held =
            self.start.iter().flat_map(|start| start.stage.captures.iter().chain(&start.arguments));
        Summary::opaque(held)
    }

    /// Builds the game and works out what its layout needs, under the machine's budget.
    pub fn overview(&self, machine: &mut Machine) -> Result<&Overview> {
        if let Some(known) = self.overview.get() {
            return Ok(known);
        }
        let overview = Overview::new(&self.arena(machine)?.model, &machine.budget)?;
        if self.arena.get().is_none() {
            return Err(self.has_letters());
        }
        Ok(self.overview.get_or_init(|| overview))
    }

    fn has_letters(&self) -> Diagnostic {
        needs_numbers(format_args!(
            "this analysis needs numbers and listed moves, but `{}` has letters or intervals",
            self.name
        ))
    }

    pub fn known_overview(&self) -> Option<(&Arena, &Overview)> {
        Some((self.arena.get()?, self.overview.get()?))
    }

    pub fn arena(&self, machine: &mut Machine) -> Result<Rc<Arena>> {
        let (None, Some(start)) = (self.arena.get(), &self.start) else {
            return Ok(self.arena.get().expect("a game has a graph or a start").clone());
        };
        match self.progress.get() {
            Progress::Idle => self.progress.set(Progress::Building),
            Progress::Building => {
                return Err(error!(UsedTooEarly, "the game `{}` is built from itself", self.name));
            }
            Progress::Failed => return Err(Diagnostic::echo()),
        }
        let questions = machine.letters.questions();
        let built = lowering::build(machine, &self.name, &self.players, start).at(start.span);
        let has_letters = built.as_ref().is_err_and(Diagnostic::is_for_letters);
        // A graph that rests on a question about letters holds only in this case.
        if has_letters || machine.letters.questions() != questions {
            self.progress.set(Progress::Idle);
            return if has_letters { Err(self.has_letters()) } else { built.map(Rc::new) };
        }
        // These two depend on when the game is asked for, and a later use may succeed.
        let is_final = built
            .as_ref()
            .is_err_and(|error| !matches!(error.code, Code::Stopped | Code::UsedTooEarly));
        self.progress.set(if is_final { Progress::Failed } else { Progress::Idle });
        let arena = Rc::new(built?);
        Ok(self.arena.get_or_init(|| arena).clone())
    }

    /// The value of a zero-sum game of perfect information, found without building it. Any other
    /// game gives `None`, as does one that is built already.
    pub fn searched_value(&self, machine: &mut Machine) -> Result<Option<Rational>> {
        let (None, Progress::Idle, Some(start)) =
            (self.arena.get(), self.progress.get(), &self.start)
        else {
            return Ok(None);
        };
        if self.searched.get().is_none() {
            self.progress.set(Progress::Building);
            let questions = machine.letters.questions();
            let found = walker::value(machine, &self.players, start).at(start.span);
            self.progress.set(Progress::Idle);
            if machine.letters.questions() != questions {
                return found;
            }
            self.searched.set(found?).ok();
        }
        Ok(self.searched.get().cloned().flatten())
    }

    /// Makes the game that starts in the stage of this name.
    pub fn at(&self, name: &str, arguments: &[Value]) -> Result<Self> {
        let members =
            self.start.iter().flat_map(|start| start.stage.group.members.iter().enumerate());
        let stages = Vec::from_iter(
            members
                .map(|(member, stage)| (member, &stage.signature))
                .filter(|(_, stage)| stage.name != "play" || stage.name == name),
        );
        let (Some((member, signature)), Some(start)) =
            (stages.iter().find(|(_, stage)| stage.name == name), &self.start)
        else {
            let names = || stages.iter().map(|(_, stage)| &stage.name);
            let hint = did_you_mean(name, names()).or_else(|| {
                (!stages.is_empty()).then(|| format!("its stages are {}", listed(names(), "and")))
            });
            return Err(
                error!(UnknownName, "`{}` has no stage `{name}`", self.name).maybe_help(hint)
            );
        };
        signature.bind(Some(arguments.len()), &[])?;
        let start = Start {
            stage: start.stage.sibling(*member),
            arguments: arguments.into(),
            ..start.clone()
        };
        let title = format!("{} at {}", self.name, stage_text(name, arguments));
        Ok(Self::unbuilt(title, self.players.clone(), Some(start)))
    }
}

/// "round(2, {1, 3})"
fn stage_text(name: &str, arguments: &[Value]) -> String {
    match arguments {
        [] => name.into(),
        _ => format!(
            "{name}({})",
            arguments.iter().map(|argument| argument.abridged(WIDEST_ARGUMENT)).join(", ")
        ),
    }
}

/// Games from source are equal when they are the same call, since comparing more would take
/// building them.
impl PartialEq for Sequential {
    fn eq(&self, other: &Self) -> bool {
        self.players == other.players
            && match (&self.start, &other.start) {
                (Some(own), Some(other)) => {
                    own.stage == other.stage && own.arguments == other.arguments
                }
                (None, None) => self.arena == other.arena,
                _ => false,
            }
    }
}

impl From<Sequential> for Value {
    fn from(game: Sequential) -> Self {
        Game::Sequential(Rc::new(game)).into()
    }
}

impl Lowering<'_> {
    pub(super) fn sequential(&mut self, code: &SequentialCode) -> Result<Sequential> {
        let Value::Closure(play) = self.eval(&code.play)? else {
            unreachable!("`play` is resolved to a closure")
        };
        let start = Start {
            stage: play,
            arguments: Vec::new(),
            script: code.script.clone(),
            span: self.code.name.span,
        };
        Ok(Sequential::unbuilt(self.code.name.text.clone(), self.players.clone(), Some(start)))
    }
}
