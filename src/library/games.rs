//! Functions that apply to every kind of game.

use std::fmt::Display;
use std::rc::Rc;

use super::strategic;
use crate::diagnostic::Result;
use crate::eval::games::{Game, Grid};
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("solve(g)", solve)
            .about("A report that suits the kind and size of the game, and says what it left out. As data it is a map of the main answers.")
            .example("solve([[4, 1], [1, 2]])"),
        Builtin::new("describe(g)", describe)
            .about("What the game is: its `name`, `kind`, `players` and `size`, and whether it is `zero_sum`, `constant_sum`, `symmetric` or of `perfect_information`.")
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

fn solve(call: &mut Call) -> Result<Value> {
    match &*call.get(0, any_game)? {
        Game::Strategic(game) => strategic::report(game, call.budget()),
    }
}

fn describe(call: &mut Call) -> Result<Value> {
    let game = call.get(0, any_game)?;
    let (kind, facts) = match &*game {
        Game::Strategic(game) => ("strategic", strategic::facts(game)),
    };
    let common = [
        ("name", game.name().into()),
        ("kind", kind.into()),
        ("players", Value::list(game.players().iter())),
    ];
    Ok(Value::map(common.into_iter().chain(facts)))
}
