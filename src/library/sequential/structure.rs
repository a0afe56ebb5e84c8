//! A sequential game's size, its later stages, and its strategic form.

use super::built::{Built, built, unbuilt, with_perfect_recall};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::{Game, Labels, Provenance, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::any_game;
use crate::math::{Budget, Failure, Integer};
use crate::render::numbers::large_count;
use crate::solve::sequential::reduced_form::Plans;
use crate::solve::sequential::size::size;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("size(g)", |call| size_value(&built(call)?, call.budget()))
            .about(
                "The size of the whole game tree, as `{histories, endings, information_sets: \
                 {player: count}}`. `histories` counts every node, endings included.",
            )
            .example(
                "game toss {\n  players a\n  play { chance coin: heads, tails; a chooses bet: \
                 yes, no }\n}\nassert size(toss) == {histories: 7, endings: 4, information_sets: \
                 {a: 2}}",
            ),
        Builtin::new("at(g, stage, ...arguments)", at)
            .about(
                "The game that starts in that stage, where nothing has been seen or paid yet. The \
                 rest of `g` is not built.",
            )
            .example(
                "game race {\n  players a\n  play { go lap(10^9) }\n  stage lap(left) {\n    if \
                 left > 0 { a chooses pace in 1..2; pay pace; go lap(left - 1) }\n  }\n}\nassert \
                 subgame_perfect(at(race, \"lap\", 3))[1].payoffs.a == 6",
            ),
        Builtin::new("strategic(g)", strategic)
            .about(
                "The reduced strategic form. Each move in it is a plan: the list of a player's \
                 choices at the information sets that the plan can reach. If all of a player's \
                 plans have one choice, that choice names the move.",
            )
            .example(
                "game entry {\n  players a, b\n  play {\n    a chooses x: out, enter\n    if x == \
                 enter { b chooses y: fight, share; if y == share { pay 1, 1 } }\n  }\n}\nassert \
                 moves(strategic(entry), \"b\") == [\"fight\", \"share\"]",
            ),
    ]
}

pub fn size_value(game: &Built, budget: &Budget) -> Result<Value> {
    let size = size(game.model(), budget)?;
    let number = |count: Integer| Value::Number(count.into());
    Ok(Value::map([
        ("histories", number(size.histories)),
        ("endings", number(size.endings)),
        ("information_sets", game.players.paired(size.information_sets.into_iter().map(number))),
    ]))
}

fn at(call: &mut Call) -> Result<Value> {
    let later = unbuilt(call)?.at(call.get("stage", Value::text)?, call.rest());
    Ok(later.map_err(|error| call.blame("stage", error))?.into())
}

fn strategic(call: &mut Call) -> Result<Value> {
    let given = call.get("g", any_game)?;
    if let Game::Strategic(_) = &*given {
        return Ok(Value::Game(given));
    }
    Ok(reduced_form(&with_perfect_recall(call)?, call.budget())?.1.into())
}

pub fn reduced_form(game: &Built, budget: &Budget) -> Result<(Plans, Strategic)> {
    let refusal = |failure| refusal(game, failure, budget);
    let plans = Plans::new(game.model(), budget).map_err(refusal)?;
    let moves = |player| -> Labels {
        let choice = |&(set, choice): &(_, usize)| {
            game.arena.moves(plans.tree.graph.set(set).origin)[choice].clone()
        };
        let are_bare = plans.of(player).all(|plan| plan.len() == 1);
        let label = |plan: &[_]| {
            if are_bare { choice(&plan[0]) } else { Value::list(plan.iter().map(choice)) }
        };
        plans.of(player).map(label).collect()
    };
    let strategic = Strategic {
        name: game.name.clone(),
        players: game.players.clone(),
        moves: (0..game.players.len()).map(moves).collect(),
        provenance: Provenance::Payoffs,
        model: plans.strategic(budget).map_err(refusal)?,
    };
    Ok((plans, strategic))
}

/// Says how many plans there are, where the strategic form is too large.
fn refusal(game: &Built, failure: Failure, budget: &Budget) -> Diagnostic {
    let Some(Ok(counts)) = failure.is_too_large().then(|| Plans::count(game.model(), budget))
    else {
        return failure.into();
    };
    let ceiling = Integer::from(10).pow(Plans::MAX_COUNT_EXPONENT);
    let counts = game.players.names().zip(counts).map(|(player, count)| {
        let count = if count < ceiling {
            large_count(&count)
        } else {
            format!("at least 1e{}", Plans::MAX_COUNT_EXPONENT)
        };
        format!("{count} for `{player}`")
    });
    error!(
        TooLarge,
        "the strategic form of `{}` is too large to build: the number of pure strategies is {}",
        game.name,
        listed(counts, "and")
    )
    .help("`nash(g, limit: 1)`, `subgame_perfect` and `optimal` work on the tree itself")
}
