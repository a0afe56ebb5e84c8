//! Fair splits and measures of power.

use std::rc::Rc;

use super::layout::Column;
use super::{explain, game, layout as layouts, signed, solved};
use crate::diagnostic::wording::grouped;
use crate::diagnostic::{Code, Diagnostic, Result, error};
use crate::document::{Cell, Document};
use crate::eval::games::Coalitional;
use crate::eval::{Builtin, Call, Value};
use crate::library::shared::answers;
use crate::library::shared::answers::Answered;
use crate::math::decimal::significant;
use crate::math::{Budget, Rational};
use crate::model::coalition::{Allocation, CoalitionGame};
use crate::render::numbers::{value_cell, with_decimal};
use crate::render::{MOST_ROWS, left_out};
use crate::solve::Solved;
use crate::solve::coalition::{nucleolus, power, sampling};

pub fn builtins() -> Vec<Builtin> {
    vec![
        Builtin::new("shapley(g, samples:, seed:)", shapley)
            .explained(explain::shapley)
            .about("The Shapley value: what each player adds on joining, averaged over all orders of joining. With `samples`, an estimate from that many random orders, which prints with its standard error.")
            .example("assert shapley(voting({a: 2, b: 1, c: 1}, quota: 3)) == {a: 2/3, b: 1/6, c: 1/6}"),
        Builtin::new("banzhaf(g, normalize: true)", banzhaf)
            .about("The Banzhaf value: what each player adds, averaged over all coalitions of the others; normalised, scaled to add up to the worth of all the players.")
            .example("assert banzhaf(voting({a: 2, b: 1, c: 1}, quota: 3)) == {a: 3/5, b: 1/5, c: 1/5}"),
        Builtin::new("nucleolus(g)", nucleolus)
            .explained(explain::nucleolus)
            .about("The split that makes the largest complaint of any coalition least, then the next largest, and so on, among those that leave no player worse off than alone.")
            .example("assert values(nucleolus(bankruptcy([100, 200, 300], 300))) == [50, 100, 150]"),
        Builtin::new("prenucleolus(g)", prenucleolus)
            .explained(explain::prenucleolus)
            .about("The same among all splits, so that it always exists.")
            .example("assert values(prenucleolus(voting([1, 1, 1], quota: 2))) == [1/3, 1/3, 1/3]"),
        Builtin::new("least_core(g)", least_core)
            .about("`{epsilon, allocation}`: the least `epsilon` such that some split leaves no coalition more than that short of its worth, and the prenucleolus, which does.")
            .example("assert least_core(voting([1, 1, 1], quota: 2)).epsilon == 1/3"),
    ]
}

/// `allocation` is the model's.
fn allocation_value(game: Rc<Coalitional>, allocation: &[Rational], claim: &'static str) -> Value {
    let shares = signed(&game, allocation);
    game.players.paired(&shares).shown_as(move |_| {
        layouts::allocation(
            &game,
            Column::shares(if game.is_cost { "pays" } else { "share" }, &shares),
            claim,
        )
    })
}

/// Runs a solver that counts coalitions by their totals, where it is the numbers that can be too large.
fn counted(
    call: &mut Call,
    game: &Coalitional,
    solver: fn(&CoalitionGame, &Budget) -> Solved<Allocation>,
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
            "round the {numbers} to fewer digits, or estimate with `shapley(g, samples: 10_000, seed: 1)`"
        )),
        _ => error,
    })
}

fn shapley(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    if !call.is_absent(1) {
        return estimate(call, game);
    }
    if !call.is_absent(2) {
        return Err(call.blame(2, error!(Arguments, "`seed` has no effect without `samples`")));
    }
    let value = counted(call, &game, power::shapley)?;
    Ok(allocation_value(game, &value, "the Shapley value"))
}

fn estimate(call: &mut Call, game: Rc<Coalitional>) -> Result<Value> {
    let samples = call.get(1, |value, role| match value.count(role)? {
        0 | 1 => Err(error!(BadValue, "{role} must be at least 2, so that the error can be estimated")),
        samples => Ok(samples),
    })?;
    let seed = call
        .optional(2, |value, role| {
            u64::try_from(value.natural(role)?).map_err(|_| error!(BadValue, "{role} must be below 2^64"))
        })?
        .unwrap_or(0);
    let budget = call.budget().clone();
    let worth = |coalition: &[usize]| game.worth(call.machine, coalition).map(|worth| game.signed(&worth));
    let estimates =
        sampling::estimate_shapley::<Diagnostic>(game.players.len(), samples, seed, worth, &budget)?;
    let means =
        estimates.iter().map(|estimate| Value::approximate(estimate.mean)).collect::<Result<Vec<_>>>()?;
    Ok(game.players.paired(&means).shown_as(move |_| {
        let error = |player: usize| significant(&Rational::from_float(estimates[player].standard_error).unwrap_or_default(), 2);
        let line = |player: usize| vec![Cell::text(game.players.name(player)), value_cell(&means[player]), Cell::number(format!("± {}", error(player)))];
        let table = Document::default().table(["player", "share", "standard error"], (0..means.len().min(MOST_ROWS)).map(line));
        left_out(table, means.len(), MOST_ROWS, "players").caption(format!(
            "Approximate: the Shapley value from {} random orders with seed {seed}. About 19 times in 20, a true share is within two standard errors.",
            grouped(samples)
        ))
    }))
}

/// Scaled to add up to `total`. `None` where they add up to 0.
pub fn normalized(values: &[Rational], total: &Rational) -> Option<Allocation> {
    let sum: Rational = values.iter().sum();
    let scale = (!sum.is_zero()).then(|| total / sum)?;
    Some(values.iter().map(|value| value * &scale).collect())
}

fn banzhaf(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let values = counted(call, &game, power::banzhaf)?;
    let total = game.model(call.machine)?.total_worth();
    if !call.get(1, Value::truth)? {
        let values = signed(&game, &values);
        return Ok(game.players.paired(&values).shown_as(move |_| {
            layouts::allocation(
                &game,
                Column::new(if game.is_cost { "adds to the cost" } else { "adds" }, &values),
                "the mean marginal contributions",
            )
        }));
    }
    let is_null = total.is_zero() && values.iter().all(Rational::is_zero);
    let shares = normalized(&values, &total).or(is_null.then_some(values));
    let shares = shares.ok_or_else(|| {
        error!(Arithmetic, "the Banzhaf values of `{}` add up to 0, so they cannot be normalised", game.name)
            .help("pass `normalize: false`")
    })?;
    Ok(allocation_value(game, &shares, "the normalised Banzhaf value"))
}

fn nucleolus(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    match solved(call, &game, nucleolus::nucleolus)? {
        Some(split) => Ok(allocation_value(game, &split, "the nucleolus")),
        None => {
            let reason = super::witnesses::no_imputation(&game, game.model(call.machine)?);
            Err(error!(NotApplicable, "`{}` has no imputation, so no nucleolus: {reason}", game.name)
                .help("`prenucleolus` does not need one; `best_partition` says who should work together"))
        }
    }
}

fn prenucleolus(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let split = solved(call, &game, nucleolus::prenucleolus)?;
    Ok(allocation_value(game, &split, "the prenucleolus"))
}

fn least_core(call: &mut Call) -> Result<Value> {
    let game = game(call)?;
    let nucleolus::LeastCore { epsilon, allocation } = solved(call, &game, nucleolus::least_core)?;
    let split = allocation_value(game.clone(), &allocation, "the prenucleolus, which lies in the least core");
    Ok(Value::map([("epsilon", (&epsilon).into()), ("allocation", split.clone())]).shown_as(move |_| {
        let meaning = if epsilon.is_positive() {
            "the core is empty, and under any split some coalition gains at least that much by leaving"
        } else {
            "the core is not empty"
        };
        let amount = Some(layouts::amount(&game, &epsilon)).filter(|amount| !amount.contains('/'));
        Document::default()
            .paragraph(format!("epsilon = {}: {meaning}.", amount.unwrap_or_else(|| with_decimal(&epsilon))))
            .then(answers::layout(&split))
    }))
}
