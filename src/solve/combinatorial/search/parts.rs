//! Parts by their numbers.

use std::hash::Hash;
use std::ops::{Index, IndexMut};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::pruned::Findings;
use super::{Rules, Search, SearchError, Searched};
use crate::math::Failure;
use crate::model::combinatorial::{Part, Position, Side};

pub type CallId = u32;

/// The low two bits tell a call, a negated call and a built-in part apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartId(u32);

const NEGATED: u32 = 1;
const BUILT_IN: u32 = 2;
const MAX_PARTS: usize = (u32::MAX >> 3) as usize;
/// A rule whose play never ends is given up at this depth.
const MAX_DEPTH: usize = 3_000_000;
const OPTIONS_PER_REPORT: usize = 4096;

impl PartId {
    /// This ends each option in the pool.
    pub const STOP: Self = Self(u32::MAX);

    fn number(self) -> u32 {
        self.0 >> 2
    }

    pub fn is_call(self) -> bool {
        self.0 & BUILT_IN == 0
    }

    fn is_negated(self) -> bool {
        self.0 & NEGATED != 0
    }
}

/// Holds something for every part, and grows only as far as it is written.
pub struct ByPart<T> {
    kinds: [Vec<T>; 4],
    unknown: T,
}

impl<T: Default> Default for ByPart<T> {
    fn default() -> Self {
        Self { kinds: Default::default(), unknown: T::default() }
    }
}

impl<T> ByPart<T> {
    pub fn memory(&self) -> usize {
        self.kinds.iter().map(|kind| size_of_val(&kind[..])).sum()
    }
}

impl<T> Index<PartId> for ByPart<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: PartId) -> &T {
        self.kinds[id.0 as usize & 3].get(id.number() as usize).unwrap_or(&self.unknown)
    }
}

impl<T: Default> IndexMut<PartId> for ByPart<T> {
    #[inline]
    fn index_mut(&mut self, id: PartId) -> &mut T {
        let kind = &mut self.kinds[id.0 as usize & 3];
        let place = id.number() as usize;
        if place >= kind.len() {
            kind.resize_with(place + 1, T::default);
        }
        &mut kind[place]
    }
}

/// The parts of the option in hand, and the built-in parts that have a number.
pub struct Summands<Call> {
    pub(super) sum: Vec<PartId>,
    /// The search takes this many more options at once. Each but the last ends with `STOP`.
    more: usize,
    /// A lone call that has all these bits among the findings is passed over. There may be none.
    unwanted: u8,
    passed: usize,
    pub(super) findings: Findings,
    built_in: IndexSet<Part<Call>, FxBuildHasher>,
}

impl<Call> Default for Summands<Call> {
    fn default() -> Self {
        let (sum, findings, built_in) = Default::default();
        Self { sum, more: 0, unwanted: 0, passed: 0, findings, built_in }
    }
}

impl<Call: Eq + Hash> Summands<Call> {
    #[inline]
    pub fn add_call(&mut self, id: CallId, is_negated: bool) {
        self.sum.push(PartId(id << 2 | u32::from(is_negated)));
    }

    /// Ends the option in hand if the search wants another at once, and says whether it does.
    #[inline]
    pub fn goes_on(&mut self) -> bool {
        if self.more > 0 {
            self.more -= 1;
            self.sum.push(PartId::STOP);
        } else if let [only] = self.sum[..]
            && self.unwanted != 0
            && self.passed < OPTIONS_PER_REPORT
            && self.findings.has_all(only, self.unwanted)
        {
            self.passed += 1;
            self.sum.clear();
        } else {
            return false;
        }
        true
    }

    pub fn add_built_in(&mut self, part: Part<Call>) {
        let id = self.number(part);
        self.sum.push(id);
    }

    fn number(&mut self, built_in: Part<Call>) -> PartId {
        PartId((self.built_in.insert_full(built_in).0 as u32) << 2 | BUILT_IN)
    }

    /// Gives `None` for a call.
    pub(super) fn built_in(&self, id: PartId) -> Option<&Part<Call>> {
        (!id.is_call()).then(|| &self.built_in[id.number() as usize])
    }

    pub(super) fn memory(&self) -> usize {
        const BYTES_PER_PART: usize = 128;
        self.built_in.len() * BYTES_PER_PART + self.findings.memory()
    }
}

impl<R: Rules> Search<'_, R> {
    pub(super) fn intern(&mut self, part: &Part<R::Call>) -> PartId {
        match part {
            Part::Custom(call, is_negated) => {
                PartId(self.rules.number(call) << 2 | u32::from(*is_negated))
            }
            built_in => self.arena.summands.number(built_in.clone()),
        }
    }

    pub(super) fn part(&self, id: PartId) -> Part<R::Call> {
        let built_in = self.arena.summands.built_in(id).cloned();
        built_in.unwrap_or_else(|| Part::Custom(self.rules.call(id.number()), id.is_negated()))
    }

    pub(super) fn position(&self, sum: &[PartId]) -> Position<R::Call> {
        sum.iter().map(|&id| self.part(id)).collect()
    }

    /// Opens a call, and says whether the two sides share its options.
    pub(super) fn open(&mut self, id: PartId) -> Searched<bool, R> {
        self.rules.open(id.number()).map_err(SearchError::Rule)
    }

    pub(super) fn start(&mut self, id: PartId, side: Side) {
        self.rules.start(if id.is_negated() { side.other() } else { side });
    }

    /// Leaves the next option of the open call `id` in the arena's summands, if there is one.
    /// Passing over those with the `unwanted` findings spares the rule from stopping for each.
    #[inline]
    pub(super) fn next_wanted_option(&mut self, id: PartId, unwanted: u8) -> Searched<bool, R> {
        self.arena.summands.unwanted = if id.is_negated() { 0 } else { unwanted };
        let is_offered = self.next_options(id, 0);
        self.arena.summands.unwanted = 0;
        let passed = std::mem::take(&mut self.arena.summands.passed);
        let is_offered = is_offered?;
        self.count_steps(passed)?;
        Ok(is_offered)
    }

    /// Leaves the next option there too, with up to `more` before it, each of which ends with `STOP`.
    #[inline]
    pub(super) fn next_options(&mut self, id: PartId, more: usize) -> Searched<bool, R> {
        let summands = &mut self.arena.summands;
        summands.sum.clear();
        summands.more = more;
        let is_offered = self.rules.next_option(summands).map_err(SearchError::Rule)?;
        if id.is_negated() {
            for place in 0..summands.sum.len() {
                summands.sum[place] = match summands.sum[place] {
                    PartId::STOP => PartId::STOP,
                    part if let Some(built_in) = summands.built_in(part) => {
                        summands.number(built_in.negated())
                    }
                    call => PartId(call.0 ^ NEGATED),
                };
            }
        }
        self.count_steps(1 + more - self.arena.summands.more)?;
        Ok(is_offered)
    }

    #[inline]
    pub(super) fn count_steps(&mut self, steps: usize) -> Result<(), Failure> {
        self.steps += steps;
        if self.steps % OPTIONS_PER_REPORT < steps { self.check_limits() } else { Ok(()) }
    }

    fn check_limits(&self) -> Result<(), Failure> {
        let (calls, bytes) = self.rules.size();
        if calls.max(self.arena.summands.built_in.len()) > MAX_PARTS {
            return Err(Failure::TooLarge { what: "positions", limit: MAX_PARTS });
        }
        self.budget.afford("the positions of the search", bytes + self.arena.memory())?;
        if self.steps > self.max_steps {
            return Err(Failure::TooLarge { what: "moves", limit: self.max_steps });
        }
        Ok(self.budget.report("positions", (calls - self.known_calls) as u64, None)?)
    }

    /// Whether what is known leaves the next question too little room to be worth keeping.
    pub fn is_crowded(&self) -> bool {
        self.rules.size().1 + self.arena.memory() > self.budget.memory_allowance() / 4
    }

    /// Steps into a call, which must not be on the trail.
    pub(super) fn extend_trail(&mut self, id: PartId, place: u32) -> Result<(), Failure> {
        self.trail.push((id, place));
        if self.trail.len() > MAX_DEPTH {
            return Err(Failure::TooLarge { what: "moves in one line of play", limit: MAX_DEPTH });
        }
        Ok(())
    }

    /// The failure for a call that is on the trail already.
    pub(super) fn recurrence(&self, id: PartId) -> SearchError<R> {
        let first = self.trail.iter().rposition(|(earlier, _)| *earlier == id).unwrap_or(0);
        SearchError::Loop(self.trail[first..].iter().map(|(id, _)| self.part(*id)).collect())
    }
}
