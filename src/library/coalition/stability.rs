//! The core, and which coalitions should form.

use super::{allocation, coalitions_value, explain, game, layout, solved};
use crate::diagnostic::{Code, Result, error};
use crate::document::Document;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::limit;
use crate::library::shared::claims::{computed, exact};
use crate::library::shared::wording::all_of;
use crate::math::Rational;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::coalition::{core, partition, winning};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("core(g, limit:)", vertices)
            .with_letters(super::letters::core)
            .explained_with_letters(explain::letters::core)
            .explained(explain::core)
            .about(
                "The vertices of the core, which is the set of allocations that no coalition \
                 gains by leaving. An empty core gives `[]`. `limit` asks for only that many \
                 vertices.",
            )
            .example("assert core(voting({a: 2, b: 1, c: 1}, quota: 3)) == [{a: 1, b: 0, c: 0}]"),
        Builtin::new("in_core(g, allocation)", in_core)
            .with_letters(super::letters::in_core)
            .explained_with_letters(explain::letters::in_core)
            .explained(explain::in_core)
            .about(
                "Whether `{player: number}` shares out exactly the worth of the grand coalition, \
                 and no coalition gains by leaving it.",
            )
            .example(
                "assert not in_core(voting({a: 1, b: 1, c: 1}, quota: 2), {a: 1/3, b: 1/3, c: \
                 1/3})",
            ),
        Builtin::new("minimal_winning(g)", minimal_winning)
            .about(
                "The coalitions that are worth 1 and have no member to spare, in a game whose \
                 worths are all 0 or 1.",
            )
            .example("assert minimal_winning(voting([2, 1, 1], quota: 3)) == [{1, 2}, {1, 3}]"),
        Builtin::new("best_partition(g)", best_partition)
            .about(
                "`{coalitions, worth}`: the way to divide the players that earns the most, or \
                 costs the least, in all. Ties go to fewer coalitions.",
            )
            .example(
                "game crowd {\n  players = 1..4\n  coalition(s) = if len(s) == 2 then 5 else \
                 1\n}\nassert best_partition(crowd).worth == 10",
            ),
    ]
}

fn vertices(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let limit = limit(call)?;
    // A failure to list the coalitions is one that no limit would help.
    game.model(call.machine)?;
    let found = solved(call, &game, |model, budget| core::vertices(model, limit, budget));
    let found = found.map_err(|error| match error.code {
        Code::TooLarge | Code::Stopped => error.help(
            "ask for a few vertices with `limit: 10`; `solve` gives each player's range in the \
             core",
        ),
        _ => error,
    })?;
    let list = Value::list(
        layout::signed_vertices(&game, &found).map(|vertex| game.players.paired(vertex)),
    );
    Ok(list.shown_as(move |_| layout::vertices(&game, &found)))
}

fn in_core(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let shares = call.get("allocation", |value, role| allocation(&game, value, role))?;
    let is_efficient = shares.iter().sum::<Rational>() == game.total_worth(call.machine)?;
    Ok((is_efficient
        && solved(call, &game, |model, budget| core::blocking(model, &shares, budget))?.is_none())
    .into())
}

fn minimal_winning(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let fault = if game.is_cost {
        Some(format!("`{}` shares a cost", game.name))
    } else {
        let model = game.model(call.machine)?;
        winning::not_simple(model, call.budget())?
            .map(|coalition| super::witnesses::earns(&game, model, &coalition))
    };
    if let Some(fault) = fault {
        let error = error!(
            NotApplicable,
            "`minimal_winning` needs a simple game, in which every coalition is worth 0 or 1, but \
             {fault}"
        );
        return Err(call
            .blame("g", error.help("`voting` makes such games; `best_partition` applies to any")));
    }
    let coalitions = solved(call, &game, winning::minimal_winning)?;
    Ok(coalitions_value(&game, &coalitions).shown_as(move |_| {
        if coalitions.is_empty() {
            return Document::default().paragraph("No coalition wins.");
        }
        let list = Document::default().bullets(
            coalitions.iter().take(MOST_ROWS).map(|coalition| game.coalition_name(coalition)),
        );
        let claim =
            all_of(coalitions.len(), "minimal winning coalition", "minimal winning coalitions");
        computed(left_out(list, coalitions.len(), MOST_ROWS, "coalitions"), &claim, [].iter())
    }))
}

fn best_partition(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let best = solved(call, &game, partition::best_partition)?;
    let model = game.model(call.machine)?;
    let worths = Vec::from_iter(best.coalitions.iter().map(|coalition| model.worth(coalition)));
    let fields = [
        ("coalitions", coalitions_value(&game, &best.coalitions)),
        ("worth", game.signed(&best.worth).into()),
    ];
    Ok(Value::map(fields).shown_as(move |_| {
        let rows =
            best.coalitions.iter().zip(&worths).map(|(coalition, worth)| {
                vec![game.coalition_cell(coalition), game.worth_cell(worth)]
            });
        let table = Document::default().table(["coalition", game.terms().worth], rows);
        let better = if game.is_cost { "costs less" } else { "earns more" };
        let claim = format!(
            "no other partition {better} than this total of {}, though others may tie",
            game.worth_text(&best.worth)
        );
        exact(table, &best, &claim, worths.iter())
    }))
}
