//! What searches remember: each part under a number, with its options as sums of such numbers.

use std::hash::Hash;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::built_in::built_in_options;
use super::parts::{ByPart, PartId, Summands};
use super::retrograde::Retrograde;
use super::whole_sums::Verdicts;
use super::{Frontier, Options, Rules, Search, Searched};
use crate::math::{Failure, Integer};
use crate::model::combinatorial::{OctalCode, Part, Position, Side, Takes};
use crate::solve::combinatorial::forms::{Form, Forms};
use crate::solve::combinatorial::hackenbush::Hackenbush;
use crate::solve::combinatorial::octal::{self, Octal};
use crate::solve::combinatorial::subtraction::Subtraction;
use crate::solve::combinatorial::wythoff;

const STOP: PartId = PartId::STOP;
const MAX_ENTRIES: usize = u32::MAX as usize / 2;
const OPTIONS_AT_ONCE: usize = 256;

pub struct Arena<Call> {
    pub(super) summands: Summands<Call>,
    pub(super) records: ByPart<PartRecord>,
    has_partisan: bool,
    pool: Vec<PartId>,
    subtractions: FxHashMap<Takes, Subtraction>,
    octals: FxHashMap<OctalCode, Octal>,
    pub(super) wythoff: wythoff::GrundyTable,
    pub(super) hackenbush: Hackenbush,
    pub(super) forms: Forms,
    pub(super) values: ByPart<Option<Form>>,
    pub(super) verdicts: Verdicts,
    pub(super) retrograde: Retrograde,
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
            summands: Summands::default(),
            records: ByPart::default(),
            has_partisan: false,
            pool: Vec::new(),
            subtractions: FxHashMap::default(),
            octals: FxHashMap::default(),
            wythoff: wythoff::GrundyTable::default(),
            hackenbush: Hackenbush::default(),
            forms: Forms::default(),
            values: ByPart::default(),
            verdicts: Verdicts::default(),
            retrograde: Retrograde::default(),
        }
    }
}

impl<Call: Clone + Ord + Hash> Arena<Call> {
    /// Estimates the bytes that grow with the search.
    pub(super) fn memory(&self) -> usize {
        let tables = self.records.memory() + self.values.memory();
        let sums = self.verdicts.memory() + self.retrograde.memory();
        tables + sums + self.summands.memory() + size_of_val(&self.pool[..])
    }

    pub(super) fn subtraction(&mut self, takes: &Takes) -> &mut Subtraction {
        self.subtractions.entry(takes.clone()).or_insert_with(|| Subtraction::new(takes.clone()))
    }

    pub(super) fn octal(&mut self, code: &OctalCode) -> &mut Octal {
        self.octals.entry(code.clone()).or_insert_with(|| Octal::new(code.clone()))
    }

    /// The places in the pool of one side's options. The part must have been expanded.
    pub(super) fn span(&self, id: PartId, side: Side) -> Range<u32> {
        match (self.records[id].options.unwrap_or_default(), side) {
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

    /// The next part, from `place` on, in any option of `id`, that `is_wanting`.
    #[inline]
    fn next_needed(
        &self,
        id: PartId,
        place: &mut u32,
        is_wanting: impl Fn(PartId) -> bool,
    ) -> Option<PartId> {
        let rest = &self.pool[*place as usize..self.span(id, Side::Right).end as usize];
        let passed = rest.iter().position(|&part| part != STOP && is_wanting(part))?;
        *place += passed as u32 + 1;
        Some(rest[passed])
    }

    fn classify(&mut self, id: PartId, partisanship: Partisanship) {
        self.has_partisan |= partisanship == Partisanship::Partisan;
        self.records[id].partisanship = partisanship;
    }

    /// All the part's options must have been surveyed.
    fn partisanship(&self, id: PartId) -> Partisanship {
        let distinct = |side| {
            let sorted =
                |option: &[PartId]| Vec::from_iter(option.iter().copied().sorted_unstable());
            let mut options = Vec::from_iter(self.options(id, side).map(sorted));
            options.sort_unstable();
            options.dedup();
            options
        };
        let [left, right] = Side::BOTH.map(|side| self.span(id, side));
        let mut parts = self.pool[left.start as usize..left.end as usize].iter();
        let stays_so = !self.has_partisan
            || parts.all(|&next| {
                next == STOP || self.records[next].partisanship == Partisanship::Impartial
            });
        if stays_so && (left == right || distinct(Side::Left) == distinct(Side::Right)) {
            Partisanship::Impartial
        } else {
            Partisanship::Partisan
        }
    }
}

impl<R: Rules> Search<'_, R> {
    /// Lists the part's options, once, and gives the place in the pool where they start.
    pub(super) fn expand(&mut self, id: PartId) -> Searched<u32, R> {
        if let Some([start, ..]) = self.arena.records[id].options {
            return Ok(start);
        }
        self.budget.check()?;
        let start = self.arena.pool.len() as u32;
        let built_in = self.arena.summands.built_in(id);
        let ends = match built_in.map(|part| built_in_options(part, self.budget)).transpose()? {
            Some(Options::Shared(shared)) => [self.store_all(&shared)?, 0],
            Some(Options::Apart([left, right])) => {
                [self.store_all(&left)?, self.store_all(&right)?]
            }
            None => {
                let are_shared = self.open(id)?;
                let middle = self.store_side(id, Side::Left)?;
                let end = if are_shared { 0 } else { self.store_side(id, Side::Right)? };
                self.rules.close();
                [middle, end]
            }
        };
        self.arena.records[id].options = Some([start, ends[0], ends[1]]);
        Ok(start)
    }

    /// Stores options, and gives the place in the pool where they end.
    fn store_all(&mut self, options: &[Position<R::Call>]) -> Searched<u32, R> {
        for option in options {
            self.count_steps(1)?;
            self.arena.summands.sum.clear();
            option.parts().iter().for_each(|part| self.arena.summands.add_built_in(part.clone()));
            self.store_options(true)?;
        }
        Ok(self.arena.pool.len() as u32)
    }

    fn store_side(&mut self, id: PartId, side: Side) -> Searched<u32, R> {
        self.start(id, side);
        loop {
            let is_offered = self.next_options(id, OPTIONS_AT_ONCE)?;
            self.store_options(is_offered)?;
            if !is_offered {
                return Ok(self.arena.pool.len() as u32);
            }
        }
    }

    /// Moves the summands to the pool. `is_open` says that the last option has no `STOP` yet.
    fn store_options(&mut self, is_open: bool) -> Result<(), Failure> {
        let Arena { summands, pool, .. } = &mut *self.arena;
        pool.extend_from_slice(&summands.sum);
        pool.extend(is_open.then_some(STOP));
        if pool.len() > MAX_ENTRIES {
            return Err(Failure::TooLarge { what: "moves", limit: MAX_ENTRIES / 2 });
        }
        Ok(())
    }

    /// Whether both sides have the same options throughout. This is the walk that runs the user's
    /// rules to their end, and so the one that finds a loop; every other walk comes after it.
    pub(super) fn is_impartial(&mut self, start: PartId) -> Searched<bool, R> {
        let floor = self.trail.len();
        self.survey(start)?;
        while let Some((id, place)) = self.trail[floor..].last_mut() {
            let id = *id;
            let is_unsurveyed = |part| {
                let partisanship = self.arena.records[part].partisanship;
                matches!(partisanship, Partisanship::Unseen | Partisanship::OnTrail)
            };
            match self.arena.next_needed(id, place, is_unsurveyed) {
                Some(needed) => self.survey(needed)?,
                None => {
                    self.arena.classify(id, self.arena.partisanship(id));
                    self.trail.pop();
                }
            }
        }
        Ok(self.arena.records[start].partisanship == Partisanship::Impartial)
    }

    #[inline]
    fn survey(&mut self, id: PartId) -> Searched<(), R> {
        let partisanship =
            match (self.arena.records[id].partisanship, self.arena.summands.built_in(id)) {
                (Partisanship::Impartial | Partisanship::Partisan, _) => return Ok(()),
                (Partisanship::OnTrail, _) => return Err(self.recurrence(id)),
                (_, None) => {
                    let place = self.expand(id)?;
                    self.extend_trail(id, place)?;
                    Partisanship::OnTrail
                }
                (_, Some(Part::Value(..))) => Partisanship::Partisan,
                (_, Some(part)) if part.has_one_sided_edge() => Partisanship::Partisan,
                _ => Partisanship::Impartial,
            };
        self.arena.classify(id, partisanship);
        Ok(())
    }

    /// Works out something about a surveyed part. If it is not noted yet, `is_known` may find it by a
    /// shortcut; otherwise `combine` is called once it is known of all the parts in the options.
    pub(super) fn settle(
        &mut self,
        start: PartId,
        is_noted: impl Fn(&Arena<R::Call>, PartId) -> bool,
        is_known: impl Fn(&mut Self, PartId) -> Searched<bool, R>,
        combine: impl Fn(&mut Self, PartId) -> Searched<(), R>,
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
            needed = self.arena.next_needed(*id, place, |part| !is_noted(self.arena, part));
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
            positions: self.rules.size().0 - self.known_calls,
            depth: self.trail.len(),
            deepest: self.part(*deepest),
        })
    }

    /// Whether neither side can move in it.
    pub(super) fn is_dead(&self, id: PartId) -> bool {
        match self.arena.summands.built_in(id) {
            Some(Part::Subtraction(takes, heap)) => *heap < Integer::from(takes[0]),
            Some(Part::Octal(code, heap)) => !octal::has_move(code, heap),
            Some(_) => false,
            None => Side::BOTH.into_iter().all(|side| self.arena.span(id, side).is_empty()),
        }
    }
}
