//! Runs one branch of play, up to its next pick or its end.

use std::rc::Rc;

use super::arena::{Audience, Sight};
use super::identity::identity;
use super::lowering::{Builder, Entry, Halt, MAX_DEPTH, State};
use super::script::Instruction;
use super::steps::{Cursor, pay_into};
use crate::diagnostic::{At, Result};
use crate::eval::code::Node;
use crate::eval::machine::Frame;
use crate::model::sequential::{END, NodeId};

enum Arrival {
    Built(NodeId),
    New(State),
}

impl<'a> Builder<'a> {
    pub(super) fn first_cursor(&mut self) -> Result<Cursor> {
        let cursor = self.start.first_cursor(self.machine)?;
        self.enter(&cursor).map(|_| cursor)
    }

    pub(super) fn run(&mut self, cursor: &mut Cursor) -> Result<Halt<'a>> {
        let mut entry: Option<Entry> = None;
        self.machine.budget.check()?;
        loop {
            let instruction = self.start.next_event(cursor, self.machine)?;
            let frame = self.start.frame(cursor);
            if let (Instruction::Pay(..) | Instruction::Tell { .. }, Some(entry)) =
                (instruction, &mut entry)
            {
                entry.is_plain = false;
            }
            match instruction {
                Instruction::Pick(pick) => {
                    let built =
                        entry.as_ref().and_then(|Entry { state: (stage, arguments), .. }| {
                            self.merged[*stage].get(arguments)
                        });
                    return Ok(
                        built.map_or(Halt::Pick(pick, entry), |(node, _)| Halt::Built(*node))
                    );
                }
                Instruction::Mark(slot) => {
                    self.machine.stack[frame.base + slot] = self.path.len().into()
                }
                Instruction::Reveal(mark) => {
                    for open in
                        self.machine.stack[frame.base + mark].count("a mark")?..self.path.len()
                    {
                        self.reveal(self.sight(&self.path[open]), cursor);
                    }
                }
                Instruction::Tell { audience, value: told, name } => {
                    let audience = self.audience(audience, None, &frame)?;
                    let value = self.machine.eval(told, &frame)?;
                    value.check_key("told").at(told.span)?;
                    self.reveal(Sight { name: *name, value, audience }, cursor);
                }
                Instruction::Pay(amounts, span) => {
                    pay_into(&mut self.draft.payoffs, amounts, self.players, &frame, self.machine)
                        .at(*span)?
                }
                Instruction::Go { stage, arguments, span } => {
                    *cursor = self.start.go(*stage, arguments, cursor, self.machine).at(*span)?;
                    match self.enter(cursor).at(*span)? {
                        Arrival::Built(node) => return Ok(Halt::Built(node)),
                        Arrival::New(state) => {
                            entry = cursor.is_public.then_some(Entry { state, is_plain: true })
                        }
                    }
                }
                Instruction::End => return Ok(Halt::Built(END)),
                _ => unreachable!("`next_event` runs every other instruction"),
            }
        }
    }

    /// Notes that play has come to the start of a stage.
    fn enter(&mut self, cursor: &Cursor) -> Result<Arrival> {
        let stage = cursor.stage;
        let arguments = &*identity(self.start.arguments_at(cursor, self.machine));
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
        Ok(Arrival::New(state))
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
