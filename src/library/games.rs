//! Functions that apply to every kind of game.

use std::fmt::Display;
use std::rc::Rc;

use super::{balance, coalition, combinatorial, sequential, strategic};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::{Game, Grid};
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("solve(g, misere: false)", solve)
            .about("A report that suits the kind and size of the game, and says what it left out. As data it is a map of the main answers. `misere` is for positions.")
            .example("solve([[4, 1], [1, 2]])"),
        Builtin::new("describe(g)", describe)
            .about("What the game is: its `name`, `kind`, `players` and `size`, and as they apply to its kind, the truth values `zero_sum`, `constant_sum`, `symmetric`, `perfect_information`, `perfect_recall` and `costs`.")
            .example("assert describe([[0, 1], [-1, 0]]).symmetric"),
        Builtin::new("players(g)", players)
            .about("The list of players.")
            .example("assert players([[4, 1], [1, 2]]) == [\"row\", \"column\"]"),
    ]
}

/// A game, or a table that stands for its zero-sum game.
pub(super) fn any_game(value: &Value, role: impl Display) -> Result<Rc<Game>> {
    match value {
        Value::Game(game) => Ok(game.clone()),
        Value::List(_) | Value::Map(_) => {
            Ok(Rc::new(Game::Strategic(Rc::new(Grid::new(value)?.zero_sum_game()?))))
        }
        Value::Text(_) => Err(value
            .mismatch(role, "a game")
            .help("a game's name takes no quotes; a file is read with `load`")),
        Value::Position(_) => Err(error!(NotApplicable, "{role} cannot be {}", value.described())
            .help("`winner`, `winning_moves`, `grundy`, `value` and `solve` apply to a position")),
        _ => Err(value.mismatch(role, "a game")),
    }
}

/// The first argument is a game of another kind than `needed`.
pub(super) fn not_applicable(call: &Call, game: &Game, needed: &str) -> Diagnostic {
    let hint = match game {
        Game::Strategic(_) if needed.contains("coalition") => {
            "`coalitional(g)` makes a coalition game of it; `nash` and `solve` apply to it as it is"
        }
        Game::Sequential(_) if needed.contains("strategic") => {
            "`strategic(g)` gives its strategic form; `nash`, `subgame_perfect` and `solve` apply to it as it is"
        }
        _ => what_applies(game),
    };
    let error = error!(
        NotApplicable,
        "`{}` needs {needed}, but `{}` is a {} game",
        call.name(),
        game.name(),
        game.kind()
    );
    call.blame(0, error.help(hint))
}

pub(super) fn what_applies(game: &Game) -> &'static str {
    match game {
        Game::Strategic(_) => "`nash`, `optimal` and `solve` apply to it",
        Game::Coalition(_) => "`worth`, `shapley`, `nucleolus`, `core` and `solve` apply to it",
        Game::Sequential(_) => "`subgame_perfect`, `nash`, `optimal` and `solve` apply to it",
    }
}

fn players(call: &mut Call) -> Result<Value> {
    match call.value(0) {
        Value::Position(_) => Ok(combinatorial::sides()),
        _ => Ok(Value::list(call.get(0, any_game)?.players().iter())),
    }
}

fn solve(call: &mut Call) -> Result<Value> {
    let misere = call.get(1, Value::truth)?;
    if let Value::Position(sum) = call.value(0).clone() {
        return combinatorial::report(&sum.position, misere, call);
    }
    if misere {
        return Err(call.blame(1, error!(NotApplicable, "`misere` applies only to a position")));
    }
    match &*call.get(0, any_game)? {
        Game::Strategic(game) if game.is_chart && game.is_symmetric() => balance::report(game, call.budget()),
        Game::Strategic(game) => strategic::report(game, call.budget()),
        Game::Coalition(game) => coalition::report(game, call),
        Game::Sequential(_) => sequential::report(call),
    }
}

fn describe(call: &mut Call) -> Result<Value> {
    if let Value::Position(sum) = call.value(0) {
        return Ok(Value::map(combinatorial::facts(&sum.position)));
    }
    let game = call.get(0, any_game)?;
    let facts = match &*game {
        Game::Strategic(game) => strategic::facts(game),
        Game::Coalition(game) => coalition::facts(game),
        Game::Sequential(_) => sequential::facts(call)?,
    };
    let common = [
        ("name", game.name().into()),
        ("kind", game.kind().into()),
        ("players", Value::list(game.players().iter())),
    ];
    Ok(Value::map(common.into_iter().chain(facts)))
}
