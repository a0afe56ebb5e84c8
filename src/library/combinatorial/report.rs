//! What `solve` and `describe` say of a position.

use super::layout;
use super::questions::ends_value;
use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::value::{Part, Position};
use crate::eval::{Call, Value};
use crate::library::shared::answers::Answered;
use crate::math::Integer;
use crate::model::combinatorial::Side;

const MOST_MOVES: usize = 10;
/// A value needs every move of every position, so a report gives up on it after this many.
const MOST_SURVEYED_MOVES: usize = 35_000_000;
const MOST_WYTHOFF_COUNTERS: usize = 1_000;
const MOST_MOORE_POSITIONS: usize = 5_000;

pub fn sides() -> Value {
    Value::list(Side::BOTH.map(Side::name))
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
        [Part::Wythoff(heaps)] => heaps[1] > MOST_WYTHOFF_COUNTERS.into(),
        [Part::Moore(most_heaps, heaps)] if (2..heaps.len()).contains(most_heaps) => {
            heaps.iter().map(|heap| heap + Integer::ONE).product::<Integer>()
                > MOST_MOORE_POSITIONS.into()
        }
        _ => false,
    }
}

pub fn report(position: &Position, misere: bool, call: &mut Call) -> Result<Value> {
    let winner = call.machine.search(|search| search.winner(position, misere))?;
    let surveyed = match call
        .machine
        .search(|search| search.within(MOST_SURVEYED_MOVES).has_sides(position))
    {
        Err(error) if error.code == Code::TooLarge => None,
        surveyed => Some(surveyed?),
    };
    let has_sides = surveyed.unwrap_or(true);
    let mut answers = vec![("winner", Value::from(winner.name()))];
    let mut document = Document::default()
        .heading(Value::from(position.clone()).abridged(200))
        .paragraph(layout::verdict(winner, misere));
    if surveyed.is_none() && !misere {
        document = document.paragraph("Its value is left out, because the position is large.");
    } else if !misere && !is_slow_to_value(position) {
        if has_sides {
            let value = super::value(call, position)?;
            document = document.paragraph(format!("Its value is {}.", value.abridged(400)));
            answers.push(("value", value));
        } else {
            let value = super::grundy(call, position)?;
            document = document.paragraph(format!(
                "Its Grundy value is {0}: in a sum it plays like a Nim heap of {0}.",
                value.brief()
            ));
            answers.push(("grundy", value));
        }
    }
    for side in layout::starters(has_sides).filter(|&side| winner.wins_by_starting(side)) {
        let found = call
            .machine
            .search(|search| search.winning_moves(position, side, misere, Some(MOST_MOVES + 1)));
        let mut moves = match found {
            Err(error) if error.code == Code::TooLarge => {
                document = document
                    .paragraph("The winning moves are left out, because the position is large.");
                break;
            }
            found => found?,
        };
        let is_complete = moves.len() <= MOST_MOVES;
        moves.truncate(MOST_MOVES);
        answers.push((if has_sides { side.name() } else { "winning_moves" }, ends_value(&moves)));
        let starter = if has_sides { layout::side_title(side) } else { "The first player" };
        document =
            if moves.is_empty() {
                document.paragraph(format!("{starter} has no move, and so has won."))
            } else {
                document
                    .heading(format!("{starter} starts with one of these:"))
                    .then(layout::moves(&moves, "winning move", is_complete))
            };
    }
    Ok(Value::map(answers).shown_as(move |_| document.clone()))
}
