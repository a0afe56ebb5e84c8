//! `explain`: the worked steps behind an answer.

use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::document::{Block, Document};
use crate::eval::games::GameKind;
use crate::eval::{Builtin, Call, Question, Subject, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::kind_of;
use crate::library::shared::pictures;
use crate::library::shared::steps::{answer_alone, too_large, without_headings};
use crate::library::strategic::explain::METHODS;
use crate::render::terminal::Style;

/// The field `steps` holds the text as a wide terminal without colours shows it.
const PLAIN: Style = Style { has_colour: false, width: 120 };

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("explain(f, ...arguments, method:)", explain)
            .forwarding()
            .about(
                "The worked steps for `f(…)`, with the game's own numbers. Named arguments go to \
                 `f`. For `optimal` and `value` of a strategic game, `method` is `\"equations\"`, \
                 `\"graph\"`, `\"lp\"`, `\"simplex\"` or `\"fictitious_play\"`, and by default the \
                 simplest that fits. As data it is `{result, steps}`: what `f` gives, and the \
                 text.",
            )
            .example(
                "explain(optimal, [[4, 1], [1, 2]], method: \"graph\")\nassert explain(winner, \
                 nim(1, 1), misere: true).result == \"first\"",
            ),
    ]
}

fn explain(call: &mut Call) -> Result<Value> {
    let builtins = call.machine.builtins;
    let function = call.get("f", |value, role| match value {
        Value::Builtin(builtin) if builtin.explain.or(builtin.explain_letters).is_some() => {
            Ok(*builtin)
        }
        _ if value.is_function() => Err(without_steps(value, builtins)),
        _ => Err(value
            .mismatch(role, "a function")
            .help("name the function, and then its arguments: `explain(optimal, g)`")),
    })?;
    let method = call.optional("method", |value, role| match value.text(role)? {
        method if METHODS.contains(&method) => Ok(method.to_string()),
        _ => {
            let methods = listed(METHODS.map(|method| format!("\"{method}\"")), "or");
            Err(error!(BadValue, "{role} must be {methods}, but it is {}", value.brief()))
        }
    })?;
    let (opening, steps, result) = call.forward(function, |call, result, has_letters| {
        let steps = if method.is_some() && !takes_a_method(call) {
            Err(error!(
                NotApplicable,
                "`method` applies only to `optimal` and `value` of a strategic game"
            )
            .help("leave it out"))
        } else if has_letters && matches!(method.as_deref(), Some("simplex" | "fictitious_play")) {
            Err(error!(NotApplicable, "this method needs numbers, but the game has letters")
                .help("leave it out, or give each letter a number with `--set`"))
        } else {
            match if has_letters { function.explain_letters } else { function.explain } {
                Some(explainer) => {
                    explainer(call, &Question { result: &result, method: method.as_deref() })
                }
                None if has_letters => Ok(answer_alone(&result)),
                None => return Err(without_steps(&Value::Builtin(function), builtins)),
            }
        };
        let picture = pictures::opening(&call.value(Subject).clone(), call.machine)?;
        Ok((Document::default().heading(title(call)).then(picture), steps, result))
    })?;
    let steps = match steps {
        Ok(steps) => numbered(steps),
        Err(error) if error.code == Code::TooLarge => {
            too_large().then(without_headings(super::layout(&result)))
        }
        // The function did apply, so it is the method that does not.
        Err(error) if error.code == Code::NotApplicable => return Err(call.blame("method", error)),
        Err(error) => return Err(error),
    };
    let document = opening.then(steps);
    let text = PLAIN.set(&document);
    Ok(Value::map([("result", result), ("steps", text.trim_end().into())])
        .shown_as(move |_| document.clone()))
}

fn without_steps(function: &Value, builtins: &[Builtin]) -> Diagnostic {
    let explained = builtins.iter().filter(|builtin| builtin.explain.is_some());
    let names = Vec::from_iter(explained.map(|builtin| format!("`{}`", builtin.name())));
    let subject = match function {
        Value::Builtin(builtin) => format!("`{}`", builtin.name()),
        _ => "a function that is not built in".into(),
    };
    error!(NotApplicable, "there are no worked steps for {subject}")
        .help(format!("these have them: {}", names.join(", ")))
}

fn takes_a_method(call: &Call) -> bool {
    matches!(call.name(), "value" | "optimal") && call.get("g", kind_of) == Ok(GameKind::Strategic)
}

fn title(call: &Call) -> String {
    let subject = match call.value(Subject) {
        Value::Game(game) => game.name().into(),
        position @ (Value::Position(_) | Value::Form(_) | Value::Number(_)) => {
            position.abridged(60)
        }
        _ => "this table".into(),
    };
    format!("Worked steps: {}, for {subject}", call.name())
}

/// A lone step needs no number.
fn numbered(mut steps: Document) -> Document {
    let titles = Vec::from_iter(steps.blocks.iter_mut().filter_map(|block| match block {
        Block::Heading(title) => Some(title),
        _ => None,
    }));
    if titles.len() > 1 {
        titles
            .into_iter()
            .zip(1..)
            .for_each(|(title, number)| *title = format!("{number}. {title}"));
    }
    steps
}
