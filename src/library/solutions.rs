//! The analyses that strategic and sequential games share, each sent to the code for its kind.

use super::{combinatorial, explain, sequential, strategic};
use crate::diagnostic::{Result, error};
use crate::eval::games::Game;
use crate::eval::{Builtin, Call, Value};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("value(g, within:)", value)
            .explained(explain::value)
            .about("What the first player can guarantee in a two-player game of constant sum. `within` lets a sequential game be solved approximately, to that `regret`. For a position, its canonical form: a number where it is one, and otherwise a value such as `*2`, `↑` or `{1 | -1}`.")
            .example("assert value([[4, 1], [1, 2]]) == 7/4\nassert text(value(nim(2))) == \"*2\""),
        Builtin::new("optimal(g, within:)", optimal)
            .explained(explain::value)
            .about("A profile in which each player guarantees the value. In a symmetric strategic game both get the same mix. In a sequential game it is optimal in every subgame, or with `within` has at most that `regret`.")
            .example("assert optimal([[4, 1], [1, 2]]).row == {1: 1/4, 2: 3/4}"),
        Builtin::new("nash(g, limit:)", nash)
            .explained(explain::nash)
            .about("Every equilibrium, each `{mix, payoffs}`; or up to `limit` of them, which is quick in games too large to go through. With two players they are the extreme ones. With more, irrational ones are approximate, and a continuum needs `limit`. A sequential game's are those of its reduced strategic form, but `limit: 1` works on the tree.")
            .example("game meeting { payoffs = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]] }\nassert [e.payoffs.row for e in nash(meeting)] == [2, 2/3, 1]"),
        Builtin::new("payoffs(g, profile)", |call| if is_sequential(call) { sequential::payoffs(call) } else { strategic::payoffs(call) })
            .about("`{player: expected payoff}` when each plays their part of the profile.")
            .example("assert payoffs([[4, 1], [1, 2]], {row: 1, column: {1: 1/2, 2: 1/2}}).row == 5/2"),
        Builtin::new("regret(g, profile)", |call| if is_sequential(call) { sequential::regret(call) } else { strategic::regret(call) })
            .explained(explain::regret)
            .about("The most that any one player gains by deviating from the profile; 0 at an equilibrium.")
            .example("assert regret([[4, 1], [1, 2]], {row: 1, column: 1}) == 3"),
    ]
}

pub fn is_sequential(call: &Call) -> bool {
    matches!(call.value(0), Value::Game(game) if matches!(**game, Game::Sequential(_)))
}

/// `None` asks for the exact answer, as 0 does.
pub fn within(call: &Call) -> Result<Option<f64>> {
    let within = call.optional(1, |value, role| match value.as_f64() {
        Some(within) if within >= 0.0 => Ok(within.min(f64::MAX).next_down().max(0.0)),
        Some(_) => Err(error!(BadValue, "{role} cannot be negative, but it is {}", value.brief())),
        None => Err(value.mismatch(role, "a number")),
    });
    Ok(within?.filter(|within| *within > 0.0))
}

fn value(call: &mut Call) -> Result<Value> {
    let within = within(call)?;
    match call.value(0).clone() {
        Value::Position(sum) => combinatorial::value(call, &sum.position),
        _ if is_sequential(call) => sequential::value(call, within),
        _ => strategic::value(call),
    }
}

fn optimal(call: &mut Call) -> Result<Value> {
    let within = within(call)?;
    if is_sequential(call) { sequential::optimal(call, within) } else { strategic::optimal(call) }
}

fn nash(call: &mut Call) -> Result<Value> {
    let limit = strategic::limit(call, 1)?;
    if is_sequential(call) { sequential::nash(call, limit) } else { strategic::nash(call, limit) }
}
