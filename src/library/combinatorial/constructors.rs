//! The positions of the built-in rules, and the way back to their arguments.

use std::fmt::Display;

use super::position;
use crate::diagnostic::wording::clipped;
use crate::diagnostic::{Result, error};
use crate::eval::value::{Part, Position, call_of};
use crate::eval::{Builtin, Call, Value};
use crate::math::{Integer, Rational};
use crate::model::combinatorial::{Colour, Edge, OctalCode, Takes};
use crate::solve::combinatorial::hackenbush;
use crate::solve::combinatorial::octal::{self, CodeError};
use crate::solve::combinatorial::search::nim_heaps;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("nim(...heaps)", nim)
            .about("Heaps of Nim, listed or in one list. A move takes any number from one heap.")
            .example("assert nim(2, 8, 0) == nim(8) + nim(2)"),
        Builtin::new("moore(k, heaps)", moore)
            .about(
                "Moore's Nim: a move takes any numbers from at least one and at most `k` of the \
                 heaps.",
            )
            .example("assert winner(moore(2, [5, 5, 5])) == \"second\""),
        Builtin::new("subtraction(takes, n)", |call| {
            Ok(single(Part::Subtraction(call.get("takes", takes)?, call.get("n", heap)?)))
        })
        .about("A heap of `n`, from which a move takes one of the amounts in `takes`.")
        .example("assert winner(subtraction([1, 2, 3], 20)) == \"second\""),
        Builtin::new("octal(code, n)", |call| {
            Ok(single(Part::Octal(call.get("code", code)?, call.get("n", heap)?)))
        })
        .about(
            "A heap of `n` in an octal game. Digit k after the point says what taking k counters \
             may leave: 1 for nothing, 2 for one heap and 4 for two heaps, added up. A 4 before \
             the point allows a split without taking.",
        )
        .example("assert grundy(octal(\"0.77\", 10^12)) == 1"),
        Builtin::new("wythoff(a, b)", |call| {
            Ok(single(Part::wythoff([call.get("a", heap)?, call.get("b", heap)?])))
        })
        .about(
            "Wythoff's game: a move takes any number from one heap, or the same number from both.",
        )
        .example("assert winner(wythoff(8, 13)) == \"second\""),
        Builtin::new("hackenbush(edges)", hackenbush)
            .about(
                "A drawing whose edges are `[from, to, colour]`, with the ground at vertex 0. \
                 Left cuts `\"blue\"` edges, Right `\"red\"` ones and either `\"green\"` ones. \
                 Edges cut off from the ground fall.",
            )
            .example("assert value(hackenbush([[0, 1, \"blue\"], [1, 2, \"red\"]])) == 1/2"),
        Builtin::new("arguments(p)", arguments)
            .about("`{parameter: value}` for a position that is a single call.")
            .example("assert arguments(wythoff(3, 5)) == {a: 3, b: 5}"),
    ]
}

fn single(part: Part) -> Value {
    Position::from(part).into()
}

fn heap(value: &Value, _: impl Display) -> Result<Integer> {
    value.natural("a heap")
}

fn heaps(values: &[Value]) -> Result<Vec<Integer>> {
    values.iter().map(|value| heap(value, "")).collect()
}

/// Reads the items of a list or a set, but not the keys of a map.
fn series(value: &Value, role: impl Display) -> Result<Vec<Value>> {
    let items = value.as_items().filter(|_| !matches!(value, Value::Map(_)));
    items.map(Vec::from).ok_or_else(|| value.mismatch(role, "a list"))
}

fn nim(call: &mut Call) -> Result<Value> {
    let heaps = match call.rest() {
        [listed @ Value::List(_)] => heaps(&series(listed, "the heaps")?)?,
        several => heaps(several)?,
    };
    Ok(heaps.into_iter().map(Part::Nim).collect::<Position>().into())
}

fn moore(call: &mut Call) -> Result<Value> {
    let most_heaps = call.get("k", |value, role| match value.count(role)? {
        0 => Err(error!(BadValue, "{role} must be at least 1, since a move takes from some heap")),
        most_heaps => Ok(most_heaps),
    })?;
    Ok(single(Part::moore(
        most_heaps,
        call.get("heaps", |value, role| heaps(&series(value, role)?))?,
    )))
}

fn takes(value: &Value, role: impl Display) -> Result<Takes> {
    let take = |item: &Value| match item.count("an amount to take")? {
        0 => Err(error!(Endless, "a move that takes 0 changes nothing, so play might never end")),
        usize::MAX => Err(error!(TooLarge, "an amount to take must be below 2^{}", usize::BITS)),
        take => Ok(take),
    };
    let hint = value.as_i64().map(|most| format!("to take from 1 to {most}, write `1..{most}`"));
    let items = series(value, &role).map_err(|error| error.maybe_help(hint))?;
    let mut takes = items.iter().map(take).collect::<Result<Vec<_>>>()?;
    takes.sort_unstable();
    takes.dedup();
    if takes.is_empty() {
        Err(error!(BadValue, "{role} is empty, so there is no move"))
    } else {
        Ok(takes.into())
    }
}

fn code(value: &Value, role: impl Display) -> Result<OctalCode> {
    let text = value.text(role).map_err(|error| error.help("put the code in quotes: \"0.77\""))?;
    octal::parse(text).map_err(|fault| {
        let fault = match fault {
            CodeError::BadCharacter { character, place } => {
                format!("character {place} is `{character}`")
            }
            CodeError::NoDigits => "it has no digits".into(),
            CodeError::NoPoint => "it has no point".into(),
            CodeError::BadWholePart(whole) => {
                format!("it has `{}` before the point", clipped(&whole, 20))
            }
            CodeError::TooLong { limit } => format!("it has more than {limit} digits"),
        };
        error!(BadValue, "{} is not an octal code: {fault}", value.brief())
            .help("a code is 0 or 4, a point, and digits from 0 to 7, as in \"0.77\"")
    })
}

fn hackenbush(call: &mut Call) -> Result<Value> {
    let edges = call.get("edges", |value, role| {
        series(value, role)?.iter().map(edge).collect::<Result<Vec<_>>>()
    })?;
    Ok(single(Part::Hackenbush(hackenbush::grounded(&edges).into())))
}

fn edge(value: &Value) -> Result<Edge> {
    let items = series(value, "an edge").unwrap_or_default();
    let [from, to, colour] = &items[..] else {
        return Err(value.mismatch("an edge", "a list `[from, to, colour]`"));
    };
    let vertex = |vertex: &Value| {
        let number = vertex
            .count("a vertex")
            .map_err(|error| error.help("number the vertices, with 0 for the ground"))?;
        u32::try_from(number)
            .map_err(|_| error!(TooLarge, "the number of a vertex must be below 2^32"))
    };
    let is_named = |candidate: &Colour| *colour == candidate.name().into();
    let Some(colour) = [Colour::Blue, Colour::Red, Colour::Green].into_iter().find(is_named) else {
        return Err(error!(
            BadValue,
            "the edge {} must be \"blue\", \"red\" or \"green\"",
            value.brief()
        ));
    };
    let (from, to) = (vertex(from)?, vertex(to)?);
    Ok(Edge { from: from.min(to), to: from.max(to), colour })
}

fn arguments(call: &mut Call) -> Result<Value> {
    let position = call.get("p", position)?;
    match (position.parts(), nim_heaps(position.parts())) {
        (_, Some(heaps)) => {
            Ok(Value::map([("heaps", Value::list(heaps.into_iter().map(Rational::from)))]))
        }
        ([part], _) => Ok(Value::map(call_of(part).1)),
        _ => Err(call.blame(
            "p",
            error!(
                BadValue,
                "{} is a sum of several calls, not a single one",
                call.value("p").brief()
            ),
        )),
    }
}
