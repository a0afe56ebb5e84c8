//! The core, and which coalitions should form.

use super::{coalitions_value, explain, game, layout as layouts, signed, solved};
use crate::diagnostic::{Code, Result, error};
use crate::document::{Cell, Document};
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::Answered;
use crate::library::shared::arguments::{limit, per_player};
use crate::library::shared::wording::all_of;
use crate::math::Rational;
use crate::model::coalition::Allocation;
use crate::render::numbers::computed;
use crate::render::{MOST_ROWS, left_out};
use crate::solve::coalition::{core, partition, winning};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("core(g, limit:)", vertices)
            .explained(explain::core)
            .about("The vertices of the core: of the splits that no coalition gains by leaving. It is `[]` when there is none. `limit` asks for only that many.")
            .example("assert core(voting({a: 2, b: 1, c: 1}, quota: 3)) == [{a: 1, b: 0, c: 0}]"),
        Builtin::new("in_core(g, allocation)", in_core)
            .explained(explain::in_core)
            .about("Whether `{player: number}` shares out the whole, and no coalition gains by leaving it.")
            .example("assert not in_core(voting({a: 1, b: 1, c: 1}, quota: 2), {a: 1/3, b: 1/3, c: 1/3})"),
        Builtin::new("minimal_winning(g)", minimal_winning)
            .about("The coalitions that are worth 1 and have no member to spare, in a game whose worths are all 0 or 1.")
            .example("assert minimal_winning(voting([2, 1, 1], quota: 3)) == [{1, 2}, {1, 3}]"),
        Builtin::new("best_partition(g)", best_partition)
            .about("`{coalitions, worth}`: the way to divide the players that earns the most, or costs the least, in all. Ties go to fewer coalitions.")
            .example("game crowd {\n  players = 1..4\n  coalition(s) = if len(s) == 2 then 5 else 1\n}\nassert best_partition(crowd).worth == 10"),
    ]
}

fn vertices(call: &mut Call) -> Result<Value> {
    let (game, limit) = (game(call)?, limit(call)?);
    // A failure to list the coalitions is one that no limit would help.
    game.model(call.machine)?;
    let found = solved(call, &game, |model, budget| core::vertices(model, limit, budget));
    let (found, is_complete) = found.map_err(|error| match error.code {
        Code::TooLarge | Code::Stopped => error
            .help("ask for a few vertices with `limit: 10`; `solve` gives each player's range in the core"),
        _ => error,
    })?;
    let mut vertices: Vec<Allocation> = found.iter().map(|vertex| signed(&game, vertex)).collect();
    if game.is_cost {
        vertices.reverse();
    }
    Ok(Value::list(vertices.iter().map(|vertex| game.players.paired(vertex))).shown_as(
        move |_| match vertices.len() {
            0 => Document::default().paragraph(
                "The core is empty; `solve` shows the coalitions whose demands cannot all be met.",
            ),
            count if is_complete => layouts::vertices(
                &game,
                &vertices,
                &all_of(count, "split in the core", "vertices of the core"),
            ),
            _ => layouts::vertices(&game, &vertices, "the core has other vertices too"),
        },
    ))
}

fn in_core(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let shares = call.get(1, |value, role| {
        let share = |(name, given): (String, Option<&Value>)| {
            let given = given.ok_or_else(|| error!(Missing, "this allocation has no share for `{name}`"))?;
            given.exact(format_args!("the share of `{name}`")).map(|share| game.signed(share))
        };
        game.players
            .names()
            .zip(per_player(value, role, &game.players)?)
            .map(share)
            .collect::<Result<Allocation>>()
    })?;
    let is_efficient =
        shares.iter().sum::<Rational>() == game.worth(call.machine, &Vec::from_iter(0..shares.len()))?;
    Ok((is_efficient
        && solved(call, &game, |model, budget| core::blocking(model, &shares, budget))?.is_none())
    .into())
}

fn minimal_winning(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    if game.is_cost {
        let error = error!(
            NotApplicable,
            "`minimal_winning` needs a game of winners and losers, but `{}` shares a cost", game.name
        );
        return Err(call.blame(0, error.help("`voting` makes such games; `best_partition` applies to any")));
    }
    if let Some(coalition) = solved(call, &game, winning::not_simple)? {
        let reason = super::witnesses::has(&game, game.model(call.machine)?, &coalition);
        let error = error!(
            NotApplicable,
            "`minimal_winning` needs a game in which every coalition is worth 0 or 1, but {reason}"
        );
        return Err(call.blame(0, error.help("`voting` makes such games; `best_partition` applies to any")));
    }
    let coalitions = solved(call, &game, winning::minimal_winning)?;
    Ok(coalitions_value(&game, &coalitions).shown_as(move |_| {
        if coalitions.is_empty() {
            return Document::default().paragraph("No coalition wins.");
        }
        let list = Document::default()
            .bullets(coalitions.iter().take(MOST_ROWS).map(|coalition| game.coalition_name(coalition)));
        let claim = all_of(coalitions.len(), "minimal winning coalition", "minimal winning coalitions");
        computed(left_out(list, coalitions.len(), MOST_ROWS, "coalitions"), &claim, [].iter())
    }))
}

fn best_partition(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let (coalitions, total) = solved(call, &game, partition::best_partition)?;
    let (model, total) = (game.model(call.machine)?, game.signed(&total));
    let worths: Vec<Rational> =
        coalitions.iter().map(|coalition| game.signed(&model.worth(coalition))).collect();
    Ok(Value::map([("coalitions", coalitions_value(&game, &coalitions)), ("worth", (&total).into())])
        .shown_as(move |_| {
            let rows = coalitions.iter().zip(&worths).map(|(coalition, worth)| {
                vec![Cell::text(game.coalition_name(coalition)), layouts::amount_cell(&game, worth)]
            });
            let (title, better) = if game.is_cost { ("cost", "costs less") } else { ("worth", "earns more") };
            let claim = format!(
                "no other division {better} than this total of {}, though others may tie",
                layouts::amount(&game, &total)
            );
            computed(Document::default().table(["coalition", title], rows), &claim, worths.iter())
        }))
}
