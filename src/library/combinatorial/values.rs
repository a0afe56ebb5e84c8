//! Writing the value of a game, and how hot it is.

use super::position_or_number;
use crate::diagnostic::{Diagnostic, Result, Span, error};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::non_negative;
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::forms::reading::Misread;
use crate::solve::combinatorial::forms::temperature::Thermograph;
use crate::solve::combinatorial::forms::{Form, Forms};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("form(x, rights?)", form)
            .about(
                "The canonical value that a text names, in the way that values print. The outermost \
                 braces may be left out, and `^` and `v` stand for the arrows. With two lists of \
                 values, dyadic numbers or positions, it is the value with those options for Left \
                 and for Right.",
            )
            .example("assert form(\"2 | -1\") == form([2], [-1]) and form([0], [1]) == 1/2"),
        Builtin::new("stops(x)", |call| {
            let form = subject(call)?;
            Ok(Value::map(Side::BOTH.map(|side| (side.name(), form.stop(side).to_rational()))))
        })
        .about(
            "`{left, right}`: the first number that best play reaches when that side starts. `x` is \
             a position, a value or a dyadic number.",
        )
        .example("assert stops(form(\"2 | -1\")) == {left: 2, right: -1}"),
        Builtin::new("temperature(x)", |call| Ok(thermograph(call)?.temperature.into()))
            .about(
                "How urgent it is to move in a game: the tax on moving at which its stops meet. It \
                 is -1 for a whole number, and -1/2^n for a fraction with the denominator 2^n.",
            )
            .example("assert temperature(form(\"2 | -1\")) == 3/2"),
        Builtin::new("cool(x, by)", cool)
            .about(
                "The value with a tax of `by` on every move. Above its temperature a game is just \
                 its mean, and a number stays as it is.",
            )
            .example("assert cool(form(\"2 | -1\"), 1) == form(\"1 | 0\")"),
    ]
}

fn form_of(value: &Value, call: &mut Call) -> Result<Form> {
    match value {
        Value::Position(sum) => call.machine.search(|search| search.value(&sum.position)),
        _ => value.as_form(),
    }
}

fn subject(call: &mut Call) -> Result<Form> {
    call.get("x", position_or_number)?;
    form_of(&call.value("x").clone(), call)
}

pub fn thermograph(call: &mut Call) -> Result<Thermograph> {
    Ok(Thermograph::new(&subject(call)?, call.budget())?)
}

pub fn mean(call: &mut Call) -> Result<Value> {
    Ok(thermograph(call)?.mean.into())
}

fn cool(call: &mut Call) -> Result<Value> {
    let tax = non_negative(call, "by")?;
    call.get("by", |value, _| value.as_form())?;
    let cooled = Forms::default().cooled(&subject(call)?, &tax, call.budget())?;
    Ok(Value::from_form(cooled, call.budget()))
}

fn form(call: &mut Call) -> Result<Value> {
    let (mut forms, budget) = (Forms::default(), &call.budget().clone());
    if call.is_absent("rights") {
        let text = call.get("x", |value, role| {
            value
                .text(role)
                .map_err(|error| error.help("give a text, or a list of options for each side"))
        })?;
        return match forms.read(text, budget)? {
            Ok(form) => Ok(Value::from_form(form, budget)),
            Err(fault) => Err(misread(call, text, fault)),
        };
    }
    let mut options = [Vec::new(), Vec::new()];
    for (own, parameter) in options.iter_mut().zip(["x", "rights"]) {
        let items = call.get(parameter, |value, role| Ok(value.items(role)?.into_owned()))?;
        for item in &items {
            let form = position_or_number(item, "an option").and_then(|_| form_of(item, call));
            own.push(form.map_err(|error| call.blame(parameter, error))?);
        }
    }
    Ok(Value::from_form(forms.canonical(options, budget)?, budget))
}

fn misread(call: &Call, text: &str, Misread(place, expected): Misread) -> Diagnostic {
    let next = text[place..].chars().next();
    let found = next.map_or("the end".into(), |next| Value::from(next).brief());
    let error = error!(
        BadValue,
        "{} is no value: expected {expected} at character {}, but found {found}",
        Value::from(text).brief(),
        text[..place].chars().count() + 1
    );
    let mut error =
        call.blame("x", error.help("values look like `1/2`, `*2`, `^*` and `2 | \\{0 | -1}`"));
    // A text that is written out is as long as its place, but for its quotes and escaped braces.
    let written = |part: &str| (part.len() + part.matches('{').count()) as u32;
    if let Some(span) = error.span.filter(|span| span.end - span.start == written(text) + 2) {
        let start = span.start + 1 + written(&text[..place]);
        error.span = Some(Span { start, end: start + next.map_or(1, char::len_utf8) as u32 });
    }
    error
}
