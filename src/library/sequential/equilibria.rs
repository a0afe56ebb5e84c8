//! Nash and subgame-perfect equilibria of sequential games.

use std::sync::Arc;

use super::answers::{Equilibria, Found};
use super::built::{Built, with_perfect_recall};
use super::structure::reduced_form;
use super::{explain, listed};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::limit;
use crate::library::shared::wording::all_of;
use crate::library::strategic::equilibria;
use crate::math::Budget;
use crate::model::sequential::SequentialGame;
use crate::solve::sequential::equilibrium::{Concept, Equilibrium};
use crate::solve::sequential::many_players::{self, Solution};
use crate::solve::sequential::subgame_perfect;
use crate::solve::strategic::equilibrium::Equilibrium as StrategicEquilibrium;
use crate::solve::{Checked, REPORT_STEPS, Solved};

const STEPS_FOR_PURE_PLAY: u64 = REPORT_STEPS / 10;
const STEPS_PER_EDGE: u64 = 2_000;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("subgame_perfect(g, all: false, mixed: false, limit:)", perfect)
            .with_letters(super::letters::subgame_perfect)
            .explained_with_letters(super::letters::explain::subgame_perfect)
            .explained(explain::subgame_perfect)
            .about(
                "The subgame-perfect equilibria in pure strategies, each `{mix, payoffs}`. Of \
                 those with the same payoffs only one is listed, and at most `limit` in all. With \
                 `mixed: true`, a list of one equilibrium in which players may mix. With \
                 `all: true`, every pure profile, or with `mixed` too, every extreme one of two \
                 players. With perfect information this is backward induction.",
            )
            .example(
                "game split {\n  players a, b\n  play {\n    a chooses offer in 0..3\n    b \
                 chooses reply: yes, no\n    if reply == yes { pay 3 - offer, offer }\n  \
                 }\n}\nassert [e.payoffs.a for e in subgame_perfect(split)] == [3, 2]",
            ),
    ]
}

fn perfect(call: &mut Call) -> Result<Value> {
    let may_mix = call.get("mixed", Value::truth)?;
    let limit = limit(call)?;
    let game = with_perfect_recall(call)?;
    if call.get("all", Value::truth)? {
        return listed::subgame_perfect(&game, may_mix, limit, call.budget())?.into_value();
    } else if may_mix {
        return one_mixed(&game, call.budget())?.into_value();
    }
    let found = pure(&game, limit, call.budget()).map_err(|failure| {
        let hint = "ask for one, with `limit: 1` or `mixed: true`";
        Diagnostic::from(failure).maybe_help(failure.is_too_large().then(|| hint.into()))
    });
    found?.into_value()
}

/// Finds the pure subgame-perfect equilibria.
pub fn pure(game: &Built, limit: Option<usize>, budget: &Budget) -> Solved<Equilibria> {
    let found = subgame_perfect::pure(game.model(), limit, budget)?;
    let claim = match found.len() {
        count if Some(count) == limit => {
            "pure and subgame-perfect. Other such equilibria may give other payoffs"
        }
        1 => "subgame-perfect. All pure subgame-perfect equilibria give these payoffs",
        _ => {
            "subgame-perfect. Any other pure subgame-perfect equilibrium gives the same payoffs as \
             one of these"
        }
    };
    Ok(Equilibria::new(
        game,
        found.into_iter().map(Found::Exact).collect(),
        Concept::SubgamePerfect,
        claim,
    ))
}

/// Three or more players are given a pure equilibrium if one is soon found.
fn search_for_one(game: &Arc<SequentialGame>, budget: &Budget) -> Solved<Option<Found>> {
    let in_turn = |budget: &Budget| match subgame_perfect::mixed(game, budget)? {
        None => Ok(subgame_perfect::pure(game, Some(1), budget)?.pop()),
        found => Ok(found),
    };
    if game.players <= 2 {
        return Ok(in_turn(budget)?.map(Found::Exact));
    }
    let steps = STEPS_FOR_PURE_PLAY + STEPS_PER_EDGE * game.graph.edge_count() as u64;
    let first = many_players::within_reach(steps, budget, in_turn)?;
    if let Some(Some(found)) = first {
        return Ok(Some(Found::Exact(found)));
    }
    Ok(match many_players::equilibrium(game, budget)? {
        Some(Solution::Exact(found)) => Some(Found::Exact(found)),
        Some(Solution::Near(found)) => Some(Found::Irrational(found.into_inner().0)),
        None if first.is_none() => in_turn(budget)?.map(Found::Exact),
        None => None,
    })
}

fn try_one_mixed(game: &Built, budget: &Budget) -> Result<Option<Equilibria>> {
    let claim = "subgame-perfect. There may be other equilibria";
    let found = search_for_one(game.model(), budget)?;
    Ok(found.map(|found| Equilibria::new(game, vec![found], Concept::SubgamePerfect, claim)))
}

/// Finds one subgame-perfect equilibrium, in which players may mix.
pub fn one_mixed(game: &Built, budget: &Budget) -> Result<Equilibria> {
    try_one_mixed(game, budget)?.ok_or_else(|| {
        error!(
            Undecided,
            "three or more players must mix in a subgame of `{}`, and no equilibrium of it could \
             be settled",
            game.name
        )
        .help("a slight change to the payoffs removes ties, and `at` starts a game at a stage")
    })
}

/// Finds the equilibria of the reduced strategic form, and says whether the list is complete.
fn by_strategic_form(
    game: &Built,
    limit: Option<usize>,
    budget: &Budget,
) -> Result<(Vec<Found>, bool)> {
    let (plans, strategic) = reduced_form(game, budget)?;
    let findings = equilibria(&strategic, limit, budget)?;
    let is_complete = findings.is_complete();
    let on_tree = |StrategicEquilibrium { mixes, payoffs, approximation }| {
        let profile = plans.behaviours(&mixes, budget)?;
        let found = Equilibrium { game: plans.tree.clone(), profile, payoffs };
        Ok(match approximation {
            None => Found::Exact(Checked::new(found, &Concept::Nash, budget)?),
            Some(_) => Found::Irrational(found),
        })
    };
    let found = findings.equilibria.into_inner().into_iter().map(on_tree);
    Ok((found.collect::<Result<_>>()?, is_complete))
}

pub fn nash_equilibria(game: &Built, limit: Option<usize>, budget: &Budget) -> Result<Equilibria> {
    let (found, is_complete) = by_strategic_form(game, limit, budget)?;
    let plural = if game.players.len() > 2 { "equilibria" } else { "extreme equilibria" };
    let claim = if is_complete {
        all_of(found.len(), "equilibrium", plural) + " of the reduced strategic form"
    } else {
        "there may be other equilibria".into()
    };
    Ok(Equilibria::new(game, found, Concept::Nash, &claim))
}

pub fn nash(call: &mut Call, limit: Option<usize>) -> Result<Value> {
    let game = with_perfect_recall(call)?;
    if limit == Some(1)
        && let Some(found) = try_one_mixed(&game, call.budget())?
    {
        return found.into_value();
    }
    nash_equilibria(&game, limit, call.budget())?.into_value()
}
