//! Dominance, and games with fewer moves.

use super::arguments::game;
use super::explain;
use super::letters;
use crate::diagnostic::{Result, error};
use crate::eval::games::{Labels, Provenance, Strategic};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::arguments::{per_player, player};
use crate::solve::strategic::dominance;
use crate::solve::strategic::dominance::Dominance;
use itertools::Itertools;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("dominant(g, player?, weakly: false)", dominant)
            .with_letters(letters::dominant)
            .about(
                "The dominant move, which does better than each other one whatever the others \
                 play, as a list of one or none. With `weakly`, never worse and sometimes better \
                 is enough.",
            )
            .example("assert dominant([[4, 3], [1, 2]], \"row\") == [1]"),
        Builtin::new("dominated(g, player?, weakly: false)", dominated)
            .with_letters(letters::dominated)
            .about("The moves that another move, or a mix of others, dominates.")
            .example("assert dominated([[3, 0], [1, 1], [0, 3]], \"row\") == [2]"),
        Builtin::new("reduce(g, weakly: false)", reduce)
            .with_letters(letters::reduce)
            .explained_with_letters(letters::explain::reduce)
            .explained(explain::reduce)
            .about(
                "The game that is left after the iterated elimination of dominated moves. Each \
                 round removes all of them at once.",
            )
            .example("assert moves(reduce([[4, 3], [1, 2]]), \"column\") == [2]"),
        Builtin::new("restrict(g, moves)", restrict)
            .with_letters(letters::restrict)
            .about("The game in which each player named in `{player: moves}` has only those moves.")
            .example("assert value(restrict([[4, 1], [1, 2]], {column: [1]})) == 4"),
    ]
}

pub fn dominance(call: &Call) -> Result<Dominance> {
    Ok(if call.get("weakly", Value::truth)? { Dominance::Weak } else { Dominance::Strict })
}

fn dominant(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let player = player(call, "player", &game.players)?;
    let found = dominance::dominant(game.model.view(player), dominance(call)?, call.budget())?;
    Ok(game.moves[player].picked(&found))
}

fn dominated(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let player = player(call, "player", &game.players)?;
    let view = game.model.view(player);
    let kept = dominance::undominated(view, dominance(call)?, call.budget())?;
    let dropped = (0..view.rows()).filter(|choice| kept.binary_search(choice).is_err());
    Ok(game.moves[player].picked(&dropped.collect_vec()))
}

fn with_moves(game: &Strategic, kept: &[Vec<usize>]) -> Result<Value> {
    let labels = |(moves, kept): (&Labels, &Vec<usize>)| {
        Labels::from_iter(kept.iter().map(|&choice| moves[choice].clone()))
            .with_decimals(moves.has_decimals())
    };
    Ok(Value::from(Strategic {
        name: game.name.clone(),
        players: game.players.clone(),
        moves: game.moves.iter().zip(kept).map(labels).collect(),
        model: game.model.restricted(kept)?,
        provenance: match &game.provenance {
            Provenance::Chart(evidence) if kept[0] == kept[1] => {
                Provenance::Chart(evidence.restricted(&kept[0]).into())
            }
            Provenance::Chart(_) => Provenance::Payoffs,
            other => other.clone(),
        },
    }))
}

fn reduce(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    with_moves(&game, &dominance::reduce(&game.model, dominance(call)?, call.budget())?)
}

fn restrict(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let kept_by = |(player, given): (usize, Option<&Value>)| {
        let Some(given) = given else { return Ok((0..game.moves[player].len()).collect()) };
        let find = |label: &Value| game.find_move(player, label);
        // A list is first read as a list of moves, and only then as one move that is a list.
        let mut kept = match given
            .as_items()
            .map(|labels| labels.iter().map(find).collect::<Result<Vec<_>>>())
        {
            Some(listed) => {
                listed.or_else(|error| find(given).map(|one| vec![one]).map_err(|_| error))?
            }
            None => vec![find(given)?],
        };
        kept.sort_unstable();
        kept.dedup();
        if kept.is_empty() {
            Err(error!(BadValue, "`{}` would be left without a move", game.players.name(player)))
        } else {
            Ok(kept)
        }
    };
    let kept: Vec<Vec<usize>> = call.get("moves", |value, role| {
        per_player(value, role, &game.players)?.into_iter().enumerate().map(kept_by).collect()
    })?;
    with_moves(&game, &kept)
}
