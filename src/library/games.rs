//! Functions that apply to every kind of game.

use std::fmt::Display;
use std::rc::Rc;

use super::{coalition, strategic};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::eval::games::{Game, Grid};
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("solve(g)", solve)
            .about("A report that suits the kind and size of the game, and says what it left out. As data it is a map of the main answers.")
            .example("solve([[4, 1], [1, 2]])"),
        Builtin::new("describe(g)", describe)
            .about("What the game is: its `name`, `kind`, `players` and `size`, and as they apply to its kind, the truth values `zero_sum`, `constant_sum`, `symmetric`, `perfect_information` and `costs`.")
            .example("assert describe([[0, 1], [-1, 0]]).symmetric"),
        Builtin::new("players(g)", |call| Ok(Value::list(call.get(0, any_game)?.players().iter())))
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
        _ => Err(value.mismatch(role, "a game")),
    }
}

/// The first argument is a game of another kind than `needed`.
pub(super) fn not_applicable(call: &Call, game: &Game, needed: &str) -> Diagnostic {
    let hint = match game {
        Game::Strategic(_) if needed.contains("coalition") => {
            "`coalitional(g)` makes a coalition game of it; `nash` and `solve` apply to it as it is"
        }
        Game::Strategic(_) => "`nash`, `optimal` and `solve` apply to it",
        Game::Coalition(_) => "`worth`, `shapley`, `nucleolus`, `core` and `solve` apply to it",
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

fn solve(call: &mut Call) -> Result<Value> {
    match &*call.get(0, any_game)? {
        Game::Strategic(game) => strategic::report(game, call.budget()),
        Game::Coalition(game) => coalition::report(game, call),
    }
}

fn describe(call: &mut Call) -> Result<Value> {
    let game = call.get(0, any_game)?;
    let facts = match &*game {
        Game::Strategic(game) => strategic::facts(game),
        Game::Coalition(game) => coalition::facts(game),
    };
    let common = [
        ("name", game.name().into()),
        ("kind", game.kind().into()),
        ("players", Value::list(game.players().iter())),
    ];
    Ok(Value::map(common.into_iter().chain(facts)))
}
