//! Games with `options`. A call only notes its arguments, and its body runs when a search needs its
//! options.

use std::rc::Rc;

use super::{GameCode, Labels, Picture};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{At, Cause, Code, Diagnostic, Result, error};
use crate::eval::code::{Node, NodeKind};
use crate::eval::machine::{Calls, Frame, Generator, Machine};
use crate::eval::value::{GameCall, Part, Position, Value};
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::search::{
    self, CallId, Frontier, Search, SearchError, Searched, Summands,
};
use crate::syntax::ast::Yield;

pub struct OptionsCode {
    pub clauses: Clauses,
    pub picture: Option<Node>,
    pub may_draw: bool,
}

pub enum Clauses {
    Shared(Node),
    /// Left's options come first.
    Apart([Node; 2]),
}

impl OptionsCode {
    pub fn clauses(&self) -> &[Node] {
        match &self.clauses {
            Clauses::Shared(shared) => std::slice::from_ref(shared),
            Clauses::Apart(clauses) => clauses,
        }
    }
}

pub fn two_sides() -> Diagnostic {
    error!(Clauses, "a game with `options` has exactly two players")
        .help("the first is the side called Left, and the second Right")
}

/// Whether the part's game says `endless draws`.
pub fn may_draw(part: &Part) -> bool {
    matches!(part, Part::Custom(call, _) if call.code().1.may_draw)
}

impl GameCall {
    fn code(&self) -> (&GameCode, &OptionsCode) {
        self.game.function().options().expect("only `options` make a position")
    }

    /// Runs the game's definitions and then one clause, and reads what that gives.
    fn clause<T>(
        self: &Rc<Self>,
        node: &Node,
        machine: &mut Machine,
        read: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<T> {
        let base = machine.stack.len();
        let frame = Frame { base, closure: &self.game, member: self.game.member };
        machine.stack.extend_from_slice(&self.arguments);
        machine.grow_stack(base + frame.function().slots);
        let value = machine
            .run_block(&self.code().0.block, &frame)
            .and_then(|()| machine.eval(node, &frame));
        machine.shrink_stack(base);
        value
            .and_then(|value| read(&value).at(node.span))
            .map_err(|error| placed(error, self.clone()))
    }

    pub fn picture(self: &Rc<Self>, machine: &mut Machine) -> Result<Option<Picture>> {
        self.code()
            .1
            .picture
            .as_ref()
            .map(|node| self.clause(node, machine, Picture::new))
            .transpose()
    }

    /// The names that `players` gives to Left and Right.
    pub fn sides(self: &Rc<Self>, machine: &mut Machine) -> Result<Option<Labels>> {
        let read = |listed: &Value| {
            Some(Labels::of(listed, "player")?).filter(|own| own.len() == 2).ok_or_else(two_sides)
        };
        self.code().0.players.as_ref().map(|node| self.clause(node, machine, read)).transpose()
    }

    /// Each move's name and what it leaves, if the side's options are a map.
    pub fn named_options(
        self: &Rc<Self>,
        side: Side,
        machine: &mut Machine,
    ) -> Result<Option<Vec<(Value, Position)>>> {
        let clauses = self.code().1.clauses();
        let node = clauses.get(side as usize).unwrap_or(&clauses[0]);
        match &node.kind {
            NodeKind::List(_) => Ok(None),
            NodeKind::Comprehension(code) if !matches!(code.yields, Yield::Map(..)) => Ok(None),
            _ => self.clause(node, machine, |options| {
                let Value::Map(options) = options else { return Ok(None) };
                let named = |(name, option): (&Value, &Value)| {
                    Ok((name.clone(), option.as_option(clauses.len() == 2)?))
                };
                options.iter().map(named).collect::<Result<_>>().map(Some)
            }),
        }
    }
}

/// The position for the call that `frame` holds.
pub(super) fn position(machine: &Machine, frame: &Frame) -> Result<Value> {
    let arguments = &machine.stack[frame.base..][..frame.function().signature.slots()];
    if arguments.iter().any(|argument| !argument.held_formulas().is_empty()) {
        return Err(crate::eval::value::needs_numbers("a formula cannot be part of a position"));
    }
    if arguments.iter().any(|argument| argument.summary().has_approximate) {
        return Err(error!(Approximate, "an approximate number cannot be part of a position")
            .help("make it exact with `round(x, digits: 6)`"));
    }
    let call = GameCall { game: frame.closure.sibling(frame.member), arguments: arguments.into() };
    Value::from(Position::from(Part::Custom(Rc::new(call), false))).within_limits()
}

/// The user's rules, as a search runs them.
pub struct RunningRules<'a> {
    machine: &'a mut Machine,
    calls: &'a mut Calls,
    open: Vec<(CallId, Generator)>,
}

impl search::Rules for RunningRules<'_> {
    type Call = Rc<GameCall>;
    type Error = Diagnostic;

    fn number(&mut self, call: &Self::Call) -> CallId {
        self.calls.number(call)
    }

    fn call(&self, id: CallId) -> Self::Call {
        Rc::new(self.calls.call(id))
    }

    fn size(&self) -> (usize, usize) {
        (self.calls.states.count(), self.calls.states.memory())
    }

    fn open(&mut self, id: CallId) -> Result<bool> {
        let generator =
            self.machine.open_rule(self.calls, id).map_err(|error| self.placed(error, id))?;
        let are_shared = generator.has_shared_options();
        self.open.push((id, generator));
        Ok(are_shared)
    }

    fn start(&mut self, side: Side) {
        self.machine.start_options(&self.open[self.open.len() - 1].1, side);
    }

    #[inline]
    fn next_option(&mut self, summands: &mut Summands<Self::Call>) -> Result<bool> {
        let (id, generator) = &self.open[self.open.len() - 1];
        self.machine
            .next_option(generator, self.calls, summands)
            .map_err(|error| self.placed(error, *id))
    }

    fn close(&mut self) {
        self.open.pop().iter().for_each(|(_, generator)| self.machine.close_rule(generator));
    }
}

impl RunningRules<'_> {
    #[cold]
    fn placed(&self, error: Diagnostic, id: CallId) -> Diagnostic {
        placed(error, Rc::new(self.calls.call(id)))
    }
}

fn placed(error: Diagnostic, call: Rc<GameCall>) -> Diagnostic {
    let span = call.code().0.name.span;
    if error.related.iter().any(|label| label.span == span) {
        return error;
    }
    error.at(span).related(span, format!("in the position {}", name(Part::Custom(call, false))))
}

fn name(part: Part) -> String {
    Value::from(Position::from(part)).brief()
}

impl Machine {
    /// Asks about positions. What the search learns is kept for the next question.
    pub fn search<T>(
        &mut self,
        ask: impl for<'a> FnOnce(&mut Search<RunningRules<'a>>) -> Searched<T, RunningRules<'a>>,
    ) -> Result<T> {
        // A rule that asks a question itself finds nothing known here, and starts afresh.
        let mut known = self.positions.take().unwrap_or_default();
        let (arena, calls) = &mut *known;
        let (budget, questions) = (self.budget.clone(), self.letters.questions());
        let mut rules = RunningRules { machine: self, calls, open: Vec::new() };
        let mut search = Search::new(&mut rules, arena, &budget);
        let answer = ask(&mut search).map_err(|failure| match failure {
            SearchError::Rule(error) => unfinished(error, search.frontier()),
            SearchError::Solve(failure) => unfinished(failure.into(), search.frontier()),
            SearchError::Loop(cycle) => recurring(cycle),
        });
        let is_worth_keeping = answer.is_ok() && !search.is_crowded();
        if let Some((_, outermost)) = rules.open.first() {
            rules.machine.close_rule(outermost);
        }
        // What has been found by asking about letters holds only in this case.
        self.positions =
            (is_worth_keeping && self.letters.questions() == questions).then_some(known);
        answer
    }
}

/// Says how far the search got, where it ran into a limit.
fn unfinished(mut error: Diagnostic, frontier: Option<Frontier<Rc<GameCall>>>) -> Diagnostic {
    const DEEP: usize = 1_000;
    let Some(Frontier { positions, depth, deepest }) = frontier else { return error };
    if !matches!(error.code, Code::TooLarge | Code::TooDeep | Code::Stopped)
        || !error.remark.is_empty()
    {
        return error;
    }
    error.message += &format!(
        "; the search had met {} positions, and was {} moves deep at {}",
        grouped(positions),
        grouped(depth - 1),
        name(deepest)
    );
    error.maybe_help(
        (depth > DEEP)
            .then(|| "if play can go on for ever, give the rule a case with no options".into()),
    )
}

fn recurring(cycle: Vec<Part>) -> Diagnostic {
    let names = cycle.iter().chain(&cycle[..1]).map(|part| name(part.clone()));
    let names = super::loop_text(names);
    if cycle.iter().any(may_draw) {
        return error!(
            Endless,
            "a position can recur, so it has no Grundy value or canonical form: {names}"
        )
        .help("`winner`, `winning_moves`, `drawing_moves` and `remoteness` apply to it")
        .caused_by(Cause::Draws);
    }
    error!(Endless, "a position can recur, so play might never end: {names}")
        .help("if play that never ends is a draw, say so in the game: `endless draws`")
}
