//! The table of Grundy values of an impartial position, and the nim-sum of its parts.

use std::collections::{BTreeSet, VecDeque};

use super::heaps::columns_table;
use super::positions::has_few_options;
use crate::diagnostic::Result;
use crate::diagnostic::wording::abridged;
use crate::document::{Cell, Document, Tone};
use crate::eval::Call;
use crate::eval::value::{Part, Position};
use crate::library::combinatorial::judge::moves;
use crate::library::combinatorial::layout::{name, number, part_name};
use crate::library::shared::steps::{MOST_LINES, omitting, step};
use crate::math::Integer;
use crate::model::combinatorial::Side;
use crate::solve::combinatorial::columns::{Columns, least_missing};

const MOST_POSITIONS: usize = 24;
/// One cell lists this many values at most.
const MOST_VALUES: usize = 12;

pub fn grundy_of(call: &mut Call, position: &Position) -> Result<Integer> {
    Ok(call.machine.search(|search| search.grundy(position))?.unwrap_or_default())
}

fn is_nim(part: &Part) -> bool {
    matches!(part, Part::Nim(_))
}

/// Gives the steps, and the value that they arrive at.
pub fn steps(call: &mut Call, position: &Position) -> Result<(Document, Integer)> {
    let parts = position.parts();
    let has_only_nim = parts.iter().all(is_nim);
    let document = if has_only_nim { Document::default() } else { table(call, parts)? };
    let values = parts
        .iter()
        .map(|part| grundy_of(call, &part.clone().into()))
        .collect::<Result<Vec<_>>>()?;
    match &values[..] {
        [] => {
            return Ok((
                document.paragraph(
                    "There is no move at all, and such a position has the Grundy value 0.",
                ),
                Integer::ZERO,
            ));
        }
        [only] => {
            let reason = if has_only_nim {
                "A heap of Nim can move to each smaller size, so its Grundy value is its size:"
                    .into()
            } else {
                format!("The Grundy value of {} is", name(position))
            };
            return Ok((document.paragraph(format!("{reason} {}.", number(only))), only.clone()));
        }
        _ => {}
    }
    let columns = Columns::new(&values, 1);
    let row = |(part, value): (&Part, &Integer)| {
        vec![Cell::text(part_name(part)), Cell::number(number(value))]
    };
    let list = step("Add the parts without carrying")
        .paragraph("Each part plays like a heap of Nim whose size is its Grundy value.")
        .table(["part", "Grundy value"], parts.iter().zip(&values).take(MOST_LINES).map(row));
    let sum = omitting(list, parts.len(), MOST_LINES, "part")
        .paragraph("Write those in binary, and count the ones in each column.")
        .then(columns_table("value", &values, &columns))
        .paragraph(format!(
            "The nim-sum has a 1 in each column whose count is odd. That makes {}, the Grundy \
             value of the whole.",
            number(&columns.nim_sum())
        ));
    Ok((document.then(sum), columns.nim_sum()))
}

fn table(call: &mut Call, parts: &[Part]) -> Result<Document> {
    let (listed, is_complete) = nearest_parts(call, parts)?;
    let mut rows = Vec::new();
    for (part, options) in &listed {
        let values = options
            .iter()
            .map(|option| grundy_of(call, option))
            .collect::<Result<BTreeSet<_>>>()?;
        let values = Vec::from_iter(values);
        let reached = if values.is_empty() {
            "none".into()
        } else {
            abridged(values.iter().map(number), MOST_VALUES)
        };
        let own = Cell::number(least_missing(&values).to_string())
            .toned(Tone::Strong, parts.contains(part));
        rows.push(vec![Cell::text(part_name(part)), Cell::text(reached), own]);
    }
    let mut document = step("Work out the Grundy values, from the end of the game up").paragraph(
        "A position's Grundy value is the mex of its options' values: the least of 0, 1, 2, … \
         that is not among them. With no move, as from an empty heap, that is 0.",
    );
    if listed.iter().flat_map(|(_, options)| options).any(|option| option.parts().len() > 1) {
        document = document.paragraph(
            "An option of several parts has the nim-sum of their values: the sum in binary, \
             without carrying.",
        );
    }
    if !rows.is_empty() {
        document = document.table(["position", "values of its options", "Grundy value"], rows);
    }
    Ok(if is_complete {
        document
    } else {
        document.caption(
            "The other positions are left out, since there are too many. Each is valued in the \
             same way.",
        )
    })
}

/// A part, and the positions that one move can turn it into.
type Entry = (Part, Vec<Position>);

/// Parts that play can reach, each after those listed that it leads to, and whether that is all of
/// them. A long heap is represented by its smallest sizes, and any other rule by the parts nearest
/// to the start.
fn nearest_parts(call: &mut Call, parts: &[Part]) -> Result<(Vec<Entry>, bool)> {
    let mut wanted = Vec::new();
    let mut is_complete = true;
    let is_one_rule = |a: &Part, b: &Part| a.resized(1).is_some() && a.resized(1) == b.resized(1);
    let rules = parts.chunk_by(is_one_rule).filter(|group| !is_nim(&group[0])).count();
    let longest = MOST_POSITIONS / rules.max(1);
    for part in parts.iter().filter(|part| !is_nim(part)).take(MOST_POSITIONS) {
        if let [heap] = part.heaps() {
            let largest = usize::try_from(heap).unwrap_or(usize::MAX).min(longest);
            wanted.extend((1..=largest).filter_map(|size| part.resized(size)));
        }
    }
    // The parts themselves come first, so that a full table still has them.
    let mut open = VecDeque::from_iter(parts.iter().cloned().chain(wanted));
    let mut found: Vec<Entry> = Vec::new();
    while let Some(part) = open.pop_front() {
        if is_nim(&part) || found.iter().any(|(known, _)| *known == part) {
            continue;
        }
        if found.len() == MOST_POSITIONS || !has_few_options(&part) {
            is_complete = false;
            continue;
        }
        let options = Vec::from_iter(
            moves(&part.clone().into(), Side::Left, call.machine)?
                .into_iter()
                .map(|found| found.after),
        );
        open.extend(options.iter().flat_map(|option| option.parts()).cloned());
        found.push((part, options));
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let mut ordered = Vec::new();
    while !found.is_empty() {
        call.budget().check()?;
        let is_waiting = |part: &Part| found.iter().any(|(other, _)| other == part);
        let ready = found.iter().position(|(_, options)| {
            !options.iter().flat_map(|option| option.parts()).any(is_waiting)
        });
        ordered.push(found.remove(ready.unwrap_or(0)));
    }
    Ok((ordered, is_complete))
}
