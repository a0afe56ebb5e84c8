//! Nash equilibria in mixed strategies, which with three or more players may be irrational.

use super::arguments::{check_result_size, game, symmetric_game, two_player_game};
use super::explain;
use super::figures::bars;
use super::layout::{self, many_players};
use super::letters;
use crate::diagnostic::wording::{abridged, clipped};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::document::Document;
use crate::eval::games::{Provenance, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::{Answer, Answered};
use crate::library::shared::arguments::limit;
use crate::library::shared::request::{Plot, Request};
use crate::library::shared::wording::all_of;
use crate::math::{Budget, Rational};
use crate::solve::strategic::bimatrix::ConvexSet;
use crate::solve::strategic::equilibrium::{Equilibrium, Findings, Goal};
use crate::solve::strategic::nash::Scope;
use crate::solve::strategic::{bimatrix, nash};
use itertools::Itertools;
use std::rc::Rc;

/// Up to this many extreme equilibria, their convex sets are shown with them.
const MOST_GROUPED: usize = 500;
/// An error shows this many of the equilibria that were proved, each in this many characters.
const MOST_SHOWN: usize = 4;
const WIDEST_SHOWN: usize = 120;
const SUGGESTED_LIMIT: usize = 10;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("nash_sets(g)", nash_sets)
            .about(
                "The maximal convex sets of equilibria of a two-player game, each `{player: \
                 [mixes]}`. Any weighted average of one player's mixes forms an equilibrium with \
                 any of the other's.",
            )
            .example("assert len(nash_sets([[1, 1], [1, 1]])) == 1"),
        Builtin::new("symmetric_nash(g, limit:)", symmetric_nash)
            .with_letters(letters::symmetric_nash)
            .explained(explain::symmetric_nash)
            .explained_with_letters(letters::explain::symmetric_nash)
            .about(
                "The symmetric equilibria of a symmetric game: the mixes that are an equilibrium \
                 when every player uses them. Like `nash`, it lists them all, or up to `limit`.",
            )
            .example(
                "game chicken { symmetric payoffs = [[6, 2], [7, 0]] }\nassert \
                 symmetric_nash(chicken) == [{1: 2/3, 2: 1/3}]",
            ),
    ]
}

/// Up to `limit` equilibria. Without a limit the list is complete, or this fails.
pub fn equilibria(game: &Strategic, limit: Option<usize>, budget: &Budget) -> Result<Findings> {
    list(game, Scope::Any, limit, budget)
}

pub fn symmetric_equilibria(
    game: &Strategic,
    limit: Option<usize>,
    budget: &Budget,
) -> Result<Findings> {
    list(game, Scope::Symmetric, limit, budget)
}

fn search(
    game: &Strategic,
    scope: Scope,
    limit: Option<usize>,
    budget: &Budget,
) -> Result<Findings> {
    nash::search(&game.model, scope, limit.map_or(Goal::All, Goal::UpTo), budget).map_err(
        |failure| {
            let can_help = limit.is_none() && failure.is_too_large();
            Diagnostic::from(failure)
                .maybe_help(can_help.then(|| smaller_questions(game, scope, SUGGESTED_LIMIT)))
        },
    )
}

fn list(game: &Strategic, scope: Scope, limit: Option<usize>, budget: &Budget) -> Result<Findings> {
    let findings = search(game, scope, limit, budget)?;
    if !findings.is_complete() && (limit.is_none() || findings.equilibria.is_empty()) {
        return Err(undecided(game, scope, &findings));
    }
    check_result_size(findings.equilibria.len(), game.model.shape().iter().sum(), plural(scope))
        .map_err(|error| error.help("ask for fewer with `limit:`"))?;
    Ok(findings)
}

fn plural(scope: Scope) -> &'static str {
    if scope == Scope::Any { "equilibria" } else { "symmetric equilibria" }
}

fn smaller_questions(game: &Strategic, scope: Scope, limit: usize) -> String {
    let function = if scope == Scope::Any { "nash" } else { "symmetric_nash" };
    let symmetric = if scope == Scope::Any && game.is_symmetric() {
        ", or for the symmetric ones with `symmetric_nash(g)`"
    } else {
        ""
    };
    format!("ask for some of them with `{function}(g, limit: {limit})`{symmetric}")
}

fn undecided(game: &Strategic, scope: Scope, findings: &Findings) -> Diagnostic {
    let Findings { equilibria: found, doubts, .. } = findings;
    let name = &game.name;
    let things = plural(scope);
    let error = match doubts
        .first()
        .map(|doubt| (doubt, many_players::support_in_words(game, &doubt.support)))
    {
        Some((doubt, support)) if doubt.is_continuum => error!(
            Undecided,
            "`{name}` has a continuum of {things} in which {support}, so no list is complete"
        ),
        Some((_, support)) => error!(
            Undecided,
            "cannot decide which {things} `{name}` has in which {support}: a singular point or a \
             continuum is not ruled out"
        ),
        None => error!(Undecided, "none of the {things} of `{name}` could be proved"),
    };
    if found.is_empty() {
        return error.help("a slight change to the payoffs removes the ties that cause this");
    }
    let players = if scope == Scope::Any { game.players.len() } else { 1 };
    let brief =
        |found| clipped(&many_players::profile_in_brief(game, found, players), WIDEST_SHOWN);
    let shown = abridged(found.iter().map(brief), MOST_SHOWN);
    error.help(format!("{}. Proved so far: {shown}", smaller_questions(game, scope, found.len())))
}

/// One player's shares, each exact or approximate.
pub fn shares(found: &Equilibrium, player: usize) -> Result<Vec<Value>> {
    let share = |(choice, share): (usize, &Rational)| {
        found.approximate_share(player, choice).map_or_else(|| Ok(share.into()), Value::try_from)
    };
    found.mixes[player].iter().enumerate().map(share).collect()
}

fn mix_value(game: &Strategic, found: &Equilibrium, player: usize) -> Result<Value> {
    let mix = game.moves[player].paired(shares(found, player)?);
    if found.is_exact() || !mix.summary().has_approximate {
        return Ok(mix);
    }
    let document = many_players::mix(game, found, player);
    Ok(mix.shown_as(move |_| document.clone()))
}

/// Makes `{mix, payoffs}`, with approximate numbers where the equilibrium has them.
pub fn equilibrium_value(game: &Strategic, found: &Equilibrium) -> Result<Value> {
    let mixes: Vec<_> =
        (0..game.players.len()).map(|player| mix_value(game, found, player)).try_collect()?;
    let payoffs: Vec<Value> = match &found.approximation {
        Some(known) => known.payoffs.iter().copied().map(Value::try_from).try_collect()?,
        None => found.payoffs.iter().map(Value::from).collect(),
    };
    Ok(Value::map([("mix", game.players.paired(mixes)), ("payoffs", game.players.paired(payoffs))]))
}

pub fn equilibria_value<'a>(
    game: &Strategic,
    equilibria: impl Iterator<Item = &'a Equilibrium>,
) -> Result<Value> {
    Ok(Value::list(
        equilibria.map(|found| equilibrium_value(game, found)).collect::<Result<Vec<_>>>()?,
    ))
}

/// Adds to a claim about equilibria that other strategies were not tried, where that is so.
pub fn qualified(game: &Strategic, claim: String) -> String {
    if let Provenance::Shortlist = game.provenance {
        claim + ". Only the listed strategies were tried, and another may gain by deviating"
    } else {
        claim
    }
}

/// Says how much of the whole a list is: "all 3 equilibria".
pub fn claim(game: &Strategic, scope: Scope, findings: &Findings) -> String {
    let count = findings.equilibria.len();
    let claim = match scope {
        _ if !findings.is_complete() => format!("there may be other {}", plural(scope)),
        Scope::Any => all_of(count, "equilibrium", "equilibria"),
        Scope::Symmetric if game.players.len() > 2 => {
            all_of(count, "symmetric equilibrium", plural(scope))
        }
        Scope::Symmetric => all_of(count, "symmetric equilibrium", "extreme symmetric equilibria"),
    };
    qualified(game, claim)
}

/// The layout for one or two players. Convex sets matter only in print, so they are found here.
pub fn extreme_layout(game: &Strategic, findings: &Findings, budget: &Budget) -> Document {
    let found = &findings.equilibria;
    let is_grouped =
        findings.is_complete() && game.players.len() == 2 && found.len() <= MOST_GROUPED;
    let sets = is_grouped.then(|| bimatrix::convex_sets(found, budget).ok()).flatten();
    let continua =
        sets.iter().flat_map(|sets| sets.iter()).filter(|set| set.is_continuum()).collect_vec();
    let claim = if findings.is_complete() && (sets.is_none() || !continua.is_empty()) {
        qualified(game, all_of(found.len(), "equilibrium", "extreme equilibria"))
    } else {
        claim(game, Scope::Any, findings)
    };
    layout::equilibria(game, found, found, &claim).then(layout::continua(found, &continua))
}

pub struct Equilibria {
    pub game: Rc<Strategic>,
    pub findings: Findings,
    budget: Budget,
}

impl Answer for Equilibria {
    fn layout(&self, _: &Value) -> Document {
        let Self { game, findings, budget } = self;
        if game.players.len() <= 2 {
            return extreme_layout(game, findings, budget);
        }
        let found = &findings.equilibria;
        many_players::equilibria(
            game,
            &layout::swaps::equilibria(game, found),
            found,
            &claim(game, Scope::Any, findings),
        )
    }

    fn figure(&self, request: &Request, _: &Budget) -> Option<Result<Plot>> {
        bars::if_asked(request, || bars::equilibria(&self.game, &self.findings.equilibria))
    }
}

pub fn nash(call: &mut Call, limit: Option<usize>) -> Result<Value> {
    let game = game(call)?;
    let findings = equilibria(&game, limit, call.budget())?;
    let value = equilibria_value(&game, findings.equilibria.iter())?;
    Ok(value.with_answer(Equilibria { game, findings, budget: call.budget().clone() }))
}

pub struct SymmetricEquilibria {
    pub game: Rc<Strategic>,
    pub findings: Findings,
}

impl Answer for SymmetricEquilibria {
    fn layout(&self, _: &Value) -> Document {
        let Self { game, findings } = self;
        let claim = claim(game, Scope::Symmetric, findings);
        many_players::symmetric_equilibria(game, &findings.equilibria, &claim)
    }
}

fn symmetric_nash(call: &mut Call) -> Result<Value> {
    let game = symmetric_game(call, "nash")?;
    let findings = symmetric_equilibria(&game, limit(call)?, call.budget())?;
    let mixes: Vec<_> =
        findings.equilibria.iter().map(|found| mix_value(&game, found, 0)).try_collect()?;
    Ok(Value::list(mixes).with_answer(SymmetricEquilibria { game, findings }))
}

fn nash_sets(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "pure_nash")?;
    let sets = bimatrix::convex_sets(
        &search(&game, Scope::Any, None, call.budget())?.equilibria,
        call.budget(),
    )?;
    let corners = |set: &ConvexSet| {
        let mixes = |player: usize| {
            set.mixes[player].iter().map(|mix| game.moves[player].paired(mix)).collect_vec()
        };
        game.players.paired([0, 1].map(mixes).map(Value::list))
    };
    Ok(Value::list(sets.iter().map(corners)).shown_as(move |_| layout::convex_sets(&game, &sets)))
}
