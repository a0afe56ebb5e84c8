//! `describe`, and `solve`, which also gives what each player would do after any history.

use super::decisions::{Survey, survey};
use super::equilibria::{equilibria, listing};
use super::laps::Laps;
use super::profiles::Following;
use super::stages::{FIRST_TITLE, stages};
use crate::diagnostic::wording::{counted, listed};
use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::games::sequential::{Replay, Sequential};
use crate::eval::{Call, Subject, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::sequential::structure::size_map;
use crate::library::shared::answers;
use crate::library::shared::letters::{Teller, printed};
use crate::math::algebra::{Formula, Signs};
use crate::solve::sequential::letters::parts::Parts;

/// Gives `None` if some move is on an interval.
pub fn facts(call: &mut Call) -> Result<Option<Vec<(&'static str, Value)>>> {
    let (game, letters) = (unbuilt(call)?, call.letters());
    let Some(parts) = Parts::new(&mut Replay::new(&game, call.machine))? else { return Ok(None) };
    let (sum, gaps) = parts.sum_of_payoffs();
    let is_constant = letters.all_are(&gaps, &Formula::ZERO)?;
    Ok(Some(vec![
        ("size", size_map(parts.size(), &game.players)),
        ("zero_sum", (is_constant && letters.is(&sum, Signs::ZERO)?).into()),
        ("constant_sum", is_constant.into()),
        ("perfect_information", parts.has_perfect_information().into()),
        ("perfect_recall", true.into()),
    ]))
}

pub fn size(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let parts = Parts::new(&mut Replay::new(&game, call.machine))?;
    Ok(size_map(parts.ok_or_else(|| super::has_interval("size", &game))?.size(), &game.players))
}

pub fn report(call: &mut Call) -> Result<Value> {
    let game = unbuilt(call)?;
    let teller = Teller::new(call.letters(), &game.players);
    let mut document = Document::default().heading(format!(
        "{}: {}",
        game.name,
        counted(game.players.len(), "player")
    ));
    if !game.has_choices() {
        return chance_report(&game, document, call);
    }
    let parts = match survey(&game, call)? {
        Some(Survey::Looping(value)) => {
            let document = document
                .paragraph(value_words(&game, &value, &teller))
                .caption("Left out: the best policy. `regret` tells where a policy is best.");
            return Ok(printed(Value::map([("value", teller.value(&value)?)]), document));
        }
        Some(Survey::Finite(parts)) => Some(parts),
        None => None,
    };
    let (has_intervals, is_open) =
        (parts.is_none(), parts.as_ref().is_some_and(Parts::has_perfect_information));
    let is_duel = |parts: &Parts| game.players.len() == 2 && parts.sum_of_payoffs().1.is_empty();
    let value = parts.filter(is_duel).map(|parts| parts.value(&teller.letters)).transpose()?;
    let mut fields = Vec::new();
    if let Some(value) = &value {
        fields.push(("value", teller.value(value)?));
        document = document.paragraph(value_words(&game, value, &teller));
    }
    if value.is_none() || is_open {
        let found = equilibria(&game, call.machine)?;
        let (equilibria, list) = listing(&game, &found, true, call.machine)?;
        if has_intervals {
            let stages = stages(&game, false, call.machine)?.into_iter().rev();
            for (title, lines) in stages.filter(|(title, _)| title != FIRST_TITLE) {
                document = document.paragraph(format!("{title}:")).bullets(lines);
            }
        }
        document = document.paragraph("Subgame-perfect equilibria:").then(list);
        fields.push(("subgame_perfect", equilibria));
    }
    let left_out = "Left out: mixed strategies and the other Nash equilibria, which need numbers \
                    and listed moves.";
    Ok(printed(Value::map(fields), document.caption(left_out)).showing(call.value(Subject).clone()))
}

fn value_words(game: &Sequential, value: &Formula, teller: &Teller) -> String {
    let value = teller.words(value);
    match game.players.len() {
        1 => format!("The best play is worth {value}."),
        _ => format!("The value, which {} can guarantee, is {value}.", game.players.name(0)),
    }
}

/// Where nobody chooses, there is only what to expect.
fn chance_report(game: &Sequential, heading: Document, call: &mut Call) -> Result<Value> {
    let (teller, laps) =
        (Teller::new(call.letters(), &game.players), Laps::new(&mut Following::new(game, call)?)?);
    let payoffs = laps.payoffs()?;
    let gets = |(name, paid)| format!("{name} gets {}", teller.words(paid));
    let gets = listed(game.players.names().zip(&payoffs).map(gets), "and");
    let mut document = heading.paragraph(format!("In expectation, {gets}."));
    let mut fields = vec![("payoffs", teller.values(&game.players, &payoffs)?)];
    if payoffs.len() == 1 || payoffs.len() == 2 && (&payoffs[0] + &payoffs[1]).as_number().is_some()
    {
        fields.push(("value", teller.value(&payoffs[0])?));
    }
    match laps.by_payoffs() {
        Ok(endings) => {
            document = document.then(answers::layout(&endings));
            fields.push(("endings", endings));
        }
        Err(error) if matches!(error.code, Code::TooLarge | Code::NeedsNumbers) => {}
        Err(error) => return Err(error),
    }
    Ok(printed(Value::map(fields), document))
}
