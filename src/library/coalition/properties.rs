//! Properties of a coalition game, as truth values.

use super::{explain, game, solved};
use crate::diagnostic::Result;
use crate::eval::{Builtin, Call, Value};
use crate::math::Budget;
use crate::model::coalition::{Coalition, CoalitionGame};
use crate::solve::Solved;
use crate::solve::coalition::properties::{not_additive, not_convex, not_monotone, not_superadditive};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("additive(g)", |call| holds(call, not_additive))
            .explained(explain::additive)
            .about("Whether every coalition is worth just the sum of its members alone.")
            .example("assert not additive(voting([1, 1], quota: 2))"),
        Builtin::new("superadditive(g)", |call| holds(call, not_superadditive))
            .explained(explain::superadditive)
            .about("Whether two separate coalitions never lose by merging.")
            .example("assert superadditive(voting([1, 1, 1], quota: 2))"),
        Builtin::new("convex(g)", |call| holds(call, not_convex))
            .explained(explain::convex)
            .about("Whether a player never adds less to a larger coalition, or in a game of costs never saves less.")
            .example("assert convex(bankruptcy([100, 200, 300], 200))"),
        Builtin::new("monotone(g)", monotone)
            .explained(explain::monotone)
            .about("Whether a coalition's worth, or its cost, never falls when it gains a member.")
            .example("assert monotone(voting([3, 2, 1], quota: 4))"),
    ]
}

fn holds(
    call: &mut Call,
    counterexample: impl FnOnce(&CoalitionGame, &Budget) -> Solved<Option<[Coalition; 2]>>,
) -> Result<Value> {
    let game = game(call)?;
    Ok(solved(call, &game, counterexample)?.is_none().into())
}

fn monotone(call: &mut Call) -> Result<Value> {
    let is_cost = game(call)?.is_cost;
    holds(call, |model, budget| not_monotone(model, is_cost, budget))
}
