//! What searches remember: each part under a number, with its options as sums of such numbers.

use std::hash::Hash;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::built_in::built_in_options;
use super::whole_sums::Verdicts;
use super::{Frontier, Options, Rules, Search, SearchError, Searched};
use crate::math::{Failure, Integer};
use crate::model::combinatorial::{OctalCode, Part, Position, Side, Takes};
use crate::solve::combinatorial::forms::{Form, Forms};
use crate::solve::combinatorial::hackenbush::Hackenbush;
use crate::solve::combinatorial::octal::{self, Octal};
use crate::solve::combinatorial::subtraction::Subtraction;
use crate::solve::combinatorial::wythoff;

pub type PartId = u32;

/// Ends each option in the pool.
const STOP: PartId = PartId::MAX;
/// A rule whose play never ends is given up after this many positions.
pub const MAX_POSITIONS: usize = 3_000_000;
pub const POSITIONS_PER_REPORT: usize = 4096;
const MAX_ENTRIES: usize = 60_000_000;

pub struct Arena<Call> {
    pub(super) parts: IndexSet<Part<Call>, FxBuildHasher>,
    pub(super) records: Vec<PartRecord>,
    pool: Vec<PartId>,
    subtractions: FxHashMap<Takes, Subtraction>,
    octals: FxHashMap<OctalCode, Octal>,
    pub(super) wythoff: wythoff::GrundyTable,
    pub(super) hackenbush: Hackenbush,
    pub(super) forms: Forms,
    pub(super) values: FxHashMap<PartId, Form>,
    pub(super) verdicts: Verdicts,
}

#[derive(Clone, Default)]
pub(super) struct PartRecord {
    /// Left's options lie between the first two places in the pool and Right's between the last
    /// two. Shared options are stored as Left's, and the third place is 0.
    options: Option<[u32; 3]>,
    partisanship: Partisanship,
    /// A Grundy value that took a search is below the number of options, so it fits.
    pub grundy: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Partisanship {
    #[default]
    Unseen,
    OnTrail,
    Impartial,
    Partisan,
}

impl<Call> Default for Arena<Call> {
    fn default() -> Self {
        Self {
            parts: IndexSet::default(),
            records: Vec::new(),
            pool: Vec::new(),
            subtractions: FxHashMap::default(),
            octals: FxHashMap::default(),
            wythoff: wythoff::GrundyTable::default(),
            hackenbush: Hackenbush::default(),
            forms: Forms::default(),
            values: FxHashMap::default(),
            verdicts: Verdicts::default(),
        }
    }
}

impl<Call: Clone + Ord + Hash> Arena<Call> {
    /// Counts the parts, and the entries of their options.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.parts.len(), self.pool.len())
    }

    /// Whether it leaves the next question too little room to be worth keeping.
    pub fn is_crowded(&self) -> bool {
        self.parts.len() + self.verdicts.count() > MAX_POSITIONS / 2
            || self.pool.len() > MAX_ENTRIES / 2
    }

    pub(super) fn subtraction(&mut self, takes: &Takes) -> &mut Subtraction {
        self.subtractions.entry(takes.clone()).or_insert_with(|| Subtraction::new(takes.clone()))
    }

    pub(super) fn octal(&mut self, code: &OctalCode) -> &mut Octal {
        self.octals.entry(code.clone()).or_insert_with(|| Octal::new(code.clone()))
    }

    pub(super) fn part(&self, id: PartId) -> &Part<Call> {
        &self.parts[id as usize]
    }

    pub(super) fn position(&self, sum: &[PartId]) -> Position<Call> {
        sum.iter().map(|&id| self.part(id).clone()).collect()
    }

    /// The places in the pool of one side's options. The part must have been expanded.
    pub(super) fn span(&self, id: PartId, side: Side) -> Range<u32> {
        match (self.records[id as usize].options.unwrap_or_default(), side) {
            ([start, middle, 0], _) | ([start, middle, _], Side::Left) => start..middle,
            ([_, middle, end], Side::Right) => middle..end,
        }
    }

    /// Takes the first option off `span`.
    pub(super) fn next_option(&self, span: &mut Range<u32>) -> Option<&[PartId]> {
        let rest = &self.pool[span.start as usize..span.end as usize];
        let length = rest.iter().position(|&entry| entry == STOP)?;
        span.start += length as u32 + 1;
        Some(&rest[..length])
    }

    pub(super) fn options(&self, id: PartId, side: Side) -> impl Iterator<Item = &[PartId]> {
        let mut span = self.span(id, side);
        std::iter::from_fn(move || self.next_option(&mut span))
    }

    /// The next part, from `place` on, in any option of `id`.
    fn next_needed(&self, id: PartId, place: &mut u32) -> Option<PartId> {
        let end = self.span(id, Side::Right).end;
        while *place < end {
            *place += 1;
            match self.pool[*place as usize - 1] {
                STOP => {}
                needed => return Some(needed),
            }
        }
        None
    }

    /// All the part's options must have been surveyed.
    fn partisanship(&self, id: PartId) -> Partisanship {
        let distinct = |side| {
            let mut options = Vec::from_iter(self.options(id, side));
            options.sort_unstable();
            options.dedup();
            options
        };
        let are_shared = self.span(id, Side::Left) == self.span(id, Side::Right)
            || distinct(Side::Left) == distinct(Side::Right);
        let stays_so = || {
            self.options(id, Side::Left)
                .flatten()
                .all(|&next| self.records[next as usize].partisanship == Partisanship::Impartial)
        };
        if are_shared && stays_so() { Partisanship::Impartial } else { Partisanship::Partisan }
    }
}

impl<R: Rules> Search<'_, R> {
    pub(super) fn intern(&mut self, part: Part<R::Call>) -> Searched<PartId, R> {
        let (id, is_new) = self.arena.parts.insert_full(part);
        if is_new {
            self.arena.records.push(PartRecord::default());
            let found = id - self.known_parts;
            if found >= MAX_POSITIONS {
                return Err(Failure::TooLarge { what: "positions", limit: MAX_POSITIONS }.into());
            }
            if found.is_multiple_of(POSITIONS_PER_REPORT) {
                self.budget.report("positions", found as u64, None)?;
            }
        }
        Ok(id as PartId)
    }

    /// Lists the part's options, once, and gives the place in the pool where they start.
    pub(super) fn expand(&mut self, id: PartId) -> Searched<u32, R> {
        if let Some([start, ..]) = self.arena.records[id as usize].options {
            return Ok(start);
        }
        self.budget.check()?;
        let options = match self.arena.part(id) {
            Part::Custom(call, is_negated) => {
                let options = self.rules.options(call).map_err(SearchError::Rule)?;
                if *is_negated { options.negated() } else { options }
            }
            part => built_in_options(part, self.budget)?,
        };
        let start = self.arena.pool.len() as u32;
        self.arena.records[id as usize].options = Some(match options {
            Options::Shared(shared) => [start, self.store(shared)?, 0],
            Options::Apart([left, right]) => [start, self.store(left)?, self.store(right)?],
        });
        Ok(start)
    }

    /// Stores options, and gives the place in the pool where they end.
    fn store(&mut self, options: Vec<Position<R::Call>>) -> Searched<u32, R> {
        for option in options {
            for part in option.into_parts() {
                let id = self.intern(part)?;
                self.arena.pool.push(id);
            }
            self.arena.pool.push(STOP);
            if self.arena.pool.len() - self.known_entries > MAX_ENTRIES {
                return Err(Failure::TooLarge { what: "moves", limit: MAX_ENTRIES / 2 }.into());
            }
        }
        Ok(self.arena.pool.len() as u32)
    }

    /// Whether both sides have the same options throughout. This is the walk that runs the user's
    /// rules to their end, and so the one that finds a loop; every other walk comes after it.
    pub(super) fn is_impartial(&mut self, start: PartId) -> Searched<bool, R> {
        self.survey(start)?;
        while let Some((id, place)) = self.trail.last_mut() {
            let id = *id;
            match self.arena.next_needed(id, place) {
                Some(needed) => self.survey(needed)?,
                None => {
                    self.arena.records[id as usize].partisanship = self.arena.partisanship(id);
                    self.trail.pop();
                }
            }
        }
        Ok(self.arena.records[start as usize].partisanship == Partisanship::Impartial)
    }

    fn survey(&mut self, id: PartId) -> Searched<(), R> {
        let partisanship = match (self.arena.records[id as usize].partisanship, self.arena.part(id))
        {
            (Partisanship::Impartial | Partisanship::Partisan, _) => return Ok(()),
            (Partisanship::OnTrail, _) => {
                let cycle = self.trail.iter().skip_while(|(earlier, _)| *earlier != id);
                return Err(SearchError::Loop(
                    cycle.map(|(id, _)| self.arena.part(*id).clone()).collect(),
                ));
            }
            (_, Part::Custom(..)) => {
                let place = self.expand(id)?;
                self.trail.push((id, place));
                Partisanship::OnTrail
            }
            (_, part) if part.has_one_sided_edge() => Partisanship::Partisan,
            _ => Partisanship::Impartial,
        };
        self.arena.records[id as usize].partisanship = partisanship;
        Ok(())
    }

    /// Works out something about a surveyed part. `is_known` may find it by a shortcut; otherwise
    /// `combine` is called once it is known of all the parts in the options.
    pub(super) fn settle(
        &mut self,
        start: PartId,
        is_known: fn(&mut Self, PartId) -> Searched<bool, R>,
        combine: fn(&mut Self, PartId) -> Searched<(), R>,
    ) -> Searched<(), R> {
        let mut stack = Vec::new();
        let mut needed = Some(start);
        loop {
            if let Some(id) = needed
                && !is_known(self, id)?
            {
                stack.push((id, self.expand(id)?));
            }
            let Some((id, place)) = stack.last_mut() else { return Ok(()) };
            needed = self.arena.next_needed(*id, place);
            if needed.is_none() {
                self.budget.check()?;
                combine(self, *id)?;
                stack.pop();
            }
        }
    }

    /// Says where the walk through the user's rules stood, if a failure cut it short.
    pub fn frontier(&self) -> Option<Frontier<R::Call>> {
        let (deepest, _) = self.trail.last()?;
        Some(Frontier {
            positions: self.arena.parts.len() - self.known_parts,
            depth: self.trail.len(),
            deepest: self.arena.part(*deepest).clone(),
        })
    }

    /// Whether neither side can move in it.
    pub(super) fn is_dead(&self, id: PartId) -> bool {
        match self.arena.part(id) {
            Part::Subtraction(takes, heap) => *heap < Integer::from(takes[0]),
            Part::Octal(code, heap) => !octal::has_move(code, heap),
            Part::Custom(..) => {
                self.arena.span(id, Side::Left).is_empty()
                    && self.arena.span(id, Side::Right).is_empty()
            }
            _ => false,
        }
    }
}

impl<Call: Clone + Ord> Options<Call> {
    fn negated(self) -> Self {
        let negated =
            |options: Vec<Position<Call>>| options.iter().map(Position::negated).collect();
        match self {
            Self::Shared(options) => Self::Shared(negated(options)),
            Self::Apart([left, right]) => Self::Apart([negated(right), negated(left)]),
        }
    }
}
