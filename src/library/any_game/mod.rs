//! What applies to several kinds of game. Each function here is one exhaustive match on the kind,
//! so a new kind does not compile until it is handled.

mod cases;
pub mod explain;
mod layout;
pub mod marking;
pub mod play;
pub mod plot;
#[cfg(feature = "cli")]
pub mod questions;
pub mod solutions;

pub use layout::{layout, prepare_game, unmarked};

use super::shared::arguments::{any_game, kind_of};
use super::{balance, coalition, combinatorial, sequential, strategic};
use crate::diagnostic::{Result, error};
use crate::eval::games::GameKind;
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("solve(g, misere: false)", solve)
            .with_letters(solve_with_letters)
            .about(
                "A report that suits the kind and size of the game, and says what it left out. As \
                 data it is a map of the main answers. `misere` is for positions.",
            )
            .example("solve([[4, 1], [1, 2]])"),
        Builtin::new("describe(g)", describe)
            .with_letters(describe_with_letters)
            .about(
                "What the game is: its `name`, `kind`, `players` and `size`, and as they apply to \
                 its kind, the truth values `zero_sum`, `constant_sum`, `symmetric`, \
                 `perfect_information`, `perfect_recall` and `costs`.",
            )
            .example("assert describe([[0, 1], [-1, 0]]).symmetric"),
        Builtin::new("players(g)", players)
            .with_letters(|call| Ok(Value::list(strategic::letters::game(call)?.players.iter())))
            .about("The list of players.")
            .example("assert players([[4, 1], [1, 2]]) == [\"row\", \"column\"]"),
    ]
}

fn players(call: &mut Call) -> Result<Value> {
    match call.get("g", kind_of)? {
        GameKind::Combinatorial => Ok(Value::list(combinatorial::sides(
            &call.get("g", combinatorial::position)?,
            call.machine,
        )?)),
        GameKind::Strategic | GameKind::Coalition | GameKind::Sequential => {
            Ok(Value::list(call.get("g", any_game)?.players().iter()))
        }
    }
}

fn solve(call: &mut Call) -> Result<Value> {
    let misere = call.get("misere", Value::truth)?;
    let is_number = call.value("g").as_exact().is_some();
    match if is_number { GameKind::Combinatorial } else { call.get("g", kind_of)? } {
        GameKind::Combinatorial => {
            combinatorial::report(&call.get("g", combinatorial::position_or_number)?, misere, call)
        }
        _ if misere => {
            Err(call.blame("misere", error!(NotApplicable, "`misere` applies only to a position")))
        }
        GameKind::Strategic => {
            let game = strategic::game(call)?;
            match game.evidence() {
                Some(evidence) => balance::report(&game, evidence, call.budget()),
                None => strategic::report(&game, call.budget()),
            }
        }
        GameKind::Coalition => coalition::report(&*coalition::game(call)?, call),
        GameKind::Sequential => sequential::report(call),
    }
}

fn describe(call: &mut Call) -> Result<Value> {
    let facts = match call.get("g", kind_of)? {
        GameKind::Combinatorial => {
            let position = call.get("g", combinatorial::position)?;
            return Ok(Value::map(combinatorial::facts(&position, call.machine)?));
        }
        GameKind::Strategic => strategic::facts(&*strategic::game(call)?),
        GameKind::Coalition => coalition::facts(&*coalition::game(call)?),
        GameKind::Sequential => sequential::facts(call)?,
    };
    described(call, facts)
}

fn described(call: &Call, facts: Vec<(&'static str, Value)>) -> Result<Value> {
    let game = call.get("g", any_game)?;
    let common = [
        ("name", game.name().into()),
        ("kind", game.kind().to_string().into()),
        ("players", Value::list(game.players().iter())),
    ];
    Ok(Value::map(common.into_iter().chain(facts)))
}

fn solve_with_letters(call: &mut Call) -> Result<Value> {
    match call.get("g", kind_of)? {
        GameKind::Strategic => strategic::letters::report(call),
        GameKind::Coalition => coalition::letters::report(call),
        GameKind::Sequential => sequential::letters::report(call),
        GameKind::Combinatorial => solve(call),
    }
}

fn describe_with_letters(call: &mut Call) -> Result<Value> {
    match call.get("g", kind_of)? {
        GameKind::Strategic => strategic::letters::facts(call),
        GameKind::Sequential if let Some(facts) = sequential::letters::facts(call)? => {
            described(call, facts)
        }
        GameKind::Coalition | GameKind::Sequential | GameKind::Combinatorial => describe(call),
    }
}
