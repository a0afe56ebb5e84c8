//! What `solve` and `describe` say of a position.

use super::layout as layouts;
use super::questions::{ends_value, winner_name};
use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::value::{Part, Position};
use crate::eval::{Call, Value};
use crate::library::shared::answers::Answered;
use crate::math::Integer;
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::search::Winner;

const MOST_MOVES: usize = 10;

pub fn sides() -> Value {
    Value::list([Side::Left, Side::Right].map(Side::name))
}

pub fn facts(position: &Position) -> Vec<(&'static str, Value)> {
    vec![
        ("name", Value::from(position.clone()).brief().into()),
        ("kind", "combinatorial".into()),
        ("players", sides()),
        ("size", position.parts().len().into()),
        ("perfect_information", true.into()),
    ]
}

/// Whether its winner is known at once, while its Grundy value would take a long search.
fn is_slow_to_value(position: &Position) -> bool {
    match position.parts() {
        [Part::Wythoff(heaps)] => heaps[1] > Integer::from(1_000),
        [Part::Moore(most_heaps, heaps)] if (2..heaps.len()).contains(most_heaps) => {
            heaps.iter().map(|heap| heap + Integer::ONE).product::<Integer>() > Integer::from(5_000)
        }
        _ => false,
    }
}

pub fn report(position: &Position, misere: bool, call: &mut Call) -> Result<Value> {
    let winner = call.machine.search(|search| search.winner(position, misere))?;
    let has_sides = call.machine.search(|search| search.has_sides(position))?;
    let mut answers = vec![("winner", Value::from(winner_name(winner)))];
    let mut document = Document::default()
        .heading(Value::from(position.clone()).abridged(200))
        .paragraph(layouts::verdict(winner, misere));
    if !misere && !is_slow_to_value(position) {
        let (field, value) = match has_sides {
            true => ("value", super::value(call, position)?),
            false => ("grundy", super::questions::grundy(call, position)?),
        };
        document = document.paragraph(layouts::worth(&value, has_sides));
        answers.push((field, value));
    }
    let starters = match winner {
        Winner::First if has_sides => &[Side::Left, Side::Right][..],
        Winner::First | Winner::Always(Side::Left) => &[Side::Left],
        Winner::Always(Side::Right) => &[Side::Right],
        Winner::Second => &[],
    };
    for &side in starters {
        let found =
            call.machine.search(|search| search.winning_moves(position, side, misere, Some(MOST_MOVES + 1)));
        let mut moves = match found {
            Err(error) if error.code == Code::TooLarge => {
                document = document.paragraph("Left out for the position's size: the winning moves.");
                break;
            }
            found => found?,
        };
        let is_complete = moves.len() <= MOST_MOVES;
        moves.truncate(MOST_MOVES);
        answers.push((if has_sides { side.name() } else { "winning_moves" }, ends_value(&moves)));
        let starter = if has_sides { layouts::side_title(side) } else { "The first player" };
        document =
            match moves.is_empty() {
                true => document.paragraph(format!("{starter} has no move, and so has won.")),
                false => document
                    .heading(format!("{starter} starts with one of these:"))
                    .then(layouts::moves(&moves, "winning move", is_complete)),
            };
    }
    Ok(Value::map(answers).shown_as(move |_| document.clone()))
}
