//! `plot`: reads its argument, chooses among the figures that fit it, and solves what they show.

mod data;
mod functions;
mod letters;

use crate::library::shared::answers::Answered;
use crate::library::shared::request::{FigureKind, Request};
use crate::library::{coalition, combinatorial, sequential, strategic};

use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Block, Document};
use crate::eval::games::Game;
use crate::eval::{Builtin, Call, Value};
use crate::render::figures::Figure;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("plot(x, ...more, profile:, from:, to:, up_to:, kind:, title:)", plot)
            .about(
                "The figure that suits `x`, as `{kind, title, svg}`: a game, a table, a position, \
                 a value, a behaviour, a mix, a list or map of numbers, or the result of `usage`, `thresholds` or `replicator`. \
                 A function takes `from` and `to`, or `up_to` for whole numbers, and a sequential \
                 game takes a `profile`; these may also come by position. `kind` chooses where \
                 several figures fit. An answer with one letter is drawn against it, and one \
                 with two as the regions of its cases. `save` writes a figure to an `.svg` file.",
            )
            .example(
                "assert plot([[4, 1], [1, 2]]).kind == \"envelope\"\nsave(plot(x => [[2, 0], [0, \
                 1], [x, x]], from: 0, to: 2), \"shares.svg\")",
            ),
    ]
}

fn plot(call: &mut Call) -> Result<Value> {
    let request = Request::read(call)?;
    let (kind, mut figure) = draw(call, &request)?;
    figure.title = request.title.unwrap_or(figure.title);
    let title = figure.title.clone();
    let stand_in = figure.stand_in();
    let svg = figure.into_svg();
    let value =
        Value::map([("kind", kind.name()), ("title", title.as_str()), ("svg", svg.as_str())]);
    let document = Document::default().with(Block::Figure { svg, stand_in });
    Ok(value.shown_as(move |_| document.clone()))
}

/// The first argument as SVG: a figure, or whatever `plot` takes by itself.
pub fn svg(call: &mut Call) -> Result<String> {
    match call.value("x").field("svg") {
        Some(Value::Text(svg)) => Ok(svg.to_string()),
        _ => Ok(draw(call, &Request::default())?.1.into_svg()),
    }
}

fn draw(call: &mut Call, request: &Request) -> Result<(FigureKind, Figure)> {
    let subject = call.value("x").clone();
    if letters::has_letters(&subject, call) {
        return letters::draw(&subject, request, call).map_err(|error| call.blame("x", error));
    }
    if let Some(drawn) =
        subject.any_answer().and_then(|answer| answer.figure(request, call.budget()))
    {
        return drawn.map_err(|error| call.blame("x", error));
    }
    let drawn = match &subject {
        Value::Game(game) => match &**game {
            Game::Strategic(game) => strategic::figures::draw(game, request, call.budget()),
            Game::Lettered(game) => strategic::letters::figures::draw(game, request, call.machine),
            Game::Coalition(game) => coalition::figures::draw(game, request, call),
            Game::Sequential(game) => sequential::figures::draw(game, request, call),
        },
        Value::Behaviour(own) => {
            sequential::figures::draw_policy(&own.play, Some(own.player), request)
        }
        Value::Position(_) | Value::Form(_) | Value::Number(_) => {
            combinatorial::draw(request, call)
        }
        Value::Closure(_) | Value::Builtin(_) => functions::draw(&subject, request, call),
        _ => data::draw(&subject, request, call.budget()),
    };
    drawn.map_err(|error| call.blame("x", error))
}

fn cannot_plot(value: &Value) -> Diagnostic {
    let hint = match value {
        Value::Policy(_) => "give the game too: `plot(g, {player: policy(…)}, kind: \"policy\")`",
        _ if is_profile_of_behaviours(value) => {
            "to see a profile on its tree, write `plot(g, profile)`"
        }
        _ => {
            "`plot` takes a game, a table, a mix or profile, a list or map of numbers, a function \
             with a range, or the result of `usage`, `thresholds` or `replicator`"
        }
    };
    error!(WrongType, "there is no figure for {}", value.described()).help(hint)
}

fn is_profile_of_behaviours(value: &Value) -> bool {
    match value.field("mix").unwrap_or(value) {
        Value::Map(parts) => parts.values().any(|part| matches!(part, Value::Behaviour(_))),
        other => matches!(other, Value::Behaviour(_)),
    }
}
