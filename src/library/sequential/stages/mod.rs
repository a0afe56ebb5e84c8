//! Questions that go by stages rather than histories, and so apply to games that loop.

mod distribution;
mod equations;
mod figure;
pub mod policies;
mod report;
mod responses;
mod table;
mod values;

pub use distribution::{distribution_value, key_of};
pub use equations::equations;
pub use figure::policy_map;
pub use report::report;
pub use responses::{payoffs, regret};
pub use table::policy_table;
pub use values::{Best, applies, lack_of_value, optimal, value};

use std::rc::Rc;

use crate::eval::{Builtin, Value};

const SAFE: &str = "game safe {\n  players thief\n  play { go dial(3) }\n  stage dial(tools) {\n    \
                    if tools == 0 { end }\n    thief chooses act: force, listen\n    chance luck \
                    in 1..4\n    if luck == 1 or act == force and luck == 2 { pay 1; end }\n    \
                    go dial(if act == force or luck == 4 then tools - 1 else tools)\n  }\n}\n";

/// The examples share one game.
fn with_safe(example: &str) -> &'static str {
    format!("{SAFE}{example}").leak()
}

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("policy(f)", |call| {
            let rule = call.get("f", |value, role| match value {
                Value::Policy(rule) => Ok((**rule).clone()),
                _ if value.is_function() => Ok(value.clone()),
                _ => Err(value.mismatch(role, "a function").help("a bare move or mix needs no `policy`")),
            })?;
            Value::Policy(Rc::new(rule)).within_limits()
        })
        .about(
            "A behaviour that looks at the state rather than the history. `f` gets a map of the \
             stage's arguments, with `stage` (its name, or `none` outside any) and `seen` (what the \
             player has seen since it began), and gives a move or a mix.",
        )
        .example(with_safe(
            "let careful = policy(s => if s.tools > 1 then \"force\" else \"listen\")\nassert \
             payoffs(safe, {thief: careful}).thief == 7/8",
        )),
        Builtin::new("best_response(g, player, profile?)", responses::best_response)
            .about(
                "`{payoff, behaviour}`: the most that the player can get in a sequential game \
                 against the others' behaviours, and a way to get it.",
            )
            .example(with_safe("assert best_response(safe, \"thief\").payoff == 7/8")),
        Builtin::new("move_values(g, within:)", values::move_values)
            .about(
                "`{move: value}` for the choice that play starts with: the first player's value \
                 of the game if that move is made, whoever chooses. With `at`, it says what each \
                 move is worth in any stage.",
            )
            .example(with_safe(
                "assert move_values(at(safe, \"dial\", 1)) == {force: 1/2, listen: 1/2}",
            )),
        Builtin::new("distribution(g, profile?, of:)", distribution::distribution)
            .with_letters(super::letters::distribution)
            .about(
                "`{key: probability}` for the ways in which play can end. The key is `of(state)` \
                 for the last stage entered, or without `of` the list of payoffs. Play that never \
                 ends has the key `none`. Where nobody chooses, the profile may be left out.",
            )
            .example(with_safe(
                "assert distribution(safe, {thief: \"force\"}, of: s => s.tools)[0] == 1/8",
            )),
    ]
}
