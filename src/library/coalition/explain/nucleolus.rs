//! `nucleolus` and `prenucleolus`: the complaints lowered round by round, or for a bankruptcy the Talmud rule.

use super::wording::{
    MOST_COMPLAINING, complaint_amount, complaint_text, complaints_table, measure, share_title, shares_of,
    small_table, split_text, told, told_cell,
};
use crate::diagnostic::Result;
use crate::diagnostic::wording::listed;
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Call, Question};
use crate::library::coalition::game;
use crate::library::shared::steps::{
    MOST_LINES, divisor, how_often, omitting, operand, shown, step, too_large, who,
};
use crate::math::Rational;
use crate::model::coalition::{Bankruptcy, CoalitionGame, WorthTable, members};
use crate::render::numbers::{cell, compact};
use crate::solve::coalition::worked::complaints::{Stage, complaints, rounds};

const MOST_ROUNDS: usize = 4;

pub fn nucleolus(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, true)
}

pub fn prenucleolus(call: &mut Call, question: &Question) -> Result<Document> {
    steps(call, question, false)
}

fn steps(call: &mut Call, question: &Question, has_floors: bool) -> Result<Document> {
    let game = &*game(call)?;
    let among =
        if has_floors { "the splits that leave no player worse off than alone" } else { "all splits" };
    let mut document = Document::default().paragraph(format!(
        "{} Among {among}, the {} makes the largest complaint as small as it can be, then the next largest, and so on.",
        complaint_text(game),
        call.name()
    ));
    let table = small_table(call, game, MOST_COMPLAINING)?;
    let shares = match (game.model(call.machine)?, &table) {
        (model, _) if model.players() == 1 => {
            return Ok(document.paragraph(split_text(game, &[model.total_worth()])));
        }
        (CoalitionGame::Bankruptcy(bankruptcy), _) => {
            let shares = shares_of(game, question.result)?;
            document = document.then(talmud(game, bankruptcy, &shares));
            shares
        }
        (_, None) => return Ok(document.then(too_large()).then(shown(question.result))),
        (_, Some(table)) => {
            let (stages, shares) = rounds(table, has_floors, call.budget())?;
            for (place, stage) in stages.iter().enumerate().take(MOST_ROUNDS) {
                document = document.then(round(game, table, stage, place == 0));
            }
            document = omitting(document, stages.len(), MOST_ROUNDS, "round")
                .paragraph("With the total, the amounts that are now fixed leave just one split.");
            shares
        }
    };
    if let Some(table) = table {
        document = document
            .heading("Check the complaints, largest first")
            .then(complaints_table(game, &complaints(&table, &shares)));
    }
    Ok(document.paragraph(split_text(game, &shares)))
}

/// The stage's weights show that its complaints cannot all fall.
fn round(game: &Coalitional, table: &WorthTable, stage: &Stage, is_first: bool) -> Document {
    let (mut weights, worths, level) =
        (stage.weights.clone(), table.worths(), complaint_amount(game, &stage.level));
    let unit = weights.iter().map(|(_, weight)| weight).min().cloned().unwrap_or(Rational::ONE);
    weights.iter_mut().for_each(|(_, weight)| *weight = &*weight / &unit);
    weights.sort_by_cached_key(|&(mask, _)| (mask.count_ones(), Vec::from_iter(members(mask))));
    let (count, are_even) = (unit.recip(), weights.iter().all(|(_, weight)| weight.is_one()));
    let name = |mask: usize| game.coalition_name(&Vec::from_iter(members(mask)));
    let line = |(mask, weight): &(usize, Rational)| {
        let numbers = [
            told_cell(game, &worths[*mask]),
            Cell::number(&level),
            told_cell(game, &(&worths[*mask] - &stage.level)),
        ];
        [Cell::text(name(*mask))]
            .into_iter()
            .chain((!are_even).then(|| cell(weight)))
            .chain(numbers)
            .collect()
    };
    let header = ["coalition"].into_iter().chain((!are_even).then_some("weight"));
    let header = header
        .chain([measure(game), "complaint"])
        .map(String::from)
        .chain([format!("so it {}", share_title(game))]);

    let (names, weighted) = (
        listed(weights.iter().map(|&(mask, _)| name(mask)), "and"),
        if are_even { "" } else { ", with the weights below," },
    );
    let sum = complaint_amount(game, &(&stage.level * &count));
    let weighted_sum = weighted.trim_end_matches(',');
    let kept = if is_first { "" } else { "Keep the amounts that are fixed so far. " };
    let argument = if !stage.floors.is_empty() {
        let floored = listed(
            stage.floors.iter().map(|(mask, _)| who(&game.players, mask.trailing_zeros() as usize)),
            "and",
        );
        let bound = if weights.len() == 1 {
            format!("the complaint of {names} is")
        } else {
            format!("the complaints of {names}{weighted} add up to")
        };
        format!(
            "The split must leave {floored} no worse off than alone. Even if it leaves them no better off, {bound} still {sum}."
        )
    } else if is_first {
        let times: Rational =
            weights.iter().filter(|(mask, _)| mask & 1 == 1).map(|(_, weight)| weight).sum();
        let claimed = told(game, &weights.iter().map(|(mask, weight)| weight * &worths[*mask]).sum());
        let total = operand(told(game, &worths[table.everyone()]));
        let often = how_often(&times);
        let shared = if times.is_one() { total } else { format!("{} × {total}", compact(&times)) };
        let working = if game.is_cost {
            format!("{shared} - {}", operand(claimed))
        } else {
            format!("{claimed} - {shared}")
        };
        format!(
            "The coalitions {names}{weighted} count each player {often}. So whatever the split, their complaints add up to {working} = {sum}."
        )
    } else {
        format!(
            "With the total, those settle the sum of the shares of {names}{weighted_sum}. So their complaints always add up to {sum}."
        )
    };
    let other = if is_first { "other complaint" } else { "other unsettled complaint" };
    let even = match weights.len() {
        1 => format!("That can be reached with no {other} above it."),
        _ => format!(
            "The largest is least when all are equal, at {sum} ÷ {} = {level}, and that can be done with no {other} above it.",
            divisor(&count)
        ),
    };
    step(if is_first {
        "Lower the largest complaint"
    } else {
        "Lower the largest complaint that is still unsettled"
    })
    .paragraph(format!("{kept}{argument} {even}"))
    .table(header, weights.iter().map(line))
}

fn talmud(game: &Coalitional, bankruptcy: &Bankruptcy, shares: &[Rational]) -> Document {
    let (Bankruptcy { claims, estate }, shortfall) = (bankruptcy, bankruptcy.shortfall());
    let (total, shares_losses) = (told(game, &claims.iter().sum()), *estate > shortfall);
    let parts = Vec::from_iter(
        claims
            .iter()
            .zip(shares)
            .map(|(claim, share)| if shares_losses { claim - share } else { share.clone() }),
    );
    let (estate, level) = (told(game, estate), told(game, parts.iter().max().unwrap_or(&Rational::ZERO)));
    let rule = match shares_losses {
        true => format!(
            "The estate of {estate} is more than half of the {total} claimed. So the loss of {} is shared equally, except that nobody loses more than half a claim. It is used up when each loses {level}, or half their claim if that is less.",
            told(game, &shortfall)
        ),
        false => format!(
            "The estate of {estate} is at most half of the {total} claimed. So it is shared equally, except that nobody gets more than half a claim. It is used up when each gets {level}, or half their claim if that is less."
        ),
    };
    let line = |player: usize| {
        let half = &claims[player] / Rational::whole(2);
        let numbers = [&claims[player], &half]
            .into_iter()
            .chain(shares_losses.then_some(&parts[player]))
            .chain([&shares[player]]);
        [Cell::text(game.players.name(player))]
            .into_iter()
            .chain(numbers.map(|number| told_cell(game, number)))
            .collect()
    };
    let header =
        ["player", "claim", "half"].into_iter().chain(shares_losses.then_some("loses")).chain(["gets"]);
    let table = step("Apply the Talmud rule")
        .paragraph(format!(
            "In a bankruptcy, a coalition is worth what is left once the others are paid in full. Aumann and Maschler showed that a rule from the Talmud then gives the nucleolus. {rule}"
        ))
        .table(header, (0..claims.len().min(MOST_LINES)).map(line));
    omitting(table, claims.len(), MOST_LINES, "player")
}
