//! `core` and `in_core`: what the coalitions demand, and whether a split meets it.

use super::wording::{
    MOST_COMPLAINING, complaint_amount, complaint_text, complaints_table, measure, share_title, shares_of,
    small_table, told, told_cell,
};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::game;
use crate::library::shared::steps::{
    MOST_LINES, MOST_TERMS, divisor, how_often, omitting, operand, shown, step,
};
use crate::math::Rational;
use crate::model::coalition::{Coalition, CoalitionGame, WorthTable};
use crate::render::numbers::cell;
use crate::solve::coalition::core::{Stability, blocking, stability};
use crate::solve::coalition::worked::complaints::{Complaint, complaints};

const MOST_VERTICES: usize = 8;

pub fn in_core(call: &mut Call, _: &Question) -> Result<Document> {
    let game = &*game(call)?;
    let shares = shares_of(game, call.value(1))?;
    let (sum, total) =
        (shares.iter().sum::<Rational>(), game.worth(call.machine, &Vec::from_iter(0..shares.len()))?);
    let working = match shares.len() {
        2..=MOST_TERMS => {
            Vec::from_iter(shares.iter().map(|share| operand(told(game, share)))).join(" + ") + " = "
        }
        _ => String::new(),
    };
    let document = step("Add up the shares").paragraph(format!(
        "They come to {working}{}, and the {} of all the players is {}.",
        told(game, &sum),
        measure(game),
        told(game, &total)
    ));
    if sum != total {
        return Ok(document
            .paragraph("A split in the core shares out exactly that, so this one is not in the core."));
    }
    let found = match small_table(call, game, MOST_COMPLAINING)? {
        Some(table) => complaints(&table, &shares),
        None => {
            let model = game.model(call.machine)?;
            Vec::from_iter(blocking(model, &shares, call.budget())?.map(|coalition| {
                let (worth, share) = (
                    model.worth(&coalition),
                    coalition.iter().map(|&player| &shares[player]).sum::<Rational>(),
                );
                Complaint { coalition, excess: &worth - &share, worth, share }
            }))
        }
    };
    let mut document =
        document.heading("See whether any coalition would leave").paragraph(complaint_text(game));
    if !found.is_empty() {
        document = document.then(complaints_table(game, &found));
    }
    if shares.len() > MOST_COMPLAINING {
        document = document.caption("The full list of coalitions is left out, for its length.");
    }
    Ok(document.paragraph(match found.first().filter(|worst| worst.excess.is_positive()) {
        Some(worst) => format!(
            "On its own, {} would be better off by {}. So this split is not in the core.",
            game.coalition_name(&worst.coalition),
            complaint_amount(game, &worst.excess)
        ),
        None => {
            "No complaint is above 0, so no coalition gains by leaving: this split is in the core.".into()
        }
    }))
}

pub fn core(call: &mut Call, question: &Question) -> Result<Document> {
    let (game, vertices) = (&*game(call)?, question.result.items("the vertices")?);
    let (table, model) = (small_table(call, game, MOST_COMPLAINING)?, game.model(call.machine)?);
    let demand = if game.is_cost {
        "has no coalition pay more than its cost on its own"
    } else {
        "gives each coalition at least its worth"
    };
    let document = Document::default().paragraph(format!(
        "A split in the core shares out {} in all, and {demand}.",
        told(game, &model.total_worth())
    ));
    if vertices.is_empty()
        && let Stability::Empty(family) = stability(model, call.budget())?
    {
        return Ok(document.then(rival_demands(game, model, &family)));
    }
    let Some(table) = table else {
        return Ok(document
            .paragraph("The demands are left out, since there are too many. They leave these corners:")
            .then(shown(question.result)));
    };
    let corners =
        vertices.iter().take(MOST_VERTICES).map(|vertex| Ok(corner(game, &table, &shares_of(game, vertex)?)));
    let corners = step("Find the corners")
        .paragraph(
            "A corner is a split that meets every demand, and enough of them exactly to leave no freedom.",
        )
        .table(["split", "demands that are met exactly"], corners.collect::<Result<Vec<_>>>()?);
    Ok(document
        .then(demands(game, &table))
        .then(omitting(corners, vertices.len(), MOST_VERTICES, "corner"))
        .heading("Read off the answer")
        .paragraph("The core is made of its corners and every blend of them.")
        .then(shown(question.result)))
}

/// "x(a) + x(b) ≥ 5"
fn demand(game: &Coalitional, coalition: &[usize], sign: &str, worth: &Rational) -> Vec<Cell> {
    let shares = match coalition.len() {
        ..=MOST_TERMS => {
            Vec::from_iter(coalition.iter().map(|&player| format!("x({})", game.players.name(player))))
                .join(" + ")
        }
        _ => format!("x{}", game.coalition_name(coalition)),
    };
    vec![Cell::text(shares), Cell::text(sign), told_cell(game, worth)]
}

fn at_least(game: &Coalitional) -> &'static str {
    if game.is_cost { "≤" } else { "≥" }
}

fn notation(game: &Coalitional) -> String {
    format!("Write x for what a player or a group {}.", share_title(game))
}

fn demands(game: &Coalitional, table: &WorthTable) -> Document {
    let mut all = complaints(table, &vec![Rational::ZERO; table.players()]);
    all.sort_by_cached_key(|found| (found.coalition.len(), found.coalition.clone()));
    let rows =
        all.iter().take(MOST_LINES).map(|found| demand(game, &found.coalition, at_least(game), &found.worth));
    let everyone = demand(game, &Vec::from_iter(0..table.players()), "=", &table.worths()[table.everyone()]);
    omitting(
        step("Write down the demands").paragraph(notation(game)).table::<String>([], rows.chain([everyone])),
        all.len(),
        MOST_LINES,
        "demand",
    )
}

fn corner(game: &Coalitional, table: &WorthTable, shares: &[Rational]) -> Vec<Cell> {
    let tight = complaints(table, shares).into_iter().filter(|found| found.excess.is_zero());
    let split = Vec::from_iter(shares.iter().map(|share| told(game, share))).join(", ");
    vec![
        Cell::text(format!("({split})")),
        Cell::text(listed(tight.map(|found| game.coalition_name(&found.coalition)), "and")),
    ]
}

/// `family` counts each player once in all, and demands more than there is.
fn rival_demands(game: &Coalitional, model: &CoalitionGame, family: &[(Coalition, Rational)]) -> Document {
    let times = family.iter().map(|(_, weight)| weight).min().map_or(Rational::ONE, Rational::recip);
    let (are_even, total) =
        (family.iter().all(|(_, weight)| (weight * &times).is_one()), model.total_worth());
    let demanded: Rational = family.iter().map(|(coalition, weight)| model.worth(coalition) * weight).sum();
    let line = |(coalition, weight): &(Coalition, Rational)| {
        let weight = (!are_even).then(|| [Cell::text("with weight"), cell(&(weight * &times))]);
        demand(game, coalition, at_least(game), &model.worth(coalition))
            .into_iter()
            .chain(weight.into_iter().flatten())
            .collect()
    };
    let table = step("Pick out demands that clash")
        .paragraph(notation(game))
        .table::<String>([], family.iter().take(MOST_LINES).map(line));
    let (bound, needed) = (if game.is_cost { "at most" } else { "at least" }, told(game, &demanded));
    let sum = match times.is_one() {
        true => format!("once on the left, so the shares must come to {bound} {needed}"),
        false => {
            let (often, times, sum) = (how_often(&times), divisor(&times), told(game, &(&demanded * &times)));
            format!(
                "{often} on the left, and the right comes to {sum}. So the shares must come to {bound} {sum} ÷ {times} = {needed}"
            )
        }
    };
    let weighted = if are_even { "Each player" } else { "With those weights, each player" };
    omitting(table, family.len(), MOST_LINES, "demand").heading("Add them up").paragraph(format!(
        "{weighted} is counted {sum}. But they come to {}. These demands cannot all be met, so the core is empty.",
        told(game, &total)
    ))
}
