//! Who wins a sum of positions, and how, whether its parts follow built-in rules or the user's.
//!
//! A lone call of the user's rule is searched only until a winning move is found. In a sum, each
//! part is valued alone: by its Grundy value where both sides have the same options, and by its
//! canonical form otherwise. Misère play and the length of play do not add, so there the sum is
//! searched as a whole. A built-in part is listed only where it has no closed form. Every walk keeps
//! its own stack, and costs time in proportion to the moves that it lists.

mod arena;
mod built_in;
mod grundy;
mod moves;
mod parts;
mod pruned;
mod retrograde;
#[cfg(test)]
mod tests;
mod values;
mod whole_sums;

use std::hash::Hash;

pub use arena::Arena;
pub use moves::Move;
use parts::PartId;
pub use parts::{CallId, Summands};
use whole_sums::Question;
pub use whole_sums::Verdict;

use super::{moore, nim, wythoff};
use crate::math::{Budget, Failure, Integer, Stop};
use crate::model::combinatorial::{Part, Position, Side};

/// The user's rules. The options of several calls may be open at once, and all the methods that
/// list them concern the one that was opened last.
pub trait Rules {
    type Call: Clone + Ord + Hash;
    type Error;

    /// Equal calls get the same number, and the numbers count up from 0.
    fn number(&mut self, call: &Self::Call) -> CallId;
    fn call(&self, id: CallId) -> Self::Call;
    /// How many calls have a number, and how many bytes that takes.
    fn size(&self) -> (usize, usize);

    /// Says whether the two sides share one list of options.
    fn open(&mut self, id: CallId) -> Result<bool, Self::Error>;
    /// This follows `open`, or the end of the other side's options.
    fn start(&mut self, side: Side);
    /// Adds the parts of the next option, and says whether there was one. It may add later options
    /// too, for as long as `Summands::goes_on` asks for them.
    fn next_option(&mut self, summands: &mut Summands<Self::Call>) -> Result<bool, Self::Error>;
    fn close(&mut self);
}

pub enum Options<Call> {
    Shared(Vec<Position<Call>>),
    /// Left's options come first.
    Apart([Vec<Position<Call>>; 2]),
}

pub enum SearchError<R: Rules> {
    Rule(R::Error),
    Solve(Failure),
    /// Each part can lead to the next, and the last to the first.
    Loop(Vec<Part<R::Call>>),
}

impl<R: Rules> From<Failure> for SearchError<R> {
    fn from(failure: Failure) -> Self {
        Self::Solve(failure)
    }
}

impl<R: Rules> From<Stop> for SearchError<R> {
    fn from(stop: Stop) -> Self {
        Self::Solve(stop.into())
    }
}

pub type Searched<T, R> = Result<T, SearchError<R>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    First,
    Second,
    /// This side wins whoever starts.
    Always(Side),
}

impl Winner {
    /// Takes whether Left, and whether Right, wins when moving first.
    pub fn from_starts(wins: [bool; 2]) -> Self {
        match wins {
            [true, true] => Self::First,
            [false, false] => Self::Second,
            [true, false] => Self::Always(Side::Left),
            [false, true] => Self::Always(Side::Right),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Second => "second",
            Self::Always(side) => side.name(),
        }
    }

    pub fn wins_by_starting(self, side: Side) -> bool {
        self == Self::First || self == Self::Always(side)
    }
}

/// A search answers one question. After a failure its `Arena` must not be used again.
pub struct Search<'a, R: Rules> {
    rules: &'a mut R,
    arena: &'a mut Arena<R::Call>,
    budget: &'a Budget,
    /// This many calls had a number at the start.
    known_calls: usize,
    /// The options that have been listed.
    steps: usize,
    max_steps: usize,
    /// The walks through the user's rules: each part, and in a survey the place in the pool of what
    /// it needs next.
    trail: Vec<(PartId, u32)>,
}

/// How far a search got through the user's rules.
pub struct Frontier<Call> {
    pub positions: usize,
    pub depth: usize,
    pub deepest: Part<Call>,
}

impl<'a, R: Rules> Search<'a, R> {
    pub fn new(rules: &'a mut R, arena: &'a mut Arena<R::Call>, budget: &'a Budget) -> Self {
        Self {
            known_calls: rules.size().0,
            rules,
            arena,
            budget,
            steps: 0,
            max_steps: usize::MAX,
            trail: Vec::new(),
        }
    }

    /// Gives up after about this many moves.
    pub fn within(&mut self, moves: usize) -> &mut Self {
        self.max_steps = moves;
        self
    }

    /// Whether the two sides' options differ anywhere in its play.
    pub fn has_sides(&mut self, position: &Position<R::Call>) -> Searched<bool, R> {
        let mut has_sides = false;
        for part in position.parts() {
            let id = self.intern(part);
            has_sides |= !self.is_impartial(id)?;
        }
        Ok(has_sides)
    }

    pub fn mover_wins(
        &mut self,
        position: &Position<R::Call>,
        mover: Side,
        misere: bool,
    ) -> Searched<bool, R> {
        if let Some(wins) = self.closed_form(position.parts(), misere)? {
            return Ok(wins);
        }
        let question = Question { misere, wants_length: false };
        if let [part @ Part::Custom(..)] = position.parts() {
            let id = self.intern(part);
            return Ok(self.pruned(id, mover, question)?.mover_wins);
        }
        if misere {
            return Ok(self.verdict(position, mover, question)?.mover_wins);
        }
        match self.grundy(position)? {
            Some(value) => Ok(!value.is_zero()),
            None => self.mover_wins_by_value(position, mover),
        }
    }

    /// How many moves the game lasts.
    pub fn remoteness(
        &mut self,
        position: &Position<R::Call>,
        mover: Side,
        misere: bool,
    ) -> Searched<usize, R> {
        let question = Question { misere, wants_length: true };
        let verdict = match position.parts() {
            [part @ Part::Custom(..)] => {
                let id = self.intern(part);
                self.pruned(id, mover, question)?
            }
            _ => self.verdict(position, mover, question)?,
        };
        Ok(verdict.length as usize)
    }

    /// Whether the mover wins, where that is known without the parts' values.
    fn closed_form(&mut self, parts: &[Part<R::Call>], misere: bool) -> Searched<Option<bool>, R> {
        Ok(match parts {
            [Part::Moore(most_heaps, heaps)] => Some(moore::mover_wins(*most_heaps, heaps, misere)),
            [Part::Wythoff(heaps)] => Some(wythoff::mover_wins(heaps, misere)),
            [Part::Subtraction(takes, heap)] if misere => {
                Some(self.arena.subtraction(takes).misere_mover_wins(heap, self.budget)?)
            }
            _ => nim_heaps(parts).map(|heaps| nim::mover_wins(&heaps, misere)),
        })
    }
}

/// Gives the heaps, if every part is a heap of Nim.
pub fn nim_heaps<Call>(parts: &[Part<Call>]) -> Option<Vec<Integer>> {
    parts
        .iter()
        .map(|part| if let Part::Nim(heap) = part { Some(heap.clone()) } else { None })
        .collect()
}
