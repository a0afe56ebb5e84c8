//! `plot`: reads its argument, chooses among the figures that fit it, and solves what they show.

mod data;
mod functions;
mod letters;

use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::request::{Plot, Request};
use crate::library::{coalition, combinatorial, sequential, strategic};

use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::{Block, Document};
use crate::eval::games::Game;
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new(
            "plot(x, ...more, profile:, from:, to:, up_to:, kind:, title:, marks: true)",
            plot,
        )
        .about(
            "The figure that suits `x`, as `{kind, title, svg}`: a game, a table, a position, \
             a value, a behaviour, a mix, a list or map of numbers, or the result of `usage`, \
             `thresholds` or `replicator`. A function takes `from` and `to`, or `up_to` for \
             whole numbers, and a sequential game takes a `profile`; these may also come by \
             position. `kind` chooses where several figures fit. An answer with one letter is \
             drawn against it, and one with two as the regions of its cases. `marks: false` \
             leaves out a game's best responses and equilibria. `save` writes a figure to an \
             `.svg` or `.tex` file.",
        )
        .example(
            "assert plot([[4, 1], [1, 2]]).kind == \"envelope\"\nsave(plot(x => [[2, 0], [0, \
             1], [x, x]], from: 0, to: 2), \"shares.svg\")",
        ),
    ]
}

/// A figure, with what it was drawn from.
struct Plotted {
    figure: Block,
    subject: Value,
    request: Request,
}

impl Answer for Plotted {
    fn layout(&self, _: &Value) -> Document {
        Document::default().with(self.figure.clone())
    }
}

fn plot(call: &mut Call) -> Result<Value> {
    let request = Request::read(call)?;
    plotted(call, call.value("x").clone(), request)
}

fn plotted(call: &mut Call, subject: Value, request: Request) -> Result<Value> {
    if request.is_unmarked {
        refuse_answer(&subject).map_err(|error| call.blame("marks", error))?;
    }
    let (kind, mut figure) =
        draw(call, &subject, &request).map_err(|error| call.blame("x", error))?;
    let title = request.title.clone().unwrap_or(figure.title);
    figure.title = title.clone();
    let figure = figure.into_block();
    let svg = if let Block::Figure { svg, .. } = &figure { svg.as_str() } else { "" };
    let value = Value::map([("kind", kind.name()), ("title", title.as_str()), ("svg", svg)]);
    Ok(value.with_answer(Plotted { figure, subject, request }))
}

pub fn is_figure(value: &Value) -> bool {
    value.answer::<Plotted>().is_some()
}

/// An answer without its marks would still give itself away.
pub fn refuse_answer(value: &Value) -> Result<()> {
    if let Some(cases) = super::layout::cases_of(value) {
        return cases.answers.iter().try_for_each(|(_, answer)| refuse_answer(answer));
    } else if value.any_answer().is_none() && !matches!(value, Value::Behaviour(_)) {
        return Ok(());
    }
    Err(error!(NotApplicable, "`marks: false` leaves out the answer, but this is an answer")
        .help("give the game itself"))
}

/// The figure for a call of `save`, which has a figure or whatever `plot` takes by itself.
fn figure_to_save(call: &mut Call, value: &Value) -> Result<Value> {
    let is_unmarked = !call.get("marks", Value::truth)?;
    match value.answer::<Plotted>() {
        Some(Plotted { subject, request, .. }) if is_unmarked && !subject.is_function() => {
            plotted(call, subject.clone(), request.clone().unmarked_if(true))
        }
        _ if matches!(value.field("svg"), Some(Value::Text(_))) => Ok(value.clone()),
        _ => plotted(call, value.clone(), Request::default().unmarked_if(is_unmarked)),
    }
}

pub fn saved(call: &mut Call, value: &Value) -> Result<Document> {
    Ok(super::layout(&figure_to_save(call, value)?))
}

pub fn svg(call: &mut Call) -> Result<String> {
    let figure = figure_to_save(call, &call.value("x").clone())?;
    Ok(figure.field("svg").unwrap_or(&figure).text("a figure")?.into())
}

fn draw(call: &mut Call, subject: &Value, request: &Request) -> Result<Plot> {
    if letters::has_letters(subject, call)
        && let Some(drawn) = letters::draw(subject, request, call)?
    {
        return Ok(drawn);
    }
    if let Some(drawn) =
        subject.any_answer().and_then(|answer| answer.figure(request, call.budget()))
    {
        return drawn;
    }
    match subject {
        Value::Game(game) => match &**game {
            Game::Strategic(game) => strategic::figures::draw(game, request, call.budget()),
            Game::Lettered(game) => strategic::letters::figures::draw(game, request, call.machine),
            Game::Coalition(_) if request.is_unmarked => Err(request.only_answers()),
            Game::Coalition(game) => coalition::figures::draw(game, request, call),
            Game::Sequential(game) => sequential::figures::draw(game, request, call),
        },
        Value::Behaviour(own) => {
            sequential::figures::draw_policy(&own.play, Some(own.player), request)
        }
        Value::Position(_) | Value::Form(_) | Value::Number(_) if request.is_unmarked => {
            Err(request.only_answers())
        }
        Value::Position(_) | Value::Form(_) | Value::Number(_) => {
            combinatorial::draw(request, call)
        }
        Value::Closure(_) | Value::Builtin(_) => functions::draw(subject, request, call),
        _ => data::draw(subject, request, call.budget()),
    }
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
