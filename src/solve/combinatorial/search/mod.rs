//! Who wins a sum of positions, and how, whether its parts follow built-in rules or the user's.
//!
//! In normal play each part is valued alone: by its Grundy value where both sides have the same
//! options, and by its canonical form otherwise. Misère play and the length of play do not add, so
//! there the sum is searched as a whole. A built-in part is listed only where it has no closed
//! form. Every walk keeps its own stack, and costs time and memory in proportion to the moves that
//! it lists.

mod arena;
mod built_in;
mod grundy;
mod moves;
#[cfg(test)]
mod tests;
mod values;
mod whole_sums;

use std::hash::Hash;

pub use arena::Arena;
pub use moves::Move;

use super::{moore, nim, wythoff};
use crate::math::{Budget, Failure, Integer, Stop};
use crate::model::combinatorial::{Part, Position, Side};

/// The user's rules.
pub trait Rules {
    type Call: Clone + Ord + Hash;
    type Error;

    fn options(&mut self, call: &Self::Call) -> Result<Options<Self::Call>, Self::Error>;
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
    /// What the arena held at the start, so that the limits do not depend on earlier questions.
    known_parts: usize,
    known_entries: usize,
    /// The walk through the user's rules: each part, and the place in the pool of what it needs
    /// next.
    trail: Vec<(arena::PartId, u32)>,
}

/// How far a search got through the user's rules.
pub struct Frontier<Call> {
    pub positions: usize,
    pub depth: usize,
    pub deepest: Part<Call>,
}

impl<'a, R: Rules> Search<'a, R> {
    pub fn new(rules: &'a mut R, arena: &'a mut Arena<R::Call>, budget: &'a Budget) -> Self {
        let (known_parts, known_entries) = arena.size();
        Self { rules, arena, budget, known_parts, known_entries, trail: Vec::new() }
    }

    pub fn winner(&mut self, position: &Position<R::Call>, misere: bool) -> Searched<Winner, R> {
        let left_wins = self.mover_wins(position, Side::Left, misere)?;
        let right_wins = self.mover_wins(position, Side::Right, misere)?;
        Ok(Winner::from_starts([left_wins, right_wins]))
    }

    /// Whether the two sides' options differ anywhere in its play.
    pub fn has_sides(&mut self, position: &Position<R::Call>) -> Searched<bool, R> {
        let mut has_sides = false;
        for part in position.parts() {
            let id = self.intern(part.clone())?;
            has_sides |= !self.is_impartial(id)?;
        }
        Ok(has_sides)
    }

    fn mover_wins(
        &mut self,
        position: &Position<R::Call>,
        mover: Side,
        misere: bool,
    ) -> Searched<bool, R> {
        if let Some(wins) = self.closed_form(position.parts(), misere)? {
            return Ok(wins);
        }
        if misere {
            return self.mover_wins_misere(position, mover);
        }
        match self.grundy(position)? {
            Some(value) => Ok(!value.is_zero()),
            None => self.mover_wins_by_value(position, mover),
        }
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
