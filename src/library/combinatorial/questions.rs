//! Who wins a position, with which moves, and what it is worth.

use std::collections::BTreeSet;

use super::layout::Move;
use super::{explain, layout, position};
use crate::diagnostic::{Code, Result, error};
use crate::eval::value::Position;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::limit;
use crate::model::combinatorial::Side;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("options(p, side:)", options)
            .about(
                "The positions that one move can reach. `side` is `\"left\"` or `\"right\"`, and \
                 is needed only where it matters.",
            )
            .example("assert options(nim(2)) == [nim(1), nim(0)]"),
        Builtin::new("winner(p, misere: false)", winner)
            .explained(explain::winner)
            .about(
                "Who wins with best play: `\"first\"` or `\"second\"` to move, or `\"left\"` or \
                 `\"right\"` whoever starts. Whoever cannot move loses, or with `misere` wins.",
            )
            .example("assert winner(nim(1, 3, 5, 7), misere: true) == \"second\""),
        Builtin::new("winning_moves(p, side:, misere: false, limit:)", winning_moves)
            .explained(explain::winning_moves)
            .about(
                "The positions to which the mover can go and still win: all of them, or up to \
                 `limit`.",
            )
            .example("assert winning_moves(nim(2, 8, 13)) == [nim(2, 8, 10)]"),
        Builtin::new("remoteness(p, side:, misere: false)", remoteness)
            .about(
                "How many moves the game lasts when the winner hurries and the loser stalls. \
                 `side` is who starts.",
            )
            .example("assert remoteness(subtraction([1, 2, 3], 9)) == 5"),
        Builtin::new("grundy(p)", |call| {
            let position = call.get("p", position)?;
            grundy(call, &position).map_err(|error| call.blame("p", error))
        })
        .explained(explain::grundy)
        .about(
            "The Grundy value: the size of the heap of Nim that plays like the position. The \
             position must be impartial, with the same options for both sides throughout.",
        )
        .example("assert grundy(nim(2, 8, 13)) == 7"),
    ]
}

/// Answers for the side that `side:` names. Without one, the two sides must have the same answer.
fn for_side<T>(
    call: &mut Call,
    mut ask: impl FnMut(&mut Call, Side) -> Result<T>,
    are_same: impl Fn(&T, &T) -> bool,
) -> Result<T> {
    let named = call.optional("side", |value, role| {
        Side::BOTH.into_iter().find(|side| *value == side.name().into()).ok_or_else(|| {
            error!(BadValue, "{role} must be \"left\" or \"right\", but it is {}", value.brief())
        })
    })?;
    let answer = ask(call, named.unwrap_or(Side::Left))?;
    if named.is_some() || are_same(&answer, &ask(call, Side::Right)?) {
        return Ok(answer);
    }
    let error = error!(Arguments, "in {} the answer depends on who moves", call.value("p").brief());
    Err(error.help("add `side: \"left\"` or `side: \"right\"`"))
}

fn same_ends(left: &[Move], right: &[Move]) -> bool {
    let ends = |moves: &[Move]| BTreeSet::from_iter(moves.iter().map(|found| found.after.clone()));
    left.iter().map(|found| &found.after).eq(right.iter().map(|found| &found.after))
        || ends(left) == ends(right)
}

pub fn ends_value(moves: &[Move]) -> Value {
    Value::list(moves.iter().map(|found| found.after.clone()))
}

fn options(call: &mut Call) -> Result<Value> {
    let position = call.get("p", position)?;
    let moves = for_side(
        call,
        |call, side| call.machine.search(|search| search.moves(&position, side)),
        |left, right| same_ends(left, right),
    )?;
    Ok(ends_value(&moves).shown_as(move |_| layout::moves(&moves, "move", true)))
}

fn winner(call: &mut Call) -> Result<Value> {
    let position = call.get("p", position)?;
    let misere = call.get("misere", Value::truth)?;
    Ok(call.machine.search(|search| search.winner(&position, misere))?.name().into())
}

fn winning_moves(call: &mut Call) -> Result<Value> {
    let position = call.get("p", position)?;
    let misere = call.get("misere", Value::truth)?;
    let limit = limit(call)?;
    let ask = |call: &mut Call, side| {
        call.machine.search(|search| search.winning_moves(&position, side, misere, limit))
    };
    let moves = for_side(call, ask, |left, right| same_ends(left, right)).map_err(|error| {
        let could_ask_less =
            error.code == Code::TooLarge && error.help.is_none() && limit.is_none();
        error.maybe_help(could_ask_less.then(|| {
            "where it is the list that is too long, `limit: 10` asks for up to ten".into()
        }))
    })?;
    let is_complete = limit.is_none_or(|limit| moves.len() < limit);
    Ok(ends_value(&moves).shown_as(move |_| layout::moves(&moves, "winning move", is_complete)))
}

fn remoteness(call: &mut Call) -> Result<Value> {
    let position = call.get("p", position)?;
    let misere = call.get("misere", Value::truth)?;
    let ask = |call: &mut Call, side| {
        call.machine.search(|search| search.remoteness(&position, side, misere))
    };
    Ok(for_side(call, ask, usize::eq)?.into())
}

pub fn grundy(call: &mut Call, position: &Position) -> Result<Value> {
    match call.machine.search(|search| search.grundy(position))? {
        Some(value) => Ok(Value::Number(value.into())),
        None => Err(error!(
            NotApplicable,
            "{} has no Grundy value, because Left and Right do not have the same options \
             throughout",
            Value::from(position.clone()).brief()
        )
        .help("`value` gives its canonical form, and `winner` says who wins")),
    }
}

pub fn value(call: &mut Call, position: &Position) -> Result<Value> {
    let form = call.machine.search(|search| search.value(position))?;
    Ok(Value::from_form(form, call.budget()))
}
