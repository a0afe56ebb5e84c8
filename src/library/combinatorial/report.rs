//! What `solve` and `describe` say of a position.

use super::judge::Judge;
use super::questions::{ends_value, winner_name};
use super::{layout, looks};
use crate::diagnostic::{Cause, Code, Result};
use crate::document::Document;
use crate::eval::value::{Part, Position};
use crate::eval::{Call, Machine, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::pictures;
use crate::math::Integer;
use crate::render::numbers::compact;
use crate::solve::combinatorial::forms::temperature::Thermograph;

const MOST_MOVES: usize = 10;
/// A value needs every move of every position, so a report gives up on it after this many.
const MOST_SURVEYED_MOVES: usize = 35_000_000;
const MOST_WYTHOFF_COUNTERS: usize = 1_000;
const MOST_MOORE_POSITIONS: usize = 5_000;

pub fn facts(position: &Position, machine: &mut Machine) -> Result<Vec<(&'static str, Value)>> {
    Ok(vec![
        ("name", Value::from(position.clone()).brief().into()),
        ("kind", "combinatorial".into()),
        ("players", Value::list(looks::sides(position, machine)?)),
        ("size", position.parts().len().into()),
        ("perfect_information", true.into()),
    ])
}

/// Counts the ways to leave each heap as it is or smaller.
pub fn moore_positions(heaps: &[Integer]) -> Integer {
    heaps.iter().map(|heap| heap + Integer::ONE).product()
}

/// Whether its winner is known at once, while its Grundy value would take a long search.
fn is_slow_to_value(position: &Position) -> bool {
    match position.parts() {
        [Part::Wythoff(heaps)] => heaps[1] > MOST_WYTHOFF_COUNTERS.into(),
        [Part::Moore(most_heaps, heaps)] if (2..heaps.len()).contains(most_heaps) => {
            moore_positions(heaps) > MOST_MOORE_POSITIONS.into()
        }
        _ => false,
    }
}

pub fn report(position: &Position, misere: bool, call: &mut Call) -> Result<Value> {
    let (mut judge, titles) =
        (Judge::new(position, misere), looks::titles(position, call.machine)?);
    let wins = judge.starts(position, call.machine)?;
    let mut surveyor = Judge { most_moves: MOST_SURVEYED_MOVES, ..judge };
    let surveyed = match surveyor.has_sides(position, call.machine) {
        Err(error) if error.code == Code::TooLarge => None,
        surveyed => Some(surveyed?),
    };
    judge.may_draw = surveyor.may_draw;
    let has_sides = surveyed.unwrap_or(true);
    let mut answers = vec![("winner", winner_name(wins).map_or(Value::Nothing, Value::from))];
    let mut document = Document::default()
        .heading(Value::from(position.clone()).abridged(200))
        .then(looks::board(position, call.machine)?)
        .paragraph(layout::verdict(wins, misere, &titles));
    if surveyed.is_none() && !misere {
        document = document.paragraph("Its value is left out, because the position is large.");
    } else if !misere && !is_slow_to_value(position) {
        match worth(position, has_sides, &mut answers, call) {
            Err(error) if error.cause == Some(Cause::Draws) => {}
            sentence => document = document.paragraph(sentence?),
        }
    }
    for side in layout::starters(has_sides).filter(|&side| wins[side] != Some(false)) {
        let (found, noun, field) = match wins[side] {
            None => (
                judge.moves_to(None, position, side, call.machine),
                "drawing move",
                "drawing_moves",
            ),
            _ => (
                judge.winning_moves(position, side, Some(MOST_MOVES + 1), call.machine),
                "winning move",
                "winning_moves",
            ),
        };
        let mut moves = match found {
            Err(error) if error.code == Code::TooLarge => {
                document = document
                    .paragraph(format!("The {noun}s are left out, because the position is large."));
                break;
            }
            found => found?,
        };
        let is_complete = moves.len() <= MOST_MOVES;
        moves.truncate(MOST_MOVES);
        answers.push((if has_sides { side.name() } else { field }, ends_value(&moves)));
        let starter = if has_sides { &titles[side] } else { "The first player" };
        let Some(first) = moves.first() else {
            document = document.paragraph(format!("{starter} has no move, and so has won."));
            continue;
        };
        document = document
            .heading(format!("{starter} starts with one of these:"))
            .then(layout::moves(&moves, noun, is_complete));
        if let Some(picture) = looks::picture(&first.after, call.machine)? {
            let lead = if first.name.is_some() {
                format!("the move {}", layout::briefly(first))
            } else {
                "the first of them".into()
            };
            document =
                document.paragraph(format!("After {lead}:")).then(pictures::layout(&picture));
        }
    }
    Ok(Value::map(answers).shown_as(move |_| document.clone()))
}

fn worth(
    position: &Position,
    has_sides: bool,
    answers: &mut Vec<(&'static str, Value)>,
    call: &mut Call,
) -> Result<String> {
    if !has_sides {
        let value = super::grundy(call, position)?;
        answers.push(("grundy", value.clone()));
        return Ok(format!(
            "Its Grundy value is {0}: in a sum it plays like a Nim heap of {0}.",
            value.brief()
        ));
    }
    let value = super::value(call, position)?;
    let mut sentence = format!("Its value is {}.", value.abridged(400));
    let Thermograph { mean, temperature, .. } = Thermograph::new(&value.as_form()?, call.budget())?;
    answers.push(("value", value));
    if temperature.is_positive() {
        sentence += &format!(
            " It is hot, with the mean {} and the temperature {}.",
            compact(&mean),
            compact(&temperature)
        );
    }
    Ok(sentence)
}
