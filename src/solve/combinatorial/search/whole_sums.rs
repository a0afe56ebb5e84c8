//! Plain search over whole sums, for misère play and for the length of play, where values do not
//! add.
//!
//! Parts in which nobody can move are dropped, so that sums that play alike are one state. The cost
//! is the number of distinct sums that can be reached, times their moves.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::parts::PartId;
use super::{Rules, Search, Searched};
use crate::math::Failure;
use crate::model::combinatorial::{Part, Position, Side};

/// The sums that one question stores.
const MAX_SUMS: usize = 3_000_000;
const SUMS_PER_REPORT: usize = 4096;
/// The parts of all the sums that one question stores.
const MAX_STORED_PARTS: usize = 60_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub misere: bool,
    /// Unless the length is wanted, the first winning move settles a state.
    pub wants_length: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// The parts are sorted.
    sum: Box<[PartId]>,
    mover: Side,
    question: Question,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub mover_wins: bool,
    pub length: u32,
}

impl Verdict {
    /// Counts it as that of an option, beside the `best` so far. The winner hurries and the loser
    /// stalls.
    #[inline]
    pub fn offer_to(self, best: &mut Option<Self>) {
        let offer = Self { mover_wins: !self.mover_wins, length: self.length + 1 };
        let merit = |Self { mover_wins, length }| {
            (mover_wins, if mover_wins { u32::MAX - length } else { length })
        };
        if best.is_none_or(|best| merit(offer) > merit(best)) {
            *best = Some(offer);
        }
    }
}

#[derive(Default)]
pub(super) struct Verdicts(FxHashMap<State, Verdict>);

impl Verdicts {
    pub fn memory(&self) -> usize {
        const BYTES_PER_SUM: usize = 96;
        self.0.len() * BYTES_PER_SUM
    }
}

struct Visit {
    state: State,
    /// How many of the parts have been started on, and the options left in the last of those.
    started: usize,
    options: Range<u32>,
    best: Option<Verdict>,
}

impl Visit {
    fn is_settled(&self) -> bool {
        !self.state.question.wants_length && self.best.is_some_and(|best| best.mover_wins)
    }
}

impl<R: Rules> Search<'_, R> {
    pub(super) fn verdict(
        &mut self,
        position: &Position<R::Call>,
        mover: Side,
        question: Question,
    ) -> Searched<Verdict, R> {
        let has_sides = self.has_sides(position)?;
        let sum = position.parts().iter().map(|part| self.intern(part)).collect();
        let (mut states, mut stored_parts) = (0, 0);
        let mut stack = Vec::<Visit>::new();
        let mut next = Some(self.state(sum, if has_sides { mover } else { Side::Left }, question));
        loop {
            let verdict = match next {
                Some(state) => match self.known_verdict(&state)? {
                    Some(verdict) => Some(verdict),
                    None => {
                        (states, stored_parts) = (states + 1, stored_parts + state.sum.len());
                        self.check_room(states, stored_parts)?;
                        stack.push(Visit { state, started: 0, options: 0..0, best: None });
                        None
                    }
                },
                None => stack.pop().map(|visit| {
                    let verdict =
                        visit.best.unwrap_or(Verdict { mover_wins: question.misere, length: 0 });
                    self.arena.verdicts.0.insert(visit.state, verdict);
                    verdict
                }),
            };
            let Some(visit) = stack.last_mut() else {
                return Ok(verdict.expect("the first state is settled"));
            };
            verdict.into_iter().for_each(|verdict| verdict.offer_to(&mut visit.best));
            next = if visit.is_settled() { None } else { self.successor(visit, has_sides)? };
        }
    }

    fn check_room(&self, states: usize, stored_parts: usize) -> Searched<(), R> {
        if states > MAX_SUMS || stored_parts > MAX_STORED_PARTS {
            return Err(Failure::TooLarge { what: "whole sums searched", limit: states - 1 }.into());
        }
        if states.is_multiple_of(SUMS_PER_REPORT) {
            self.budget.report("sums", states as u64, None)?;
        }
        Ok(())
    }

    fn state(&self, mut sum: Vec<PartId>, mover: Side, question: Question) -> State {
        sum.retain(|&id| !self.is_dead(id));
        sum.sort_unstable();
        State { sum: sum.into(), mover, question }
    }

    fn known_verdict(&mut self, state: &State) -> Searched<Option<Verdict>, R> {
        self.budget.check()?;
        let is_nim = |id: &PartId| matches!(self.arena.summands.built_in(*id), Some(Part::Nim(_)));
        if !state.question.wants_length
            && (matches!(state.sum[..], [only] if !only.is_call()) || state.sum.iter().all(is_nim))
        {
            let position = self.position(&state.sum);
            if let Some(mover_wins) = self.closed_form(position.parts(), state.question.misere)? {
                return Ok(Some(Verdict { mover_wins, length: 0 }));
            }
        }
        Ok(self.arena.verdicts.0.get(state).copied())
    }

    fn successor(&mut self, visit: &mut Visit, has_sides: bool) -> Searched<Option<State>, R> {
        let State { sum, mover, question } = &visit.state;
        loop {
            if let Some(option) = self.arena.next_option(&mut visit.options) {
                let after = [&sum[..visit.started - 1], &sum[visit.started..], option].concat();
                return Ok(Some(self.state(
                    after,
                    if has_sides { mover.other() } else { *mover },
                    *question,
                )));
            }
            let Some(&id) = sum.get(visit.started) else { return Ok(None) };
            if !sum[..visit.started].ends_with(&[id]) {
                self.expand(id)?;
                visit.options = self.arena.span(id, *mover);
            }
            visit.started += 1;
        }
    }
}
