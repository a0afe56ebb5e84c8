//! Who wins where positions may recur, by retrograde analysis (Zermelo, 1913; Bellman, 1965).
//!
//! Every sum that play can reach is listed. Wins and losses then spread back from the ends, the
//! shortest first, and what they never reach is a draw. Time and memory are linear in the moves.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::parts::{ByPart, PartId};
use super::{Rules, Search, Searched, Verdict};
use crate::math::Failure;
use crate::math::graph::attract;
use crate::model::combinatorial::{Position, Side};

const MAX_MOVES: usize = u32::MAX as usize / 4;

#[derive(Default)]
pub(super) struct Retrograde {
    /// Until some part is met whose sides differ, Left stands for whoever moves.
    has_sides: bool,
    /// These give one more than the number of a lone part with each mover, and of any other sum.
    lone: ByPart<[u32; 2]>,
    sums: FxHashMap<Box<[PartId]>, [u32; 2]>,
    /// The states whose moves are not yet listed come in the order of their numbers.
    waiting: VecDeque<(Box<[PartId]>, Side)>,
    /// Each listed state's successors end at its place in `ends`.
    successors: Vec<u32>,
    ends: Vec<u32>,
    /// These are for normal and for misère play.
    verdicts: [Vec<Option<Verdict>>; 2],
}

impl Retrograde {
    pub fn memory(&self) -> usize {
        const BYTES_PER_SUM: usize = 80;
        const BYTES_PER_STATE: usize = 56;
        const BYTES_PER_MOVE: usize = 12;
        (self.sums.len() + self.waiting.len()) * BYTES_PER_SUM
            + self.ends.len() * BYTES_PER_STATE
            + self.successors.len() * BYTES_PER_MOVE
    }

    fn number(&mut self, sum: &mut [PartId], mover: Side) -> u32 {
        sum.sort_unstable();
        let mover = if self.has_sides { mover } else { Side::Left };
        let numbers = match *sum {
            [only] => &mut self.lone[only],
            _ => self.sums.entry((&*sum).into()).or_default(),
        };
        if numbers[mover] == 0 {
            self.waiting.push_back(((&*sum).into(), mover));
            numbers[mover] = (self.ends.len() + self.waiting.len()) as u32;
        }
        numbers[mover] - 1
    }

    fn successors(&self, state: usize) -> &[u32] {
        let start = state.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.successors[start as usize..self.ends[state] as usize]
    }

    /// State `n` is won once node `2n` is drawn in, and lost once `2n + 1` is.
    fn solve(&self, misere: bool) -> Vec<Option<Verdict>> {
        let states = 0..self.ends.len();
        let needs = |state| match self.successors(state).len() as u32 {
            0 => [u32::from(!misere), u32::from(misere)],
            moves => [1, moves],
        };
        let mut needed = Vec::from_iter(states.clone().flat_map(needs));
        let edges = states.clone().flat_map(|state| {
            let from = 2 * state as u32;
            self.successors(state)
                .iter()
                .flat_map(move |to| [(from, 2 * to + 1), (from + 1, 2 * to)])
        });
        let mut lengths = vec![0; states.len()];
        attract(&mut needed, edges, |from, to| {
            lengths[from as usize / 2] = lengths[to as usize / 2] + 1
        });
        let verdict = |(needed, length): (&[u32], u32)| {
            needed.contains(&0).then_some(Verdict { mover_wins: needed[0] == 0, length })
        };
        needed.chunks(2).zip(lengths).map(verdict).collect()
    }
}

impl<R: Rules> Search<'_, R> {
    /// A draw has no verdict.
    pub fn retrograde(
        &mut self,
        position: &Position<R::Call>,
        mover: Side,
        misere: bool,
    ) -> Searched<Option<Verdict>, R> {
        let mut sum = Vec::from_iter(position.parts().iter().map(|part| self.intern(part)));
        let mut state = self.arena.retrograde.number(&mut sum, mover);
        if !self.list_waiting()? {
            self.arena.retrograde = Retrograde { has_sides: true, ..Retrograde::default() };
            state = self.arena.retrograde.number(&mut sum, mover);
            self.list_waiting()?;
        }
        let (table, rule) = (&mut self.arena.retrograde, usize::from(misere));
        if table.verdicts[rule].len() <= state as usize {
            table.verdicts[rule] = table.solve(misere);
        }
        Ok(table.verdicts[rule][state as usize])
    }

    /// Starts afresh if earlier positions had sides, which the next may not have.
    pub fn forget_sides(&mut self) {
        if self.has_met_sides() {
            self.arena.retrograde = Retrograde::default();
        }
    }

    /// Whether the sides have differed in any position that `retrograde` has met.
    pub fn has_met_sides(&self) -> bool {
        self.arena.retrograde.has_sides
    }

    /// Gives up if it meets sides that differ in a table that has none.
    fn list_waiting(&mut self) -> Searched<bool, R> {
        let mut after = Vec::new();
        while let Some((sum, mover)) = self.arena.retrograde.waiting.front().cloned() {
            for (place, &id) in
                sum.iter().enumerate().filter(|(place, id)| !sum[..*place].ends_with(&[**id]))
            {
                self.expand(id)?;
                let mut options = self.arena.span(id, mover);
                if !self.arena.retrograde.has_sides && options != self.arena.span(id, mover.other())
                {
                    return Ok(false);
                }
                while let Some(option) = self.arena.next_option(&mut options) {
                    after.clear();
                    after.extend(sum[..place].iter().chain(&sum[place + 1..]).chain(option));
                    let table = &mut self.arena.retrograde;
                    let next = table.number(&mut after, mover.other());
                    table.successors.push(next);
                    self.count_steps(1)?;
                }
            }
            let table = &mut self.arena.retrograde;
            if table.successors.len() > MAX_MOVES {
                return Err(Failure::TooLarge { what: "moves", limit: MAX_MOVES }.into());
            }
            table.waiting.pop_front();
            table.ends.push(table.successors.len() as u32);
        }
        Ok(true)
    }
}
