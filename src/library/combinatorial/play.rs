//! Playing a position. Left, or the first player, starts.

use super::layout::{Move, in_words, is_plain, names_apart, side_title};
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
    misere: bool,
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
    let person = match side.map(str::to_lowercase).as_deref() {
        None | Some("first" | "left") => Side::Left,
        Some("second" | "right") => Side::Right,
        Some(other) => {
            return Err(error!(UnknownLabel, "`{other}` is not a side")
                .help("the sides are first or left, and second or right"));
        }
    };
    let role = if machine.search(|search| search.has_sides(position))? {
        format!("You are {}, and Left starts.", side_title(person))
    } else {
        format!("You move {}.", ["first", "second"][person])
    };
    let board = Board {
        position: position.clone(),
        mover: Side::Left,
        person,
        misere,
        offered: Vec::new(),
        earlier: Vec::new(),
    };
    Ok((
        Box::new(board),
        format!("{role} Whoever cannot move {}.", if misere { "wins" } else { "loses" }),
    ))
}

fn name(position: &Position) -> String {
    Value::from(position.clone()).abridged(400)
}

fn words(found: &Move) -> String {
    if is_plain(found) { format!("move to {}", name(&found.after)) } else { in_words(found) }
}

fn choices(moves: &[Move]) -> Vec<Choice> {
    let ends = names_apart(moves.iter().map(|found| &found.after));
    moves.iter().zip(ends).map(|(found, end)| choice(found, &end)).collect()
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
    let text = if is_plain(found) { format!("move to {end}") } else { in_words(found) };
    Choice { text, aliases }
}

impl Board {
    fn winning_move(&self, machine: &mut Machine) -> Result<Option<Move>> {
        Ok(machine
            .search(|search| {
                search.winning_moves(&self.position, self.mover, self.misere, Some(1))
            })?
            .pop())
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
            let winning =
                if self.mover == self.person { None } else { self.winning_move(machine)? };
            let mut moves = match winning {
                Some(winning) => vec![winning],
                None => machine.search(|search| search.moves(&self.position, self.mover))?,
            };
            if moves.is_empty() {
                let stuck = if self.mover == self.person { "You have" } else { "Saddle has" };
                let verdict = if (self.mover == self.person) == self.misere {
                    "You win."
                } else {
                    "Saddle wins."
                };
                return Ok((told.heading(format!("{stuck} no move. {verdict}")), Vec::new()));
            }
            if self.mover == self.person {
                self.offered = moves;
                return Ok((told.heading(name(&self.position)), choices(&self.offered)));
            }
            let reply = moves.swap_remove(random.below(moves.len()));
            told = told.paragraph(format!(
                "Saddle, facing {}: {}.",
                name(&self.position),
                words(&reply)
            ));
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
        Ok(match self.winning_move(machine)? {
            Some(winning) => format!("You can win: {}.", words(&winning)),
            None => "Every move loses against best play.".into(),
        })
    }

    fn undo(&mut self) {
        if let Some(position) = self.earlier.pop() {
            (self.position, self.mover) = (position, self.person);
        }
    }
}
