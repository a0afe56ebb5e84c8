//! Nash and subgame-perfect equilibria of sequential games.

use super::answers::{Equilibria, Found};
use super::built::{Built, with_perfect_recall};
use super::explain;
use super::structure::reduced_form;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::limit;
use crate::library::shared::wording::all_of;
use crate::library::strategic::equilibria;
use crate::math::Budget;
use crate::solve::sequential::equilibrium::{Concept, Equilibrium};
use crate::solve::sequential::subgame_perfect;
use crate::solve::sequential::subgames::Blocks;
use crate::solve::strategic::equilibrium::Equilibrium as StrategicEquilibrium;
use crate::solve::{Checked, Solved};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("subgame_perfect(g, mixed: false, limit:)", perfect)
            .with_letters(super::letters::subgame_perfect)
            .explained_with_letters(super::letters::explain)
            .explained(explain::subgame_perfect)
            .about(
                "The subgame-perfect equilibria in pure strategies, each `{mix, payoffs}`. Of \
                 those with the same payoffs only one is listed, and at most `limit` in all. With \
                 `mixed: true`, a list of one equilibrium in which players may mix. With perfect \
                 information this is backward induction.",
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
    if may_mix {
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
    Ok(Equilibria::new(game, found.into_iter().map(Found::Exact).collect(), claim))
}

/// Gives `None` where three or more players must mix in a subgame that is not the whole game.
fn try_one_mixed(game: &Built, budget: &Budget) -> Result<Option<Equilibria>> {
    let on_tree = match subgame_perfect::mixed(game.model(), budget)? {
        None => subgame_perfect::pure(game.model(), Some(1), budget)?.pop(),
        found => found,
    };
    let found = match on_tree {
        Some(equilibrium) => vec![Found::Exact(equilibrium)],
        // In a game with no smaller subgame, every Nash equilibrium is subgame-perfect.
        None if Blocks::new(game.model(), budget)?.count() == 1 => {
            by_strategic_form(game, Some(1), budget)?.0
        }
        None => return Ok(None),
    };
    Ok(Some(Equilibria::new(game, found, "subgame-perfect. There may be other equilibria")))
}

/// Finds one subgame-perfect equilibrium, in which players may mix.
pub fn one_mixed(game: &Built, budget: &Budget) -> Result<Equilibria> {
    try_one_mixed(game, budget)?.ok_or_else(|| {
        error!(
            NotApplicable,
            "three or more players must mix in a subgame of `{}`, and Saddle solves such a \
             subgame only for two",
            game.name
        )
        .help("`nash` takes any number of players, and `at` starts a game at a stage")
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
    Ok(Equilibria::new(game, found, &claim))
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
