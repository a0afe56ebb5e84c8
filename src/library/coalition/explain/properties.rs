//! The properties of coalition games, as the comparisons that keep or break them.

use super::wording::{measure, told};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::game;
use crate::library::shared::steps::{omitting, operand};
use crate::model::coalition::{Coalition, CoalitionGame};
use crate::solve::coalition::properties::{not_additive, not_convex, not_monotone, not_superadditive};
use crate::solve::coalition::worked::comparisons::{Comparison, Property, totals};

/// Up to this many players, every comparison is made.
const MOST_COMPARED: usize = 4;
const MOST_FAULTS: usize = 8;

pub fn additive(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, Property::Additive)
}

pub fn superadditive(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, Property::Superadditive)
}

pub fn convex(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, Property::Convex)
}

pub fn monotone(call: &mut Call, question: &Question) -> Result<Document> {
    let is_cost = game(call)?.is_cost;
    steps(call, question, Property::Monotone { is_cost })
}

/// What the property asks, and the titles of the two sides of a comparison.
fn definition(game: &Coalitional, property: Property) -> (String, [&'static str; 2]) {
    let measure = measure(game);
    let [worse, better] =
        if game.is_cost { ["never cost more", "saves"] } else { ["are never worth less", "adds"] };
    match property {
        Property::Additive => (
            format!(
                "each coalition's {measure} is just the sum of its members' alone. It is enough to split one member off each coalition"
            ),
            ["apart", "together"],
        ),
        Property::Superadditive => (
            format!("merging never hurts: two separate coalitions {worse} together than apart"),
            ["apart", "together"],
        ),
        Property::Convex => (
            format!(
                "a player never {better} less by joining a larger coalition. Put another way, the union and the overlap of two coalitions {worse} in all than the two. It is enough to compare coalitions that differ by swapping one member"
            ),
            ["two coalitions", "union and overlap"],
        ),
        Property::Monotone { .. } => {
            (format!("a coalition's {measure} never falls when it gains a member"), ["before", "after"])
        }
    }
}

fn steps(call: &mut Call, question: &Question, property: Property) -> Result<Document> {
    let (game, name) = (&*game(call)?, call.name());
    let (model, budget) = (game.model(call.machine)?, call.budget());
    let (meaning, titles) = definition(game, property);
    let document = Document::default().paragraph(format!("A game is {name} if {meaning}."));
    let all = match property {
        _ if model.players() <= MOST_COMPARED => property.comparisons(model.players()),
        _ if question.result.truth("the answer")? => Vec::new(),
        _ => {
            let witness = match property {
                Property::Additive => not_additive(model, budget),
                Property::Superadditive => not_superadditive(model, budget),
                Property::Convex => not_convex(model, budget),
                Property::Monotone { is_cost } => not_monotone(model, is_cost, budget),
            };
            Vec::from_iter(witness?.map(|pair| property.comparison(pair)))
        }
    };
    let faults = Vec::from_iter(all.iter().filter(|comparison| !property.holds(model, comparison)));
    let header = [titles[0], titles[1], measure(game)];
    let line = |comparison: &Comparison| row(game, model, comparison);
    if !faults.is_empty() {
        let lead = if model.players() > MOST_COMPARED {
            "Here is one place where that fails; any others are left out."
        } else {
            "That fails here:"
        };
        let table =
            document.paragraph(lead).table(header, faults.iter().copied().take(MOST_FAULTS).map(line));
        return Ok(omitting(table, faults.len(), MOST_FAULTS, "failure")
            .paragraph(format!("One failure is enough, so {} is not {name}.", game.name)));
    }
    Ok(match model.players() {
        1 if all.is_empty() => document
            .paragraph(format!("With one player there is nothing to compare, so {} is {name}.", game.name)),
        ..=MOST_COMPARED => document
            .table(header, all.iter().map(line))
            .paragraph(format!("Every comparison holds, so {} is {name}.", game.name)),
        _ => document.paragraph(format!(
            "The comparisons are left out, since there are too many. None of them fails, so {} is {name}.",
            game.name
        )),
    })
}

fn row(game: &Coalitional, model: &CoalitionGame, comparison: &Comparison) -> Vec<Cell> {
    let [before, after] = totals(model, comparison);
    let names = |side: &[Coalition]| {
        Cell::text(listed(side.iter().map(|coalition| game.coalition_name(coalition)), "and"))
    };
    let sum = |side: &[Coalition]| {
        let mut worths = side.iter().map(|coalition| told(game, &model.worth(coalition)));
        let first = worths.next().unwrap_or_default();
        worths.fold(first, |sum, worth| format!("{sum} + {}", operand(worth)))
    };
    let sign = ["<", "=", ">"][(game.signed(&(before - after)).signum() + 1) as usize];
    let [left, right] = comparison;
    vec![names(left), names(right), Cell::text(format!("{} {sign} {}", sum(left), sum(right)))]
}
