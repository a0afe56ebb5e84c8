//! A sequential game's size, its later stages, and its strategic form.

use super::built::{Built, built, unbuilt, with_perfect_recall};
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::sequential::first_paths;
use crate::eval::games::{Game, Labels, Provenance, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::any_game;
use crate::library::shared::steps::who;
use crate::math::{Budget, Failure, Integer};
use crate::model::sequential::{Edge, SequentialGame, SetId};
use crate::model::strategic::StrategicGame;
use crate::render::numbers::large_count;
use crate::solve::sequential::reduced_form::Plans;
use crate::solve::sequential::reduced_form::full::{FullForm, full_form};
use crate::solve::sequential::size::{Size, size};

/// The parts of a longer plan are not named under the table.
const MOST_SITUATIONS: usize = 12;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("size(g)", |call| size_value(&built(call)?, call.budget()))
            .with_letters(super::letters::size)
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
        Builtin::new("strategic(g, reduced: true)", strategic)
            .with_letters(super::letters::strategic)
            .about(
                "The reduced strategic form. Each move in it is a plan: the list of a player's \
                 choices at the information sets that the plan can reach. If all of a player's \
                 plans have one choice, that choice names the move. With `reduced: false`, a plan \
                 has a choice at every information set.",
            )
            .example(
                "game entry {\n  players a, b\n  play {\n    a chooses x: out, enter\n    if x == \
                 enter { b chooses y: fight, share; if y == share { pay 1, 1 } }\n  }\n}\nassert \
                 moves(strategic(entry), \"b\") == [\"fight\", \"share\"]",
            ),
    ]
}

pub fn size_value(game: &Built, budget: &Budget) -> Result<Value> {
    Ok(size_map(size(game.model(), budget)?, &game.players))
}

pub fn size_map(size: Size, players: &Labels) -> Value {
    let number = |count: Integer| Value::Number(count.into());
    Value::map([
        ("histories", number(size.histories)),
        ("endings", number(size.endings)),
        ("information_sets", players.paired(size.information_sets.into_iter().map(number))),
    ])
}

fn at(call: &mut Call) -> Result<Value> {
    let later = unbuilt(call)?.at(call.get("stage", Value::text)?, call.rest());
    Ok(later.map_err(|error| call.blame("stage", error))?.into())
}

fn strategic(call: &mut Call) -> Result<Value> {
    let (given, is_reduced) = (call.get("g", any_game)?, call.get("reduced", Value::truth)?);
    if let Game::Strategic(_) | Game::Lettered(_) = &*given {
        return Ok(Value::Game(given));
    }
    let (game, budget) = (with_perfect_recall(call)?, call.budget());
    if is_reduced {
        return Ok(reduced_form(&game, budget)?.1.into());
    }
    let plans = Plans::new(game.model(), budget).map_err(|fault| refusal(&game, fault, budget))?;
    let FullForm { strategies, table } = full_form(&plans, budget).map_err(|failure| {
        let hint = failure.is_too_large().then(|| "the reduced form is smaller".into());
        super::listed::refusal(&game, failure, budget).maybe_help(hint)
    })?;
    let of = |player: usize| strategies[player].iter().map(Vec::as_slice).collect();
    Ok(named(&game, &plans.tree, of, table).into())
}

pub fn reduced_form(game: &Built, budget: &Budget) -> Result<(Plans, Strategic)> {
    let refusal = |failure| refusal(game, failure, budget);
    let plans = Plans::new(game.model(), budget).map_err(refusal)?;
    let table = plans.strategic(budget).map_err(refusal)?;
    let strategic = named(game, &plans.tree, |player| plans.of(player).collect(), table);
    Ok((plans, strategic))
}

fn named<'a>(
    game: &Built,
    tree: &SequentialGame,
    plans_of: impl Fn(usize) -> Vec<&'a [(SetId, usize)]>,
    model: StrategicGame,
) -> Strategic {
    let situation = |set, path: &[Edge]| game.arena.situation_text(set, path);
    let choice = |set, place: usize| game.arena.moves(set)[place].clone();
    let (moves, legend) = plan_names(&game.players, tree, &plans_of, &situation, &choice);
    let (name, players) = (game.name.clone(), game.players.clone());
    Strategic { name, players, moves, provenance: Provenance::Plans(legend.into()), model }
}

/// The moves that stand for each player's plans, and the lines that say what a plan holds. The last
/// two arguments take the origin of a set.
pub fn plan_names<'a>(
    players: &Labels,
    tree: &SequentialGame,
    plans_of: &dyn Fn(usize) -> Vec<&'a [(SetId, usize)]>,
    situation: &dyn Fn(SetId, &[Edge]) -> String,
    choice: &dyn Fn(SetId, usize) -> Value,
) -> (Vec<Labels>, Vec<String>) {
    let mut situations = vec![Vec::new(); players.len()];
    first_paths(
        tree,
        |_, _| true,
        |set, path| {
            let own = &mut situations[tree.graph.player(set)];
            own.push(match path.len() {
                _ if own.len() > MOST_SITUATIONS => String::new(),
                1 => "the start".into(),
                _ => situation(tree.graph.set(set).origin, path),
            });
            true
        },
    );
    let choice = |&(set, place): &(_, usize)| choice(tree.graph.set(set).origin, place);
    let (mut moves, mut legend) = (Vec::new(), Vec::new());
    for (player, situations) in situations.iter().enumerate() {
        let plans = plans_of(player);
        let are_bare = plans.iter().all(|plan| plan.len() == 1);
        let label = |plan: &&[_]| {
            if are_bare { choice(&plan[0]) } else { Value::list(plan.iter().map(choice)) }
        };
        let labels: Labels = plans.iter().map(label).collect();
        moves.push(labels.with_decimals(players.has_decimals()));
        if !are_bare && (1..=MOST_SITUATIONS).contains(&situations.len()) {
            let is_full = plans.iter().all(|plan| plan.len() == situations.len());
            legend.push(format!(
                "A plan of {} has a move for each of these{}: {}.",
                who(players, player),
                if is_full { "" } else { " that it can reach" },
                situations.join("; ")
            ));
        }
    }
    (moves, legend)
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
