//! Nash and subgame-perfect equilibria of sequential games.

use std::rc::Rc;

use super::structure::reduced_form;
use super::{Built, explain, layout as layouts, recalling};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::Document;
use crate::eval::games::sequential::Play;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::limit;
use crate::library::shared::wording::all_of;
use crate::library::strategic::equilibria;
use crate::math::{Budget, Rational};
use crate::solve::sequential::equilibrium::Equilibrium;
use crate::solve::sequential::subgame_perfect;
use crate::solve::sequential::subgames::Blocks;
use crate::solve::strategic::equilibrium::Equilibrium as Strategic;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("subgame_perfect(g, mixed: false, limit:)", perfect)
            .explained(explain::subgame_perfect)
            .about("The pure subgame-perfect equilibria, each `{mix, payoffs}`: one for each distinct vector of payoffs, or up to `limit` of them. With `mixed`, a list of one equilibrium that may mix.")
            .example("game split {\n  players a, b\n  play { a chooses offer in 0..3; b chooses reply: yes, no; if reply == yes { pay 3 - offer, offer } }\n}\nassert [e.payoffs.a for e in subgame_perfect(split)] == [3, 2]"),
    ]
}

/// Each equilibrium's play and payoffs.
pub type Found = Vec<(Rc<Play>, Vec<Rational>)>;

pub fn found(game: &Built, equilibria: Vec<Equilibrium>) -> Found {
    equilibria.into_iter().map(|found| (game.play(found.game, found.profile), found.payoffs)).collect()
}

/// `claim` says which equilibria these are.
pub fn equilibria_value(found: Found, claim: String) -> Result<Value> {
    let equilibrium = |(play, payoffs): &(Rc<Play>, Vec<Rational>)| {
        let (whole, part, paid) = (play.clone(), play.clone(), payoffs.clone());
        let mix = play.value().shown_as(move |_| layouts::behaviours(&part));
        let fields = [("mix", mix), ("payoffs", play.payoffs_value(payoffs)?)];
        Ok(Value::map(fields).shown_as(move |_| layouts::equilibrium(&whole, &paid)))
    };
    let listed: Vec<Value> = found.iter().map(equilibrium).collect::<Result<_>>()?;
    Ok(Value::list(listed).shown_as(move |_| match found.is_empty() {
        true => Document::default()
            .paragraph("No pure equilibrium is subgame-perfect; `mixed: true` finds one that mixes."),
        false => layouts::equilibria(&found, &claim),
    }))
}

pub fn perfect_claim(count: usize, is_complete: bool) -> String {
    match (is_complete, count) {
        (false, _) => "pure and subgame-perfect, and other such equilibria may pay otherwise".into(),
        (true, 1) => "subgame-perfect, and every other pure one that is pays the same".into(),
        (true, _) => {
            "one pure subgame-perfect equilibrium for each vector of payoffs that such can give".into()
        }
    }
}

pub const MIXED_CLAIM: &str = "subgame-perfect, and there may be other equilibria";

/// `None` where three or more players must mix in a subgame that is not the whole game.
fn try_one_mixed(game: &Built, budget: &Budget) -> Result<Option<Found>> {
    let equilibrium = match subgame_perfect::mixed(game.model(), budget)? {
        None => subgame_perfect::pure(game.model(), Some(1), budget)?.pop(),
        found => found,
    };
    match equilibrium {
        Some(equilibrium) => Ok(Some(found(game, vec![equilibrium]))),
        None if Blocks::new(game.model(), budget)?.count() == 1 => {
            Ok(Some(nash_equilibria(game, Some(1), budget)?.0))
        }
        None => Ok(None),
    }
}

pub fn one_mixed(game: &Built, budget: &Budget) -> Result<Found> {
    try_one_mixed(game, budget)?.ok_or_else(|| {
        error!(
            NotApplicable,
            "three or more players must mix in a subgame of `{}`, and that is solved only for two", game.name
        )
        .help("`nash` takes any number of players, and `at` starts a game at a stage")
    })
}

fn perfect(call: &mut Call) -> Result<Value> {
    let (may_mix, limit) = (call.get(1, Value::truth)?, limit(call)?);
    let (game, budget) = (recalling(call)?, call.budget());
    if may_mix {
        return equilibria_value(one_mixed(&game, budget)?, MIXED_CLAIM.into());
    }
    let equilibria = subgame_perfect::pure(game.model(), limit, budget).map_err(|failure| {
        let is_too_large = failure.is_too_large();
        Diagnostic::from(failure)
            .maybe_help(is_too_large.then(|| "ask for one, with `limit: 1` or `mixed: true`".into()))
    })?;
    let claim = perfect_claim(equilibria.len(), limit.is_none_or(|limit| equilibria.len() < limit));
    equilibria_value(found(&game, equilibria), claim)
}

/// Those of the reduced strategic form, and what to say of the list.
pub fn nash_equilibria(game: &Built, limit: Option<usize>, budget: &Budget) -> Result<(Found, String)> {
    let (plans, strategic) = reduced_form(game, budget)?;
    let findings = equilibria(&strategic, limit, budget)?;
    let (is_complete, equilibria) = (findings.is_complete(), findings.equilibria.into_inner());
    let plural = if game.players.len() > 2 { "equilibria" } else { "extreme equilibria" };
    let claim = match is_complete {
        true => all_of(equilibria.len(), "equilibrium", plural) + " of the reduced strategic form",
        false => "there may be other equilibria".into(),
    };
    let on_tree = |Strategic { mixes, payoffs, approximation }| {
        let profile = match approximation {
            None => plans.equilibrium(&mixes, budget)?.profile,
            Some(_) => plans.behaviours(&mixes, budget)?,
        };
        Ok((game.rough_play(plans.tree.clone(), profile, approximation.is_some()), payoffs))
    };
    Ok((equilibria.into_iter().map(on_tree).collect::<Result<_>>()?, claim))
}

pub fn nash(call: &mut Call, limit: Option<usize>) -> Result<Value> {
    let (game, budget) = (recalling(call)?, call.budget());
    let (found, claim) = match if limit == Some(1) { try_one_mixed(&game, budget)? } else { None } {
        Some(found) => (found, MIXED_CLAIM.into()),
        None => nash_equilibria(&game, limit, budget)?,
    };
    equilibria_value(found, claim)
}
