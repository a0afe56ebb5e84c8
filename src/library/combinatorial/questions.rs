//! Who wins a position, with which moves, and what it is worth.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::judge::{self, Judge, Move};
use super::{explain, layout, position, position_or_number, sides};
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::value::{Part, Position};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::limit;
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::forms::Form;
use crate::solve::combinatorial::search::Winner;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("options(p, side:)", options)
            .about(
                "The positions that one move can reach. `side` is `\"left\"` or `\"right\"`, and \
                 is needed only where it matters.",
            )
            .example("assert options(nim(2)) == [nim(1), nim(0)]"),
        Builtin::new("winner(p, side:, misere: false)", winner)
            .explained(explain::winner)
            .about(
                "Who wins with best play: `\"first\"` or `\"second\"` to move, or `\"left\"` or \
                 `\"right\"` whoever starts. Whoever cannot move loses, or with `misere` wins. With `side` it \
                 is `\"left\"` or `\"right\"`, when that side starts. With `endless draws` it may be \
                 `\"draw\"`.",
            )
            .example("assert winner(nim(1, 3, 5, 7), misere: true) == \"second\""),
        Builtin::new("winning_moves(p, side:, misere: false, limit:, named: false)", winning_moves)
            .explained(explain::winning_moves)
            .about(
                "The positions to which the mover can go and still win: all of them, or up to \
                 `limit`. With `named` it gives the names of those moves, which in a sum are \
                 `[part, move]`.",
            )
            .example("assert winning_moves(nim(2, 8, 13)) == [nim(2, 8, 10)]"),
        Builtin::new("drawing_moves(p, side:, misere: false, named: false)", drawing_moves)
            .about(
                "The moves to a drawn position, in a game with `endless draws`, even where another \
                 move wins. They are given as by `winning_moves`.",
            )
            .example(
                "game pot(n) {\n  endless draws\n  options = if n == 0 then {:} else {take: pot(n - \
                 1), stir: pot(n)}\n}\nassert drawing_moves(pot(2), named: true) == [\"stir\"]",
            ),
        Builtin::new("remoteness(p, side:, misere: false)", remoteness)
            .explained(explain::remoteness)
            .about(
                "How many moves the game lasts when the winner hurries and the loser stalls. \
                 `side` is who starts. It is `none` for a draw.",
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

/// Reads `side:`, which is `left`, `right` or a name that the game gives to one of them.
pub fn named_side(call: &mut Call, position: &Position) -> Result<Option<Side>> {
    if call.is_absent("side") {
        return Ok(None);
    }
    let names = sides(position, call.machine)?;
    call.optional("side", |value, role| {
        let named = Side::BOTH.into_iter().find(|&side| *value == names[side]);
        named
            .or_else(|| Side::BOTH.into_iter().find(|side| *value == side.name().into()))
            .ok_or_else(|| {
                let [left, right] = names.each_ref().map(Value::brief);
                error!(BadValue, "{role} must be {left} or {right}, but it is {}", value.brief())
            })
    })
}

fn which_side(call: &Call) -> Diagnostic {
    let error = error!(Arguments, "in {} the answer depends on who moves", call.value("p").brief());
    error.help("add `side: \"left\"` or `side: \"right\"`")
}

/// Answers for the side that `side:` names. Without one, the two sides must have the same answer.
fn for_side<T>(
    call: &mut Call,
    position: &Position,
    mut ask: impl FnMut(&mut Call, Side) -> Result<T>,
    are_same: impl Fn(&T, &T) -> bool,
) -> Result<T> {
    let named = named_side(call, position)?;
    let answer = ask(call, named.unwrap_or(Side::Left))?;
    if named.is_some() || are_same(&answer, &ask(call, Side::Right)?) {
        return Ok(answer);
    }
    Err(which_side(call))
}

pub fn ends_value(moves: &[Move]) -> Value {
    Value::list(moves.iter().map(|found| &found.after).unique().cloned())
}

fn names_value(position: &Position, moves: &[Move]) -> Value {
    let name = |found: &Move| {
        let own = found.name.clone().unwrap_or_else(|| found.result.clone().into());
        match position.parts() {
            [_] => own,
            _ => Value::list([Position::from(found.part.clone()).into(), own]),
        }
    };
    Value::list(moves.iter().map(name))
}

/// Lists some moves for the side that is asked about, by their names if that is asked for.
fn listing(
    call: &mut Call,
    position: &Position,
    noun: &'static str,
    limit: Option<usize>,
    mut find: impl FnMut(&mut Call, Side) -> Result<Vec<Move>>,
) -> Result<Value> {
    let is_named = call.takes("named") && call.get("named", Value::truth)?;
    let ask = |call: &mut Call, side| {
        let mut moves = find(call, side)?;
        if limit.is_some() && !is_named {
            moves = moves.into_iter().unique_by(|found| found.after.clone()).collect();
        }
        moves.truncate(limit.unwrap_or(usize::MAX));
        Ok((if is_named { names_value(position, &moves) } else { ends_value(&moves) }, moves))
    };
    let members =
        |listed: &Value| BTreeSet::from_iter(listed.as_items().unwrap_or_default().to_vec());
    let are_same = |left: &(Value, _), right: &(Value, _)| {
        left.0 == right.0 || members(&left.0) == members(&right.0)
    };
    let (value, moves) = for_side(call, position, ask, are_same)?;
    let is_complete = limit.is_none_or(|limit| moves.len() < limit);
    Ok(value.shown_as(move |_| layout::moves(&moves, noun, is_complete)))
}

fn options(call: &mut Call) -> Result<Value> {
    let position = call.get("p", position_or_number)?;
    let listed = listing(call, &position, "move", None, |call, side| {
        judge::moves(&position, side, call.machine)
    })?;
    let is_value = |own: &Value| matches!(own, Value::Position(sum) if matches!(sum.position.parts(), [Part::Value(..)]));
    let (items, is_of_value) = (listed.items("")?, !matches!(call.value("p"), Value::Position(_)));
    if !is_of_value && !items.iter().any(is_value) {
        return Ok(listed.clone());
    }
    let plainest = |own: &Value| {
        if is_of_value || is_value(own) {
            value(call, &own.as_position()?)
        } else {
            Ok(own.clone())
        }
    };
    Ok(Value::list(items.iter().map(plainest).collect::<Result<Vec<_>>>()?))
}

fn judge(call: &Call, position: &Position) -> Result<Judge> {
    Ok(Judge::new(position, call.get("misere", Value::truth)?))
}

/// There is no one name for a position that is drawn for one starter only.
pub fn winner_name(wins: [Option<bool>; 2]) -> Option<&'static str> {
    match wins {
        [Some(left), Some(right)] => Some(Winner::from_starts([left, right]).name()),
        [None, None] => Some("draw"),
        _ => None,
    }
}

fn winner(call: &mut Call) -> Result<Value> {
    let position = &call.get("p", position_or_number)?;
    let mut judge = judge(call, position)?;
    if let Some(side) = named_side(call, position)? {
        let winner = judge
            .wins(position, side, call.machine)?
            .map(|wins| if wins { side } else { side.other() });
        return Ok(winner.map_or("draw", Side::name).into());
    }
    winner_name(judge.starts(position, call.machine)?)
        .map(Value::from)
        .ok_or_else(|| which_side(call))
}

fn winning_moves(call: &mut Call) -> Result<Value> {
    let position = &call.get("p", position)?;
    let (mut judge, limit) = (judge(call, position)?, limit(call)?);
    let find = |call: &mut Call, side| judge.winning_moves(position, side, limit, call.machine);
    listing(call, position, "winning move", limit, find).map_err(|error| {
        let could_ask_less =
            error.code == Code::TooLarge && error.help.is_none() && limit.is_none();
        error.maybe_help(could_ask_less.then(|| {
            "where it is the list that is too long, `limit: 10` asks for up to ten".into()
        }))
    })
}

fn drawing_moves(call: &mut Call) -> Result<Value> {
    let position = &call.get("p", position)?;
    let mut judge = judge(call, position)?;
    let is_built_in = !position.parts().iter().any(|part| matches!(part, Part::Custom(..)));
    listing(call, position, "drawing move", None, |call, side| match is_built_in {
        true => Ok(Vec::new()),
        false => judge.moves_to(None, position, side, call.machine),
    })
}

fn remoteness(call: &mut Call) -> Result<Value> {
    let position = &call.get("p", position)?;
    let mut judge = judge(call, position)?;
    let ask = |call: &mut Call, side| judge.length(position, side, call.machine);
    Ok(for_side(call, position, ask, Option::eq)?.map_or(Value::Nothing, Value::from))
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
    Ok(Value::from_form(form_of(call, position)?, call.budget()))
}

pub fn form_of(call: &mut Call, position: &Position) -> Result<Form> {
    call.machine.search(|search| search.value(position))
}
