//! The steps of play that concern only the frame, which building and searching a game share.

use super::Start;
use super::offers::pay;
use super::script::Instruction;
use crate::diagnostic::{Result, error};
use crate::eval::code::{Argument, Node};
use crate::eval::games::Labels;
use crate::eval::machine::arithmetic::within_digits;
use crate::eval::machine::{Frame, Machine, turns};
use crate::eval::value::Value;
use crate::math::Rational;

/// Where play stands on the branch that is running.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub stage: usize,
    pub instruction: usize,
    /// The stage's frame starts here on the machine's stack.
    pub base: usize,
    pub is_public: bool,
    /// A `show` is skipped unless pictures are wanted.
    pub wants_pictures: bool,
}

impl Start {
    pub(super) fn frame(&self, cursor: &Cursor) -> Frame<'_> {
        Frame { base: cursor.base, closure: &self.stage, member: cursor.stage }
    }

    /// Opens the frame in which play starts.
    pub(super) fn first_cursor(&self, machine: &mut Machine) -> Result<Cursor> {
        let base = machine.stack.len();
        machine.stack.extend_from_slice(&self.arguments);
        let frame = machine.open_frame(&self.stage, self.stage.member, base, Vec::new())?;
        machine.grow_stack(base + frame.function().slots);
        Ok(Cursor {
            stage: frame.member,
            instruction: 0,
            base,
            is_public: true,
            wants_pictures: false,
        })
    }

    /// Opens the frame of the stage that a `go` names.
    #[inline(always)]
    pub(super) fn go(
        &self,
        stage: usize,
        arguments: &[Argument],
        from: &Cursor,
        machine: &mut Machine,
    ) -> Result<Cursor> {
        let base = machine.stack.len();
        let named = machine.push_arguments(arguments, &self.frame(from))?;
        let frame = machine.open_frame(&self.stage, stage, base, named)?;
        machine.grow_stack(base + frame.function().slots);
        Ok(Cursor { stage, instruction: 0, base, ..*from })
    }

    pub(super) fn arguments_at<'m>(&self, cursor: &Cursor, machine: &'m Machine) -> &'m [Value] {
        &machine.stack[cursor.base..][..self.frame(cursor).function().signature.slots()]
    }

    /// Gives a branch a frame to run on, at the place `top` of the stack. If the stage writes each
    /// slot once, a branch cannot spoil what came before it, and so needs no copy.
    #[inline(always)]
    pub(super) fn branch(&self, cursor: &Cursor, top: usize, machine: &mut Machine) -> Cursor {
        machine.shrink_stack(top);
        if !self.script.rewrites_slots[cursor.stage] {
            return *cursor;
        }
        for slot in cursor.base..cursor.base + self.frame(cursor).function().slots {
            machine.stack[slot].copied().push_onto(&mut machine.stack);
        }
        Cursor { base: top, ..*cursor }
    }

    /// Runs up to the next instruction that concerns more than the frame, and steps over that.
    pub(super) fn next_event(
        &self,
        cursor: &mut Cursor,
        machine: &mut Machine,
    ) -> Result<&Instruction> {
        let frame = self.frame(cursor);
        loop {
            let instruction = &self.script.stages[cursor.stage][cursor.instruction];
            cursor.instruction += 1;
            let slots = &mut machine.stack[frame.base..];
            match instruction {
                Instruction::Run(statement) => machine.run_statement(statement, &frame)?,
                Instruction::Clear(stale) => slots[stale.clone()].fill(Value::Unset),
                Instruction::Jump(target) => cursor.instruction = *target,
                Instruction::JumpUnless(condition, target) => {
                    if !machine.condition(condition, &frame)? {
                        cursor.instruction = *target;
                    }
                }
                Instruction::StartLoop(collection, slot) => {
                    let turns = machine.turns(collection, &frame)?;
                    machine.stack[frame.base + slot..][..2].clone_from_slice(&turns);
                }
                Instruction::NextTurn { slot, pattern, exit } => {
                    machine.budget.check()?;
                    match slots[*slot..].first_chunk_mut().and_then(turns::advance) {
                        Some(item) => machine.bind(pattern, item, &frame)?,
                        None => cursor.instruction = *exit,
                    }
                }
                Instruction::StartLists(lists) => {
                    lists.iter().for_each(|&list| slots[list] = Value::from_items(Vec::new()))
                }
                Instruction::Gather { list, chosen } => {
                    let earlier = slots[*list].as_items().unwrap_or_default();
                    slots[*list] =
                        Value::list(earlier.iter().chain([&slots[*chosen]])).within_limits()?;
                }
                Instruction::Show(picture) if !cursor.is_public => {
                    let error =
                        error!(Knowledge, "this picture could show what a player has not seen");
                    return Err(error
                        .at(picture.span)
                        .help("`show` goes where all have seen everything"));
                }
                Instruction::Show(_) if !cursor.wants_pictures => {}
                _ => return Ok(instruction),
            }
        }
    }
}

/// Runs a `pay`, and adds to each player's total.
pub(super) fn pay_into(
    totals: &mut [Rational],
    amounts: &[Node],
    players: &Labels,
    frame: &Frame,
    machine: &mut Machine,
) -> Result<()> {
    match amounts {
        [only] => pay(totals, &[machine.eval(only, frame)?], players)?,
        several => pay(totals, &machine.eval_all(several, frame)?, players)?,
    }
    totals.iter().try_for_each(|total| within_digits(total.clone()).map(drop))
}
