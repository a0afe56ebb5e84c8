//! Questions about a position: which theory answers them, and the moves that bear the answer out.

use super::grundy::grundy_of;
use super::heaps::{binary_heaps, by_columns, by_pairs, lost_columns, pair_text};
use super::{grundy as impartial, partisan};
use crate::diagnostic::{Code, Result};
use crate::document::{Cell, Document};
use crate::eval::value::{Part, Position};
use crate::eval::{Call, Question, Subject, Value};
use crate::library::combinatorial::judge::{Judge, Move, moves};
use crate::library::combinatorial::layout::{
    in_words, name, number, side_title, starters, verdict,
};
use crate::library::combinatorial::questions::{form_of, named_side};
use crate::library::combinatorial::report::moore_positions;
use crate::library::combinatorial::strategy::Strategy;
use crate::library::combinatorial::{looks, position, position_or_number};
use crate::library::shared::steps::{MOST_MOVES, omitting, shown, step};
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::search::Winner;

fn winning_move(
    call: &mut Call,
    position: &Position,
    side: Side,
    misere: bool,
) -> Result<Option<Move>> {
    Judge::new(position, misere).winning_move(position, side, call.machine)
}

fn has_sides(call: &mut Call, position: &Position) -> Result<bool> {
    call.machine.search(|search| search.has_sides(position))
}

/// Whether its options are quick to list and to value. The search has listed those of the user's
/// rules.
pub fn has_few_options(part: &Part) -> bool {
    const MOST_COUNTERS: u8 = 100;
    const MOST_RESULTS: u16 = 1_000;
    const MOST_EDGES: usize = 30;
    match part {
        Part::Nim(heap) | Part::Octal(_, heap) => *heap <= MOST_COUNTERS.into(),
        Part::Wythoff(heaps) => heaps[1] <= MOST_COUNTERS.into(),
        Part::Moore(_, heaps) => heaps.len() < 10 && moore_positions(heaps) <= MOST_RESULTS.into(),
        Part::Hackenbush(edges) => edges.len() <= MOST_EDGES,
        Part::Subtraction(takes, _) => takes.len() <= MOST_COUNTERS.into(),
        Part::Value(..) | Part::Custom(..) => true,
    }
}

pub fn grundy(call: &mut Call, _: &Question) -> Result<Document> {
    let position = call.get("p", position)?;
    let (document, value) = impartial::steps(call, &position)?;
    Ok(document.paragraph(format!("So in any sum it plays like a Nim heap of {}.", number(&value))))
}

pub fn value(call: &mut Call, question: &Question) -> Result<Document> {
    let position = call.get(Subject, position)?;
    if has_sides(call, &position)? {
        let (document, form) = partisan::steps(call, &position)?;
        return Ok(document
            .paragraph(format!("So the value is {}.", partisan::text(&form, call.budget()))));
    }
    let (document, size) = impartial::steps(call, &position)?;
    Ok(document.paragraph(format!(
        "Both sides have the same options, and it plays like a Nim heap of {}. So the value is {}.",
        number(&size),
        question.result.brief()
    )))
}

pub fn winner(call: &mut Call, _: &Question) -> Result<Document> {
    outcome(call)
}

pub fn winning_moves(call: &mut Call, question: &Question) -> Result<Document> {
    Ok(outcome(call)?
        .heading("Collect the moves that leave the opponent a losing position")
        .then(shown(question.result)))
}

pub fn remoteness(call: &mut Call, question: &Question) -> Result<Document> {
    let position = call.get("p", position)?;
    let steps = looks::board(&position, call.machine)?.then(strategy(call, &position)?);
    Ok(steps.heading("Count the moves of the longest line").then(shown(question.result)))
}

fn strategy(call: &mut Call, position: &Position) -> Result<Document> {
    const MOST_NODES: usize = 50;
    let (misere, side) = (call.get("misere", Value::truth)?, named_side(call, position)?);
    let strategy = Strategy::new(position, side, misere, MOST_NODES, call.machine)?;
    let [owner, other] =
        [strategy.owner(), strategy.owner().other()].map(|side| &strategy.titles[side]);
    let rule = "Work back from the end. A position is won for the mover if some move leaves one that \
                is lost, and lost if every move leaves one that is won.";
    let rest = if strategy.winner.is_none() { " Any other is a draw." } else { "" };
    Ok(step("Draw the strategy tree")
        .paragraph(format!(
            "{rule}{rest} The tree has one move of {owner} against every move of {other}."
        ))
        .then(strategy.layout())
        .paragraph(strategy.summary()))
}

/// A game of the user's own is shown by its strategy tree, and anything else by its theory.
fn outcome(call: &mut Call) -> Result<Document> {
    let (misere, position) =
        (call.get("misere", Value::truth)?, call.get("p", position_or_number)?);
    let (mut judge, board) =
        (Judge::new(&position, misere), looks::board(&position, call.machine)?);
    let has_sides = judge.has_sides(&position, call.machine)?;
    if judge.may_draw || !has_sides && matches!(position.parts(), [Part::Custom(..)]) {
        match strategy(call, &position) {
            Err(error) if error.code == Code::TooLarge && !judge.may_draw => {}
            steps => {
                let steps = board.then(steps?);
                let wins = judge.starts(&position, call.machine)?;
                return Ok(steps.paragraph(verdict(
                    wins,
                    misere,
                    &looks::titles(&position, call.machine)?,
                )));
            }
        }
    }
    Ok(board.then(by_theory(call, position, misere)?))
}

fn closing(call: &mut Call, position: &Position, winner: Winner, misere: bool) -> Result<String> {
    let wins = Side::BOTH.map(|side| Some(winner.wins_by_starting(side)));
    Ok(verdict(wins, misere, &looks::titles(position, call.machine)?))
}

fn by_theory(call: &mut Call, position: Position, misere: bool) -> Result<Document> {
    let by_mover = |(document, wins): (Document, bool)| (document, Winner::from_starts([wins; 2]));
    let (document, winner) = match (binary_heaps(&position), position.parts()) {
        (_, []) => by_mover((Document::default().paragraph("There is no move at all."), misere)),
        (Some((heaps, most_heaps)), _) => by_mover(by_columns(&heaps, most_heaps, misere)),
        (_, [Part::Wythoff(heaps)]) => by_mover(by_pairs(heaps, misere)),
        _ if misere => return by_replies(call, &position),
        _ if has_sides(call, &position)? => {
            let (document, form) = partisan::steps(call, &position)?;
            let (comparison, winner) = partisan::outcome(&form, call.budget())?;
            (document.then(comparison), winner)
        }
        _ => {
            let (document, value) = impartial::steps(call, &position)?;
            let rule = "From a value of 0 every move leads to another value, and from any other \
                        value some move leads to 0. So the mover loses just when the value is 0.";
            by_mover((document.paragraph(rule), !value.is_zero()))
        }
    };
    let opening = match openings(call, &position, winner, misere) {
        Err(error) if error.code == Code::TooLarge => Document::default()
            .paragraph("The winning move is left out, because the position is large."),
        opening => opening?,
    };
    Ok(document.then(opening).paragraph(closing(call, &position, winner, misere)?))
}

/// A winning move for each side that has one, with the reason that it wins.
fn openings(
    call: &mut Call,
    position: &Position,
    winner: Winner,
    misere: bool,
) -> Result<Document> {
    let has_sides = has_sides(call, position)?;
    let mut document = Document::default();
    for side in starters(has_sides).filter(|&side| winner.wins_by_starting(side)) {
        let Some(found) = winning_move(call, position, side, misere)? else { continue };
        let mover = if has_sides { side_title(side) } else { "The first player" };
        let after = &found.after;
        let action = format!("{mover} can {}.", action(&found));
        if document.blocks.is_empty() {
            document = step("Find a winning move");
        }
        document = match (
            binary_heaps(position).and(binary_heaps(after)),
            position.parts(),
            after.parts(),
        ) {
            (_, _, []) => document.paragraph(format!("{action} Then the opponent cannot move.")),
            (Some((heaps, most_heaps)), ..) => {
                document.paragraph(action).then(lost_columns(&heaps, most_heaps, misere))
            }
            (_, [Part::Wythoff(_)], [Part::Wythoff(heaps)]) => {
                document.paragraph(format!("{action} {}", pair_text(heaps, misere)))
            }
            _ if has_sides => {
                let value = partisan::text(&form_of(call, after)?, call.budget());
                document.paragraph(format!(
                    "{action} That has the value {value}, which {} loses when moving first.",
                    side_title(side.other())
                ))
            }
            _ if position.parts().len() > 1 => {
                let [from, to] =
                    [grundy_of(call, &found.part.clone().into())?, grundy_of(call, &found.result)?]
                        .map(|value| number(&value));
                document.paragraph(format!(
                    "{action} That takes the part's Grundy value from {from} to {to}, and the \
                     nim-sum to {}.",
                    number(&grundy_of(call, after)?)
                ))
            }
            _ => document.paragraph(format!(
                "{action} That has the Grundy value {}.",
                number(&grundy_of(call, after)?)
            )),
        };
    }
    Ok(document)
}

/// Writes "take 3 from the heap of 13, which leaves nim(2, 8, 10)"
fn action(found: &Move) -> String {
    match found.part {
        _ if found.name.is_some() => {
            format!("play {}, which leaves {}", in_words(found), name(&found.after))
        }
        Part::Custom(..) | Part::Value(..) => format!("move to {}", name(&found.after)),
        _ => format!("{}, which leaves {}", in_words(found), name(&found.after)),
    }
}

/// Misère play has no values to add, so the proof is the top of the search itself.
fn by_replies(call: &mut Call, position: &Position) -> Result<Document> {
    let has_sides = has_sides(call, position)?;
    let mut document = Document::default().paragraph(
        "Values do not settle misère play, so the position is searched as a whole, back from the \
         end. Whoever cannot move has won. Otherwise the mover wins just when some move leaves a \
         position that the opponent loses.",
    );
    let mut wins = Vec::new();
    for side in starters(has_sides) {
        let [mover, other] = if has_sides {
            [side, side.other()].map(side_title)
        } else {
            ["the first player", "the second player"]
        };
        document = document.heading(format!("Let {mover} start"));
        let mut mover_wins = true;
        document = match winning_move(call, position, side, true)? {
            Some(found) => document
                .paragraph(format!("Then {mover} can {}.", action(&found)))
                .then(refutations(call, &found.after, side.other(), [other, mover])?),
            None if position.parts().iter().all(has_few_options)
                && moves(position, side, call.machine)?.is_empty() =>
            {
                document.paragraph(format!("There is no move, so {mover} has won."))
            }
            None => {
                mover_wins = false;
                document.then(refutations(call, position, side, [mover, other])?)
            }
        };
        wins.push(mover_wins);
    }
    let winner = Winner::from_starts([wins[0], wins[wins.len() - 1]]);
    Ok(document.paragraph(closing(call, position, winner, true)?))
}

/// The answer to each move of the `side` that loses this position in misère play.
fn refutations(
    call: &mut Call,
    position: &Position,
    side: Side,
    [loser, winner]: [&str; 2],
) -> Result<Document> {
    let lead = format!("Whatever {loser} does now, {winner} keeps the win.");
    if !position.parts().iter().all(has_few_options) {
        return Ok(Document::default()
            .paragraph(format!("{lead} The answers are left out, since there are too many.")));
    }
    let options = moves(position, side, call.machine)?;
    let mut rows = Vec::new();
    for option in options.iter().take(MOST_MOVES) {
        let answer = winning_move(call, &option.after, side.other(), true)?;
        rows.push(
            [
                name(&option.after),
                answer.map_or("(cannot move, and wins)".into(), |answer| name(&answer.after)),
            ]
            .map(Cell::text)
            .into(),
        );
    }
    let table = Document::default()
        .paragraph(lead)
        .table([format!("if {loser} leaves"), format!("{winner} leaves")], rows);
    Ok(omitting(table, options.len(), MOST_MOVES, "move"))
}
