//! `period`: how a sequence of Grundy values repeats.

use super::position;
use super::questions::grundy;
use crate::diagnostic::Result;
use crate::diagnostic::wording::grouped;
use crate::document::Document;
use crate::eval::limits::check_items;
use crate::eval::value::{Part, Position};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::solve::combinatorial::period::{Period, least_period};
use crate::solve::combinatorial::{octal, subtraction};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("period(f, up_to)", period)
            .about(
                "How the Grundy values of `f(0)` to `f(up_to)` repeat, as `{start, length, \
                 proved}`, or `none`. A period must occur at least twice and cover half of the \
                 values, and the one with the least `start + length` is chosen. It is `proved` \
                 for all heaps where `f(n)` is heap `n` of one subtraction or octal game and the \
                 values go far enough.",
            )
            .example(
                "assert period(n => octal(\"0.77\", n), up_to: 1000) == {start: 71, length: 12, \
                 proved: true}",
            ),
    ]
}

const HEAPS_PER_REPORT: usize = 1024;

/// Whether `position` is heap `size` under the built-in rule of `sample`.
fn is_heap(position: &Position, size: usize, sample: &Position) -> bool {
    match (sample.parts(), position.parts()) {
        ([sample], [part]) => sample.resized(size).as_ref() == Some(part),
        _ => false,
    }
}

fn period(call: &mut Call) -> Result<Value> {
    let function = call.get("f", Value::function)?.clone();
    let up_to = call.get("up_to", Value::count)?;
    check_items(up_to.saturating_add(1)).map_err(|error| call.blame("up_to", error))?;
    let mut values = Vec::new();
    let mut last = Position::from_iter([]);
    let mut is_one_rule = true;
    for size in 0..=up_to {
        if size.is_multiple_of(HEAPS_PER_REPORT) {
            call.budget().report("heaps", size as u64, Some(up_to as u64))?;
        }
        let sample = call.machine.call(&function, [size.into()], call.span)?;
        let sample = position(&sample, format_args!("the result for {size}"))
            .map_err(|error| call.blame("f", error))?;
        is_one_rule &= match size {
            0 => sample.parts().is_empty(),
            1 => is_heap(&sample, 1, &sample),
            _ => is_heap(&sample, size, &last),
        };
        values.push(grundy(call, &sample).map_err(|error| call.blame("f", error))?);
        last = sample;
    }
    let Some(period @ Period { start, length }) = least_period(&values) else {
        return Ok(Value::Nothing);
    };
    let is_proved = is_one_rule
        && match last.parts() {
            [Part::Subtraction(takes, _)] => {
                subtraction::proves_period(takes, period, values.len())
            }
            [Part::Octal(code, _)] => octal::proves_period(code, period, values.len()),
            _ => false,
        };
    let cycle = Value::list(values[start..start + length].iter().take(100)).abridged(80);
    let document = Document::default()
        .paragraph(format!(
            "From heap {} on, the Grundy values repeat with period {}: {cycle}",
            grouped(start),
            grouped(length)
        ))
        .caption(match (is_proved, is_one_rule) {
            (true, _) => "Proved for every heap, by the rule's periodicity theorem.".into(),
            (false, true) => {
                format!("Seen up to heap {}; a larger `up_to` may prove it.", grouped(up_to))
            }
            (false, false) => {
                format!("Seen up to heap {}, and not proved beyond it.", grouped(up_to))
            }
        });
    let fields =
        [("start", Value::from(start)), ("length", length.into()), ("proved", is_proved.into())];
    Ok(Value::map(fields).shown_as(move |_| document.clone()))
}
