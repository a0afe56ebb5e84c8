//! Tests of a given answer, in a strategic or a sequential game.

use super::solutions::by_kind;
use crate::eval::Builtin;
use crate::library::{sequential, strategic};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("is_equilibrium(g, profile, kind:)", |call| {
            by_kind(call, strategic::marking::is_equilibrium, sequential::marking::is_equilibrium)
        })
        .explained(|call, _| by_kind(call, strategic::marking::steps, sequential::marking::steps))
        .about(
            "Whether the profile is an equilibrium. `kind` is `\"nash\"`, which is the default, \
             `\"subgame_perfect\"`, `\"perfect_bayesian\"` or `\"trembling_hand\"`. `explain` says \
             who gains, where and how much.",
        )
        .example(
            "game threat {\n  players a, b\n  play {\n    a chooses x: out, enter\n    if x == out \
             { pay 1, 3; end }\n    b chooses y: fight, share\n    if y == share { pay 2, 2 }\n  \
             }\n}\nlet answer = {a: \"out\", b: \"fight\"}\nassert is_equilibrium(threat, \
             answer)\nassert not is_equilibrium(threat, answer, kind: \"subgame_perfect\")",
        ),
        Builtin::new("same(g, one, other)", |call| {
            by_kind(call, strategic::marking::same, sequential::marking::same)
        })
        .about(
            "Whether two profiles play alike at every information set, however each is written: \
             as bare moves, mixes, functions or computed behaviours.",
        )
        .example("assert same([[4, 1], [1, 2]], {row: 1, column: 2}, {column: {2: 1}, row: 1})"),
    ]
}
