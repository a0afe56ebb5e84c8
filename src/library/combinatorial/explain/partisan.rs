//! The value of a position in which Left and Right have different options, from the values of those
//! options.

use itertools::Itertools;
use std::cmp::Ordering;

use super::positions::has_few_options;
use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::value::{Part, Position};
use crate::eval::{Call, Value};
use crate::library::combinatorial::judge::moves;
use crate::library::combinatorial::layout::{briefly, part_name, side_title};
use crate::library::combinatorial::questions::form_of;
use crate::library::shared::steps::{MOST_LINES, MOST_MOVES, omitting, step};
use crate::math::Budget;
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::forms::{Form, Forms};
use crate::solve::combinatorial::search::Winner;

const MOST_PARTS: usize = 3;
/// A part is worked through if neither side has more options than this.
const MOST_OPTIONS: usize = 100;

pub fn text(form: &Form, budget: &Budget) -> String {
    Value::from_form(form.clone(), budget).abridged(120)
}

/// Gives the steps, and the value that they arrive at.
pub fn steps(call: &mut Call, position: &Position) -> Result<(Document, Form)> {
    let parts = position.parts();
    let budget = call.budget().clone();
    let mut forms = Forms::default();
    let mut document = Document::default().paragraph(
        "A value measures Left's advantage in spare moves, so Left wants it high and Right wants \
         it low. It is written {Left's best options | Right's best options}.",
    );
    let mut total = Form::zero();
    let mut rows = Vec::new();
    let mut worked = 0;
    for (place, part) in parts.iter().enumerate() {
        let is_new = place == 0 || parts[place - 1] != *part;
        let form = if is_new
            && worked < MOST_PARTS
            && let Some((steps, form)) = from_options(call, part, &mut forms)?
        {
            (document, worked) = (document.then(steps), worked + 1);
            form
        } else {
            form_of(call, &part.clone().into())?
        };
        total = forms.sum(&total, &form, &budget)?;
        if place < MOST_LINES {
            rows.push(vec![Cell::text(part_name(part)), Cell::text(text(&form, &budget))]);
        }
    }
    if worked < parts.iter().dedup().count() {
        let which = if worked == 0 { "The options" } else { "The options of the other parts" };
        document = document.paragraph(format!("{which} are left out, since there are too many."));
    }
    if parts.len() > 1 {
        let table = omitting(
            step("Add the parts").table(["part", "value"], rows),
            parts.len(),
            MOST_LINES,
            "part",
        );
        document = document
            .then(table)
            .paragraph(format!("Values add, and these come to {}.", text(&total, &budget)));
    }
    Ok((document, total))
}

/// Works out the value of a part from its options, unless they are too many.
fn from_options(
    call: &mut Call,
    part: &Part,
    forms: &mut Forms,
) -> Result<Option<(Document, Form)>> {
    if !has_few_options(part) {
        return Ok(None);
    }
    let position = Position::from(part.clone());
    let budget = call.budget().clone();
    let mut rows = Vec::new();
    let mut best = [Vec::<Form>::new(), Vec::new()];
    let mut total = 0;
    for side in Side::BOTH {
        let options = moves(&position, side, call.machine)?;
        if options.len() > MOST_OPTIONS {
            return Ok(None);
        }
        let values: Vec<_> =
            options.iter().map(|option| form_of(call, &option.after)).try_collect()?;

        for (place, (option, value)) in options.iter().zip(&values).enumerate() {
            let mut better = None;
            for other in &values {
                if forms.compare(other, value, &budget)? == Some(side.preference()) {
                    better = Some(format!("dominated by {}", text(other, &budget)));
                    break;
                }
            }
            if better.is_none() && !best[side].contains(value) {
                best[side].push(value.clone());
            }
            if place < MOST_MOVES {
                let action = briefly(option);
                rows.push(
                    [
                        side_title(side).into(),
                        action,
                        text(value, &budget),
                        better.unwrap_or_default(),
                    ]
                    .map(Cell::text)
                    .into(),
                );
            }
        }
        total += options.len();
    }
    let [left, right] = best
        .each_ref()
        .map(|values| values.iter().take(MOST_MOVES).map(|value| text(value, &budget)).join(", "));
    let written = format!("{{{left} | {right}}}");
    let are_numbers = best.iter().flatten().all(Form::is_number);
    let form = forms.canonical(best, &budget)?;
    let ending = match text(&form, &budget) {
        simplest if simplest == written => "which is already in canonical form".into(),
        simplest if are_numbers && form.is_number() => {
            format!(
                "and the simplest number above all of Left's and below all of Right's is \
                 {simplest}"
            )
        }
        simplest => format!("whose canonical form is {simplest}"),
    };
    let document = step(format!("Value the options of {}", part_name(part)));
    let shown = rows.len();
    let table = if rows.is_empty() {
        document.paragraph("Neither side can move.")
    } else {
        document.table(["who", "can", "value", ""], rows)
    };
    Ok(Some((
        omitting(table, total, shown, "option")
            .paragraph(format!("The best options make {written}, {ending}.")),
        form,
    )))
}

/// Who wins a position of this value, and why.
pub fn outcome(form: &Form, budget: &Budget) -> Result<(Document, Winner)> {
    let (relation, winner) = match Forms::default().compare(form, &Form::zero(), budget)? {
        Some(Ordering::Greater) => ("above 0", Winner::Always(Side::Left)),
        Some(Ordering::Less) => ("below 0", Winner::Always(Side::Right)),
        Some(Ordering::Equal) => ("zero", Winner::Second),
        None => ("confused with 0: neither above it, below it nor equal to it", Winner::First),
    };
    let rule = "Above 0 Left wins, below 0 Right wins, and at 0 the second player wins; any other \
                value goes to the first player.";
    Ok((
        step("Compare the value with 0")
            .paragraph(format!("{rule} Here {} is {relation}.", text(form, budget))),
        winner,
    ))
}
