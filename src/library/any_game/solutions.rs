//! Values and equilibria, which strategic and sequential games both have.

use crate::diagnostic::Result;
use crate::document::Document;
use crate::eval::games::GameKind;
use crate::eval::{Builtin, Call, Question, Value};
use crate::library::shared::arguments::{any_game, kind_of, limit, not_applicable, within};
use crate::library::{combinatorial, sequential, strategic};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("value(g, within:)", value)
            .with_letters(|call| {
                by_kind(call, strategic::letters::value, sequential::letters::value)
            })
            .explained_with_letters(explain_value_with_letters)
            .explained(explain_value)
            .about(
                "The minimax value: what the first player can guarantee in a two-player game of \
                 constant sum. `within` lets a sequential game be solved approximately, to that \
                 `regret`. For a position, its canonical form: a number where it is one, and \
                 otherwise a value such as `*2`, `↑` or `{1 | -1}`.",
            )
            .example("assert value([[4, 1], [1, 2]]) == 7/4\nassert text(value(nim(2))) == \"*2\""),
        Builtin::new("optimal(g, within:)", optimal)
            .with_letters(|call| by_kind(call, strategic::letters::optimal, needs_numbers))
            .explained_with_letters(explain_value_with_letters)
            .explained(explain_value)
            .about(
                "Minimax strategies: a profile in which each player guarantees the value. In a \
                 symmetric strategic game both get the same mix. In a sequential game it is \
                 optimal in every subgame, or with `within` has at most that `regret`.",
            )
            .example("assert optimal([[4, 1], [1, 2]]).row == {1: 1/4, 2: 3/4}"),
        Builtin::new("nash(g, limit:)", nash)
            .with_letters(|call| by_kind(call, strategic::letters::nash, needs_numbers))
            .explained_with_letters(strategic::letters::explain::nash)
            .explained(explain_nash)
            .about(
                "Every equilibrium, each `{mix, payoffs}`; or up to `limit` of them, which is \
                 quick in games too large to go through. With two players they are the extreme \
                 ones. With more, irrational ones are approximate, and a continuum needs `limit`. \
                 A sequential game's are those of its reduced strategic form, but `limit: 1` \
                 works on the tree.",
            )
            .example(
                "game meeting { payoffs = [[(2, 1), (0, 0)], [(0, 0), (1, 2)]] }\nassert \
                 [e.payoffs.row for e in nash(meeting)] == [2, 2/3, 1]",
            ),
        Builtin::new("payoffs(g, profile)", payoffs)
            .with_letters(|call| {
                by_kind(call, strategic::letters::payoffs, sequential::letters::payoffs)
            })
            .about("`{player: expected payoff}` when each plays their part of the profile.")
            .example(
                "assert payoffs([[4, 1], [1, 2]], {row: 1, column: {1: 1/2, 2: 1/2}}).row == 5/2",
            ),
        Builtin::new("regret(g, profile)", regret)
            .with_letters(|call| {
                by_kind(call, strategic::letters::regret, sequential::letters::regret)
            })
            .explained_with_letters(|call, question| {
                by_kind(
                    call,
                    |call| strategic::letters::explain::regret(call, question),
                    |call| sequential::letters::explain::regret(call, question),
                )
            })
            .explained(explain_regret)
            .about(
                "The most that any one player gains by deviating from the profile; 0 at an \
                 equilibrium.",
            )
            .example("assert regret([[4, 1], [1, 2]], {row: 1, column: 1}) == 3"),
    ]
}

/// Sends a call to the code for the kind of its game.
pub fn by_kind<T>(
    call: &mut Call,
    strategic: impl FnOnce(&mut Call) -> Result<T>,
    sequential: impl FnOnce(&mut Call) -> Result<T>,
) -> Result<T> {
    match call.get("g", kind_of)? {
        GameKind::Strategic => strategic(call),
        GameKind::Sequential => sequential(call),
        GameKind::Coalition | GameKind::Combinatorial => {
            Err(not_applicable(call, &*call.get("g", any_game)?, GameKind::Strategic))
        }
    }
}

fn value(call: &mut Call) -> Result<Value> {
    let within = within(call)?;
    match call.value("g").clone() {
        Value::Position(sum) => combinatorial::value(call, &sum.position),
        own @ (Value::Form(_) | Value::Number(_)) => {
            call.get("g", |_, _| own.as_form()).map(|_| own)
        }
        _ => by_kind(call, strategic::value, |call| sequential::value(call, within)),
    }
}

fn optimal(call: &mut Call) -> Result<Value> {
    let within = within(call)?;
    by_kind(call, strategic::optimal, |call| sequential::optimal(call, within))
}

fn nash(call: &mut Call) -> Result<Value> {
    let limit = limit(call)?;
    by_kind(call, |call| strategic::nash(call, limit), |call| sequential::nash(call, limit))
}

fn payoffs(call: &mut Call) -> Result<Value> {
    by_kind(call, strategic::payoffs, sequential::payoffs)
}

fn regret(call: &mut Call) -> Result<Value> {
    by_kind(call, strategic::regret, sequential::regret)
}

fn explain_value(call: &mut Call, question: &Question) -> Result<Document> {
    match call.value("g") {
        Value::Position(_) | Value::Form(_) => combinatorial::explain::value(call, question),
        _ => by_kind(
            call,
            |call| strategic::explain::value(call, question),
            |call| sequential::explain::value(call, question),
        ),
    }
}

fn explain_nash(call: &mut Call, question: &Question) -> Result<Document> {
    by_kind(
        call,
        |call| strategic::explain::nash(call, question),
        |call| sequential::explain::nash(call, question),
    )
}

fn explain_regret(call: &mut Call, _: &Question) -> Result<Document> {
    by_kind(call, strategic::explain::regret, sequential::explain::regret)
}

fn needs_numbers(call: &mut Call) -> Result<Value> {
    let message = format!("`{}` of a sequential game needs numbers and listed moves", call.name());
    Err(crate::eval::value::needs_numbers(message)
        .help("`subgame_perfect`, `value`, `regret` and `strategic` take letters"))
}

fn explain_value_with_letters(call: &mut Call, question: &Question) -> Result<Document> {
    by_kind(
        call,
        |call| strategic::letters::explain::value(call, question),
        |call| sequential::letters::explain::value(call, question),
    )
}
