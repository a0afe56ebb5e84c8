//! Games with `options`. A call only notes its arguments, and its body runs when a search needs its
//! options.

use std::rc::Rc;

use super::Rules;
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{At, Code, Diagnostic, Result, error};
use crate::eval::code::{Node, NodeKind};
use crate::eval::machine::{Frame, Machine};
use crate::eval::value::{GameCall, Part, Position, Value};
use crate::solve::combinatorial::search::{self, Frontier, Options, Search, SearchError, Searched};

pub enum OptionsCode {
    Shared(Node),
    /// Left's options come first.
    Apart([Node; 2]),
}

/// The position for the call that `frame` holds.
pub(super) fn position(machine: &Machine, frame: &Frame) -> Result<Value> {
    let arguments = &machine.stack[frame.base..][..frame.function.signature.slots()];
    if arguments.iter().any(|argument| argument.summary().has_approximate) {
        return Err(error!(Approximate, "an approximate number cannot be part of a position")
            .help("make it exact with `round(x, digits: 6)`"));
    }
    let call = GameCall { game: frame.own_closure(), arguments: arguments.into() };
    Value::from(Position::from(Part::Custom(Rc::new(call), false))).within_limits()
}

impl search::Rules for Machine {
    type Call = Rc<GameCall>;
    type Error = Diagnostic;

    fn options(&mut self, call: &Rc<GameCall>) -> Result<Options<Rc<GameCall>>> {
        let NodeKind::Game(code) = &call.game.function().body.kind else {
            unreachable!("only a game makes a position")
        };
        let Rules::Combinatorial(options) = &code.rules else {
            unreachable!("only `options` make a position")
        };
        self.resume(&call.game, &call.arguments, |machine, frame| {
            machine.run_block(&code.block, frame)?;
            Ok(match options {
                OptionsCode::Shared(shared) => Options::Shared(machine.positions(shared, frame)?),
                OptionsCode::Apart([left, right]) => Options::Apart([
                    machine.positions(left, frame)?,
                    machine.positions(right, frame)?,
                ]),
            })
        })
        .map_err(|error| {
            let is_told = error.related.iter().any(|label| label.span == code.name.span);
            let text = format!("in the position {}", name(Part::Custom(call.clone(), false)));
            if is_told { error } else { error.at(code.name.span).related(code.name.span, text) }
        })
    }
}

fn name(part: Part) -> String {
    Value::from(Position::from(part)).brief()
}

impl Machine {
    fn positions(&mut self, node: &Node, frame: &Frame) -> Result<Vec<Position>> {
        let listed = self.eval(node, frame)?;
        let items =
            listed.as_items().filter(|_| !matches!(listed, Value::Map(_))).ok_or_else(|| {
                let hint = matches!(listed, Value::Position(_))
                    .then(|| "put it in brackets: `[…]`".into());
                listed.mismatch("the options", "a list of positions").maybe_help(hint).at(node.span)
            })?;
        let position = |item: &Value| match item {
            Value::Position(sum) => Ok(sum.position.clone()),
            _ => Err(item.mismatch("an option", "a position").help(format!(
                "call the game to make one, as in `{}(…)`; `nim(0)` is the position with no moves",
                frame.function.signature.name
            ))),
        };
        items.iter().map(position).collect::<Result<_>>().at(node.span)
    }

    /// Asks about positions. What the search learns is kept for the next question.
    pub fn search<T>(
        &mut self,
        ask: impl FnOnce(&mut Search<Self>) -> Searched<T, Self>,
    ) -> Result<T> {
        // A rule that asks a question itself finds no arena here, and starts its own.
        let mut arena = self.positions.take().unwrap_or_default();
        let budget = self.budget.clone();
        let mut search = Search::new(self, &mut arena, &budget);
        let answer = ask(&mut search).map_err(|failure| match failure {
            SearchError::Rule(error) => unfinished(error, search.frontier()),
            SearchError::Solve(failure) => unfinished(failure.into(), search.frontier()),
            SearchError::Loop(cycle) => recurring(cycle),
        })?;
        self.positions = (!arena.is_crowded()).then_some(arena);
        Ok(answer)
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
    error!(Endless, "a position can recur, so play might never end: {}", super::loop_text(names))
        .help(
            "every move must bring the end nearer; a parameter that counts the moves left does \
             that",
        )
}
