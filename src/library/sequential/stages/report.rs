//! What `solve` says of a game that loops.

use super::distribution::{Endings, visits};
use super::responses::payoffs;
use super::values::{Best, amount_value, lack_of_value};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::games::sequential::{Play, Stage};
use crate::eval::{Call, Value};
use crate::library::sequential::built::Built;
use crate::library::shared::answers;
use crate::library::shared::wording::player_title;
use crate::math::decimal::significant;
use crate::math::{Budget, Rational};
use crate::render::numbers::amount_in_prose;
use crate::solve::sequential::loops::Amount;

/// More endings than this are left out of a report.
const MOST_ENDINGS: usize = 12;

type Fields = Vec<(&'static str, Value)>;

/// Adds to the fields, and gives the report below its heading.
pub fn report(call: &mut Call, game: &Built, fields: &mut Fields) -> Result<Document> {
    let (budget, document) = (&call.budget().clone(), Document::default());
    let has_choices = !game.model().graph.sets().is_empty();
    let (lead, play, policy) = match lack_of_value(game, budget)? {
        Some(lack) if has_choices => {
            return Ok(document.paragraph(format!(
                "Best play is left out, because {lack}. `payoffs`, `regret`, `best_response` and \
                 `distribution` judge any policies."
            )));
        }
        Some(_) => {
            let play = game.play(game.model().clone(), Vec::new());
            let paid = payoffs(game, &play, budget)?;
            let gets = |(player, paid)| {
                format!("{} gets {}", player_title(player), amount_in_prose(&game.players, paid))
            };
            let lead = listed(paid.entries("")?.iter().map(gets), "and");
            fields.push(("payoffs", paid));
            (format!("In expectation, {lead}."), play, Document::default())
        }
        None => {
            let best = match Best::quick(game, budget) {
                Err(error) if error.code == Code::Undecided => {
                    return Ok(document
                        .paragraph(format!("Best play is left out, because {}.", error.message)));
                }
                best => best?,
            };
            let (value, strategies) = (amount_value(best.value())?, best.strategies(game));
            let manner = if has_choices { "With best play" } else { "In expectation" };
            let lead = format!(
                "{manner}, {} gets {}.",
                player_title(&game.players[0]),
                amount_in_prose(&game.players, &value)
            );
            let is_approximate = value.as_exact().is_none();
            let play = Play {
                is_approximate,
                ..game.play(game.model().clone(), strategies.play.profile.clone())
            };
            let optimal = strategies.into_value();
            let policy = has_choices
                .then(|| Document::default().heading("Best play:").then(answers::layout(&optimal)));
            fields.extend([("value", value), ("optimal", optimal)]);
            (lead, play, policy.unwrap_or_default())
        }
    };
    let length = length(game, &play, fields, budget)?;
    Ok(document
        .paragraph(format!("{lead} {length}"))
        .then(endings(call, game, &play, fields)?)
        .then(policy))
}

fn length(game: &Built, play: &Play, fields: &mut Fields, budget: &Budget) -> Result<String> {
    let model = &game.arena.looping();
    let visits = match visits(game, model, &play.profile, budget) {
        Err(error) if error.code == Code::TooLarge => return Ok(String::new()),
        visits => visits?,
    };
    if visits.may_never_end {
        fields.push(("length", Value::Nothing));
        return Ok("Play may go on for ever.".into());
    }
    let turns = |step| Rational::whole(game.arena.turns(step).into());
    let mut number = turns(model.rules.entry.step);
    for node in model.graph().inner_nodes().filter(|&node| !visits.counts[node as usize].is_zero())
    {
        let onward = model.taken(&play.profile, node).map(|(edge, share)| share * turns(edge.step));
        number += onward.sum::<Rational>() * &visits.counts[node as usize];
        // A float's digits are all that an approximate sum can keep.
        number = visits.bound.and_then(|_| Rational::from_float(number.to_f64())).unwrap_or(number);
    }
    let sentence =
        format!("Play passes through about {} stages on average.", significant(&number, 3));
    // Nearly best play may last much longer than best play does, so no bound is known.
    let bound = (play.is_approximate || visits.bound.is_some()).then_some(f64::INFINITY);
    fields.push(("length", amount_value(Amount { number, bound })?));
    Ok(sentence)
}

fn endings(call: &mut Call, game: &Built, play: &Play, fields: &mut Fields) -> Result<Document> {
    let few = |found: Result<Endings>| match found {
        Err(error) if error.code == Code::TooLarge => Ok(None),
        found => found.map(|found| (found.count() <= MOST_ENDINGS).then_some(found)),
    };
    let name = |stage: Option<Stage>, _: &mut Call| {
        Ok(stage.map_or("play".into(), |own| own.text()).into())
    };
    let value = match few(Endings::by_payoffs(game, play, call.budget()))? {
        Some(endings) => endings.into_value(play, "final payoffs")?,
        None => match few(Endings::by_stage(call, game, play, name))? {
            Some(endings) => endings.into_value(play, "last stage")?,
            None => {
                let note =
                    "The endings are too many to list; `distribution(g, …, of:)` groups them.";
                return Ok(Document::default().paragraph(note));
            }
        },
    };
    let document = answers::layout(&value);
    fields.push(("endings", value));
    Ok(document)
}
