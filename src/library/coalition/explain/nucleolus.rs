//! `nucleolus` and `prenucleolus`: the excesses lowered round by round, or for a bankruptcy the
//! Talmud rule.

use super::{MOST_WORKED_PLAYERS, conclusion, excess_definition, excess_table, small_table};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::{allocation, game};
use crate::library::shared::steps::{
    MOST_LINES, divisor, how_often, omitting, operand, shown, step, too_large, who,
};
use crate::math::Rational;
use crate::model::coalition::{Bankruptcy, CoalitionGame, WorthTable, members};
use crate::render::numbers::{cell, compact};
use crate::solve::coalition::nucleolus::{Among, Stage, by_stages};
use crate::solve::coalition::worked::excesses::excesses;
use itertools::{Itertools, chain};

const MOST_ROUNDS: usize = 4;

pub fn nucleolus(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, Among::Imputations)
}

pub fn prenucleolus(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, Among::Preimputations)
}

fn steps(call: &mut Call, question: &Question, among: Among) -> Result<Document> {
    let game = &*game(call)?;
    let candidates = match among {
        Among::Imputations => "the imputations, which leave no player worse off than alone",
        Among::Preimputations => "all allocations",
    };
    let mut document = Document::default().paragraph(format!(
        "{} Among {candidates}, the {} makes the largest excess as small as it can be, then the \
         next largest, and so on.",
        excess_definition(game),
        call.name()
    ));
    let table = small_table(call, game, MOST_WORKED_PLAYERS)?;
    let shares = match (game.model(call.machine)?, &table) {
        (model, _) if model.players() == 1 => {
            return Ok(document.paragraph(conclusion(game, &[model.total_worth()])));
        }
        (CoalitionGame::Bankruptcy(bankruptcy), _) => {
            let shares = allocation(game, question.result, "an allocation")?;
            document = document.then(talmud(game, bankruptcy, &shares));
            shares
        }
        (_, None) => return Ok(document.then(too_large()).then(shown(question.result))),
        (_, Some(table)) => {
            let found = by_stages(table, among, call.budget())?.into_inner();
            for (place, stage) in found.stages.iter().enumerate().take(MOST_ROUNDS) {
                document = document.then(round(game, table, stage, place));
            }
            document = omitting(document, found.stages.len(), MOST_ROUNDS, "round").paragraph(
                "With the total, the amounts that are now fixed leave just one allocation.",
            );
            found.allocation
        }
    };
    if let Some(table) = table {
        document = document
            .heading("Check the excesses, largest first")
            .then(excess_table(game, &excesses(&table, &shares)));
    }
    Ok(document.paragraph(conclusion(game, &shares)))
}

/// The stage's weights show that its excesses cannot all fall.
fn round(game: &Coalitional, table: &WorthTable, stage: &Stage, place: usize) -> Document {
    let is_first = place == 0;
    let worths = table.worths();
    let level = game.amount(&stage.level);
    let mut weights = stage.weights.clone();
    let unit = weights.iter().map(|(_, weight)| weight).min().cloned().unwrap_or(Rational::ONE);
    weights.iter_mut().for_each(|(_, weight)| *weight = &*weight / &unit);
    weights.sort_by_cached_key(|&(mask, _)| (mask.count_ones(), Vec::from_iter(members(mask))));
    let count = unit.recip();
    let are_even = weights.iter().all(|(_, weight)| weight.is_one());
    let name = |mask: usize| game.coalition_name(&Vec::from_iter(members(mask)));
    let line = |(mask, weight): &(usize, Rational)| {
        let numbers = [
            game.worth_cell(&worths[*mask]),
            Cell::number(&level),
            game.worth_cell(&(&worths[*mask] - &stage.level)),
        ];
        chain![[Cell::text(name(*mask))], (!are_even).then(|| cell(weight)), numbers].collect()
    };
    let outcome = format!("so it {}", game.terms().gets);
    let header = chain![
        ["coalition"],
        (!are_even).then_some("weight"),
        [game.terms().worth, "excess", &outcome]
    ];

    let names = listed(weights.iter().map(|&(mask, _)| name(mask)), "and");
    let weighted = if are_even { "" } else { ", with the weights below," };
    let sum = game.amount(&(&stage.level * &count));
    let weighted_sum = weighted.trim_end_matches(',');
    let kept = if is_first { "" } else { "Keep the amounts that are fixed so far. " };
    let argument = if !stage.floors.is_empty() {
        let floored = listed(
            stage.floors.iter().map(|(mask, _)| who(&game.players, mask.trailing_zeros() as usize)),
            "and",
        );
        let bound = if weights.len() == 1 {
            format!("the excess of {names} is")
        } else {
            format!("the excesses of {names}{weighted} add up to")
        };
        format!(
            "The allocation must leave {floored} no worse off than alone. Even if it leaves them \
             no better off, {bound} still {sum}."
        )
    } else if is_first {
        let times: Rational =
            weights.iter().filter(|(mask, _)| mask & 1 == 1).map(|(_, weight)| weight).sum();
        let claimed =
            game.worth_text(&weights.iter().map(|(mask, weight)| weight * &worths[*mask]).sum());
        let total = operand(game.worth_text(&worths[table.everyone()]));
        let often = how_often(&times);
        let shared = if times.is_one() { total } else { format!("{} × {total}", compact(&times)) };
        let working = if game.is_cost {
            format!("{shared} - {}", operand(claimed))
        } else {
            format!("{claimed} - {shared}")
        };
        format!(
            "The coalitions {names}{weighted} count each player {often}. So whatever the \
             allocation, their excesses add up to {working} = {sum}."
        )
    } else {
        format!(
            "With the total, those settle the sum of the shares of {names}{weighted_sum}. So \
             their excesses always add up to {sum}."
        )
    };
    let other = if is_first { "other excess" } else { "other unsettled excess" };
    let even = match weights.len() {
        1 => format!("That can be reached with no {other} above it."),
        _ => format!(
            "The largest is least when all are equal, at {sum} ÷ {} = {level}, and that can be \
             done with no {other} above it.",
            divisor(&count)
        ),
    };
    step(if is_first {
        "Lower the largest excess"
    } else {
        "Lower the largest excess that is still unsettled"
    })
    .paragraph(format!("{kept}{argument} {even}"))
    .table(header, weights.iter().map(line))
}

fn talmud(game: &Coalitional, bankruptcy: &Bankruptcy, shares: &[Rational]) -> Document {
    let Bankruptcy { claims, estate } = bankruptcy;
    let shortfall = bankruptcy.shortfall();
    let shares_losses = *estate > shortfall;
    let part = |(claim, share): (&Rational, &Rational)| {
        if shares_losses { claim - share } else { share.clone() }
    };
    let parts = claims.iter().zip(shares).map(part).collect_vec();
    let [estate, total, loss, level] =
        [estate, &claims.iter().sum(), &shortfall, parts.iter().max().unwrap_or(estate)]
            .map(|number| game.worth_text(number));
    let rule = if shares_losses {
        format!(
            "The estate of {estate} is more than half of the {total} claimed. So the loss of \
             {loss} is shared equally, except that nobody loses more than half a claim. It is \
             used up when each loses {level}, or half their claim if that is less."
        )
    } else {
        format!(
            "The estate of {estate} is at most half of the {total} claimed. So it is shared \
             equally, except that nobody gets more than half a claim. It is used up when each \
             gets {level}, or half their claim if that is less."
        )
    };
    let line = |player: usize| {
        let half = &claims[player] / Rational::whole(2);
        let numbers = chain![
            [&claims[player], &half],
            shares_losses.then_some(&parts[player]),
            [&shares[player]]
        ];
        chain(
            [Cell::text(game.players.name(player))],
            numbers.map(|number| game.worth_cell(number)),
        )
        .collect()
    };
    let header = chain![["player", "claim", "half"], shares_losses.then_some("loses"), ["gets"]];
    let table = step("Apply the Talmud rule")
        .paragraph(format!(
            "In a bankruptcy, a coalition is worth what is left once the others are paid in full. \
             Aumann and Maschler showed that a rule from the Talmud then gives the nucleolus. \
             {rule}"
        ))
        .table(header, (0..claims.len().min(MOST_LINES)).map(line));
    omitting(table, claims.len(), MOST_LINES, "player")
}
