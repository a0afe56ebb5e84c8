//! The properties of coalition games, as the comparisons that keep or break them.

use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::game;
use crate::library::shared::steps::{omitting, operand};
use crate::model::coalition::{Coalition, CoalitionGame};
use crate::solve::coalition::properties::Property;
use crate::solve::coalition::worked::comparisons::{Comparison, totals};

/// Up to this many players, every comparison is made.
const MOST_COMPARED: usize = 4;
const MOST_FAULTS: usize = 8;

/// Says what the property asks, and names the two sides of a comparison.
pub(super) fn definition(game: &Coalitional, property: Property) -> (String, [&'static str; 2]) {
    let measure = game.terms().worth;
    let [worse, better] =
        if game.is_cost { ["never cost more", "saves"] } else { ["are never worth less", "adds"] };
    match property {
        Property::Additive => (
            format!(
                "each coalition's {measure} is just the sum of its members' alone. It is enough \
                 to split one member off each coalition"
            ),
            ["apart", "together"],
        ),
        Property::Superadditive => (
            format!("merging never hurts: two disjoint coalitions {worse} together than apart"),
            ["apart", "together"],
        ),
        Property::Convex => (
            format!(
                "a player never {better} less by joining a larger coalition. Put another way, the \
                 union and the intersection of two coalitions {worse} in all than the two. It is \
                 enough to compare coalitions that differ by swapping one member"
            ),
            ["two coalitions", "union and intersection"],
        ),
        Property::Monotone { .. } => (
            format!("a coalition's {measure} never falls when it gains a member"),
            ["before", "after"],
        ),
    }
}

pub fn property(call: &mut Call, question: &Question, property: Property) -> Result<Document> {
    let game = &*game(call)?;
    let model = game.model(call.machine)?;
    let name = call.name();
    let (meaning, titles) = definition(game, property);
    let document = Document::default().paragraph(format!("A game is {name} if {meaning}."));
    let all = match property {
        _ if model.players() <= MOST_COMPARED => property.comparisons(model.players()),
        _ if question.result.truth("the answer")? => Vec::new(),
        _ => Vec::from_iter(
            property.counterexample(model, call.budget())?.map(|pair| property.comparison(pair)),
        ),
    };
    let faults = Vec::from_iter(all.iter().filter(|comparison| !property.holds(model, comparison)));
    let header = [titles[0], titles[1], game.terms().worth];
    let line = |comparison: &Comparison| row(game, model, comparison);
    if !faults.is_empty() {
        let lead = if model.players() > MOST_COMPARED {
            "Here is one place where that fails; any others are left out."
        } else {
            "That fails here:"
        };
        let table = document
            .paragraph(lead)
            .table(header, faults.iter().copied().take(MOST_FAULTS).map(line));
        return Ok(omitting(table, faults.len(), MOST_FAULTS, "failure")
            .paragraph(format!("One failure is enough, so {} is not {name}.", game.name)));
    }
    Ok(match model.players() {
        1 if all.is_empty() => document.paragraph(format!(
            "With one player there is nothing to compare, so {} is {name}.",
            game.name
        )),
        ..=MOST_COMPARED => document
            .table(header, all.iter().map(line))
            .paragraph(format!("Every comparison holds, so {} is {name}.", game.name)),
        _ => document.paragraph(format!(
            "The comparisons are left out, since there are too many. None of them fails, so {} is \
             {name}.",
            game.name
        )),
    })
}

fn row(game: &Coalitional, model: &CoalitionGame, comparison: &Comparison) -> Vec<Cell> {
    let [before, after] = totals(model, comparison);
    let sum = |side: &[Coalition]| {
        let mut worths = side.iter().map(|coalition| game.worth_text(&model.worth(coalition)));
        let first = worths.next().unwrap_or_default();
        worths.fold(first, |sum, worth| format!("{sum} + {}", operand(worth)))
    };
    let sign = ["<", "=", ">"][(game.signed(&(before - after)).signum() + 1) as usize];
    let [left, right] = comparison;
    vec![
        side_names(game, left),
        side_names(game, right),
        Cell::text(format!("{} {sign} {}", sum(left), sum(right))),
    ]
}

pub(super) fn side_names(game: &Coalitional, side: &[Coalition]) -> Cell {
    Cell::text(listed(side.iter().map(|coalition| game.coalition_name(coalition)), "and"))
}
