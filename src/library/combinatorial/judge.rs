//! Who wins and with which moves, by the search, or by retrograde analysis where play may be drawn.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::diagnostic::{Cause, Result};
use crate::eval::games::may_draw;
use crate::eval::value::{GameCall, Part, Position};
use crate::eval::{Machine, Value};
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::search::{self, Verdict};

#[derive(Clone)]
pub struct Move {
    /// The part that is played in, and what becomes of it.
    pub part: Part,
    pub result: Position,
    /// The whole sum afterwards.
    pub after: Position,
    /// Only a map of options gives names.
    pub name: Option<Value>,
}

type Found = search::Move<Rc<GameCall>>;

#[derive(Clone, Copy)]
pub struct Judge {
    pub misere: bool,
    /// It stays true for all the positions that follow.
    pub may_draw: bool,
    /// A search gives up after this many moves.
    pub most_moves: usize,
}

/// Gives each move its names, in the order of their map. A move with two names comes twice.
fn named(
    found: Vec<Found>,
    position: &Position,
    side: Side,
    machine: &mut Machine,
) -> Result<Vec<Move>> {
    let ends = BTreeSet::from_iter(found.iter().map(|found| &found.after));
    let (parts, mut moves) = (position.parts(), Vec::new());
    for (place, part) in parts.iter().enumerate() {
        let options = match part {
            _ if found.is_empty() || place > 0 && parts[place - 1] == *part => continue,
            Part::Custom(call, false) => call.named_options(side, machine)?,
            Part::Custom(call, true) => call.named_options(side.other(), machine)?.map(|options| {
                options.into_iter().map(|(name, result)| (name, result.negated())).collect()
            }),
            _ => None,
        };
        let Some(options) = options else {
            moves.extend(found.iter().filter(|own| own.part == *part).map(|own| Move {
                part: part.clone(),
                result: own.result.clone(),
                after: own.after.clone(),
                name: None,
            }));
            continue;
        };
        for (name, result) in options {
            let after = position.replacing(place, &result);
            if ends.contains(&after) {
                moves.push(Move { part: part.clone(), result, after, name: Some(name) });
            }
        }
    }
    Ok(moves)
}

pub fn moves(position: &Position, side: Side, machine: &mut Machine) -> Result<Vec<Move>> {
    named(machine.search(|search| search.moves(position, side))?, position, side, machine)
}

impl Judge {
    pub fn new(position: &Position, misere: bool) -> Self {
        Self { misere, may_draw: position.parts().iter().any(may_draw), most_moves: usize::MAX }
    }

    /// Gives `None` where retrograde analysis must answer, as when a later game has the clause.
    fn searched<T>(&mut self, search: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match (!self.may_draw).then(search).transpose() {
            Err(error) if error.cause == Some(Cause::Draws) => self.may_draw = true,
            found => return found,
        }
        Ok(None)
    }

    fn retrograde(
        &self,
        position: &Position,
        mover: Side,
        machine: &mut Machine,
    ) -> Result<Option<Verdict>> {
        machine.search(|search| {
            search.within(self.most_moves).retrograde(position, mover, self.misere)
        })
    }

    /// Whether the mover wins, unless it is a draw.
    pub fn wins(
        &mut self,
        position: &Position,
        mover: Side,
        machine: &mut Machine,
    ) -> Result<Option<bool>> {
        let Self { misere, most_moves, .. } = *self;
        let search = || {
            machine.search(|search| search.within(most_moves).mover_wins(position, mover, misere))
        };
        match self.searched(search)? {
            None => Ok(self.retrograde(position, mover, machine)?.map(|own| own.mover_wins)),
            wins => Ok(wins),
        }
    }

    /// Whether Left, and whether Right, wins by starting.
    pub fn starts(
        &mut self,
        position: &Position,
        machine: &mut Machine,
    ) -> Result<[Option<bool>; 2]> {
        Ok([self.wins(position, Side::Left, machine)?, self.wins(position, Side::Right, machine)?])
    }

    /// How many moves the game lasts, unless it is a draw.
    pub fn length(
        &mut self,
        position: &Position,
        mover: Side,
        machine: &mut Machine,
    ) -> Result<Option<usize>> {
        let Self { misere, most_moves, .. } = *self;
        let search = || {
            machine.search(|search| search.within(most_moves).remoteness(position, mover, misere))
        };
        match self.searched(search)? {
            None => Ok(self.retrograde(position, mover, machine)?.map(|own| own.length as usize)),
            length => Ok(length),
        }
    }

    /// Whether the two sides' options differ anywhere in its play.
    pub fn has_sides(&mut self, position: &Position, machine: &mut Machine) -> Result<bool> {
        let Self { misere, most_moves, .. } = *self;
        match self
            .searched(|| machine.search(|search| search.within(most_moves).has_sides(position)))?
        {
            Some(has_sides) => Ok(has_sides),
            None => machine.search(|search| {
                search.forget_sides();
                search.retrograde(position, Side::Left, misere).map(|_| search.has_met_sides())
            }),
        }
    }

    /// The moves after which the opponent's fate is this one.
    pub fn moves_to(
        &mut self,
        fate: Option<bool>,
        position: &Position,
        mover: Side,
        machine: &mut Machine,
    ) -> Result<Vec<Move>> {
        self.wins(position, mover, machine)?;
        let mut kept = Vec::new();
        for found in moves(position, mover, machine)? {
            if self.wins(&found.after, mover.other(), machine)? == fate {
                kept.push(found);
            }
        }
        Ok(kept)
    }

    /// Up to `limit` positions are found, and each comes once for each of its names.
    pub fn winning_moves(
        &mut self,
        position: &Position,
        mover: Side,
        limit: Option<usize>,
        machine: &mut Machine,
    ) -> Result<Vec<Move>> {
        let misere = self.misere;
        match self.searched(|| {
            machine.search(|search| search.winning_moves(position, mover, misere, limit))
        })? {
            Some(found) => named(found, position, mover, machine),
            None => self.moves_to(Some(false), position, mover, machine),
        }
    }

    pub fn quickest_win(
        &mut self,
        position: &Position,
        mover: Side,
        machine: &mut Machine,
    ) -> Result<Option<Move>> {
        let length = self.length(position, mover, machine)?;
        for found in self.winning_moves(position, mover, None, machine)? {
            if self.length(&found.after, mover.other(), machine)?.map(|own| own + 1) == length {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Any winning move will do where every move brings the end nearer.
    pub fn winning_move(
        &mut self,
        position: &Position,
        mover: Side,
        machine: &mut Machine,
    ) -> Result<Option<Move>> {
        let first = self.winning_moves(position, mover, Some(1), machine)?.into_iter().next();
        if self.may_draw { self.quickest_win(position, mover, machine) } else { Ok(first) }
    }
}
