//! Worked steps with the letters in them.

use itertools::{Itertools, chain};

use super::core::{named_shares, notation, rival_demands};
use super::properties::{definition, side_names};
use crate::diagnostic::Result;
use crate::document::{Cell, Document};
use crate::eval::{Call, Question};
use crate::library::coalition::letters::Worths;
use crate::library::shared::steps::{MOST_LINES, omitting, shown, step};
use crate::math::Rational;
use crate::math::algebra::{Condition, Formula};
use crate::model::coalition::{Coalition, mask_of, members};
use crate::render::MOST_ROWS;
use crate::solve::coalition::core::{Stability, stability};
use crate::solve::coalition::letters as solver;
use crate::solve::coalition::properties::Property;
use crate::solve::coalition::worked::comparisons::Comparison;

/// Writes a worth or a share of the model in the user's terms, and alike in every case.
fn words(worths: &Worths, formula: &Formula) -> String {
    worths.teller.words_throughout(&worths.signed(formula))
}

/// The grand coalition gets just its worth.
fn relation(worths: &Worths, mask: usize) -> &'static str {
    if mask + 1 == worths.by_mask.len() { "=" } else { worths.game.terms().at_least }
}

pub fn shapley(call: &mut Call, question: &Question) -> Result<Document> {
    let worths = Worths::read(call)?;
    let players = &worths.game.players;
    let row = |player: usize| {
        let added = solver::contributions(&worths.by_mask, player);
        let added = added.iter().map(|added| words(&worths, added));
        chain([players.name(player)], added).map(Cell::text).collect()
    };
    let sizes = (0..players.len()).map(|others| format!("joining {others}"));
    Ok(step("What each player adds")
        .paragraph("Each cell is the average over the coalitions of that many others.")
        .table(chain(["player".into()], sizes), (0..players.len()).map(row))
        .heading("The answer")
        .paragraph(
            "Each place in the order of joining is equally likely, so a share is the mean of its \
             row.",
        )
        .then(shown(question.result)))
}

pub fn core(call: &mut Call, question: &Question) -> Result<Document> {
    let worths = Worths::read(call)?;
    let (game, count) = (&worths.game, worths.by_mask.len() - 1);
    let line = |mask: usize| {
        let shares = named_shares(game, &members(mask).collect_vec());
        format!("{shares} {} {}", relation(&worths, mask), words(&worths, &worths.by_mask[mask]))
    };
    let demands = step("No coalition may do better alone")
        .paragraph(notation(game))
        .bullets(worths.masks().take(MOST_ROWS).map(line));
    let steps = omitting(demands, count, MOST_ROWS, "demand");
    let total = |collection: &[(Coalition, Rational)]| {
        let part =
            |(own, weight): &(Coalition, _)| &worths.by_mask[mask_of(own)] * Formula::from(weight);
        collection.iter().map(part).sum::<Formula>()
    };
    // The demands that clash at the witness are the reason wherever they still do.
    if question.result.items("the vertices")?.is_empty()
        && let Some(model) = worths.at_witness()
        && let Stability::Empty(collection) = stability(&model, call.budget())?
        && call.letters().holds(&Condition::above(&total(&collection), &worths.by_mask[count]))?
    {
        return Ok(steps.then(rival_demands(game, &collection, |own| words(&worths, &total(own)))));
    }
    Ok(steps.heading("The answer").then(shown(question.result)))
}

pub fn in_core(call: &mut Call, question: &Question) -> Result<Document> {
    let worths = Worths::read(call)?;
    let shares = worths.shares(call)?;
    let conditions = solver::in_core(&worths.by_mask, &shares);
    let row = |mask: usize| {
        let share = members(mask).map(|player| &shares[player]).sum();
        let [share, worth] = [&share, &worths.by_mask[mask]].map(|own| words(&worths, own));
        let demand = format!("{share} {} {worth}", relation(&worths, mask));
        let verdict = worths.teller.where_it_holds(&conditions[mask])?;
        Result::Ok([worths.name(mask), demand, verdict].map(Cell::text).into())
    };
    let rows: Vec<_> = worths.masks().take(MOST_LINES).map(row).try_collect()?;
    let (terms, count) = (worths.game.terms(), worths.by_mask.len() - 1);
    let demand = format!("what it {}, and its {}", terms.gets, terms.worth);
    let steps = Document::default()
        .paragraph("An allocation is in the core if no coalition does better alone:")
        .table(["coalition", &demand, "this holds"], rows);
    let verdict = match question.result.truth("the answer")? {
        true => "Every demand is met, so this allocation is in the core.",
        false => "Some demand is not met, so this allocation is not in the core.",
    };
    Ok(omitting(steps, count, MOST_LINES, "coalition").paragraph(verdict))
}

pub fn property(call: &mut Call, question: &Question, property: Property) -> Result<Document> {
    let worths = Worths::read(call)?;
    let (game, name) = (&worths.game, call.name());
    let (meaning, [first, second]) = definition(game, property);
    let totals = |comparison: &Comparison| solver::totals(&worths.by_mask, comparison);
    let all = property.comparisons(game.players.len());
    let distinct = all.iter().unique_by(|comparison| totals(comparison)).collect_vec();
    let row = |&comparison: &&Comparison| {
        let [before, after] = totals(comparison);
        let sign = if game.is_cost { "≥" } else { "≤" };
        let needed = format!("{} {sign} {}", words(&worths, &before), words(&worths, &after));
        let verdict = worths.teller.where_it_holds(&Condition::at_least(&after, &before))?;
        let names = comparison.iter().map(|side| side_names(game, side));
        Result::Ok(names.chain([needed, verdict].map(Cell::text)).collect())
    };
    let rows: Vec<_> = distinct.iter().take(MOST_LINES).map(row).try_collect()?;
    let steps = Document::default()
        .paragraph(format!("A game is {name} if {meaning}. Each distinct comparison stands once."))
        .table([first, second, "it needs", "this holds"], rows);
    let verdict = match question.result.truth("the answer")? {
        true => format!("Every comparison holds, so {} is {name}.", game.name),
        false => format!("Some comparison fails, so {} is not {name}.", game.name),
    };
    Ok(omitting(steps, distinct.len(), MOST_LINES, "comparison").paragraph(verdict))
}
