//! The solutions that pick one allocation, and the indices of power.

use std::rc::Rc;

use super::layout::Column;
use super::{explain, game, layout, signed, solved};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers::{self, Answered};
use crate::library::shared::claims::{computed, exact};
use crate::math::decimal::significant;
use crate::math::statistics::Sample;
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, CoalitionGame};
use crate::render::numbers::{value_cell, with_decimal};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Checked;
use crate::solve::coalition::nucleolus::{self, Nucleolus};
use crate::solve::coalition::{CoalitionResult, power, sampling};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("shapley(g, samples:, seed:)", shapley)
            .with_letters(super::letters::shapley)
            .explained_with_letters(explain::letters::shapley)
            .explained(explain::shapley)
            .about(
                "The Shapley value: each player's marginal contribution, averaged over all the \
                 orders in which the players can join. With `samples`, an estimate from that many \
                 random orders, which prints with its standard error.",
            )
            .example(
                "assert shapley(voting({a: 2, b: 1, c: 1}, quota: 3)) == {a: 2/3, b: 1/6, c: 1/6}",
            ),
        Builtin::new("banzhaf(g, normalize: true)", banzhaf)
            .about(
                "The Banzhaf value: each player's marginal contribution, averaged over all \
                 coalitions of the others. With `normalize`, the values are scaled to add up to \
                 the worth of the grand coalition.",
            )
            .example(
                "assert banzhaf(voting({a: 2, b: 1, c: 1}, quota: 3)) == {a: 3/5, b: 1/5, c: 1/5}",
            ),
        Builtin::new("nucleolus(g)", nucleolus)
            .explained(explain::nucleolus)
            .about(
                "The imputation that makes the largest excess of any coalition as small as \
                 possible, then the next largest, and so on. An excess is what a coalition would \
                 gain by leaving, and an imputation leaves no player worse off than alone.",
            )
            .example(
                "assert values(nucleolus(bankruptcy([100, 200, 300], 300))) == [50, 100, 150]",
            ),
        Builtin::new("prenucleolus(g)", prenucleolus)
            .explained(explain::prenucleolus)
            .about("Like `nucleolus`, but among all allocations of the total, so it always exists.")
            .example("assert values(prenucleolus(voting([1, 1, 1], quota: 2))) == [1/3, 1/3, 1/3]"),
        Builtin::new("least_core(g)", least_core)
            .about(
                "`{epsilon, allocation}`: the least `epsilon` such that some allocation keeps \
                 every coalition's excess at or below it, and one such allocation, the \
                 prenucleolus.",
            )
            .example("assert least_core(voting([1, 1, 1], quota: 2)).epsilon == 1/3"),
    ]
}

/// `caption` closes the table of the shares.
fn allocation_value(
    game: Rc<Coalitional>,
    allocation: &[Rational],
    caption: impl Fn(Document, &[Rational]) -> Document + 'static,
) -> Value {
    let shares = signed(&game, allocation);
    game.players.paired(&shares).shown_as(move |_| {
        let column = Column::shares(if game.is_cost { "pays" } else { "share" }, &shares);
        caption(layout::columns(&game, &[column]), &shares)
    })
}

fn power_value(game: Rc<Coalitional>, allocation: &[Rational], claim: &'static str) -> Value {
    allocation_value(game, allocation, move |table, shares| computed(table, claim, shares.iter()))
}

fn nucleolus_value(game: Rc<Coalitional>, found: Checked<Nucleolus>, claim: &'static str) -> Value {
    allocation_value(game, &found.allocation.clone(), move |table, shares| {
        exact(table, &found, claim, shares.iter())
    })
}

/// Runs a solver that counts coalitions by their totals, where it is the numbers that can be too
/// large.
fn counted(
    call: &mut Call,
    game: &Coalitional,
    solver: fn(&CoalitionGame, &Budget) -> CoalitionResult<Allocation>,
) -> Result<Allocation> {
    let numbers = match game.model(call.machine)? {
        CoalitionGame::Table(_) => return solved(call, game, solver),
        CoalitionGame::Voting(_) => "weights",
        CoalitionGame::Bankruptcy(_) => "claims",
    };
    solved(call, game, solver).map_err(|error| match error.code {
        Code::TooLarge => error!(
            TooLarge,
            "the {numbers} of these {} players add up to too many different totals to count",
            grouped(game.players.len())
        )
        .help(format!(
            "round the {numbers} to fewer digits, or estimate with `shapley(g, samples: 10_000, \
             seed: 1)`"
        )),
        _ => error,
    })
}

fn shapley(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    if !call.is_absent("samples") {
        return estimate(call, game);
    }
    if !call.is_absent("seed") {
        return Err(call.blame("seed", error!(Arguments, "`seed` has no effect without `samples`")));
    }
    let value = counted(call, &game, power::shapley)?;
    Ok(power_value(game, &value, "the Shapley value"))
}

fn estimate(call: &mut Call, game: Rc<Coalitional>) -> Result<Value> {
    let samples = call.get("samples", |value, role| match value.count(role)? {
        0 | 1 => {
            Err(error!(BadValue, "{role} must be at least 2, so that the error can be estimated"))
        }
        samples => Ok(samples),
    })?;
    let seed = call
        .optional("seed", |value, role| {
            u64::try_from(value.natural(role)?)
                .map_err(|_| error!(BadValue, "{role} must be below 2^64"))
        })?
        .unwrap_or(0);
    let budget = call.budget().clone();
    let worth =
        |coalition: &[usize]| game.worth(call.machine, coalition).map(|worth| game.signed(&worth));
    let contributions = sampling::estimate_shapley::<Diagnostic>(
        game.players.len(),
        samples,
        seed,
        worth,
        &budget,
    )?;
    let means: Vec<Value> =
        contributions.iter().map(|sample| sample.mean().try_into()).collect::<Result<_>>()?;
    Ok(game.players.paired(&means).shown_as(move |_| {
        let line = |((name, mean), sample): ((String, &Value), &Sample)| {
            let error = sample.standard_error().and_then(|error| Rational::from_float(error.value));
            let error = format!("± {}", significant(&error.unwrap_or_default(), 2));
            vec![Cell::text(name), value_cell(mean), Cell::number(error)]
        };
        let rows = game.players.names().zip(&means).zip(&contributions).take(MOST_ROWS).map(line);
        let table = Document::default().table(["player", "share", "standard error"], rows);
        left_out(table, means.len(), MOST_ROWS, "players").caption(format!(
            "Approximate: the Shapley value from {} random orders with seed {seed}. About 19 \
             times in 20, a true share is within two standard errors.",
            grouped(samples)
        ))
    }))
}

fn banzhaf(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let values = counted(call, &game, power::banzhaf)?;
    if !call.get("normalize", Value::truth)? {
        let values = signed(&game, &values);
        return Ok(game.players.paired(&values).shown_as(move |_| {
            let column =
                Column::new(if game.is_cost { "adds to the cost" } else { "adds" }, &values);
            computed(
                layout::columns(&game, &[column]),
                "the mean marginal contributions",
                values.iter(),
            )
        }));
    }
    let total = game.total_worth(call.machine)?;
    let is_null = total.is_zero() && values.iter().all(Rational::is_zero);
    let shares =
        power::normalized(&values, &total).or(is_null.then_some(values)).ok_or_else(|| {
            error!(
                Arithmetic,
                "the Banzhaf values of `{}` add up to 0, so they cannot be normalized", game.name
            )
            .help("pass `normalize: false`")
        })?;
    Ok(power_value(game, &shares, "the normalized Banzhaf value"))
}

fn nucleolus(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let Some(found) = solved(call, &game, nucleolus::nucleolus)? else {
        let reason = super::witnesses::no_imputation(&game, game.model(call.machine)?);
        return Err(error!(
            NotApplicable,
            "`{}` has no imputation, so no nucleolus: {reason}", game.name
        )
        .help("`prenucleolus` does not need one; `best_partition` says who should work together"));
    };
    Ok(nucleolus_value(game, found, "the nucleolus"))
}

fn prenucleolus(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let found = solved(call, &game, nucleolus::prenucleolus)?;
    Ok(nucleolus_value(game, found, "the prenucleolus"))
}

fn least_core(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let found = solved(call, &game, nucleolus::prenucleolus)?;
    let epsilon = found.epsilon.clone();
    let shares =
        nucleolus_value(game.clone(), found, "the prenucleolus, which lies in the least core");
    Ok(Value::map([("epsilon", (&epsilon).into()), ("allocation", shares.clone())]).shown_as(
        move |_| {
            let meaning = if epsilon.is_positive() {
                "the core is empty, and under any allocation some coalition gains at least that \
                 much by leaving"
            } else {
                "the core is not empty"
            };
            let amount = match game.amount(&epsilon) {
                fraction if fraction.contains('/') => with_decimal(&epsilon),
                amount => amount,
            };
            Document::default()
                .paragraph(format!("epsilon = {amount}: {meaning}."))
                .then(answers::layout(&shares))
        },
    ))
}
