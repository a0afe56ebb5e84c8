//! Derives the information sets from what each player has seen, and refuses those that would leak
//! or forget.
//!
//! A *segment* runs from the start, or from a stage that is entered with nothing hidden, to the
//! next such stages. Histories in different segments differ in something that everyone saw, so sets
//! never cross segments, and lists of what was seen need only go back to the segment's start.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arena::Sight;
use super::script::NameId;
use crate::diagnostic::Span;
use crate::eval::value::Value;
use crate::model::sequential::SetId;

const NONE: u32 = u32::MAX;

/// What one player knows on one path.
#[derive(Clone, Copy)]
pub struct Knowledge {
    /// Equal lists have equal numbers.
    seen: u32,
    /// This is the place in a profile of the player's last move in the segment.
    pub last_move: u32,
}

impl Knowledge {
    pub const FRESH: Self = Self { seen: NONE, last_move: NONE };
}

/// The picks on a path: the number of the last, which knows the one before.
#[derive(Clone, Copy)]
pub struct History(u32);

impl History {
    pub const EMPTY: Self = Self(NONE);
}

/// The first situation of a set.
#[derive(Clone, Copy)]
pub struct Situation {
    pub set: SetId,
    pub menu: u32,
    pub last_move: u32,
    pub history: History,
    pub span: Span,
}

/// What to drop when a segment is complete.
#[derive(Clone, Copy)]
pub struct Segment {
    first_situation: usize,
    first_pick: usize,
    outer_edges: usize,
}

#[derive(Default)]
pub struct Observer {
    /// This maps a list and one more value to the longer list.
    lists: FxHashMap<(u32, Value), u32>,
    /// The situations of the open segments are found by depth, player and what the player has
    /// seen.
    situations: IndexMap<[u32; 3], Situation, FxBuildHasher>,
    picks: Vec<(History, NameId, Value)>,
    depth: u32,
    /// The innermost open segment has this many edges.
    edges: usize,
}

impl Observer {
    pub fn list_count(&self) -> usize {
        self.lists.len()
    }

    pub fn show(&mut self, sight: &Sight, players: &mut [Knowledge]) {
        // Players who have seen the same so far need one look-up between them.
        let mut latest = None;
        for (_, knowledge) in
            players.iter_mut().enumerate().filter(|(player, _)| sight.reaches(*player))
        {
            let before = knowledge.seen;
            let next = self.lists.len() as u32;
            knowledge.seen = match latest {
                Some((shorter, longer)) if shorter == before => longer,
                _ => *self.lists.entry((before, sight.value.clone())).or_insert(next),
            };
            latest = Some((before, knowledge.seen));
        }
    }

    /// Adds to the edges of the innermost segment, and gives their total.
    pub fn count_edges(&mut self, added: usize) -> usize {
        self.edges += added;
        self.edges
    }

    pub fn open_segment(&mut self) -> Segment {
        self.depth += 1;
        Segment {
            first_situation: self.situations.len(),
            first_pick: self.picks.len(),
            outer_edges: std::mem::take(&mut self.edges),
        }
    }

    pub fn close_segment(&mut self, segment: Segment) {
        (self.depth, self.edges) = (self.depth - 1, segment.outer_edges);
        while self.situations.len() > segment.first_situation {
            self.situations.pop();
        }
        self.picks.truncate(segment.first_pick);
    }

    /// Finds the first situation in which the player had seen the same. If there is none, `first`
    /// makes it.
    pub fn situation(
        &mut self,
        player: usize,
        knowledge: Knowledge,
        first: impl FnOnce() -> Situation,
    ) -> Situation {
        *self.situations.entry([self.depth, player as u32, knowledge.seen]).or_insert_with(first)
    }

    pub fn extend(&mut self, history: History, name: NameId, value: Value) -> History {
        self.picks.push((history, name, value));
        History(self.picks.len() as u32 - 1)
    }

    /// Lists a history's picks from the first to the last.
    pub fn picks(&self, history: History) -> Vec<(NameId, Value)> {
        let pick = |history: History| self.picks.get(history.0 as usize);
        let mut picks: Vec<_> = std::iter::successors(pick(history), |(before, ..)| pick(*before))
            .map(|(_, name, value)| (*name, value.clone()))
            .collect();
        picks.reverse();
        picks
    }
}
