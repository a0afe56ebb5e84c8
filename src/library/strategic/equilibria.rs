//! Equilibria, and the other lists that follow from best responses.

use std::rc::Rc;

use super::arguments::{check_result_size, game, pure_profile_value, two_player_game};
use super::many_players::{self, Kind, proved_value};
use super::{explain, layout as layouts};
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Document;
use crate::eval::games::Strategic;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::wording::all_of;
use crate::math::{Budget, Failure, Rational};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::strategic::expectation::{Equilibrium, verified};
use crate::solve::strategic::many_players::Proved;
use crate::solve::strategic::{bimatrix, loops, pure};

/// Up to this many extreme equilibria, their convex sets are shown with them.
const MOST_BLENDED: usize = 500;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("pure_nash(g)", pure_nash)
            .about("The equilibria without mixing, each `{player: move}`. In a zero-sum game they are the saddle points.")
            .example("assert pure_nash([[4, 3], [1, 2]]) == [{row: 1, column: 2}]"),
        Builtin::new("nash_sets(g)", nash_sets)
            .about("The maximal convex sets of equilibria of a two-player game, each `{player: [mixes]}`: any blend of one's mixes with any blend of the other's is an equilibrium.")
            .example("assert len(nash_sets([[1, 1], [1, 1]])) == 1"),
        Builtin::new("pareto(g)", pareto)
            .about("The pure profiles that no other improves for one player without harming another.")
            .example("game dilemma { symmetric payoffs = [[3, 0], [5, 1]] }\nassert {row: 2, column: 2} not in pareto(dilemma)"),
        Builtin::new("loops(g)", loops)
            .explained(explain::loops)
            .about("The simple cycles of best responses in a two-player game, following every tie, each a list of `[player, move]`.")
            .example("assert len(loops([[1, -1], [-1, 1]])[1]) == 4"),
    ]
}

fn profiles_value(
    game: Rc<Strategic>,
    profiles: Vec<Vec<usize>>,
    [one, several]: [&'static str; 2],
) -> Result<Value> {
    check_result_size(profiles.len(), game.players.len(), several)?;
    Ok(Value::list(profiles.iter().map(|profile| pure_profile_value(&game, profile))).shown_as(move |_| {
        match profiles.len() {
            0 => Document::default().paragraph(format!("There is no {one}.")),
            count => layouts::profiles(&game, &profiles, &all_of(count, one, several)),
        }
    }))
}

fn pure_nash(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let profiles = pure::pure_nash(&game.model, None, call.budget())?;
    profiles_value(game, profiles, ["pure equilibrium", "pure equilibria"])
}

fn pareto(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let profiles = pure::pareto(&game.model, call.budget())?;
    profiles_value(game, profiles, ["efficient profile", "efficient profiles"])
}

fn suggesting_limit(failure: Failure) -> Diagnostic {
    let is_too_large = matches!(failure, Failure::TooLarge { .. });
    Diagnostic::from(failure)
        .maybe_help(is_too_large.then(|| "ask for some of them: `nash(g, limit: 10)`".into()))
}

pub fn pure_equilibrium(game: &Strategic, profile: &[usize], budget: &Budget) -> Result<Equilibrium> {
    let mix = |(&choice, &moves): (&usize, &usize)| {
        (0..moves).map(|other| Rational::from(usize::from(other == choice))).collect()
    };
    Ok(verified(&game.model, profile.iter().zip(game.model.shape()).map(mix).collect(), budget)?)
}

/// Up to `limit` extreme equilibria of a game of one or two players, and whether there are no others.
pub fn extreme_equilibria(
    game: &Strategic,
    limit: Option<usize>,
    budget: &Budget,
) -> Result<(Vec<Equilibrium>, bool)> {
    let (equilibria, is_complete) = match limit {
        _ if game.players.len() == 1 => {
            let best = pure::maximin(game.model.view(0)).moves;
            let wanted = best.len().min(limit.unwrap_or(usize::MAX));
            check_result_size(wanted, game.moves[0].len(), "equilibria")?;
            (
                best[..wanted]
                    .iter()
                    .map(|&choice| pure_equilibrium(game, &[choice], budget))
                    .collect::<Result<_>>()?,
                wanted == best.len(),
            )
        }
        Some(limit) => {
            let (found, is_complete) = bimatrix::some_equilibria(&game.model, limit, budget)?;
            (found.into_inner(), is_complete)
        }
        None => {
            (bimatrix::extreme_equilibria(&game.model, budget).map_err(suggesting_limit)?.into_inner(), true)
        }
    };
    check_result_size(equilibria.len(), game.model.shape().iter().sum(), "extreme equilibria")
        .map_err(|error| error.help("ask for fewer with `limit:`"))?;
    Ok((equilibria, is_complete))
}

pub fn equilibria_layout(
    game: &Strategic,
    equilibria: &[Equilibrium],
    is_complete: bool,
    budget: &Budget,
) -> Document {
    if !is_complete {
        return layouts::equilibria(game, equilibria, "there may be other equilibria");
    }
    let sets = (game.players.len() == 2 && equilibria.len() <= MOST_BLENDED)
        .then(|| bimatrix::convex_sets(equilibria, budget).ok())
        .flatten();
    let are_isolated = equilibria.len() == 1
        || sets
            .as_ref()
            .is_some_and(|sets| sets.iter().all(|set| set.mixes.iter().all(|mixes| mixes.len() == 1)));
    let claim = all_of(
        equilibria.len(),
        "equilibrium",
        if are_isolated { "equilibria" } else { "extreme equilibria" },
    );
    layouts::equilibria(game, equilibria, &claim).then(layouts::blends(equilibria, &sets.unwrap_or_default()))
}

/// Up to `limit` equilibria of any number of players, and whether there are no others. With one or
/// two they are the extreme ones, and exact. Without a limit the list is complete, or this fails.
pub fn equilibria(game: &Strategic, limit: Option<usize>, budget: &Budget) -> Result<(Vec<Proved>, bool)> {
    if game.players.len() > 2 {
        return Kind::Any.list(game, limit, budget);
    }
    let (extreme, is_complete) = extreme_equilibria(game, limit, budget)?;
    Ok((extreme.into_iter().map(Proved::from).collect(), is_complete))
}

pub fn nash(call: &mut Call, limit: Option<usize>) -> Result<Value> {
    let (game, budget) = (game(call)?, call.budget().clone());
    let (found, is_complete) = equilibria(&game, limit, &budget)?;
    let value =
        Value::list(found.iter().map(|proved| proved_value(&game, proved)).collect::<Result<Vec<_>>>()?);
    if game.players.len() > 2 {
        return Ok(value.shown_as(move |_| many_players::equilibria_layout(&game, &found, is_complete)));
    }
    let extreme: Vec<Equilibrium> = found.into_iter().map(|proved| proved.equilibrium).collect();
    Ok(value.shown_as(move |_| equilibria_layout(&game, &extreme, is_complete, &budget)))
}

fn nash_sets(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "pure_nash")?;
    let sets = bimatrix::convex_sets(
        &bimatrix::extreme_equilibria(&game.model, call.budget()).map_err(suggesting_limit)?,
        call.budget(),
    )?;
    let corners = |set: &bimatrix::ConvexSet| {
        game.players.paired(
            game.moves
                .iter()
                .zip(&set.mixes)
                .map(|(moves, mixes)| Value::list(mixes.iter().map(|mix| moves.paired(mix)))),
        )
    };
    Ok(Value::list(sets.iter().map(corners)).shown_as(move |_| layouts::convex_sets(&game, &sets)))
}

fn loops(call: &mut Call) -> Result<Value> {
    let game = two_player_game(call, "best_responses")?;
    let cycles = loops::loops(&game.model, call.budget())?;
    check_result_size(cycles.len(), cycles.iter().map(Vec::len).max().unwrap_or(0), "loops")?;
    let steps = [0, 1].map(|player| {
        game.moves[player]
            .iter()
            .map(|choice| Value::list([&game.players[player], choice]))
            .collect::<Vec<_>>()
    });
    let value = Value::list(
        cycles.iter().map(|cycle| Value::list(cycle.iter().map(|&(player, choice)| &steps[player][choice]))),
    );
    Ok(value.shown_as(move |_| {
        let step = |&(player, choice): &(usize, usize)| {
            format!("{}: {}", game.players.name(player), game.moves[player].name(choice))
        };
        let lines = cycles
            .iter()
            .take(MOST_ROWS)
            .map(|cycle| cycle.iter().map(step).collect::<Vec<_>>().join(" → ") + " ↺");
        let list = left_out(Document::default().bullets(lines), cycles.len(), MOST_ROWS, "loops");
        list.caption(format!(
            "Each move is a best response to the one before; {}.",
            all_of(cycles.len(), "loop", "loops")
        ))
    }))
}
