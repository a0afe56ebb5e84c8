//! Playing a position. Left, or the first player, starts.

use itertools::Itertools;

use super::judge::{self, Judge, Move};
use super::layout::{briefly, in_words, is_plain, names_apart};
use super::looks;
use crate::diagnostic::{Result, error};
use crate::document::Document;
use crate::eval::value::{Part, Position};
use crate::eval::{Machine, Value};
use crate::library::shared::menu::Choice;
use crate::library::shared::play::Playable;
use crate::math::Integer;
use crate::math::random::Random;
use crate::model::combinatorial::Side;

struct Board {
    position: Position,
    mover: Side,
    person: Side,
    judge: Judge,
    offered: Vec<Move>,
    /// The positions from which the person has moved, for `undo`.
    earlier: Vec<Position>,
}

pub fn start(
    position: &Position,
    side: Option<&str>,
    misere: bool,
    machine: &mut Machine,
) -> Result<(Box<dyn Playable>, String)> {
    let (mut judge, titles) = (Judge::new(position, misere), looks::titles(position, machine)?);
    let person = match side.map(str::to_lowercase).as_deref() {
        Some(name)
            if let Some(own) =
                Side::BOTH.into_iter().find(|&own| titles[own].to_lowercase() == name) =>
        {
            own
        }
        None | Some("first" | "left") => Side::Left,
        Some("second" | "right") => Side::Right,
        Some(other) => {
            let [left, right] = titles.map(|title| title.to_lowercase());
            return Err(error!(UnknownLabel, "`{other}` is not a side")
                .help(format!("the sides are first or {left}, and second or {right}")));
        }
    };
    let role = if judge.has_sides(position, machine)? {
        format!("You are {}, and {} starts.", titles[person], titles[0])
    } else {
        format!("You move {}.", ["first", "second"][person])
    };
    let draws = if judge.may_draw { " Play that never ends is a draw." } else { "" };
    let board = Board {
        position: position.clone(),
        mover: Side::Left,
        person,
        judge,
        offered: Vec::new(),
        earlier: Vec::new(),
    };
    Ok((
        Box::new(board),
        format!("{role} Whoever cannot move {}.{draws}", if misere { "wins" } else { "loses" }),
    ))
}

fn name(position: &Position) -> String {
    Value::from(position.clone()).abridged(400)
}

fn choices(moves: &[Move]) -> Result<Vec<Choice>> {
    let ends = names_apart(moves.iter().map(|found| &found.after));
    let choices = Vec::from_iter(moves.iter().zip(ends).map(|(found, end)| choice(found, &end)));
    let named = || {
        moves
            .iter()
            .zip(&choices)
            .filter_map(|(found, own)| Some((found.name.as_ref()?, own.text.trim())))
    };
    let Some((_, text)) = named().duplicates_by(|(_, text)| *text).next() else {
        return Ok(choices);
    };
    let alike = named().filter(|(_, own)| *own == text).map(|(name, _)| name.brief()).join(" and ");
    Err(error!(
        BadValue,
        "the moves {alike} are both typed as `{text}`, so `play` cannot tell them apart"
    )
    .help("give them names that read differently"))
}

fn choice(found: &Move, end: &str) -> Choice {
    let mut aliases = vec![name(&found.after)];
    if let (
        Part::Nim(heap) | Part::Subtraction(_, heap) | Part::Octal(_, heap),
        left @ ([] | [_]),
    ) = (&found.part, found.result.parts())
    {
        let taken = heap - left.iter().flat_map(Part::heaps).sum::<Integer>();
        aliases.splice(
            ..0,
            [
                format!("{taken} from {heap}"),
                format!("take {taken} from {heap}"),
                format!("take {taken}"),
            ],
        );
    }
    aliases.extend(found.name.iter().map(Value::label));
    let text = if is_plain(found) { format!("move to {end}") } else { in_words(found) };
    Choice { text, aliases }
}

impl Board {
    /// The moves that win, or else those that draw. There is none if all lose.
    fn best_moves(&mut self, machine: &mut Machine) -> Result<(Vec<Move>, bool)> {
        Ok(match self.judge.winning_move(&self.position, self.mover, machine)? {
            None if self.judge.may_draw => {
                (self.judge.moves_to(None, &self.position, self.mover, machine)?, false)
            }
            winning => (Vec::from_iter(winning), true),
        })
    }

    /// A drawn ending is a position whose only move leads to itself, whoever moves.
    fn is_drawn(&self, machine: &mut Machine) -> Result<bool> {
        let mut is_drawn = true;
        for side in Side::BOTH {
            let moves = judge::moves(&self.position, side, machine)?;
            is_drawn &= !moves.is_empty() && moves.iter().all(|found| found.after == self.position);
        }
        Ok(is_drawn)
    }
}

impl Playable for Board {
    fn advance(
        &mut self,
        machine: &mut Machine,
        random: &mut Random,
    ) -> Result<(Document, Vec<Choice>)> {
        let mut told = Document::default();
        loop {
            let board = looks::board(&self.position, machine)?;
            // A picture of the whole position says more than its name.
            let is_pictured = !board.blocks.is_empty() && self.position.parts().len() == 1;
            let is_persons = self.mover == self.person;
            let mut moves = if is_persons { Vec::new() } else { self.best_moves(machine)?.0 };
            if moves.is_empty() {
                moves = judge::moves(&self.position, self.mover, machine)?;
            }
            if self.judge.may_draw && self.is_drawn(machine)? {
                return Ok((
                    told.then(board).heading("Nothing can change any more. It is a draw."),
                    Vec::new(),
                ));
            } else if moves.is_empty() {
                let stuck = if is_persons { "You have" } else { "Saddle has" };
                let verdict =
                    if is_persons == self.judge.misere { "You win." } else { "Saddle wins." };
                return Ok((
                    told.then(board).heading(format!("{stuck} no move. {verdict}")),
                    Vec::new(),
                ));
            } else if is_persons {
                self.offered = moves;
                let told = if is_pictured { told } else { told.heading(name(&self.position)) };
                return Ok((told.then(board), choices(&self.offered)?));
            }
            let reply = moves.swap_remove(random.below(moves.len()));
            told = told.then(board).paragraph(match is_pictured {
                true => format!("Saddle plays: {}.", briefly(&reply)),
                false => format!("Saddle, facing {}: {}.", name(&self.position), briefly(&reply)),
            });
            (self.position, self.mover) = (reply.after, self.person);
        }
    }

    fn choose(&mut self, choice: usize, _: &mut Random) -> Document {
        self.earlier
            .push(std::mem::replace(&mut self.position, self.offered[choice].after.clone()));
        self.mover = self.person.other();
        Document::default()
    }

    fn hint(&mut self, machine: &mut Machine) -> Result<String> {
        let (moves, wins) = self.best_moves(machine)?;
        Ok(match moves.first() {
            Some(found) if wins => format!("You can win: {}.", briefly(found)),
            Some(found) => format!("You cannot force a win, but you can draw: {}.", briefly(found)),
            None => "Every move loses against best play.".into(),
        })
    }

    fn undo(&mut self) {
        if let Some(position) = self.earlier.pop() {
            (self.position, self.mover) = (position, self.person);
        }
    }
}
