//! Decisions against nature.

use super::explain;
use super::zero_sum::best_value;
use crate::diagnostic::wording::listed;
use crate::diagnostic::{Result, error};
use crate::document::{Cell, Document};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::distribution;
use crate::math::Rational;
use crate::render::numbers::{cell, computed};
use crate::solve::strategic::nature;

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("decide(table, optimism: 1/2, prior:)", decide)
            .explained(explain::decide)
            .about("The best rows against nature, whose states are the columns, by each classic criterion: `{wald, maximax, savage, hurwicz, laplace}`, and `bayes` given a `prior` mix of the states. Each is `{value, moves}`; Savage's value is the regret.")
            .example("assert decide([[20, 30], [75, 10]]).wald == {value: 20, moves: [1]}"),
    ]
}

fn decide(call: &mut Call) -> Result<Value> {
    let game = super::arguments::two_player_game(call, "maximin")?;
    let optimism = call.get(1, |value, role| match value.exact(role)? {
        share if share.is_negative() || *share > Rational::ONE => {
            Err(error!(BadValue, "{role} must be from 0 to 1, but it is {}", value.brief()))
        }
        share => Ok(share),
    })?;
    let states = &game.moves[1];
    let prior = call.optional(2, |value, _| {
        distribution(value, states, "the prior", |state| states.find(state, "column of the table"))
    })?;
    let advice = nature::decide(game.model.view(0), optimism, prior.as_deref());
    let mut criteria = vec![
        ("wald", "best worst case", advice.wald),
        ("maximax", "best best case", advice.maximax),
        ("savage", "least worst regret", advice.savage),
        ("hurwicz", "best blend of best and worst", advice.hurwicz),
        ("laplace", "best average", advice.laplace),
    ];
    criteria.extend(advice.bayes.map(|best| ("bayes", "best under the prior", best)));
    let value = Value::map(criteria.iter().map(|(name, _, best)| (*name, best_value(&game.moves[0], best))));
    Ok(value.shown_as(move |_| {
        let rows = criteria.iter().map(|(name, aim, best)| {
            let moves = listed(best.moves.iter().map(|&choice| game.moves[0].name(choice)), "or");
            vec![Cell::text(*name), Cell::text(*aim), Cell::text(moves), cell(&best.value)]
        });
        computed(
            Document::default().table(["criterion", "seeks the", "choose", "value"], rows),
            "",
            criteria.iter().map(|(_, _, best)| &best.value),
        )
    }))
}
