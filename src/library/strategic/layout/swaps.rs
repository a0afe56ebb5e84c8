//! Equilibria that differ only by swapping symmetric players are listed once, with their number.

use itertools::Itertools;

use crate::diagnostic::wording::grouped;
use crate::document::{Cell, Document};
use crate::eval::games::Strategic;
use crate::solve::strategic::equilibrium::Equilibrium;
use crate::solve::strategic::swaps::{classes, groups};

/// Each item stands for this many, itself included.
pub struct Listed<'a, T> {
    pub items: Vec<(&'a T, usize)>,
    has_swaps: bool,
}

fn grouped_by<'a, T, Part: Clone + Ord + std::hash::Hash>(
    game: &Strategic,
    items: &'a [T],
    parts: impl Fn(&T) -> Vec<Part>,
) -> Listed<'a, T> {
    let classes = classes(&game.model, |one, other| game.moves[one] == game.moves[other]);
    let groups = groups(&classes, items.iter().map(parts));
    let has_swaps = groups.len() < items.len();
    Listed { items: groups.into_iter().map(|(at, count)| (&items[at], count)).collect(), has_swaps }
}

pub fn profiles<'a>(game: &Strategic, profiles: &'a [Vec<usize>]) -> Listed<'a, Vec<usize>> {
    grouped_by(game, profiles, Vec::clone)
}

/// Two players' equilibria that share a mix may span a continuum, which names them all by number.
pub fn equilibria<'a>(game: &Strategic, all: &'a [Equilibrium]) -> Listed<'a, Equilibrium> {
    let is_shared = |player: usize| !all.iter().map(|found| &found.mixes[player]).all_unique();
    if game.players.len() == 2 && (0..2).any(is_shared) {
        return Listed::each(all);
    }
    grouped_by(game, all, Equilibrium::key)
}

impl<'a, T> Listed<'a, T> {
    pub fn each(items: &'a [T]) -> Self {
        Self { items: items.iter().map(|item| (item, 1)).collect(), has_swaps: false }
    }

    /// The title of the column of numbers, if there is one.
    pub fn title(&self) -> Option<&'static str> {
        self.has_swaps.then_some("number")
    }

    /// Only the first line of an item shows its number.
    pub fn cell(&self, place: usize, is_first: bool) -> Option<Cell> {
        let count = if is_first { grouped(self.items[place].1) } else { String::new() };
        self.has_swaps.then(|| Cell::number(count))
    }

    pub fn noted(&self, table: Document) -> Document {
        if !self.has_swaps {
            return table;
        }
        table.caption(
            "Those that differ only by swapping symmetric players are listed once, with how many \
             were found.",
        )
    }
}
