//! Runs one branch of play, up to its next pick or its end.

use std::rc::Rc;

use itertools::Itertools;

use super::arena::{Audience, Sight};
use super::identity::identity;
use super::lowering::{Builder, Entry, Halt, MAX_DEPTH, Moment};
use super::script::Instruction;
use super::stages::{NO_STAGE, StateId};
use super::steps::{Cursor, pay_into};
use crate::diagnostic::{At, Result};
use crate::eval::code::Node;
use crate::eval::machine::Frame;
use crate::eval::machine::arithmetic::within_digits;
use crate::math::Rational;
use crate::model::sequential::{END, NodeId};

enum Arrival {
    Built(NodeId),
    /// A stage has a number if it is entered with nothing hidden.
    Running(Option<StateId>),
    Circling(StateId),
}

impl<'a> Builder<'a> {
    pub(super) fn first_cursor(&mut self) -> Result<(Cursor, Option<Entry>)> {
        let mut cursor = self.start.first_cursor(self.machine)?;
        let state = match self.enter(&mut cursor)? {
            Arrival::Running(state) if cursor.stage != self.start.script.play => state,
            _ => None,
        };
        self.place.state = state.unwrap_or(NO_STAGE);
        self.draft.event.turns = state.is_some().into();
        Ok((cursor, state.map(|state| Entry { state, is_plain: true })))
    }

    pub(super) fn run(
        &mut self,
        cursor: &mut Cursor,
        mut entry: Option<Entry>,
    ) -> Result<Halt<'a>> {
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
                    let built = entry.as_ref().map(|entry| self.known.nodes[entry.state as usize]);
                    let built = built.filter(|&node| node != END);
                    return Ok(built.map_or(Halt::Pick(pick, entry), Halt::Built));
                }
                Instruction::Mark(slot) => {
                    self.machine.stack[frame.base + slot] = self.path.len().into()
                }
                Instruction::Reveal(mark) => {
                    for open in
                        self.machine.stack[frame.base + mark].count("a mark")?..self.path.len()
                    {
                        let sight = self.sight(&self.path[open]);
                        sight.into_iter().for_each(|sight| self.reveal(sight, cursor));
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
                    if let Some(rate) = &self.rate
                        && cursor.stage != self.start.script.play
                    {
                        self.draft.discount = &self.draft.discount * rate;
                        within_digits(self.draft.discount.clone()).at(*span)?;
                    }
                    self.draft.event.turns += 1;
                    *cursor = self.start.go(*stage, arguments, cursor, self.machine).at(*span)?;
                    let plain = |state| Entry { state, is_plain: true };
                    match self.enter(cursor).at(*span)? {
                        Arrival::Built(node) => return Ok(Halt::Built(node)),
                        Arrival::Circling(state) => return Ok(Halt::Circling(plain(state))),
                        Arrival::Running(state) => entry = state.map(plain),
                    }
                }
                Instruction::End => return Ok(Halt::Built(END)),
                _ => unreachable!("`next_event` runs every other instruction"),
            }
        }
    }

    fn pay(&mut self, amounts: &[Node], frame: &Frame) -> Result<()> {
        let (totals, discount) = (&mut self.draft.payoffs, &self.draft.discount);
        if discount.is_one() {
            return pay_into(totals, amounts, self.players, frame, self.machine);
        }
        let mut paid = vec![Rational::ZERO; totals.len()];
        pay_into(&mut paid, amounts, self.players, frame, self.machine)?;
        totals.iter_mut().zip(paid).for_each(|(total, paid)| *total += paid * discount);
        Ok(())
    }

    /// Notes that play has come to the start of a stage.
    fn enter(&mut self, cursor: &mut Cursor) -> Result<Arrival> {
        cursor.is_public = cursor.is_public || self.mode.heeds_tells && self.has_come_to_light();
        let arguments = &*identity(self.start.arguments_at(cursor, self.machine));
        let now = (self.path.len(), self.draft.event.sights.len());
        let state = if !cursor.is_public && !self.mode.has_whereabouts {
            NO_STAGE
        } else if self.mode.is_timed {
            self.known.number(cursor.stage, &[arguments, &[(&self.draft.discount).into()]].concat())
        } else {
            self.known.number(cursor.stage, arguments)
        };
        (self.place.state, self.place.entered) = (state, now);
        if cursor.is_public {
            let node = self.known.nodes[state as usize];
            if node != END && self.has_prelude.get(state as usize) != Some(&true) {
                return Ok(Arrival::Built(node));
            }
            self.place.last_public = (state, now);
        }
        let (depth, is_new) = self.stages.insert_full((cursor.stage, Rc::from(arguments)));
        let memory = self.machine.budget.memory_allowance();
        if !is_new && !cursor.is_public {
            self.has_hidden_loop = true;
            return Err(self.hidden_loop(depth));
        } else if !is_new && depth >= self.path.last().map_or(0, |open| open.stage_count) {
            return Ok(Arrival::Circling(state));
        } else if depth >= MAX_DEPTH || self.growth.seems_endless(depth, arguments, memory) {
            return Err(self.never_ending());
        }
        self.machine.budget.check()?;
        Ok(Arrival::Running(cursor.is_public.then_some(state)))
    }

    /// What has been shown to anyone from a moment on the path up to now.
    pub(super) fn sights_since(
        &self,
        (node, before): Moment,
    ) -> impl Iterator<Item = &Sight> + Clone {
        let earlier = self.path[node..].iter().map(|open| &self.steps[open.way_in as usize]);
        earlier.chain([&self.draft]).flat_map(|step| &step.event.sights).skip(before)
    }

    /// Whether each value that was hidden has since been told, under its own name, to those who
    /// lacked it. Each player must also be able to tell this history from all others like it.
    fn has_come_to_light(&mut self) -> bool {
        let (state, moment) = self.place.last_public;
        let (sights, players) = (self.sights_since(moment), 0..self.players.len());
        let is_known = |(sight, player): (&Sight, usize)| {
            let mut alike = sights.clone().filter(|own| own.name == sight.name);
            alike.any(|own| own.value == sight.value && own.reaches(player))
        };
        if !sights.clone().cartesian_product(players.clone()).all(is_known) {
            return false;
        }
        let seen = |player| {
            let own = sights.clone().filter(|sight| sight.reaches(player));
            (state, player, own.map(|sight| sight.value.clone()).collect())
        };
        let seen = players.map(seen).collect_vec();
        drop(sights);
        seen.into_iter().all(|seen| self.disclosures.insert(seen))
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
