//! Plays a game's rules on demand, for a search that visits only part of it.
//!
//! It gives up at anything unusual: a loop, very long play, or payoffs that do not cancel. The game
//! is then built instead, which either succeeds or explains the fault.

use itertools::Itertools;

use super::Start;
use super::identity::identity;
use super::offers::{Lottery, Offers};
use super::script::{Instruction, Pick};
use super::steps::{Cursor, pay_into};
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::eval::games::Labels;
use crate::eval::machine::Machine;
use crate::eval::value::{States, Value};
use crate::math::{Failure, Rational};
use crate::solve::sequential::alpha_beta::{self, Arrival, Fork, NodeId, Tree};

/// This bounds the picks on one path, and the stages between two picks.
const MAX_DEPTH: usize = 10_000;
/// After a mistake in a game this small, building it gives the better message.
const FEW_NODES: usize = 100_000;

enum Interruption {
    Unusual,
    Fault(Diagnostic),
}

impl From<Diagnostic> for Interruption {
    fn from(error: Diagnostic) -> Self {
        Self::Fault(error)
    }
}

impl From<Failure> for Interruption {
    fn from(failure: Failure) -> Self {
        Self::Fault(failure.into())
    }
}

type Walked<T> = std::result::Result<T, Interruption>;

#[derive(Clone, Copy, Default)]
struct Marks {
    /// Its stage picks before it pays, so whoever enters it again need not run it.
    is_plain: bool,
    is_on_path: bool,
}

enum Branches {
    /// This is a list, or a set that is not small.
    Moves(Value),
    Draw(Lottery),
}

struct OpenNode<'a> {
    id: NodeId,
    pick: &'a Pick,
    cursor: Cursor,
    stack_size: usize,
    branches: Branches,
}

struct Walker<'a> {
    machine: &'a mut Machine,
    players: &'a Labels,
    start: &'a Start,
    base: usize,
    /// The first pick of a stage goes by its arguments, and any other by its parent and branch.
    nodes: States,
    marks: Vec<Marks>,
    offers: Offers,
    path: Vec<OpenNode<'a>>,
    /// This is the node that was reached last. Without its pick, its stage has not yet run.
    reached: Option<(NodeId, Cursor, Option<&'a Pick>)>,
}

pub(super) fn value(
    machine: &mut Machine,
    players: &Labels,
    start: &Start,
) -> Result<Option<Rational>> {
    if players.len() != 2 || !start.script.is_open_duel() {
        return Ok(None);
    }
    let budget = machine.budget.clone();
    let base = machine.stack.len();
    let mut walker = Walker {
        machine,
        players,
        start,
        base,
        nodes: States::default(),
        marks: Vec::new(),
        offers: Offers::default(),
        path: Vec::new(),
        reached: None,
    };
    let found = alpha_beta::value(&mut walker, start.script.floors(), &budget);
    walker.machine.shrink_stack(base);
    match found {
        Ok(value) => Ok(Some(value)),
        Err(Interruption::Fault(error))
            if matches!(error.code, Code::Stopped | Code::TooDeep | Code::Unverified)
                || walker.nodes.count() > FEW_NODES =>
        {
            Err(error)
        }
        Err(_) => Ok(None),
    }
}

impl<'a> Walker<'a> {
    /// Plays up to the next pick. `way_in` is the parent and the branch, if there is any.
    fn play(
        &mut self,
        mut cursor: Cursor,
        way_in: [usize; 2],
        probability: Rational,
    ) -> Walked<Arrival> {
        let mut paid = [Rational::ZERO, Rational::ZERO];
        let mut entered = None;
        let mut has_paid_since = false;
        let mut stages = 0;
        self.reached = loop {
            match self.start.next_event(&mut cursor, self.machine)? {
                Instruction::Pay(amounts, span) => {
                    pay_into(
                        &mut paid,
                        amounts,
                        self.players,
                        &self.start.frame(&cursor),
                        self.machine,
                    )
                    .at(*span)?;
                    has_paid_since = true;
                }
                Instruction::Go { stage, arguments, span } if stages < MAX_DEPTH => {
                    stages += 1;
                    cursor = self.start.go(*stage, arguments, &cursor, self.machine).at(*span)?;
                    let id = self.stage_number(&cursor);
                    if self.marks[id as usize].is_plain {
                        break Some((id, cursor, None));
                    }
                    (entered, has_paid_since) = (Some(id), false);
                }
                Instruction::Pick(pick) => {
                    let id = entered.unwrap_or_else(|| self.branch_number(way_in));
                    self.marks[id as usize].is_plain = entered.is_some() && !has_paid_since;
                    break Some((id, cursor, Some(pick)));
                }
                Instruction::End => break None,
                _ => return Err(Interruption::Unusual),
            }
        };
        let node = self.reached.map(|(id, ..)| id);
        let [gain, opposite] = paid;
        if gain != -opposite || node.is_some_and(|id| self.marks[id as usize].is_on_path) {
            return Err(Interruption::Unusual);
        }
        Ok(Arrival { gain, probability, node })
    }

    fn stage_number(&mut self, cursor: &Cursor) -> NodeId {
        let arguments = identity(self.start.arguments_at(cursor, self.machine));
        let tag = 1 + cursor.stage + self.start.script.stages.len() * arguments.len();
        let id = self.nodes.number(tag, arguments.iter());
        self.marks.resize(self.nodes.count(), Marks::default());
        id
    }

    fn branch_number(&mut self, way_in: [usize; 2]) -> NodeId {
        let id = self.nodes.number(0, way_in.map(Value::from).iter());
        self.marks.resize(self.nodes.count(), Marks::default());
        id
    }
}

/// Gives `None` unless they are valid moves.
fn moves(offer: Value) -> Option<Value> {
    let are_valid = match &offer {
        Value::List(moves) => moves.is_sorted_by(|a, b| a < b) || moves.iter().all_unique(),
        Value::Set(_) => true,
        _ => return moves(Value::from_items(offer.as_items()?.into_owned())),
    };
    (are_valid && offer.is_key() && offer.length() > Some(0)).then_some(offer)
}

impl Tree for Walker<'_> {
    type Error = Interruption;

    fn start(&mut self) -> Walked<Arrival> {
        self.machine.shrink_stack(self.base);
        let cursor = self.start.first_cursor(self.machine)?;
        self.play(cursor, [usize::MAX, 0], Rational::ONE)
    }

    fn open(&mut self) -> Walked<Fork> {
        let (id, mut cursor, pick) = self.reached.take().expect("a node has been reached");
        let pick = match pick {
            Some(pick) => pick,
            None => match self.start.next_event(&mut cursor, self.machine)? {
                Instruction::Pick(pick) => pick,
                _ => return Err(Interruption::Unusual),
            },
        };
        if self.path.len() == MAX_DEPTH {
            return Err(Interruption::Unusual);
        }
        let frame = self.start.frame(&cursor);
        let find =
            |node: &_| self.players.find(&self.machine.eval(node, &frame)?, "player").at(pick.span);
        let mover = pick.player.as_ref().map(find).transpose()?;
        let offer = self.machine.eval(&pick.offer, &frame)?;
        let branches = match mover {
            Some(_) => Branches::Moves(moves(offer).ok_or(Interruption::Unusual)?),
            None => Branches::Draw(self.offers.lottery(offer).at(pick.offer.span)?),
        };
        let count = match &branches {
            Branches::Moves(moves) => moves.length().unwrap_or(0),
            Branches::Draw(lottery) => lottery.len(),
        };
        self.marks[id as usize].is_on_path = true;
        self.path.push(OpenNode {
            id,
            pick,
            cursor,
            stack_size: self.machine.stack.len(),
            branches,
        });
        Ok(Fork { mover, branches: count })
    }

    fn take(&mut self, branch: usize) -> Walked<Arrival> {
        let open = self.path.last().expect("a node is open");
        let (picked, probability) = match &open.branches {
            Branches::Moves(moves) => {
                (moves.as_items().unwrap_or_default()[branch].copied(), Rational::ONE)
            }
            Branches::Draw(lottery) => lottery[branch].clone(),
        };
        let cursor = self.start.branch(&open.cursor, open.stack_size, self.machine);
        self.machine.bind(&open.pick.variable, picked, &self.start.frame(&cursor))?;
        self.play(cursor, [open.id as usize, branch], probability)
    }

    fn close(&mut self) {
        self.path.pop().iter().for_each(|open| self.marks[open.id as usize].is_on_path = false);
    }

    fn memory(&self) -> usize {
        self.nodes.memory()
    }
}
