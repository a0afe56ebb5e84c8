//! `core` and `in_core`: what the coalitions demand, and whether an allocation meets it.

use super::{MOST_WORKED_PLAYERS, excess_definition, excess_table, small_table};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::{allocation, game};
use crate::library::shared::steps::{
    MOST_LINES, MOST_TERMS, divisor, how_often, omitting, operand, shown, step,
};
use crate::math::Rational;
use crate::model::coalition::{Coalition, WorthTable};
use crate::render::numbers::cell;
use crate::solve::coalition::core::{Stability, blocking, stability};
use crate::solve::coalition::worked::excesses::{Excess, excesses, proper_coalitions};
use itertools::Itertools;

const MOST_VERTICES: usize = 8;

pub fn in_core(call: &mut Call, _: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let shares = allocation(game, call.value("allocation"), "an allocation")?;
    let sum: Rational = shares.iter().sum();
    let total = game.total_worth(call.machine)?;
    let working = match shares.len() {
        2..=MOST_TERMS => {
            shares.iter().map(|share| operand(game.worth_text(share))).join(" + ") + " = "
        }
        _ => String::new(),
    };
    let document = step("Add up the shares").paragraph(format!(
        "They come to {working}{}, and the {} of the grand coalition is {}.",
        game.worth_text(&sum),
        game.terms().worth,
        game.worth_text(&total)
    ));
    if sum != total {
        return Ok(document.paragraph(
            "An allocation in the core shares out exactly that, so this one is not in the core.",
        ));
    }
    let found =
        match small_table(call, game, MOST_WORKED_PLAYERS)? {
            Some(table) => excesses(&table, &shares),
            None => {
                let model = game.model(call.machine)?;
                Vec::from_iter(blocking(model, &shares, call.budget())?.map(|coalition| {
                    Excess::new(coalition.clone(), model.worth(&coalition), &shares)
                }))
            }
        };
    let mut document = document
        .heading("See whether any coalition would leave")
        .paragraph(excess_definition(game));
    if !found.is_empty() {
        document = document.then(excess_table(game, &found));
    }
    if shares.len() > MOST_WORKED_PLAYERS {
        document = document.caption("The full list of coalitions is left out, because it is long.");
    }
    Ok(document.paragraph(match found.first().filter(|worst| worst.amount.is_positive()) {
        Some(worst) => format!(
            "On its own, {} would be better off by {}. So this allocation is not in the core.",
            game.coalition_name(&worst.coalition),
            game.amount(&worst.amount)
        ),
        None => "No excess is above 0, so no coalition gains by leaving: this allocation is in \
                 the core."
            .into(),
    }))
}

pub fn core(call: &mut Call, question: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let vertices = question.result.items("the vertices")?;
    let table = small_table(call, game, MOST_WORKED_PLAYERS)?;
    let model = game.model(call.machine)?;
    let demand = if game.is_cost {
        "has no coalition pay more than its cost on its own"
    } else {
        "gives each coalition at least its worth"
    };
    let document = Document::default().paragraph(format!(
        "An allocation in the core shares out {} in all, and {demand}.",
        game.worth_text(&model.total_worth())
    ));
    if vertices.is_empty()
        && let Stability::Empty(collection) = stability(model, call.budget())?
    {
        let part = |(coalition, weight): &(Coalition, Rational)| model.worth(coalition) * weight;
        let total = |own: &[_]| game.worth_text(&own.iter().map(part).sum());
        return Ok(document.then(rival_demands(game, &collection, total)));
    }
    let Some(table) = table else {
        return Ok(document
            .paragraph(
                "The demands are left out, since there are too many. They leave these vertices:",
            )
            .then(shown(question.result)));
    };
    let rows = vertices
        .iter()
        .take(MOST_VERTICES)
        .map(|vertex| Ok(vertex_row(game, &table, &allocation(game, vertex, "an allocation")?)));
    let found = step("Find the vertices")
        .paragraph(
            "A vertex is an allocation that meets every demand, and meets enough of them with \
             equality to be the only one that does.",
        )
        .table(["allocation", "demands met with equality"], rows.collect::<Result<Vec<_>>>()?);
    Ok(document
        .then(demands(game, &table))
        .then(omitting(found, vertices.len(), MOST_VERTICES, "row"))
        .heading("Read off the answer")
        .paragraph("The core is made of its vertices and all their weighted averages.")
        .then(shown(question.result)))
}

/// "x(a) + x(b)"
pub(super) fn named_shares(game: &Coalitional, coalition: &[usize]) -> String {
    match coalition.len() {
        ..=MOST_TERMS => {
            coalition.iter().map(|&player| format!("x({})", game.players.name(player))).join(" + ")
        }
        _ => format!("x{}", game.coalition_name(coalition)),
    }
}

/// Lays out "x(a) + x(b) ≥ 5"
fn demand(game: &Coalitional, coalition: &[usize], sign: &str, worth: String) -> Vec<Cell> {
    vec![Cell::text(named_shares(game, coalition)), Cell::text(sign), Cell::number(worth)]
}

pub(super) fn notation(game: &Coalitional) -> String {
    format!("Write x for what a player or a coalition {}.", game.terms().gets)
}

fn demands(game: &Coalitional, table: &WorthTable) -> Document {
    let line = |coalition: Coalition, sign| {
        demand(game, &coalition, sign, game.worth_text(table.worth(&coalition)))
    };
    let rows = proper_coalitions(table.players())
        .take(MOST_LINES)
        .map(|coalition| line(coalition, game.terms().at_least));
    let rows = rows.chain([line((0..table.players()).collect(), "=")]);
    let document =
        step("Write down the demands").paragraph(notation(game)).table::<String>([], rows);
    omitting(document, table.everyone() - 1, MOST_LINES, "demand")
}

fn vertex_row(game: &Coalitional, table: &WorthTable, shares: &[Rational]) -> Vec<Cell> {
    let tight = excesses(table, shares).into_iter().filter(|found| found.amount.is_zero());
    let listed_shares = shares.iter().map(|share| game.worth_text(share)).join(", ");
    vec![
        Cell::text(format!("({listed_shares})")),
        Cell::text(listed(tight.map(|found| game.coalition_name(&found.coalition)), "and")),
    ]
}

/// `collection` counts each player once in all, and demands more than there is. `total` writes the
/// weighted sum of some coalitions' worths.
pub(super) fn rival_demands(
    game: &Coalitional,
    collection: &[(Coalition, Rational)],
    total: impl Fn(&[(Coalition, Rational)]) -> String,
) -> Document {
    let times =
        collection.iter().map(|(_, weight)| weight).min().map_or(Rational::ONE, Rational::recip);
    let are_even = collection.iter().all(|(_, weight)| (weight * &times).is_one());
    let worth = |coalition: &Coalition| total(&[(coalition.clone(), Rational::ONE)]);
    let line = |(coalition, weight): &(Coalition, Rational)| {
        let weight = (!are_even).then(|| [Cell::text("with weight"), cell(&(weight * &times))]);
        demand(game, coalition, game.terms().at_least, worth(coalition))
            .into_iter()
            .chain(weight.into_iter().flatten())
            .collect()
    };
    let table = step("Pick out demands that clash")
        .paragraph(notation(game))
        .table::<String>([], collection.iter().take(MOST_LINES).map(line));
    let bound = if game.is_cost { "at most" } else { "at least" };
    let needed = total(collection);
    let sum = if times.is_one() {
        format!("once on the left, so the shares must come to {bound} {needed}")
    } else {
        let whole = collection.iter().map(|(own, weight)| (own.clone(), weight * &times));
        let sum = total(&whole.collect_vec());
        let dividend = if sum.contains(' ') { format!("({sum})") } else { sum.clone() };
        format!(
            "{} on the left, and the right comes to {sum}. So the shares must come to {bound} \
             {dividend} ÷ {} = {needed}",
            how_often(&times),
            divisor(&times)
        )
    };
    let weighted = if are_even { "Each player" } else { "With those weights, each player" };
    omitting(table, collection.len(), MOST_LINES, "demand").heading("Add them up").paragraph(
        format!(
            "{weighted} is counted {sum}. But they come to {}. These demands cannot all be met, \
             so the core is empty.",
            worth(&(0..game.players.len()).collect())
        ),
    )
}
