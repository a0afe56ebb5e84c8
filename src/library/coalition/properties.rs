//! Properties of a coalition game, as truth values.

use super::{explain, game, solved};
use crate::diagnostic::Result;
use crate::eval::{Builtin, Call, Value};
use crate::solve::coalition::properties::Property;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("additive(g)", |call| holds(call, Property::Additive))
            .explained(|call, question| explain::property(call, question, Property::Additive))
            .about("Whether every coalition is worth just the sum of its members alone.")
            .example("assert not additive(voting([1, 1], quota: 2))"),
        Builtin::new("superadditive(g)", |call| holds(call, Property::Superadditive))
            .with_letters(|call| super::letters::has(call, Property::Superadditive))
            .explained_with_letters(|call, question| {
                explain::letters::property(call, question, Property::Superadditive)
            })
            .explained(|call, question| explain::property(call, question, Property::Superadditive))
            .about("Whether two disjoint coalitions never lose by merging.")
            .example("assert superadditive(voting([1, 1, 1], quota: 2))"),
        Builtin::new("convex(g)", |call| holds(call, Property::Convex))
            .with_letters(|call| super::letters::has(call, Property::Convex))
            .explained_with_letters(|call, question| {
                explain::letters::property(call, question, Property::Convex)
            })
            .explained(|call, question| explain::property(call, question, Property::Convex))
            .about(
                "Whether a player's marginal contribution never falls as the coalition grows. In \
                 a game of costs, this is asked of the savings.",
            )
            .example("assert convex(bankruptcy([100, 200, 300], 200))"),
        Builtin::new("monotone(g)", |call| holds(call, monotone(call)?))
            .explained(|call, question| explain::property(call, question, monotone(call)?))
            .about("Whether a coalition's worth, or its cost, never falls when it gains a member.")
            .example("assert monotone(voting([3, 2, 1], quota: 4))"),
    ]
}

fn holds(call: &mut Call, property: Property) -> Result<Value> {
    let game = game(call)?;
    Ok(solved(call, &game, |model, budget| property.counterexample(model, budget))?
        .is_none()
        .into())
}

fn monotone(call: &Call) -> Result<Property> {
    Ok(Property::Monotone { is_cost: game(call)?.is_cost })
}
