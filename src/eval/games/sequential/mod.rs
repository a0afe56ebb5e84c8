//! A sequential game with its names. Its graph is built on first need, so that `at` can start far
//! into a game that is too large to build whole.

mod arena;
mod behaviour;
mod circuit;
mod endless;
mod faults;
mod growth;
mod identity;
mod instructions;
mod knowledge;
mod lowering;
mod movers;
mod offers;
mod payments;
mod pictures;
mod replay;
pub(in crate::eval) mod script;
mod sets;
mod stages;
mod steps;
mod trials;
mod walker;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

pub use arena::{Arena, assignments, first_paths};
pub use behaviour::{Behaviour, Play, Strategy};
pub use circuit::{Circuit, Hiding};
pub use replay::{Replay, Scene, Starts};
pub use stages::{Stage, StateId};

use super::{Game, Labels, Lowering};
use crate::diagnostic::wording::{did_you_mean, listed};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, error};
use crate::document::Document;
use crate::eval::code::{Closure, Node};
use crate::eval::machine::Machine;
use crate::eval::value::{Summary, Value, needs_numbers};
use crate::math::Rational;
use crate::math::algebra::{Condition, Formula};
use crate::solve::sequential::properties::Overview;
use lowering::Mode;
use script::{Horizon, Instruction, Script, SequentialCode};
use stages::stage_text;

pub struct Sequential {
    pub name: String,
    pub players: Labels,
    /// A game from a file has no start, since its graph is there already.
    start: Option<Start>,
    /// The second graph is that of a game with a discount, with its payments discounted in advance.
    graphs: [RefCell<Option<Graph>>; 2],
    overview: OnceCell<Overview>,
    /// A game with letters is printed with this, which `Machine::prepare_layout` fills in.
    pub rules: RefCell<Document>,
    searched: OnceCell<Option<Rational>>,
    progress: Cell<Progress>,
}

#[derive(Clone, PartialEq)]
struct Graph {
    arena: Rc<Arena>,
    has_whereabouts: bool,
}

#[derive(Clone)]
struct Start {
    /// Play starts in `play`, or in the stage that `at` names.
    stage: Rc<Closure>,
    arguments: Vec<Value>,
    script: Rc<Script>,
    horizon: Horizon<Value>,
    has_decimals: bool,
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
        let game = Self::unbuilt(name, players, None);
        game.graphs[0].replace(Some(Graph { arena: Rc::new(arena), has_whereabouts: true }));
        game
    }

    fn unbuilt(name: String, players: Labels, start: Option<Start>) -> Self {
        Self {
            name,
            players,
            start,
            graphs: Default::default(),
            overview: OnceCell::new(),
            rules: RefCell::default(),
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
        let overview = match self.stages(machine)? {
            arena if arena.has_loops => Overview::of_loops(&arena.looping(), &machine.budget)?,
            _ => Overview::new(&self.arena(machine)?.model, &machine.budget)?,
        };
        if self.graphs[0].borrow().is_none() {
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

    pub fn known_overview(&self) -> Option<(Rc<Arena>, &Overview)> {
        let graph = self.graphs.iter().rev().find_map(|graph| graph.borrow().clone())?;
        Some((graph.arena, self.overview.get()?))
    }

    /// The values that are picked, as far as the game has been built.
    pub fn known_labels(&self) -> Vec<Value> {
        let graphs = Vec::from_iter(self.graphs.iter().filter_map(|graph| graph.borrow().clone()));
        graphs.iter().flat_map(|graph| &graph.arena.events).map(|own| own.label.clone()).collect()
    }

    fn discount(&self) -> Option<&Value> {
        match &self.start.as_ref()?.horizon {
            Horizon::Discount(rate) => Some(rate),
            Horizon::Ends | Horizon::Draws => None,
        }
    }

    pub fn is_discounted(&self) -> bool {
        self.discount().is_some()
    }

    pub fn has_endless_draws(&self) -> bool {
        self.start.as_ref().is_some_and(|start| start.horizon == Horizon::Draws)
    }

    /// Whether `at` has made it.
    pub fn starts_in_a_stage(&self) -> bool {
        self.start.as_ref().is_some_and(|start| start.stage.member != start.script.play)
    }

    /// Whether its rules have a choice in them.
    pub fn has_choices(&self) -> bool {
        let is_choice = |step: &_| matches!(step, Instruction::Pick(pick) if pick.player.is_some());
        self.start.as_ref().is_none_or(|start| start.script.instructions().any(is_choice))
    }

    /// The graph for the analyses of trees, which has neither loops nor discounts.
    pub fn arena(&self, machine: &mut Machine) -> Result<Rc<Arena>> {
        self.tree(false, machine)
    }

    pub fn tree(&self, has_whereabouts: bool, machine: &mut Machine) -> Result<Rc<Arena>> {
        let is_timed = self.is_discounted();
        match self.graph(Mode { has_whereabouts, ..Mode::default() }, machine)? {
            arena if arena.has_loops => Err(endless::no_tree(&self.name)),
            _ if is_timed => {
                self.graph(Mode { is_timed, has_whereabouts, ..Mode::default() }, machine)
            }
            arena => Ok(arena),
        }
    }

    /// The graph in which each stage stands once, and which may have loops and discounts.
    pub fn stages(&self, machine: &mut Machine) -> Result<Rc<Arena>> {
        self.graph(Mode::default(), machine)
    }

    /// The same graph, with the stage of each set and of each ending.
    pub fn stages_with_whereabouts(&self, machine: &mut Machine) -> Result<Rc<Arena>> {
        self.graph(Mode { has_whereabouts: true, ..Mode::default() }, machine)
    }

    fn graph(&self, mode: Mode, machine: &mut Machine) -> Result<Rc<Arena>> {
        let (kept, has_whereabouts) =
            (&self.graphs[usize::from(mode.is_timed)], mode.has_whereabouts);
        if let Some(graph) =
            kept.borrow().as_ref().filter(|own| own.has_whereabouts >= has_whereabouts)
        {
            return Ok(graph.arena.clone());
        }
        let start = self.start.as_ref().expect("a game has a graph or a start");
        match self.progress.get() {
            Progress::Idle => self.progress.set(Progress::Building),
            Progress::Building => {
                return Err(error!(UsedTooEarly, "the game `{}` is built from itself", self.name));
            }
            Progress::Failed => return Err(Diagnostic::echo()),
        }
        let questions = machine.letters.questions();
        let built = lowering::build(machine, &self.name, &self.players, start, mode).at(start.span);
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
        kept.replace(Some(Graph { arena: arena.clone(), has_whereabouts }));
        Ok(arena)
    }

    /// The value of a zero-sum game of perfect information, found without building it. Any other
    /// game gives `None`, as does one that is built already.
    pub fn searched_value(&self, machine: &mut Machine) -> Result<Option<Rational>> {
        let is_built = self.graphs[0].borrow().is_some();
        let (false, Progress::Idle, Some(start)) =
            (is_built || self.is_discounted(), self.progress.get(), &self.start)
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
        let title = format!("{} at {}", self.name, stage_text(name, arguments, start.has_decimals));
        Ok(Self::unbuilt(title, self.players.clone(), Some(start)))
    }
}

impl Start {
    fn at(&self, stage: &Stage) -> Self {
        let (closure, mut arguments) =
            (self.stage.sibling(stage.heading.member), stage.arguments.clone());
        // The last slot has collected the further arguments, and would do so again.
        if closure.function().signature.rest.is_some() {
            let rest = arguments.pop().unwrap_or_default();
            arguments.extend_from_slice(&rest.as_items().unwrap_or_default());
        }
        Self { stage: closure, arguments, ..self.clone() }
    }
}

/// Games from source are equal when they are the same call, since comparing more would take
/// building them.
impl PartialEq for Sequential {
    fn eq(&self, other: &Self) -> bool {
        self.players == other.players
            && match (&self.start, &other.start) {
                (Some(own), Some(other)) => {
                    (&own.stage, &own.arguments, &own.horizon)
                        == (&other.stage, &other.arguments, &other.horizon)
                }
                (None, None) => self.graphs == other.graphs,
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
        let horizon = match &code.horizon {
            Horizon::Ends => Horizon::Ends,
            Horizon::Draws => Horizon::Draws,
            Horizon::Discount(rate) => Horizon::Discount(self.discount(rate).at(rate.span)?),
        };
        let start = Start {
            horizon,
            stage: play,
            arguments: Vec::new(),
            script: code.script.clone(),
            has_decimals: self.players.has_decimals(),
            span: self.code.name.span,
        };
        Ok(Sequential::unbuilt(self.code.name.text.clone(), self.players.clone(), Some(start)))
    }

    fn discount(&mut self, rate: &Node) -> Result<Value> {
        let given = self.eval(rate)?;
        let rate = given.formula("the discount")?;
        let bounds =
            [Condition::at_least(&rate, &Formula::ZERO), Condition::above(&Formula::ONE, &rate)];
        if self.machine.letters.all_hold(&bounds)? {
            return Ok(given);
        }
        let error = error!(
            BadValue,
            "the discount must be at least 0 and below 1, but it is {}",
            given.brief()
        );
        Err(error
            .help("it multiplies later payments, as 90% does; without one, leave the clause out"))
    }
}
