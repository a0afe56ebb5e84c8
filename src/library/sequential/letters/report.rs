//! `describe`, and `solve`, which also gives what each player would do after any history.

use itertools::Itertools;

use super::decisions::best_in_loop;
use super::equilibria::{equilibria, listing, minimax};
use super::laps::Laps;
use super::profiles::Following;
use super::stages::{FIRST_TITLE, stages};
use crate::diagnostic::wording::{counted, listed};
use crate::diagnostic::{Code, Result};
use crate::document::Document;
use crate::eval::games::sequential::{Replay, Sequential};
use crate::eval::{Call, Subject, Value};
use crate::library::sequential::built::unbuilt;
use crate::library::shared::answers;
use crate::library::shared::letters::{Teller, printed};
use crate::math::algebra::Formula;
use crate::solve::sequential::letters::finite::Tree;

/// Gives `None` if some move is on an interval.
pub fn facts(call: &mut Call) -> Result<Option<Vec<(&'static str, Value)>>> {
    let (game, letters) = (unbuilt(call)?, call.letters());
    let Some(tree) = Tree::new(&mut Replay::new(&game, call.machine))? else { return Ok(None) };
    let totals = tree.endings().map(|paid| paid.iter().sum::<Formula>()).unique().collect_vec();
    let sets = |player| tree.sets.keys().filter(|(owner, _)| *owner == player).count();
    let size = Value::map([
        ("histories", tree.histories().into()),
        ("endings", tree.endings().count().into()),
        ("information_sets", game.players.paired((0..game.players.len()).map(sets))),
    ]);
    Ok(Some(vec![
        ("size", size),
        ("zero_sum", letters.all_are(&totals, &Formula::ZERO)?.into()),
        ("constant_sum", letters.all_are(&totals, &totals[0])?.into()),
        ("perfect_information", tree.has_perfect_information().into()),
        ("perfect_recall", true.into()),
    ]))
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
    let tree = match Tree::new(&mut Replay::new(&game, call.machine)) {
        Err(obstacle) if game.players.len() == 1 => {
            let value = best_in_loop(&mut Following::new(&game, call)?, 0, obstacle)?;
            let document = document
                .paragraph(format!("The best play is worth {}.", teller.words(&value)))
                .caption("Left out: the best policy. `regret` tells where a policy is best.");
            return Ok(printed(Value::map([("value", teller.value(&value)?)]), document));
        }
        tree => tree?,
    };
    let is_duel =
        |tree: &&Tree| tree.endings().map(|paid| paid.iter().sum::<Formula>()).all_equal();
    let value = tree
        .as_ref()
        .filter(is_duel)
        .map(|tree| minimax(tree, &teller.letters))
        .transpose()?
        .flatten();
    let mut fields = Vec::new();
    if let Some(value) = &value {
        fields.push(("value", teller.value(value)?));
        document = document.paragraph(format!(
            "The value, which {} can guarantee, is {}.",
            game.players.name(0),
            teller.words(value)
        ));
    }
    if value.is_none() || tree.as_ref().is_some_and(Tree::has_perfect_information) {
        let found = equilibria(&game, call.machine)?;
        let (equilibria, list) = listing(&game, &found, true, call.machine)?;
        if tree.is_none() {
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
