//! `thresholds`: where the viable moves change as one number does.

use super::layout as layouts;
use super::standing::viable_moves;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::non_negative;
use crate::library::strategic::as_constant_sum;
use crate::math::Rational;
use crate::solve::balance::thresholds::{End, stretches};

const DEFAULT_STEPS: i64 = 1000;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("thresholds(f, from, to, within: 0, step:)", thresholds)
            .about("Where `viable(f(x), within:)` changes: a list of `{from, to, viable}`, each true strictly between its ends. An end is exact where it is a fraction of up to about 45 digits, and otherwise approximate. A range narrower than `step`, a thousandth of the whole unless given, may be missed.")
            .example("assert thresholds(x => [[2, 0], [0, 1], [x, x]], from: 0, to: 2)[1].to == 2/3"),
    ]
}

/// Explains a fault in `f` that comes of the numbers that a search tries.
pub fn in_search(call: &Call, error: Diagnostic) -> Diagnostic {
    let hint = match error.code {
        Code::BadValue if error.message.contains("whole number") => {
            "tries fractions too, so apply `floor` to the argument"
        }
        Code::Arithmetic => {
            "may try any number in the range, so keep the range to those that the rule allows"
        }
        _ => return error,
    };
    error.help(format!("`{}` {hint}", call.name()))
}

pub fn end_value(end: &End) -> Result<Value> {
    let rough = end.place.to_f64();
    if end.is_exact {
        Ok((&end.place).into())
    } else {
        Value::bounded(rough, (rough.abs() * f64::EPSILON).max(1e-90))
    }
}

fn thresholds(call: &mut Call) -> Result<Value> {
    let (function, within) = (call.get(0, Value::function)?.clone(), non_negative(call, 3)?);
    let (from, to) = (call.get(1, Value::exact)?.clone(), call.get(2, Value::exact)?.clone());
    if from >= to {
        let error = error!(
            BadValue,
            "`to` must be above `from`, but the range is from {} to {}",
            call.value(1).brief(),
            call.value(2).brief()
        );
        return Err(call.blame(2, error));
    }
    let step = call.optional(4, |value, role| match value.exact(role)? {
        step if step.is_positive() => Ok(step.clone()),
        _ => Err(error!(BadValue, "{role} must be above 0")),
    })?;
    let (step, budget) =
        (step.unwrap_or_else(|| (&to - &from) / Rational::whole(DEFAULT_STEPS)), call.budget().clone());
    let mut ask = |place: &Rational| {
        let game = call
            .machine
            .call(&function, [place.into()], call.span)
            .map_err(|error| in_search(call, error))?;
        let game =
            as_constant_sum(&game, "the result of `f`", call.name()).map_err(|error| call.blame(0, error))?;
        viable_moves(&game, 0, &within, &budget)
    };
    // A fault in `f` is easier to read at a round number than a hair from an end.
    ask(&(&from + &step).min((&from + &to) / Rational::whole(2)))?;
    let ranges = stretches([&from, &to, &step], &mut ask, &budget)?.into_iter().map(|stretch| {
        Ok(Value::map([
            ("from", end_value(&stretch.from)?),
            ("to", end_value(&stretch.to)?),
            ("viable", stretch.answer),
        ]))
    });
    Ok(Value::list(ranges.collect::<Result<Vec<_>>>()?)
        .shown_as(move |ranges| layouts::thresholds(ranges, &step)))
}
