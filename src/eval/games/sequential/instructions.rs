//! Runs one branch of play, up to its next pick or its end.

use std::rc::Rc;

use super::arena::{Audience, Sight};
use super::identity::identity;
use super::lowering::{Builder, Cursor, Entry, Halt, MAX_DEPTH, State};
use super::offers::pay;
use super::script::Instruction;
use crate::diagnostic::{At, Result};
use crate::eval::code::{Node, Pattern};
use crate::eval::machine::arithmetic::within_digits;
use crate::eval::machine::{Frame, Named, Turns};
use crate::eval::value::Value;
use crate::model::sequential::{END, NodeId};

enum Arrival {
    Built(NodeId),
    New(State),
}

impl<'a> Builder<'a> {
    pub(super) fn first_cursor(&mut self) -> Result<Cursor> {
        let mut cursor = Cursor { stage: 0, instruction: 0, base: 0, is_public: true };
        let base = self.machine.stack.len();
        self.machine.stack.extend_from_slice(&self.start.arguments);
        self.enter(&mut cursor, self.start.stage.member, base, Vec::new())?;
        Ok(cursor)
    }

    pub(super) fn run(&mut self, cursor: &mut Cursor) -> Result<Halt<'a>> {
        let mut entry: Option<Entry> = None;
        self.machine.budget.check()?;
        loop {
            let instruction = &self.start.script.stages[cursor.stage][cursor.instruction];
            let frame = self.frame(cursor);
            cursor.instruction += 1;
            if let (Instruction::Pay(..) | Instruction::Tell { .. }, Some(entry)) =
                (instruction, &mut entry)
            {
                entry.is_plain = false;
            }
            match instruction {
                Instruction::Run(statement) => self.machine.run_statement(statement, &frame)?,
                Instruction::Clear(slots) => {
                    self.machine.stack[frame.base..][slots.clone()].fill(Value::Unset)
                }
                Instruction::Jump(target) => cursor.instruction = *target,
                Instruction::JumpUnless(condition, target) => {
                    if !self.machine.condition(condition, &frame)? {
                        cursor.instruction = *target;
                    }
                }
                Instruction::StartLoop(collection, slot) => {
                    let turns = self.machine.turns(collection, &frame)?.into_values();
                    self.machine.stack[frame.base + slot..][..2].clone_from_slice(&turns);
                    self.machine.stack[frame.base + slot + 2] = 0usize.into();
                }
                Instruction::NextTurn { slot, pattern, exit } => {
                    if !self.next_turn(frame.base + slot, pattern, &frame)? {
                        cursor.instruction = *exit;
                    }
                }
                Instruction::Pick(pick) => {
                    let built =
                        entry.as_ref().and_then(|Entry { state: (stage, arguments), .. }| {
                            self.merged[*stage].get(arguments)
                        });
                    return Ok(
                        built.map_or(Halt::Pick(pick, entry), |(node, _)| Halt::Built(*node))
                    );
                }
                Instruction::Reveal(choices) => {
                    for open in self.path.len() - choices..self.path.len() {
                        self.reveal(self.sight(&self.path[open]), cursor);
                    }
                }
                Instruction::Tell { audience, value: told, name } => {
                    let audience = self.audience(audience, None, &frame)?;
                    let value = self.machine.eval(told, &frame)?;
                    value.check_key("told").at(told.span)?;
                    self.reveal(Sight { name: *name, value, audience }, cursor);
                }
                Instruction::Pay(amounts, span) => self.pay(amounts, &frame).at(*span)?,
                Instruction::Go { stage, arguments, span } => {
                    let base = self.machine.stack.len();
                    let named = self.machine.push_arguments(arguments, &frame)?;
                    match self.enter(cursor, *stage, base, named).at(*span)? {
                        Arrival::Built(node) => return Ok(Halt::Built(node)),
                        Arrival::New(state) => {
                            entry = cursor.is_public.then_some(Entry { state, is_plain: true })
                        }
                    }
                }
                Instruction::End => return Ok(Halt::Built(END)),
            }
        }
    }

    /// Moves into a stage whose arguments lie on the stack from `base`.
    fn enter(
        &mut self,
        cursor: &mut Cursor,
        stage: usize,
        base: usize,
        named: Named,
    ) -> Result<Arrival> {
        let signature =
            &self.machine.open_frame(&self.start.stage, stage, base, named)?.function.signature;
        let arguments = &*identity(&self.machine.stack[base..][..signature.slots()]);
        if cursor.is_public
            && let Some(&(node, true)) = self.merged[stage].get(arguments)
        {
            return Ok(Arrival::Built(node));
        }
        let state = (stage, Rc::from(arguments));
        let (depth, is_new) = self.stages.insert_full(state.clone());
        if !is_new {
            return Err(self.recurring(depth));
        }
        let memory = self.machine.budget.memory_allowance();
        if depth >= MAX_DEPTH || self.growth.seems_endless(depth, &state.1, memory) {
            return Err(self.never_ending());
        }
        self.machine.budget.check()?;
        *cursor = Cursor { stage, instruction: 0, base, ..*cursor };
        Ok(Arrival::New(state))
    }

    /// `place` is that of the loop's first slot on the stack.
    fn next_turn(&mut self, place: usize, pattern: &Pattern, frame: &Frame) -> Result<bool> {
        self.machine.budget.check()?;
        let slots = &mut self.machine.stack[place..place + 3];
        let turns = Turns::from_values(&slots[0], &slots[1])?;
        let turn = slots[2].count("a turn")?;
        if turn == turns.len() {
            return Ok(false);
        }
        slots[2] = (turn + 1).into();
        self.machine.bind(pattern, turns.get(turn), frame).map(|()| true)
    }

    fn pay(&mut self, amounts: &[Node], frame: &Frame) -> Result<()> {
        let base = self.machine.stack.len();
        for amount in amounts {
            let amount = self.machine.eval(amount, frame)?;
            self.machine.stack.push(amount);
        }
        pay(&mut self.draft.payoffs, &self.machine.stack[base..], self.players)?;
        self.machine.stack.truncate(base);
        self.draft.payoffs.iter().try_for_each(|total| within_digits(total.clone()).map(drop))
    }

    /// Each of `named` is a player, or a list or a set of them.
    pub(super) fn audience(
        &mut self,
        named: &[Node],
        chooser: Option<usize>,
        frame: &Frame,
    ) -> Result<Audience> {
        let mut audience = Vec::from_iter(chooser);
        for node in named {
            audience
                .extend(self.players.coalition(&self.machine.eval(node, frame)?).at(node.span)?);
        }
        audience.sort_unstable();
        audience.dedup();
        Ok((audience.len() < self.players.len()).then(|| audience.into()))
    }
}
